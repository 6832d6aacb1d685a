/* SPDX-License-Identifier: MIT */
/*
 * Liveness along the paths of one thread. A phi's source is live out of its
 * predecessor, and its result is born at the top of its block.
 */

#include "tsr_ir.h"

static void
compute_live_out(struct tsr_block *block, unsigned words)
{
   for (unsigned s = 0; s < 2 && block->successors[s]; s++) {
      const struct tsr_block *successor = block->successors[s];
      unsigned edge = 0;

      for (unsigned w = 0; w < words; w++)
         block->live_out[w] |= successor->live_in[w];

      while (tsr_predecessor(successor, edge) != block)
         edge++;

      tsr_foreach_phi (successor, phi) {
         if (phi->src[edge].file == TSR_FILE_VALUE)
            BITSET_SET(block->live_out, phi->src[edge].index);
      }
   }
}

/* Walks up from the block's end, turning `live` from its live-out set into its live-in set. */
static void
walk_block(struct tsr_block *block, BITSET_WORD *live, unsigned words)
{
   unsigned count = __bitset_count(live, words);

   block->pressure = count;

   tsr_foreach_instr_rev (block, instr) {
      tsr_foreach_dst (instr, dst) {
         dst->dies = !BITSET_TEST(live, dst->index);
         count += dst->dies;
         BITSET_CLEAR(live, dst->index);
      }
      block->pressure = MAX2(block->pressure, count);
      count -= instr->nr_dsts;

      tsr_foreach_value_src (instr, src) {
         src->dies = !BITSET_TEST(live, src->index);
         count += src->dies;
         BITSET_SET(live, src->index);
      }
      block->pressure = MAX2(block->pressure, count);
   }

   tsr_foreach_phi (block, phi)
      BITSET_CLEAR(live, phi->dst[0].index);
}

void
tsr_mark_deaths(struct tsr_program *program, struct tsr_block *block)
{
   const unsigned words = BITSET_WORDS(program->nr_values);

   memcpy(block->live_in, block->live_out, words * sizeof(BITSET_WORD));
   walk_block(block, block->live_in, words);
}

void
tsr_compute_liveness(struct tsr_program *program)
{
   const unsigned words = BITSET_WORDS(program->nr_values);
   bool again = true;

   tsr_foreach_block (program, block) {
      block->live_in = linear_zalloc_array(program->memory, BITSET_WORD, words + 1);
      block->live_out = linear_zalloc_array(program->memory, BITSET_WORD, words + 1);
   }

   /* Walking backwards, only a loop's header can tell an earlier visit something new. */
   while (again) {
      again = false;

      tsr_foreach_block_rev (program, block) {
         const unsigned before = __bitset_count(block->live_in, words);

         compute_live_out(block, words);
         tsr_mark_deaths(program, block);
         again |= block->loop_end && __bitset_count(block->live_in, words) != before;
      }
   }
}
