/* SPDX-License-Identifier: MIT */
/*
 * Chooses registers so that few moves are needed, and if possible none of a value
 * that tsr_keep_coordinates() keeps. Any choice gives one thread the same results.
 *
 * A phi wants the register of its sources, and the words of a store want
 * consecutive ones. When the first value of such a group gets its register, the
 * others get hints and stake claims on theirs. Other values avoid a claimed
 * register, unless they will be dead before the claimant is born.
 */

#include "tsr_ra.h"

/* Costs, in half moves. */
#define COST_CLAIM 1
#define COST_MOVE  2

/* Of displacing a kept value: more than a whole vector of others. */
#define COST_KEPT (2 * COST_MOVE * TSR_MAX_VECTOR + 1)

/* How many phis a hint passes through. */
#define PHI_DEPTH 4

/* On one register. A phi can have any number of sources, and each choice looks at every claim. */
#define MAX_CLAIMS 32

static void
note_use(struct tsr_ra *ra, uint32_t value, unsigned position)
{
   struct tsr_ra_value *v = &ra->values[value];

   v->end = MAX2(v->end, position);
   if (ra->program->may_spill) {
      struct tsr_ra_use *use = linear_alloc(ra->program->memory, struct tsr_ra_use);

      *use = (struct tsr_ra_use){position, v->uses};
      v->uses = use;
   }
}

static void
note_definition(struct tsr_ra *ra, const struct tsr_block *block, uint32_t value, unsigned position)
{
   struct tsr_ra_value *v = &ra->values[value];

   v->cold = block->cold;
   v->start = position;
   v->end = MAX2(v->end, position);
   v->reg = v->hint = TSR_NO_REGISTER;
}

static void
survey_block(struct tsr_ra *ra, const struct tsr_block *block)
{
   unsigned position = ra->blocks[block->index].end;

   tsr_foreach_in_set (&block->live_out, value)
      ra->values[*value].end = MAX2(ra->values[*value].end, position);

   tsr_foreach_instr_rev (block, instr) {
      position--;
      tsr_foreach_dst (instr, dst)
         note_definition(ra, block, dst->index, position);

      tsr_foreach_value_src (instr, src) {
         note_use(ra, src->index, position);
         ra->values[src->index].kept |= instr->op == TSR_OP_KEEP;
         if (instr->op == TSR_OP_STORE && instr->nr_srcs > 2 && src != instr->src)
            ra->values[src->index].used_by_store = instr;
      }
   }

   tsr_foreach_phi (block, phi) {
      note_definition(ra, block, phi->dst[0].index, position - 1);
      ra->values[phi->dst[0].index].phi = phi;

      tsr_foreach_value_src (phi, src)
         ra->values[src->index].used_by_phi = phi;
   }
}

void
tsr_ra_survey(struct tsr_ra *ra)
{
   unsigned position = 0;

   tsr_foreach_block (ra->program, block) {
      ra->blocks[block->index].start = position;
      position += list_length(&block->instrs) + 1;
      ra->blocks[block->index].end = position++;
   }

   tsr_foreach_block_rev (ra->program, block)
      survey_block(ra, block);
}

static bool
same_phi(const struct tsr_ra_value *a, const struct tsr_ra_value *b)
{
   return (a->used_by_phi && (a->used_by_phi == b->used_by_phi || a->used_by_phi == b->phi)) ||
          (a->phi && a->phi == b->used_by_phi);
}

static bool
is_claimed(const struct tsr_ra *ra, unsigned reg, uint32_t value)
{
   const struct tsr_ra_value *v = &ra->values[value];

   util_dynarray_foreach (&ra->claims[reg], uint32_t, claim) {
      const struct tsr_ra_value *other = &ra->values[*claim];

      if (other != v && other->start < v->end && v->start < other->end && !same_phi(v, other))
         return true;
   }
   return false;
}

/* Whether the register should be empty by `position`. */
static bool
is_free_by(const struct tsr_ra *ra, unsigned reg, unsigned position)
{
   const uint32_t occupant = ra->now.occupant[reg];

   return occupant == TSR_NO_VALUE || ra->values[occupant].end <= position;
}

static void suggest(struct tsr_ra *ra, uint32_t value, unsigned reg, unsigned depth);

/* Passes a value's register on to the phi that it feeds, and to the sources of the phi that it is. */
static void
spread(struct tsr_ra *ra, uint32_t value, unsigned reg, unsigned depth)
{
   const struct tsr_ra_value *v = &ra->values[value];

   if (v->used_by_phi)
      suggest(ra, v->used_by_phi->dst[0].index, reg, depth);

   if (v->phi) {
      tsr_foreach_value_src (v->phi, src)
         suggest(ra, src->index, reg, depth);
   }
}

