/* SPDX-License-Identifier: MIT */
/*
 * Liveness along the paths of one thread. A phi's source is live out of its
 * predecessor, and its result is born at the top of its block.
 *
 * Blocks keep lists, not bit sets: few values are live at once, so time and memory
 * then grow with the program and not with its square. One bit set serves the block
 * that is being walked, and is empty between walks.
 */

#include "tsr_ir.h"

static int
compare_values(const void *first, const void *second)
{
   const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

   return (a > b) - (a < b);
}

bool
tsr_set_has(const struct util_dynarray *set, uint32_t value)
{
   return set->size && bsearch(&value, set->data, tsr_set_size(set), sizeof(value), compare_values);
}

/* Moves a value from the bit set, if it is there, to the end of a list. */
static void
collect(BITSET_WORD *live, uint32_t value, struct util_dynarray *set)
{
   if (BITSET_TEST(live, value))
      util_dynarray_append(set, uint32_t, value);
   BITSET_CLEAR(live, value);
}

static void
sort(struct util_dynarray *set)
{
   if (set->size)
      qsort(set->data, tsr_set_size(set), sizeof(uint32_t), compare_values);
}

static void
add_once(BITSET_WORD *live, uint32_t value, struct util_dynarray *set)
{
   if (!BITSET_TEST(live, value))
      util_dynarray_append(set, uint32_t, value);
   BITSET_SET(live, value);
}

/* It leaves the values in the bit set, where walk_block() wants them anyway. */
static void
compute_live_out(BITSET_WORD *live, struct tsr_block *block)
{
   util_dynarray_clear(&block->live_out);

   for (unsigned s = 0; s < 2 && block->successors[s]; s++) {
      const struct tsr_block *successor = block->successors[s];

      tsr_foreach_in_set (&successor->live_in, value)
         add_once(live, *value, &block->live_out);

      tsr_foreach_phi (successor, phi) {
         if (phi->src[block->edge].file == TSR_FILE_VALUE)
            add_once(live, phi->src[block->edge].index, &block->live_out);
      }
   }
   sort(&block->live_out);
}

/* Walks up from the block's end, turning `live` from its live-out set into its live-in set. */
static void
walk_block(BITSET_WORD *live, struct tsr_block *block)
{
   unsigned count = tsr_set_size(&block->live_out);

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

/* What is live in is live out, or else used in the block. */
static void
compute_live_in(BITSET_WORD *live, struct tsr_block *block)
{
   util_dynarray_clear(&block->live_in);

   tsr_foreach_in_set (&block->live_out, value)
      collect(live, *value, &block->live_in);
   tsr_foreach_instr (block, instr) {
      tsr_foreach_value_src (instr, src)
         collect(live, src->index, &block->live_in);
   }
   sort(&block->live_in);
}

void
tsr_mark_deaths(struct tsr_program *program, struct tsr_block *block)
{
   tsr_foreach_in_set (&block->live_out, value)
      BITSET_SET(program->live, *value);

   walk_block(program->live, block);

   tsr_foreach_in_set (&block->live_in, value)
      BITSET_CLEAR(program->live, *value);
}

void
tsr_compute_liveness(struct tsr_program *program)
{
   bool again = true;

   program->live =
      linear_zalloc_array(program->memory, BITSET_WORD, BITSET_WORDS(program->nr_values) + 1);
   tsr_foreach_block (program, block)
      util_dynarray_clear(&block->live_in);

   /* Walking backwards, only a loop's header can tell an earlier visit something new. */
   while (again) {
      again = false;

      tsr_foreach_block_rev (program, block) {
         const unsigned before = tsr_set_size(&block->live_in);

         compute_live_out(program->live, block);
         walk_block(program->live, block);
         compute_live_in(program->live, block);
         again |= block->loop_end && tsr_set_size(&block->live_in) != before;
      }
   }
}
