/* SPDX-License-Identifier: MIT */

#include "slots.h"

#include <string.h>

void
slots_init(struct slots *slots, struct design *design, const float *room)
{
   *slots = (struct slots){design, room, NEW(struct tile, design->width * design->height)};

   for (int tile = 0; tile < design->width * design->height; tile++)
      memset(slots->tiles[tile].cells, NO_CELL, sizeof(slots->tiles[tile].cells));
}

/* A group's own cells agree with one another: nextpnr's packer saw to that. */
static bool
fits(const struct slots *slots, const struct cell *cell, int x, int y, int z)
{
   if (!slots_exist(slots->design, cell->plane, x, y, z))
      return false;

   int index = tile_at(slots->design, x, y);
   const struct tile *tile = &slots->tiles[index];

   if (*slots_at(slots, cell->plane, index, z) != NO_CELL)
      return false;
   if (cell->plane != PLANE_FF || !tile->ffs)
      return true;
   return tile->tile_set == cell->tile_set &&
          (!(tile->ffs >> (z ^ 1) & 1) || tile->slice_sets[z / 2] == cell->slice_set);
}

static void
mark(struct slots *slots, const struct group *group, bool present)
{
   for (int c = group->first; c < group->first + group->count; c++) {
      const struct cell *cell = &slots->design->cells[c];
      int index = tile_at(slots->design, group->x + cell->dx, group->y), z = group->z + cell->dz;
      struct tile *tile = &slots->tiles[index];

      if (cell->plane == PLANE_NONE)
         continue;

      *slots_at(slots, cell->plane, index, z) = present ? c : NO_CELL;
      if (cell->plane < LOGIC_PLANES)
         tile->load[cell->plane] += present ? slots->room[cell->group] : -slots->room[cell->group];
      if (cell->plane == PLANE_FF) {
         tile->ffs ^= 1 << z;
         tile->tile_set = cell->tile_set;
         tile->slice_sets[z / 2] = cell->slice_set;
      }
   }
}

bool
slots_take(struct slots *slots, struct group *group, int x, int y, int z)
{
   if (group->freedom == ALIGNED && z != 0)
      return false;

   for (int c = group->first; c < group->first + group->count; c++) {
      const struct cell *cell = &slots->design->cells[c];

      if (cell->plane != PLANE_NONE && !fits(slots, cell, x + cell->dx, y, z + cell->dz))
         return false;
   }

   group->x = x;
   group->y = y;
   group->z = z;
   mark(slots, group, true);
   return true;
}

void
slots_leave(struct slots *slots, const struct group *group)
{
   mark(slots, group, false);
}
