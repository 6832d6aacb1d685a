// SPDX-License-Identifier: MIT
/*
 * A pass or dispatch may not store what it samples, so when it ends its textures
 * are still as it saw them. Depth seldom reaches memory, and is gathered from
 * the tile buffer.
 */

#include "tsr_pictures.h"

#include <err.h>
#include <png.h>
#include <stdlib.h>

#include "../model/tile_image.h"
#include "tsr_texels.h"

#define MAX_TILES_X (TSR_MAX_TARGET_SIZE / TSR_TILE_WIDTH)
#define MAX_TILES_Y (TSR_MAX_TARGET_SIZE / TSR_TILE_HEIGHT)
#define MAX_PIXELS  (TSR_MAX_TARGET_SIZE * TSR_MAX_TARGET_SIZE)
#define NAME_SIZE   80

struct texture {
   uint32_t address; /* of a descriptor */
   struct tsr_texels texels;
   unsigned layers;
};

struct textures {
   struct texture *items;
   unsigned count;
};

struct studio {
   struct tsr_observer observer; /* first, so that its calls can find the rest */
   struct tsr_jobs jobs;
   const struct tsr_picture_options *options;

   struct textures anywhere; /* sampled by any job of the capture */
   struct textures sampled;  /* by the running pass or dispatch */
   unsigned texture_number, pass_number;

   struct tsr_cmd_target target;
   struct tsr_cmd_begin begin;
   bool depth_used, drawn[MAX_TILES_Y][MAX_TILES_X];
   uint32_t zs[MAX_PIXELS];

   union {
      uint8_t bytes[4 * MAX_PIXELS];
      uint16_t depths[MAX_PIXELS];
   };
};

/* Descriptors that differ only in how they filter and wrap show the same picture. */
static bool
same_picture(const struct tsr_texels *a, const struct tsr_texels *b)
{
   const struct tsr_texture *s = &a->texture, *t = &b->texture;

   return a->levels[0].address == b->levels[0].address && s->format == t->format &&
          s->max_x == t->max_x && s->max_y == t->max_y && s->last_level == t->last_level &&
          s->swizzle_r == t->swizzle_r && s->swizzle_g == t->swizzle_g &&
          s->swizzle_b == t->swizzle_b && s->swizzle_a == t->swizzle_a;
}

/* NULL if the descriptor is malformed. */
static struct texture *
add_texture(struct textures *list, const struct tsr_player *player, uint32_t address)
{
   struct texture new = {.address = address};

   if (!tsr_texels_load(player, address, &new.texels))
      return NULL;

   for (unsigned i = 0; i < list->count; i++) {
      if (same_picture(&list->items[i].texels, &new.texels)) {
         list->items[i].address = address;
         return &list->items[i];
      }
   }

   struct texture *items = reallocarray(list->items, list->count + 1, sizeof(new));

   if (!items)
      err(TSR_EXIT_INPUT, NULL);
   list->items = items;
   items[list->count] = new;
   return &items[list->count++];
}

static void
on_sample(struct tsr_observer *observer, uint32_t address, unsigned layer)
{
   struct studio *studio = (struct studio *)observer;
   struct texture *texture = NULL;

   for (unsigned i = 0; i < studio->sampled.count && !texture; i++) {
      if (studio->sampled.items[i].address == address)
         texture = &studio->sampled.items[i];
   }
   texture = texture ?: add_texture(&studio->sampled, studio->jobs.player, address);
   if (texture && layer >= texture->layers)
      texture->layers = layer + 1;
}

static void
on_tile(struct tsr_observer *observer, unsigned tile_x, unsigned tile_y, struct tsr_model_image *zs)
{
   struct studio *studio = (struct studio *)observer;

   studio->drawn[tile_y][tile_x] = true;
   studio->depth_used |= zs->written;
   for (unsigned y = tile_y * TSR_TILE_HEIGHT; y < (tile_y + 1) * TSR_TILE_HEIGHT; y++) {
      for (unsigned x = tile_x * TSR_TILE_WIDTH; x < (tile_x + 1) * TSR_TILE_WIDTH; x++) {
         studio->zs[y * TSR_MAX_TARGET_SIZE + x] =
            tsr_model_image_quad(zs, x / 2, y / 2)[y % 2 * 2 + x % 2];
      }
   }
}

