/* SPDX-License-Identifier: MIT */
/*
 * The interval that each scalar lies in. NIR's own analysis knows only signs.
 *
 * GLSL promises nothing of infinities and NaNs, so inputs are taken to be
 * numbers, and sums and products not to overflow. But shaders do divide by zero
 * and take roots of negative numbers, and count on a clamp to hide it. So what
 * those give is followed, and such a clamp stays.
 */
#pragma once

#include "tsr_nir.h"

/* NIR's values have no types, so each has an interval for either reading of its bits. */
struct tsr_range {
   float low, high; /* infinite where there is no bound */
   bool infinite;   /* it may really be that */
   bool nan;

   int32_t min, max;
};

/* Returns a table for tsr_range_of(), which the caller frees with ralloc_free(). */
struct tsr_range *tsr_nir_analyse_ranges(nir_shader *nir);

/* The scalar must be a constant, or older than the table. */
struct tsr_range tsr_range_of(const struct tsr_range *table, nir_scalar scalar);
