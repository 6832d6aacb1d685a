/* SPDX-License-Identifier: MIT */
/*
 * Turns a batch into commands. DRAM bytes bound most frames, so this is where
 * loads and stores are left out:
 *
 *  - an image that is cleared, or has never been written, is not loaded;
 *  - one that is unchanged, or invalidated, is not stored;
 *  - with a clear map, neither is an empty tile that memory already holds.
 */
#include "util/u_math.h"

#include "tsr_context.h"
#include "tsr_format.h"

#define MIN_HEAP_SIZE (1u << 20)
#define MAX_HEAP_SIZE (32u << 20)

/* The guess at how many primitives of a pass are large enough to touch every tile. */
#define LARGE_PRIMITIVES 256

/* The commands after the draws. The last is only there if a narrow image is stored. */
#define PASS_TAIL_BYTES (TSR_CMD_END_BYTES + TSR_CMD_RUN_BYTES)

struct image {
   bool present, narrow;
   struct tsr_image_ops ops;
   enum tsr_layout layout;
   uint32_t address, stride, map, clear_value;
};

/* The pass is about to store the image: brings its clear map along. */
static void
use_clear_map(struct tsr_batch *batch, struct tsr_resource *rsrc, struct image *image)
{
   struct tsr_screen *screen = batch->ctx->screen;
   struct tsr_clear_map *map = &rsrc->clear_map;

   const bool allowed = !rsrc->bo->foreign_writers && !(screen->debug & TSR_DEBUG_NO_CLEAR_MAP);
   const bool valid = map->valid && map->faults == screen->faults;

   /* A loaded image gains no bits, so its map is only worth keeping up. */
   map->valid = false;
   if (!allowed || (image->ops.load && !valid))
      return;

   if (!map->bo && !(map->bo = tsr_bo_create(screen, TSR_CLEAR_MAP_BYTES, 0)))
      return;

   if (image->ops.load)
      image->clear_value = map->value;

   tsr_batch_use_bo(batch, map->bo, TSR_WRITE);
   image->map = map->bo->address;
   image->ops.map_valid = valid && map->value == image->clear_value;

   map->valid = true;
   map->value = image->clear_value;
   map->faults = screen->faults;
}

/* Decides what the pass does with an image, and records what it leaves in memory. */
static struct image
plan_image(struct tsr_batch *batch, const struct pipe_surface *surface, const struct tsr_bo *bo,
           unsigned buffers, uint32_t clear_value)
{
   struct image image = {.clear_value = clear_value};

   if (!surface || !((batch->drawn | batch->store) & buffers))
      return image;

   struct tsr_resource *rsrc = tsr_resource(surface->texture);
   const unsigned level = surface->u.tex.level, layer = surface->u.tex.first_layer;
   const unsigned plane = buffers == PIPE_CLEAR_COLOR0 ? batch->plane : 0;

   /* Even an image that is not stored needs memory, in case the heap fills. */
   image.present = true;
   image.ops.load = batch->load & buffers;
   image.ops.store = batch->store & buffers;
   image.layout = rsrc->layout;
   image.address = bo->address + tsr_image_offset(rsrc, level, layer) + plane * rsrc->plane_stride;
   image.stride = rsrc->levels[level].stride;

   if (image.ops.store) {
      rsrc->defined_levels |= BITFIELD_BIT(level);
      rsrc->stencil_defined |= (batch->store & buffers & PIPE_CLEAR_STENCIL) != 0;
   }

   if (tsr_is_narrow(surface->format)) {
      image.narrow = true;
      image.address = tsr_batch_allocate(batch, tsr_wide_size(surface));
      image.stride = tsr_wide_stride(surface);
   } else if (level == 0 && layer == 0 && plane == 0) {
      /* A pass that is smaller than the image covers only a part of some tiles. */
      const bool whole =
         surface->width == batch->framebuffer.width && surface->height == batch->framebuffer.height;

      if (image.ops.store && bo == rsrc->bo && whole)
         use_clear_map(batch, rsrc, &image);
      else
         rsrc->clear_map.valid = false;
   }

   return image;
}

/*
 * Jobs run one at a time, so all share a heap, which only grows. Its size is a
 * guess: too small a heap costs partial renders, but the picture is the same.
 * Returns how many bytes the pass may use.
 */