static void
suggest(struct tsr_ra *ra, uint32_t value, unsigned reg, unsigned depth)
{
   struct tsr_ra_value *v = &ra->values[value];

   /* Cold code gives way: a move there costs next to nothing. */
   if (v->defined || v->hint != TSR_NO_REGISTER || depth == 0 || (ra->cold && !v->cold))
      return;

   v->hint = reg;
   if (util_dynarray_num_elements(&ra->claims[reg], uint32_t) < MAX_CLAIMS)
      util_dynarray_append(&ra->claims[reg], uint32_t, value);
   spread(ra, value, reg, depth - 1);
}

static unsigned
cost_of_displacing(const struct tsr_ra *ra, unsigned reg)
{
   return ra->values[ra->now.occupant[reg]].kept ? COST_KEPT : 2 * COST_MOVE;
}

/* The cost of a value's being wanted in `reg`, now or when it is born. */
static unsigned
cost_of_place(struct tsr_ra *ra, uint32_t value, unsigned reg)
{
   const struct tsr_ra_value *v = &ra->values[value];

   if (v->defined)
      return v->reg == reg ? 0 : tsr_ra_is_free(ra, reg) ? COST_MOVE : cost_of_displacing(ra, reg);

   if (!is_free_by(ra, reg, v->start))
      return cost_of_displacing(ra, reg);
   if (v->hint != TSR_NO_REGISTER && v->hint != reg)
      return COST_MOVE;
   return is_claimed(ra, reg, value) ? COST_CLAIM : 0;
}

/* Scalars fill the registers from the bottom, so vectors look from the top. */
static unsigned
best_window(struct tsr_ra *ra, const struct tsr_ref *words, unsigned count)
{
   unsigned best = 0, best_cost = UINT_MAX;

   for (unsigned first = ra->limit - count + 1; first-- > 0 && best_cost > 0;) {
      unsigned cost = 0;

      for (unsigned w = 0; w < count; w++) {
         if (words[w].file == TSR_FILE_VALUE)
            cost += cost_of_place(ra, words[w].index, first + w);
      }
      if (cost < best_cost) {
         best = first;
         best_cost = cost;
      }
   }
   return best;
}

unsigned
tsr_ra_choose_store(struct tsr_ra *ra, const struct tsr_instr *store)
{
   return best_window(ra, &store->src[1], store->nr_srcs - 1);
}

/* If the value, or a phi that it feeds, is a word of a store, finds the store its registers. */
static void
plan_store(struct tsr_ra *ra, uint32_t value)
{
   struct tsr_ra_value *v = &ra->values[value];

   for (unsigned depth = 1; depth < PHI_DEPTH && !v->used_by_store && v->used_by_phi; depth++)
      v = &ra->values[v->used_by_phi->dst[0].index];

   const struct tsr_instr *store = v->used_by_store;

   if (!store || v->defined || ra->values[value].hint != TSR_NO_REGISTER || (ra->cold && !v->cold))
      return;

   /* The phi will want its register from here on. */
   v->start = MIN2(v->start, ra->values[value].start);

   const unsigned first = tsr_ra_choose_store(ra, store);

   for (unsigned s = 1; s < store->nr_srcs; s++) {
      if (store->src[s].file == TSR_FILE_VALUE)
         suggest(ra, store->src[s].index, first + s - 1, PHI_DEPTH);
   }
}

unsigned
tsr_ra_choose_results(struct tsr_ra *ra, const struct tsr_instr *instr)
{
   return best_window(ra, instr->dst, instr->nr_dsts);
}

/* Returns TSR_NO_REGISTER only if none is free. */
unsigned
tsr_ra_choose_register(struct tsr_ra *ra, uint32_t value)
{
   unsigned fallback = TSR_NO_REGISTER;

   plan_store(ra, value);
   if (tsr_ra_is_free(ra, ra->values[value].hint))
      return ra->values[value].hint;

   for (unsigned reg = 0; reg < ra->limit; reg++) {
      if (tsr_ra_is_free(ra, reg) && !is_claimed(ra, reg, value))
         return reg;
      if (tsr_ra_is_free(ra, reg))
         fallback = MIN2(fallback, reg);
   }
   return fallback;
}

/* Its claim ends here. */
void
tsr_ra_mark_defined(struct tsr_ra *ra, uint32_t value)
{
   struct tsr_ra_value *v = &ra->values[value];

   if (!v->defined && v->hint != TSR_NO_REGISTER)
      util_dynarray_delete_unordered(&ra->claims[v->hint], uint32_t, value);
   v->defined = true;
}

void
tsr_ra_define(struct tsr_ra *ra, uint32_t value, unsigned reg)
{
   tsr_ra_assign(ra, value, reg);
   tsr_ra_mark_defined(ra, value);
   spread(ra, value, reg, PHI_DEPTH);
}
