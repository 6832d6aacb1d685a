/* SPDX-License-Identifier: MIT */
/*
 * Detailed placement, by simulated annealing from a low temperature.
 *
 * The cost is a sum over links between two cells, so a move is quick to judge.
 * Each round makes them anew: one for each edge of each net's spanning tree, and
 * one from driver to sink for each connection that is, or lately was, too slow.
 * A tile whose cells want more room than it has costs extra, which keeps the
 * spacing that global placement found.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "place.h"
#include "timing.h"
#include "wiring.h"

#define ROUNDS          60
#define MOVES_PER_GROUP 12
#define MOST_MOVED      32
#define HOTTEST         1.3f
#define COLDEST         0.15f

/* A connection gains urgency while it is more critical than this. */
#define URGENT_FROM 0.85f

/* The cost of crossing a tile's edge at all, in tiles of wire. */
#define EXIT_COST 1.0f

struct link {
   int group;  /* at the other end */
   int offset; /* of this end's cell in its group, less that of the other end's */
   float weight;
};

struct spot {
   uint8_t x, y;
};

struct annealer {
   struct slots *slots;
   struct design *design;
   struct timing timing;
   uint64_t random;

   struct point *cells;
   int *parents;
   float *urgency; /* by sink pin: the weight of its link from the driver */
   float *demand;  /* by tile */
   float full[LOGIC_PLANES];

   struct link *links;
   int *first_link;    /* by group */
   struct spot *spots; /* by group: a copy of x and y that stays in the cache */
};

struct step {
   int group;
   int x, y, z;
};

/* One group goes somewhere, and those in its way go where it was. */
struct move {
   struct step to[MOST_MOVED];
   int count;
};

static void
add_link(struct annealer *a, int pin, int other_pin, float weight, bool counting)
{
   const struct cell *cell = &a->design->cells[a->design->pins[pin].cell];
   const struct cell *other = &a->design->cells[a->design->pins[other_pin].cell];
   int offset = cell->dx - other->dx;

   if (cell->group == other->group || weight == 0)
      return;

   if (counting) {
      a->first_link[cell->group]++;
      a->first_link[other->group]++;
   } else {
      a->links[--a->first_link[cell->group]] = (struct link){other->group, offset, weight};
      a->links[--a->first_link[other->group]] = (struct link){cell->group, -offset, weight};
   }
}

static void
add_links(struct annealer *a, bool counting)
{
   for (int p = 0; p < a->design->pin_count; p++) {
      add_link(a, p, a->parents[p], 1, counting);
      add_link(a, p, a->design->nets[a->design->pins[p].net].first, a->urgency[p], counting);
   }
}

static void
update_urgency(struct annealer *a)
{
   const struct design *design = a->design;

   for (int p = 0; p < design->pin_count; p++) {
      struct point from = a->cells[design->pins[design->nets[design->pins[p].net].first].cell];
      struct point to = a->cells[design->pins[p].cell];

      a->timing.delay[p] = wiring_delay(design, p, from.x - to.x, from.y - to.y);
   }
   timing_update(&a->timing);

   for (int p = 0; p < design->pin_count; p++) {
      float over = fmaxf(0, (timing_criticality(&a->timing, p) - URGENT_FROM) / (1 - URGENT_FROM));

      a->urgency[p] = a->urgency[p] * 0.95f + 0.5f * over * over;
      if (a->urgency[p] < 0.02f)
         a->urgency[p] = 0;
   }
}

static void
relink(struct annealer *a)
{
   const struct design *design = a->design;

   for (int c = 0; c < design->cell_count; c++) {
      const struct group *group = &design->groups[design->cells[c].group];

      a->cells[c] = (struct point){group->x + design->cells[c].dx, group->y};
      a->spots[design->cells[c].group] = (struct spot){group->x, group->y};
   }
   wiring_trees(design, a->cells, a->parents);
   update_urgency(a);

   memset(a->first_link, 0, sizeof(*a->first_link) * (design->group_count + 1));
   add_links(a, true);
   for (int g = 0; g < design->group_count; g++)
      a->first_link[g + 1] += a->first_link[g];
   add_links(a, false);
}