static uint32_t
reserve_heap(struct tsr_batch *batch)
{
   struct tsr_context *ctx = batch->ctx;
   const uint32_t tiles = DIV_ROUND_UP(batch->framebuffer.width, TSR_TILE_WIDTH) *
                          DIV_ROUND_UP(batch->framebuffer.height, TSR_TILE_HEIGHT);
   const uint32_t least = align(2 * tiles * TSR_LIST_CHUNK_BYTES +
                                   TSR_WARP_THREADS * TSR_MAX_RECORD_UNITS * TSR_RECORD_UNIT,
                                TSR_PAGE_SIZE);
   const uint64_t entries =
      2 * batch->primitives + MIN2(batch->primitives, LARGE_PRIMITIVES) * tiles;

   /* A warp launches only if each tile's list has room to grow. */
   const uint32_t headroom = TSR_WARP_SLOTS * tiles * TSR_LIST_CHUNK_BYTES;
   const uint64_t wanted = least + headroom + batch->record_bytes + entries * TSR_LIST_ENTRY_BYTES;
   const uint32_t size = MIN2(align64(wanted, MIN_HEAP_SIZE), MAX_HEAP_SIZE);

   if (!ctx->heap || ctx->heap->size < size) {
      /* Leave room, so that a scene that slowly grows does not allocate in each frame. */
      struct tsr_bo *heap = tsr_bo_create(ctx->screen, MIN2(size + size / 4, MAX_HEAP_SIZE), 0);
      if (!heap && !ctx->heap)
         heap = tsr_bo_create(ctx->screen, MIN_HEAP_SIZE, 0);

      if (heap) {
         tsr_bo_unref(ctx->heap);
         ctx->heap = heap;
      } else if (!ctx->heap) {
         return 0;
      }
   }

   tsr_batch_use_bo(batch, ctx->heap, TSR_WRITE);
   return ctx->screen->debug & TSR_DEBUG_TINY_HEAP ? least : ctx->heap->size;
}

static const char *
describe(const struct image *image)
{
   if (!image->present)
      return "none";
   if (!image->ops.store)
      return image->ops.load ? "load" : "clear";
   if (!image->ops.map_valid)
      return image->ops.load ? "load+store" : "clear+store";

   return image->ops.load ? "load+store+map" : "clear+store+map";
}

uint32_t
tsr_emit_pass(struct tsr_batch *batch, uint32_t *address)
{
   if ((!batch->store && !batch->counts) || batch->failed)
      return 0;

   const unsigned draw_bytes = batch->commands.size;
   const uint32_t heap_size = reserve_heap(batch);

   if (!heap_size || !util_dynarray_grow_bytes(&batch->commands, 1, PASS_TAIL_BYTES)) {
      batch->failed = true;
      return 0;
   }

   const struct pipe_framebuffer_state *fb = &batch->framebuffer;
   const struct pipe_surface *surface = tsr_colour_surface(fb);
   const struct image colour =
      plan_image(batch, surface, batch->colour_bo, PIPE_CLEAR_COLOR0, batch->clear_colour);
   const struct image zs =
      plan_image(batch, fb->zsbuf, batch->zs_bo, PIPE_CLEAR_DEPTHSTENCIL, batch->clear_zs);

   const struct tsr_cmd_target target = {
      .command = TSR_COMMAND_TARGET,
      .max_x = fb->width - 1,
      .max_y = fb->height - 1,
      .has_colour = colour.present,
      .colour_format = surface ? tsr_colour_format_of(surface->format) : TSR_COLOUR_FORMAT_8888,
      .colour_layout = colour.layout,
      .colour = colour.address,
      .colour_stride = colour.stride,
      .colour_map = colour.map,
      .has_zs = zs.present,
      .zs_layout = zs.layout,
      .zs = zs.address,
      .zs_stride = zs.stride,
      .zs_map = zs.map,
   };
   const struct tsr_cmd_begin begin = {
      .command = TSR_COMMAND_BEGIN,
      .colour_ops = colour.ops,
      .zs_ops = zs.ops,
      .clear_colour = colour.clear_value,
      .clear_zs = zs.clear_value,
      .counts = batch->counts ? batch->counts->address : 0,
      .heap = batch->ctx->heap->address,
      .heap_pages = heap_size / TSR_PAGE_SIZE,
   };
   const struct tsr_cmd_end end = {.command = TSR_COMMAND_END};

   uint8_t *first = (uint8_t *)batch->commands.data + TSR_CMD_RUN_BYTES;
   uint8_t *last = (uint8_t *)batch->commands.data + draw_bytes;

   tsr_cmd_target_pack(first, &target);
   tsr_cmd_begin_pack(first + TSR_CMD_TARGET_BYTES, &begin);
   tsr_cmd_end_pack(last, &end);

   if (colour.narrow && colour.ops.load)
      tsr_pack_conversion(batch, first -= TSR_CMD_RUN_BYTES, colour.address, true);
   if (colour.narrow && colour.ops.store)
      tsr_pack_conversion(batch, last += TSR_CMD_END_BYTES, colour.address, false);

   uint32_t size = last + TSR_CMD_RUN_BYTES - first;

   *address = tsr_upload_commands(batch, first, &size);

   if (batch->ctx->screen->debug & TSR_DEBUG_PASSES) {
      mesa_logi("tessera: %ux%u, colour %s, depth %s, %u draws, %" PRIu64 " primitives, %" PRIu64
                " KiB of records in a heap of %u",
                fb->width, fb->height, describe(&colour), describe(&zs),
                (draw_bytes - TSR_PASS_HEAD_BYTES) / TSR_CMD_RUN_BYTES, batch->primitives,
                batch->record_bytes >> 10, heap_size >> 10);
   }

   return size;
}
