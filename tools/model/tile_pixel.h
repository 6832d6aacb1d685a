/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The tile unit's arithmetic, on the four pixels of a quad. */
#pragma once

#include "tsr_spec.h"

/*
 * Tests the pixels in `mask` against `stored`, and updates it. Returns those
 * that pass, and sets *written if any depth or stencil write took place.
 */
unsigned tsr_model_test_quad(const struct tsr_zs_state *state, bool back, unsigned mask,
                             const uint32_t z[4], uint32_t stored[4], bool *written);

void tsr_model_blend_quad(const struct tsr_blend_state *state, unsigned mask, const uint32_t src[4],
                          uint32_t dst[4]);
