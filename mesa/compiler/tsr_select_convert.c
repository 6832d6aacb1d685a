/* SPDX-License-Identifier: MIT */
/*
 * Instruction selection for shifts and conversions.
 *
 * The lanes shift by multiplying, and convert only 24-bit magnitudes. The
 * general cases are sequences; a constant count or a known range makes them
 * one instruction.
 */

#include <math.h>

#include "util/log.h"

#include "tsr_select.h"

#define ZERO        tsr_constant(0)
#define EXACT_LIMIT (1u << 24)
#define RANGE_DEPTH 6

/* 2 to the power (count % 32). */
static struct tsr_ref
power_of_two(struct tsr_builder *b, struct tsr_ref count)
{
   const struct tsr_ref low = tsr_alu(b, AND, count, tsr_constant(15));
   const struct tsr_ref as_float = tsr_alu(b, IMAD, low, tsr_constant(1 << 23), tsr_float(1));
   const struct tsr_ref power = tsr_alu(b, F2U, as_float);
   const struct tsr_ref shifted = tsr_alu(b, IMAD, power, tsr_constant(1 << 16), ZERO);

   return tsr_alu(b, SEL, tsr_alu(b, AND, count, tsr_constant(16)), shifted, power);
}

struct tsr_ref
tsr_shift_left(struct tsr_builder *b, struct tsr_ref x, struct tsr_ref count)
{
   if (count.file != TSR_FILE_CONSTANT)
      return tsr_alu(b, IMAD, x, power_of_two(b, count), ZERO);

   return count.index % 32 ? tsr_alu(b, IMAD, x, tsr_constant(1u << count.index % 32), ZERO) : x;
}

struct tsr_ref
tsr_shift_right(struct tsr_builder *b, struct tsr_ref x, struct tsr_ref count)
{
   if (count.file == TSR_FILE_CONSTANT)
      return count.index % 32 ? tsr_alu(b, UMULH, x, tsr_constant(1u << -count.index % 32)) : x;

   const struct tsr_ref power = power_of_two(b, tsr_alu(b, ISUB, ZERO, count));
   const struct tsr_ref shifted = tsr_alu(b, UMULH, x, power);

   return tsr_alu(b, SEL, tsr_alu(b, AND, count, tsr_constant(31)), shifted, x);
}

struct tsr_ref
tsr_shift_right_signed(struct tsr_builder *b, struct tsr_ref x, struct tsr_ref count)
{
   if (count.file != TSR_FILE_CONSTANT) {
      const struct tsr_ref negative = tsr_alu(b, ILT, x, ZERO);

      return tsr_alu(b, XOR, tsr_shift_right(b, tsr_alu(b, XOR, x, negative), count), negative);
   }

   const unsigned bits = count.index % 32;

   if (bits == 0)
      return x;
   if (bits == 31)
      return tsr_alu(b, ILT, x, ZERO);

   /* Bias by 2^31, shift as unsigned, and take the shifted bias away. */
   return tsr_alu(b, ISUB, tsr_shift_right(b, tsr_neg(x), count),
                  tsr_constant(TSR_SIGN_BIT >> bits));
}

struct range {
   float low, high;
};

static const struct range any_float = {-INFINITY, INFINITY};

static float
magnitude(struct range range)
{
   return fmaxf(-range.low, range.high);
}

static struct range float_range(nir_scalar x, unsigned depth);

static struct range
source_range(nir_scalar x, unsigned src, unsigned depth)
{
   return float_range(tsr_scalar_src(x, src), depth - 1);
}

static struct range
binary_range(nir_op op, struct range a, struct range b)
{
   const float product = magnitude(a) * magnitude(b);

   switch (op) {
   case nir_op_fmin:
      return (struct range){fminf(a.low, b.low), fminf(a.high, b.high)};
   case nir_op_fmax:
      return (struct range){fmaxf(a.low, b.low), fmaxf(a.high, b.high)};
   case nir_op_fadd:
      return (struct range){a.low + b.low, a.high + b.high};
   default:
      if (isnan(product))
         return any_float;
      return (struct range){a.low >= 0 && b.low >= 0 ? 0 : -product, product};
   }
}

/* Bounds on a float that is not a NaN. NIR's own analysis knows only signs. */
static struct range
float_range(nir_scalar x, unsigned depth)
{
   if (nir_scalar_is_const(x) && isfinite(nir_scalar_as_float(x)))
      return (struct range){(float)nir_scalar_as_float(x), (float)nir_scalar_as_float(x)};
   if (!nir_scalar_is_alu(x) || depth == 0)
      return any_float;

   const nir_op op = nir_scalar_alu_op(x);
   struct range a;

   switch (op) {
   case nir_op_fsat:
   case nir_op_ffract:
   case nir_op_b2f32:
      return (struct range){0, 1};
   case nir_op_fneg:
      a = source_range(x, 0, depth);
      return (struct range){-a.high, -a.low};
   case nir_op_fabs:
      return (struct range){0, magnitude(source_range(x, 0, depth))};
   case nir_op_ffloor:
   case nir_op_fceil:
   case nir_op_ftrunc:
   case nir_op_fround_even:
      a = source_range(x, 0, depth);
      return (struct range){floorf(a.low), ceilf(a.high)};
   case nir_op_fmin:
   case nir_op_fmax:
   case nir_op_fadd:
   case nir_op_fmul:
      return binary_range(op, source_range(x, 0, depth), source_range(x, 1, depth));
   default:
      return any_float;
   }
}

