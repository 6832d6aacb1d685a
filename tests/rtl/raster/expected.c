// SPDX-License-Identifier: MIT
/* Stands in for the model's tile unit and core, and notes the tokens that it gets. */

#include "expected.h"

#include <assert.h>
#include <string.h>

#include "tb.h"
#include "tile.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct expected expected;

static unsigned cursor; /* the item that the model has got to */

const uint8_t *
expected_record(const struct item *item, unsigned *size)
{
   struct tsr_list_entry entry;

   tsr_list_entry_unpack(&item->entry, &entry);
   *size = entry.units * TSR_RECORD_UNIT;
   return &tb_model_memory[entry.address * TSR_RECORD_UNIT % TB_MEMORY_SIZE];
}

static void
add_item(enum token_kind kind, uint32_t entry)
{
   struct item *item = &expected.items[expected.item_count++];
   unsigned size = 0;

   assert(expected.item_count <= COUNT(expected.items));
   *item = (struct item){.kind = kind, .entry = entry};
   if (item != expected.items) {
      expected_record(item - 1, &size);
      item->position = item[-1].position + size / 8;
   }
}

static void
add_token(struct token token)
{
   assert(expected.token_count < COUNT(expected.tokens));
   token.item = cursor;
   if (!tb_model_mem.fault)
      expected.tokens[expected.token_count++] = token;
}

static void
add_marker(enum token_kind kind, unsigned tile_x, unsigned tile_y)
{
   while (expected.items[cursor].kind == TOKEN_QUAD)
      cursor++;
   add_token((struct token){
      .kind = kind, .x = tile_x * TSR_TILE_WIDTH / 2, .y = tile_y * TSR_TILE_HEIGHT / 2});
   cursor++;
}

void
tsr_model_load_context(struct tsr_mem *mem, const struct tsr_shader *shader,
                       struct tsr_model_context *context)
{
   (void)mem;
   context->shader = *shader;
}

struct tsr_model_tile *
tsr_model_tile_create(struct tsr_model_core *core, const struct tsr_model_pass *pass)
{
   (void)core, (void)pass;
   return NULL;
}

void
tsr_model_tile_empty(struct tsr_model_tile *tile, unsigned tile_x, unsigned tile_y)
{
   (void)tile;
   add_marker(TOKEN_EMPTY, tile_x, tile_y);
}

void
tsr_model_tile_begin(struct tsr_model_tile *tile, unsigned tile_x, unsigned tile_y)
{
   (void)tile;
   add_marker(TOKEN_BEGIN, tile_x, tile_y);
}

void
tsr_model_tile_quad(struct tsr_model_tile *tile, const struct tsr_model_quad *quad)
{
   struct token token = {
      .kind = TOKEN_QUAD, .x = quad->x, .y = quad->y, .mask = quad->mask, .back = quad->back};

   /* Records are random enough to be known by their coefficients. */
   for (unsigned size;; cursor++) {
      const uint8_t *record = expected_record(&expected.items[cursor], &size);

      assert(expected.items[cursor].kind == TOKEN_QUAD);
      if (!memcmp(record + 8, quad->coefs + 2, size - 8))
         break;
   }

   (void)tile;
   memcpy(token.z, quad->z, sizeof(token.z));
   memcpy(token.corner, quad->coefs, sizeof(token.corner));
   add_token(token);
}

void
tsr_model_tile_flush(struct tsr_model_tile *tile)
{
   (void)tile;
}

void
tsr_model_tile_end(struct tsr_model_tile *tile)
{
   const struct token *begin = &expected.tokens[expected.token_count - 1];

   (void)tile;
   while (begin->kind != TOKEN_BEGIN)
      begin--;
   add_marker(TOKEN_END, begin->x * 2 / TSR_TILE_WIDTH, begin->y * 2 / TSR_TILE_HEIGHT);
}

void
tsr_model_tile_done(struct tsr_model_tile *tile)
{
   (void)tile;
   add_marker(TOKEN_DONE, 0, 0);
}

void
expected_make(const struct tsr_model_pass *pass, const struct tsr_model_binner *binner)
{
   const unsigned across = tsr_model_tiles_x(pass);
   struct tsr_model_core core = {.mem = &tb_model_mem};
   uint32_t entries[TSR_LIST_CHUNK_ENTRIES];

   cursor = expected.item_count = expected.token_count = 0;
   for (unsigned tile = 0; tile < across * tsr_model_tiles_y(pass); tile++) {
      struct tsr_model_list list = tsr_model_binner_list(binner, tile % across, tile / across);

      if (list.next == list.tail) {
         add_item(TOKEN_EMPTY, 0);
         continue;
      }
      add_item(TOKEN_BEGIN, 0);
      for (unsigned count; (count = tsr_model_binner_read(binner, &list, entries));) {
         for (unsigned i = 0; i < count; i++)
            add_item(TOKEN_QUAD, entries[i]);
      }
      add_item(TOKEN_END, 0);
   }
   add_item(TOKEN_DONE, 0);

   tsr_model_render_tiles(&core, pass, binner);
   expected.fault = tb_model_mem.fault;
   tb_model_mem.fault = TSR_FAULT_NONE;
}
