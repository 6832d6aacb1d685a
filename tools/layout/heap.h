/* SPDX-License-Identifier: MIT */
/* A queue of wires, cheapest first. It is inline because a search spends its time here. */

#pragma once

#include <stdint.h>

struct waiting {
   float rank;
   uint32_t wire;
};

struct heap {
   struct waiting *items; /* the caller makes room for all that it will push */
   uint32_t count;
};

static inline void
heap_push(struct heap *heap, float rank, uint32_t wire)
{
   uint32_t i = heap->count++;

   for (; i && heap->items[(i - 1) / 2].rank > rank; i = (i - 1) / 2)
      heap->items[i] = heap->items[(i - 1) / 2];
   heap->items[i] = (struct waiting){rank, wire};
}

static inline struct waiting
heap_pop(struct heap *heap)
{
   struct waiting first = heap->items[0], last = heap->items[--heap->count];
   uint32_t i = 0;

   for (uint32_t child = 1; child < heap->count; i = child, child = 2 * i + 1) {
      child += heap->items[child + 1].rank < heap->items[child].rank;
      if (heap->items[child].rank >= last.rank)
         break;
      heap->items[i] = heap->items[child];
   }
   heap->items[i] = last;
   return first;
}
