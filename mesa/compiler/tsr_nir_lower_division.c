/* SPDX-License-Identifier: MIT */
/*
 * Integer division, from a fixed-point reciprocal. The method needs a first
 * estimate that is not too large. nir_lower_idiv gets that from an rcp that is
 * good to the last bit, which ours is not, so this leaves more of a margin.
 */

#include "tsr_nir.h"

/* Just under 2^32. One Newton step squares this error, to below 2^-32. */
#define ESTIMATE_SCALE (0x1p32 - 0x1p14)

struct division {
   nir_def *quotient, *remainder;
};

static struct division
divide_unsigned(nir_builder *b, nir_def *x, nir_def *y)
{
   nir_def *inverse = nir_f2u32(b, nir_fmul_imm(b, nir_frcp(b, nir_u2f32(b, y)), ESTIMATE_SCALE));
   nir_def *error = nir_imul(b, inverse, nir_ineg(b, y));
   struct division d;

   inverse = nir_iadd(b, inverse, nir_umul_high(b, inverse, error));
   d.quotient = nir_umul_high(b, x, inverse);
   d.remainder = nir_isub(b, x, nir_imul(b, d.quotient, y));

   /* The quotient is at most two short. */
   for (unsigned i = 0; i < 2; i++) {
      nir_def *is_short = nir_uge(b, d.remainder, y);

      d.quotient = nir_iadd(b, d.quotient, nir_b2i32(b, is_short));
      d.remainder = nir_bcsel(b, is_short, nir_isub(b, d.remainder, y), d.remainder);
   }
   return d;
}

static nir_def *
divide_signed(nir_builder *b, nir_op op, nir_def *x, nir_def *y)
{
   const struct division d = divide_unsigned(b, nir_iabs(b, x), nir_iabs(b, y));
   nir_def *signs_differ = nir_ilt_imm(b, nir_ixor(b, x, y), 0);

   if (op == nir_op_idiv)
      return nir_bcsel(b, signs_differ, nir_ineg(b, d.quotient), d.quotient);

   nir_def *remainder = nir_bcsel(b, nir_ilt_imm(b, x, 0), nir_ineg(b, d.remainder), d.remainder);

   if (op == nir_op_irem)
      return remainder;

   return nir_bcsel(b, nir_iand(b, signs_differ, nir_ine_imm(b, remainder, 0)),
                    nir_iadd(b, remainder, y), remainder);
}

static bool
lower_division(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   const bool is_unsigned = alu->op == nir_op_udiv || alu->op == nir_op_umod;

   if (!is_unsigned && alu->op != nir_op_idiv && alu->op != nir_op_irem && alu->op != nir_op_imod)
      return false;

   b->cursor = nir_before_instr(&alu->instr);

   nir_def *x = nir_ssa_for_alu_src(b, alu, 0), *y = nir_ssa_for_alu_src(b, alu, 1);

   if (is_unsigned) {
      const struct division d = divide_unsigned(b, x, y);

      nir_def_replace(&alu->def, alu->op == nir_op_udiv ? d.quotient : d.remainder);
   } else {
      nir_def_replace(&alu->def, divide_signed(b, alu->op, x, y));
   }
   return true;
}

bool
tsr_nir_lower_division(nir_shader *nir)
{
   return nir_shader_alu_pass(nir, lower_division, nir_metadata_control_flow, NULL);
}
