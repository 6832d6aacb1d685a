/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Counts the work that jobs cannot do without, for the limits of `make bench`.
 * The model keeps a census only if its host asks for one.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* What the DRAM moves at once. */
#define TSR_CENSUS_WORD 16

struct tsr_device;
struct tsr_mem;

struct tsr_census_totals {
   double bytes, operations, special_functions, samples, kept, culled;
};

struct tsr_census {
   struct tsr_census_totals totals;

   /* How many of the running warp's samples are needed, as a fraction. */
   double sample_share;

   /* A bit for each word that the job has read. */
   uint8_t read[(1ull << 32) / TSR_CENSUS_WORD / 8];
};

/* The model's library exports this by name. It starts the census, which lasts as the device does. */
struct tsr_census *tsr_model_census(struct tsr_device *dev);

void tsr_census_end_job(struct tsr_census *census);

/* A texel or a vertex costs its bytes once in each job. */
void tsr_census_read(struct tsr_census *census, uint32_t address, size_t size);

/* A warp is about to run. Helpers are among its `threads` but not its `live` ones. */
void tsr_census_warp(struct tsr_mem *mem, uint32_t code, unsigned threads, unsigned live);

/* A draw's warp has run, and so many of its primitives were binned. */
void tsr_census_binned(struct tsr_mem *mem, uint32_t code, unsigned threads, unsigned kept);
