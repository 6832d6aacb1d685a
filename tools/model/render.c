// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The tile half of a pass: follows each tile's list, fetches the records and
 * their states, and feeds the rasteriser. It keeps more of both than the
 * gateware has room for, which changes how full warps are but no pixel.
 */

#include <stdlib.h>

#include "binner.h"
#include "raster.h"

#define DRAWS 16

#define UNIT_WORDS   (TSR_RECORD_UNIT / 4)
#define HEAD_WORDS   (TSR_RECORD_BYTES / 4)
#define HEAD_CORNERS 4
#define TAIL_WORDS   (TSR_MAX_POLYGON_VERTICES - HEAD_CORNERS)
#define COEF_WORDS   256 /* that a shader can reach */
#define RING_WORDS   16384

#define STATE_ALIGN 64
#define HEAP_REGION 0xc0000000u

struct render {
   struct tsr_mem *mem;
   const struct tsr_model_pass *pass;
   struct tsr_model_tile *tile;

   unsigned draw_count;
   uint32_t draw_addresses[DRAWS];
   struct tsr_model_draw draws[DRAWS];

   unsigned ring_used;
   uint32_t ring[RING_WORDS];
};

static const struct tsr_model_draw *
get_draw(struct render *render, uint32_t address)
{
   uint32_t words[TSR_FRAGMENT_STATE_BYTES / 4];

   for (unsigned i = render->draw_count; i--;) {
      if (render->draw_addresses[i] == address)
         return &render->draws[i];
   }

   if (render->draw_count == DRAWS) {
      tsr_model_tile_flush(render->tile);
      render->draw_count = 0;
   }

   struct tsr_model_draw *draw = &render->draws[render->draw_count];

   tsr_mem_read(render->mem, TSR_CLIENT_STATE, address, words, sizeof(words));
   if (!tsr_fragment_state_unpack(words, &draw->state))
      tsr_mem_fault(render->mem, TSR_FAULT_STATE);
   if (render->mem->fault)
      return NULL;

   tsr_model_load_context(render->mem, &draw->state.shader, &draw->context);
   render->draw_addresses[render->draw_count++] = address;
   return draw;
}

/* Returns false if the record has more vertices than it has room for. */
static bool
get_polygon(const struct tsr_record *record, const uint32_t *words, unsigned size,
            struct tsr_model_polygon *polygon)
{
   *polygon = (struct tsr_model_polygon){
      .vertices = {record->v0, record->v1, record->v2, record->v3},
      .count = 3 + record->extra_vertices,
      .negative = record->negative,
      .z = tsr_float_bits(record->z),
      .dzdx = tsr_float_bits(record->dzdx),
      .dzdy = tsr_float_bits(record->dzdy),
   };

   if (polygon->count > (size < HEAD_WORDS + TAIL_WORDS ? HEAD_CORNERS : TSR_MAX_POLYGON_VERTICES))
      return false;

   for (unsigned i = HEAD_CORNERS; i < polygon->count; i++)
      tsr_vertex_unpack(&words[size - TAIL_WORDS + i - HEAD_CORNERS], &polygon->vertices[i]);
   return true;
}

/* The float 4096 + coordinate / 16. */
static uint32_t
coordinate_coef(uint32_t coordinate)
{
   return tsr_float_bits(TSR_PIXEL_BIAS - TSR_GUARD_BAND) | coordinate << 7;
}

static struct tsr_model_box
intersect(struct tsr_model_box a, struct tsr_model_box b)
{
   return (struct tsr_model_box){
      .x0 = a.x0 > b.x0 ? a.x0 : b.x0,
      .y0 = a.y0 > b.y0 ? a.y0 : b.y0,
      .x1 = a.x1 < b.x1 ? a.x1 : b.x1,
      .y1 = a.y1 < b.y1 ? a.y1 : b.y1,
   };
}

static void
draw_primitive(struct render *render, uint32_t entry_word, struct tsr_model_box window)
{
   struct tsr_mem *mem = render->mem;
   struct tsr_model_polygon polygon;
   struct tsr_list_entry entry;
   struct tsr_record record;

   if (render->ring_used + COEF_WORDS > RING_WORDS) {
      tsr_model_tile_flush(render->tile);
      render->ring_used = 0;
   }

   tsr_list_entry_unpack(&entry_word, &entry);

   uint32_t *words = &render->ring[render->ring_used];
   uint32_t address = (render->pass->setup.heap & HEAP_REGION) | entry.address * TSR_RECORD_UNIT;
   unsigned size = entry.units * UNIT_WORDS;

   if (size < HEAD_WORDS) {
      tsr_mem_fault(mem, TSR_FAULT_RECORD);
      return;
   }

   tsr_mem_read(mem, TSR_CLIENT_RECORD, address, words, size * sizeof(words[0]));
   tsr_record_unpack(words, &record);
   if (!get_polygon(&record, words, size, &polygon)) {
      tsr_mem_fault(mem, TSR_FAULT_RECORD);
      return;
   }

   struct tsr_model_quad quad = {
      .back = record.back,
      .draw = get_draw(render, record.state * STATE_ALIGN),
      .coefs = words,
   };

   if (mem->fault)
      return;

   const struct tsr_raster_state *state = &quad.draw->state.raster;
   struct tsr_model_box scissor = {(int)state->min_x, (int)state->min_y, (int)state->max_x,
                                   (int)state->max_y};

   words[0] = coordinate_coef(record.v0.x);
   words[1] = coordinate_coef(record.v0.y);
   polygon.bottom_edge = state->bottom_edge;
   render->ring_used += size;
   mem->counters[TSR_COUNTER_QUADS] +=
      tsr_model_rasterise(render->tile, &polygon, intersect(window, scissor), &quad);
}

static void
draw_tile(struct render *render, const struct tsr_model_binner *binner, unsigned tile_x,
          unsigned tile_y)
{
   struct tsr_model_list list = tsr_model_binner_list(binner, tile_x, tile_y);
   uint32_t entries[TSR_LIST_CHUNK_ENTRIES];

   if (list.next == list.tail) {
      tsr_model_tile_empty(render->tile, tile_x, tile_y);
      return;
   }

   const struct tsr_cmd_target *target = &render->pass->target;
   int x = (int)tile_x * TSR_TILE_WIDTH, y = (int)tile_y * TSR_TILE_HEIGHT;
   struct tsr_model_box window =
      intersect((struct tsr_model_box){x, y, x + TSR_TILE_WIDTH - 1, y + TSR_TILE_HEIGHT - 1},
                (struct tsr_model_box){0, 0, (int)target->max_x, (int)target->max_y});

   tsr_model_tile_begin(render->tile, tile_x, tile_y);
   for (unsigned count; (count = tsr_model_binner_read(binner, &list, entries));) {
      for (unsigned i = 0; i < count && !render->mem->fault; i++)
         draw_primitive(render, entries[i], window);
   }
   tsr_model_tile_end(render->tile);
   render->ring_used = 0;
}

void
tsr_model_render_tiles(struct tsr_model_core *core, const struct tsr_model_pass *pass,
                       const struct tsr_model_binner *binner)
{
   struct render *render = calloc(1, sizeof(*render));

   if (!render)
      abort();

   render->mem = core->mem;
   render->pass = pass;
   render->tile = tsr_model_tile_create(core, pass);

   for (unsigned y = 0; y < tsr_model_tiles_y(pass); y++) {
      for (unsigned x = 0; x < tsr_model_tiles_x(pass) && !core->mem->fault; x++)
         draw_tile(render, binner, x, y);
   }

   tsr_model_tile_done(render->tile);
   free(render);
}
