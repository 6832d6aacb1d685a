/* SPDX-License-Identifier: MIT */
/* A* over the tracks. Inlets are dead ends, so only those that lead to the sink are entered. */

#include "search.h"

#include <err.h>
#include <float.h>
#include <math.h>

/* A nanosecond, in tracks. */
#define DELAY_WEIGHT 6.0f

/* Trusting the lookahead more than it deserves costs a little wire, and saves much time. */
#define HASTE 1.2f

/* How much dearer than the best a branch may look, and still be started from. */
#define START_MARGIN 6.0f

#define DEEPEST_INLET 6

/* A search that fills this is lost, and gives up. */
#define HEAP_ROOM (1 << 24)

/* A node with this cost is in the tree already. */
#define HELD (-1.0f)

struct goal {
   enum swaps swaps;
   int x, y;
   struct price weights;
   float toll; /* the least that sharing costs, on the last track and the inlets after it */
};

void
search_init(struct search *search, const struct chip *chip)
{
   search->chip = chip;
   search->nodes = NEW(struct node, chip->wire_count);
   search->heap.items = NEW(struct waiting, HEAP_ROOM);
   lookahead_init(&search->lookahead, chip);

   for (uint32_t w = 0; w < chip->wire_count; w++)
      search->nodes[w] = (struct node){.wire = chip->wires[w], .history = 1};
}

void
search_finish(struct search *search)
{
   free(search->nodes);
   free(search->heap.items);
}

int
tree_add(struct search *search, struct tree *tree, struct branch branch)
{
   if (tree->count == tree->capacity) {
      tree->capacity = 2 * tree->capacity + 8;
      tree->branches = reallocarray(tree->branches, tree->capacity, sizeof(branch));
      if (!tree->branches)
         err(EXIT_FAILURE, "cannot grow a tree");
   }
   search->nodes[branch.wire].users++;
   tree->branches[tree->count] = branch;
   return tree->count++;
}

static float
wire_cost(const struct search *search, const struct node *node)
{
   return search->lookahead.wire_costs[node->wire.kind] * node->history *
          (1 + node->users * search->pressure);
}

/* Marks the inlets that lead to a wire, and the wires that feed those. Returns the toll. */
static float
mark_approach(struct search *search, struct goal *goal, uint32_t wire, int depth)
{
   struct node *node = &search->nodes[wire];
   struct hop drivers[MOST_DRIVERS];
   float least = FLT_MAX / 2;

   node->near = search->mark;
   if (node->mark == search->mark)
      return 0;

   float toll = wire_cost(search, node) - search->lookahead.wire_costs[node->wire.kind];

   if (node->wire.kind >= KIND_TRACK)
      return toll;
   if (depth == DEEPEST_INLET)
      return least;

   for (int i = chip_drivers(search->chip, wire, drivers); i-- > 0;) {
      const struct node *driver = &search->nodes[drivers[i].wire];

      if (drivers[i].swaps > goal->swaps || !driver->wire.hops)
         continue;
      if (driver->wire.kind >= KIND_TRACK) {
         goal->x = node->wire.x;
         goal->y = node->wire.y;
      }
      least = fminf(least, mark_approach(search, goal, drivers[i].wire, depth + 1));
   }
   return least + toll;
}

static float
to_go(const struct search *search, const struct goal *goal, const struct node *node)
{
   if (node->near == search->mark)
      return 0;
   return goal->toll + HASTE * lookahead_cost(&search->lookahead, node->wire.kind,
                                              node->wire.x - goal->x, node->wire.y - goal->y,
                                              goal->weights);
}

/* Any branch may be a start, but a large tree has many that are hopeless. */
static void
start_from(struct search *search, const struct goal *goal, const struct tree *tree)
{
   float best = FLT_MAX / 2;

   search->heap.count = 0;
   for (int i = tree->count; i-- > 0;) {
      struct node *node = &search->nodes[tree->branches[i].wire];

      if (node->wire.kind == KIND_INLET && node->near != search->mark)
         continue;

      float rank = tree->branches[i].delay * goal->weights.delay + to_go(search, goal, node);

      if (rank < best + goal->toll + START_MARGIN || i == 0)
         heap_push(&search->heap, rank, tree->branches[i].wire);
      if (node->wire.kind >= KIND_TRACK)
         best = fminf(best, rank);
   }
}

static void
expand(struct search *search, const struct goal *goal, uint32_t wire, float cost)
{
   const struct node *node = &search->nodes[wire];
   const struct hop *hops = &search->chip->hops[node->wire.first_hop];
   int count = node->near == search->mark ? node->wire.hops : node->wire.onward;

   for (int i = 0; i < count; i++)
      __builtin_prefetch(&search->nodes[hops[i].wire]);

   for (int i = 0; i < count; i++) {
      struct node *next = &search->nodes[hops[i].wire];

      if ((i >= node->wire.onward && next->near != search->mark) || hops[i].swaps > goal->swaps)
         continue;

      float total = cost + goal->weights.wire * wire_cost(search, next) +
                    goal->weights.delay * search->lookahead.hop_delays[hops[i].timing];

      if (next->mark == search->mark && next->cost <= total)
         continue;

      next->mark = search->mark;
      next->cost = total;
      next->from = wire;
      next->timing = hops[i].timing;
      heap_push(&search->heap, total + to_go(search, goal, next), hops[i].wire);
   }
}

/* For a node of the tree, `from` is its branch. */
static int
add_path(struct search *search, struct tree *tree, uint32_t wire)
{
   const struct node *node = &search->nodes[wire];

   if (node->cost == HELD)
      return node->from;

   int parent = add_path(search, tree, node->from);
   float delay = tree->branches[parent].delay + search->lookahead.hop_delays[node->timing];

   return tree_add(search, tree, (struct branch){wire, parent, delay, node->timing});
}

int
search_connect(struct search *search, struct tree *tree, uint32_t sink, enum swaps swaps,
               float urgency)
{
   struct goal goal = {
      .swaps = swaps,
      .x = search->nodes[sink].wire.x,
      .y = search->nodes[sink].wire.y,
      .weights = {1 - urgency, urgency * DELAY_WEIGHT},
   };

   search->mark++;
   for (int i = 0; i < tree->count; i++) {
      struct node *node = &search->nodes[tree->branches[i].wire];

      node->mark = search->mark;
      node->cost = HELD;
      node->from = i;
   }

   goal.toll = mark_approach(search, &goal, sink, 0);
   if (goal.toll >= FLT_MAX / 2)
      return -1;
   goal.toll *= goal.weights.wire;
   start_from(search, &goal, tree);

   while (search->heap.count && search->heap.count < HEAP_ROOM - UINT8_MAX) {
      struct waiting at = heap_pop(&search->heap);
      const struct node *node = &search->nodes[at.wire];

      if (at.wire == sink)
         return add_path(search, tree, sink);

      if (node->cost == HELD)
         expand(search, &goal, at.wire, tree->branches[node->from].delay * goal.weights.delay);
      else if (at.rank <= (node->cost + to_go(search, &goal, node)) * 1.00001f)
         expand(search, &goal, at.wire, node->cost);
   }
   return -1;
}
