/* SPDX-License-Identifier: MIT */
/*
 * Variants are compiled at a draw, but GL can refuse a shader only when it is
 * linked. So one that might be too long or too deeply nested is compiled then
 * too, with everything that it writes in use.
 */

#include "tsr_ir.h"
#include "tsr_nir.h"
#include "tsr_record.h"

/* Bounds on what lowering, unswitching and the geometry program make of a shader. */
#define MAX_EXPANSION   8
#define MAX_ADDED_DEPTH 16

/* What counts for more: a division, or the sample of a cube, becomes a long sequence. */
#define SEQUENCE_SIZE 8

/* Three vertices, and the same again in the clipper. */
#define VERTEX_COPIES 6

static bool
is_sequence(const nir_instr *instr)
{
   if (instr->type != nir_instr_type_alu)
      return instr->type == nir_instr_type_tex;

   switch (nir_instr_as_alu(instr)->op) {
   case nir_op_idiv:
   case nir_op_udiv:
   case nir_op_imod:
   case nir_op_umod:
   case nir_op_irem:
      return true;
   default:
      return false;
   }
}

static bool
is_surely_within_limits(const nir_shader *nir)
{
   uint64_t size = 0;

   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      unsigned depth = MAX_ADDED_DEPTH;

      for (const nir_cf_node *node = block->cf_node.parent; node; node = node->parent)
         depth += node->type == nir_cf_node_loop ? 2 : node->type == nir_cf_node_if;
      if (depth >= TSR_MAX_DEPTH)
         return false;

      nir_foreach_instr (instr, block) {
         const unsigned scalars = nir_instr_def(instr) ? nir_instr_def(instr)->num_components : 1;

         if (instr->type != nir_instr_type_load_const)
            size += is_sequence(instr) ? SEQUENCE_SIZE * scalars : scalars;
      }
   }

   size *= nir->info.stage == MESA_SHADER_VERTEX ? VERTEX_COPIES : 1;
   return size * MAX_EXPANSION <= TSR_MAX_INSTRUCTIONS;
}

static nir_shader *
build_geometry(const nir_shader *vs)
{
   struct tsr_geometry_key key = {.primitive = MESA_PRIM_TRIANGLES, .index_size = 2};
   struct tsr_varyings varyings = {.words = TSR_DQDY_WORD + 1, .has_q = true};
   unsigned record_units;

   for (unsigned i = 0; i < TSR_MAX_ATTRIBUTES; i++)
      key.attributes[i].format = PIPE_FORMAT_R32G32B32A32_FLOAT;

   u_foreach_bit64 (slot, vs->info.outputs_written & ~(VARYING_BIT_POS | VARYING_BIT_PSIZ)) {
      for (unsigned c = 0; c < 4 && varyings.count < 4 * TSR_MAX_VARYINGS; c++) {
         varyings.components[varyings.count++] = (struct tsr_varying){
            .slot = slot, .component = c, .word = varyings.words, .y_word = varyings.words + 2};
         varyings.words += 3;
      }
   }

   nir_shader *geometry = tsr_nir_build_geometry(vs, &key, &varyings, &record_units);

   ralloc_steal(vs, geometry);
   return geometry;
}

char *
tsr_check_limits(const nir_shader *nir)
{
   if (is_surely_within_limits(nir))
      return NULL;

   const struct tsr_fragment_key key = tsr_plain_fragment_key();
   nir_shader *copy = nir_shader_clone(NULL, nir);
   struct tsr_pipeline quiet = {0};
   struct tsr_varyings varyings;
   struct tsr_binary binary;
   char *message = NULL;

   tsr_pipeline_preprocess(&quiet, copy);
   if (nir->info.stage == MESA_SHADER_FRAGMENT)
      tsr_nir_lower_fragment(copy, &key, &varyings);

   const char *error = tsr_pipeline_compile(
      &quiet, nir->info.stage == MESA_SHADER_FRAGMENT ? copy : build_geometry(copy), &binary);

   if (error && asprintf(&message, "the %s shader cannot run, because %s\n",
                         _mesa_shader_stage_to_string(nir->info.stage), error) < 0)
      message = NULL;

   tsr_binary_finish(&binary);
   ralloc_free(copy);
   return message;
}