static void
take(const struct studio *studio, const char *what, const struct tsr_image *image, unsigned format)
{
   char name[2 * NAME_SIZE];

   snprintf(name, sizeof(name), "job%u-%s", studio->jobs.number, what);
   studio->options->take(&(struct tsr_picture){name, studio->jobs.frame, image->address,
                                               image->width, image->height, format, studio->bytes},
                         studio->options->data);
}

static void
take_plane(const struct studio *studio, const char *plane, const struct tsr_image *image,
           unsigned format)
{
   char what[NAME_SIZE];

   snprintf(what, sizeof(what), "pass%u-%s", studio->pass_number, plane);
   take(studio, what, image, format);
}

static void
take_texture(struct studio *studio, const struct texture *texture)
{
   const struct tsr_texture *fields = &texture->texels.texture;
   const unsigned least = studio->options->layers;
   const unsigned layers = !fields->layer_stride     ? 1
                           : texture->layers > least ? texture->layers
                                                     : least;

   /* A layer past the end of the texture's buffer is not one of its own. */
   const struct tsr_player_buffer *buffer =
      tsr_player_find(studio->jobs.player, texture->texels.levels[0].address);

   for (unsigned layer = 0; layer < layers; layer++) {
      for (unsigned level = 0; level <= fields->last_level; level++) {
         const struct tsr_image image = tsr_texels_image(&texture->texels, level, layer);
         uint8_t *next = studio->bytes;
         char what[NAME_SIZE];

         if (!buffer || tsr_player_find(studio->jobs.player, image.address) != buffer)
            continue;

         for (unsigned y = 0; y < image.height; y++) {
            for (unsigned x = 0; x < image.width; x++, next += 4)
               tsr_texels_rgba(fields, tsr_image_pixel(&image, studio->jobs.player, x, y), next);
         }
         snprintf(what, sizeof(what), "texture%u-layer%u-level%u", studio->texture_number, layer,
                  level);
         take(studio, what, &image, PNG_FORMAT_RGBA);
      }
   }
   studio->texture_number++;
}

static void
take_textures(struct studio *studio)
{
   for (unsigned i = 0; i < studio->sampled.count; i++)
      take_texture(studio, &studio->sampled.items[i]);
   studio->sampled.count = 0;
}

/* The hardware does not know which byte of a target is red, but whoever samples it does. */
static bool
is_red_first(const struct studio *studio, uint32_t address)
{
   for (unsigned i = 0; i < studio->anywhere.count; i++) {
      const struct texture *texture = &studio->anywhere.items[i];
      const struct tsr_texture *fields = &texture->texels.texture;

      for (unsigned layer = 0; layer < texture->layers; layer++) {
         for (unsigned level = 0; level <= fields->last_level; level++) {
            if (tsr_texels_image(&texture->texels, level, layer).address == address)
               return fields->swizzle_r != TSR_SWIZZLE_Z;
         }
      }
   }
   return studio->options->red_first;
}

/* Alpha is a picture of its own, because in many targets it means nothing. */
static void
take_colour(struct studio *studio)
{
   const struct tsr_player *player = studio->jobs.player;
   struct tsr_image image;
   bool opaque = true;

   if (!tsr_target_colour(&studio->target, &image) || !studio->begin.colour_ops.store)
      return;

   tsr_image_read_rgb(&image, player, is_red_first(studio, image.address), studio->bytes);
   take_plane(studio, "colour", &image, PNG_FORMAT_RGB);

   for (unsigned i = 0; image.pixel_bytes == 4 && i < image.width * image.height; i++) {
      studio->bytes[i] = tsr_image_pixel(&image, player, i % image.width, i / image.width) >> 24;
      opaque &= studio->bytes[i] == 0xff;
   }
   if (!opaque)
      take_plane(studio, "alpha", &image, PNG_FORMAT_GRAY);
}

