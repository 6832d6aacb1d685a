// SPDX-License-Identifier: MIT
/* What Linux's DRM core does for any driver, and tessera-sim must do itself. */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <xf86drm.h>

#include "../compiler/report.h"
#include "drm/tessera_drm.h"

#define UNUSED_HANDLE 9999

static int fd;

/* Returns 0 or an errno. */
static int
call(unsigned long request, void *arg)
{
   return drmIoctl(fd, request, arg) ? errno : 0;
}

static unsigned long
resized(unsigned long request, size_t size)
{
   return _IOC(_IOC_DIR(request), DRM_IOCTL_BASE, _IOC_NR(request), size);
}

static void
test_dispatch(void)
{
   struct {
      struct drm_tessera_get_param old;
      uint64_t added;
   } newer = {.old.param = DRM_TESSERA_PARAM_ID, .added = 7};
   struct drm_tessera_bo_create older = {.size = 1, .mmap_offset = 7};
   const size_t older_size = offsetof(struct drm_tessera_bo_create, mmap_offset);

   report(!call(resized(DRM_IOCTL_TESSERA_GET_PARAM, sizeof(newer)), &newer) && newer.old.value &&
             newer.added == 7,
          "a longer struct is served, and keeps its end");
   report(!call(resized(DRM_IOCTL_TESSERA_BO_CREATE, older_size), &older) && older.address &&
             older.mmap_offset == 7,
          "a shorter struct is served, and not overrun");
   report(call(DRM_IO(DRM_COMMAND_END - 1), NULL) == EINVAL, "an unknown ioctl of the driver");
   report(call(DRM_IOCTL_TESSERA_GET_PARAM, NULL) == EFAULT, "no struct");
}

static void
test_capabilities(void)
{
   uint64_t value;

   report(!drmGetCap(fd, DRM_CAP_TIMESTAMP_MONOTONIC, &value) && value, "monotonic time");
   report(!drmGetCap(fd, DRM_CAP_SYNCOBJ, &value) && value, "sync objects");
   report(drmGetCap(fd, UINT32_MAX, &value), "an unknown capability");
}

static int
wait_for(uint32_t first, uint32_t second, uint32_t flags)
{
   return -drmSyncobjWait(fd, (uint32_t[]){first, second}, 2, 0, flags, NULL);
}

static void
test_syncobjs(void)
{
   uint32_t done, empty;

   if (drmSyncobjCreate(fd, DRM_SYNCOBJ_CREATE_SIGNALED, &done) || drmSyncobjCreate(fd, 0, &empty))
      err(2, "cannot make a sync object");

   report(!wait_for(done, done, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT), "a wait for a submission");
   report(!wait_for(done, done, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_DEADLINE), "a wait with a deadline");
   report(wait_for(done, done, 1u << 31) == EINVAL, "a wait with an unknown flag");
   report(wait_for(done, empty, 0) == EINVAL, "a wait with no fence");
   report(wait_for(empty, UNUSED_HANDLE, 0) == ENOENT, "every handle is found before any fence");
   report(call(DRM_IOCTL_SYNCOBJ_DESTROY, &(struct drm_syncobj_destroy){done, 1}) == EINVAL &&
             !drmSyncobjDestroy(fd, done) && wait_for(done, done, 0) == ENOENT,
          "a sync object is destroyed, but not with padding");
}

int
main(void)
{
   drmDevicePtr device;

   if (drmGetDevices2(0, &device, 1) < 1 || (fd = open(device->nodes[DRM_NODE_RENDER], O_RDWR)) < 0)
      errx(2, "no render node");
   drmFreeDevice(&device);

   test_dispatch();
   test_capabilities();
   test_syncobjs();
   return test_status();
}
