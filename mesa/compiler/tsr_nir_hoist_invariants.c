/* SPDX-License-Identifier: MIT */
/*
 * Moves out of a loop what is the same in every turn:
 *
 *    while (i < n)                   t = a * b
 *       x += f(i, a * b)      ->     while (i < n)
 *                                       x += f(i, t)
 *
 * nir_opt_licm takes only what is sure to run, which leaves out the whole body of
 * a loop that tests first. Arithmetic cannot fault, so here it moves from
 * anywhere, and samples and uniform loads from anywhere but under an if.
 *
 * A hoisted value holds a register throughout the loop, so there is a budget.
 * Values made of uniforms alone are free: they go on to the preamble.
 */

#include "tsr_nir_loop.h"

#define REGISTER_BUDGET 16

/* pass_flags */
#define IS_FREE 1

struct motion {
   nir_loop *loop;
   int registers; /* how many more values are live in the loop than were */
};

static bool
is_invariant(nir_src *src, void *loop)
{
   return tsr_nir_is_invariant(loop, src->ssa);
}

static bool
is_free_source(nir_src *src, UNUSED void *data)
{
   return src->ssa->parent_instr->pass_flags == IS_FREE;
}

static bool
is_free(nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic)
      return tsr_nir_is_uniform_operand(nir_instr_as_intrinsic(instr));

   return (instr->type == nir_instr_type_alu || instr->type == nir_instr_type_load_const) &&
          nir_foreach_src (instr, is_free_source, NULL);
}

static bool
may_speculate(const nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_ubo:
      /* tsr_nir_lower_uniforms() clamps the offset to the range. */
      return nir_intrinsic_range(intr) != UINT32_MAX;
   case nir_intrinsic_load_global_constant:
      return false;
   default:
      return true;
   }
}

static bool
can_move(nir_loop *loop, nir_instr *instr)
{
   const bool unconditional = instr->block->cf_node.parent == &loop->cf_node;

   switch (instr->type) {
   case nir_instr_type_load_const:
   case nir_instr_type_undef:
   case nir_instr_type_alu:
      return true;
   case nir_instr_type_tex:
      return unconditional;
   case nir_instr_type_intrinsic: {
      nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);

      return nir_intrinsic_can_reorder(intr) && intr->intrinsic != nir_intrinsic_load_deref &&
             (instr->block == nir_loop_first_block(loop) || (unconditional && may_speculate(intr)));
   }
   default:
      return false;
   }
}

/* Gives back the register of a source that the loop, and what follows it, no longer needs. */
static bool
release(nir_src *src, void *data)
{
   struct motion *motion = data;

   if (is_free_source(src, NULL))
      return true;

   /* The newest uses are the likeliest to be in the loop still. */
   list_for_each_entry_rev (nir_src, use, &src->ssa->uses, use_link) {
      if (nir_src_get_block(use)->index > tsr_nir_preheader(motion->loop)->index)
         return true;
   }

   motion->registers -= src->ssa->num_components;
   return true;
}

static bool
hoist_from(nir_loop *loop)
{
   struct motion motion = {loop, 0};
   bool progress = false;

   nir_foreach_block_in_cf_node (block, &loop->cf_node) {
      nir_foreach_instr_safe (instr, block) {
         if (!can_move(loop, instr) || !nir_foreach_src (instr, is_invariant, loop))
            continue;

         const int cost = instr->pass_flags == IS_FREE ? 0 : nir_instr_def(instr)->num_components;

         if (cost > 0 && motion.registers + cost > REGISTER_BUDGET)
            continue;

         nir_instr_move(nir_after_block(tsr_nir_preheader(loop)), instr);
         motion.registers += cost;
         nir_foreach_src (instr, release, &motion)
            ;
         progress |= instr->type != nir_instr_type_load_const;
      }
   }
   return progress;
}

bool
tsr_nir_hoist_invariants(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   bool progress = false;

   nir_metadata_require(impl, nir_metadata_block_index);

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block)
         instr->pass_flags = is_free(instr) ? IS_FREE : 0;
   }

   /* Backwards, so that inner loops come first and a value can leave several. */
   nir_foreach_block_reverse (block, impl) {
      if (tsr_nir_loop_headed_by(block))
         progress |= hoist_from(tsr_nir_loop_headed_by(block));
   }

   nir_metadata_preserve(impl, nir_metadata_control_flow);
   return progress;
}
