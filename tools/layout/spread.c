/* SPDX-License-Identifier: MIT */
/*
 * Global placement. Nets pull their cells together, and in each plane the cells
 * repel one another as charges do, with a strength that grows until none overlap
 * (Lu et al., "ePlace", 2015). Fillers, which have no nets, take up the sites
 * that stay empty.
 *
 * Where the wires will not fit, the cells are made larger, so that fewer of them
 * share the same tracks. That is what lets this design route.
 */

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "field.h"
#include "place.h"
#include "timing.h"
#include "wiring.h"

#define STEPS 1000

/* Shares of the steps. */
#define TIMING_FROM  0.05f
#define ROOM_FROM    0.5f
#define BLOCKS_UNTIL 0.8f

#define TIMING_EVERY  10
#define ROOM_EVERY    20
#define FILLER_CHARGE 4
#define MOST_URGENCY  300 /* in nets */

/* How much further apart two cells are likely to be once they have slots. */
#define SCATTER 0.8f

/* A tile has 84 tracks each way. The router needs more than a spanning tree's
 * length, and cannot use them all.
 */
#define TRACKS    40.0f
#define MOST_ROOM 2.2f

/* Each of these goes from its first value to its last by equal ratios. */
struct ramp {
   float first, last;
};

static const struct ramp blur_ramp = {12, 0.4f}, stride_ramp = {1.5f, 0.2f};
static const struct ramp logic_strength = {2e-5f, 0.3f}, block_strength = {0.1f, 300};

/* Something that moves: a group, or after those a filler. */
struct body {
   struct point at, slope;
   struct point mean; /* of the slope, recently */
   float mean_square;
   float right_edge;
   bool still;
};

struct spreader {
   const struct design *design;
   struct field field;
   struct timing timing;
   uint64_t random;

   struct body *bodies;
   int fillers[PLANES + 1]; /* where each plane's start in bodies */
   float *room;             /* by group */
   struct point *cells, *cell_slopes;
   float *urgency; /* by sink pin */
   int *parents;
   float *grid, *shares;
};

static float
along(struct ramp ramp, float progress)
{
   return ramp.first * powf(ramp.last / ramp.first, progress);
}

static int
count_slots(const struct design *design, enum plane plane)
{
   int count = 0;

   for (int tile = 0; tile < design->width * design->height; tile++)
      count += design->slots[plane][tile];
   return count;
}

static float
total_room(const struct spreader *s, enum plane plane)
{
   double total = 0;

   for (int c = 0; c < s->design->cell_count; c++) {
      if (s->design->cells[c].plane == plane)
         total += s->room[s->design->cells[c].group];
   }
   return total;
}

static void
create_bodies(struct spreader *s)
{
   const struct design *design = s->design;

   s->fillers[0] = design->group_count;
   for (int plane = 0; plane < PLANES; plane++) {
      int spare = fmaxf(0, count_slots(design, plane) - total_room(s, plane));

      s->fillers[plane + 1] = s->fillers[plane] + (is_block(plane) ? spare : spare / FILLER_CHARGE);
   }
   s->bodies = NEW(struct body, s->fillers[PLANES]);

   for (int b = 0; b < s->fillers[PLANES]; b++) {
      struct body *body = &s->bodies[b];
      float scatter = b < design->group_count ? 0.05f : 1;

      body->right_edge = design->width - 1.01f;
      body->at.x = body->right_edge * (0.5f + scatter * (random_unit(&s->random) - 0.5f));
      body->at.y = (design->height - 1.01f) * (0.5f + scatter * (random_unit(&s->random) - 0.5f));
   }

   for (int c = 0; c < design->cell_count; c++) {
      const struct group *group = &design->groups[design->cells[c].group];
      struct body *body = &s->bodies[design->cells[c].group];

      body->right_edge = fminf(body->right_edge, design->width - 1.01f - design->cells[c].dx);
      body->at.x = fminf(body->at.x, body->right_edge);
      if (group->freedom == FIXED) {
         body->at = (struct point){group->x, group->y};
         body->still = true;
      }
   }
}

static void
locate_cells(struct spreader *s)
{
   for (int c = 0; c < s->design->cell_count; c++) {
      const struct cell *cell = &s->design->cells[c];

      s->cells[c] = s->bodies[cell->group].at;
      s->cells[c].x += cell->dx;
      s->cell_slopes[c] = (struct point){0};
   }
}

static float *
axis_of(struct point *point, bool vertical)
{
   return vertical ? &point->y : &point->x;
}

/* The slope of a net's extent, with the outermost pin on each side softened into
 * all those within about `blur` of it.
 */
