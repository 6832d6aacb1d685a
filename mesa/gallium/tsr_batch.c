/* SPDX-License-Identifier: MIT */
/* The life of batches, and the hazards between them. */
#include "tsr_batch.h"

#include "drm-uapi/tessera_drm.h"
#include "util/format/u_format.h"
#include "util/u_framebuffer.h"

#include "tsr_context.h"

#define POOL_SIZE (32u << 10)

#define tsr_foreach_batch(ctx, batch)                                                              \
   for (struct tsr_batch *batch = (ctx)->batches; batch < (ctx)->batches + TSR_MAX_BATCHES;        \
        batch++)                                                                                   \
      if ((ctx)->active_batches & BITFIELD_BIT(batch - (ctx)->batches))

static void
flush_batch(struct tsr_batch *batch, uint32_t syncobj)
{
   struct tsr_context *ctx = batch->ctx;

   tsr_submit(ctx, batch, syncobj);

   util_dynarray_foreach (&batch->bos, struct tsr_bo *, bo) {
      *util_dynarray_element(&batch->access, uint8_t, (*bo)->handle) = 0;
      tsr_bo_unref(*bo);
   }

   tsr_free_preambles(batch);
   util_dynarray_clear(&batch->bos);
   util_dynarray_clear(&batch->commands);
   util_unreference_framebuffer_state(&batch->framebuffer);

   /* The arrays keep their memory for the next pass. */
   *batch =
      (struct tsr_batch){.commands = batch->commands, .bos = batch->bos, .access = batch->access};

   ctx->active_batches &= ~BITFIELD_BIT(batch - ctx->batches);
   if (ctx->batch == batch)
      ctx->batch = NULL;
}

static struct tsr_batch *
oldest_batch(struct tsr_context *ctx)
{
   struct tsr_batch *oldest = NULL;

   tsr_foreach_batch (ctx, batch) {
      if (!oldest || (int32_t)(batch->last_use - oldest->last_use) < 0)
         oldest = batch;
   }
   return oldest;
}

void
tsr_flush_all(struct tsr_context *ctx, uint32_t syncobj)
{
   if (!ctx->active_batches)
      tsr_submit(ctx, NULL, syncobj);

   /* Jobs run in order, so only the last need signal. */
   while (ctx->active_batches)
      flush_batch(oldest_batch(ctx), util_bitcount(ctx->active_batches) == 1 ? syncobj : 0);
}

unsigned
tsr_pending_access(struct tsr_context *ctx, const struct tsr_bo *bo)
{
   unsigned access = 0;

   tsr_foreach_batch (ctx, batch)
      access |= tsr_batch_access(batch, bo);

   return access;
}

void
tsr_flush_conflicts(struct tsr_context *ctx, const struct tsr_batch *except,
                    const struct tsr_bo *bo, enum tsr_access access, const char *reason)
{
   tsr_foreach_batch (ctx, batch) {
      const unsigned other = tsr_batch_access(batch, bo);

      if (batch != except && other && ((other | access) & TSR_WRITE)) {
         tsr_perf_warn(ctx, "flushing a pass: %s", reason);
         flush_batch(batch, 0);
      }
   }
}

void
tsr_batch_use_bo(struct tsr_batch *batch, struct tsr_bo *bo, enum tsr_access access)
{
   if (bo->handle >= batch->access.size) {
      const unsigned extra = bo->handle + 1 - batch->access.size;
      void *added = util_dynarray_grow_bytes(&batch->access, extra, 1);
      if (!added) {
         batch->failed = true;
         return;
      }
      memset(added, 0, extra);
   }

   uint8_t *known = util_dynarray_element(&batch->access, uint8_t, bo->handle);
   if (!*known) {
      struct tsr_bo **slot = util_dynarray_grow(&batch->bos, struct tsr_bo *, 1);
      if (!slot) {
         batch->failed = true;
         return;
      }
      *slot = tsr_bo_ref(bo);
   }
   *known |= access;
}

uint32_t
tsr_batch_read(struct tsr_batch *batch, struct tsr_resource *rsrc)
{
   if (!tsr_batch_access(batch, rsrc->bo)) {
      tsr_flush_conflicts(batch->ctx, batch, rsrc->bo, TSR_READ, "another reads its target");
      tsr_batch_use_bo(batch, rsrc->bo, TSR_READ);
   }
   return rsrc->bo->address;
}

uint32_t
tsr_batch_zeros(struct tsr_batch *batch)
{
   tsr_batch_use_bo(batch, batch->ctx->screen->zeros, TSR_READ);
   return batch->ctx->screen->zeros->address;
}

