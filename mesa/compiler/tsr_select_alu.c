/* SPDX-License-Identifier: MIT */
/*
 * Instruction selection for arithmetic. Booleans are 0 or all ones.
 *
 * Patterns look back through NIR and leave what they skip to dead code
 * elimination. The lanes have few operations, so several are sequences.
 */

#include "tsr_select.h"

#define ZERO tsr_constant(0)
#define ONES tsr_constant(~0u)

static bool
is_constant(nir_scalar scalar, uint32_t value)
{
   return nir_scalar_is_const(scalar) && nir_scalar_as_uint(scalar) == value;
}

/* Looks through negations and comparisons with zero, which `sel` and branches get for free. */
static nir_scalar
strip_condition(nir_scalar boolean, bool *invert)
{
   *invert = false;
   for (; tsr_scalar_is(boolean, nir_op_inot); boolean = tsr_scalar_src(boolean, 0))
      *invert = !*invert;

   if (tsr_scalar_is(boolean, nir_op_b2b1))
      return tsr_scalar_src(boolean, 0);

   if (tsr_scalar_is(boolean, nir_op_ine) || tsr_scalar_is(boolean, nir_op_ieq)) {
      for (unsigned s = 0; s < 2; s++) {
         if (is_constant(tsr_scalar_src(boolean, s), 0)) {
            *invert ^= tsr_scalar_is(boolean, nir_op_ieq);
            return tsr_scalar_src(boolean, !s);
         }
      }
   }
   return boolean;
}

struct tsr_condition
tsr_select_condition(struct tsr_select *sel, nir_scalar boolean)
{
   struct tsr_condition condition;

   condition.ref = tsr_select_ref(sel, strip_condition(boolean, &condition.invert));
   return condition;
}

static struct tsr_ref
choose(struct tsr_select *sel, nir_scalar boolean, struct tsr_ref yes, struct tsr_ref no)
{
   const struct tsr_condition condition = tsr_select_condition(sel, boolean);

   if (yes.file == TSR_FILE_UNDEF || no.file == TSR_FILE_UNDEF)
      return yes.file == TSR_FILE_UNDEF ? no : yes;

   return tsr_alu(&sel->b, SEL, condition.ref, condition.invert ? no : yes,
                  condition.invert ? yes : no);
}

static unsigned
trailing_zeros(nir_scalar x, unsigned depth)
{
   if (nir_scalar_is_const(x))
      return nir_scalar_as_uint(x) ? ffs((int)nir_scalar_as_uint(x)) - 1 : 31;

   if (tsr_scalar_is(x, nir_op_ishl) && nir_scalar_is_const(tsr_scalar_src(x, 1)))
      return nir_scalar_as_uint(tsr_scalar_src(x, 1)) % 32;

   if (tsr_scalar_is(x, nir_op_ior) && depth > 0) {
      const unsigned first = trailing_zeros(tsr_scalar_src(x, 0), depth - 1);
      const unsigned second = trailing_zeros(tsr_scalar_src(x, 1), depth - 1);

      return MIN2(first, second);
   }
   return 0;
}

static struct tsr_ref
select_logic(struct tsr_select *sel, nir_scalar result, const struct tsr_ref *src)
{
   const nir_op op = nir_scalar_alu_op(result);

   for (unsigned s = 0; s < 2; s++) {
      const nir_scalar x = tsr_scalar_src(result, s), other = tsr_scalar_src(result, !s);
      bool invert;

      if (result.def->bit_size == 1) {
         if (op != nir_op_ixor && !nir_scalar_equal(strip_condition(x, &invert), x))
            return op == nir_op_iand ? choose(sel, x, src[!s], ZERO)
                                     : choose(sel, x, ONES, src[!s]);
      } else if (op == nir_op_iand && is_constant(x, ~TSR_SIGN_BIT)) {
         return tsr_abs(src[!s]);
      } else if (op == nir_op_ixor && is_constant(x, TSR_SIGN_BIT)) {
         return tsr_neg(src[!s]);
      } else if (op == nir_op_ior && trailing_zeros(x, 3) > 0 &&
                 tsr_select_upper_bound(sel, other) >> trailing_zeros(x, 3) == 0) {
         /* The fields do not overlap, and an add fuses with the shift. */
         return tsr_alu(&sel->b, IADD, src[0], src[1]);
      }
   }

   const enum tsr_op logic = op == nir_op_iand  ? TSR_OP_AND
                             : op == nir_op_ior ? TSR_OP_OR
                                                : TSR_OP_XOR;

   return tsr_insert_alu(&sel->b, logic, tsr_new_value(sel->b.program), src)->dst[0];
}

