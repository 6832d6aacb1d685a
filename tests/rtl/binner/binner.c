// SPDX-License-Identifier: MIT
/*
 * Makes passes of warps for the binner, and runs the model beside it. The model
 * bins each warp as it is reserved; the gateware has many in flight.
 */

#include "binner.h"

#include <stdio.h>
#include <string.h>

#include "tb.h"
#include "token.h"

#define RANDOM_PASSES 120
#define MAX_WARPS     256
#define MAX_ITEMS     (1 << 20)

/* The first passes measure rates, with calm ports. */
enum scene {
   MESH,
   CULLED,
   RANDOM
};

static struct {
   enum scene scene;
   struct tsr_model_pass pass;
   struct tsr_model_binner *binner;
   struct tsr_model_warp warps[MAX_WARPS];
   unsigned warp_count, units, damage;
   unsigned x, y; /* where the mesh has got to, in pixels */

   uint64_t items[MAX_ITEMS];
   unsigned item_count, items_seen;
} run;

static struct {
   unsigned passes, fulls, faults, links, errors;
} total;

static void
expect(bool ok, const char *what)
{
   if (!ok && total.errors++ < 8)
      printf("# pass %u: %s\n", total.passes, what);
}

static unsigned
tile_count(void)
{
   return tsr_model_tiles_x(&run.pass) * tsr_model_tiles_y(&run.pass);
}

/* A triangle 5 pixels across, a step along a strip that wanders over the target. */
static uint32_t
mesh_bounds(void)
{
   run.x += 2;
   if (tb_below(40) == 0) {
      run.x = tb_below(256);
      run.y = (run.y + 4) % 560;
   }
   return run.x / TSR_TILE_WIDTH | run.y / TSR_TILE_HEIGHT << 8 |
          (run.x + 4) / TSR_TILE_WIDTH << 16 | (run.y + 4) / TSR_TILE_HEIGHT << 24;
}

static uint32_t
random_bounds(void)
{
   unsigned x = tb_below(tsr_model_tiles_x(&run.pass) + 1);
   unsigned y = tb_below(tsr_model_tiles_y(&run.pass) + 1);

   switch (tb_below(200)) {
   case 0:
      return 0xffff0000;
   case 1 ... 10:
      return tb_random();
   case 11 ... 20:
      return tb_random() & 0x07070707;
   case 21 ... 100:
      return tb_random() & 0x01010101;
   default:
      return x | y << 8 | (x + tb_below(3)) << 16 | (y + tb_below(2)) << 24;
   }
}

static void
make_warp(struct tsr_model_warp *warp)
{
   warp->live = run.scene == RANDOM && tb_below(4) == 0 ? tb_random() : 0xffff;
   for (unsigned i = 0; i < TSR_WARP_THREADS; i++) {
      bool culled = run.scene == CULLED || (run.scene == RANDOM && tb_below(4) == 0);

      warp->a[i] = run.scene == RANDOM ? random_bounds() : mesh_bounds();
      warp->b[i] = culled ? 0 : 1u << tb_below(32) | (tb_below(4) ? tb_random() : 0);
   }
}

static void
make_random_pass(void)
{
   unsigned size = tb_below(12) ? 1 + tb_below(400) : TSR_MAX_TARGET_SIZE;

   run.pass.target.max_x = tb_below(3) ? tb_below(size) : size - 1;
   run.pass.target.max_y = tb_below(3) ? tb_below(size) : size - 1;
   run.warp_count = tb_below(size > 400 ? 16 : 60);
   run.units = tb_below(2) ? tb_below(64) : tb_below(3);
   run.damage = tb_below(4) == 0;

   /* Heaps range from too small for a warp to the largest. */
   unsigned least = (2 * tile_count() * TSR_LIST_CHUNK_BYTES + 256 * run.units) / TSR_PAGE_SIZE;

   run.pass.setup.heap_pages = least + tb_below(tb_below(2) ? 6 : 150);
   if (total.passes % 60 == 0)
      run.pass.setup.heap_pages = 16383 - tb_below(8192);
   run.pass.setup.heap = tb_random() & 0xdfffffff;
}

/* Returns false when there are no more. */
bool
binner_next_pass(unsigned *max_x, unsigned *max_y, unsigned *heap, unsigned *pages, unsigned *warps,
                 unsigned *units)
{
   run.scene = total.passes < RANDOM ? total.passes : RANDOM;
   run.pass = (struct tsr_model_pass){
      .target = {.max_x = 799, .max_y = 599},
      .setup = {.heap = 0x40100000, .heap_pages = 1024},
   };
   run.warp_count = MAX_WARPS;
   run.units = 8;
   if (run.scene == RANDOM)
      make_random_pass();
   for (unsigned i = 0; i < run.warp_count; i++)
      make_warp(&run.warps[i]);

   *max_x = run.pass.target.max_x;
   *max_y = run.pass.target.max_y;
   *heap = run.pass.setup.heap;
   *pages = run.pass.setup.heap_pages;
   *warps = run.warp_count;
   *units = run.units;
   return total.passes++ < RANDOM + RANDOM_PASSES;
}

