/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* tsr_engine under Verilator. */
#pragma once

#include "axi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its pins, as they stand just before a clock edge. */
struct tsr_engine_pins {
   bool reset, active, irq;
   struct {
      bool valid, ready, write;
      uint32_t offset, wdata, rdata;
   } reg;
   struct tsr_axi axi;
};

struct tsr_engine;

struct tsr_engine *tsr_engine_create(void);
void tsr_engine_destroy(struct tsr_engine *engine);

/* Drives the inputs and samples the outputs; then clocks the bus, and perhaps the core. */
void tsr_engine_clock(struct tsr_engine *engine, struct tsr_engine_pins *pins, bool core);

#ifdef __cplusplus
}
#endif
