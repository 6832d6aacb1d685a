/* SPDX-License-Identifier: MIT */
/*
 * Counts NIR's scalar operations, as a lower bound for any back end. Work on
 * uniforms alone, modifiers and products that fuse with a sum are free, and so is
 * whatever is inside an if or a loop, since that may never run.
 */
#include "tsr_program.h"

enum {
   VARIES = 1 << 0,
   FOR_POSITION = 1 << 1,
};

/* A varying is a plane, and each component takes two multiply-adds. */
#define INTERPOLATION 2

/* A vertex's x and y, its depth and its w. */
#define POSITION_BYTES 12

static bool
inherit_variation(nir_src *src, void *instr)
{
   ((nir_instr *)instr)->pass_flags |= src->ssa->parent_instr->pass_flags & VARIES;
   return true;
}

static bool
mark_for_position(nir_src *src, UNUSED void *data)
{
   src->ssa->parent_instr->pass_flags |= FOR_POSITION;
   return true;
}

static void
mark_instructions(nir_function_impl *impl)
{
   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         nir_foreach_src (instr, inherit_variation, instr)
            ;
         if (instr->type != nir_instr_type_intrinsic)
            continue;

         const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);

         if (intr->intrinsic == nir_intrinsic_store_output) {
            if (nir_intrinsic_io_semantics(intr).location == VARYING_SLOT_POS)
               instr->pass_flags |= FOR_POSITION;
         } else if (intr->intrinsic != nir_intrinsic_load_uniform &&
                    intr->intrinsic != nir_intrinsic_load_ubo) {
            instr->pass_flags |= VARIES;
         }
      }
   }

   nir_foreach_block_reverse (block, impl) {
      nir_foreach_instr_reverse (instr, block) {
         if (instr->pass_flags & FOR_POSITION)
            nir_foreach_src (instr, mark_for_position, NULL)
               ;
      }
   }
}

static bool
is_only_added(nir_def *def)
{
   nir_foreach_use_including_if (use, def) {
      if (nir_src_is_if(use) || nir_src_parent_instr(use)->type != nir_instr_type_alu)
         return false;

      nir_alu_instr *user = nir_instr_as_alu(nir_src_parent_instr(use));

      if (user->op != nir_op_fadd && !(user->op == nir_op_fneg && is_only_added(&user->def)))
         return false;
   }
   return true;
}

static void
count_alu(nir_alu_instr *alu, struct tsr_work *work)
{
   switch (alu->op) {
   case nir_op_fneg:
   case nir_op_fabs:
   case nir_op_fsat:
      break;
   case nir_op_fmul:
      work->operations += !is_only_added(&alu->def);
      break;
   case nir_op_frcp:
   case nir_op_frsq:
   case nir_op_fsqrt:
   case nir_op_fexp2:
   case nir_op_flog2:
   case nir_op_fsin:
   case nir_op_fcos:
      work->special_functions++;
      FALLTHROUGH;
   default:
      work->operations += !nir_op_is_vec_or_mov(alu->op);
   }
}

static void
count_instruction(nir_instr *instr, struct tsr_work *work)
{
   if (instr->type == nir_instr_type_alu) {
      count_alu(nir_instr_as_alu(instr), work);
   } else if (instr->type == nir_instr_type_tex) {
      work->operations++;
   } else if (instr->type == nir_instr_type_intrinsic) {
      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);

      if (intr->intrinsic == nir_intrinsic_load_interpolated_input)
         work->operations += INTERPOLATION * intr->def.num_components;
   }
}

/* A strip has a vertex for each primitive, and an indexed mesh may have one for every two. */
static unsigned
vertices_for_two_threads(const struct tsr_geometry_key *key)
{
   const bool list = key->primitive == MESA_PRIM_TRIANGLES || key->primitive == MESA_PRIM_LINES;

   return key->index_size ? 1 : list ? 2 * mesa_vertices_per_prim(key->primitive) : 2;
}

struct tsr_workload
tsr_count_workload(nir_shader *nir, const struct tsr_variant_key *key)
{
   const bool vertex = nir->info.stage == MESA_SHADER_VERTEX;
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct tsr_workload workload = {.magic = TSR_WORKLOAD_MAGIC, .per_two_threads = 2};

   if (vertex) {
      workload.kept_bytes = POSITION_BYTES + sizeof(float) * key->varyings.count;
      workload.per_two_threads = vertices_for_two_threads(&key->geometry);
   }

   nir_shader_clear_pass_flags(nir);
   mark_instructions(impl);

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         const bool always = !vertex || instr->pass_flags & FOR_POSITION;

         if (block->cf_node.parent == &impl->cf_node && instr->pass_flags & VARIES)
            count_instruction(instr, always ? &workload.always : &workload.kept);
      }
   }
   return workload;
}
