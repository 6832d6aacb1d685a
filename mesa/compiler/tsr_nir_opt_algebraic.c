/* SPDX-License-Identifier: MIT */
/*
 * Rules that nir_opt_algebraic lacks:
 *
 *    c ? op(a, x) : op(b, x)    ->    op(c ? a : b, x)
 *    sqrt(a * a)                ->    |a|
 *    a * 0, a * 1, a + 0        ->    0, a, a
 *
 * The first runs both sides of a flattened if as one where they are alike. The
 * last are for exact arithmetic on an attribute that the vertex format lacks:
 * they change no finite result, so variants still agree.
 */

#include "tsr_nir.h"

static nir_alu_instr *
scalar_alu(const nir_alu_src *src)
{
   nir_alu_instr *alu = nir_src_as_alu_instr(src->src);

   return alu && alu->def.num_components == 1 ? alu : NULL;
}

/* NIR has this rule for the special functions, and for the first four unless a and b are constants. */
static bool
is_worth_sharing(nir_op op)
{
   switch (op) {
   case nir_op_fadd:
   case nir_op_fmul:
   case nir_op_fmin:
   case nir_op_fmax:
   case nir_op_ffloor:
   case nir_op_ffract:
      return true;
   default:
      return false;
   }
}

static nir_def *
merge_sides(nir_builder *b, nir_alu_instr *select)
{
   nir_alu_instr *yes = scalar_alu(&select->src[1]), *no = scalar_alu(&select->src[2]);

   if (!yes || !no || yes->op != no->op || !is_worth_sharing(yes->op) ||
       !list_is_singular(&yes->def.uses) || !list_is_singular(&no->def.uses))
      return NULL;

   /* The operations with two sources commute, so the shared one may be either. */
   const unsigned inputs = nir_op_infos[yes->op].num_inputs;

   for (unsigned y = 0; y < inputs; y++) {
      for (unsigned n = 0; n < inputs; n++) {
         if (inputs == 2 && !nir_alu_srcs_equal(yes, no, !y, !n))
            continue;

         nir_def *condition = nir_ssa_for_alu_src(b, select, 0);
         nir_def *first = nir_ssa_for_alu_src(b, yes, y), *second = nir_ssa_for_alu_src(b, no, n);
         nir_def *shared = inputs == 2 ? nir_ssa_for_alu_src(b, yes, !y) : NULL;

         b->exact |= yes->exact || no->exact;
         return nir_build_alu(b, yes->op, nir_bcsel(b, condition, first, second), shared, NULL,
                              NULL);
      }
   }
   return NULL;
}

static nir_def *
cancel_square(nir_builder *b, const nir_alu_instr *root)
{
   nir_alu_instr *square = scalar_alu(&root->src[0]);

   if (root->exact || !square || square->op != nir_op_fmul || square->exact ||
       !nir_alu_srcs_equal(square, square, 0, 1))
      return NULL;

   return nir_fabs(b, nir_ssa_for_alu_src(b, square, 0));
}

static nir_def *
drop_identity(nir_builder *b, nir_alu_instr *alu)
{
   for (unsigned s = 0; s < 2; s++) {
      const nir_scalar x = nir_scalar_chase_alu_src(nir_get_scalar(&alu->def, 0), s);

      if (!nir_scalar_is_const(x))
         continue;
      if (nir_scalar_as_float(x) == (alu->op == nir_op_fmul ? 1 : 0))
         return nir_ssa_for_alu_src(b, alu, !s);
      if (nir_scalar_as_float(x) == 0)
         return nir_ssa_for_alu_src(b, alu, s);
   }
   return NULL;
}

static bool
rewrite(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   nir_def *better = NULL;

   b->cursor = nir_before_instr(&alu->instr);
   b->exact = alu->exact;

   if (alu->op == nir_op_bcsel && alu->def.num_components == 1)
      better = merge_sides(b, alu);
   else if (alu->op == nir_op_fsqrt && alu->def.num_components == 1)
      better = cancel_square(b, alu);
   else if ((alu->op == nir_op_fmul || alu->op == nir_op_fadd) && alu->def.num_components == 1)
      better = drop_identity(b, alu);

   if (better)
      nir_def_replace(&alu->def, better);
   return better;
}

bool
tsr_nir_opt_algebraic(nir_shader *nir)
{
   return nir_shader_alu_pass(nir, rewrite, nir_metadata_control_flow, NULL);
}
