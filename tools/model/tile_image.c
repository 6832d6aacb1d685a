// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Moves tiles between their buffer and memory, a run at a time: a row of a
 * linear image, or a row of blocks. Runs are padded to a multiple of 16 pixels,
 * and the padding is loaded and stored like any other pixel.
 */

#include "tile_image.h"

#include <string.h>

#include "rgb565.h"

#define MAX_RUN_PIXELS (4 * TSR_TILE_WIDTH)

static uint16_t
round_565(uint32_t pixel)
{
   uint32_t low = pixel & 255, middle = pixel >> 8 & 255, high = pixel >> 16 & 255;

   return (low * 31 + 127) / 255 | (middle * 63 + 127) / 255 << 5 | (high * 31 + 127) / 255 << 11;
}

/* Where pixels i and i + 1 of a run are in the buffer; i is even. */
static inline uint32_t *
run_pair(struct tsr_model_image *image, unsigned run, unsigned i)
{
   unsigned x = image->block ? i / 16 * 4 + i % 4 : i;
   unsigned y = image->block ? run * 4 + i / 4 % 4 : run;

   return &image->quads[y / 2][x / 2][y % 2 * 2];
}

static void
load_run(struct tsr_model_image *image, unsigned run, uint32_t address, unsigned count)
{
   uint32_t pixels[MAX_RUN_PIXELS];
   uint16_t packed[MAX_RUN_PIXELS];

   if (image->is_565) {
      tsr_mem_read(image->mem, TSR_CLIENT_TILE_LOAD, address, packed, count * sizeof(*packed));
      for (unsigned i = 0; i < count; i++)
         pixels[i] = tsr_expand_565(packed[i]) | 0xff000000;
   } else {
      tsr_mem_read(image->mem, TSR_CLIENT_TILE_LOAD, address, pixels, count * sizeof(*pixels));
   }

   for (unsigned i = 0; i < count; i += 2)
      memcpy(run_pair(image, run, i), &pixels[i], 2 * sizeof(*pixels));
}

static void
store_run(struct tsr_model_image *image, unsigned run, uint32_t address, unsigned count)
{
   uint32_t pixels[MAX_RUN_PIXELS];
   uint16_t packed[MAX_RUN_PIXELS];

   for (unsigned i = 0; i < count; i += 2)
      memcpy(&pixels[i], run_pair(image, run, i), 2 * sizeof(*pixels));

   if (image->is_565) {
      for (unsigned i = 0; i < count; i++)
         packed[i] = round_565(pixels[i]);
      tsr_mem_write(image->mem, TSR_CLIENT_TILE_STORE, address, packed, count * sizeof(*packed));
   } else {
      tsr_mem_write(image->mem, TSR_CLIENT_TILE_STORE, address, pixels, count * sizeof(*pixels));
   }
}

/* The last pixel of a tile, along one axis, that is inside the target. */
static unsigned
last_pixel(unsigned max, unsigned tile, unsigned size)
{
   return tile == max / size ? max % size : size - 1;
}

static void
move(struct tsr_model_image *image, unsigned tile_x, unsigned tile_y, bool store)
{
   unsigned run_rows = image->block ? 4 : 1, pixel_bytes = image->is_565 ? 2 : 4;
   unsigned count = ((last_pixel(image->max_x, tile_x, TSR_TILE_WIDTH) | 15) + 1) * run_rows;
   unsigned runs = last_pixel(image->max_y, tile_y, TSR_TILE_HEIGHT) / run_rows + 1;
   uint32_t address = image->address + tile_y * (TSR_TILE_HEIGHT / run_rows) * image->stride +
                      tile_x * TSR_TILE_WIDTH * run_rows * pixel_bytes;

   if (image->mem->census)
      image->mem->census->totals.bytes += runs * count * pixel_bytes;
   for (unsigned run = 0; run < runs; run++, address += image->stride) {
      if (store)
         store_run(image, run, address, count);
      else
         load_run(image, run, address, count);
   }
}

static void
clear(struct tsr_model_image *image)
{
   if (image->clean)
      return;

   for (unsigned y = 0; y < TSR_TILE_HEIGHT / 2; y++) {
      for (unsigned x = 0; x < TSR_TILE_WIDTH / 2; x++) {
         for (unsigned i = 0; i < 4; i++)
            image->quads[y][x][i] = image->clear;
      }
   }
   image->clean = true;
}

void
tsr_model_image_open(struct tsr_model_image *image, unsigned tile_x, unsigned tile_y)
{
   if (image->ops.load)
      move(image, tile_x, tile_y, false);
   else
      clear(image);
}

static void
store(struct tsr_model_image *image, unsigned tile_x, unsigned tile_y)
{
   move(image, tile_x, tile_y, true);
   image->mem->counters[TSR_COUNTER_TILES]++;
}

void
tsr_model_image_close(struct tsr_model_image *image, unsigned tile_x, unsigned tile_y)
{
   uint32_t map_address = image->map_address + tile_y * sizeof(image->map), bit = 1u << tile_x;
   bool written = image->written;

   image->clean &= !written;
   image->written = false;
   if (!image->ops.store)
      return;

   if (tile_x == 0) {
      image->map = 0;
      if (image->map_address && image->ops.map_valid)
         tsr_mem_read(image->mem, TSR_CLIENT_TILE_LOAD, map_address, &image->map,
                      sizeof(image->map));
   }

   if (written) {
      store(image, tile_x, tile_y);
      image->map &= ~bit;
   } else if (!image->ops.load && !(image->map & bit)) {
      clear(image);
      store(image, tile_x, tile_y);
      image->map |= bit;
   }

   if (image->map_address && tile_x == image->max_x / TSR_TILE_WIDTH)
      tsr_mem_write(image->mem, TSR_CLIENT_TILE_STORE, map_address, &image->map,
                    sizeof(image->map));
}
