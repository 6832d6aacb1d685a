/* SPDX-License-Identifier: MIT */
/*
 * Moves each computation down to the last block that comes before all of its
 * uses, without entering or leaving a loop. A culled triangle then never loads
 * or shades its varyings.
 *
 * nir_opt_sink moves only what cannot raise register pressure. Here an
 * instruction that is skipped is worth more.
 */

#include "tsr_nir.h"

static bool
pin_source(nir_src *src, UNUSED void *data)
{
   src->ssa->parent_instr->pass_flags = true;
   return true;
}

static bool
can_sink(nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic)
      return nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_load_global_constant;

   return instr->type == nir_instr_type_alu || instr->type == nir_instr_type_tex;
}

static const nir_cf_node *
loop_of(const nir_block *block)
{
   const nir_cf_node *node = &block->cf_node;

   while (node && node->type != nir_cf_node_loop)
      node = node->parent;
   return node;
}

static bool
sink(nir_instr *instr)
{
   const nir_cf_node *loop = loop_of(instr->block);
   nir_block *block = NULL;

   /* nir_dominance_lca() would climb from every use, which can be as far as the shader is long. */
   nir_foreach_use_including_if (use, nir_instr_def(instr)) {
      nir_block *user = nir_src_get_block(use);

      if (!nir_block_is_reachable(user))
         continue;
      if (!block || user->index < block->index) {
         nir_block *later = block ?: user;

         block = user;
         user = later;
      }
      while (!nir_block_dominates(block, user))
         block = block->imm_dom;
   }

   while (block && loop_of(block) != loop)
      block = block->imm_dom;

   if (!block || block == instr->block)
      return false;

   nir_instr_move(nir_after_phis(block), instr);
   return true;
}

bool
tsr_nir_sink(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   bool progress = false;

   nir_metadata_require(impl, nir_metadata_control_flow);
   nir_shader_clear_pass_flags(nir);

   /* Backwards, so that uses have moved before their sources do. */
   nir_foreach_block_reverse (block, impl) {
      nir_foreach_instr_reverse_safe (instr, block) {
         if (instr->pass_flags || tsr_nir_reads_neighbours(instr))
            nir_foreach_src (instr, pin_source, NULL)
               ;
         else if (can_sink(instr))
            progress |= sink(instr);
      }
   }

   nir_metadata_preserve(impl, progress ? nir_metadata_control_flow : nir_metadata_all);
   return progress;
}
