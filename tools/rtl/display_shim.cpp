// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include "display_shim.h"

#include "Vdisplay.h"

struct tsr_display_shim {
   VerilatedContext context;
   std::unique_ptr<Vdisplay> top;
};

struct tsr_display_shim *
tsr_display_shim_create(void)
{
   auto *shim = new tsr_display_shim;

   shim->context.threads(1);
   shim->context.randReset(2);
   shim->context.randSeed(1);
   shim->top = std::make_unique<Vdisplay>(&shim->context);
   return shim;
}

void
tsr_display_shim_destroy(struct tsr_display_shim *shim)
{
   // Verilator unregisters a model from whichever context was used last.
   Verilated::threadContextp(&shim->context);
   delete shim;
}

void
tsr_display_shim_clock(struct tsr_display_shim *shim, struct tsr_display_pins *pins,
                       struct tsr_axi *axi, bool pixel)
{
   Vdisplay &top = *shim->top;

   top.rst_i = pins->reset;
   top.skip_i = pins->skip;
   top.clocks_i = pins->clocks;
   top.reg_valid_i = pins->reg.valid;
   top.reg_write_i = pins->reg.write;
   top.reg_addr_i = pins->reg.offset / 4 % 512;
   top.reg_wdata_i = pins->reg.wdata;
   top.axi_arready_i = axi->ar.ready;
   top.axi_rvalid_i = axi->r.valid;
   top.axi_rlast_i = axi->r.last;
   top.axi_rresp_i = axi->r.error ? 2 : 0;
   top.axi_rdata_i = axi->r.data;
   top.clk_i = top.pix_clk_i = 0;
   top.eval();

   pins->running = top.running_o;
   pins->latch = top.latch_o;
   pins->vblank = top.vblank_o;
   pins->de = top.video_de_o;
   pins->rgb = top.video_rgb_o;
   pins->clock_select = top.clock_select_o;
   axi->ar.valid = top.axi_arvalid_o;
   axi->ar.addr = top.axi_araddr_o;
   axi->ar.len = top.axi_arlen_o;
   axi->r.ready = true;

   top.clk_i = 1;
   top.pix_clk_i = pixel;
   top.eval();

   pins->irq = top.irq_o;
   pins->rdata = top.reg_rdata_o;
}
