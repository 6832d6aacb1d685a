// SPDX-License-Identifier: MIT
/*
 * The model's loads, stores and clear maps against a picture kept here, pixel
 * by pixel. Each image goes through a series of passes, so that one pass's map
 * and padding are the next one's input.
 */

#include <math.h>
#include <string.h>

#include "tb.h"
#include "tile.h"

#define MAX_WIDTH  (3 * TSR_TILE_WIDTH)
#define MAX_HEIGHT (3 * TSR_TILE_HEIGHT)
#define MAP        0x100
#define IMAGE      0x1000
#define SPAN       0x20000

struct image {
   unsigned width, height, stride, address;
   bool depth, block, is_565;
   uint32_t picture[MAX_HEIGHT][MAX_WIDTH];
   bool holds_clear[3][3]; /* by tile, as the map should say */
};

static struct image image;
static uint32_t paint;

void
tsr_model_run_warp(struct tsr_model_core *core, const struct tsr_model_context *context,
                   struct tsr_model_warp *warp)
{
   (void)core;
   (void)context;
   for (unsigned i = 0; i < TSR_WARP_THREADS; i++)
      warp->a[i] = paint;
}

static unsigned
pixel_bytes(void)
{
   return image.is_565 ? 2 : 4;
}

static unsigned
pixel_address(unsigned x, unsigned y)
{
   if (!image.block)
      return image.address + y * image.stride + x * pixel_bytes();
   return image.address + y / 4 * image.stride + (x / 4 * 16 + y % 4 * 4 + x % 4) * pixel_bytes();
}

static uint32_t
in_memory(uint32_t value)
{
   if (!image.is_565)
      return value;
   return lround((value & 255) / 255.0 * 31) | lround((value >> 8 & 255) / 255.0 * 63) << 5 |
          lround((value >> 16 & 255) / 255.0 * 31) << 11;
}

/* Draws one pixel, or tries to with a test that fails. */
static void
draw_pixel(struct tsr_model_tile *tile, unsigned x, unsigned y, bool visible)
{
   struct tsr_model_draw draw = {0};
   struct tsr_model_quad quad = {.x = x / 2, .y = y / 2, .draw = &draw};

   paint = tb_random();
   quad.mask = 1 << (y % 2 * 2 + x % 2);
   quad.z[0] = quad.z[1] = quad.z[2] = quad.z[3] = paint % (1 << 24);
   draw.state.blend.colour.src_invert = draw.state.blend.alpha.src_invert = true;
   draw.state.blend.write_mask = 15;
   draw.state.zs.depth_func = visible ? TSR_COMPARE_ALWAYS : TSR_COMPARE_NEVER;
   draw.state.zs.depth_write = true;
   draw.state.zs.front = (struct tsr_stencil){
      .reference = paint >> 24,
      .write_mask = 255,
      .func = TSR_COMPARE_ALWAYS,
      .pass = TSR_STENCIL_OP_REPLACE,
   };

   tsr_model_tile_quad(tile, &quad);
   tsr_model_tile_flush(tile);
   if (visible)
      image.picture[y][x] = paint;
}

/* Returns whether the tile needs a store. */
static bool
render_tile(struct tsr_model_tile *tile, unsigned tile_x, unsigned tile_y, struct tsr_image_ops ops)
{
   bool was_clear = ops.map_valid && image.holds_clear[tile_y][tile_x], drawn = false;

   tsr_model_tile_begin(tile, tile_x, tile_y);
   for (unsigned n = tb_below(3); n; n--) {
      unsigned x = tile_x * TSR_TILE_WIDTH + tb_below(TSR_TILE_WIDTH);
      unsigned y = tile_y * TSR_TILE_HEIGHT + tb_below(TSR_TILE_HEIGHT);
      bool visible = tb_below(2);

      if (x < image.width && y < image.height) {
         draw_pixel(tile, x, y, visible);
         drawn |= visible;
      }
   }
   tsr_model_tile_end(tile);

   image.holds_clear[tile_y][tile_x] = !drawn && (!ops.load || was_clear);
   return drawn || (!ops.load && !was_clear);
}

