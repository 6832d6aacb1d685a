/* SPDX-License-Identifier: MIT */
/*
 * Makes two loops of one that chooses the same way in every turn:
 *
 *    loop                        if (u)
 *       if (u) A else B    ->       loop A
 *                                else
 *                                   loop B
 *
 * A select counts as a choice too, since it is often a flattened if. The
 * condition must be uniform, or a warp would run both loops. It must also have
 * left the loop already, which is tsr_nir_hoist_invariants()'s work.
 */

#include "compiler/nir/nir_control_flow.h"

#include "tsr_nir_loop.h"

/* Of the instructions that are copied. The instruction cache is small. */
#define MAX_LOOP_SIZE 96

static bool
is_switch(nir_loop *loop, nir_src *condition)
{
   return condition->ssa->num_components == 1 && !nir_src_is_const(*condition) &&
          !nir_src_is_undef(*condition) && tsr_nir_is_invariant(loop, condition->ssa) &&
          !nir_src_is_divergent(condition);
}

/* An if that jumps is left, since one of its loops might never end. */
static nir_def *
find_switch(nir_loop *loop)
{
   nir_def *select = NULL;

   nir_foreach_block_in_cf_node (block, &loop->cf_node) {
      nir_if *nif = nir_block_get_following_if(block);

      if (nif && is_switch(loop, &nif->condition) &&
          !nir_block_ends_in_jump(nir_if_last_then_block(nif)) &&
          !nir_block_ends_in_jump(nir_if_last_else_block(nif)))
         return nif->condition.ssa;

      nir_foreach_instr (instr, block) {
         nir_alu_instr *alu = instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr) : NULL;

         if (!select && alu && alu->op == nir_op_bcsel && is_switch(loop, &alu->src[0].src))
            select = alu->src[0].src.ssa;
      }
   }
   return select;
}

static unsigned
size_of(nir_loop *loop)
{
   unsigned size = 0;

   nir_foreach_block_in_cf_node (block, &loop->cf_node)
      size += exec_list_length(&block->instr_list) + 1;
   return size;
}

static void
unswitch(nir_function_impl *impl, nir_loop *loop, nir_def *condition)
{
   nir_cf_list original;

   /* With registers in place of the phis at its two ends, the loop can be copied as a whole. */
   nir_rematerialize_derefs_in_use_blocks_impl(impl);
   nir_convert_loop_to_lcssa(loop);
   nir_lower_phis_to_regs_block(nir_loop_first_block(loop));
   nir_lower_phis_to_regs_block(nir_cf_node_as_block(nir_cf_node_next(&loop->cf_node)));

   nir_builder b = nir_builder_at(nir_before_cf_node(&loop->cf_node));
   nir_def *values[] = {nir_imm_true(&b), nir_imm_false(&b)};
   nir_if *nif = nir_push_if(&b, condition);
   struct exec_list *sides[] = {&nif->then_list, &nif->else_list};

   nir_cf_extract(&original, nir_before_cf_node(&loop->cf_node), nir_after_cf_node(&loop->cf_node));

   for (unsigned side = 0; side < 2; side++) {
      struct hash_table *renames = _mesa_pointer_hash_table_create(NULL);

      _mesa_hash_table_insert(renames, condition, values[side]);
      nir_cf_list_clone_and_reinsert(&original, &nif->cf_node, nir_before_cf_list(sides[side]),
                                     renames);
      _mesa_hash_table_destroy(renames, NULL);
   }

   nir_cf_delete(&original);
   nir_metadata_preserve(impl, nir_metadata_none);
   nir_lower_reg_intrinsics_to_ssa_impl(impl);
}

bool
tsr_nir_unswitch(nir_shader *nir, unsigned *budget)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);

   nir_divergence_analysis(nir);
   nir_metadata_require(impl, nir_metadata_block_index);

   /* Outer loops come first, so that the choice is made as few times as it can be. */
   nir_foreach_block (block, impl) {
      nir_loop *loop = tsr_nir_loop_headed_by(block);
      const unsigned size = loop ? size_of(loop) : 0;
      nir_def *condition = loop && size <= MIN2(*budget, MAX_LOOP_SIZE) ? find_switch(loop) : NULL;

      if (condition) {
         *budget -= size;
         unswitch(impl, loop, condition);
         return true;
      }
   }

   nir_metadata_preserve(impl, nir_metadata_all);
   return false;
}
