/* SPDX-License-Identifier: MIT */
/*
 * Routing by negotiation (McMurchie and Ebeling, "PathFinder", 1995). Nets may
 * share wires at first. Each pass makes that dearer, and routes again only the
 * connections that cross a shared wire, or that are the slowest.
 */

#include "negotiate.h"

#include <math.h>
#include <string.h>

#include "timing.h"
#include "wiring.h"

#define MOST_PASSES    1000
#define REDO_ABOVE     0.93f
#define TIMING_PASSES  40
#define FIRST_PRESSURE 0.3f
#define PRESSURE_STEP  1.15f
#define MOST_PRESSURE  30.0f
#define HISTORY_STEP   0.3f
#define MOST_URGENCY   0.95f

struct router {
   const struct design *design;
   const uint32_t *pin_wires;
   struct search search;
   struct timing timing;

   struct tree *trees; /* by net */
   bool *abandoned;    /* by net */
   int *pin_branches;  /* by sink pin, or -1 */
   float *urgency;     /* by sink pin */
   float redo_above;   /* the criticality at which a connection is routed again */

   int *scratch, *missing;
};

static void
release(struct router *r, const struct branch *branch)
{
   r->search.nodes[branch->wire].users--;
}

/* Cuts a tree back to the paths that reach a sink in time, and share nothing. */
static void
prune(struct router *r, const struct net *net, struct tree *tree)
{
   enum {
      SPARE,
      SHARED,
      KEPT
   };
   int *state = r->scratch, count = 0;

   state[0] = KEPT;
   for (int i = 1; i < tree->count; i++) {
      const struct branch *branch = &tree->branches[i];

      state[i] = state[branch->parent] == SHARED || r->search.nodes[branch->wire].users > 1 ? SHARED
                                                                                            : SPARE;
   }

   for (int p = net->first + 1; p < net->first + net->count; p++) {
      int i = r->pin_branches[p];

      if (i < 0 || state[i] == SHARED || timing_criticality(&r->timing, p) > r->redo_above) {
         r->pin_branches[p] = -1;
         continue;
      }
      for (; state[i] != KEPT; i = tree->branches[i].parent)
         state[i] = KEPT;
   }

   /* From here, a kept branch's state is its new index. */
   for (int i = 0; i < tree->count; i++) {
      struct branch branch = tree->branches[i];

      if (state[i] == KEPT) {
         state[i] = count;
         branch.parent = state[branch.parent];
         tree->branches[count++] = branch;
      } else {
         release(r, &branch);
      }
   }
   tree->count = count;

   for (int p = net->first + 1; p < net->first + net->count; p++) {
      if (r->pin_branches[p] >= 0)
         r->pin_branches[p] = state[r->pin_branches[p]];
   }
}

/* The urgent first, for the straightest paths, then outwards from the source. */
static int
compare_sinks(const void *a, const void *b, void *context)
{
   const struct router *r = context;
   int p = *(const int *)a, q = *(const int *)b;
   int more_urgent = (int)(4 * r->urgency[q]) - (int)(4 * r->urgency[p]);

   if (more_urgent)
      return more_urgent;
   return r->timing.delay[p] < r->timing.delay[q]   ? -1
          : r->timing.delay[p] > r->timing.delay[q] ? 1
                                                    : p - q;
}

/* A switch is slower the more switches its source wire drives. */
static void
measure(struct router *r, const struct net *net, struct tree *tree)
{
   const struct chip *chip = r->search.chip;
   int *loads = memset(r->scratch, 0, sizeof(int) * tree->count);

   for (int i = 1; i < tree->count; i++)
      loads[tree->branches[i].parent]++;

   for (struct branch *b = &tree->branches[1]; b < &tree->branches[tree->count]; b++) {
      b->delay = tree->branches[b->parent].delay + chip->delays[b->timing] +
                 loads[b->parent] * chip->delays_per_load[b->timing];
   }
   for (int p = net->first + 1; p < net->first + net->count; p++)
      r->timing.delay[p] = tree->branches[r->pin_branches[p]].delay;
}

