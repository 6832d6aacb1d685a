/* SPDX-License-Identifier: MIT */
/*
 * Orders the instructions of each block, in two steps.
 *
 * The first looks for the order that needs the fewest registers, since that
 * decides how many warps are in flight. The second spends what is left of that
 * many registers on latency: it starts loads and samples together, so that one
 * wait covers them, and keeps results away from their uses.
 *
 * Both walk an existing order and pull instructions up from a window ahead.
 * The order's own pressure is known at each point, so a move is made only if
 * it keeps every point that it passes within the limit.
 */

#include "tsr_ir.h"

#define WINDOW      128
#define NEAR_WINDOW 12 /* for what only fills a stall */

/* Registers left free, so that vectors find room without moves. */
#define HEADROOM 3
static_assert(HEADROOM >= TSR_MAX_VECTOR - 2, "it also covers the unused words of a load");

/* In clocks, for a warp that has the core to itself. */
static const struct {
   unsigned latency, interval;
} timing[] = {
   [TSR_UNIT_ALU] = {11, 0},
   [TSR_UNIT_SFU] = {30, 8},
   [TSR_UNIT_MEM] = {100, 16},
};
#define ISSUE_INTERVAL 4

struct node {
   struct tsr_instr *instr;
   unsigned follows; /* how many earlier stores it needs, or for a store how many accesses */
   unsigned depth;   /* of the longest chain that leads to it */
   int pressure;     /* after it, in the order being walked */
   bool leads_to_memory;
   bool visited, done;
   struct node *wanted_by; /* while demand() works on it */
   unsigned ready;         /* the clock of its result */
};

struct scheduler {
   struct tsr_block *block;
   struct node *nodes; /* in the block's order, without its branch or end */
   unsigned count;
   int pressure_in;

   /* By value. */
   struct node **defs;  /* NULL if defined in another block */
   unsigned *uses_left; /* in this block */

   int pressure;
   unsigned stores_done, accesses_done;
   unsigned clock, unit_ready[TSR_UNIT_FLOW];

   bool reordered;
};

/* A discard counts as a store, because it decides whether later ones happen. */
static bool
is_store(const struct tsr_instr *instr)
{
   return instr->nr_dsts == 0;
}

static struct node *
def_of(const struct scheduler *s, const struct tsr_ref *src)
{
   return src->file == TSR_FILE_VALUE ? s->defs[src->index] : NULL;
}

static void
begin_block(struct scheduler *s, struct tsr_block *block)
{
   unsigned stores = 0, accesses = 0;

   s->block = block;
   s->nodes = rzalloc_array(s, struct node, list_length(&block->instrs));
   s->count = 0;
   s->pressure_in = (int)tsr_set_size(&block->live_in) + list_length(&block->phis);

   tsr_foreach_instr (block, instr) {
      if (tsr_ends_block(instr))
         break;

      struct node *node = &s->nodes[s->count++];

      node->instr = instr;
      node->follows = is_store(instr) ? accesses : instr->ordered ? stores : 0;
      stores += is_store(instr);
      accesses += is_store(instr) || instr->ordered;

      tsr_foreach_src (instr, src) {
         if (def_of(s, src))
            node->depth = MAX2(node->depth, def_of(s, src)->depth + 1);
      }
      tsr_foreach_dst (instr, dst)
         s->defs[dst->index] = node;
   }

   for (unsigned i = s->count; i-- > 0;) {
      struct node *node = &s->nodes[i];

      node->leads_to_memory |= node->instr->op == TSR_OP_LOAD || node->instr->op == TSR_OP_TEX;
      tsr_foreach_src (node->instr, src) {
         if (def_of(s, src))
            def_of(s, src)->leads_to_memory |= node->leads_to_memory;
      }
   }
}

static void
end_block(struct scheduler *s, struct tsr_program *program, struct node **order)
{
   for (unsigned i = s->count; i-- > 0;) {
      s->reordered |= order[i] != &s->nodes[i];
      list_move_to(&order[i]->instr->link, &s->block->instrs);
      tsr_foreach_dst (order[i]->instr, dst)
         s->defs[dst->index] = NULL;
   }
   tsr_mark_deaths(program, s->block);
   ralloc_free(s->nodes);
}

static struct node **
source_order(const struct scheduler *s)
{
   struct node **order = ralloc_array(s->nodes, struct node *, s->count);

   for (unsigned i = 0; i < s->count; i++)
      order[i] = &s->nodes[i];
   return order;
}

