// SPDX-License-Identifier: MIT
/*
 * A render node's handles, and the way to its ioctls. Sharing (PRIME, sync files)
 * and timelines need the real driver, and are refused.
 */

#include <sys/param.h>

#include "tsr_sim_private.h"

#define GIB             (1u << 30)
#define MAX_IOCTL_BYTES 128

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
   tsr_host_heap_give(&file->handles, 1, TSR_SIM_MAX_HANDLES - 1);
   for (uint32_t i = 0; i < 4; i++)
      tsr_host_heap_give(&file->addresses, i * GIB + (1u << 20), GIB - (2u << 20));
   return file;
}

struct tsr_sim_object *
tsr_sim_lookup(struct tsr_sim_file *file, uint32_t handle, enum tsr_sim_kind kind)
{
   bool found = handle < TSR_SIM_MAX_HANDLES && file->objects[handle].kind == kind;

   return found ? &file->objects[handle] : NULL;
}

int
tsr_sim_add_handle(struct tsr_sim_file *file, const struct tsr_sim_object *object, uint32_t *handle)
{
   *handle = tsr_host_heap_take(&file->handles, 1);
   if (!*handle)
      return -ENOMEM;
   file->objects[*handle] = *object;
   return 0;
}

void
tsr_sim_close_handle(struct tsr_sim_file *file, uint32_t handle)
{
   file->objects[handle].kind = TSR_SIM_FREE;
   tsr_host_heap_give(&file->handles, handle, 1);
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
version(struct tsr_sim_file *file, void *data)
{
   struct drm_version *args = data;

   (void)file;
   args->version_major = 1;
   args->version_minor = 0;
   args->version_patchlevel = 0;
   copy_string(args->name, &args->name_len, "tessera");
   copy_string(args->date, &args->date_len, "0");
   copy_string(args->desc, &args->desc_len, "Tessera, simulated");
   return 0;
}

/* Linux refuses the other capabilities of a device that has no display. */
static int
get_cap(struct tsr_sim_file *file, void *data)
{
   struct drm_get_cap *args = data;

   (void)file;
   args->value = 0;
   switch (args->capability) {
   case DRM_CAP_TIMESTAMP_MONOTONIC:
   case DRM_CAP_SYNCOBJ:
      args->value = 1;
      return 0;
   case DRM_CAP_PRIME:
   case DRM_CAP_SYNCOBJ_TIMELINE:
      return 0;
   default:
      return -EOPNOTSUPP;
   }
}

static int
get_param(struct tsr_sim_file *file, void *data)
{
   struct drm_tessera_get_param *args = data;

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

#define IOCTL(name, function) [_IOC_NR(DRM_IOCTL_##name)] = {DRM_IOCTL_##name, function}

static const struct ioctl {
   uint32_t request;
   int (*run)(struct tsr_sim_file *file, void *data);
} ioctls[_IOC_NRMASK + 1] = {
   IOCTL(VERSION, version),
   IOCTL(GET_CAP, get_cap),
   IOCTL(GEM_CLOSE, tsr_sim_gem_close),
   IOCTL(SYNCOBJ_CREATE, tsr_sim_syncobj_create),
   IOCTL(SYNCOBJ_DESTROY, tsr_sim_syncobj_destroy),
   IOCTL(SYNCOBJ_WAIT, tsr_sim_syncobj_wait),
   IOCTL(TESSERA_GET_PARAM, get_param),
   IOCTL(TESSERA_BO_CREATE, tsr_sim_bo_create),
   IOCTL(TESSERA_BO_INFO, tsr_sim_bo_info),
   IOCTL(TESSERA_BO_WAIT, tsr_sim_bo_wait),
   IOCTL(TESSERA_SUBMIT, tsr_sim_submit),
};

/* As in Linux, the number alone picks the ioctl. The caller's struct may be older or newer. */
int
tsr_sim_file_ioctl(struct tsr_sim_file *file, unsigned long request, void *arg)
{
   const unsigned number = _IOC_NR(request);
   const struct ioctl *ours = &ioctls[number];
   const size_t size = MIN(_IOC_SIZE(request), _IOC_SIZE(ours->request));
   uint64_t data[MAX_IOCTL_BYTES / sizeof(uint64_t)] = {0};

   if (!ours->run)
      return number >= DRM_COMMAND_BASE && number < DRM_COMMAND_END ? -EINVAL : -EOPNOTSUPP;
   if (size && !arg)
      return -EFAULT;

   assert(_IOC_SIZE(ours->request) <= sizeof(data));
   if (size && request & ours->request & IOC_IN)
      memcpy(data, arg, size);

   const int error = ours->run(file, data);

   if (size && request & ours->request & IOC_OUT)
      memcpy(arg, data, size);
   return error;
}
