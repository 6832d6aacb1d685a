/* SPDX-License-Identifier: MIT */
/*
 * The memory unit's test bench. A case is played in rounds. A round queues
 * instructions, which the model executes at once and the RTL afterwards.
 */
#pragma once

#include "tb.h"

/* Virtual addresses. All other pages hold noise, and each its own. */
#define BENCH_DESCRIPTORS 0x31240000u
#define BENCH_WRITABLE    0xa5600000u
#define BENCH_WINDOW      0x80000u

struct bench_round {
   unsigned flushes;
   bool rough_memory;
   unsigned gap_percent, stall_percent;
   unsigned reset_after; /* clocks; 0 lets the round finish */

   /* A rate to check: clocks for each of `units`, to within 10%. */
   double clocks_per_unit;
   unsigned units;
   unsigned max_read_bytes; /* if `units` */
   char label[64];
};

struct bench_case {
   const char *name;
   unsigned rounds;
   void (*build)(struct bench_round *round, unsigned index);
};

/* Each ends with an empty case. */
extern const struct bench_case bench_random_cases[], bench_rate_cases[];

uint32_t bench_physical(uint32_t address);

/* Lays the levels out one after another from `image`. */
void bench_texture(uint32_t descriptor, const struct tsr_texture *texture, uint32_t image);

void bench_sample(uint32_t descriptor, bool explicit_lod, uint16_t active, const float *s,
                  const float *t, const uint32_t *param);
void bench_load(uint16_t active, const uint32_t *base, unsigned offset, unsigned words);
void bench_store(uint16_t active, const uint32_t *base, unsigned offset, unsigned words);
