/* SPDX-License-Identifier: MIT */
/*
 * The world around the display engine: a CPU, memory and a monitor. The cases
 * run as a coroutine, so each of these calls simply lets clocks pass.
 */
#pragma once

#include "tb.h"
#include "tsr_device.h"

#define BENCH_MAX_PIXELS (1280 * 720)

struct bench {
   unsigned bus_khz, pixel_khz; /* a pixel clock of 0 is stopped */

   /* A burst waits up to this many clocks, and each beat has this chance of coming on time. */
   unsigned max_latency, beat_percent;
   bool memory_stalled;

   bool can_skip; /* the whole GPU has no pin for it */
   bool irq;
   uint64_t bus_clocks, beats;

   /* Where the monitor is, and what it has had since `pixel_count` was last cleared. */
   unsigned pixel_count;
   uint32_t pixels[BENCH_MAX_PIXELS];
   void (*watch)(bool de, bool hsync, bool vsync);
};

extern struct bench bench;

/* Bus addresses from TB_MEMORY_SIZE up give errors. */
void *bench_page(void *data, uint32_t address);

void bench_clocks(unsigned count);
void bench_reset(void);
void bench_skip_frame(void);
uint32_t bench_read(uint32_t offset);
void bench_write(uint32_t offset, uint32_t value);

/* The cases. */
void bench_main(void);
