/* SPDX-License-Identifier: MIT */
/* Random words that favour what is hard for floating-point hardware. */
#pragma once

#include "tb.h"

/* Runs of ones and zeros make ties, long carries and exact cancellations. */
static inline uint32_t
random_fraction(void)
{
   switch (tb_below(6)) {
   case 0:
      return 0;
   case 1:
      return 0x7fffff;
   case 2:
      return ((1u << tb_below(24)) - (1u << tb_below(24))) & 0x7fffff;
   case 3:
      return tb_random() << tb_below(24) & 0x7fffff;
   default:
      return tb_random() & 0x7fffff;
   }
}

static inline uint32_t
random_value(void)
{
   static const uint8_t edges[] = {0, 0, 1, 2, 63, 64, 126, 127, 149, 150, 190, 191, 253, 254, 255};
   uint32_t sign = tb_below(2) << 31;

   switch (tb_below(8)) {
   case 0:
      return tb_random();
   case 1:
      return tb_below(9) - 4;
   case 2:
   case 3:
      return sign | edges[tb_below(sizeof(edges))] << 23 | random_fraction();
   case 4:
   case 5:
      return sign | (100 + tb_below(56)) << 23 | random_fraction();
   default:
      return sign | (122 + tb_below(10)) << 23 | random_fraction();
   }
}
