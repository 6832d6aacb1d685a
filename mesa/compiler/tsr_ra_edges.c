/* SPDX-License-Identifier: MIT */
/*
 * Register allocation at the edges between blocks.
 *
 * A block starts with its values where one predecessor left them. Once all
 * blocks are done, each predecessor gets the copies that put its values, and
 * the sources of phis, where its successor expects them.
 */

#include "tsr_ra.h"

static void
save_state(struct tsr_ra *ra, struct tsr_ra_state *state, const struct util_dynarray *live)
{
   memcpy(state->occupant, ra->now.occupant, sizeof(state->occupant));
   util_dynarray_init(&state->stored, ra);

   tsr_foreach_in_set (live, value) {
      if (BITSET_TEST(ra->now.stored, *value))
         util_dynarray_append(&state->stored, uint32_t, *value);
   }
}

static void
release_all_but(struct tsr_ra *ra, const struct util_dynarray *keep)
{
   for (unsigned reg = 0; reg < ra->limit; reg++) {
      const uint32_t value = ra->now.occupant[reg];

      if (value != TSR_NO_VALUE && !(keep && tsr_set_has(keep, value)))
         tsr_ra_release(ra, value);
   }
}

static void
restore_exit(struct tsr_ra *ra, const struct tsr_block *block)
{
   const struct tsr_ra_state *state = &ra->blocks[block->index].exit;

   release_all_but(ra, NULL);
   tsr_foreach_in_set (&block->live_out, value)
      BITSET_CLEAR(ra->now.stored, *value);
   tsr_foreach_in_set (&state->stored, value)
      BITSET_SET(ra->now.stored, *value);

   for (unsigned reg = 0; reg < ra->limit; reg++) {
      if (state->occupant[reg] != TSR_NO_VALUE)
         tsr_ra_assign(ra, state->occupant[reg], reg);
   }
}

/* The predecessor that should get no copies: not a cold one, and if possible an empty one. */
static int
choose_edge(const struct tsr_block *block)
{
   int best = -1, best_score = -1;

   for (unsigned p = 0; p < tsr_nr_predecessors(block); p++) {
      const struct tsr_block *predecessor = tsr_predecessor(block, p);
      const int score = 2 * !predecessor->cold + list_is_empty(&predecessor->instrs);

      if (predecessor->index < block->index && score > best_score) {
         best = (int)p;
         best_score = score;
      }
   }
   return best;
}

/* Spills before a crowded loop what it does not use, or each turn would spill it again. */
static void
unload_for_loop(struct tsr_ra *ra, const struct tsr_block *header)
{
   const unsigned loop_end = ra->blocks[header->loop_end->index].end;
   int excess = 0;

   list_for_each_entry_from (struct tsr_block, block, header, &ra->program->blocks, link) {
      excess = MAX2(excess, (int)block->pressure - (int)ra->limit);
      if (block == header->loop_end)
         break;
   }

   excess -= (int)tsr_set_size(&header->live_in);
   for (unsigned reg = 0; reg < ra->limit; reg++)
      excess += !tsr_ra_is_free(ra, reg);

   for (unsigned reg = 0; reg < ra->limit && excess > 0; reg++) {
      const uint32_t value = ra->now.occupant[reg];

      if (value != TSR_NO_VALUE && !ra->values[value].kept &&
          tsr_ra_next_use(ra, value) > loop_end) {
         BITSET_SET(ra->now.stored, value);
         tsr_ra_release(ra, value);
         excess--;
      }
   }
}

/* The register that a phi's source had at the end of a predecessor that is done, if it is free. */
static unsigned
inherited_register(const struct tsr_ra *ra, const struct tsr_block *block,
                   const struct tsr_instr *phi, unsigned edge)
{
   const struct tsr_block *predecessor = tsr_predecessor(block, edge);

   if (phi->src[edge].file != TSR_FILE_VALUE || predecessor->index >= block->index)
      return TSR_NO_REGISTER;

   for (unsigned reg = 0; reg < ra->limit; reg++) {
      if (ra->blocks[predecessor->index].exit.occupant[reg] == phi->src[edge].index &&
          tsr_ra_is_free(ra, reg))
         return reg;
   }
   return TSR_NO_REGISTER;
}