static void
rewind_block(struct scheduler *s)
{
   s->pressure = s->pressure_in;
   s->stores_done = s->accesses_done = s->clock = 0;
   memset(s->unit_ready, 0, sizeof(s->unit_ready));

   for (unsigned i = 0; i < s->count; i++)
      s->nodes[i].done = false;

   tsr_foreach_instr (s->block, instr) {
      tsr_foreach_value_src (instr, src)
         s->uses_left[src->index] = 0;
   }
   tsr_foreach_in_set (&s->block->live_out, value)
      s->uses_left[*value] = 1;
   tsr_foreach_instr (s->block, instr) {
      tsr_foreach_value_src (instr, src)
         s->uses_left[src->index]++;
   }
}

static bool
is_ready(const struct scheduler *s, const struct node *node)
{
   tsr_foreach_src (node->instr, src) {
      if (def_of(s, src) && !def_of(s, src)->done)
         return false;
   }
   return node->follows <= (is_store(node->instr) ? s->accesses_done : s->stores_done);
}

/* How the number of live values changes if it goes next. */
static int
growth(const struct scheduler *s, const struct node *node)
{
   int change = 0;

   tsr_foreach_dst (node->instr, dst)
      change += !dst->dies;
   tsr_foreach_value_src (node->instr, src)
      change -= --s->uses_left[src->index] == 0;
   tsr_foreach_value_src (node->instr, src)
      s->uses_left[src->index]++;
   return change;
}

/* The clock at which it could start. A wait on a unit is for all that the unit has been given. */
static unsigned
start_clock(const struct scheduler *s, const struct node *node)
{
   unsigned clock = s->clock;

   tsr_foreach_src (node->instr, src) {
      const struct node *def = def_of(s, src);

      if (def && def->ready > s->clock)
         clock = MAX3(clock, def->ready, s->unit_ready[tsr_instr_unit(def->instr)]);
   }
   return clock;
}

static void
issue(struct scheduler *s, struct node *node)
{
   const enum tsr_unit unit = tsr_instr_unit(node->instr);
   const unsigned start = start_clock(s, node);

   node->done = true;
   s->pressure += growth(s, node);
   s->clock = start + ISSUE_INTERVAL;
   s->stores_done += is_store(node->instr);
   s->accesses_done += is_store(node->instr) || node->instr->ordered;

   tsr_foreach_value_src (node->instr, src)
      s->uses_left[src->index]--;

   if (is_store(node->instr))
      return;

   node->ready = start + timing[unit].latency;
   if (unit != TSR_UNIT_ALU)
      node->ready = s->unit_ready[unit] =
         MAX2(node->ready, s->unit_ready[unit] + timing[unit].interval);
}

/* Fills in each node's pressure, and returns the peak. */
static int
measure(struct scheduler *s, struct node **order)
{
   int peak = s->pressure_in;

   rewind_block(s);
   for (unsigned i = 0; i < s->count; i++) {
      issue(s, order[i]);
      order[i]->pressure = s->pressure;
      peak = MAX2(peak, s->pressure);
   }
   return peak;
}

/* Moves order[from] to the front, and issues it. */
static void
pull_up(struct scheduler *s, struct node **order, unsigned from)
{
   struct node *node = order[from];
   const int change = growth(s, node);

   for (unsigned i = from; i > 0; i--) {
      order[i] = order[i - 1];
      order[i]->pressure += change;
   }
   order[0] = node;
   issue(s, node);
}

/* Issues whatever adds no live value as soon as it can. That never raises the peak. */
static int
consume_eagerly(struct scheduler *s, struct node **order)
{
   rewind_block(s);

   for (unsigned i = 0; i < s->count; i++) {
      const unsigned window = MIN2(WINDOW, s->count - i);
      unsigned pick = 0;

      while (pick < window && !(is_ready(s, order[i + pick]) && growth(s, order[i + pick]) <= 0))
         pick++;
      pull_up(s, &order[i], pick < window ? pick : 0);
   }
   return measure(s, order);
}

static struct node *
deepest_unvisited_source(const struct scheduler *s, const struct node *node)
{
   struct node *deepest = NULL;

   tsr_foreach_src (node->instr, src) {
      struct node *def = def_of(s, src);

      if (def && !def->visited && (!deepest || def->depth > deepest->depth))
         deepest = def;
   }
   return deepest;
}