void
binner_clear(void)
{
   /* A reset may have left the two memories apart. */
   for (unsigned page = 0; page < run.pass.setup.heap_pages; page++) {
      unsigned at = (run.pass.setup.heap / TSR_PAGE_SIZE + page) * TSR_PAGE_SIZE % TB_MEMORY_SIZE;

      memcpy(&tb_model_memory[at], &tb_rtl_memory[at], TSR_PAGE_SIZE);
   }

   tb_model_mem.fault = TSR_FAULT_NONE;
   tb_model_mem.counters[TSR_COUNTER_PRIMITIVES] = 0;
   tsr_model_binner_destroy(run.binner);
   run.binner = tsr_model_binner_create(&tb_model_mem, &run.pass);
}

void
binner_reserved(unsigned warp, unsigned records)
{
   uint32_t expected;

   if (!tsr_model_binner_reserve(run.binner, run.units, &expected)) {
      expect(false, "a warp was launched into a full heap");
      return;
   }
   expect(records == expected, "the record space differs");
   tsr_model_binner_append(run.binner, &run.warps[warp]);
}

void
binner_full(void)
{
   uint32_t records;

   total.fulls++;
   expect(!tsr_model_binner_reserve(run.binner, run.units, &records), "the heap was full early");
}

bool
binner_thread(unsigned warp, unsigned thread, unsigned *a, unsigned *b)
{
   *a = run.warps[warp].a[thread];
   *b = run.warps[warp].b[thread];
   return run.warps[warp].live >> thread & 1;
}

static void
add_item(enum token_kind kind, uint32_t entry)
{
   if (run.item_count < MAX_ITEMS && !tb_model_mem.fault)
      run.items[run.item_count++] = (uint64_t)kind << 32 | entry;
}

/* Points a chunk's link at itself, near itself, at the tail's neighbourhood or anywhere. */
static void
damage_link(struct tsr_model_list list)
{
   const unsigned words = TSR_LIST_CHUNK_ENTRIES + 1;
   uint32_t links[] = {list.next / words - 1 + tb_below(3), list.tail / words - 1 + tb_below(3),
                       tb_random()};

   tb_store((run.pass.setup.heap & ~(TSR_PAGE_SIZE - 1)) + 4 * (list.next + words - 1),
            &links[tb_below(3)], sizeof(links[0]));
}

static void
add_list(struct tsr_model_list list)
{
   uint32_t entries[TSR_LIST_CHUNK_ENTRIES];

   add_item(TOKEN_BEGIN, 0);
   for (unsigned count; (count = tsr_model_binner_read(run.binner, &list, entries));) {
      total.links += count == TSR_LIST_CHUNK_ENTRIES;
      for (unsigned i = 0; i < count; i++)
         add_item(TOKEN_QUAD, entries[i]);
   }
   add_item(TOKEN_END, 0);
}

/* The gateware has written its lists, and is about to read them. */
void
binner_lists_written(unsigned primitives)
{
   const unsigned across = tsr_model_tiles_x(&run.pass);

   expect(primitives == tb_model_mem.counters[TSR_COUNTER_PRIMITIVES], "the counter differs");
   expect(tb_same(run.pass.setup.heap & ~(TSR_PAGE_SIZE - 1),
                  run.pass.setup.heap_pages * TSR_PAGE_SIZE),
          "the heap differs");

   for (unsigned tile = 0; run.damage && tile < tile_count(); tile++) {
      if (tb_below(4) == 0)
         damage_link(tsr_model_binner_list(run.binner, tile % across, tile / across));
   }

   run.item_count = run.items_seen = 0;
   for (unsigned tile = 0; tile < tile_count(); tile++) {
      struct tsr_model_list list = tsr_model_binner_list(run.binner, tile % across, tile / across);

      if (list.next == list.tail)
         add_item(TOKEN_EMPTY, 0);
      else
         add_list(list);
   }
   add_item(TOKEN_DONE, 0);
}

void
binner_item(unsigned kind, unsigned entry)
{
   uint64_t item = (uint64_t)kind << 32 | (kind == TOKEN_QUAD ? entry : 0);

   /* The gateware may pass on the entries that come before a bad link in its chunk. */
   if (run.items_seen < run.item_count)
      expect(item == run.items[run.items_seen++], "an item differs");
   else
      expect(tb_model_mem.fault && kind == TOKEN_QUAD, "an item too many");
}

void
binner_fault(void)
{
   total.faults++;
   expect(tb_model_mem.fault == TSR_FAULT_RECORD, "only the gateware faults");
}

void
binner_report(void)
{
   printf("# %u full heaps, %u links, %u bad ones\n", total.fulls, total.links, total.faults);
   tb_check(!total.errors, "record space, full heaps, lists and faults match the model");
   tb_check(total.fulls && total.links && total.faults, "full heaps, links and bad links occurred");
}
