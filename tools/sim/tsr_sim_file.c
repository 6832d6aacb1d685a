// SPDX-License-Identifier: MIT
/*
 * The ioctls of a render node. A job runs inside its SUBMIT or, if the device
 * defers it, inside the first call that waits for it, which shows up a driver
 * that should have waited and did not. Sharing (PRIME, sync files) and timelines
 * need the real driver, and are refused.
 */

#include "tsr_sim_file.h"

#include <errno.h>
#include <stdlib.h>

#include "drm/tessera_drm.h"
#include "tsr_host_heap.h"

#define GIB           (1u << 30)
#define COMMAND_BYTES TSR_CMD_RUN_BYTES
#define MAX_HANDLES   (1u << 18)
#define QUEUE_LENGTH  16

/* A program that asks this often whether a buffer is idle is waiting for it. */
#define MAX_POLLS 1000

/* Buffers and sync objects draw their handles from one table. */
struct object {
   enum {
      FREE,
      BUFFER,
      SYNCOBJ
   } kind;
   bool signalled;
   struct tsr_sim_buffer buffer;
   uint32_t listed;               /* the last submission to list it */
   uint32_t last_use, last_write; /* jobs, counted from 1 */
};

struct tsr_sim_file {
   const struct tsr_sim_device *device;
   struct tsr_host_space *space;
   struct tsr_host_heap addresses;
   uint32_t submissions, faults;

   struct tsr_sim_job *queue[QUEUE_LENGTH];
   uint32_t queued, ended;
   unsigned polls; /* since the last job was queued */

   struct tsr_host_heap handles;
   struct object objects[MAX_HANDLES];
};

struct tsr_sim_file *
tsr_sim_file_create(const struct tsr_sim_device *device)
{
   struct tsr_sim_file *file = calloc(1, sizeof(*file));

   if (!file)
      return NULL;

   file->space = tsr_host_space_create(device->gpu);
   if (!file->space) {
      free(file);
      return NULL;
   }

   file->device = device;
   tsr_host_heap_give(&file->handles, 1, MAX_HANDLES - 1);
   for (uint32_t i = 0; i < 4; i++)
      tsr_host_heap_give(&file->addresses, i * GIB + (1u << 20), GIB - (2u << 20));
   return file;
}

static struct object *
lookup(struct tsr_sim_file *file, uint32_t handle, unsigned kind)
{
   bool found = handle < MAX_HANDLES && file->objects[handle].kind == kind;

   return found ? &file->objects[handle] : NULL;
}

static int
add_handle(struct tsr_sim_file *file, const struct object *object, uint32_t *handle)
{
   *handle = tsr_host_heap_take(&file->handles, 1);
   if (!*handle)
      return -ENOMEM;
   file->objects[*handle] = *object;
   return 0;
}

static void
run_jobs(struct tsr_sim_file *file, uint32_t last)
{
   while (file->ended < last) {
      struct tsr_sim_job *job = file->queue[file->ended++ % QUEUE_LENGTH];

      file->faults += !tsr_sim_run_job(file->device, file->space, job);
      free(job);
   }
}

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

static int
close_handle(struct tsr_sim_file *file, uint32_t handle, unsigned kind)
{
   struct object *object = lookup(file, handle, kind);

   if (!object)
      return -EINVAL;
   if (kind == BUFFER) {
      run_jobs(file, object->last_use);
      release_buffer(file, &object->buffer);
   }
   object->kind = FREE;
   tsr_host_heap_give(&file->handles, handle, 1);
   return 0;
}

static void
copy_string(char *dst, __kernel_size_t *size, const char *src)
{
   size_t length = strlen(src);

   if (dst)
      memcpy(dst, src, *size < length ? *size : length);
   *size = length;
}

static int
version(struct drm_version *args)
{
   args->version_major = 1;
   args->version_minor = 0;
   args->version_patchlevel = 0;
   copy_string(args->name, &args->name_len, "tessera");
   copy_string(args->date, &args->date_len, "0");
   copy_string(args->desc, &args->desc_len, "Tessera, simulated");
   return 0;
}

static int
get_cap(struct drm_get_cap *args)
{
   args->value = args->capability == DRM_CAP_SYNCOBJ;
   return 0;
}

static int
get_param(struct tsr_sim_file *file, struct drm_tessera_get_param *args)
{
   if (args->pad)
      return -EINVAL;

   switch (args->param) {
   case DRM_TESSERA_PARAM_ID:
      args->value = tsr_host_read(file->device->gpu, TSR_REG_ID);
      return 0;
   case DRM_TESSERA_PARAM_FAULTS:
      args->value = file->faults;
      return 0;
   default:
      return -EINVAL;
   }
}