/* Appends a node after what it needs, deepest source first. Chains are too long to recurse on. */
static struct node **
demand(const struct scheduler *s, struct node *node, struct node **end)
{
   while (node && !node->visited) {
      struct node *source = deepest_unvisited_source(s, node);

      if (source) {
         source->wanted_by = node;
         node = source;
      } else {
         node->visited = true;
         *end++ = node;
         node = node->wanted_by;
      }
   }
   return end;
}

/* Computes each value only when a store, or else the end of the block, calls for it. */
static struct node **
demand_order(const struct scheduler *s)
{
   struct node **order = ralloc_array(s->nodes, struct node *, s->count), **end = order;

   for (unsigned i = 0; i < s->count; i++) {
      if (is_store(s->nodes[i].instr) || s->nodes[i].instr->ordered)
         end = demand(s, &s->nodes[i], end);
   }

   for (unsigned i = 0; i < s->count; i++) {
      tsr_foreach_dst (s->nodes[i].instr, dst) {
         if (tsr_set_has(&s->block->live_out, dst->index))
            end = demand(s, &s->nodes[i], end);
      }
   }

   for (unsigned i = s->count; i-- > 0;)
      end = demand(s, &s->nodes[i], end);
   return order;
}

static struct scheduler *
create_scheduler(struct tsr_program *program)
{
   struct scheduler *s = rzalloc(NULL, struct scheduler);

   s->defs = rzalloc_array(s, struct node *, program->nr_values);
   s->uses_left = rzalloc_array(s, unsigned, program->nr_values);
   return s;
}

static bool
destroy_scheduler(struct scheduler *s)
{
   const bool reordered = s->reordered;

   ralloc_free(s);
   return reordered;
}

bool
tsr_schedule_for_pressure(struct tsr_program *program)
{
   struct scheduler *s = create_scheduler(program);

   tsr_foreach_block (program, block) {
      begin_block(s, block);

      struct node **written = source_order(s), **lazy = demand_order(s);
      const int written_peak = consume_eagerly(s, written);

      end_block(s, program, consume_eagerly(s, lazy) < written_peak ? lazy : written);
   }
   return destroy_scheduler(s);
}

/* Lower is better. Getting a load or sample started is worth a stall, but not a wait for memory. */
static unsigned
cost(const struct scheduler *s, const struct node *node)
{
   const unsigned stall = start_clock(s, node) - s->clock;
   const unsigned bonus = timing[TSR_UNIT_SFU].latency;

   if (node->leads_to_memory && stall < timing[TSR_UNIT_ALU].latency)
      return stall;
   return stall + bonus - (tsr_instr_unit(node->instr) == TSR_UNIT_SFU);
}

/* A vector's unused words need registers too, if only for a moment. */
static bool
fits(const struct scheduler *s, const struct node *node, int spare)
{
   int needed = growth(s, node);

   tsr_foreach_dst (node->instr, dst)
      needed += dst->dies;
   return needed <= MAX2(spare, 0);
}

static unsigned
pick_for_latency(const struct scheduler *s, struct node **order, unsigned count, int limit)
{
   unsigned best = 0, best_cost = cost(s, order[0]);
   int passed = MAX2(s->pressure, order[0]->pressure);

   for (unsigned i = 1; i < MIN2(count, WINDOW) && best_cost > 0; i++) {
      const struct node *node = order[i];

      if ((i < NEAR_WINDOW || node->leads_to_memory) && is_ready(s, node) &&
          cost(s, node) < best_cost && fits(s, node, limit - passed)) {
         best = i;
         best_cost = cost(s, node);
      }
      passed = MAX2(passed, node->pressure);
   }
   return best;
}

bool
tsr_schedule_for_latency(struct tsr_program *program)
{
   struct scheduler *s = create_scheduler(program);

   tsr_foreach_block (program, block) {
      begin_block(s, block);

      struct node **order = source_order(s);
      const int limit = (int)program->usable_registers - HEADROOM;

      measure(s, order);
      rewind_block(s);
      for (unsigned i = 0; i < s->count; i++)
         pull_up(s, &order[i], pick_for_latency(s, &order[i], s->count - i, limit));

      end_block(s, program, order);
   }
   return destroy_scheduler(s);
}
