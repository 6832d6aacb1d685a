// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The tile unit. Quads are tested as they come, and those that survive wait
 * for their warp to fill. A warp holds one draw's quads, so running it before
 * another draw's first quad keeps late and early tests in order.
 */

#include "tile.h"

#include <stdlib.h>
#include <string.h>

#include "tile_image.h"
#include "tile_pixel.h"

#define WARP_QUADS   (TSR_WARP_THREADS / 4)
#define COUNTS_ALIGN 256

struct tsr_model_tile {
   struct tsr_model_core *core;
   struct tsr_model_image colour, zs;
   uint32_t counts_address, counts[TSR_QUERIES];

   unsigned x, y;
   bool open; /* the buffers are loaded or cleared, which waits for the first quad */

   /* The warp being filled. */
   const struct tsr_model_draw *draw;
   struct tsr_model_warp warp;
   struct {
      bool back;
      uint32_t z[4];
   } late[WARP_QUADS];
   unsigned count;

   unsigned passed; /* the pixels of the quad that was tested last */
};

struct tsr_model_tile *
tsr_model_tile_create(struct tsr_model_core *core, const struct tsr_model_pass *pass)
{
   const struct tsr_cmd_target *target = &pass->target;
   struct tsr_model_tile *tile = calloc(1, sizeof(*tile));

   if (!tile)
      abort();

   tile->core = core;
   tile->counts_address = pass->setup.counts & -COUNTS_ALIGN;
   tile->colour = (struct tsr_model_image){
      .mem = core->mem,
      .address = target->colour,
      .stride = target->colour_stride,
      .map_address = target->colour_map,
      .clear = pass->setup.clear_colour,
      .max_x = target->max_x,
      .max_y = target->max_y,
      .block = target->colour_layout == TSR_LAYOUT_BLOCK,
      .is_565 = target->colour_format == TSR_COLOUR_FORMAT_565,
   };
   tile->zs = (struct tsr_model_image){
      .mem = core->mem,
      .address = target->zs,
      .stride = target->zs_stride,
      .map_address = target->zs_map,
      .clear = pass->setup.clear_zs,
      .max_x = target->max_x,
      .max_y = target->max_y,
      .block = target->zs_layout == TSR_LAYOUT_BLOCK,
   };

   /* Colour that is not stored has no effect, so it is not loaded or blended either. */
   if (target->has_colour && pass->setup.colour_ops.store)
      tile->colour.ops = pass->setup.colour_ops;
   if (target->has_zs)
      tile->zs.ops = pass->setup.zs_ops;

   return tile;
}

static bool
writes_colour(const struct tsr_model_tile *tile, const struct tsr_fragment_state *state)
{
   return tile->colour.ops.store && state->blend.write_mask;
}

static unsigned
test(struct tsr_model_tile *tile, const struct tsr_zs_state *state, bool back, unsigned mask,
     const uint32_t z[4], unsigned x, unsigned y)
{
   mask = tsr_model_test_quad(state, back, mask, z, tsr_model_image_quad(&tile->zs, x, y),
                              &tile->zs.written);
   if (state->query)
      tile->counts[state->query] += __builtin_popcount(mask);
   tile->passed = mask;
   return mask;
}

void
tsr_model_tile_flush(struct tsr_model_tile *tile)
{
   struct tsr_model_warp *warp = &tile->warp;

   if (!tile->count)
      return;

   const struct tsr_fragment_state *state = &tile->draw->state;

   /* Unused quads do not run, but the core may read for them. */
   for (unsigned q = tile->count; q < WARP_QUADS; q++)
      warp->quad[q] = warp->quad[0];

   warp->run = (1u << 4 * tile->count) - 1;
   tsr_model_run_warp(tile->core, &tile->draw->context, warp);
   tile->core->mem->counters[TSR_COUNTER_FRAGMENT_WARPS]++;

   for (size_t q = 0; q < tile->count; q++) {
      unsigned x = warp->quad[q].x, y = warp->quad[q].y, mask = warp->live >> 4 * q & 15;

      if (state->zs.late) {
         const uint32_t *z = state->zs.shader_depth ? &warp->b[4 * q] : tile->late[q].z;

         mask = test(tile, &state->zs, tile->late[q].back, mask, z, x, y);
      }
      if (mask && writes_colour(tile, state)) {
         tsr_model_blend_quad(&state->blend, mask, &warp->a[4 * q],
                              tsr_model_image_quad(&tile->colour, x, y));
         tile->colour.written = true;
      }
   }

   tile->count = 0;
   warp->live = 0;
}