static void
pull_along(struct spreader *s, int n, bool vertical, float blur)
{
   const struct pin *pins = &s->design->pins[s->design->nets[n].first];
   int count = s->design->nets[n].count;
   float low = FLT_MAX, high = -FLT_MAX, low_sum = 0, high_sum = 0;

   for (int i = 0; i < count; i++) {
      low = fminf(low, *axis_of(&s->cells[pins[i].cell], vertical));
      high = fmaxf(high, *axis_of(&s->cells[pins[i].cell], vertical));
   }

   for (int i = 0; i < count; i++) {
      float at = *axis_of(&s->cells[pins[i].cell], vertical);

      low_sum += s->shares[2 * i] = at == low ? 1 : expf((low - at) / blur);
      high_sum += s->shares[2 * i + 1] = at == high ? 1 : expf((at - high) / blur);
   }

   /* A tree through many pins is longer than the box around them. */
   float weight = fmaxf(1, 0.3f + 0.39f * sqrtf(count));

   low_sum = weight / low_sum;
   high_sum = weight / high_sum;
   for (int i = 0; i < count; i++) {
      *axis_of(&s->cell_slopes[pins[i].cell], vertical) +=
         s->shares[2 * i + 1] * high_sum - s->shares[2 * i] * low_sum;
   }
}

static void
add_slope(struct point *sum, struct point slope, float scale)
{
   sum->x += slope.x * scale;
   sum->y += slope.y * scale;
}

static void
repel(struct spreader *s, enum plane plane, float strength)
{
   static const float fullest[PLANES] = {0.9f, 0.85f, 1, 1};
   const struct design *design = s->design;
   int first = s->fillers[plane], last = s->fillers[plane + 1];
   float slots = count_slots(design, plane), wanted = total_room(s, plane);

   if (wanted == 0)
      return;

   float offered = fmaxf(slots * fullest[plane], wanted);
   float filler = last > first ? (offered - wanted) / (last - first) : 0;

   for (int tile = 0; tile < design->width * design->height; tile++)
      s->grid[tile] = -offered / slots * design->slots[plane][tile];
   for (int c = 0; c < design->cell_count; c++) {
      if (design->cells[c].plane == plane)
         field_add(&s->field, s->grid, s->cells[c], s->room[design->cells[c].group]);
   }
   for (int b = first; b < last; b++)
      field_add(&s->field, s->grid, s->bodies[b].at, filler);

   field_solve(&s->field, s->grid);

   for (int c = 0; c < design->cell_count; c++) {
      if (design->cells[c].plane == plane) {
         add_slope(&s->cell_slopes[c], field_slope(&s->field, s->grid, s->cells[c]),
                   strength * s->room[design->cells[c].group]);
      }
   }
   for (int b = first; b < last; b++)
      s->bodies[b].slope = field_slope(&s->field, s->grid, s->bodies[b].at);
}

/* Each body goes downhill by up to `stride`, however steep its slope is. */
static void
descend(struct spreader *s, float stride)
{
   const struct design *design = s->design;
   const float momentum = 0.9f, memory = 0.97f;

   for (int c = 0; c < design->cell_count; c++)
      add_slope(&s->bodies[design->cells[c].group].slope, s->cell_slopes[c], 1);

   for (struct body *body = s->bodies; body < &s->bodies[s->fillers[PLANES]]; body++) {
      float square = body->slope.x * body->slope.x + body->slope.y * body->slope.y;

      add_slope(&body->mean, body->mean, momentum - 1);
      add_slope(&body->mean, body->slope, 1 - momentum);
      body->mean_square += (square - body->mean_square) * (1 - memory);
      body->slope = (struct point){0};

      if (!body->still) {
         add_slope(&body->at, body->mean, -stride / sqrtf(body->mean_square + 1e-12f));
         body->at.x = fminf(fmaxf(body->at.x, 0), body->right_edge);
         body->at.y = fminf(fmaxf(body->at.y, 0), design->height - 1.01f);
      }
   }
}

static void
fix_blocks(struct spreader *s, struct point *points)
{
   const struct design *design = s->design;

   for (int g = 0; g < design->group_count; g++)
      points[g] = s->bodies[g].at;
   assign_sites(design, PLANE_RAM, points);
   assign_sites(design, PLANE_MULT, points);
   for (int g = 0; g < design->group_count; g++) {
      s->bodies[g].at = points[g];
      s->bodies[g].still |= is_block(group_plane(design, &design->groups[g]));
   }
}

static struct point
from_driver(const struct spreader *s, int pin)
{
   const struct design *design = s->design;
   struct point from = s->cells[design->pins[design->nets[design->pins[pin].net].first].cell];
   struct point to = s->cells[design->pins[pin].cell];

   return (struct point){to.x - from.x, to.y - from.y};
}

