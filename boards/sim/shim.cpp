// SPDX-License-Identifier: MIT

#include "Vsoc.h"
#include "sim.h"

void
sim_soc_clock(bool reset, bool pixel)
{
   static Vsoc &top = *[] {
      auto *context = new VerilatedContext;

      context->threads(1);
      return new Vsoc(context);
   }();

   top.rst_i = reset;
   top.clk_i = top.pix_clk_i = 0;
   top.eval();
   top.clk_i = 1;
   top.pix_clk_i = pixel;
   top.eval();
}
