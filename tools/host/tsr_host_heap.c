// SPDX-License-Identifier: MIT

#include "tsr_host_heap.h"

#include <stdlib.h>

/* Holes are in rising order, and no two touch. */
struct tsr_host_hole {
   struct tsr_host_hole *next;
   uint32_t start, end;
};

static void
unlink_hole(struct tsr_host_hole **link)
{
   struct tsr_host_hole *hole = *link;

   *link = hole->next;
   free(hole);
}

uint32_t
tsr_host_heap_take(struct tsr_host_heap *heap, uint32_t size)
{
   for (struct tsr_host_hole **link = &heap->holes; *link; link = &(*link)->next) {
      struct tsr_host_hole *hole = *link;
      uint32_t start = hole->start;

      if (hole->end - start >= size) {
         hole->start += size;
         if (hole->start == hole->end)
            unlink_hole(link);
         return start;
      }
   }
   return 0;
}

void
tsr_host_heap_give(struct tsr_host_heap *heap, uint32_t start, uint32_t size)
{
   struct tsr_host_hole **link = &heap->holes;
   struct tsr_host_hole merged = {.start = start, .end = start + size};

   while (*link && (*link)->end < merged.start)
      link = &(*link)->next;

   while (*link && (*link)->start <= merged.end) {
      if ((*link)->start < merged.start)
         merged.start = (*link)->start;
      if ((*link)->end > merged.end)
         merged.end = (*link)->end;
      unlink_hole(link);
   }

   merged.next = *link;
   *link = malloc(sizeof(merged));
   if (!*link)
      abort();
   **link = merged;
}

void
tsr_host_heap_finish(struct tsr_host_heap *heap)
{
   while (heap->holes)
      unlink_hole(&heap->holes);
}
