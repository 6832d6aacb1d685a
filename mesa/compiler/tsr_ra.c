/* SPDX-License-Identifier: MIT */
/*
 * Register allocation and spilling, in one walk down the program.
 *
 * A value may change places: it moves aside when a vector needs consecutive
 * registers, and goes to memory, furthest next use first, when there are too
 * few. So allocation never fails, and never spills if the pressure fits. Blocks
 * may disagree about where a value is, and tsr_ra_edges.c puts that right with
 * copies on the edges. tsr_ra_hints.c picks registers so that all this is rare.
 */

#include "tsr_ra.h"

/* What TESSERA_DEBUG=spill leaves. */
#define FEW_REGISTERS 7

/* One for the address of the slots, and one for copies between them. */
#define SPILL_REGISTERS 2

void
tsr_choose_registers(struct tsr_program *program)
{
   unsigned hot = 0, all = 0, size = 32;
   enum tsr_registers class = TSR_REGISTERS_32;

   tsr_foreach_block (program, block) {
      all = MAX2(all, block->pressure);
      hot = MAX2(hot, block->cold ? 0 : block->pressure);
   }

   if (program->debug & TSR_DEBUG_SPILL) {
      program->may_spill = true;
      program->usable_registers = FEW_REGISTERS;
   } else {
      for (; size < TSR_MAX_REGISTERS && MIN2(all, hot + SPILL_REGISTERS) > size; size *= 2)
         class ++;

      program->may_spill = all > size;
      program->usable_registers = program->may_spill ? size - SPILL_REGISTERS : size;
   }
   program->binary->registers = class;
}

void
tsr_ra_release(struct tsr_ra *ra, uint32_t value)
{
   if (ra->values[value].reg != TSR_NO_REGISTER)
      ra->now.occupant[ra->values[value].reg] = TSR_NO_VALUE;
   ra->values[value].reg = TSR_NO_REGISTER;
}

void
tsr_ra_assign(struct tsr_ra *ra, uint32_t value, unsigned reg)
{
   assert(tsr_ra_is_free(ra, reg));
   tsr_ra_release(ra, value);
   ra->now.occupant[reg] = value;
   ra->values[value].reg = reg;
}

unsigned
tsr_ra_slot(struct tsr_ra *ra, uint32_t value)
{
   assert(ra->program->may_spill);
   if (!ra->values[value].slot)
      ra->values[value].slot = TSR_FIRST_SLOT + ra->program->nr_slots++;
   return ra->values[value].slot;
}

/* A value that only the next turn of a loop uses counts as used at the loop's end. */
unsigned
tsr_ra_next_use(struct tsr_ra *ra, uint32_t value)
{
   struct tsr_ra_value *v = &ra->values[value];

   while (v->uses && v->uses->position < ra->position)
      v->uses = v->uses->next;
   return v->uses ? v->uses->position : v->end;
}

void
tsr_ra_copy(struct tsr_ra *ra, struct tsr_ref dst, struct tsr_ref src)
{
   struct tsr_instr *copy = tsr_insert(&ra->b, TSR_OP_COPY, 1, 1);

   copy->dst[0] = dst;
   copy->src[0] = src;
}

void
tsr_ra_swap(struct tsr_ra *ra, unsigned first, unsigned second)
{
   struct tsr_instr *swap = tsr_insert(&ra->b, TSR_OP_SWAP, 0, 2);

   swap->src[0] = tsr_location(first);
   swap->src[1] = tsr_location(second);
}

/* Moves a value to another register, changing places with whatever is there. */
static void
move_value(struct tsr_ra *ra, uint32_t value, unsigned to)
{
   const unsigned from = ra->values[value].reg;
   const uint32_t other = ra->now.occupant[to];

   if (other == TSR_NO_VALUE) {
      tsr_ra_copy(ra, tsr_location(to), tsr_location(from));
      tsr_ra_assign(ra, value, to);
   } else {
      tsr_ra_swap(ra, to, from);
      tsr_ra_release(ra, other);
      tsr_ra_assign(ra, value, to);
      tsr_ra_assign(ra, other, from);
   }
}

/* With `dying`, only a source that the instruction is the last to use counts. */
static bool
is_source(const struct tsr_instr *instr, uint32_t value, bool dying)
{
   tsr_foreach_value_src (instr, src) {
      if (src->index == value && (src->dies || !dying))
         return true;
   }
   return false;
}

static unsigned
count_free(const struct tsr_ra *ra)
{
   unsigned count = 0;

   for (unsigned reg = 0; reg < ra->limit; reg++)
      count += tsr_ra_is_free(ra, reg);
   return count;
}

/* The value for which this is highest goes to memory first. */
static uint64_t
spill_priority(struct tsr_ra *ra, uint32_t value)
{
   return (uint64_t)!ra->values[value].kept << 32 | tsr_ra_next_use(ra, value);
}

static void
spill_one(struct tsr_ra *ra, const struct tsr_instr *instr)
{
   uint32_t victim = TSR_NO_VALUE;

   for (unsigned reg = 0; reg < ra->limit; reg++) {
      const uint32_t value = ra->now.occupant[reg];

      if (value != TSR_NO_VALUE && !is_source(instr, value, false) &&
          (victim == TSR_NO_VALUE || spill_priority(ra, value) > spill_priority(ra, victim)))
         victim = value;
   }

   if (!BITSET_TEST(ra->now.stored, victim))
      tsr_ra_copy(ra, tsr_location(tsr_ra_slot(ra, victim)), tsr_location(ra->values[victim].reg));
   BITSET_SET(ra->now.stored, victim);
   tsr_ra_release(ra, victim);
}

