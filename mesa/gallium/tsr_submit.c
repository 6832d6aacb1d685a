/* SPDX-License-Identifier: MIT */
/* Hands a pass, with its buffers and fences, to the kernel. */
#include <errno.h>
#include <xf86drm.h>

#include "drm-uapi/tessera_drm.h"

#include "tsr_context.h"
#include "tsr_fence.h"

/* Lists the batch's buffer objects in ctx->submit_bos. */
static bool
list_bos(struct tsr_context *ctx, const struct tsr_batch *batch, struct drm_tessera_submit *submit)
{
   const unsigned count = util_dynarray_num_elements(&batch->bos, struct tsr_bo *);

   util_dynarray_clear(&ctx->submit_bos);

   struct drm_tessera_submit_bo *list =
      util_dynarray_grow(&ctx->submit_bos, struct drm_tessera_submit_bo, count);
   if (!list)
      return false;

   submit->bos = (uintptr_t)list;
   submit->bo_count = count;

   util_dynarray_foreach (&batch->bos, struct tsr_bo *, bo) {
      list->handle = (*bo)->handle;
      list->flags = tsr_batch_access(batch, *bo) & TSR_WRITE ? DRM_TESSERA_SUBMIT_BO_WRITE : 0;
      list++;
   }
   return true;
}

static void
mark_busy(const struct tsr_batch *batch)
{
   util_dynarray_foreach (&batch->bos, struct tsr_bo *, bo) {
      p_atomic_inc(&(*bo)->uses);
      if (tsr_batch_access(batch, *bo) & TSR_WRITE)
         p_atomic_inc(&(*bo)->writes);
   }
}

/* A pass that never ran has not written the clear maps that it promised. */
static void
drop_pass(const struct tsr_batch *batch, int error)
{
   const struct pipe_surface *colour = tsr_colour_surface(&batch->framebuffer);
   const struct pipe_surface *zs = batch->framebuffer.zsbuf;

   mesa_loge("tessera: a pass was dropped: %s", strerror(error));
   batch->ctx->dropped_pass = true;

   if (colour)
      tsr_resource(colour->texture)->clear_map.valid = false;
   if (zs)
      tsr_resource(zs->texture)->clear_map.valid = false;
}

static bool
queue_job(struct tsr_context *ctx, struct drm_tessera_submit *submit, uint32_t syncobj)
{
   struct drm_tessera_sync syncs[TSR_MAX_WAITS + 2];
   unsigned count = 0;

   for (unsigned i = 0; i < ctx->wait_count; i++)
      syncs[count++] = (struct drm_tessera_sync){.handle = ctx->waits[i]->syncobj};
   if (ctx->wait_count && ctx->waited)
      syncs[count++] = (struct drm_tessera_sync){ctx->waited->syncobj, DRM_TESSERA_SYNC_SIGNAL, 0};
   if (syncobj)
      syncs[count++] = (struct drm_tessera_sync){syncobj, DRM_TESSERA_SYNC_SIGNAL, 0};

   submit->syncs = (uintptr_t)syncs;
   submit->sync_count = count;
   submit->sync_stride = sizeof(syncs[0]);
   submit->bo_stride = sizeof(struct drm_tessera_submit_bo);

   if (drmIoctl(ctx->screen->fd, DRM_IOCTL_TESSERA_SUBMIT, submit))
      return false;

   /* Later jobs run after this one, so they need not wait again. */
   tsr_release_waits(ctx);
   return true;
}

/* Returns whether a job was queued. */
static bool
submit_pass(struct tsr_context *ctx, struct tsr_batch *batch, uint32_t syncobj)
{
   /* Without this, what a failed job left in a tile could outlast every clear. */
   const uint32_t faults = tsr_screen_poll_faults(ctx->screen);

   uint32_t address = 0;
   struct drm_tessera_submit submit = {.size = tsr_emit_pass(batch, &address)};
   submit.commands = address;

   if (!submit.size && !batch->failed)
      return false;

   if (batch->failed || !list_bos(ctx, batch, &submit)) {
      drop_pass(batch, ENOMEM);
      return false;
   }

   if (!queue_job(ctx, &submit, syncobj)) {
      drop_pass(batch, errno);
      return false;
   }

   mark_busy(batch);

   if (ctx->screen->debug & TSR_DEBUG_SYNC) {
      tsr_bo_wait(batch->pool, TSR_WRITE, true);

      if (tsr_screen_poll_faults(ctx->screen) != faults) {
         mesa_loge("tessera: the job at 0x%08x failed", address);
         abort();
      }
   }
   return true;
}

void
tsr_submit(struct tsr_context *ctx, struct tsr_batch *batch, uint32_t syncobj)
{
   if (batch && submit_pass(ctx, batch, syncobj))
      return;

   struct drm_tessera_submit empty = {0};
   if ((syncobj || ctx->wait_count) && !queue_job(ctx, &empty, syncobj)) {
      mesa_loge("tessera: cannot queue a fence: %s", strerror(errno));
      tsr_release_waits(ctx);
   }
}
