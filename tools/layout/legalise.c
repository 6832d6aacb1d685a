/* SPDX-License-Identifier: MIT */
/* From points to slots: the groups that are hardest to fit choose first. */

#include <err.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "place.h"

/* In tiles of distance, what it costs to start a tile or a slice for a
 * flip-flop's control signals. Others are then shut out of it.
 */
#define NEW_TILE_COST  1.5f
#define NEW_SLICE_COST 0.5f

static float
squared_distance(const struct design *design, struct point from, int tile)
{
   int x = tile % design->width, y = tile / design->width;

   return (from.x - x) * (from.x - x) + (from.y - y) * (from.y - y);
}

/* Exchanges the sites of two blocks, or of a block and a gap, while that helps. */
void
assign_sites(const struct design *design, enum plane plane, struct point *points)
{
   int *sites = NEW(int, design->width * design->height), site_count = 0;
   int *blocks = NEW(int, design->group_count), count = 0;

   for (int tile = 0; tile < design->width * design->height; tile++) {
      if (design->slots[plane][tile])
         sites[site_count++] = tile;
   }
   for (int g = 0; g < design->group_count; g++) {
      if (group_plane(design, &design->groups[g]) == plane)
         blocks[count++] = g;
   }
   if (count > site_count) {
      errx(EXIT_FAILURE, "the design has %d %s, and the device %d", count,
           plane == PLANE_RAM ? "block RAMs" : "multipliers", site_count);
   }

   for (bool improved = true; improved;) {
      improved = false;
      for (int i = 0; i < count; i++) {
         for (int j = i + 1; j < site_count; j++) {
            int mine = sites[i], theirs = sites[j];
            float gain = squared_distance(design, points[blocks[i]], mine) -
                         squared_distance(design, points[blocks[i]], theirs);

            if (j < count) {
               gain += squared_distance(design, points[blocks[j]], theirs) -
                       squared_distance(design, points[blocks[j]], mine);
            }
            if (gain > 0.01f) {
               sites[i] = theirs;
               sites[j] = mine;
               improved = true;
            }
         }
      }
   }

   for (int i = 0; i < count; i++) {
      int x = sites[i] % design->width, y = sites[i] / design->width;

      points[blocks[i]] = (struct point){x, y};
   }
   free(sites);
   free(blocks);
}

struct choice {
   float cost;
   int x, y, z;
};

static void
consider(struct slots *slots, struct group *group, struct point point, int x, int y,
         struct choice *best)
{
   const struct design *design = slots->design;

   if (!slots_exist(design, group_plane(design, group), x, y, 0))
      return;

   const struct tile *tile = &slots->tiles[tile_at(design, x, y)];
   bool has_ff = design->cells[group->first + group->count - 1].plane == PLANE_FF;

   for (int z = 0; z < TILE_SLOTS; z++) {
      float cost = fabsf(point.x - x) + fabsf(point.y - y);

      if (has_ff && !tile->ffs)
         cost += NEW_TILE_COST;
      if (has_ff && !(tile->ffs >> (z ^ 1) & 1))
         cost += NEW_SLICE_COST;

      if (cost < best->cost && slots_take(slots, group, x, y, z)) {
         slots_leave(slots, group);
         *best = (struct choice){cost, x, y, z};
      }
   }
}

static void
seat(struct slots *slots, struct group *group, struct point point)
{
   int x = lrintf(point.x), y = lrintf(point.y);
   int furthest = slots->design->width + slots->design->height;
   struct choice best = {FLT_MAX, 0, 0, 0};

   for (int radius = 0; radius < best.cost + 1 && radius < furthest; radius++) {
      for (int dx = -radius; dx <= radius; dx++) {
         int dy = radius - abs(dx);

         consider(slots, group, point, x + dx, y + dy, &best);
         if (dy)
            consider(slots, group, point, x + dx, y - dy, &best);
      }
   }

   if (best.cost == FLT_MAX)
      errx(EXIT_FAILURE, "the device is too full: there is no room for %d more cells",
           group->count);
   slots_take(slots, group, best.x, best.y, best.z);
}

static int
compare_difficulty(const void *a, const void *b, void *context)
{
   const struct design *design = context;
   int g = *(const int *)a, h = *(const int *)b;
   int larger = design->groups[h].count - design->groups[g].count;
   int set = design->cells[design->groups[h].first + design->groups[h].count - 1].tile_set -
             design->cells[design->groups[g].first + design->groups[g].count - 1].tile_set;

   return larger ? larger : set ? set : g - h;
}

void
legalise(struct slots *slots, const struct point *points)
{
   struct design *design = slots->design;
   int *order = NEW(int, design->group_count);

   for (int g = 0; g < design->group_count; g++)
      order[g] = g;
   qsort_r(order, design->group_count, sizeof(*order), compare_difficulty, design);

   for (int i = 0; i < design->group_count; i++) {
      if (design->groups[order[i]].freedom != FIXED)
         seat(slots, &design->groups[order[i]], points[order[i]]);
   }
   free(order);
}
