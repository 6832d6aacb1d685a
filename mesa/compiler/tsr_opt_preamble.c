/* SPDX-License-Identifier: MIT */
/*
 * Takes arithmetic on uniforms alone out of a shader, into a preamble that runs
 * once for each draw and leaves its results in the draw's uniform table:
 *
 *    %1 = fmul user0, user4                 preamble:  %1 = fmul user0, user4
 *    %2 = rsq %1                    ->                 %2 = rsq %1
 *    %3 = fmul %0, %2                       shader:    %3 = fmul %0, preamble2
 *
 * The preamble runs on the GPU. The board's CPU has no floating point, so each
 * operation would cost it more than a hundred warps save; and the lanes give the
 * same bits in the preamble as in the shader, so hoisting changes no result.
 * tsr_build_preamble.c makes a program of it.
 */

#include "util/hash_table.h"

#include "tsr_ir.h"

/*
 * The clocks that a warp must save. A dispatch costs some hundreds, and a pass
 * has many more fragment warps than geometry warps.
 */
#define MIN_FRAGMENT_GAIN 2
#define MIN_GEOMETRY_GAIN 8

#define SFU_COST  4
#define LOOP_COST 8

struct value {
   unsigned uses; /* by instructions that stay */
   bool hoisted;
   bool needs_move; /* one of those cannot read it from the table */
};

struct hoisting {
   struct value *values;
   int room; /* in the table, for results */
   int gain;
};

static void
count_sources(struct hoisting *h, struct hash_table_u64 *inputs, const struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      if (src->file == TSR_FILE_VALUE) {
         h->values[src->index].uses++;
      } else if (tsr_is_draw_input(*src) &&
                 !_mesa_hash_table_u64_search(inputs, tsr_word_key(*src))) {
         _mesa_hash_table_u64_insert(inputs, tsr_word_key(*src), h);
         h->room--;
      }
   }
}

static bool
is_hoisted(const struct hoisting *h, struct tsr_ref ref)
{
   return ref.file == TSR_FILE_VALUE && h->values[ref.index].hoisted;
}

static bool
can_hoist(const struct hoisting *h, const struct tsr_instr *instr)
{
   if (instr->nr_dsts != 1 || !tsr_has_pair(instr))
      return false;

   tsr_foreach_src (instr, src) {
      if (src->file != TSR_FILE_CONSTANT && !tsr_is_draw_input(*src) && !is_hoisted(h, *src))
         return false;
   }
   return h->room > 0;
}

static void
note_moves(struct hoisting *h, const struct tsr_instr *instr)
{
   bool has_pair = tsr_has_pair(instr) && instr->op != TSR_OP_PHI;

   tsr_foreach_src (instr, src)
      has_pair &= src->file < TSR_FILE_COEF;

   tsr_foreach_value_src (instr, src) {
      struct value *value = &h->values[src->index];

      if (value->hoisted && !has_pair && !value->needs_move) {
         value->needs_move = true;
         h->gain--;
      }
   }
}

/* Arithmetic cannot fault, so it is hoisted from under any branch that is not cold. */
static void
choose(struct hoisting *h, struct tsr_program *program)
{
   unsigned end_of_loop = 0;

   tsr_foreach_block (program, block) {
      if (block->loop_end)
         end_of_loop = MAX2(end_of_loop, block->loop_end->index + 1);
      if (block->cold)
         continue;

      tsr_foreach_phi (block, phi)
         note_moves(h, phi);

      tsr_foreach_instr (block, instr) {
         if (!can_hoist(h, instr)) {
            note_moves(h, instr);
            continue;
         }

         h->values[instr->dst[0].index].hoisted = true;
         h->gain += (tsr_instr_unit(instr) == TSR_UNIT_SFU ? SFU_COST : 1) *
                    (block->index < end_of_loop ? LOOP_COST : 1);
         h->room--;
         tsr_foreach_value_src (instr, src)
            h->room += --h->values[src->index].uses == 0;
      }
   }
}

static void
read_from_table(const struct hoisting *h, struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      if (is_hoisted(h, *src))
         src->file = TSR_FILE_PREAMBLE;
   }
}

bool
tsr_opt_preamble(struct tsr_program *program)
{
   struct hoisting h = {
      .values = rzalloc_array(NULL, struct value, program->nr_values),
      .room = (int)program->table_capacity,
   };
   struct hash_table_u64 *inputs = _mesa_hash_table_u64_create(h.values);

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         count_sources(&h, inputs, phi);
      tsr_foreach_instr (block, instr)
         count_sources(&h, inputs, instr);
   }

   choose(&h, program);

   const bool worthwhile = h.gain >= (program->is_fragment ? MIN_FRAGMENT_GAIN : MIN_GEOMETRY_GAIN);

   tsr_foreach_block (program, block) {
      if (!worthwhile)
         break;

      tsr_foreach_phi (block, phi)
         read_from_table(&h, phi);

      tsr_foreach_instr (block, instr) {
         if (instr->nr_dsts == 1 && is_hoisted(&h, instr->dst[0])) {
            list_del(&instr->link);
            list_addtail(&instr->link, &program->preamble);
         } else {
            read_from_table(&h, instr);
         }
      }
   }

   ralloc_free(h.values);
   return worthwhile;
}
