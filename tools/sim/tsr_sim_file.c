// SPDX-License-Identifier: MIT
/*
 * The ioctls of a render node. A job runs inside its SUBMIT, so every fence
 * that exists has signalled and nothing is ever waited for. Sharing (PRIME, sync
 * files) and timelines need the real driver, and are refused.
 */

#include "tsr_sim_file.h"

#include <errno.h>
#include <stdlib.h>

#include "drm/tessera_drm.h"
#include "tsr_host_heap.h"

#define GIB           (1u << 30)
#define COMMAND_BYTES TSR_CMD_RUN_BYTES
#define MAX_HANDLES   (1u << 18)

/* Buffers and sync objects draw their handles from one table. */
struct object {
   enum {
      FREE,
      BUFFER,
      SYNCOBJ
   } kind;
   bool signalled;
   struct tsr_host_buffer buffer;
   uint32_t address, flags;
   uint32_t listed; /* the last submission to list it */
};

struct tsr_sim_file {
   struct tsr_host_gpu *gpu;
   struct tsr_host_space *space;
   struct tsr_host_heap addresses;
   FILE *counters;
   uint32_t submissions, faults;

   struct tsr_host_heap handles;
   struct object objects[MAX_HANDLES];
};

struct tsr_sim_file *
tsr_sim_file_create(struct tsr_host_gpu *gpu, FILE *counters)
{
   struct tsr_sim_file *file = calloc(1, sizeof(*file));

   if (!file)
      return NULL;

   file->space = tsr_host_space_create(gpu);
   if (!file->space) {
      free(file);
      return NULL;
   }

   file->gpu = gpu;
   file->counters = counters;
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

/* As in the kernel, an unmapped page follows each buffer. */
static void
release_buffer(struct tsr_sim_file *file, const struct object *bo)
{
   if (bo->address) {
      tsr_host_unmap(file->space, bo->address, bo->buffer.size);
      tsr_host_heap_give(&file->addresses, bo->address, bo->buffer.size + TSR_PAGE_SIZE);
   }
   tsr_host_free(file->gpu, &bo->buffer);
}

static int
close_handle(struct tsr_sim_file *file, uint32_t handle, unsigned kind)
{
   struct object *object = lookup(file, handle, kind);

   if (!object)
      return -EINVAL;
   if (kind == BUFFER)
      release_buffer(file, object);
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
      args->value = tsr_host_read(file->gpu, TSR_REG_ID);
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
   struct object bo = {.kind = BUFFER, .flags = args->flags};
   const unsigned access = tsr_host_bo_access(args->flags);

   if (!args->size || args->size > DRM_TESSERA_MAX_BO_SIZE ||
       args->flags & ~(DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY))
      return -EINVAL;
   if (!tsr_host_alloc(file->gpu, args->size, &bo.buffer))
      return -ENOMEM;

   bo.address = tsr_host_heap_take(&file->addresses, bo.buffer.size + TSR_PAGE_SIZE);
   if (!bo.address || !tsr_host_map(file->space, bo.address, &bo.buffer, access) ||
       add_handle(file, &bo, &args->handle)) {
      release_buffer(file, &bo);
      return -ENOMEM;
   }

   args->address = bo.address;
   args->mmap_offset = bo.buffer.bus;
   return 0;
}

static int
bo_info(struct tsr_sim_file *file, struct drm_tessera_bo_info *args)
{
   const struct object *bo = lookup(file, args->handle, BUFFER);

   if (!bo)
      return -ENOENT;
   args->flags = bo->flags;
   args->size = bo->buffer.size;
   args->address = bo->address;
   args->mmap_offset = bo->buffer.bus;
   return 0;
}

static int
bo_wait(struct tsr_sim_file *file, const struct drm_tessera_bo_wait *args)
{
   if (args->flags & ~DRM_TESSERA_WAIT_READERS)
      return -EINVAL;
   return lookup(file, args->handle, BUFFER) ? 0 : -ENOENT;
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

void
tsr_sim_print_counter_names(FILE *out)
{
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++) {
      if (tsr_host_counter_name(i)) {
         fputs(i ? "\t" : "", out);
         tsr_host_print_counter_name(out, i);
      }
   }
   fputc('\n', out);
}

static void
run_job(struct tsr_sim_file *file, uint32_t commands, uint32_t size)
{
   struct tsr_host_result result;

   if (!tsr_host_run(file->space, commands, size, &result)) {
      tsr_host_print_fault(stderr, &result);
      file->faults++;
   }

   if (!file->counters)
      return;
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++) {
      if (tsr_host_counter_name(i))
         fprintf(file->counters, "%s%u", i ? "\t" : "", result.counters[i]);
   }
   fputc('\n', file->counters);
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
   if (error)
      return error;

   if (args->size)
      run_job(file, args->commands, args->size);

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