/* A connection that stays late gains urgency ever faster, until it can drag a
 * whole block to its pins. Once in time, it slowly loses it.
 */
static void
update_urgency(struct spreader *s)
{
   const struct design *design = s->design;

   for (int p = 0; p < design->pin_count; p++) {
      struct point span = from_driver(s, p);

      s->timing.delay[p] = wiring_delay(design, p, fabsf(span.x) + SCATTER, span.y);
   }
   timing_update(&s->timing);

   for (int p = 0; p < design->pin_count; p++) {
      float late = fminf(fmaxf(0, 0.05f - s->timing.slack[p] / design->period), 0.3f);

      s->urgency[p] = fminf(s->urgency[p] * (0.95f + 2 * late) + 3 * late, MOST_URGENCY);
   }
}

/* An urgent sink pulls on its driver alone, wherever the rest of its net is. */
static void
pull_urgent(struct spreader *s, float blur)
{
   const struct design *design = s->design;

   for (int p = 0; p < design->pin_count; p++) {
      if (s->urgency[p] > 0.01f) {
         struct point span = from_driver(s, p);
         struct point slope = {span.x / (fabsf(span.x) + blur), span.y / (fabsf(span.y) + blur)};
         int driver = design->nets[design->pins[p].net].first;

         add_slope(&s->cell_slopes[design->pins[p].cell], slope, s->urgency[p]);
         add_slope(&s->cell_slopes[design->pins[driver].cell], slope, -s->urgency[p]);
      }
   }
}

static void
make_room(struct spreader *s, bool report)
{
   const struct design *design = s->design;
   float peak = 0;

   wiring_trees(design, s->cells, s->parents);
   float length = wiring_demand(design, s->cells, s->parents, s->grid);

   for (int g = 0; g < design->group_count; g++) {
      struct point at = s->bodies[g].at;
      float demand = s->grid[tile_at(design, lrintf(at.x), lrintf(at.y))];

      peak = fmaxf(peak, demand);
      if (group_plane(design, &design->groups[g]) < LOGIC_PLANES)
         s->room[g] = fminf(fmaxf(s->room[g] * powf(demand / TRACKS, 0.15f), 1), MOST_ROOM);
   }

   if (report) {
      fprintf(stderr, "spread: wire %.0f, at most %.0f in a tile; room for %.0f LUTs; %.1f MHz\n",
              length, peak, total_room(s, PLANE_LUT), timing_mhz(&s->timing));
   }
}

static void
step(struct spreader *s, int index, struct point *points)
{
   float progress = (float)index / STEPS;

   if (index == (int)(BLOCKS_UNTIL * STEPS))
      fix_blocks(s, points);
   locate_cells(s);

   if (progress >= TIMING_FROM && index % TIMING_EVERY == 0)
      update_urgency(s);
   if (progress >= ROOM_FROM && index % ROOM_EVERY == 0)
      make_room(s, index % (5 * ROOM_EVERY) == 0);

   float blur = along(blur_ramp, progress);

   for (int n = 0; n < s->design->net_count; n++) {
      pull_along(s, n, false, blur);
      pull_along(s, n, true, blur);
   }
   pull_urgent(s, blur);

   for (int plane = 0; plane < PLANES; plane++) {
      if (!is_block(plane))
         repel(s, plane, along(logic_strength, progress));
      else if (index < (int)(BLOCKS_UNTIL * STEPS))
         repel(s, plane, along(block_strength, progress / BLOCKS_UNTIL));
   }
   descend(s, along(stride_ramp, progress));
}

void
spread(const struct design *design, uint64_t seed, struct point *points, float *room)
{
   struct spreader s = {
      .design = design,
      .random = seed,
      .room = room,
      .cells = NEW(struct point, design->cell_count),
      .cell_slopes = NEW(struct point, design->cell_count),
      .urgency = NEW(float, design->pin_count),
      .parents = NEW(int, design->pin_count),
      .grid = NEW(float, design->width * design->height),
      .shares = NEW(float, 2 * design->pin_count),
   };

   for (int g = 0; g < design->group_count; g++)
      room[g] = 1;
   field_init(&s.field, design->width, design->height);
   timing_init(&s.timing, design);
   create_bodies(&s);

   for (int i = 0; i < STEPS; i++)
      step(&s, i, points);
   for (int g = 0; g < design->group_count; g++)
      points[g] = s.bodies[g].at;

   field_finish(&s.field);
   timing_finish(&s.timing);
   free(s.bodies);
   free(s.cells);
   free(s.cell_slopes);
   free(s.urgency);
   free(s.parents);
   free(s.grid);
   free(s.shares);
}
