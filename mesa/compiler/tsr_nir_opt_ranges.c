/* SPDX-License-Identifier: MIT */
/*
 * Removes what the intervals of its sources decide:
 *
 *    max(sin(x), 6.0)                        ->    6.0
 *    abs(exp(x))                             ->    exp(x)
 *    clamp(0.5 * sin(x) + 0.5, 0.0, 1.0)     ->    0.5 * sin(x) + 0.5
 *    i < 0, in for (i = 0; i < n; i++)       ->    false
 *
 * Exact float arithmetic stays, since the analysis takes inputs to be numbers.
 */

#include "tsr_nir_range.h"

enum answer {
   NO,
   YES,
   MAYBE
};

static enum answer
negated(enum answer answer)
{
   return answer == MAYBE ? MAYBE : answer == NO ? YES : NO;
}

/* With a NaN, all but `!=` are false. */
static enum answer
compare(nir_op op, struct tsr_range a, struct tsr_range b)
{
   const bool numbers = !a.nan && !b.nan, natural = a.min >= 0 && b.min >= 0;

   switch (op) {
   case nir_op_flt:
      return a.low >= b.high ? NO : a.high < b.low && numbers ? YES : MAYBE;
   case nir_op_fge:
      return a.high < b.low ? NO : a.low >= b.high && numbers ? YES : MAYBE;
   case nir_op_feq:
      return a.high < b.low || b.high < a.low ? NO : MAYBE;
   case nir_op_fneu:
      return negated(compare(nir_op_feq, a, b));
   case nir_op_ilt:
      return a.min >= b.max ? NO : a.max < b.min ? YES : MAYBE;
   case nir_op_ige:
      return negated(compare(nir_op_ilt, a, b));
   case nir_op_ult:
      return natural ? compare(nir_op_ilt, a, b) : MAYBE;
   case nir_op_uge:
      return natural ? compare(nir_op_ige, a, b) : MAYBE;
   case nir_op_ieq:
      return a.max < b.min || b.max < a.min ? NO : MAYBE;
   case nir_op_ine:
      return negated(compare(nir_op_ieq, a, b));
   default:
      return MAYBE;
   }
}

/* Whether the minimum or maximum of a and b is always a. */
static bool
always_wins(nir_op op, struct tsr_range a, struct tsr_range b)
{
   switch (op) {
   case nir_op_fmax:
      return !a.nan && a.low >= b.high;
   case nir_op_fmin:
      return !a.nan && a.high <= b.low;
   case nir_op_imax:
      return a.min >= b.max;
   case nir_op_imin:
      return a.max <= b.min;
   case nir_op_umax:
      return b.min >= 0 && a.min >= b.max;
   case nir_op_umin:
      return a.min >= 0 && a.max <= b.min;
   default:
      return false;
   }
}

/* Whether it is the saturation of a, which is free on most instructions. */
static bool
saturates(nir_op op, struct tsr_range a, struct tsr_range b)
{
   if (b.nan || b.low != b.high)
      return false;

   return (op == nir_op_fmax && b.low == 0 && a.high <= 1) ||
          (op == nir_op_fmin && b.low == 1 && a.low >= 0 && !a.nan);
}

static nir_def *
simplify_binary(nir_builder *b, nir_alu_instr *alu, const struct tsr_range *src)
{
   const enum answer answer = compare(alu->op, src[0], src[1]);

   if (answer != MAYBE)
      return nir_imm_bool(b, answer == YES);

   for (unsigned s = 0; s < 2; s++) {
      if (always_wins(alu->op, src[s], src[!s]))
         return nir_ssa_for_alu_src(b, alu, s);
   }

   for (unsigned s = 0; s < 2; s++) {
      if (saturates(alu->op, src[s], src[!s]))
         return nir_fsat(b, nir_ssa_for_alu_src(b, alu, s));
   }
   return NULL;
}

static nir_def *
simplify_unary(nir_builder *b, nir_alu_instr *alu, struct tsr_range a)
{
   if ((alu->op == nir_op_fabs && a.low >= 0) ||
       (alu->op == nir_op_fsat && a.low >= 0 && a.high <= 1 && !a.nan) ||
       (alu->op == nir_op_ffract && a.low >= 0 && a.high < 1))
      return nir_ssa_for_alu_src(b, alu, 0);

   if (alu->op == nir_op_fabs && a.high <= 0)
      return nir_fneg(b, nir_ssa_for_alu_src(b, alu, 0));
   if (alu->op == nir_op_ftrunc && a.low >= 0)
      return nir_ffloor(b, nir_ssa_for_alu_src(b, alu, 0));
   return NULL;
}

static nir_def *
simplify(nir_builder *b, nir_alu_instr *alu, const struct tsr_range *table)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   const nir_scalar scalar = nir_get_scalar(&alu->def, 0);
   const struct tsr_range result = tsr_range_of(table, scalar);
   struct tsr_range src[2];

   if (result.min == result.max)
      return nir_imm_int(b, result.min);

   /* A select may be of integers, and two of those can be equal as floats. */
   if (result.low == result.high && !result.nan && alu->op != nir_op_bcsel)
      return nir_imm_float(b, result.low);
   if (info->num_inputs > 2)
      return NULL;

   for (unsigned s = 0; s < info->num_inputs; s++)
      src[s] = tsr_range_of(table, nir_scalar_chase_alu_src(scalar, s));
   return info->num_inputs == 2 ? simplify_binary(b, alu, src) : simplify_unary(b, alu, src[0]);
}

bool
tsr_nir_opt_ranges(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   nir_builder b = nir_builder_create(impl);
   struct tsr_range *table = tsr_nir_analyse_ranges(nir);
   bool progress = false;

   /* Backwards, so that no source is yet newer than the table. */
   nir_foreach_block_reverse (block, impl) {
      nir_foreach_instr_reverse_safe (instr, block) {
         nir_alu_instr *alu = instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr) : NULL;

         if (!alu || alu->exact || alu->def.num_components != 1 || alu->op == nir_op_mov ||
             nir_op_infos[alu->op].output_size != 0)
            continue;

         b.cursor = nir_before_instr(instr);

         nir_def *better = simplify(&b, alu, table);

         if (better)
            nir_def_replace(&alu->def, better);
         progress |= better != NULL;
      }
   }

   ralloc_free(table);
   nir_metadata_preserve(impl, progress ? nir_metadata_control_flow : nir_metadata_all);
   return progress;
}
