/* SPDX-License-Identifier: MIT */
/*
 * Sends to memory the uniforms that cannot be operands: those with a variable
 * index, and those for which the uniform table has no room.
 *
 * A variable offset is clamped. A helper thread can index far outside its
 * array, and that must not fault the job.
 */

#include "tsr_ir.h"
#include "tsr_nir.h"

#define PARAM_WORDS (sizeof(struct tsr_draw_params) / 4)

/* No shader reads preamble_list or the three words of the stipples beside all the others. */
static_assert(PARAM_WORDS - 4 <= TSR_MAX_UNIFORM_WORDS - TSR_SPILL_WORDS,
              "the table has room for the parameters");

struct lowering {
   struct tsr_binary *binary;
   BITSET_DECLARE(params, PARAM_WORDS);

   uint32_t kept[TSR_MAX_UNIFORM_WORDS]; /* the user's words that will be in the table */
   unsigned nr_kept, room;
};

static bool
note_params(UNUSED nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
   struct lowering *l = data;

   if (intr->intrinsic == nir_intrinsic_load_push_constant) {
      const unsigned first = (nir_intrinsic_base(intr) + nir_src_as_uint(intr->src[0])) / 4;

      for (unsigned c = 0; c < intr->def.num_components; c++)
         BITSET_SET(l->params, first + c);
   }
   return false;
}

static bool
keep_word(struct lowering *l, uint32_t word)
{
   for (unsigned i = 0; i < l->nr_kept; i++) {
      if (l->kept[i] == word)
         return true;
   }

   if (l->nr_kept == l->room)
      return false;

   l->kept[l->nr_kept++] = word;
   return true;
}

static bool
stays_in_table(struct lowering *l, const nir_intrinsic_instr *load)
{
   if (!nir_src_is_const(load->src[1]))
      return false;

   u_foreach_bit (c, nir_def_components_read(&load->def)) {
      if (!keep_word(l, nir_src_as_uint(load->src[1]) / 4 + c))
         return false;
   }
   return true;
}

static bool
lower_uniform(nir_builder *b, nir_intrinsic_instr *load, void *data)
{
   struct lowering *l = data;

   if (load->intrinsic != nir_intrinsic_load_ubo || stays_in_table(l, load))
      return false;

   b->cursor = nir_before_instr(&load->instr);

   const unsigned size = 4 * util_last_bit(nir_def_components_read(&load->def));
   const unsigned range = nir_intrinsic_range(load);
   nir_def *offset = load->src[1].ssa;

   if (!nir_src_is_const(load->src[1]) && range != UINT32_MAX && range >= size)
      offset =
         nir_umin(b, offset, nir_imm_int(b, (int)(nir_intrinsic_range_base(load) + range - size)));

   nir_def *base = tsr_nir_load_param_word(b, offsetof(struct tsr_draw_params, uniform_address));

   nir_def_replace(&load->def, nir_load_global_constant(b, nir_iadd(b, base, offset), 4,
                                                        load->num_components, 32));
   l->binary->reads_uniform_memory = true;
   return true;
}

bool
tsr_nir_lower_uniforms(nir_shader *nir, struct tsr_binary *binary)
{
   struct lowering l = {.binary = binary};

   BITSET_SET(l.params, tsr_param(uniform_address).index);
   BITSET_SET(l.params, tsr_param(scratch_address).index);
   nir_shader_intrinsics_pass(nir, note_params, nir_metadata_all, &l);

   l.room = TSR_MAX_UNIFORM_WORDS - TSR_SPILL_WORDS - BITSET_COUNT(l.params);
   return nir_shader_intrinsics_pass(nir, lower_uniform, nir_metadata_control_flow, &l);
}
