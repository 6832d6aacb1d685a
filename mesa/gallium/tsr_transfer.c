/* SPDX-License-Identifier: MIT */
/*
 * CPU access to resources. A write must not change what queued draws read, and
 * flushing their pass early costs a store and a load of the whole target. So a
 * busy resource moves to new memory whenever that is cheaper than waiting.
 */
#include "util/format/u_format.h"
#include "util/u_inlines.h"
#include "util/u_surface.h"
#include "util/u_transfer.h"

#include "tsr_context.h"

/* The most that is copied to avoid splitting a pass, and to avoid waiting for a job. */
#define MAX_COPY_FOR_PASS (2u << 20)
#define MAX_COPY_FOR_JOB  (64u << 10)

/* Whether the access replaces all that the resource holds. */
static bool
discards_all(const struct tsr_resource *rsrc, unsigned usage, const struct pipe_box *box)
{
   const struct pipe_resource *base = &rsrc->base;

   if (usage & PIPE_MAP_DISCARD_WHOLE_RESOURCE)
      return true;
   if (!(usage & PIPE_MAP_DISCARD_RANGE))
      return false;
   if (base->target == PIPE_BUFFER)
      return (unsigned)box->x <= rsrc->valid_range.start &&
             (unsigned)box->x + box->width >= rsrc->valid_range.end;

   return base->last_level == 0 &&
          util_texrange_covers_whole_level(base, 0, box->x, box->y, box->z, box->width, box->height,
                                           box->depth);
}

/* Tries to make a write safe without waiting. */
static bool
avoid_readers(struct tsr_context *ctx, struct tsr_resource *rsrc, bool discard)
{
   const unsigned pending = tsr_pending_access(ctx, rsrc->bo);

   if (!pending && tsr_bo_wait(rsrc->bo, TSR_WRITE, false))
      return true;
   if (!tsr_resource_can_move(rsrc) || (pending & TSR_WRITE))
      return false;
   if (discard)
      return tsr_resource_move(rsrc, false);

   if (rsrc->size > (pending ? MAX_COPY_FOR_PASS : MAX_COPY_FOR_JOB) ||
       !tsr_bo_wait(rsrc->bo, TSR_READ, false))
      return false;

   tsr_perf_warn(ctx->screen, "copying %u bytes to write a busy resource", rsrc->size);
   return tsr_resource_move(rsrc, true);
}

static bool
synchronise(struct tsr_context *ctx, struct tsr_resource *rsrc, unsigned usage,
            const struct pipe_box *box)
{
   if (usage & PIPE_MAP_UNSYNCHRONIZED)
      return true;

   const bool buffer = rsrc->base.target == PIPE_BUFFER;
   if (buffer && !rsrc->bo->shared &&
       !util_ranges_intersect(&rsrc->valid_range, box->x, box->x + box->width))
      return true;

   const enum tsr_access access = usage & PIPE_MAP_WRITE ? TSR_WRITE : TSR_READ;
   const bool discard = discards_all(rsrc, usage, box);

   if (access == TSR_READ || !avoid_readers(ctx, rsrc, discard)) {
      tsr_flush_conflicts(ctx, NULL, rsrc->bo, access, "the CPU needs a resource");

      if (!tsr_bo_wait(rsrc->bo, access, !(usage & PIPE_MAP_DONTBLOCK)))
         return false;
   }

   if (buffer && discard && tsr_resource_can_move(rsrc))
      util_range_set_empty(&rsrc->valid_range);

   return true;
}

/* Returns the start of the resource's memory, once the access is safe. */
static uint8_t *
begin_access(struct tsr_context *ctx, struct tsr_resource *rsrc, unsigned level, unsigned usage,
             const struct pipe_box *box)
{
   if (!synchronise(ctx, rsrc, usage, box))
      return NULL;

   if ((usage & PIPE_MAP_WRITE) && rsrc->base.target == PIPE_BUFFER) {
      util_range_add(&rsrc->base, &rsrc->valid_range, box->x, box->x + box->width);
   } else if (usage & PIPE_MAP_WRITE) {
      rsrc->defined_levels |= BITFIELD_BIT(level);
      rsrc->stencil_defined = true;
      rsrc->clear_map.valid = false;
   }

   return tsr_bo_map(rsrc->bo);
}

/* Copies between a box of an image in blocks and linear memory. */
static void
copy_box(const struct tsr_resource *rsrc, unsigned level, const struct pipe_box *box,
         uint8_t *linear, unsigned stride, uintptr_t layer_stride, enum tsr_access access)
{
   const unsigned pixel_size = util_format_get_blocksize(rsrc->base.format);
   const unsigned image_stride = rsrc->levels[level].stride;

   for (int z = 0; z < box->depth; z++, linear += layer_stride) {
      uint8_t *image = (uint8_t *)rsrc->bo->map + tsr_image_offset(rsrc, level, box->z + z);

      if (access == TSR_WRITE)
         tsr_write_blocks(image, image_stride, linear, stride, pixel_size, box);
      else
         tsr_read_blocks(linear, stride, image, image_stride, pixel_size, box);
   }
}

static void
free_transfer(struct tsr_context *ctx, struct tsr_transfer *transfer)
{
   FREE(transfer->staging);
   pipe_resource_reference(&transfer->base.resource, NULL);
   slab_free(&ctx->transfer_pool, transfer);
}

