/* SPDX-License-Identifier: MIT */
/* Which cell is in each slot, and the rules on what may share a tile. */

#pragma once

#include "design.h"

#define NO_CELL (-1)

struct tile {
   int cells[LOGIC_PLANES][TILE_SLOTS]; /* a block is in cells[0][0] */
   float load[LOGIC_PLANES];            /* the room of those cells */
   uint16_t tile_set, slice_sets[TILE_SLOTS / 2];
   uint8_t ffs; /* a bit for each slot that is taken */
};

struct slots {
   struct design *design;
   const float *room; /* by group */
   struct tile *tiles;
};

void slots_init(struct slots *slots, struct design *design, const float *room);

/* The cell in a slot that exists. */
static inline int *
slots_at(const struct slots *slots, enum plane plane, int tile, int z)
{
   return &slots->tiles[tile].cells[plane == PLANE_FF][z];
}

static inline bool
slots_exist(const struct design *design, enum plane plane, int x, int y, int z)
{
   return x >= 0 && x < design->width && y >= 0 && y < design->height && z >= 0 &&
          z < design->slots[plane][tile_at(design, x, y)];
}

/* Puts a group that has no slots there, if that is legal. */
bool slots_take(struct slots *slots, struct group *group, int x, int y, int z);
void slots_leave(struct slots *slots, const struct group *group);
