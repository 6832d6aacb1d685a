/* SPDX-License-Identifier: MIT */
/* The general routing is the same everywhere, so one search back from the middle tile serves all. */

#include "lookahead.h"

#include <float.h>
#include <math.h>

#include "heap.h"

#define USUAL_LOAD 1.5f
#define UNKNOWN    FLT_MAX

static float *
part(struct price *price, bool delay)
{
   return delay ? &price->delay : &price->wire;
}

static void
search_back(struct lookahead *lookahead, const struct chip *chip, bool delay)
{
   int x = chip->width / 2 - 2, y = chip->height / 2 - 7;
   const uint32_t *first = &chip->first_wire[y * chip->width + x];
   struct heap heap = {NEW(struct waiting, chip->wire_count), 0};
   bool *done = NEW(bool, chip->wire_count);
   struct hop drivers[MOST_DRIVERS];

   /* A LUT's input has the most drivers of any inlet. */
   for (uint32_t w = first[0]; w < first[1]; w++) {
      if (chip->wires[w].kind == KIND_INLET && chip_drivers(chip, w, drivers) > 20)
         heap_push(&heap, 0, w);
   }

   while (heap.count) {
      struct waiting at = heap_pop(&heap);
      const struct wire *wire = &chip->wires[at.wire];
      int dx = wire->x - x, dy = wire->y - y, away = abs(dx) > abs(dy) ? abs(dx) : abs(dy);

      if (done[at.wire] || away > LOOKAHEAD_REACH + LONGEST_SPAN)
         continue;
      done[at.wire] = true;

      if (away <= LOOKAHEAD_REACH) {
         float *known =
            part(&lookahead->table[LOOKAHEAD_REACH + dy][LOOKAHEAD_REACH + dx][wire->kind], delay);

         *known = fminf(*known, at.rank);
      }

      for (int i = chip_drivers(chip, at.wire, drivers); i-- > 0;) {
         float cost =
            delay ? lookahead->hop_delays[drivers[i].timing] : lookahead->wire_costs[wire->kind];

         if (!done[drivers[i].wire] && chip->wires[drivers[i].wire].kind != KIND_INLET)
            heap_push(&heap, at.rank + cost, drivers[i].wire);
      }
   }
   free(heap.items);
   free(done);
}

/* A kind that was not met at some offset is given the least of those that were. */
static void
fill_gaps(struct price *kinds, bool delay)
{
   float least = UNKNOWN;

   for (int kind = 0; kind < MOST_KINDS; kind++)
      least = fminf(least, *part(&kinds[kind], delay));
   for (int kind = 0; kind < MOST_KINDS; kind++) {
      if (*part(&kinds[kind], delay) == UNKNOWN)
         *part(&kinds[kind], delay) = least;
   }
}

void
lookahead_init(struct lookahead *lookahead, const struct chip *chip)
{
   const int side = 2 * LOOKAHEAD_REACH + 1;

   for (int kind = 0; kind < MOST_KINDS; kind++) {
      lookahead->wire_costs[kind] = kind < KIND_TRACK                   ? 0.4f
                                    : chip->spans[kind] == LONGEST_SPAN ? 2.0f
                                    : chip->spans[kind] == 2            ? 1
                                                                        : 0.8f;
      for (int i = 0; i < side * side; i++)
         lookahead->table[i / side][i % side][kind] = (struct price){UNKNOWN, UNKNOWN};
   }
   for (int i = 0; i < MOST_TIMINGS; i++)
      lookahead->hop_delays[i] = chip->delays[i] + USUAL_LOAD * chip->delays_per_load[i];

   for (int delay = 0; delay < 2; delay++) {
      search_back(lookahead, chip, delay);
      for (int i = 0; i < side * side; i++)
         fill_gaps(lookahead->table[i / side][i % side], delay);

      *part(&lookahead->per_span, delay) =
         *part(&lookahead->table[LOOKAHEAD_REACH][0][KIND_OUTLET], delay) -
         *part(&lookahead->table[LOOKAHEAD_REACH][LONGEST_SPAN][KIND_OUTLET], delay);
   }
}