static uint32_t
read_zs(const struct studio *studio, const struct tsr_image *image, unsigned i)
{
   const unsigned x = i % image->width, y = i / image->width;

   if (studio->drawn[y / TSR_TILE_HEIGHT][x / TSR_TILE_WIDTH])
      return studio->zs[y * TSR_MAX_TARGET_SIZE + x];
   if (studio->target.has_zs && studio->begin.zs_ops.load)
      return tsr_image_pixel(image, studio->jobs.player, x, y);
   return studio->begin.clear_zs;
}

static void
take_zs(struct studio *studio)
{
   struct tsr_image image;
   bool stencil_used = false;

   if (!tsr_target_zs(&studio->target, &image)) {
      if (!studio->depth_used)
         return;
      image.address = 0;
   }

   for (unsigned i = 0; i < image.width * image.height; i++)
      studio->depths[i] = read_zs(studio, &image, i) >> 8;
   take_plane(studio, "depth", &image, PNG_FORMAT_LINEAR_Y);

   for (unsigned i = 0; i < image.width * image.height; i++)
      stencil_used |= studio->bytes[i] = read_zs(studio, &image, i) >> 24;
   if (stencil_used)
      take_plane(studio, "stencil", &image, PNG_FORMAT_GRAY);
}

static void
on_command(struct tsr_observer *observer, uint32_t address, const uint8_t *bytes)
{
   struct studio *studio = (struct studio *)observer;

   (void)address;
   if (bytes[0] == TSR_COMMAND_TARGET) {
      tsr_cmd_target_unpack(bytes, &studio->target);
   } else if (bytes[0] == TSR_COMMAND_BEGIN) {
      tsr_cmd_begin_unpack(bytes, &studio->begin);
      memset(studio->drawn, 0, sizeof(studio->drawn));
      studio->depth_used = false;
   } else if (bytes[0] == TSR_COMMAND_DISPATCH) {
      take_textures(studio);
   } else if (bytes[0] == TSR_COMMAND_END) {
      take_textures(studio);
      take_colour(studio);
      take_zs(studio);
      studio->pass_number++;
   }
}

/* A rehearsal of the whole capture, on a model of its own. It leaves faults to the real run. */
static void
find_all_textures(struct studio *studio, const struct tsr_capture *capture,
                  const struct tsr_player *like)
{
   struct tsr_player model;
   struct tsr_host_result result;

   tsr_player_open_like(&model, like);
   studio->observer = (struct tsr_observer){.sample = on_sample};
   studio->jobs = tsr_jobs_of(capture, &model, TSR_EVERY_JOB);
   tsr_observe(&model, &studio->observer);

   while (tsr_jobs_next(&studio->jobs)) {
      tsr_host_run(model.space, studio->jobs.job->address, studio->jobs.job->size, &result);

      /* The next job may have other descriptors at the same addresses. */
      for (unsigned i = 0; i < studio->sampled.count; i++)
         studio->sampled.items[i].address = 0;
   }

   tsr_player_close(&model);
   studio->anywhere = studio->sampled;
   studio->sampled = (struct textures){0};
}

bool
tsr_make_pictures(const struct tsr_capture *capture, struct tsr_player *model,
                  struct tsr_selection selection, const struct tsr_picture_options *options)
{
   const struct tsr_jobs jobs = tsr_jobs_of(capture, model, selection);
   struct studio *studio = calloc(1, sizeof(*studio));

   if (!studio)
      err(TSR_EXIT_INPUT, NULL);
   studio->options = options;
   find_all_textures(studio, capture, model);

   studio->observer =
      (struct tsr_observer){.command = on_command, .sample = on_sample, .tile = on_tile};
   studio->jobs = jobs;
   while (tsr_jobs_next(&studio->jobs)) {
      studio->texture_number = studio->pass_number = 0;
      tsr_jobs_run(&studio->jobs, &studio->observer);

      /* A pass that faults while it bins never reaches its end. */
      take_textures(studio);
   }

   const bool ok = !studio->jobs.faulted;

   free(studio->anywhere.items);
   free(studio->sampled.items);
   free(studio);
   return ok;
}