static void
inherit_registers(struct tsr_ra *ra, const struct tsr_block *block, unsigned edge)
{
   tsr_foreach_phi (block, phi) {
      const uint32_t value = phi->dst[0].index;

      if (!ra->values[value].defined && inherited_register(ra, block, phi, edge) != TSR_NO_REGISTER)
         tsr_ra_define(ra, value, inherited_register(ra, block, phi, edge));
   }
}

static void
place_phis(struct tsr_ra *ra, const struct tsr_block *block, unsigned edge)
{
   inherit_registers(ra, block, edge);
   for (unsigned p = tsr_nr_predecessors(block); p-- > 0;)
      inherit_registers(ra, block, p);

   tsr_foreach_phi (block, phi) {
      const uint32_t value = phi->dst[0].index;
      struct tsr_ra_value *v = &ra->values[value];
      const unsigned reg = v->defined ? v->reg : tsr_ra_choose_register(ra, value);

      if (reg == TSR_NO_REGISTER)
         BITSET_SET(ra->now.stored, value);
      else if (!v->defined)
         tsr_ra_define(ra, value, reg);

      tsr_ra_mark_defined(ra, value);
      phi->dst[0].location = reg == TSR_NO_REGISTER ? tsr_ra_slot(ra, value) : reg;
   }
}

/* A value in a register has a good slot only if it does on every way in. */
static void
merge_stored(struct tsr_ra *ra, const struct tsr_block *block)
{
   for (unsigned p = 0; p < tsr_nr_predecessors(block); p++) {
      const unsigned from = tsr_predecessor(block, p)->index;

      for (unsigned reg = 0; reg < ra->limit && from < block->index; reg++) {
         const uint32_t value = ra->now.occupant[reg];

         if (value != TSR_NO_VALUE && !tsr_set_has(&ra->blocks[from].exit.stored, value))
            BITSET_CLEAR(ra->now.stored, value);
      }
   }
}

void
tsr_ra_enter_block(struct tsr_ra *ra, const struct tsr_block *block)
{
   const int edge = choose_edge(block);

   if (edge >= 0)
      restore_exit(ra, tsr_predecessor(block, edge));
   release_all_but(ra, &block->live_in);

   if (ra->program->may_spill) {
      merge_stored(ra, block);
      if (block->loop_end)
         unload_for_loop(ra, block);
   }

   if (edge >= 0)
      place_phis(ra, block, edge);

   save_state(ra, &ra->blocks[block->index].entry, &block->live_in);
}

void
tsr_ra_leave_block(struct tsr_ra *ra, const struct tsr_block *block)
{
   save_state(ra, &ra->blocks[block->index].exit, &block->live_out);
}

static unsigned
location_now(struct tsr_ra *ra, uint32_t value)
{
   return ra->values[value].reg != TSR_NO_REGISTER ? ra->values[value].reg : tsr_ra_slot(ra, value);
}

static void
join(struct tsr_ra *ra, const struct tsr_block *block, unsigned edge)
{
   struct tsr_block *predecessor = tsr_predecessor(block, edge);
   const struct tsr_ra_state *entry = &ra->blocks[block->index].entry;

   restore_exit(ra, predecessor);
   ra->b.cursor = &predecessor->instrs;

   for (unsigned reg = 0; reg < ra->limit; reg++) {
      if (entry->occupant[reg] != TSR_NO_VALUE &&
          tsr_set_has(&block->live_in, entry->occupant[reg]))
         tsr_ra_add_copy(ra, reg, location_now(ra, entry->occupant[reg]));
   }

   tsr_foreach_in_set (&entry->stored, value) {
      if (!BITSET_TEST(ra->now.stored, *value))
         tsr_ra_add_copy(ra, tsr_ra_slot(ra, *value), location_now(ra, *value));
   }

   tsr_foreach_phi (block, phi) {
      if (phi->src[edge].file == TSR_FILE_VALUE)
         tsr_ra_add_copy(ra, phi->dst[0].location, location_now(ra, phi->src[edge].index));
   }

   tsr_ra_sequence_copies(ra);

   tsr_foreach_phi (block, phi) {
      if (tsr_is_operand(phi->src[edge]))
         tsr_ra_copy(ra, phi->dst[0], phi->src[edge]);
   }
}

void
tsr_ra_join_blocks(struct tsr_ra *ra)
{
   tsr_foreach_block (ra->program, block) {
      /* A side of an if starts just as the block before it ended. */
      for (unsigned p = 0; p < tsr_nr_predecessors(block); p++) {
         if (!tsr_predecessor(block, p)->successors[1])
            join(ra, block, p);
      }
   }
}
