/* SPDX-License-Identifier: MIT */
/*
 * A packed netlist and the sites that it may take, as the placer and the router
 * see them. nextpnr_hook.py writes the file. Distances are in tiles, and times
 * in nanoseconds.
 */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each kind of site is a plane, in which a tile has up to TILE_SLOTS slots. */
enum plane {
   PLANE_LUT,
   PLANE_FF,
   PLANE_RAM,
   PLANE_MULT,
   PLANES,
   PLANE_NONE = PLANES, /* a cell that rides with its group, and takes no slot */
};

#define LOGIC_PLANES 2
#define TILE_SLOTS   8

/* Which of a LUT's inputs the router may exchange. */
enum swaps {
   SWAPS_NONE,
   SWAPS_IN_PAIRS,
   SWAPS_ANY
};

struct cell {
   enum plane plane;
   enum swaps swaps;
   int group;
   int dx, dz; /* from the group's origin */

   /* Flip-flops share a tile only if their tile_set (clock and reset) is equal,
    * and a slice of two slots only if their slice_set (enable) is.
    */
   int tile_set, slice_set;
};

enum freedom {
   FREE,    /* may take any slot */
   ALIGNED, /* starts at a tile's first slot: a carry chain, a LUT RAM */
   FIXED,
};

/* Cells that move as one. They are consecutive, and the first is the origin. */
struct group {
   int first, count;
   enum freedom freedom;
   int x, y, z;
};

enum role {
   ROLE_NONE,
   ROLE_THROUGH, /* the cell's delay is that of its input pin plus its output pin's */
   ROLE_CLOCKED, /* a driver's time is its clock to output, a sink's its deadline */
};

struct pin {
   int cell, net;
   enum role role;
   float time;
   bool direct; /* reached by a wire of its own: a carry, or a LUT's own flip-flop */
};

/* A net's pins are consecutive, and the first drives it. */
struct net {
   int first, count;
};

struct design {
   int width, height;
   uint8_t *slots[PLANES]; /* by tile */
   float period;           /* of the main clock */

   int group_count, cell_count, net_count, pin_count;
   struct group *groups;
   struct cell *cells;
   struct net *nets;
   struct pin *pins;
};

struct point {
   float x, y;
};

void design_read(struct design *design, const char *path);

/* Zeroed memory, or an exit. */
void *allocate(size_t count, size_t size);
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))

static inline int
tile_at(const struct design *design, int x, int y)
{
   return y * design->width + x;
}

static inline enum plane
group_plane(const struct design *design, const struct group *group)
{
   return design->cells[group->first].plane;
}

static inline bool
is_block(enum plane plane)
{
   return plane == PLANE_RAM || plane == PLANE_MULT;
}

static inline uint32_t
random_bits(uint64_t *state)
{
   *state = *state * 6364136223846793005u + 1442695040888963407u;
   return *state >> 32;
}

static inline int
random_below(uint64_t *state, int limit)
{
   return (uint64_t)random_bits(state) * limit >> 32;
}

static inline float
random_unit(uint64_t *state)
{
   return (random_bits(state) >> 8) * 0x1p-24f;
}
