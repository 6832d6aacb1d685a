/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The texture unit. */
#pragma once

#include "memory.h"

/* The sources of one `tex` instruction. */
struct tsr_model_sample {
   uint32_t descriptor; /* its address */
   bool explicit_lod;
   uint16_t active;
   const uint32_t *s, *t, *param; /* a word for each thread */
};

/* Writes result[channel][thread] for the active threads. */
void tsr_model_sample(struct tsr_mem *mem, const struct tsr_model_sample *sample,
                      uint32_t result[4][TSR_WARP_THREADS]);
