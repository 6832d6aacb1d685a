// SPDX-License-Identifier: MIT
/* Binary sync objects. One is `signalled` once it has a fence, since a wait runs every queued job. */

#include "tsr_sim_private.h"

#define WAIT_FLAGS                                                                                 \
   (DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT |                     \
    DRM_SYNCOBJ_WAIT_FLAGS_WAIT_DEADLINE)

int
tsr_sim_syncobj_create(struct tsr_sim_file *file, void *data)
{
   struct drm_syncobj_create *args = data;
   const struct tsr_sim_object syncobj = {.kind = TSR_SIM_SYNCOBJ, .signalled = args->flags};

   if (args->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
      return -EINVAL;
   return tsr_sim_add_handle(file, &syncobj, &args->handle);
}

int
tsr_sim_syncobj_destroy(struct tsr_sim_file *file, void *data)
{
   const struct drm_syncobj_destroy *args = data;

   if (args->pad || !tsr_sim_lookup(file, args->handle, TSR_SIM_SYNCOBJ))
      return -EINVAL;
   tsr_sim_close_handle(file, args->handle);
   return 0;
}

int
tsr_sim_syncobj_wait(struct tsr_sim_file *file, void *data)
{
   struct drm_syncobj_wait *args = data;
   const uint32_t *handles = (const uint32_t *)(uintptr_t)args->handles;
   bool submitted = true;

   if (args->flags & ~WAIT_FLAGS)
      return -EINVAL;
   if (!args->count_handles)
      return 0;
   if (!handles)
      return -EFAULT;

   for (uint32_t i = 0; i < args->count_handles; i++) {
      const struct tsr_sim_object *syncobj = tsr_sim_lookup(file, handles[i], TSR_SIM_SYNCOBJ);

      if (!syncobj)
         return -ENOENT;
      submitted &= syncobj->signalled;
   }

   /* No other thread can submit while this call lasts. */
   if (!submitted)
      return args->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT ? -EOPNOTSUPP : -EINVAL;

   tsr_sim_run_jobs(file, file->queued);
   args->first_signaled = 0;
   return 0;
}