/* A product with a boolean is a choice, which changes no finite result. */
static struct tsr_ref
select_multiply(struct tsr_select *sel, nir_scalar result, const struct tsr_ref *src)
{
   for (unsigned s = 0; s < 2; s++) {
      const nir_scalar x = tsr_scalar_src(result, s);

      if (tsr_scalar_is(x, nir_op_b2f32) && list_is_singular(&x.def->uses))
         return choose(sel, tsr_scalar_src(x, 0), src[!s], ZERO);
   }
   return tsr_alu(&sel->b, FMUL, src[0], src[1]);
}

/*
 * Each `pack` shifts the channels so far up by a byte, so constant top channels are
 * free. If those left are three or four times the same, a product repeats one byte.
 */
static struct tsr_ref
select_pack(struct tsr_select *sel, nir_scalar result)
{
   const nir_alu_src *vector = &nir_instr_as_alu(result.def->parent_instr)->src[0];
   struct tsr_ref packed = ZERO;
   nir_scalar channels[4];
   unsigned repeats = 0;

   for (unsigned c = 0; c < 4; c++) {
      channels[c] = nir_scalar_resolved(vector->src.ssa, vector->swizzle[c]);
      if (tsr_scalar_is(channels[c], nir_op_fsat))
         channels[c] = tsr_scalar_src(channels[c], 0);
      repeats += repeats == c && nir_scalar_equal(channels[c], channels[0]);
   }

   for (unsigned c = 4; c-- > 0;) {
      const struct tsr_ref ref = tsr_select_ref(sel, channels[c]);
      const bool known = ref.file == TSR_FILE_CONSTANT || ref.file == TSR_FILE_UNDEF;

      if (known && packed.file == TSR_FILE_CONSTANT)
         packed.index = packed.index << 8 | lroundf(255 * SATURATE(tsr_bits_float(ref.index)));
      else if (packed.file == TSR_FILE_CONSTANT && c >= 2 && repeats > c)
         return tsr_alu(&sel->b, IMAD, tsr_alu(&sel->b, PACK, ref, ZERO),
                        tsr_constant(0x01010101 >> 8 * (3 - c)), tsr_constant(packed.index << 24));
      else
         packed = tsr_alu(&sel->b, PACK, ref, packed);
   }
   return packed;
}

static struct tsr_ref
saturated(struct tsr_instr *instr)
{
   instr->sat = true;
   return instr->dst[0];
}

static struct tsr_ref
with_sign_of(struct tsr_builder *b, struct tsr_ref magnitude, struct tsr_ref x)
{
   return tsr_alu(b, SEL, tsr_alu(b, ILT, x, ZERO), tsr_neg(magnitude), magnitude);
}

static struct tsr_ref
round_even(struct tsr_builder *b, struct tsr_ref x)
{
   /* From here up every float is an integer, so adding it rounds. */
   const struct tsr_ref big = tsr_float(0x1p23f);
   const struct tsr_ref rounded = tsr_alu(b, FADD, tsr_alu(b, FADD, tsr_abs(x), big), tsr_neg(big));
   const struct tsr_ref small = tsr_alu(b, FLT, tsr_abs(x), big);

   return tsr_alu(b, SEL, small, with_sign_of(b, rounded, x), x);
}

