// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include "engine.h"

#ifdef TSR_WAVEFORM
#include "wave/traced_engine.h"
using Top = TracedEngine;
#else
#include "Vengine.h"
using Top = Vengine;
#endif

struct tsr_engine {
   VerilatedContext context;
   std::unique_ptr<Top> top;
};

struct tsr_engine *
tsr_engine_create(void)
{
   auto *engine = new tsr_engine;

   // Nothing but the reset may be relied on. The seed is fixed, so runs repeat.
   engine->context.threads(1);
   engine->context.randReset(2);
   engine->context.randSeed(1);
   engine->top = std::make_unique<Top>(&engine->context);
   return engine;
}

void
tsr_engine_destroy(struct tsr_engine *engine)
{
   // Verilator unregisters a model from whichever context this thread used last.
   Verilated::threadContextp(&engine->context);
   delete engine;
}

void
tsr_engine_clock(struct tsr_engine *engine, struct tsr_engine_pins *pins, bool core)
{
   Top &top = *engine->top;
   struct tsr_axi &axi = pins->axi;

   top.rst_i = pins->reset;
   top.reg_valid_i = pins->reg.valid;
   top.reg_write_i = pins->reg.write;
   top.reg_addr_i = pins->reg.offset / 4;
   top.reg_wdata_i = pins->reg.wdata;
   top.arready_i = axi.ar.ready;
   top.awready_i = axi.aw.ready;
   top.wready_i = axi.w.ready;
   top.rvalid_i = axi.r.valid;
   top.rlast_i = axi.r.last;
   top.rerror_i = axi.r.error;
   top.rdata_i = axi.r.data;
   top.bvalid_i = axi.b.valid;
   top.berror_i = axi.b.error;
   top.clk_i = top.bus_clk_i = 0;
   top.eval();

   pins->active = top.active_o;
   pins->irq = top.irq_o;
   pins->reg.ready = top.reg_ready_o;
   pins->reg.rdata = top.reg_rdata_o;
   axi.ar.valid = top.arvalid_o;
   axi.ar.addr = top.araddr_o;
   axi.ar.len = top.arlen_o;
   axi.aw.valid = top.awvalid_o;
   axi.aw.addr = top.awaddr_o;
   axi.aw.len = top.awlen_o;
   axi.w.valid = top.wvalid_o;
   axi.w.last = top.wlast_o;
   axi.w.strb = top.wstrb_o;
   axi.w.data = top.wdata_o;
   axi.r.ready = top.rready_o;
   axi.b.ready = top.bready_o;

   top.clk_i = core;
   top.bus_clk_i = 1;
   top.eval();
}
