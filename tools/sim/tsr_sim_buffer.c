// SPDX-License-Identifier: MIT
/* The ioctls of buffers. Unlike in Linux, a CPU mapping does not keep a closed buffer alive. */

#include "tsr_sim_private.h"

/* A program that asks this often whether a buffer is idle is waiting for it. */
#define MAX_POLLS 1000

/* As in the kernel, an unmapped page follows each buffer. */
static void
release_buffer(struct tsr_sim_file *file, const struct tsr_sim_buffer *bo)
{
   if (bo->address) {
      tsr_host_unmap(file->space, bo->address, bo->memory.size);
      tsr_host_heap_give(&file->addresses, bo->address, bo->memory.size + TSR_PAGE_SIZE);
   }
   tsr_host_free(file->device->gpu, &bo->memory);
}

int
tsr_sim_bo_create(struct tsr_sim_file *file, void *data)
{
   struct drm_tessera_bo_create *args = data;
   struct tsr_sim_buffer bo = {.flags = args->flags};
   const unsigned access = tsr_host_bo_access(args->flags);

   if (!args->size || args->size > DRM_TESSERA_MAX_BO_SIZE ||
       args->flags & ~(DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY))
      return -EINVAL;
   if (!tsr_host_alloc(file->device->gpu, args->size, &bo.memory))
      return -ENOMEM;

   bo.address = tsr_host_heap_take(&file->addresses, bo.memory.size + TSR_PAGE_SIZE);
   if (!bo.address || !tsr_host_map(file->space, bo.address, &bo.memory, access) ||
       tsr_sim_add_handle(file, &(struct tsr_sim_object){.kind = TSR_SIM_BUFFER, .buffer = bo},
                          &args->handle)) {
      release_buffer(file, &bo);
      return -ENOMEM;
   }

   args->address = bo.address;
   args->mmap_offset = bo.memory.bus;
   return 0;
}

int
tsr_sim_bo_info(struct tsr_sim_file *file, void *data)
{
   struct drm_tessera_bo_info *args = data;
   const struct tsr_sim_object *bo = tsr_sim_lookup(file, args->handle, TSR_SIM_BUFFER);

   if (!bo)
      return -ENOENT;
   args->flags = bo->buffer.flags;
   args->size = bo->buffer.memory.size;
   args->address = bo->buffer.address;
   args->mmap_offset = bo->buffer.memory.bus;
   return 0;
}

int
tsr_sim_bo_wait(struct tsr_sim_file *file, void *data)
{
   const struct drm_tessera_bo_wait *args = data;
   const struct tsr_sim_object *bo = tsr_sim_lookup(file, args->handle, TSR_SIM_BUFFER);

   if (args->flags & ~DRM_TESSERA_WAIT_READERS)
      return -EINVAL;
   if (!bo)
      return -ENOENT;

   const uint32_t job = args->flags ? bo->last_use : bo->last_write;

   if (job > file->ended && !args->timeout_ns && ++file->polls < MAX_POLLS)
      return -ETIME;

   tsr_sim_run_jobs(file, job);
   return 0;
}

int
tsr_sim_gem_close(struct tsr_sim_file *file, void *data)
{
   const struct drm_gem_close *args = data;
   const struct tsr_sim_object *bo = tsr_sim_lookup(file, args->handle, TSR_SIM_BUFFER);

   if (!bo)
      return -EINVAL;

   tsr_sim_run_jobs(file, bo->last_use);
   release_buffer(file, &bo->buffer);
   tsr_sim_close_handle(file, args->handle);
   return 0;
}
