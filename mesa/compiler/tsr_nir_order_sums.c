/* SPDX-License-Identifier: MIT */
/*
 * Reorders sums of products so that every product fuses with an add:
 *
 *    ((a * x + b * y) + c * z) + d    ->    ((d + a * x) + b * y) + c * z
 *
 * That is three instructions for a row of a matrix, not four. Sums that are
 * `exact` stay as they are, and so does a part of a sum that has no product,
 * such as a difference that must cancel first.
 */

#include "tsr_nir.h"

#define MAX_TERMS 32

/* Which term is best to start a chain with. */
enum rank {
   RANK_PLAIN,
   RANK_W, /* a product with an attribute's w, which is often 1 once the format is known */
   RANK_PRODUCT,
};

struct sum {
   const nir_block *block;
   nir_scalar terms[MAX_TERMS];
   unsigned count;
   unsigned unfused; /* adds of two products, of which only one can fuse */
   bool w_is_paired; /* one of those has a RANK_W term */
};

static nir_alu_instr *
single_use_alu(nir_scalar x, nir_op op)
{
   if (!nir_scalar_is_alu(x) || nir_scalar_alu_op(x) != op || !list_is_singular(&x.def->uses))
      return NULL;
   return nir_instr_as_alu(x.def->parent_instr);
}

static bool
is_attribute_w(nir_scalar x)
{
   return nir_scalar_is_intrinsic(x) && nir_scalar_intrinsic_op(x) == nir_intrinsic_load_input &&
          nir_intrinsic_component(nir_instr_as_intrinsic(x.def->parent_instr)) + x.comp == 3;
}

static enum rank
rank(nir_scalar term)
{
   if (single_use_alu(term, nir_op_fneg))
      term = nir_scalar_chase_alu_src(term, 0);
   if (!single_use_alu(term, nir_op_fmul))
      return RANK_PLAIN;

   return is_attribute_w(nir_scalar_chase_alu_src(term, 0)) ||
                is_attribute_w(nir_scalar_chase_alu_src(term, 1))
             ? RANK_W
             : RANK_PRODUCT;
}

/* Gathers the terms of an add, given room for `spare` more than its two. Returns whether any is a product. */
static bool
gather(struct sum *sum, nir_scalar add, unsigned spare)
{
   const unsigned limit = sum->count + 2 + spare;
   enum rank ranks[2];
   bool has_product = false;

   for (unsigned s = 0; s < 2; s++) {
      const nir_scalar term = nir_scalar_chase_alu_src(add, s);
      nir_alu_instr *inner = single_use_alu(term, nir_op_fadd);
      const unsigned first = sum->count, room = limit - first - (s == 0);

      ranks[s] = rank(term);
      has_product |= ranks[s] != RANK_PLAIN;

      if (inner && !inner->exact && inner->instr.block == sum->block && room >= 2 &&
          gather(sum, term, room - 2)) {
         inner->instr.pass_flags = true;
         has_product = true;
      } else {
         sum->terms[first] = term;
         sum->count = first + 1;
      }
   }

   if (ranks[0] != RANK_PLAIN && ranks[1] != RANK_PLAIN) {
      sum->unfused++;
      sum->w_is_paired |= ranks[0] == RANK_W || ranks[1] == RANK_W;
   }
   return has_product;
}

static bool
order_sum(nir_builder *b, nir_alu_instr *root)
{
   struct sum sum = {.block = root->instr.block};
   unsigned start = 0;

   gather(&sum, nir_get_scalar(&root->def, 0), MAX_TERMS - 2);

   for (unsigned t = 1; t < sum.count; t++) {
      if (rank(sum.terms[t]) < rank(sum.terms[start]))
         start = t;
   }

   const enum rank best = rank(sum.terms[start]);
   const bool as_good = best == RANK_PRODUCT || (best == RANK_W && sum.w_is_paired);

   if (sum.unfused <= as_good)
      return false;

   b->cursor = nir_before_instr(&root->instr);

   nir_def *total = nir_channel(b, sum.terms[start].def, sum.terms[start].comp);

   for (unsigned t = 0; t < sum.count; t++) {
      if (t != start) {
         total = nir_fadd(b, total, nir_channel(b, sum.terms[t].def, sum.terms[t].comp));
         total->parent_instr->pass_flags = true;
      }
   }

   nir_def_rewrite_uses(&root->def, total);
   return true;
}

bool
tsr_nir_order_sums(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   nir_builder b = nir_builder_create(impl);
   bool progress = false;

   /* Backwards, so that a sum is met at its root. pass_flags marks the adds within it. */
   nir_shader_clear_pass_flags(nir);

   nir_foreach_block (block, impl) {
      nir_foreach_instr_reverse_safe (instr, block) {
         if (instr->type != nir_instr_type_alu || instr->pass_flags)
            continue;

         nir_alu_instr *alu = nir_instr_as_alu(instr);

         if (alu->op == nir_op_fadd && !alu->exact && alu->def.num_components == 1)
            progress |= order_sum(&b, alu);
      }
   }

   nir_metadata_preserve(impl, progress ? nir_metadata_control_flow : nir_metadata_all);
   return progress;
}