static void
route_net(struct router *r, int n)
{
   const struct design *design = r->design;
   const struct net *net = &design->nets[n];
   struct tree *tree = &r->trees[n];
   int count = 0;

   prune(r, net, tree);
   for (int p = net->first + 1; p < net->first + net->count; p++) {
      if (r->pin_branches[p] < 0)
         r->missing[count++] = p;
   }
   if (!count)
      return;
   qsort_r(r->missing, count, sizeof(int), compare_sinks, r);

   for (int i = 0; i < count; i++) {
      int p = r->missing[i];

      r->pin_branches[p] = search_connect(&r->search, tree, r->pin_wires[p],
                                          design->cells[design->pins[p].cell].swaps, r->urgency[p]);
      if (r->pin_branches[p] < 0) {
         while (tree->count)
            release(r, &tree->branches[--tree->count]);
         r->abandoned[n] = true;
         return;
      }
   }
   measure(r, net, tree);
}

/* Urgency fades slowly, or two paths would take turns at being the worst. */
static void
update_urgency(struct router *r)
{
   timing_update(&r->timing);
   for (int p = 0; p < r->design->pin_count; p++) {
      float now = MOST_URGENCY * powf(timing_criticality(&r->timing, p), 6);

      r->urgency[p] = fmaxf(now, r->urgency[p] * 0.95f);
   }
}

static int
remember_sharing(struct router *r, int *used)
{
   int shared = 0;

   *used = 0;
   for (uint32_t w = 0; w < r->search.chip->wire_count; w++) {
      struct node *node = &r->search.nodes[w];

      *used += node->users && node->wire.kind >= KIND_TRACK;
      if (node->users > 1) {
         node->history += HISTORY_STEP * (node->users - 1);
         shared++;
      }
   }
   return shared;
}

static void
plant_trees(struct router *r)
{
   const struct design *design = r->design;
   const struct wire *wires = r->search.chip->wires;

   for (int n = 0; n < design->net_count; n++) {
      const struct net *net = &design->nets[n];
      uint32_t source = r->pin_wires[net->first];

      tree_add(&r->search, &r->trees[n], (struct branch){.wire = source});
      for (int p = net->first + 1; p < net->first + net->count; p++) {
         const struct wire *sink = &wires[r->pin_wires[p]];

         r->pin_branches[p] = -1;
         r->timing.delay[p] =
            wiring_delay(design, p, sink->x - wires[source].x, sink->y - wires[source].y);
      }
   }
}

/* Nets go in the order of their sources, so that each finds its wires in the cache. */
static int
compare_sources(const void *a, const void *b, void *context)
{
   const struct router *r = context;

   return (int)r->pin_wires[r->design->nets[*(const int *)a].first] -
          (int)r->pin_wires[r->design->nets[*(const int *)b].first];
}

bool
negotiate(const struct design *design, const struct chip *chip, const uint32_t *pin_wires,
          struct tree *trees)
{
   struct router *r = NEW(struct router, 1);
   int *order = NEW(int, design->net_count);
   int shared = 0, used;

   r->design = design;
   r->pin_wires = pin_wires;
   r->trees = trees;
   r->abandoned = NEW(bool, design->net_count);
   r->pin_branches = NEW(int, design->pin_count);
   r->urgency = NEW(float, design->pin_count);
   r->scratch = NEW(int, chip->wire_count);
   r->missing = NEW(int, design->pin_count);
   search_init(&r->search, chip);
   timing_init(&r->timing, design);

   plant_trees(r);
   update_urgency(r);
   for (int n = 0; n < design->net_count; n++)
      order[n] = n;
   qsort_r(order, design->net_count, sizeof(*order), compare_sources, r);

   r->search.pressure = FIRST_PRESSURE;
   for (int pass = 1; pass <= MOST_PASSES; pass++) {
      r->redo_above = pass <= TIMING_PASSES ? REDO_ABOVE : 1;
      for (int i = 0; i < design->net_count; i++) {
         if (!r->abandoned[order[i]])
            route_net(r, order[i]);
      }

      update_urgency(r);
      shared = remember_sharing(r, &used);
      r->search.pressure = fminf(r->search.pressure * PRESSURE_STEP, MOST_PRESSURE);
      if (pass % 10 == 1 || !shared) {
         fprintf(stderr, "route: pass %d, %d tracks, %d wires shared; %.1f MHz\n", pass, used,
                 shared, timing_mhz(&r->timing));
      }
      if (!shared)
         break;
   }

   search_finish(&r->search);
   timing_finish(&r->timing);
   free(r->abandoned);
   free(r->pin_branches);
   free(r->urgency);
   free(r->scratch);
   free(r->missing);
   free(r);
   free(order);
   return !shared;
}