static int
bo_create(struct tsr_sim_file *file, struct drm_tessera_bo_create *args)
{
   struct tsr_sim_buffer bo = {.flags = args->flags};
   const unsigned access = tsr_host_bo_access(args->flags);

   if (!args->size || args->size > DRM_TESSERA_MAX_BO_SIZE ||
       args->flags & ~(DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY))
      return -EINVAL;
   if (!tsr_host_alloc(file->device->gpu, args->size, &bo.memory))
      return -ENOMEM;

   bo.address = tsr_host_heap_take(&file->addresses, bo.memory.size + TSR_PAGE_SIZE);
   if (!bo.address || !tsr_host_map(file->space, bo.address, &bo.memory, access) ||
       add_handle(file, &(struct object){.kind = BUFFER, .buffer = bo}, &args->handle)) {
      release_buffer(file, &bo);
      return -ENOMEM;
   }

   args->address = bo.address;
   args->mmap_offset = bo.memory.bus;
   return 0;
}

static int
bo_info(struct tsr_sim_file *file, struct drm_tessera_bo_info *args)
{
   const struct object *bo = lookup(file, args->handle, BUFFER);

   if (!bo)
      return -ENOENT;
   args->flags = bo->buffer.flags;
   args->size = bo->buffer.memory.size;
   args->address = bo->buffer.address;
   args->mmap_offset = bo->buffer.memory.bus;
   return 0;
}

static int
bo_wait(struct tsr_sim_file *file, const struct drm_tessera_bo_wait *args)
{
   const struct object *bo = lookup(file, args->handle, BUFFER);

   if (args->flags & ~DRM_TESSERA_WAIT_READERS)
      return -EINVAL;
   if (!bo)
      return -ENOENT;

   const uint32_t job = args->flags ? bo->last_use : bo->last_write;

   if (job > file->ended && !args->timeout_ns && ++file->polls < MAX_POLLS)
      return -ETIME;

   run_jobs(file, job);
   return 0;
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
      struct object *bo = lookup(file, use->handle, BUFFER);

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
      const struct object *syncobj = lookup(file, sync->handle, SYNCOBJ);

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
   file->queue[file->queued++ % QUEUE_LENGTH] = job;
   file->polls = 0;

   for (uint32_t i = 0; i < args->bo_count; i++) {
      const struct drm_tessera_submit_bo *use = element(args->bos, args->bo_stride, i);
      struct object *bo = &file->objects[use->handle];

      job->buffers[i] = bo->buffer;
      bo->last_use = file->queued;
      if (use->flags & DRM_TESSERA_SUBMIT_BO_WRITE)
         bo->last_write = file->queued;
   }

   if (!file->device->defer)
      run_jobs(file, file->queued);
   else if (file->queued - file->ended == QUEUE_LENGTH)
      run_jobs(file, file->ended + 1);
   return 0;
}

static int
submit(struct tsr_sim_file *file, const struct drm_tessera_submit *args)
{
   if (args->flags || (args->commands | args->size) % COMMAND_BYTES ||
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

static int
syncobj_create(struct tsr_sim_file *file, struct drm_syncobj_create *args)
{
   if (args->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
      return -EINVAL;
   return add_handle(file, &(struct object){.kind = SYNCOBJ, .signalled = args->flags},
                     &args->handle);
}

static int
syncobj_wait(struct tsr_sim_file *file, struct drm_syncobj_wait *args)
{
   if (args->flags & ~DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL)
      return -EOPNOTSUPP;

   for (uint32_t i = 0; i < args->count_handles; i++) {
      const uint32_t *handle = element(args->handles, sizeof(*handle), i);
      const struct object *syncobj = lookup(file, *handle, SYNCOBJ);

      if (!syncobj)
         return -ENOENT;
      if (!syncobj->signalled)
         return -EINVAL;
   }
   run_jobs(file, file->queued);
   args->first_signaled = 0;
   return 0;
}

int
tsr_sim_file_ioctl(struct tsr_sim_file *file, unsigned long request, void *arg)
{
   switch ((uint32_t)request) {
   case DRM_IOCTL_VERSION:
      return version(arg);
   case DRM_IOCTL_GET_CAP:
      return get_cap(arg);
   case DRM_IOCTL_GEM_CLOSE:
      return close_handle(file, ((struct drm_gem_close *)arg)->handle, BUFFER);
   case DRM_IOCTL_SYNCOBJ_CREATE:
      return syncobj_create(file, arg);
   case DRM_IOCTL_SYNCOBJ_DESTROY:
      return close_handle(file, ((struct drm_syncobj_destroy *)arg)->handle, SYNCOBJ);
   case DRM_IOCTL_SYNCOBJ_WAIT:
      return syncobj_wait(file, arg);
   case DRM_IOCTL_TESSERA_GET_PARAM:
      return get_param(file, arg);
   case DRM_IOCTL_TESSERA_BO_CREATE:
      return bo_create(file, arg);
   case DRM_IOCTL_TESSERA_BO_INFO:
      return bo_info(file, arg);
   case DRM_IOCTL_TESSERA_BO_WAIT:
      return bo_wait(file, arg);
   case DRM_IOCTL_TESSERA_SUBMIT:
      return submit(file, arg);
   default:
      return -EOPNOTSUPP;
   }
}