uint32_t
tsr_batch_upload(struct tsr_batch *batch, const void *data, uint32_t size, uint32_t alignment)
{
   uint32_t offset = align(batch->pool_used, alignment);

   if (!batch->pool || (uint64_t)offset + size > batch->pool->size) {
      /* Preambles write to it. */
      struct tsr_bo *bo = tsr_bo_create(batch->ctx->screen, MAX2(size, POOL_SIZE), 0);

      if (bo && tsr_bo_map(bo))
         tsr_batch_use_bo(batch, bo, TSR_READ);
      else
         batch->failed = true;

      tsr_bo_unref(bo);
      if (batch->failed)
         return 0;

      batch->pool = bo;
      offset = 0;
   }

   memcpy((uint8_t *)batch->pool->map + offset, data, size);
   batch->pool_used = offset + size;
   return batch->pool->address + offset;
}

uint32_t
tsr_batch_allocate(struct tsr_batch *batch, uint32_t size)
{
   struct tsr_bo *bo = tsr_bo_create(batch->ctx->screen, size, 0);
   if (!bo) {
      batch->failed = true;
      return 0;
   }

   const uint32_t address = bo->address;

   tsr_batch_use_bo(batch, bo, TSR_WRITE);
   tsr_bo_unref(bo);
   return address;
}

/* Adds a surface that holds the given buffers, and returns its memory. */
static struct tsr_bo *
attach(struct tsr_batch *batch, const struct pipe_surface *surface, unsigned buffers)
{
   struct tsr_resource *rsrc = tsr_resource(surface->texture);

   tsr_flush_conflicts(batch->ctx, batch, rsrc->bo, TSR_WRITE, "another draws to what it uses");
   tsr_batch_use_bo(batch, rsrc->bo, TSR_WRITE);

   batch->attached |= buffers;
   if (rsrc->bo->shared)
      batch->load |= buffers;
   else if (rsrc->defined_levels & BITFIELD_BIT(surface->u.tex.level))
      batch->load |= buffers & ~(rsrc->stencil_defined ? 0 : PIPE_CLEAR_STENCIL);

   return rsrc->bo;
}

static struct tsr_batch *
start_batch(struct tsr_context *ctx)
{
   if (ctx->active_batches == BITFIELD_MASK(TSR_MAX_BATCHES)) {
      tsr_perf_warn(ctx, "flushing a pass: too many framebuffers");
      flush_batch(oldest_batch(ctx), 0);
   }

   const struct pipe_framebuffer_state *fb = &ctx->framebuffer;
   const unsigned index = ffs((int)~ctx->active_batches) - 1;
   struct tsr_batch *batch = &ctx->batches[index];

   ctx->active_batches |= BITFIELD_BIT(index);
   batch->ctx = ctx;
   batch->plane = ctx->plane;
   util_copy_framebuffer_state(&batch->framebuffer, fb);
   batch->failed = !util_dynarray_grow_bytes(&batch->commands, 1, TSR_PASS_HEAD_BYTES);

   if (tsr_colour_surface(fb))
      batch->colour_bo = attach(batch, fb->cbufs[0], PIPE_CLEAR_COLOR0);

   if (fb->zsbuf) {
      const bool stencil = util_format_is_depth_and_stencil(fb->zsbuf->format);
      batch->zs_bo = attach(batch, fb->zsbuf, stencil ? PIPE_CLEAR_DEPTHSTENCIL : PIPE_CLEAR_DEPTH);
   }

   return batch;
}

/* Surfaces are often made afresh for the same image. */
static bool
same_surface(struct pipe_surface *a, struct pipe_surface *b)
{
   return a == b || (a && b && pipe_surface_equal(a, b));
}

struct tsr_batch *
tsr_get_batch(struct tsr_context *ctx)
{
   if (likely(ctx->batch))
      return ctx->batch;

   const struct pipe_framebuffer_state *fb = &ctx->framebuffer;

   tsr_foreach_batch (ctx, batch) {
      const struct pipe_framebuffer_state *other = &batch->framebuffer;

      if (fb->width == other->width && fb->height == other->height &&
          same_surface(tsr_colour_surface(fb), tsr_colour_surface(other)) &&
          same_surface(fb->zsbuf, other->zsbuf))
         ctx->batch = batch;
   }

   if (!ctx->batch)
      ctx->batch = start_batch(ctx);

   /* What was emitted belongs to another batch. */
   ctx->dirty |= TSR_DIRTY_ADDRESSES;
   ctx->batch->last_use = ++ctx->batch_switches;
   return ctx->batch;
}

void
tsr_invalidate_image(struct tsr_context *ctx, struct tsr_resource *rsrc)
{
   rsrc->defined_levels = 0;
   rsrc->stencil_defined = false;

   tsr_foreach_batch (ctx, batch) {
      const struct pipe_surface *colour = tsr_colour_surface(&batch->framebuffer);
      const struct pipe_surface *zs = batch->framebuffer.zsbuf;
      unsigned buffers = 0;

      if (colour && colour->texture == &rsrc->base)
         buffers = PIPE_CLEAR_COLOR0;
      else if (zs && zs->texture == &rsrc->base)
         buffers = PIPE_CLEAR_DEPTHSTENCIL;

      batch->store &= ~buffers;
      batch->load &= ~(buffers & ~batch->drawn);
   }
}