static void *
map_staging(struct tsr_transfer *transfer)
{
   struct pipe_transfer *base = &transfer->base;

   base->stride = util_format_get_stride(base->resource->format, base->box.width);
   base->layer_stride = (uintptr_t)base->stride * base->box.height;
   transfer->staging = MALLOC(base->layer_stride * base->box.depth);

   if (transfer->staging &&
       !(base->usage & (PIPE_MAP_DISCARD_RANGE | PIPE_MAP_DISCARD_WHOLE_RESOURCE)))
      copy_box(tsr_resource(base->resource), base->level, &base->box, transfer->staging,
               base->stride, base->layer_stride, TSR_READ);

   return transfer->staging;
}

static void *
transfer_map(struct pipe_context *pctx, struct pipe_resource *resource, unsigned level,
             unsigned usage, const struct pipe_box *box, struct pipe_transfer **out)
{
   struct tsr_context *ctx = tsr_context(pctx);
   struct tsr_resource *rsrc = tsr_resource(resource);

   if (rsrc->layout == TSR_LAYOUT_BLOCK && (usage & PIPE_MAP_DIRECTLY))
      return NULL;

   uint8_t *map = begin_access(ctx, rsrc, level, usage, box);
   struct tsr_transfer *transfer = map ? slab_zalloc(&ctx->transfer_pool) : NULL;
   if (!transfer)
      return NULL;

   pipe_resource_reference(&transfer->base.resource, resource);
   transfer->base.level = level;
   transfer->base.usage = usage;
   transfer->base.box = *box;

   if (resource->target == PIPE_BUFFER) {
      map += box->x;
   } else if (rsrc->layout == TSR_LAYOUT_LINEAR) {
      transfer->base.stride = rsrc->levels[level].stride;
      transfer->base.layer_stride = rsrc->layer_stride;
      map += tsr_image_offset(rsrc, level, box->z) + box->y * transfer->base.stride +
             util_format_get_stride(resource->format, box->x);
   } else if (!(map = map_staging(transfer))) {
      free_transfer(ctx, transfer);
      return NULL;
   }

   *out = &transfer->base;
   return map;
}

static void
transfer_unmap(struct pipe_context *pctx, struct pipe_transfer *base)
{
   struct tsr_transfer *transfer = (struct tsr_transfer *)base;

   if (transfer->staging && (base->usage & PIPE_MAP_WRITE))
      copy_box(tsr_resource(base->resource), base->level, &base->box, transfer->staging,
               base->stride, base->layer_stride, TSR_WRITE);

   free_transfer(tsr_context(pctx), transfer);
}

/* Uploads need no staging copy. */
static void
texture_subdata(struct pipe_context *pctx, struct pipe_resource *resource, unsigned level,
                unsigned usage, const struct pipe_box *box, const void *data, unsigned stride,
                uintptr_t layer_stride)
{
   struct tsr_resource *rsrc = tsr_resource(resource);

   usage |= PIPE_MAP_WRITE | PIPE_MAP_DISCARD_RANGE;

   if (rsrc->layout == TSR_LAYOUT_LINEAR)
      u_default_texture_subdata(pctx, resource, level, usage, box, data, stride, layer_stride);
   else if (begin_access(tsr_context(pctx), rsrc, level, usage, box))
      copy_box(rsrc, level, box, (uint8_t *)data, stride, layer_stride, TSR_WRITE);
}

/*
 * The caller goes on to write without synchronising, so no queued draw may be
 * left reading the memory. Even a buffer for persistent mapping has no mapping now.
 */
static void
orphan_buffer(struct tsr_context *ctx, struct tsr_resource *rsrc)
{
   const bool busy = tsr_pending_access(ctx, rsrc->bo) || !tsr_bo_wait(rsrc->bo, TSR_WRITE, false);

   if (busy && (rsrc->bo->shared || !tsr_resource_move(rsrc, false))) {
      tsr_flush_conflicts(ctx, NULL, rsrc->bo, TSR_WRITE, "a buffer cannot be replaced");
      tsr_bo_wait(rsrc->bo, TSR_WRITE, true);
   }

   util_range_set_empty(&rsrc->valid_range);
}

static void
invalidate_resource(struct pipe_context *pctx, struct pipe_resource *resource)
{
   struct tsr_context *ctx = tsr_context(pctx);
   struct tsr_resource *rsrc = tsr_resource(resource);

   if (resource->target != PIPE_BUFFER)
      tsr_invalidate_image(ctx, rsrc);
   else
      orphan_buffer(ctx, rsrc);
}

void
tsr_context_init_transfers(struct pipe_context *pctx)
{
   pctx->buffer_map = transfer_map;
   pctx->texture_map = transfer_map;
   pctx->buffer_unmap = transfer_unmap;
   pctx->texture_unmap = transfer_unmap;
   pctx->transfer_flush_region = u_default_transfer_flush_region;
   pctx->buffer_subdata = u_default_buffer_subdata;
   pctx->texture_subdata = texture_subdata;
   pctx->clear_buffer = u_default_clear_buffer;
   pctx->invalidate_resource = invalidate_resource;
}
