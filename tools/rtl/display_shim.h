/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* tsr_display under Verilator. */
#pragma once

#include "axi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its pins, as they stand just before a clock edge. */
struct tsr_display_pins {
   bool reset, skip;
   unsigned clocks;
   struct {
      bool valid, write;
      uint32_t offset, wdata;
   } reg;

   bool running, latch, vblank, de;
   unsigned clock_select;
   uint32_t rgb;

   /* These two are as they stand after it. */
   bool irq;
   uint32_t rdata;
};

struct tsr_display_shim;

struct tsr_display_shim *tsr_display_shim_create(void);
void tsr_display_shim_destroy(struct tsr_display_shim *shim);

/* Drives the inputs and samples the outputs; then clocks the bus, and perhaps the pixels. */
void tsr_display_shim_clock(struct tsr_display_shim *shim, struct tsr_display_pins *pins,
                            struct tsr_axi *axi, bool pixel);

#ifdef __cplusplus
}
#endif
