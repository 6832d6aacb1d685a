// SPDX-License-Identifier: MIT

#include "tsr_target.h"

#include "../model/rgb565.h"

bool
tsr_target_next(const struct tsr_player *player, const struct tsr_capture_step *job,
                uint32_t *offset, struct tsr_cmd_target *target)
{
   while (*offset < job->size) {
      const uint8_t *bytes =
         tsr_player_memory(player, job->address + *offset, TSR_CMD_TARGET_BYTES);

      *offset += TSR_CMD_TARGET_BYTES;
      if (bytes && bytes[0] == TSR_COMMAND_TARGET && tsr_cmd_target_unpack(bytes, target))
         return true;
   }
   return false;
}

bool
tsr_target_colour(const struct tsr_cmd_target *target, struct tsr_image *image)
{
   *image = (struct tsr_image){
      .name = "colour",
      .address = target->colour,
      .stride = target->colour_stride,
      .map = target->colour_map,
      .width = target->max_x + 1,
      .height = target->max_y + 1,
      .pixel_bytes = target->colour_format == TSR_COLOUR_FORMAT_565 ? 2 : 4,
      .layout = target->colour_layout,
   };
   return target->has_colour;
}

bool
tsr_target_zs(const struct tsr_cmd_target *target, struct tsr_image *image)
{
   *image = (struct tsr_image){
      .name = "depth",
      .address = target->zs,
      .stride = target->zs_stride,
      .map = target->zs_map,
      .width = target->max_x + 1,
      .height = target->max_y + 1,
      .pixel_bytes = 4,
      .layout = target->zs_layout,
   };
   return target->has_zs;
}

static uint32_t
pixel_address(const struct tsr_image *image, unsigned x, unsigned y)
{
   if (image->layout == TSR_LAYOUT_LINEAR)
      return image->address + y * image->stride + x * image->pixel_bytes;
   return image->address + y / 4 * image->stride +
          (x / 4 * 16 + y % 4 * 4 + x % 4) * image->pixel_bytes;
}

static uint32_t
read_value(const struct tsr_player *player, uint32_t address, unsigned size)
{
   const void *bytes = tsr_player_memory(player, address, size);
   uint32_t value = 0;

   if (bytes)
      memcpy(&value, bytes, size);
   return value;
}

uint32_t
tsr_image_pixel(const struct tsr_image *image, const struct tsr_player *player, unsigned x,
                unsigned y)
{
   return read_value(player, pixel_address(image, x, y), image->pixel_bytes);
}

static void
report(const struct tsr_player *a, const struct tsr_player *b, uint32_t address, unsigned size)
{
   const uint32_t in_a = read_value(a, address, size), in_b = read_value(b, address, size);

   fprintf(stderr, ", byte 0x%08x: %s has 0x%0*x, %s has 0x%0*x\n",
           address + __builtin_ctz(in_a ^ in_b) / 8, a->name, 2 * size, in_a, b->name, 2 * size,
           in_b);
}

static bool
same_pixels(const struct tsr_image *image, const struct tsr_player *a, const struct tsr_player *b)
{
   unsigned count = 0, first_x = 0, first_y = 0;

   for (unsigned y = 0; y < image->height; y++) {
      for (unsigned x = 0; x < image->width; x++) {
         if (tsr_image_pixel(image, a, x, y) != tsr_image_pixel(image, b, x, y) && !count++) {
            first_x = x;
            first_y = y;
         }
      }
   }

   if (count) {
      fprintf(stderr, "%u %s pixels differ; the first is (%u, %u)", count, image->name, first_x,
              first_y);
      report(a, b, pixel_address(image, first_x, first_y), image->pixel_bytes);
   }
   return !count;
}

static bool
same_map(const struct tsr_image *image, const struct tsr_player *a, const struct tsr_player *b)
{
   for (unsigned row = 0; image->map && row * TSR_TILE_HEIGHT < image->height; row++) {
      const uint32_t address = image->map + 4 * row;

      if (read_value(a, address, 4) != read_value(b, address, 4)) {
         fprintf(stderr, "the %s clear map differs in row %u", image->name, row);
         report(a, b, address, 4);
         return false;
      }
   }
   return true;
}

bool
tsr_image_same(const struct tsr_image *image, const struct tsr_player *a,
               const struct tsr_player *b)
{
   return same_pixels(image, a, b) && same_map(image, a, b);
}

void
tsr_image_read_rgb(const struct tsr_image *image, const struct tsr_player *player, bool red_first,
                   uint8_t *rgb)
{
   for (unsigned y = 0; y < image->height; y++) {
      for (unsigned x = 0; x < image->width; x++) {
         uint32_t pixel = tsr_image_pixel(image, player, x, y);

         if (image->pixel_bytes == 2)
            pixel = tsr_expand_565(pixel);
         for (unsigned c = 0; c < 3; c++)
            *rgb++ = pixel >> 8 * (red_first ? c : 2 - c);
      }
   }
}