/* Brings the sources into registers, and leaves enough others for the results. */
static void
make_room(struct tsr_ra *ra, const struct tsr_instr *instr)
{
   unsigned dying = 0;

   tsr_foreach_value_src (instr, src) {
      dying += src->dies;
      if (ra->values[src->index].reg != TSR_NO_REGISTER)
         continue;

      if (count_free(ra) == 0)
         spill_one(ra, instr);

      const unsigned reg = tsr_ra_choose_register(ra, src->index);

      tsr_ra_copy(ra, tsr_location(reg), tsr_location(tsr_ra_slot(ra, src->index)));
      tsr_ra_assign(ra, src->index, reg);
   }

   while (count_free(ra) + dying < instr->nr_dsts)
      spill_one(ra, instr);
}

/* Finds a free register outside a window, or else one that holds a dying source. */
static unsigned
find_refuge(const struct tsr_ra *ra, const struct tsr_instr *instr, unsigned first, unsigned count)
{
   unsigned refuge = TSR_NO_REGISTER;

   for (unsigned reg = 0; reg < ra->limit; reg++) {
      if (reg >= first && reg < first + count)
         continue;
      if (tsr_ra_is_free(ra, reg))
         return reg;
      if (is_source(instr, ra->now.occupant[reg], true))
         refuge = reg;
   }
   return refuge;
}

/* Gets a store's words into consecutive registers, and returns the first. */
static unsigned
gather_words(struct tsr_ra *ra, const struct tsr_instr *store)
{
   const unsigned first = tsr_ra_choose_store(ra, store), count = store->nr_srcs - 1;

   for (unsigned w = 0; w < count; w++) {
      const struct tsr_ref *word = &store->src[1 + w];
      const unsigned to = first + w;

      if (word->file != TSR_FILE_VALUE || ra->values[word->index].reg == to)
         continue;

      const unsigned refuge = find_refuge(ra, store, first, count);

      if (!tsr_ra_is_free(ra, to) && tsr_ra_is_free(ra, refuge))
         move_value(ra, ra->now.occupant[to], refuge);

      /* A value that lives on stays where it is, which is where later blocks expect it. */
      if (tsr_ra_is_free(ra, to) && !word->dies)
         tsr_ra_copy(ra, tsr_location(to), tsr_location(ra->values[word->index].reg));
      else
         move_value(ra, word->index, to);
   }
   return first;
}

/* Empties consecutive registers for a load or sample, and returns the first. */
static unsigned
clear_results(struct tsr_ra *ra, const struct tsr_instr *instr)
{
   const unsigned first = tsr_ra_choose_results(ra, instr);

   for (unsigned reg = first; reg < first + instr->nr_dsts; reg++) {
      const uint32_t value = ra->now.occupant[reg];

      if (value != TSR_NO_VALUE && !is_source(instr, value, true))
         move_value(ra, value, find_refuge(ra, instr, first, instr->nr_dsts));
   }
   return first;
}

static void
allocate_instr(struct tsr_ra *ra, struct tsr_instr *instr)
{
   unsigned first = TSR_NO_REGISTER;

   ra->b.cursor = &instr->link;

   if (ra->program->may_spill)
      make_room(ra, instr);

   if (instr->op == TSR_OP_STORE)
      first = gather_words(ra, instr);
   else if (instr->nr_dsts > 1)
      first = clear_results(ra, instr);

   tsr_foreach_value_src (instr, src)
      src->location = ra->values[src->index].reg;
   for (unsigned s = 1; instr->op == TSR_OP_STORE && s < instr->nr_srcs; s++)
      instr->src[s].location = first + s - 1;

   tsr_foreach_value_src (instr, src) {
      if (src->dies)
         tsr_ra_release(ra, src->index);
   }

   if (instr->nr_dsts == 1)
      first = tsr_ra_choose_register(ra, instr->dst[0].index);

   tsr_foreach_dst (instr, dst) {
      dst->location = first++;
      tsr_ra_define(ra, dst->index, dst->location);
      if (dst->dies)
         tsr_ra_release(ra, dst->index);
   }
}

void
tsr_allocate_registers(struct tsr_program *program)
{
   struct tsr_ra *ra = rzalloc(NULL, struct tsr_ra);

   ra->program = ra->b.program = program;
   ra->limit = program->usable_registers;
   ra->values = rzalloc_array(ra, struct tsr_ra_value, program->nr_values);
   ra->blocks = rzalloc_array(ra, struct tsr_ra_block, program->nr_blocks);
   ra->now.stored = rzalloc_array(ra, BITSET_WORD, BITSET_WORDS(program->nr_values));
   util_dynarray_init(&ra->locations, ra);
   util_dynarray_init(&ra->written, ra);

   for (unsigned reg = 0; reg < TSR_MAX_REGISTERS; reg++) {
      ra->now.occupant[reg] = TSR_NO_VALUE;
      util_dynarray_init(&ra->claims[reg], ra);
   }

   tsr_ra_survey(ra);

   tsr_foreach_block (program, block) {
      ra->position = ra->blocks[block->index].start;
      ra->cold = block->cold;
      tsr_ra_enter_block(ra, block);

      tsr_foreach_instr (block, instr) {
         ra->position++;
         allocate_instr(ra, instr);
      }
      tsr_ra_leave_block(ra, block);
   }

   tsr_ra_join_blocks(ra);
   program->allocated = true;
   ralloc_free(ra);
}
