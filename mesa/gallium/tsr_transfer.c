/* SPDX-License-Identifier: MIT */
/*
 * CPU access to resources. A write must not change what queued draws read, and
 * flushing their pass early costs a store and a load of the whole target. So a
 * busy resource moves to new memory whenever that is cheaper than waiting. If it
 * is not, an image is written by the GPU, behind the jobs that use it.
 */
#include "util/format/u_format.h"
#include "util/u_inlines.h"
#include "util/u_surface.h"
#include "util/u_transfer.h"

#include "tsr_context.h"
#include "tsr_fence.h"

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

/* As tsr_bo_wait(), but others' use of a shared buffer may be known only by a fence. */
static bool
wait_for_bo(struct tsr_context *ctx, struct tsr_bo *bo, enum tsr_access access, bool block)
{
   return (!bo->shared || tsr_finish_waits(ctx, block)) && tsr_bo_wait(bo, access, block);
}

static bool
is_busy(struct tsr_context *ctx, struct tsr_bo *bo)
{
   return tsr_pending_access(ctx, bo) || !wait_for_bo(ctx, bo, TSR_WRITE, false);
}

/* Tries to make a write safe without waiting. */
static bool
avoid_readers(struct tsr_context *ctx, struct tsr_resource *rsrc, bool discard)
{
   if (!is_busy(ctx, rsrc->bo))
      return true;

   const unsigned pending = tsr_pending_access(ctx, rsrc->bo);
   const uint32_t size = tsr_resource_contents_size(rsrc);

   if (!tsr_resource_can_move(rsrc) || (pending & TSR_WRITE))
      return false;
   if (discard)
      return tsr_resource_move(rsrc, false);

   if (size > (pending ? MAX_COPY_FOR_PASS : MAX_COPY_FOR_JOB) ||
       !tsr_bo_wait(rsrc->bo, TSR_READ, false))
      return false;

   tsr_perf_warn(ctx, "copying %u bytes to write a busy resource", size);
   return tsr_resource_move(rsrc, true);
}

/* Returns false if the access has to wait for the GPU. */
static bool
make_safe(struct tsr_context *ctx, struct tsr_resource *rsrc, unsigned usage,
          const struct pipe_box *box)
{
   if (usage & PIPE_MAP_UNSYNCHRONIZED)
      return true;

   /* Queued draws may read the rest, which a discard would leave open to later writes. */
   if (rsrc->base.target == PIPE_BUFFER && !rsrc->bo->shared &&
       !(usage & PIPE_MAP_DISCARD_WHOLE_RESOURCE) &&
       !util_ranges_intersect(&rsrc->valid_range, box->x, box->x + box->width))
      return true;

   if (usage & PIPE_MAP_WRITE)
      return avoid_readers(ctx, rsrc, discards_all(rsrc, usage, box));

   return !(tsr_pending_access(ctx, rsrc->bo) & TSR_WRITE) &&
          wait_for_bo(ctx, rsrc->bo, TSR_READ, false);
}

static bool
wait_for_gpu(struct tsr_context *ctx, struct tsr_bo *bo, unsigned usage)
{
   const enum tsr_access access = usage & PIPE_MAP_WRITE ? TSR_WRITE : TSR_READ;
   const bool block = !(usage & PIPE_MAP_DONTBLOCK);

   if (access == TSR_WRITE && block)
      tsr_perf_warn(ctx, "waiting to write a busy resource");

   tsr_flush_conflicts(ctx, NULL, bo, access, "the CPU needs a resource");
   return wait_for_bo(ctx, bo, access, block);
}

/* Returns the start of the resource's memory. The access must be safe by now. */
static uint8_t *
begin_access(struct tsr_resource *rsrc, unsigned level, unsigned usage, const struct pipe_box *box)
{
   if ((usage & PIPE_MAP_WRITE) && rsrc->base.target == PIPE_BUFFER) {
      if (!(usage & PIPE_MAP_UNSYNCHRONIZED) && discards_all(rsrc, usage, box) &&
          tsr_resource_can_move(rsrc))
         util_range_set_empty(&rsrc->valid_range);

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

      if (rsrc->planes > 1) {
         for (size_t plane = 0; plane < rsrc->planes; plane++) {
            tsr_copy_plane(image + plane * rsrc->plane_stride, image_stride, linear + 4 * plane,
                           stride, pixel_size, box, access == TSR_WRITE);
         }
      } else if (access == TSR_WRITE) {
         tsr_write_blocks(image, image_stride, linear, stride, pixel_size, box);
      } else {
         tsr_read_blocks(linear, stride, image, image_stride, pixel_size, box);
      }
   }
}