/* Returns whether just the right number of tiles were stored. */
static bool
render(struct tsr_image_ops ops, uint32_t clear)
{
   struct tsr_model_core core = {.mem = &tb_model_mem};
   struct tsr_model_pass pass = {0};
   unsigned stores = tb_model_mem.counters[TSR_COUNTER_TILES];

   pass.target.has_colour = !image.depth;
   pass.target.has_zs = image.depth;
   pass.target.colour_format = image.is_565 ? TSR_COLOUR_FORMAT_565 : TSR_COLOUR_FORMAT_8888;
   pass.target.colour_layout = pass.target.zs_layout =
      image.block ? TSR_LAYOUT_BLOCK : TSR_LAYOUT_LINEAR;
   pass.target.max_x = image.width - 1;
   pass.target.max_y = image.height - 1;
   pass.target.colour = pass.target.zs = image.address;
   pass.target.colour_stride = pass.target.zs_stride = image.stride;
   pass.target.colour_map = pass.target.zs_map = MAP;
   pass.setup.colour_ops = pass.setup.zs_ops = ops;
   pass.setup.clear_colour = pass.setup.clear_zs = clear;

   for (unsigned i = 0; !ops.load && i < MAX_WIDTH * MAX_HEIGHT; i++)
      image.picture[i / MAX_WIDTH][i % MAX_WIDTH] = clear;

   struct tsr_model_tile *tile = tsr_model_tile_create(&core, &pass);

   for (unsigned y = 0; y < tsr_model_tiles_y(&pass); y++) {
      for (unsigned x = 0; x < tsr_model_tiles_x(&pass); x++)
         stores += render_tile(tile, x, y, ops);
   }
   tsr_model_tile_done(tile);
   return stores == tb_model_mem.counters[TSR_COUNTER_TILES];
}

static bool
picture_matches(void)
{
   bool ok = true;

   for (unsigned y = 0; y < image.height; y++) {
      for (unsigned x = 0; x < image.width; x++) {
         uint32_t value = 0;

         memcpy(&value, &tb_model_memory[pixel_address(x, y)], pixel_bytes());
         ok &= value == in_memory(image.picture[y][x]);
      }
   }
   return ok;
}

static bool
map_matches(void)
{
   bool ok = true;

   for (size_t y = 0; y * TSR_TILE_HEIGHT < image.height; y++) {
      for (unsigned x = 0; x * TSR_TILE_WIDTH < image.width; x++)
         ok &= (tb_model_memory[MAP + 4 * y] >> x & 1) == image.holds_clear[y][x];
   }
   return ok;
}

/* Undoes what may be written, from the bench's other copy of memory, and compares the two. */
static bool
rest_untouched(void)
{
   for (unsigned y = 0; y < (image.block ? (image.height + 3) / 4 * 4 : image.height); y++) {
      for (unsigned x = 0; x < (image.width + 15) / 16 * 16; x++) {
         memcpy(&tb_model_memory[pixel_address(x, y)], &tb_rtl_memory[pixel_address(x, y)],
                pixel_bytes());
      }
   }
   memcpy(&tb_model_memory[MAP], &tb_rtl_memory[MAP], TSR_CLEAR_MAP_BYTES);
   return tb_same(0, SPAN);
}

int
main(void)
{
   bool pictures = true, maps = true, stores = true, bounds = true;

   tb_scramble(0, SPAN);
   for (unsigned round = 0; round < 200 && bounds; round++) {
      uint32_t clear = tb_random();

      image.width = 1 + tb_below(MAX_WIDTH);
      image.height = 1 + tb_below(MAX_HEIGHT);
      image.depth = round % 3 == 0;
      image.is_565 = round % 3 == 1;
      image.block = round % 2;
      image.address = IMAGE + 64 * tb_below(64);
      image.stride = (image.width + 15) / 16 * 16 * pixel_bytes() * (image.block ? 4 : 1);
      image.stride = ((image.stride + 63) / 64 + tb_below(2)) * 64;

      for (unsigned pass = 0; pass < 6; pass++) {
         struct tsr_image_ops ops = {.store = true};

         ops.load = pass && tb_below(2);
         ops.map_valid = pass && tb_below(4);
         stores &= render(ops, clear);
         pictures &= picture_matches();
         maps &= map_matches();
      }
      bounds &= rest_untouched();
   }

   tb_check(pictures, "pixels survive clears, loads and stores in every format and layout");
   tb_check(maps, "the clear map says which tiles hold the clear value");
   tb_check(stores, "only tiles that change are stored");
   tb_check(bounds, "nothing is written beyond the padding");
   return tb_status();
}