static float
link_cost(int dx, int dy)
{
   int distance = abs(dx) + abs(dy);

   return distance + (distance ? EXIT_COST : 0);
}

/* Moves a group's spot, and returns what that adds to the cost of its links. */
static float
move_spot(struct annealer *a, int g, int x, int y)
{
   struct spot from = a->spots[g];
   float change = 0;

   for (int i = a->first_link[g]; i < a->first_link[g + 1]; i++) {
      const struct link *link = &a->links[i];
      int other_x = a->spots[link->group].x - link->offset, other_y = a->spots[link->group].y;

      change += link->weight * (link_cost(x - other_x, y - other_y) -
                                link_cost(from.x - other_x, from.y - other_y));
   }
   a->spots[g] = (struct spot){x, y};
   return change;
}

/* What the cells of a group that has no slots would add to the crowding where it is. */
static float
crowding(const struct annealer *a, int g)
{
   const struct group *group = &a->design->groups[g];
   float cost = 0, room = a->slots->room[g];

   if (group->freedom != FREE)
      return 0;

   for (int c = group->first; c < group->first + group->count; c++) {
      enum plane plane = a->design->cells[c].plane;

      if (plane < LOGIC_PLANES) {
         const struct tile *tile = &a->slots->tiles[tile_at(a->design, group->x, group->y)];
         float with = fmaxf(0, tile->load[plane] - a->full[plane]), without = fmaxf(0, with - room);

         cost += with * with - without * without;
      }
   }
   return 0.5f * cost;
}

static bool
is_moving(const struct move *move, int g)
{
   for (int i = 0; i < move->count; i++) {
      if (move->to[i].group == g)
         return true;
   }
   return false;
}

static bool
plan(const struct annealer *a, struct move *move, struct step first)
{
   const struct design *design = a->design;
   const struct group *group = &design->groups[first.group];
   int dx = first.x - group->x, dy = first.y - group->y, dz = first.z - group->z;

   move->to[0] = first;
   move->count = 1;

   for (int c = group->first; c < group->first + group->count; c++) {
      const struct cell *cell = &design->cells[c];
      int x = first.x + cell->dx, z = first.z + cell->dz;

      if (cell->plane == PLANE_NONE)
         continue;
      if (!slots_exist(design, cell->plane, x, first.y, z))
         return false;

      int there = *slots_at(a->slots, cell->plane, tile_at(design, x, first.y), z);

      if (there == NO_CELL || is_moving(move, design->cells[there].group))
         continue;

      const struct group *other = &design->groups[design->cells[there].group];

      if (move->count == MOST_MOVED || (other->freedom != FREE && group->freedom == FREE))
         return false;

      /* A chain that slides along itself frees its other end. */
      int back = dx;

      if (dy == 0 && group->freedom == ALIGNED) {
         int length = design->cells[group->first + group->count - 1].dx + 1;

         if (abs(dx) < length)
            back = dx > 0 ? length : -length;
      }
      if (other->x < back || other->y < dy)
         return false;
      move->to[move->count++] =
         (struct step){design->cells[there].group, other->x - back, other->y - dy, other->z - dz};
   }
   return true;
}

/* Makes the move if it is legal, and adds at most `allowed` to the crowding. */
static bool
carry_out(struct annealer *a, const struct move *move, float allowed)
{
   struct group *groups = a->design->groups;
   struct step from[MOST_MOVED];
   int done = 0;

   for (int i = 0; i < move->count; i++) {
      int g = move->to[i].group;

      from[i] = (struct step){g, groups[g].x, groups[g].y, groups[g].z};
      allowed += crowding(a, g);
      slots_leave(a->slots, &groups[g]);
   }

   for (; done < move->count; done++) {
      const struct step *to = &move->to[done];

      if (!slots_take(a->slots, &groups[to->group], to->x, to->y, to->z))
         break;
      allowed -= crowding(a, to->group);
   }
   if (done == move->count && allowed >= 0)
      return true;

   for (int i = 0; i < done; i++)
      slots_leave(a->slots, &groups[from[i].group]);
   for (int i = 0; i < move->count; i++)
      slots_take(a->slots, &groups[from[i].group], from[i].x, from[i].y, from[i].z);
   return false;
}

