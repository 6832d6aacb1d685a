// SPDX-License-Identifier: MIT
//
// Clocks a test bench until it calls $finish. Flip-flops and RAMs start with
// random contents, as nothing but a reset may be relied on.

#include "Vtb.h"

extern "C" unsigned tb_below(unsigned limit);
extern "C" int tb_status(void);

int
main(int argc, char **argv)
{
   VerilatedContext context;

   context.commandArgs(argc, argv);
   context.randReset(2);
   context.randSeed(1 + (int)tb_below(1 << 30));

   Vtb bench(&context);
   for (bench.clk = 0; !context.gotFinish(); bench.clk ^= 1) {
      bench.eval();
      context.timeInc(1);
   }
   bench.final();
   return tb_status();
}
