/* SPDX-License-Identifier: MIT */
#pragma once

#include <stdio.h>

#include "tsr_spec.h"

/* Prints what a word most likely means: a small integer would be a denormal or a NaN. */
static inline void
tsr_print_value(uint32_t word)
{
   const int32_t integer = (int32_t)word;

   if (integer > -(1 << 23) && integer < 1 << 23)
      printf("%d", integer);
   else
      printf("%g", tsr_bits_float(word));
}
