// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The bin heap. It starts with each tile's first list chunk. Further chunks
 * follow upwards, and records come down from the top, so that neither's
 * addresses depend on how many warps the gateware has in flight.
 */

#include "binner.h"

#include <stdlib.h>
#include <string.h>

#define CHUNK_WORDS (TSR_LIST_CHUNK_ENTRIES + 1)
#define MAX_TILES   (TSR_MAX_TARGET_SIZE / TSR_TILE_WIDTH * (TSR_MAX_TARGET_SIZE / TSR_TILE_HEIGHT))

/* Only this much of a link is looked at: enough for the largest heap. */
#define LINK_MASK ((1u << 19) - 1)

struct tsr_model_binner {
   struct tsr_mem *mem;
   uint32_t heap;
   unsigned tiles_x, tiles_y;

   uint32_t chunks;           /* in use */
   uint32_t records;          /* the lowest one's offset, in bytes */
   uint32_t tails[MAX_TILES]; /* where each list's next entry goes, in words */
};

struct tsr_model_binner *
tsr_model_binner_create(struct tsr_mem *mem, const struct tsr_model_pass *pass)
{
   struct tsr_model_binner *binner = malloc(sizeof(*binner));

   if (!binner)
      abort();

   binner->mem = mem;
   binner->heap = pass->setup.heap & ~(TSR_PAGE_SIZE - 1);
   binner->tiles_x = tsr_model_tiles_x(pass);
   binner->tiles_y = tsr_model_tiles_y(pass);
   binner->chunks = binner->tiles_x * binner->tiles_y;
   binner->records = pass->setup.heap_pages * TSR_PAGE_SIZE;
   for (unsigned tile = 0; tile < binner->chunks; tile++)
      binner->tails[tile] = tile * CHUNK_WORDS;
   return binner;
}

void
tsr_model_binner_destroy(struct tsr_model_binner *binner)
{
   free(binner);
}

bool
tsr_model_binner_reserve(struct tsr_model_binner *binner, unsigned record_units, uint32_t *records)
{
   /* A warp has fewer primitives than a chunk has entries, so it fills at most one a tile. */
   uint32_t worst_chunks = binner->chunks + binner->tiles_x * binner->tiles_y;
   uint32_t size = record_units * TSR_RECORD_UNIT * TSR_WARP_THREADS;

   if (worst_chunks * TSR_LIST_CHUNK_BYTES + size > binner->records)
      return false;

   binner->records -= size;
   *records = binner->heap + binner->records;
   return true;
}

static void
put_word(struct tsr_model_binner *binner, uint32_t *tail, uint32_t word)
{
   tsr_mem_write(binner->mem, TSR_CLIENT_BINNER, binner->heap + *tail * sizeof(word), &word,
                 sizeof(word));
   ++*tail;
}

static void
append(struct tsr_model_binner *binner, uint32_t *tail, uint32_t entry)
{
   put_word(binner, tail, entry);
   if (*tail % CHUNK_WORDS == TSR_LIST_CHUNK_ENTRIES) {
      put_word(binner, tail, binner->chunks);
      *tail = binner->chunks++ * CHUNK_WORDS;
   }
}

void
tsr_model_binner_append(struct tsr_model_binner *binner, const struct tsr_model_warp *warp)
{
   for (unsigned thread = 0; thread < TSR_WARP_THREADS; thread++) {
      struct tsr_tile_bounds bounds;

      if (!(warp->live >> thread & 1) || !warp->b[thread])
         continue;

      tsr_tile_bounds_unpack(&warp->a[thread], &bounds);
      if (bounds.x1 >= binner->tiles_x)
         bounds.x1 = binner->tiles_x - 1;
      if (bounds.y1 >= binner->tiles_y)
         bounds.y1 = binner->tiles_y - 1;
      if (bounds.x0 > bounds.x1 || bounds.y0 > bounds.y1)
         continue;

      binner->mem->counters[TSR_COUNTER_PRIMITIVES]++;
      for (unsigned y = bounds.y0; y <= bounds.y1; y++) {
         for (unsigned x = bounds.x0; x <= bounds.x1; x++)
            append(binner, &binner->tails[y * binner->tiles_x + x], warp->b[thread]);
      }
   }
}

struct tsr_model_list
tsr_model_binner_list(const struct tsr_model_binner *binner, unsigned tile_x, unsigned tile_y)
{
   unsigned tile = tile_y * binner->tiles_x + tile_x;

   return (struct tsr_model_list){.next = tile * CHUNK_WORDS, .tail = binner->tails[tile]};
}

unsigned
tsr_model_binner_read(const struct tsr_model_binner *binner, struct tsr_model_list *list,
                      uint32_t entries[TSR_LIST_CHUNK_ENTRIES])
{
   uint32_t words[CHUNK_WORDS];
   uint32_t left = list->tail - list->next;
   unsigned count = left < CHUNK_WORDS ? left : CHUNK_WORDS;

   tsr_mem_read(binner->mem, TSR_CLIENT_LIST, binner->heap + list->next * sizeof(words[0]), words,
                count * sizeof(words[0]));

   if (count < CHUNK_WORDS) {
      list->next = list->tail;
   } else {
      /* A link must lead upwards and not past the tail, so a damaged list still ends. */
      uint32_t link = (words[--count] & LINK_MASK) * CHUNK_WORDS;

      if (link <= list->next || link > list->tail)
         tsr_mem_fault(binner->mem, TSR_FAULT_RECORD);
      list->next = link;
   }

   memcpy(entries, words, count * sizeof(words[0]));
   return binner->mem->fault ? 0 : count;
}