static struct tsr_ref
sign(struct tsr_builder *b, struct tsr_ref x)
{
   /* There are no denormals, so any other float times this is at least 1. */
   const struct tsr_ref huge = tsr_float(0x1p127f);
   const struct tsr_ref above = saturated(tsr_alu_instr(b, FMUL, x, huge));
   const struct tsr_ref below = saturated(tsr_alu_instr(b, FMUL, tsr_neg(x), huge));

   return tsr_alu(b, FADD, above, tsr_neg(below));
}

/*
 * rcp(rsq(x)) would take the special function unit twice. The minimum makes sqrt(0)
 * zero. Roots are of the magnitude, so that rounding just below zero does no harm.
 */
static struct tsr_ref
square_root(struct tsr_builder *b, struct tsr_ref x)
{
   const struct tsr_ref scale = tsr_alu(b, FMIN, tsr_alu(b, RSQ, tsr_abs(x)), tsr_float(0x1p127f));

   return tsr_alu(b, FMUL, tsr_abs(x), scale);
}

static struct tsr_ref
signed_multiply_high(struct tsr_builder *b, struct tsr_ref x, struct tsr_ref y)
{
   struct tsr_ref high = tsr_alu(b, UMULH, x, y);

   high = tsr_alu(b, IMAD, tsr_alu(b, ILT, x, ZERO), y, high);
   return tsr_alu(b, IMAD, tsr_alu(b, ILT, y, ZERO), x, high);
}

static struct tsr_ref
extract(struct tsr_builder *b, struct tsr_ref x, unsigned field, unsigned bits, bool is_signed)
{
   const unsigned low = field * bits;

   if (is_signed) {
      x = tsr_shift_left(b, x, tsr_constant(32 - low - bits));
      return tsr_shift_right_signed(b, x, tsr_constant(32 - bits));
   }

   x = tsr_shift_right(b, x, tsr_constant(low));
   return low + bits == 32 ? x : tsr_alu(b, AND, x, tsr_constant(BITFIELD_MASK(bits)));
}

/* The operations that are one instruction with the same sources. */
static const uint8_t direct_ops[nir_num_opcodes] = {
   [nir_op_iadd] = TSR_OP_IADD,       [nir_op_isub] = TSR_OP_ISUB,
   [nir_op_umul_high] = TSR_OP_UMULH, [nir_op_ieq] = TSR_OP_IEQ,
   [nir_op_ine] = TSR_OP_INE,         [nir_op_ilt] = TSR_OP_ILT,
   [nir_op_ige] = TSR_OP_IGE,         [nir_op_fadd] = TSR_OP_FADD,
   [nir_op_ffma] = TSR_OP_FMAD,       [nir_op_ffloor] = TSR_OP_FLOOR,
   [nir_op_ffract] = TSR_OP_FRACT,    [nir_op_fmin] = TSR_OP_FMIN,
   [nir_op_fmax] = TSR_OP_FMAX,       [nir_op_feq] = TSR_OP_FEQ,
   [nir_op_fneu] = TSR_OP_FNE,        [nir_op_flt] = TSR_OP_FLT,
   [nir_op_fge] = TSR_OP_FGE,         [nir_op_frcp] = TSR_OP_RCP,
   [nir_op_fexp2] = TSR_OP_EXP2,      [nir_op_flog2] = TSR_OP_LOG2,
   [nir_op_fsin_amd] = TSR_OP_SIN,    [nir_op_fcos_amd] = TSR_OP_COS,
};

