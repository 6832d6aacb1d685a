/* SPDX-License-Identifier: MIT */
/*
 * Computes texture coordinates, and the sources of derivatives, before the
 * threads of a quad part ways:
 *
 *    if (c)                              uv = interpolate(...)
 *       texture(interpolate(...))   ->   if (c)
 *                                           texture(uv)
 *
 * GLSL leaves the level of detail undefined there, but programs count on it for
 * plain varyings, and ours are arithmetic like any other. See also
 * tsr_keep_coordinates.c.
 */

#include "tsr_nir.h"

bool
tsr_nir_reads_neighbours(const nir_instr *instr)
{
   if (instr->type == nir_instr_type_tex)
      return nir_tex_instr_has_implicit_derivative(nir_instr_as_tex(instr));
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   switch (nir_instr_as_intrinsic(instr)->intrinsic) {
   case nir_intrinsic_ddx:
   case nir_intrinsic_ddx_coarse:
   case nir_intrinsic_ddx_fine:
   case nir_intrinsic_ddy:
   case nir_intrinsic_ddy_coarse:
   case nir_intrinsic_ddy_fine:
      return true;
   default:
      return false;
   }
}

/* The block before the outermost divergent if or loop around `block`, or NULL. */
static nir_block *
last_whole_block(nir_block *block)
{
   nir_block *whole = NULL;

   for (nir_cf_node *node = block->cf_node.parent; node; node = node->parent) {
      if ((node->type == nir_cf_node_if &&
           nir_src_is_divergent(&nir_cf_node_as_if(node)->condition)) ||
          (node->type == nir_cf_node_loop && nir_loop_is_divergent(nir_cf_node_as_loop(node))))
         whole = nir_cf_node_as_block(nir_cf_node_prev(node));
   }
   return whole;
}

/* Returns whether the source is now ready by the end of the block. pass_flags marks what is stuck. */
static bool
hoist(nir_src *src, void *data)
{
   nir_instr *instr = src->ssa->parent_instr;
   nir_block *block = data;

   if (instr->block->index <= block->index)
      return true;

   instr->pass_flags =
      instr->pass_flags ||
      (instr->type != nir_instr_type_alu && instr->type != nir_instr_type_load_const) ||
      !nir_foreach_src (instr, hoist, block);
   if (!instr->pass_flags)
      nir_instr_move(nir_after_block(block), instr);
   return !instr->pass_flags;
}

static bool
hoist_sources(UNUSED nir_builder *b, nir_instr *instr, UNUSED void *data)
{
   nir_block *block = tsr_nir_reads_neighbours(instr) ? last_whole_block(instr->block) : NULL;

   if (block)
      nir_foreach_src (instr, hoist, block)
         ;
   return block;
}

bool
tsr_nir_hoist_coordinates(nir_shader *nir)
{
   if (nir->info.stage != MESA_SHADER_FRAGMENT)
      return false;

   nir_divergence_analysis(nir);
   nir_shader_clear_pass_flags(nir);
   return nir_shader_instructions_pass(nir, hoist_sources, nir_metadata_control_flow, NULL);
}
