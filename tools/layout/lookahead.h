/* SPDX-License-Identifier: MIT */
/* What wires cost, and what it costs at least to go on from each kind to a tile near or far. */

#pragma once

#include <stdlib.h>

#include "chip.h"

#define LOOKAHEAD_REACH 14
#define LONGEST_SPAN    6

struct price {
   float wire, delay;
};

struct lookahead {
   float wire_costs[MOST_KINDS];
   float hop_delays[MOST_TIMINGS]; /* with a usual load */
   struct price per_span;          /* beyond the table */
   struct price table[2 * LOOKAHEAD_REACH + 1][2 * LOOKAHEAD_REACH + 1][MOST_KINDS];
};

void lookahead_init(struct lookahead *lookahead, const struct chip *chip);

/* Brings a distance within the table by whole spans, and counts them. */
static inline int
lookahead_fold(int distance, int *spans)
{
   int beyond = abs(distance) - LOOKAHEAD_REACH;
   int count = beyond > 0 ? (beyond + LONGEST_SPAN - 1) / LONGEST_SPAN : 0;

   *spans += count;
   return LOOKAHEAD_REACH + distance - (distance > 0 ? count : -count) * LONGEST_SPAN;
}

/* From a wire at this offset from the tile, with wire and delay weighed as `weights` says. */
static inline float
lookahead_cost(const struct lookahead *lookahead, int kind, int dx, int dy, struct price weights)
{
   int spans = 0, column = lookahead_fold(dx, &spans), row = lookahead_fold(dy, &spans);
   struct price near = lookahead->table[row][column][kind];

   return (near.wire + spans * lookahead->per_span.wire) * weights.wire +
          (near.delay + spans * lookahead->per_span.delay) * weights.delay;
}
