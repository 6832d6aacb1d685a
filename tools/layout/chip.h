/* SPDX-License-Identifier: MIT */
/* The device's wires and switches, as flat arrays that a search can cross quickly. */

#pragma once

#include <stdio.h>

#include "chipdb.h"
#include "design.h"

#define NO_WIRE      UINT32_MAX
#define MOST_TIMINGS 256
#define MOST_DRIVERS 256

/* Kinds of wire. Those from KIND_TRACK up are the general routing, one for each name. */
enum {
   KIND_INLET,  /* leads only to a cell's inputs */
   KIND_OUTLET, /* leads from a cell's output to a track */
   KIND_TRACK,
};

#define MOST_KINDS 128

struct hop {
   uint32_t wire : 22;
   uint32_t timing : 8;
   uint32_t swaps : 2; /* what a LUT must allow for this hop to enter it */
};

struct wire {
   uint32_t first_hop;
   uint8_t onward, hops; /* the first `onward` hops are those that do not enter an inlet */
   uint8_t kind;
   uint8_t x, y;
};

struct chip {
   const struct db_chip *db;
   int width, height;
   uint32_t *first_wire; /* by tile */
   uint8_t *timing_of;   /* by the database's number for it */

   uint32_t wire_count;
   struct wire *wires;
   struct hop *hops;

   int kind_count;
   int spans[MOST_KINDS]; /* in tiles */
   float delays[MOST_TIMINGS], delays_per_load[MOST_TIMINGS];
};

/* With the timing of a plain -8 part. */
void chip_load(struct chip *chip, const char *path);

/* By nextpnr's name for it, or NO_WIRE. */
uint32_t chip_find_wire(const struct chip *chip, const char *name);

/* The hops that enter a wire, each holding the wire that it leaves. */
int chip_drivers(const struct chip *chip, uint32_t wire, struct hop drivers[MOST_DRIVERS]);

/* Prints nextpnr's name for the switch between two wires. */
void chip_print_switch(const struct chip *chip, uint32_t from, uint32_t to, FILE *out);
