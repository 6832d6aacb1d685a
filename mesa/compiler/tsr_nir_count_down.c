/* SPDX-License-Identifier: MIT */
/*
 * A counter that only ends its loop counts down instead. Branches test for zero
 * by themselves, so each turn saves the comparison:
 *
 *    for (i = a; i < n; i++)    ->    for (left = a < n ? n - a : 0; left != 0; left--)
 */

#include "tsr_nir_loop.h"

static bool
count_down(nir_builder *b, nir_loop *loop, nir_phi_instr *phi)
{
   struct tsr_induction counter;

   if (!tsr_nir_find_induction(loop, phi, &counter) || !counter.test ||
       !tsr_nir_is_invariant(loop, counter.limit.def) || list_length(&phi->def.uses) != 2 ||
       !list_is_singular(&counter.next->src.ssa->uses) ||
       !list_is_singular(&counter.test->condition.ssa->uses))
      return false;

   b->cursor = nir_after_block(tsr_nir_preheader(loop));

   nir_def *start = counter.start->src.ssa;
   nir_def *limit = nir_channel(b, counter.limit.def, counter.limit.comp);
   nir_def *runs = nir_ilt(b, start, limit);
   nir_def *turns = nir_src_is_const(counter.start->src) && nir_src_as_int(counter.start->src) == 0
                       ? limit
                       : nir_isub(b, limit, start);

   nir_src_rewrite(&counter.start->src, nir_bcsel(b, runs, turns, nir_imm_int(b, 0)));

   b->cursor = nir_after_instr(counter.next->src.ssa->parent_instr);
   nir_def_replace(counter.next->src.ssa, nir_iadd_imm(b, &phi->def, -1));

   b->cursor = nir_before_cf_node(&counter.test->cf_node);
   nir_def_replace(counter.test->condition.ssa, counter.breaks_in_else
                                                   ? nir_ine_imm(b, &phi->def, 0)
                                                   : nir_ieq_imm(b, &phi->def, 0));
   return true;
}

bool
tsr_nir_count_down(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   nir_builder b = nir_builder_create(impl);
   bool progress = false;

   nir_metadata_require(impl, nir_metadata_control_flow);

   nir_foreach_block (block, impl) {
      nir_loop *loop = tsr_nir_loop_headed_by(block);

      nir_foreach_phi (phi, block)
         progress |= loop && count_down(&b, loop, phi);
   }

   nir_metadata_preserve(impl, progress ? nir_metadata_control_flow : nir_metadata_all);
   return progress;
}
