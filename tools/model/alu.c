// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The lanes' arithmetic.
 *
 * The gateware rounds as IEEE 754 does, so the host's floats do the work. What
 * differs is applied around them: a denormal source is zero, so is a result
 * that is denormal before rounding, and there is one NaN. Nothing here
 * branches on data, so that the loops over a warp become vector code.
 */

#include "alu.h"

#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#define TWO_TO_23 0x4b000000

static inline uint32_t
mask(bool condition)
{
   return -(uint32_t)condition;
}

static inline uint32_t
choose(uint32_t condition_mask, uint32_t yes, uint32_t no)
{
   return (yes & condition_mask) | (no & ~condition_mask);
}

static inline int32_t
magnitude(uint32_t x)
{
   return (int32_t)(x & ~TSR_FLOAT_SIGN);
}

static inline uint32_t
is_nan(uint32_t x)
{
   return mask(magnitude(x) > (int32_t)TSR_FLOAT_INF);
}

static inline uint32_t
flush(uint32_t x)
{
   return x & ~(mask(!(x & TSR_FLOAT_INF)) >> 1);
}

static inline float
source(uint32_t x)
{
   return tsr_bits_float(flush(x));
}

static inline uint32_t
finish(float value)
{
   return choose(is_nan(tsr_float_bits(value)), TSR_FLOAT_NAN, flush(tsr_float_bits(value)));
}

static inline float
multiply(uint32_t a, uint32_t b)
{
   double exact = (double)source(a) * source(b);

   /* The host may round a product up to the least normal, so compare the exact one. */
   uint32_t rounded = tsr_float_bits((float)exact);
   uint32_t tiny = tsr_float_bits((float)((__builtin_fabs(exact) - 0x1p-126) * 0x1p64)) >> 31;

   return tsr_bits_float(rounded & ~((-tiny & ~is_nan(rounded)) >> 1));
}

static inline uint32_t
clamp_unit(uint32_t x)
{
   x &= ~(is_nan(x) | mask((int32_t)x < 0));
   return (int32_t)x < (int32_t)TSR_FLOAT_ONE ? x : TSR_FLOAT_ONE;
}

static inline float
round_down(uint32_t a)
{
   uint32_t small = mask(magnitude(a) < TWO_TO_23);
   float value = source(a & small);
   float whole = (float)(int32_t)value;

   whole -= tsr_bits_float(mask(whole > value) & TSR_FLOAT_ONE);
   return tsr_bits_float(choose(small, tsr_float_bits(whole) | (a & TSR_FLOAT_SIGN), a));
}

static inline uint32_t
float_to_unsigned(uint32_t a)
{
   uint32_t small = mask(magnitude(a) < TWO_TO_23);

   return choose(small, (int32_t)source(magnitude(a) & small), (a & 0x7fffff) | 0x800000);
}

static inline uint32_t
float_to_byte(uint32_t a)
{
   return tsr_float_bits(source(clamp_unit(a)) * 255.0f + tsr_bits_float(TWO_TO_23)) & 0xff;
}

/* Orders by sign and magnitude, with -0 below +0 and denormals unflushed. */
static inline uint32_t
is_below(uint32_t a, uint32_t b)
{
   return mask((int32_t)(a ^ mask((int32_t)a < 0) >> 1) < (int32_t)(b ^ mask((int32_t)b < 0) >> 1));
}

#define LANES(op, expression)                                                                      \
   case TSR_OP_##op:                                                                               \
      tsr_foreach_thread (i)                                                                       \
         result[i] = (expression);                                                                 \
      break

VECTORISED void
tsr_model_alu(enum tsr_op op, bool saturate, const uint32_t *a, const uint32_t *b,
              const uint32_t *c, uint32_t *restrict result)
{
   switch (op) {
   case TSR_OP_MOVI:
      LANES(MOV, a[i]);
      LANES(SEL, choose(mask(a[i]), b[i], c[i]));
      LANES(AND, a[i] & b[i]);
      LANES(OR, a[i] | b[i]);
      LANES(XOR, a[i] ^ b[i]);
      LANES(IADD, a[i] + b[i]);
      LANES(ISUB, a[i] - b[i]);
      LANES(IMAD, a[i] * b[i] + c[i]);
      LANES(UMULH, (uint64_t)a[i] * b[i] >> 32);
      LANES(IEQ, mask(a[i] == b[i]));
      LANES(INE, mask(a[i] != b[i]));
      LANES(ILT, mask((int32_t)a[i] < (int32_t)b[i]));
      LANES(IGE, mask((int32_t)a[i] >= (int32_t)b[i]));
      LANES(FMAD, finish(multiply(a[i], b[i]) + source(c[i])));
      LANES(FMUL, finish(multiply(a[i], b[i])));
      LANES(FADD, finish(source(a[i]) + source(c[i])));
      LANES(FLOOR, finish(round_down(a[i])));
      LANES(FRACT, finish(source(a[i]) - round_down(a[i])));
      LANES(U2F, tsr_float_bits((float)(int32_t)(a[i] & 0xffffff)));
      LANES(F2U, float_to_unsigned(a[i]));
      LANES(PACK, b[i] << 8 | float_to_byte(a[i]));
      LANES(FMIN, choose(is_nan(b[i]) | (is_below(a[i], b[i]) & ~is_nan(a[i])), a[i], b[i]));
      LANES(FMAX, choose(is_nan(b[i]) | (~is_below(a[i], b[i]) & ~is_nan(a[i])), a[i], b[i]));
      LANES(FEQ, mask(source(a[i]) == source(b[i])));
      LANES(FNE, mask(source(a[i]) != source(b[i])));
      LANES(FLT, mask(source(a[i]) < source(b[i])));
      LANES(FGE, mask(source(a[i]) >= source(b[i])));
   default:
      return;
   }

   if (saturate) {
      tsr_foreach_thread (i)
         result[i] = clamp_unit(result[i]);
   }
}
