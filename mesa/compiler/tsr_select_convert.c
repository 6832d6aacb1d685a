/* SPDX-License-Identifier: MIT */
/*
 * Instruction selection for shifts and conversions.
 *
 * The lanes shift by multiplying, and convert only 24-bit magnitudes. The
 * general cases are sequences; a constant count or a known range makes them
 * one instruction.
 */

#include <math.h>

#include "tsr_select.h"

#define ZERO        tsr_constant(0)
#define EXACT_LIMIT (1u << 24)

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
float_to_signed(struct tsr_builder *b, struct tsr_ref x, struct tsr_range range)
{
   const struct tsr_ref whole = float_to_unsigned(b, x, fmaxf(-range.low, range.high));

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

static struct tsr_ref
integer_to_float(struct tsr_select *sel, nir_scalar integer, bool is_signed)
{
   struct tsr_builder *b = &sel->b;
   const struct tsr_ref x = tsr_select_ref(sel, integer);
   const struct tsr_range range = tsr_range_of(sel->intervals, integer);

   if ((range.min >= 0 && range.max < EXACT_LIMIT) ||
       tsr_select_upper_bound(sel, integer) < EXACT_LIMIT)
      return tsr_alu(b, U2F, tsr_select_ref(sel, skip_low_mask(integer)));

   is_signed &= range.min < 0;
   if (is_signed && range.min >= -(1 << 23) && range.max < 1 << 23) {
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
      return float_to_unsigned(&sel->b, x, tsr_range_of(sel->intervals, source).high);
   case nir_op_f2i32:
      return float_to_signed(&sel->b, x, tsr_range_of(sel->intervals, source));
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
      sel->b.program->unsupported = nir_op_infos[op].name;
      return ZERO;
   }
}