struct tsr_ref
tsr_select_alu(struct tsr_select *sel, nir_scalar result)
{
   struct tsr_builder *b = &sel->b;
   const nir_op op = nir_scalar_alu_op(result);
   struct tsr_ref src[3] = {0};

   if (op == nir_op_pack_unorm_4x8)
      return select_pack(sel, result);

   for (unsigned s = 0; s < MIN2(nir_op_infos[op].num_inputs, ARRAY_SIZE(src)); s++)
      src[s] = tsr_select_ref(sel, nir_scalar_chase_alu_src(result, s));

   if (direct_ops[op])
      return tsr_insert_alu(b, direct_ops[op], tsr_new_value(b->program), src)->dst[0];

   const struct tsr_ref x = src[0], y = src[1];

   switch (op) {
   case nir_op_fneg:
      return tsr_neg(x);
   case nir_op_fabs:
      return tsr_abs(x);
   case nir_op_fsub:
      return tsr_alu(b, FADD, x, tsr_neg(y));
   case nir_op_fmul:
      return select_multiply(sel, result, src);
   case nir_op_fsat:
      return saturated(tsr_alu_instr(b, FADD, x, ZERO));
   case nir_op_fceil:
      return tsr_neg(tsr_alu(b, FLOOR, tsr_neg(x)));
   case nir_op_ftrunc:
      return with_sign_of(b, tsr_alu(b, FLOOR, tsr_abs(x)), x);
   case nir_op_fround_even:
      return round_even(b, x);
   case nir_op_fsign:
      return sign(b, x);
   case nir_op_frsq:
      return tsr_alu(b, RSQ, tsr_abs(x));
   case nir_op_fsqrt:
      return square_root(b, x);

   case nir_op_bcsel:
      return choose(sel, tsr_scalar_src(result, 0), y, src[2]);
   case nir_op_b2f32:
      return choose(sel, tsr_scalar_src(result, 0), tsr_float(1), ZERO);
   case nir_op_b2i32:
      return choose(sel, tsr_scalar_src(result, 0), tsr_constant(1), ZERO);
   case nir_op_b2b32:
      return x;
   case nir_op_b2b1:
      return tsr_alu(b, INE, x, ZERO);

   case nir_op_iand:
   case nir_op_ior:
   case nir_op_ixor:
      return select_logic(sel, result, src);
   case nir_op_inot:
      return tsr_alu(b, XOR, x, ONES);
   case nir_op_ineg:
      return tsr_alu(b, ISUB, ZERO, x);
   case nir_op_imul:
      return tsr_alu(b, IMAD, x, y, ZERO);
   case nir_op_imul_high:
      return signed_multiply_high(b, x, y);

   /* Flipping both sign bits turns unsigned order into signed order. */
   case nir_op_ult:
      return tsr_alu(b, ILT, tsr_neg(x), tsr_neg(y));
   case nir_op_uge:
      return tsr_alu(b, IGE, tsr_neg(x), tsr_neg(y));
   case nir_op_umin:
      return tsr_alu(b, SEL, tsr_alu(b, ILT, tsr_neg(x), tsr_neg(y)), x, y);
   case nir_op_umax:
      return tsr_alu(b, SEL, tsr_alu(b, ILT, tsr_neg(x), tsr_neg(y)), y, x);
   case nir_op_imin:
      return tsr_alu(b, SEL, tsr_alu(b, ILT, x, y), x, y);
   case nir_op_imax:
      return tsr_alu(b, SEL, tsr_alu(b, ILT, x, y), y, x);

   case nir_op_ishl:
      return tsr_shift_left(b, x, y);
   case nir_op_ushr:
      return tsr_shift_right(b, x, y);
   case nir_op_ishr:
      return tsr_shift_right_signed(b, x, y);
   case nir_op_extract_u8:
   case nir_op_extract_i8:
      return extract(b, x, y.index, 8, op == nir_op_extract_i8);
   case nir_op_extract_u16:
   case nir_op_extract_i16:
      return extract(b, x, y.index, 16, op == nir_op_extract_i16);

   default:
      return tsr_select_conversion(sel, result);
   }
}
