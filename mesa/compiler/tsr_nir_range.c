/* SPDX-License-Identifier: MIT */
/*
 * One walk down the shader finds every interval. Rounding keeps order, so a sum
 * or product of bounds, rounded as the lanes round, is a bound. A loop's phi is
 * unbounded unless it is an induction variable.
 */

#include "tsr_nir_range.h"

#include <float.h>
#include <math.h>

#include "tsr_nir_loop.h"

/* More than the special functions' error: relative, and for log2 absolute too. */
#define SFU_ERROR 0x1p-18f

static const struct tsr_range anything = {-INFINITY, INFINITY, .min = INT32_MIN, .max = INT32_MAX};

/* A denormal bound may stand for a value that is flushed to zero. */
static struct tsr_range
floats(float low, float high, bool infinite, bool nan)
{
   struct tsr_range range = anything;

   range.low = isnan(low) ? -INFINITY : low > 0 && low < FLT_MIN ? 0 : low;
   range.high = isnan(high) ? INFINITY : high < 0 && high > -FLT_MIN ? 0 : high;
   range.infinite = infinite && (isinf(range.low) || isinf(range.high));
   range.nan = nan;
   return range;
}

/* Bounds that do not fit mean that it may wrap. */
static struct tsr_range
integers(int64_t min, int64_t max)
{
   struct tsr_range range = anything;

   if (min >= INT32_MIN && max <= INT32_MAX) {
      range.min = min;
      range.max = max;
   }
   return range;
}

static struct tsr_range
either(struct tsr_range a, struct tsr_range b)
{
   return (struct tsr_range){fminf(a.low, b.low), fmaxf(a.high, b.high), a.infinite || b.infinite,
                             a.nan || b.nan,      MIN2(a.min, b.min),    MAX2(a.max, b.max)};
}

struct tsr_range
tsr_range_of(const struct tsr_range *table, nir_scalar scalar)
{
   scalar = nir_scalar_chase_movs(scalar);
   if (scalar.def->bit_size != 32)
      return anything;
   if (!nir_scalar_is_const(scalar))
      return table[scalar.def->index];

   const float value = nir_scalar_as_const_value(scalar).f32;
   struct tsr_range range = floats(value, value, true, isnan(value));

   range.min = range.max = nir_scalar_as_int(scalar);
   return range;
}

static bool
has_zero(struct tsr_range a)
{
   return a.low <= 0 && a.high >= 0;
}

static struct tsr_range
negation(struct tsr_range a)
{
   return floats(-a.high, -a.low, a.infinite, a.nan);
}

static struct tsr_range
magnitude(struct tsr_range a)
{
   return floats(MAX3(a.low, -a.high, 0), fmaxf(-a.low, a.high), a.infinite, a.nan);
}

static struct tsr_range
sum(struct tsr_range a, struct tsr_range b)
{
   return floats(a.low + b.low, a.high + b.high, a.infinite || b.infinite,
                 a.nan || b.nan || (a.infinite && b.infinite));
}

static float
times(float a, float b)
{
   return a == 0 || b == 0 ? 0 : a * b;
}

static struct tsr_range
product(struct tsr_range a, struct tsr_range b)
{
   const float p[] = {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low),
                      times(a.high, b.high)};

   return floats(MIN4(p[0], p[1], p[2], p[3]), MAX4(p[0], p[1], p[2], p[3]),
                 a.infinite || b.infinite,
                 a.nan || b.nan || (a.infinite && has_zero(b)) || (b.infinite && has_zero(a)));
}

/* Where one is a NaN, the result is the other. */
static struct tsr_range
maximum(struct tsr_range a, struct tsr_range b)
{
   const float low =
      fminf(fmaxf(a.low, b.low), fminf(a.nan ? b.low : INFINITY, b.nan ? a.low : INFINITY));

   return floats(low, fmaxf(a.high, b.high), a.infinite || b.infinite, a.nan && b.nan);
}

static struct tsr_range
minimum(struct tsr_range a, struct tsr_range b)
{
   return negation(maximum(negation(a), negation(b)));
}

/* Widens the true bounds of a special function by its error. */
static struct tsr_range
approximate(float low, float high, bool infinite, bool nan)
{
   return floats(low * (1 - copysignf(SFU_ERROR, low)), high * (1 + copysignf(SFU_ERROR, high)),
                 infinite, nan);
}

