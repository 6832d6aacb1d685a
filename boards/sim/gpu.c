// SPDX-License-Identifier: MIT
/* The other side of tsr_engine.sv: clocks the real engine at its own rate. */

#include "engine.h"
#include "sim.h"

/* For the interrupt to cross to the bus's clock after the engine's last action. */
#define LINGER_CLOCKS 16

static struct tsr_engine_pins pins;

void
sim_engine_registers(bool reset, bool valid, bool write, uint32_t offset, uint32_t wdata)
{
   pins.reset = reset;
   pins.reg.valid = valid;
   pins.reg.write = write;
   pins.reg.offset = offset;
   pins.reg.wdata = wdata;
}

void
sim_engine_answers(bool ar_ready, bool aw_ready, bool w_ready, bool b_valid, bool r_valid,
                   bool r_last, uint64_t r_data)
{
   pins.axi.ar.ready = ar_ready;
   pins.axi.aw.ready = aw_ready;
   pins.axi.w.ready = w_ready;
   pins.axi.b.valid = b_valid;
   pins.axi.r.valid = r_valid;
   pins.axi.r.last = r_last;
   pins.axi.r.data = r_data;
}

/* Returns whether the engine needs more clocks. */
bool
sim_engine_clock(bool *irq, bool *ready, uint32_t *rdata, bool *ar_valid, bool *aw_valid,
                 bool *w_valid, bool *w_last, bool *r_ready, bool *b_ready, uint32_t *ar_addr,
                 uint32_t *ar_len, uint32_t *aw_addr, uint32_t *aw_len, uint32_t *w_strb,
                 uint64_t *w_data)
{
   static struct tsr_engine *engine;
   static unsigned phase, linger;

   _Static_assert(CONFIG_GPU_MHZ <= SIM_SOC_MHZ, "the engine's edges fall on the bus's");
   if (!engine)
      engine = tsr_engine_create();
   phase += CONFIG_GPU_MHZ;
   tsr_engine_clock(engine, &pins, phase >= SIM_SOC_MHZ);
   phase %= SIM_SOC_MHZ;

   *irq = pins.irq;
   *ready = pins.reg.ready;
   *rdata = pins.reg.rdata;
   *ar_valid = pins.axi.ar.valid;
   *ar_addr = pins.axi.ar.addr;
   *ar_len = pins.axi.ar.len;
   *aw_valid = pins.axi.aw.valid;
   *aw_addr = pins.axi.aw.addr;
   *aw_len = pins.axi.aw.len;
   *w_valid = pins.axi.w.valid;
   *w_last = pins.axi.w.last;
   *w_strb = pins.axi.w.strb;
   *w_data = pins.axi.w.data;
   *r_ready = pins.axi.r.ready;
   *b_ready = pins.axi.b.ready;

   linger = pins.active || pins.reg.valid || pins.reset ? LINGER_CLOCKS : linger - 1;
   return linger;
}