static inline void
add_quad(struct tsr_model_tile *tile, const struct tsr_model_quad *quad)
{
   const struct tsr_fragment_state *state = &quad->draw->state;
   unsigned mask = quad->mask;

   if (quad->draw != tile->draw) {
      tsr_model_tile_flush(tile);
      tile->draw = quad->draw;
   }

   if (state->zs.late) {
      tile->late[tile->count].back = quad->back;
      memcpy(tile->late[tile->count].z, quad->z, sizeof(quad->z));
   } else {
      mask = test(tile, &state->zs, quad->back, mask, quad->z, quad->x, quad->y);
      if (!mask || !writes_colour(tile, state))
         return;
   }

   tile->warp.quad[tile->count].x = quad->x;
   tile->warp.quad[tile->count].y = quad->y;
   tile->warp.quad[tile->count].coefs = quad->coefs;
   tile->warp.live |= mask << 4 * tile->count;
   if (++tile->count == WARP_QUADS)
      tsr_model_tile_flush(tile);
}

static struct tsr_observed_pixel
read_pixel(struct tsr_model_tile *tile, const struct tsr_model_quad *quad, unsigned thread)
{
   return (struct tsr_observed_pixel){
      .colour = tsr_model_image_quad(&tile->colour, quad->x, quad->y)[thread],
      .zs = tsr_model_image_quad(&tile->zs, quad->x, quad->y)[thread],
   };
}

/* Takes the quad through alone, so that all that happens meanwhile is its doing. */
static __attribute__((cold)) void
trace_quad(struct tsr_model_tile *tile, const struct tsr_model_quad *quad)
{
   struct tsr_observer *observer = tile->core->mem->observer;
   const unsigned thread = tsr_observer_thread(observer);

   tsr_model_tile_flush(tile);
   observer->fragment(observer, quad, read_pixel(tile, quad, thread));

   tile->warp.traced = true;
   add_quad(tile, quad);
   tsr_model_tile_flush(tile);
   tile->warp.traced = false;
   observer->outcome(observer, tile->passed >> thread & 1, read_pixel(tile, quad, thread));
}

void
tsr_model_tile_quad(struct tsr_model_tile *tile, const struct tsr_model_quad *quad)
{
   const struct tsr_observer *observer = tile->core->mem->observer;

   if (!tile->open) {
      tsr_model_image_open(&tile->zs, tile->x, tile->y);
      tsr_model_image_open(&tile->colour, tile->x, tile->y);
      tile->open = true;
   }

   if (observer && observer->fragment && quad->x == observer->x / 2 && quad->y == observer->y / 2 &&
       quad->mask >> tsr_observer_thread(observer) & 1)
      trace_quad(tile, quad);
   else
      add_quad(tile, quad);
}

void
tsr_model_tile_begin(struct tsr_model_tile *tile, unsigned tile_x, unsigned tile_y)
{
   tile->x = tile_x;
   tile->y = tile_y;
}

void
tsr_model_tile_end(struct tsr_model_tile *tile)
{
   struct tsr_observer *observer = tile->core->mem->observer;

   tsr_model_tile_flush(tile);
   if (tile->open && observer && observer->tile)
      observer->tile(observer, tile->x, tile->y, &tile->zs);
   tsr_model_image_close(&tile->colour, tile->x, tile->y);
   tsr_model_image_close(&tile->zs, tile->x, tile->y);
   tile->open = false;
}

void
tsr_model_tile_empty(struct tsr_model_tile *tile, unsigned tile_x, unsigned tile_y)
{
   tsr_model_tile_begin(tile, tile_x, tile_y);
   tsr_model_tile_end(tile);
}

void
tsr_model_tile_done(struct tsr_model_tile *tile)
{
   for (unsigned i = 0; i < TSR_QUERIES && tile->counts_address; i++) {
      uint32_t count = 0, address = tile->counts_address + i * sizeof(count);

      if (tile->counts[i]) {
         tsr_mem_read(tile->core->mem, TSR_CLIENT_TILE_LOAD, address, &count, sizeof(count));
         count += tile->counts[i];
         tsr_mem_write(tile->core->mem, TSR_CLIENT_TILE_STORE, address, &count, sizeof(count));
      }
   }
   free(tile);
}