static struct tsr_range
special_function(nir_op op, struct tsr_range a)
{
   const bool nan = a.nan || a.low < 0;
   const float low = fmaxf(a.low, 0), high = fmaxf(a.high, 0);
   const struct tsr_range size = magnitude(a); /* the roots are of this */

   switch (op) {
   case nir_op_frcp:
      return has_zero(a) ? floats(-INFINITY, INFINITY, true, a.nan)
                         : approximate(1 / a.high, 1 / a.low, false, a.nan);
   case nir_op_frsq:
      return approximate(1 / sqrtf(size.high), 1 / sqrtf(size.low), size.low == 0, nan);
   case nir_op_fsqrt:
      return approximate(sqrtf(size.low), sqrtf(size.high), false, nan || a.infinite);
   case nir_op_fexp2:
      return approximate(exp2f(a.low), exp2f(a.high), true, a.nan);
   case nir_op_flog2:
      return approximate(log2f(low) - SFU_ERROR, log2f(high) + SFU_ERROR, low == 0 || a.infinite,
                         nan);
   default:
      return floats(-1, 1, false, a.nan || a.infinite);
   }
}

static struct tsr_range
integer_product(struct tsr_range a, int64_t b_min, int64_t b_max)
{
   const int64_t p[] = {a.min * b_min, a.min * b_max, a.max * b_min, a.max * b_max};

   return integers(MIN4(p[0], p[1], p[2], p[3]), MAX4(p[0], p[1], p[2], p[3]));
}

static struct tsr_range
integer_operation(nir_op op, struct tsr_range a, struct tsr_range b)
{
   const bool known_count = b.min == b.max;
   const unsigned count = b.min & 31;

   switch (op) {
   case nir_op_iadd:
      return integers((int64_t)a.min + b.min, (int64_t)a.max + b.max);
   case nir_op_isub:
      return integers((int64_t)a.min - b.max, (int64_t)a.max - b.min);
   case nir_op_ineg:
      return integer_product(a, -1, -1);
   case nir_op_imul:
      return integer_product(a, b.min, b.max);
   case nir_op_imin:
      return integers(MIN2(a.min, b.min), MIN2(a.max, b.max));
   case nir_op_imax:
      return integers(MAX2(a.min, b.min), MAX2(a.max, b.max));

   /* Neither can exceed a source that is not negative. */
   case nir_op_umin:
   case nir_op_iand:
      if (a.min < 0 && b.min < 0)
         return anything;
      return integers(0, MIN2(a.min < 0 ? INT32_MAX : a.max, b.min < 0 ? INT32_MAX : b.max));

   case nir_op_ishl:
      return known_count ? integer_product(a, 1ll << count, 1ll << count) : anything;
   case nir_op_ushr:
      if (a.min < 0)
         return known_count ? integers(0, UINT32_MAX >> count) : anything;
      FALLTHROUGH;
   case nir_op_ishr:
      return known_count ? integers(a.min >> count, a.max >> count)
                         : integers(MIN2(a.min, 0), MAX2(a.max, 0));

   case nir_op_idiv:
      return b.min > 0 ? integers(MIN2(a.min / b.min, 0), MAX2(a.max / b.min, 0)) : anything;
   case nir_op_extract_i8:
      return integers(INT8_MIN, INT8_MAX);
   case nir_op_extract_i16:
      return integers(INT16_MIN, INT16_MAX);
   case nir_op_extract_u8:
      return integers(0, UINT8_MAX);
   case nir_op_extract_u16:
      return integers(0, UINT16_MAX);
   case nir_op_b2i32:
      return integers(0, 1);

   case nir_op_f2u32:
      if (a.low <= -1)
         return anything;
      FALLTHROUGH;
   case nir_op_f2i32:
      return a.nan || magnitude(a).high >= 0x1p31f ? anything
                                                   : integers((int64_t)a.low, (int64_t)a.high);
   default:
      return anything;
   }
}