/* Mostly nearby, and sometimes beside a group that this one is linked to. */
static struct step
propose(struct annealer *a, int g)
{
   const struct group *group = &a->design->groups[g];
   int links = a->first_link[g + 1] - a->first_link[g];
   int reach = 1 + random_below(&a->random, 3);
   struct step step = {g, group->x, group->y, 0};

   if (is_block(group_plane(a->design, group))) {
      step.x += random_below(&a->random, 19) - 9;
      return step;
   }

   if (links && random_below(&a->random, 3) == 0) {
      const struct link *link = &a->links[a->first_link[g] + random_below(&a->random, links)];

      step.x = a->spots[link->group].x - link->offset;
      step.y = a->spots[link->group].y;
      reach = random_below(&a->random, 2);
   }
   step.x += random_below(&a->random, 2 * reach + 1) - reach;
   step.y += random_below(&a->random, 2 * reach + 1) - reach;
   if (group->freedom == FREE)
      step.z = random_below(&a->random, TILE_SLOTS);
   return step;
}

static void
try_move(struct annealer *a, int g, float temperature)
{
   /* No move sheds much more crowding than this. */
   const float relief = 2.0f;
   const struct group *groups = a->design->groups;
   struct move move;

   if (groups[g].freedom == FIXED || !plan(a, &move, propose(a, g)))
      return;

   float allowed = -temperature * logf(1 - random_unit(&a->random));

   for (int i = 0; i < move.count; i++)
      allowed -= move_spot(a, move.to[i].group, move.to[i].x, move.to[i].y);

   if (allowed < -relief || !carry_out(a, &move, allowed)) {
      for (int i = 0; i < move.count; i++) {
         int moved = move.to[i].group;

         a->spots[moved] = (struct spot){groups[moved].x, groups[moved].y};
      }
   }
}

static void
report(struct annealer *a)
{
   float length = wiring_demand(a->design, a->cells, a->parents, a->demand), peak = 0;

   for (int tile = 0; tile < a->design->width * a->design->height; tile++)
      peak = fmaxf(peak, a->demand[tile]);
   fprintf(stderr, "anneal: wire %.0f, at most %.0f in a tile; %.1f MHz\n", length, peak,
           timing_mhz(&a->timing));
}

/* A tile is full at its share of all the room that is wanted, if that is more than its slots. */
static float
full_load(const struct slots *slots, enum plane plane)
{
   double load = 0, tiles = 0;

   for (int tile = 0; tile < slots->design->width * slots->design->height; tile++) {
      load += slots->tiles[tile].load[plane];
      tiles += slots->design->slots[plane][tile] != 0;
   }
   return fmaxf(7.0f, load / tiles);
}

void
anneal(struct slots *slots, uint64_t seed)
{
   struct design *design = slots->design;
   struct annealer a = {
      .slots = slots,
      .design = design,
      .random = seed,
      .cells = NEW(struct point, design->cell_count),
      .parents = NEW(int, design->pin_count),
      .urgency = NEW(float, design->pin_count),
      .demand = NEW(float, design->width * design->height),
      .full = {full_load(slots, PLANE_LUT), full_load(slots, PLANE_FF)},
      .links = NEW(struct link, 4 * design->pin_count),
      .first_link = NEW(int, design->group_count + 1),
      .spots = NEW(struct spot, design->group_count),
   };

   timing_init(&a.timing, design);

   for (int round = 0; round < ROUNDS; round++) {
      float temperature = HOTTEST * powf(COLDEST / HOTTEST, (float)round / ROUNDS);

      relink(&a);
      if (round % (ROUNDS / 4) == 0)
         report(&a);
      for (int g = 0; g < design->group_count; g++) {
         for (int i = 0; i < MOVES_PER_GROUP; i++)
            try_move(&a, g, temperature);
      }
   }
   relink(&a);
   report(&a);

   timing_finish(&a.timing);
   free(a.cells);
   free(a.parents);
   free(a.urgency);
   free(a.demand);
   free(a.links);
   free(a.first_link);
   free(a.spots);
}
