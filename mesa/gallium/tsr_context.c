/* SPDX-License-Identifier: MIT */
/* Creating and destroying contexts. */
#include "tsr_context.h"

#include "util/u_blitter.h"
#include "util/u_debug_cb.h"
#include "util/u_upload_mgr.h"

#include "tsr_fence.h"

#define UPLOAD_SIZE (256u << 10)

static void
release_stage(struct tsr_stage *stage)
{
   pipe_resource_reference(&stage->constants.buffer, NULL);

   for (unsigned i = 0; i < TSR_MAX_TEXTURES; i++)
      pipe_sampler_view_reference(&stage->views[i], NULL);
}

static void
destroy_context(struct pipe_context *pctx)
{
   struct tsr_context *ctx = tsr_context(pctx);

   tsr_flush_all(ctx, 0);
   pctx->screen->fence_reference(pctx->screen, &ctx->waited, NULL);

   if (ctx->blitter)
      util_blitter_destroy(ctx->blitter);
   if (pctx->stream_uploader)
      u_upload_destroy(pctx->stream_uploader);

   tsr_release_converters(ctx);
   release_stage(&ctx->vertex);
   release_stage(&ctx->fragment);
   util_unreference_framebuffer_state(&ctx->framebuffer);

   for (unsigned i = 0; i < ctx->vertex_buffer_count; i++)
      pipe_vertex_buffer_unreference(&ctx->vertex_buffers[i]);

   for (unsigned i = 0; i < TSR_MAX_BATCHES; i++) {
      util_dynarray_fini(&ctx->batches[i].commands);
      util_dynarray_fini(&ctx->batches[i].bos);
      util_dynarray_fini(&ctx->batches[i].access);
   }

   util_dynarray_fini(&ctx->submit_bos);
   tsr_bo_unref(ctx->heap);
   slab_destroy_child(&ctx->transfer_pool);
   p_atomic_dec(&ctx->screen->context_count);
   FREE(ctx);
}

/* A pass sees its own results only once it has ended. */
static void
barrier(struct pipe_context *pctx, UNUSED unsigned flags)
{
   tsr_flush_all(tsr_context(pctx), 0);
}

/* The image is about to be shared, and others know only the linear layout. They never get planes. */
static void
flush_resource(struct pipe_context *pctx, struct pipe_resource *resource)
{
   struct tsr_resource *rsrc = tsr_resource(resource);

   if (rsrc->layout == TSR_LAYOUT_LINEAR || rsrc->planes > 1)
      return;

   tsr_flush_conflicts(tsr_context(pctx), NULL, rsrc->bo, TSR_READ, "its target is shared");

   if (!tsr_resource_make_linear(rsrc))
      mesa_loge("tessera: cannot prepare an image for sharing");
}

/*
 * The kernel counts a file's failed jobs, and runs again those that a reset
 * interrupts. So no context is an innocent victim, but those of a screen cannot
 * be told apart. A pass that ran out of memory is lost just as a hung one is.
 */
static enum pipe_reset_status
get_device_reset_status(struct pipe_context *pctx)
{
   struct tsr_context *ctx = tsr_context(pctx);
   enum pipe_reset_status status = PIPE_NO_RESET;
   const uint32_t faults = tsr_screen_poll_faults(ctx->screen);

   if (ctx->faults != faults && p_atomic_read(&ctx->screen->context_count) == 1)
      status = PIPE_GUILTY_CONTEXT_RESET;
   else if (ctx->faults != faults || ctx->dropped_pass)
      status = PIPE_UNKNOWN_CONTEXT_RESET;

   ctx->faults = faults;
   ctx->dropped_pass = false;
   return status;
}

struct pipe_context *
tsr_context_create(struct pipe_screen *screen, void *priv, unsigned flags)
{
   struct tsr_context *ctx = CALLOC_STRUCT(tsr_context);
   if (!ctx)
      return NULL;

   ctx->screen = tsr_screen(screen);
   ctx->robust = flags & PIPE_CONTEXT_ROBUST_BUFFER_ACCESS;
   ctx->dirty = ~0u;
   ctx->faults = tsr_screen_poll_faults(ctx->screen);
   p_atomic_inc(&ctx->screen->context_count);
   slab_create_child(&ctx->transfer_pool, &ctx->screen->transfer_pool);

   struct pipe_context *pctx = &ctx->base;
   pctx->screen = screen;
   pctx->priv = priv;
   pctx->destroy = destroy_context;
   pctx->texture_barrier = barrier;
   pctx->memory_barrier = barrier;
   pctx->flush_resource = flush_resource;
   pctx->get_device_reset_status = get_device_reset_status;
   pctx->set_debug_callback = u_default_set_debug_callback;

   tsr_context_init_blend(pctx);
   tsr_context_init_blits(pctx);
   tsr_context_init_draws(pctx);
   tsr_context_init_fences(pctx);
   tsr_context_init_programs(pctx);
   tsr_context_init_queries(pctx);
   tsr_context_init_state(pctx);
   tsr_context_init_textures(pctx);
   tsr_context_init_transfers(pctx);
   tsr_context_init_zs(pctx);

   pctx->stream_uploader = pctx->const_uploader = u_upload_create(
      pctx, UPLOAD_SIZE, PIPE_BIND_VERTEX_BUFFER | PIPE_BIND_INDEX_BUFFER, PIPE_USAGE_STREAM, 0);
   ctx->blitter = util_blitter_create(pctx);

   if (!pctx->stream_uploader || !ctx->blitter) {
      destroy_context(pctx);
      return NULL;
   }

   return pctx;
}