/* The integer part of the magnitude. */
static struct tsr_ref
float_to_unsigned(struct tsr_builder *b, struct tsr_ref x, float bound)
{
   if (bound < EXACT_LIMIT)
      return tsr_alu(b, F2U, x);

   const struct tsr_ref high = tsr_alu(b, F2U, tsr_alu(b, FMUL, x, tsr_float(0x1p-20f)));
   const struct tsr_ref rest =
      tsr_alu(b, FMAD, tsr_alu(b, U2F, high), tsr_float(-0x1p20f), tsr_abs(x));

   return tsr_alu(b, IMAD, high, tsr_constant(1 << 20), tsr_alu(b, F2U, rest));
}

static struct tsr_ref
float_to_signed(struct tsr_builder *b, struct tsr_ref x, struct range range)
{
   const struct tsr_ref whole = float_to_unsigned(b, x, magnitude(range));

   if (range.low > -1)
      return whole;

   const struct tsr_ref negated = tsr_alu(b, ISUB, ZERO, whole);

   return tsr_alu(b, SEL, tsr_alu(b, ILT, x, ZERO), negated, whole);
}

/* u2f ignores the top byte, so a mask that clears just that byte is not needed. */
static nir_scalar
skip_low_mask(nir_scalar x)
{
   for (unsigned s = 0; s < 2 && tsr_scalar_is(x, nir_op_iand); s++) {
      const nir_scalar mask = tsr_scalar_src(x, s);

      if (nir_scalar_is_const(mask) && nir_scalar_as_uint(mask) == EXACT_LIMIT - 1)
         return tsr_scalar_src(x, !s);
   }
   return x;
}

static bool
fits_24_bits_signed(nir_scalar x)
{
   if (tsr_scalar_is(x, nir_op_ishr) && nir_scalar_is_const(tsr_scalar_src(x, 1)))
      return nir_scalar_as_uint(tsr_scalar_src(x, 1)) % 32 >= 8;

   return tsr_scalar_is(x, nir_op_extract_i8) || tsr_scalar_is(x, nir_op_extract_i16);
}

static struct tsr_ref
integer_to_float(struct tsr_select *sel, nir_scalar integer, bool is_signed)
{
   struct tsr_builder *b = &sel->b;
   const struct tsr_ref x = tsr_select_ref(sel, integer);

   if (tsr_select_upper_bound(sel, integer) < EXACT_LIMIT)
      return tsr_alu(b, U2F, tsr_select_ref(sel, skip_low_mask(integer)));

   if (is_signed && fits_24_bits_signed(integer)) {
      const struct tsr_ref biased = tsr_alu(b, IADD, x, tsr_constant(1 << 23));

      return tsr_alu(b, FADD, tsr_alu(b, U2F, biased), tsr_float(-0x1p23f));
   }

   /* Both parts are exact, so only their sum rounds. */
   struct tsr_ref top =
      tsr_alu(b, U2F, tsr_shift_right(b, is_signed ? tsr_neg(x) : x, tsr_constant(24)));

   if (is_signed)
      top = tsr_alu(b, FADD, top, tsr_float(-128));
   return tsr_alu(b, FMAD, top, tsr_float(0x1p24f), tsr_alu(b, U2F, x));
}

/* Takes the low 16 bits. The lanes flush denormals, so a half's are converted as integers. */
static struct tsr_ref
half_to_float(struct tsr_builder *b, struct tsr_ref x)
{
   const struct tsr_ref bits = tsr_alu(b, AND, x, tsr_constant(0x7fff));
   const struct tsr_ref finite = tsr_alu(b, ILT, bits, tsr_constant(0x7c00));
   const struct tsr_ref rebias =
      tsr_alu(b, SEL, finite, tsr_constant((127 - 15) << 23), tsr_constant((255 - 31) << 23));
   const struct tsr_ref normal = tsr_alu(b, IMAD, bits, tsr_constant(1 << 13), rebias);
   const struct tsr_ref tiny = tsr_alu(b, FMUL, tsr_alu(b, U2F, bits), tsr_float(0x1p-24f));
   const struct tsr_ref value =
      tsr_alu(b, SEL, tsr_alu(b, ILT, bits, tsr_constant(0x400)), tiny, normal);

   return tsr_alu(b, SEL, tsr_alu(b, AND, x, tsr_constant(0x8000)), tsr_neg(value), value);
}

struct tsr_ref
tsr_select_conversion(struct tsr_select *sel, nir_scalar result)
{
   const nir_op op = nir_scalar_alu_op(result);
   const nir_scalar source = tsr_scalar_src(result, 0);
   const struct tsr_ref x = tsr_select_ref(sel, source);

   switch (op) {
   case nir_op_u2f32:
   case nir_op_i2f32:
      return integer_to_float(sel, source, op == nir_op_i2f32);
   case nir_op_f2u32:
      return float_to_unsigned(&sel->b, x, float_range(source, RANGE_DEPTH).high);
   case nir_op_f2i32:
      return float_to_signed(&sel->b, x, float_range(source, RANGE_DEPTH));
   case nir_op_unpack_half_2x16_split_x:
      return half_to_float(&sel->b, x);
   case nir_op_unpack_half_2x16_split_y:
      return half_to_float(&sel->b, tsr_shift_right(&sel->b, x, tsr_constant(16)));

   /* u2u32(f2u16(x)) is how NIR says that x is small. There are no other 16-bit values. */
   case nir_op_f2u16:
      return tsr_alu(&sel->b, F2U, x);
   case nir_op_u2u32:
      return x;

   default:
      mesa_loge("tessera: the compiler has no instruction for %s", nir_op_infos[op].name);
      abort();
   }
}
