/* SPDX-License-Identifier: MIT */
/* Flushing, fences, and their exchange as sync files. */
#include "tsr_fence.h"

#include <xf86drm.h>

#include "util/os_time.h"
#include "util/u_inlines.h"

#include "tsr_context.h"

static struct pipe_fence_handle *
create_fence(struct tsr_screen *screen)
{
   struct pipe_fence_handle *fence = CALLOC_STRUCT(pipe_fence_handle);
   if (!fence)
      return NULL;

   /* Signalled, so that nobody waits for ever if the submission fails. */
   if (drmSyncobjCreate(screen->fd, DRM_SYNCOBJ_CREATE_SIGNALED, &fence->syncobj)) {
      FREE(fence);
      return NULL;
   }

   pipe_reference_init(&fence->reference, 1);
   return fence;
}

static void
fence_reference(struct pipe_screen *screen, struct pipe_fence_handle **ptr,
                struct pipe_fence_handle *fence)
{
   struct pipe_fence_handle *old = *ptr;

   if (pipe_reference(old ? &old->reference : NULL, fence ? &fence->reference : NULL) && old) {
      drmSyncobjDestroy(tsr_screen(screen)->fd, old->syncobj);
      FREE(old);
   }
   *ptr = fence;
}

static bool
fence_finish(struct pipe_screen *screen, UNUSED struct pipe_context *pctx,
             struct pipe_fence_handle *fence, uint64_t timeout)
{
   const uint64_t deadline = timeout ? os_time_get_absolute_timeout(timeout) : 0;

   return !drmSyncobjWait(tsr_screen(screen)->fd, &fence->syncobj, 1,
                          (int64_t)MIN2(deadline, INT64_MAX), 0, NULL);
}

static int
fence_get_fd(struct pipe_screen *screen, struct pipe_fence_handle *fence)
{
   int fd;
   return drmSyncobjExportSyncFile(tsr_screen(screen)->fd, fence->syncobj, &fd) ? -1 : fd;
}

static void
create_fence_fd(struct pipe_context *pctx, struct pipe_fence_handle **fence, int fd,
                enum pipe_fd_type type)
{
   struct tsr_screen *screen = tsr_screen(pctx->screen);

   *fence = type == PIPE_FD_TYPE_NATIVE_SYNC ? create_fence(screen) : NULL;

   if (*fence && drmSyncobjImportSyncFile(screen->fd, (*fence)->syncobj, fd))
      fence_reference(pctx->screen, fence, NULL);
}

void
tsr_release_waits(struct tsr_context *ctx)
{
   while (ctx->wait_count)
      fence_reference(ctx->base.screen, &ctx->waits[--ctx->wait_count], NULL);
}

bool
tsr_finish_waits(struct tsr_context *ctx, bool block)
{
   struct pipe_screen *screen = ctx->base.screen;
   const uint64_t timeout = block ? OS_TIMEOUT_INFINITE : 0;

   for (unsigned i = 0; i < ctx->wait_count; i++) {
      if (!fence_finish(screen, NULL, ctx->waits[i], timeout))
         return false;
   }
   if (ctx->waited && !fence_finish(screen, NULL, ctx->waited, timeout))
      return false;

   tsr_release_waits(ctx);
   fence_reference(screen, &ctx->waited, NULL);
   return true;
}

static void
fence_server_sync(struct pipe_context *pctx, struct pipe_fence_handle *fence)
{
   struct tsr_context *ctx = tsr_context(pctx);

   if (ctx->wait_count == TSR_MAX_WAITS)
      tsr_submit(ctx, NULL, 0);
   if (!ctx->waited)
      ctx->waited = create_fence(ctx->screen);

   fence_reference(pctx->screen, &ctx->waits[ctx->wait_count++], fence);
}

static void
flush(struct pipe_context *pctx, struct pipe_fence_handle **out, UNUSED unsigned flags)
{
   struct tsr_context *ctx = tsr_context(pctx);
   struct pipe_fence_handle *fence = out ? create_fence(ctx->screen) : NULL;

   tsr_flush_all(ctx, fence ? fence->syncobj : 0);

   if (out) {
      fence_reference(pctx->screen, out, NULL);
      *out = fence;
   }
}

void
tsr_screen_init_fences(struct pipe_screen *screen)
{
   screen->fence_reference = fence_reference;
   screen->fence_finish = fence_finish;
   screen->fence_get_fd = fence_get_fd;
}

void
tsr_context_init_fences(struct pipe_context *pctx)
{
   pctx->flush = flush;
   pctx->create_fence_fd = create_fence_fd;
   pctx->fence_server_sync = fence_server_sync;
}
