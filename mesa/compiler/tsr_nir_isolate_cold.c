/* SPDX-License-Identifier: MIT */
/*
 * Makes a rarely taken branch compute its own inputs, so that the common path
 * need not keep them in registers. The clipper, for one, fetches and transforms
 * its three vertices again.
 *
 * A value is recomputed only if all of it can be, down to constants and
 * uniforms. No other value then lives longer.
 */

#include "tsr_nir.h"

struct region {
   nir_builder b; /* at its start */
   unsigned first_block;
   struct hash_table *copies; /* from a nir_def to its copy */
};

static bool
is_repeatable_source(nir_src *src, UNUSED void *data)
{
   return src->ssa->parent_instr->pass_flags;
}

static bool
is_repeatable(nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_intrinsic:
      if (!nir_intrinsic_can_reorder(nir_instr_as_intrinsic(instr)))
         return false;
      FALLTHROUGH;
   case nir_instr_type_alu:
   case nir_instr_type_load_const:
   case nir_instr_type_tex:
      return !tsr_nir_reads_neighbours(instr) &&
             nir_foreach_src (instr, is_repeatable_source, NULL);
   default:
      return false;
   }
}

static bool
copy_source(nir_src *src, void *data)
{
   struct region *region = data;
   nir_instr *instr = src->ssa->parent_instr;

   if (instr->pass_flags && instr->block->index < region->first_block &&
       !_mesa_hash_table_search(region->copies, src->ssa)) {
      nir_foreach_src (instr, copy_source, region)
         ;
      nir_builder_instr_insert(&region->b,
                               nir_instr_clone_deep(region->b.shader, instr, region->copies));
   }
   return true;
}

static bool
use_copy(nir_src *src, void *data)
{
   struct region *region = data;

   copy_source(src, region);

   const struct hash_entry *copy = _mesa_hash_table_search(region->copies, src->ssa);

   if (copy)
      nir_src_rewrite(src, copy->data);
   return true;
}

static bool
isolate(nir_if *nif)
{
   struct region region = {
      .b = nir_builder_at(nir_before_cf_list(&nif->then_list)),
      .first_block = nir_if_first_then_block(nif)->index,
      .copies = _mesa_pointer_hash_table_create(NULL),
   };

   nir_foreach_block_in_cf_node (block, &nif->cf_node) {
      if (block == nir_if_first_else_block(nif))
         break;

      nir_foreach_instr (instr, block)
         nir_foreach_src (instr, use_copy, &region)
            ;
   }

   const bool progress = region.copies->entries > 0;

   _mesa_hash_table_destroy(region.copies, NULL);
   return progress;
}

bool
tsr_nir_isolate_cold(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   bool progress = false;

   nir_metadata_require(impl, nir_metadata_block_index);

   nir_foreach_block (block, impl) {
      nir_if *nif = nir_block_get_following_if(block);

      nir_foreach_instr (instr, block)
         instr->pass_flags = is_repeatable(instr);

      if (nif && tsr_nir_is_cold(nif) && nif->cf_node.parent == &impl->cf_node)
         progress |= isolate(nif);
   }

   nir_metadata_preserve(impl, progress ? nir_metadata_control_flow : nir_metadata_all);
   return progress;
}
