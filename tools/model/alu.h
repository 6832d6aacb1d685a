/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The arithmetic of the shader core's lanes and of its special function unit. */
#pragma once

#include "tsr_spec.h"

#define TSR_FLOAT_SIGN 0x80000000u
#define TSR_FLOAT_ONE  0x3f800000u
#define TSR_FLOAT_INF  0x7f800000u
#define TSR_FLOAT_NAN  0x7fc00000u /* the only NaN that arithmetic makes */

#define tsr_foreach_thread(i) for (unsigned i = 0; (i) < TSR_WARP_THREADS; (i)++)

/* One ALU instruction for a whole warp, after its source modifiers. `movi` takes a. */
void tsr_model_alu(enum tsr_op op, bool saturate, const uint32_t *a, const uint32_t *b,
                   const uint32_t *c, uint32_t *restrict result);

/* Any special function but `quad`, for one thread. */
uint32_t tsr_model_sfu(enum tsr_op op, uint32_t a);