static void
free_transfer(struct tsr_context *ctx, struct tsr_transfer *transfer)
{
   FREE(transfer->staging);
   pipe_resource_reference(&transfer->upload, NULL);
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

/* Returns NULL unless the write can go to a new image, for the GPU to copy in its turn. */
static void *
map_upload(struct pipe_screen *screen, struct tsr_transfer *transfer)
{
   struct pipe_transfer *base = &transfer->base;
   const struct pipe_resource templ = {
      .target = PIPE_TEXTURE_2D,
      .format = base->resource->format,
      .width0 = base->box.width,
      .height0 = base->box.height,
      .depth0 = 1,
      .array_size = 1,
      .usage = PIPE_USAGE_STAGING,
      .bind = PIPE_BIND_SAMPLER_VIEW,
   };

   /* Whoever shares an image expects a write to be there once it is unmapped. */
   if (!tsr_resource_can_draw_to(tsr_resource(base->resource)) || base->box.depth != 1 ||
       !(base->usage & PIPE_MAP_DISCARD_RANGE) || (base->usage & PIPE_MAP_DIRECTLY) ||
       !tsr_resource_can_move(tsr_resource(base->resource)))
      return NULL;

   transfer->upload = screen->resource_create(screen, &templ);

   struct tsr_resource *upload = tsr_resource(transfer->upload);
   if (!upload || !tsr_bo_map(upload->bo)) {
      pipe_resource_reference(&transfer->upload, NULL);
      return NULL;
   }

   if (upload->layout == TSR_LAYOUT_BLOCK) {
      void *map = map_staging(transfer);

      if (!map)
         pipe_resource_reference(&transfer->upload, NULL);
      return map;
   }

   base->stride = upload->levels[0].stride;
   base->layer_stride = upload->layer_stride;
   return upload->bo->map;
}

static void *
map_in_place(struct tsr_transfer *transfer)
{
   struct pipe_transfer *base = &transfer->base;
   struct tsr_resource *rsrc = tsr_resource(base->resource);
   const struct pipe_box *box = &base->box;
   uint8_t *map = begin_access(rsrc, base->level, base->usage, box);

   if (!map)
      return NULL;
   if (rsrc->base.target == PIPE_BUFFER)
      return map + box->x;
   if (rsrc->layout == TSR_LAYOUT_BLOCK)
      return map_staging(transfer);

   base->stride = rsrc->levels[base->level].stride;
   base->layer_stride = rsrc->layer_stride;
   return map + tsr_image_offset(rsrc, base->level, box->z) + (size_t)box->y * base->stride +
          util_format_get_stride(rsrc->base.format, box->x);
}

static void *
transfer_map(struct pipe_context *pctx, struct pipe_resource *resource, unsigned level,
             unsigned usage, const struct pipe_box *box, struct pipe_transfer **out)
{
   struct tsr_context *ctx = tsr_context(pctx);
   struct tsr_resource *rsrc = tsr_resource(resource);

   if (rsrc->layout == TSR_LAYOUT_BLOCK && (usage & PIPE_MAP_DIRECTLY))
      return NULL;

   struct tsr_transfer *transfer = slab_zalloc(&ctx->transfer_pool);
   if (!transfer)
      return NULL;

   pipe_resource_reference(&transfer->base.resource, resource);
   transfer->base.level = level;
   transfer->base.usage = usage;
   transfer->base.box = *box;

   const bool safe = make_safe(ctx, rsrc, usage, box);
   void *map = safe ? NULL : map_upload(pctx->screen, transfer);

   if (!map && (safe || wait_for_gpu(ctx, rsrc->bo, usage)))
      map = map_in_place(transfer);

   if (map)
      *out = &transfer->base;
   else
      free_transfer(ctx, transfer);
   return map;
}

static void
transfer_unmap(struct pipe_context *pctx, struct pipe_transfer *base)
{
   struct tsr_transfer *transfer = (struct tsr_transfer *)base;
   const struct pipe_box *box = &base->box;

   if (transfer->upload) {
      struct pipe_box whole;

      u_box_origin_2d(box->width, box->height, &whole);
      if (transfer->staging) {
         copy_box(tsr_resource(transfer->upload), 0, &whole, transfer->staging, base->stride,
                  base->layer_stride, TSR_WRITE);
      }
      pctx->resource_copy_region(pctx, base->resource, base->level, box->x, box->y, box->z,
                                 transfer->upload, 0, &whole);
   } else if (transfer->staging && (base->usage & PIPE_MAP_WRITE)) {
      copy_box(tsr_resource(base->resource), base->level, box, transfer->staging, base->stride,
               base->layer_stride, TSR_WRITE);
   }

   free_transfer(tsr_context(pctx), transfer);
}

/* An upload to an idle image needs no staging copy. */
static void
texture_subdata(struct pipe_context *pctx, struct pipe_resource *resource, unsigned level,
                unsigned usage, const struct pipe_box *box, const void *data, unsigned stride,
                uintptr_t layer_stride)
{
   struct tsr_resource *rsrc = tsr_resource(resource);

   usage |= PIPE_MAP_WRITE | PIPE_MAP_DISCARD_RANGE;

   if (rsrc->layout == TSR_LAYOUT_LINEAR || !make_safe(tsr_context(pctx), rsrc, usage, box))
      u_default_texture_subdata(pctx, resource, level, usage, box, data, stride, layer_stride);
   else if (begin_access(rsrc, level, usage, box))
      copy_box(rsrc, level, box, (uint8_t *)data, stride, layer_stride, TSR_WRITE);
}

/*
 * The caller goes on to write without synchronising, so no queued draw may be
 * left reading the memory. Even a buffer for persistent mapping has no mapping now.
 */
static void
orphan_buffer(struct tsr_context *ctx, struct tsr_resource *rsrc)
{
   if (is_busy(ctx, rsrc->bo) && (rsrc->bo->shared || !tsr_resource_move(rsrc, false)))
      wait_for_gpu(ctx, rsrc->bo, PIPE_MAP_WRITE);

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
