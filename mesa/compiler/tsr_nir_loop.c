/* SPDX-License-Identifier: MIT */
/*
 * Finds a loop's induction variables. NIR's analysis counts turns only where the
 * limit is a constant, and most loops that outlast unrolling have a uniform one.
 */

#include "tsr_nir_loop.h"

/* Whether the if leaves the loop once the counter reaches some limit. */
static bool
match_test(nir_if *nif, nir_phi_instr *phi, struct tsr_induction *induction)
{
   const nir_scalar condition = nir_get_scalar(nif->condition.ssa, 0);

   if (!nir_scalar_is_alu(condition))
      return false;

   const nir_op op = nir_scalar_alu_op(condition);

   if ((op != nir_op_ige && op != nir_op_ilt) ||
       nir_scalar_chase_alu_src(condition, 0).def != &phi->def ||
       !nir_block_ends_in_break(op == nir_op_ige ? nir_if_last_then_block(nif)
                                                 : nir_if_last_else_block(nif)))
      return false;

   induction->test = nif;
   induction->limit = nir_scalar_chase_alu_src(condition, 1);
   induction->breaks_in_else = op == nir_op_ilt;
   return true;
}

static void
find_test(nir_loop *loop, nir_phi_instr *phi, struct tsr_induction *induction)
{
   foreach_list_typed (nir_cf_node, node, node, &loop->body) {
      /* A `continue` before the test would let the counter pass the limit. */
      if (node->type == nir_cf_node_if &&
          nir_block_dominates(nir_cf_node_as_block(nir_cf_node_next(node)),
                              induction->next->pred) &&
          match_test(nir_cf_node_as_if(node), phi, induction))
         return;
   }
}

bool
tsr_nir_find_induction(nir_loop *loop, nir_phi_instr *phi, struct tsr_induction *induction)
{
   *induction = (struct tsr_induction){0};
   if (exec_list_length(&phi->srcs) != 2 || phi->def.num_components != 1)
      return false;

   nir_foreach_phi_src (src, phi)
      *(src->pred == tsr_nir_preheader(loop) ? &induction->start : &induction->next) = src;

   const nir_scalar sum = nir_get_scalar(induction->next->src.ssa, 0);

   if (!nir_scalar_is_alu(sum) ||
       (nir_scalar_alu_op(sum) != nir_op_iadd && nir_scalar_alu_op(sum) != nir_op_fadd))
      return false;

   for (unsigned s = 0; s < 2; s++) {
      induction->step = nir_scalar_chase_alu_src(sum, s);
      if (!nir_scalar_is_const(induction->step) ||
          nir_scalar_chase_alu_src(sum, !s).def != &phi->def)
         continue;

      induction->is_float = nir_scalar_alu_op(sum) == nir_op_fadd;
      if (!induction->is_float && nir_scalar_as_int(induction->step) == 1)
         find_test(loop, phi, induction);
      return true;
   }
   return false;
}
