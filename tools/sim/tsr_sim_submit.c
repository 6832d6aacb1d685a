// SPDX-License-Identifier: MIT
/*
 * A job runs inside its SUBMIT or, if the device defers it, inside the first call
 * that waits for it, which shows up a driver that should have waited and did not.
 */

#include "tsr_sim_private.h"

void
tsr_sim_run_jobs(struct tsr_sim_file *file, uint32_t last)
{
   while (file->ended < last) {
      struct tsr_sim_job *job = file->queue[file->ended++ % TSR_SIM_QUEUE_LENGTH];

      file->faults += !tsr_sim_run_job(file->device, file->space, job);
      free(job);
   }
}

static const void *
element(uint64_t array, uint32_t stride, uint32_t index)
{
   return (const void *)(uintptr_t)(array + (uint64_t)index * stride);
}

/* An element may be longer than ours, if the rest of it is zeros. */
static int
check_array(uint64_t array, uint32_t count, uint32_t max_count, uint32_t stride, size_t size)
{
   if (count > max_count || (count && (stride < size || stride > TSR_PAGE_SIZE)))
      return -EINVAL;
   if (count && !array)
      return -EFAULT;

   for (uint32_t i = 0; i < count; i++) {
      const uint8_t *bytes = element(array, stride, i);

      for (size_t j = size; j < stride; j++) {
         if (bytes[j])
            return -E2BIG;
      }
   }
   return 0;
}

static int
check_bos(struct tsr_sim_file *file, const struct drm_tessera_submit *args)
{
   int error = check_array(args->bos, args->bo_count, DRM_TESSERA_MAX_SUBMIT_BOS, args->bo_stride,
                           sizeof(struct drm_tessera_submit_bo));

   if (error)
      return error;

   file->submissions++;
   for (uint32_t i = 0; i < args->bo_count; i++) {
      const struct drm_tessera_submit_bo *use = element(args->bos, args->bo_stride, i);
      struct tsr_sim_object *bo = tsr_sim_lookup(file, use->handle, TSR_SIM_BUFFER);

      if (!bo)
         return -ENOENT;
      if (use->flags & ~DRM_TESSERA_SUBMIT_BO_WRITE || bo->listed == file->submissions)
         return -EINVAL;
      bo->listed = file->submissions;
   }
   return 0;
}

static int
check_syncs(struct tsr_sim_file *file, const struct drm_tessera_submit *args)
{
   int error = check_array(args->syncs, args->sync_count, DRM_TESSERA_MAX_SUBMIT_SYNCS,
                           args->sync_stride, sizeof(struct drm_tessera_sync));

   if (error)
      return error;

   for (uint32_t i = 0; i < args->sync_count; i++) {
      const struct drm_tessera_sync *sync = element(args->syncs, args->sync_stride, i);
      const struct tsr_sim_object *syncobj = tsr_sim_lookup(file, sync->handle, TSR_SIM_SYNCOBJ);

      if (!syncobj)
         return -ENOENT;
      if (sync->flags & ~DRM_TESSERA_SYNC_SIGNAL || (!sync->flags && !syncobj->signalled))
         return -EINVAL;
      if (sync->point)
         return -EOPNOTSUPP;
   }
   return 0;
}

static int
queue_job(struct tsr_sim_file *file, const struct drm_tessera_submit *args)
{
   struct tsr_sim_job *job = malloc(sizeof(*job) + args->bo_count * sizeof(job->buffers[0]));

   if (!job)
      return -ENOMEM;

   *job = (struct tsr_sim_job){args->commands, args->size, args->bo_count};
   file->queue[file->queued++ % TSR_SIM_QUEUE_LENGTH] = job;
   file->polls = 0;

   for (uint32_t i = 0; i < args->bo_count; i++) {
      const struct drm_tessera_submit_bo *use = element(args->bos, args->bo_stride, i);
      struct tsr_sim_object *bo = &file->objects[use->handle];

      job->buffers[i] = bo->buffer;
      bo->last_use = file->queued;
      if (use->flags & DRM_TESSERA_SUBMIT_BO_WRITE)
         bo->last_write = file->queued;
   }

   if (!file->device->defer)
      tsr_sim_run_jobs(file, file->queued);
   else if (file->queued - file->ended == TSR_SIM_QUEUE_LENGTH)
      tsr_sim_run_jobs(file, file->ended + 1);
   return 0;
}

int
tsr_sim_submit(struct tsr_sim_file *file, void *data)
{
   const struct drm_tessera_submit *args = data;

   if (args->flags || (args->commands | args->size) % TSR_CMD_RUN_BYTES ||
       args->size > DRM_TESSERA_MAX_BO_SIZE || args->commands > (1ull << 32) - args->size)
      return -EINVAL;

   int error = check_bos(file, args);

   if (!error)
      error = check_syncs(file, args);
   if (!error && args->size)
      error = queue_job(file, args);
   if (error)
      return error;

   for (uint32_t i = 0; i < args->sync_count; i++) {
      const struct drm_tessera_sync *sync = element(args->syncs, args->sync_stride, i);

      file->objects[sync->handle].signalled = true;
   }
   return 0;
}
