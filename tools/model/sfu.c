// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The special functions, step for step as gateware/core/tsr_sfu_lane.sv
 * computes them: reduce the source to a fraction, interpolate one of eight
 * tables at it, and normalise. gateware/core/sfu_table.py describes the tables.
 */

#include "alu.h"
#include "tsr_sfu_table.h"

enum table {
   TABLE_RCP,
   TABLE_SIN,
   TABLE_RSQ,
   TABLE_RSQ_ODD,
   TABLE_EXP2,
   TABLE_EXP2_NEGATIVE,
   TABLE_LOG2,
   TABLE_LOG2_NEGATIVE,
};

#define FRACTION_MASK 0x7fffffu

/* The table's function of `fraction`, with 25 fraction bits. */
static uint32_t
interpolate(enum table table, uint32_t fraction)
{
   uint64_t word = tsr_sfu_table[table * 64 + (fraction >> 17)];
   int64_t c0 = (int64_t)(word & 0xfffffff);
   int64_t c1 = (int64_t)(word << 14) >> 42;
   int64_t c2 = (int64_t)word >> 50;
   int64_t dx = (int64_t)(fraction & 0x1ffff) - 0x10000;
   int64_t slope = (c1 + (c2 * dx >> 15)) >> 4;

   return (c0 + (slope * dx >> 13)) >> 1;
}

/* value * 2^(power - 25), truncated. */
static uint32_t
normalise(uint32_t sign, int power, uint32_t value)
{
   if (!value)
      return sign;

   int zeros = __builtin_clz(value);
   int exponent = 127 + power + 6 - zeros;

   return exponent <= 0 ? sign : sign | exponent << 23 | (value << zeros >> 8 & FRACTION_MASK);
}

/* The low bits of 1.fraction * 2^power, with 23 fraction bits. */
static uint32_t
to_fixed(uint32_t fraction, int power)
{
   if (power < -24 || power > 24)
      return 0;
   return (uint64_t)(fraction | 1 << 23) << 24 >> (24 - power);
}

static uint32_t
sine(uint32_t sign, uint32_t quarter_turns)
{
   uint32_t fraction = (quarter_turns & 1 << 23 ? ~quarter_turns : quarter_turns) & FRACTION_MASK;

   sign ^= quarter_turns << 7 & TSR_FLOAT_SIGN;
   return normalise(sign, 0, interpolate(TABLE_SIN, fraction));
}

uint32_t
tsr_model_sfu(enum tsr_op op, uint32_t a)
{
   uint32_t sign = a & TSR_FLOAT_SIGN, fraction = a & FRACTION_MASK;
   int power = (int)(a >> 23 & 0xff) - 127;
   bool zero = power == -127, infinite = power == 128;

   if (infinite && fraction)
      return TSR_FLOAT_NAN;

   switch (op) {
   case TSR_OP_RCP:
      if (zero || infinite)
         return sign | (zero ? TSR_FLOAT_INF : 0);
      return normalise(sign, -power, interpolate(TABLE_RCP, fraction));

   case TSR_OP_RSQ:
      if (zero)
         return sign | TSR_FLOAT_INF;
      if (sign || infinite)
         return sign ? TSR_FLOAT_NAN : 0;
      return normalise(0, -(power >> 1),
                       interpolate(power & 1 ? TABLE_RSQ_ODD : TABLE_RSQ, fraction));

   case TSR_OP_EXP2: {
      uint32_t fixed = to_fixed(fraction, power);
      int whole = (int)(fixed >> 23);

      if (power >= 7)
         return sign ? 0 : TSR_FLOAT_INF;
      return normalise(0, sign ? -whole : whole,
                       interpolate(sign ? TABLE_EXP2_NEGATIVE : TABLE_EXP2, fixed & FRACTION_MASK));
   }

   case TSR_OP_LOG2:
      if (zero)
         return TSR_FLOAT_SIGN | TSR_FLOAT_INF;
      if (sign || infinite)
         return sign ? TSR_FLOAT_NAN : TSR_FLOAT_INF;
      if (power >= 0)
         return normalise(0, 0, ((uint32_t)power << 25) + interpolate(TABLE_LOG2, fraction));
      return normalise(TSR_FLOAT_SIGN, 0,
                       ((uint32_t)~power << 25) + interpolate(TABLE_LOG2_NEGATIVE, fraction));

   case TSR_OP_SIN:
      return infinite ? TSR_FLOAT_NAN : sine(sign, to_fixed(fraction, power + 2));

   default:
      return infinite ? TSR_FLOAT_NAN : sine(0, to_fixed(fraction, power + 2) + (1 << 23));
   }
}