static struct tsr_range
alu_range(const struct tsr_range *table, nir_alu_instr *alu)
{
   const nir_scalar result = nir_get_scalar(&alu->def, 0);
   const nir_op_info *info = &nir_op_infos[alu->op];
   struct tsr_range src[3] = {anything, anything, anything};

   if (alu->def.num_components != 1 || alu->def.bit_size != 32 || info->output_size != 0)
      return anything;

   for (unsigned s = 0; s < MIN2(info->num_inputs, ARRAY_SIZE(src)); s++)
      src[s] = tsr_range_of(table, nir_scalar_chase_alu_src(result, s));

   const struct tsr_range a = src[0], b = src[1];

   switch (alu->op) {
   case nir_op_bcsel:
      return either(b, src[2]);
   case nir_op_fneg:
      return negation(a);
   case nir_op_fabs:
      return magnitude(a);
   case nir_op_fadd:
      return sum(a, b);
   case nir_op_fsub:
      return sum(a, negation(b));
   case nir_op_fmul:
      if (nir_alu_srcs_equal(alu, alu, 0, 1))
         return floats(times(magnitude(a).low, magnitude(a).low), product(a, a).high, a.infinite,
                       a.nan);
      return product(a, b);
   case nir_op_fmax:
      return maximum(a, b);
   case nir_op_fmin:
      return minimum(a, b);
   case nir_op_fsat:
      return floats(a.nan ? 0 : SATURATE(a.low), SATURATE(a.high), false, false);

   case nir_op_ffloor:
      return floats(floorf(a.low), floorf(a.high), a.infinite, a.nan);
   case nir_op_fceil:
      return floats(ceilf(a.low), ceilf(a.high), a.infinite, a.nan);
   case nir_op_ftrunc:
      return floats(truncf(a.low), truncf(a.high), a.infinite, a.nan);
   case nir_op_fround_even:
      return floats(floorf(a.low), ceilf(a.high), a.infinite, a.nan);
   case nir_op_ffract:
      /* Only that of a small negative number rounds up to 1. */
      return floats(0, a.low >= 0 ? nextafterf(1, 0) : 1, false, a.nan || a.infinite);
   case nir_op_fsign:
      return floats(a.low > 0 && !a.nan ? 1
                    : a.low >= 0        ? 0
                                        : -1,
                    a.high < 0 && !a.nan ? -1
                    : a.high <= 0        ? 0
                                         : 1,
                    false, false);

   case nir_op_frcp:
   case nir_op_frsq:
   case nir_op_fsqrt:
   case nir_op_fexp2:
   case nir_op_flog2:
   case nir_op_fsin_amd:
   case nir_op_fcos_amd:
      return special_function(alu->op, a);

   case nir_op_b2f32:
      return floats(0, 1, false, false);
   case nir_op_i2f32:
      return floats(a.min, a.max, false, false);
   case nir_op_u2f32:
      return a.min < 0 ? floats(0, 0x1p32f, false, false) : floats(a.min, a.max, false, false);
   default:
      return integer_operation(alu->op, a, b);
   }
}

static struct tsr_range
induction_range(const struct tsr_range *table, nir_loop *loop, nir_phi_instr *phi)
{
   struct tsr_induction induction;

   if (!tsr_nir_find_induction(loop, phi, &induction))
      return (struct tsr_range){-INFINITY, INFINITY, true, true, INT32_MIN, INT32_MAX};

   const struct tsr_range start = tsr_range_of(table, nir_get_scalar(induction.start->src.ssa, 0));
   const struct tsr_range step = tsr_range_of(table, induction.step);
   const int64_t turns = loop->info->max_trip_count;

   if (induction.is_float)
      return sum(start, product(step, floats(0, INFINITY, false, false)));
   if (turns > 0)
      return integers(start.min + MIN2(step.min * turns, 0), start.max + MAX2(step.max * turns, 0));
   if (!induction.test)
      return anything;

   const int32_t limit = tsr_nir_is_invariant(loop, induction.limit.def)
                            ? tsr_range_of(table, induction.limit).max
                            : INT32_MAX;

   return integers(start.min, MAX2(start.max, limit));
}

static struct tsr_range
phi_range(const struct tsr_range *table, nir_phi_instr *phi)
{
   nir_loop *loop = tsr_nir_loop_headed_by(phi->instr.block);
   struct tsr_range range = anything;
   bool first = true;

   if (loop)
      return induction_range(table, loop, phi);

   nir_foreach_phi_src (src, phi) {
      for (unsigned c = 0; c < phi->def.num_components; c++, first = false) {
         const struct tsr_range source = tsr_range_of(table, nir_get_scalar(src->src.ssa, c));

         range = first ? source : either(range, source);
      }
   }
   return range;
}

static struct tsr_range
instr_range(const struct tsr_range *table, nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_alu:
      return alu_range(table, nir_instr_as_alu(instr));
   case nir_instr_type_phi:
      return phi_range(table, nir_instr_as_phi(instr));
   case nir_instr_type_tex:
      /* Every format is unsigned and normalised. */
      return nir_instr_as_tex(instr)->dest_type == nir_type_float32 &&
                   !nir_tex_instr_is_query(nir_instr_as_tex(instr))
                ? floats(0, 1, false, false)
                : anything;
   default:
      return anything;
   }
}

struct tsr_range *
tsr_nir_analyse_ranges(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);

   nir_metadata_require(impl, nir_metadata_control_flow);
   nir_metadata_require(impl, nir_metadata_loop_analysis, nir->options->force_indirect_unrolling,
                        (int)nir->options->force_indirect_unrolling_sampler);

   struct tsr_range *table = ralloc_array(NULL, struct tsr_range, impl->ssa_alloc);

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         if (nir_instr_def(instr))
            table[nir_instr_def(instr)->index] = instr_range(table, instr);
      }
   }
   return table;
}
