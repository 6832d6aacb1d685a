// SPDX-License-Identifier: MIT
/* Whichever allocation fails, the call has no effect and the next one works. */

#include <fcntl.h>
#include <stdio.h>
#include <xf86drmMode.h>

#include "frame.h"
#include "gate.h"
#include "kms.h"
#include "scarcity.h"
#include "system.h"

static bool
can_store(int fd, uint32_t handle, uint32_t address)
{
   struct bo job = store_job(fd, address, 1);
   const bool ok = !fence_error(fd, start_job(&job, &(struct bo){.handle = handle}));

   bo_destroy(&job);
   return ok;
}

static bool
try_open(void)
{
   const char *path = find_file("/dev/dri/renderD*");

   scarcity_begin(getpid());
   const int fd = open(path, O_RDWR | O_CLOEXEC);

   scarcity_end();
   return fd < 0 ? is_scarce_result(errno) : !close(fd);
}

/* A new file has no page table for it yet. */
static bool
try_create(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct drm_tessera_bo_create args = {.size = (uint64_t)3 * TSR_PAGE_SIZE};
   const int error = scarce_call(fd, DRM_IOCTL_TESSERA_BO_CREATE, &args);
   const bool ok = is_scarce_result(error) &&
                   (!error || !call(fd, DRM_IOCTL_TESSERA_BO_CREATE, &args)) &&
                   can_store(fd, args.handle, args.address + 2 * TSR_PAGE_SIZE);

   close(fd);
   return ok;
}

static bool
try_map(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct drm_tessera_bo_create args = {.size = TSR_PAGE_SIZE};

   MUST(!call(fd, DRM_IOCTL_TESSERA_BO_CREATE, &args));
   scarcity_begin(getpid());
   uint32_t *words = mmap(NULL, args.size, PROT_READ, MAP_SHARED, fd, (off_t)args.mmap_offset);

   scarcity_end();
   const bool ok = words == MAP_FAILED ? is_scarce_result(errno)
                                       : can_store(fd, args.handle, args.address) &&
                                            stored(words, 1) && !munmap(words, args.size);

   close(fd);
   return ok;
}

/* The job has a wait, an implicit dependency, and both kinds of signal. */
static bool
try_submit(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0);
   struct bo first = store_job(fd, data.address, 100), job = store_job(fd, data.address, 200);
   struct gate gate = gate_create();
   const struct drm_tessera_sync syncs[] = {
      {.handle = gate_syncobj(&gate, fd)},
      {new_syncobj(fd), DRM_TESSERA_SYNC_SIGNAL, 0},
      {new_syncobj(fd), DRM_TESSERA_SYNC_SIGNAL, 7},
   };
   uint32_t timeline = syncs[2].handle;
   uint64_t point;

   MUST(!submit(&first, &data, syncs, 1));
   scarcity_begin(getpid());
   const int error = submit(&job, &data, syncs, ARRAY_SIZE(syncs));

   scarcity_end();
   gate_open(&gate);

   const uint32_t *words = bo_read(&data);
   const bool fenced = !wait_syncobj(fd, syncs[1].handle, SECOND_NS);

   MUST(!drmSyncobjQuery(fd, &timeline, &point, 1));
   const bool ran = stored(words, 200) && fenced && point == 7;
   const bool untouched = stored(words, 100) && !fenced && !point;

   bo_destroy(&job);
   bo_destroy(&first);
   bo_destroy(&data);
   close(fd);

   /* The DRM core copies the argument back last, whatever the call did. */
   return is_scarce_result(error) && (error == EFAULT ? ran || untouched : error ? untouched : ran);
}

static bool
try_export(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0);
   struct drm_prime_handle args = {.handle = data.handle, .flags = DRM_CLOEXEC};
   const int error = scarce_call(fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &args);

   /* There is a new file even if its number could not be copied back. */
   for (int file = fd + 1; file <= fd + 2; file++)
      close(file);
   bo_destroy(&data);
   close(fd);
   return is_scarce_result(error);
}

static bool
try_import(int dmabuf)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct drm_prime_handle args = {.fd = dmabuf};
   const int error = scarce_call(fd, DRM_IOCTL_PRIME_FD_TO_HANDLE, &args);
   struct drm_tessera_bo_info info;
   const bool ok = is_scarce_result(error) && !drmPrimeFDToHandle(fd, dmabuf, &info.handle) &&
                   !call(fd, DRM_IOCTL_TESSERA_BO_INFO, &info) &&
                   can_store(fd, info.handle, info.address);

   close(fd);
   close(dmabuf);
   return ok;
}

static bool
try_import_ours(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0);
   int dmabuf;

   MUST(!drmPrimeHandleToFD(fd, data.handle, DRM_CLOEXEC, &dmabuf));
   bo_destroy(&data);
   close(fd);
   return try_import(dmabuf);
}

static bool
try_import_foreign(void)
{
   int memfd;
   const int dmabuf = foreign_buffer(TSR_PAGE_SIZE, &memfd);

   close(memfd);
   return try_import(dmabuf);
}

/* The display has an address space of its own, which a framebuffer enters when it is shown. */
static bool
try_display(void)
{
   const int fd = open_node(DRM_NODE_PRIMARY);
   drmModeRes *resources = drmModeGetResources(fd);
   drmModeConnector *output = drmModeGetConnector(fd, resources->connectors[0]);
   drmModeModeInfo *mode = &output->modes[output->count_modes - 1];
   uint32_t image, cursor, pitch, fb;
   uint64_t size;

   MUST(!drmModeCreateDumbBuffer(fd, 16, 16, 32, 0, &cursor, &pitch, &size));
   MUST(!drmModeCreateDumbBuffer(fd, mode->hdisplay, mode->vdisplay, 16, 0, &image, &pitch, &size));

   scarcity_begin(getpid());
   const bool failed =
      drmModeAddFB(fd, mode->hdisplay, mode->vdisplay, 16, 16, pitch, image, &fb) ||
      drmModeSetCrtc(fd, resources->crtcs[0], fb, 0, 0, resources->connectors, 1, mode) ||
      drmModeSetCursor(fd, resources->crtcs[0], cursor, 16, 16) ||
      drmModePageFlip(fd, resources->crtcs[0], fb, DRM_MODE_PAGE_FLIP_EVENT, NULL);

   scarcity_end();
   const bool ok = is_scarce_result(failed ? errno : 0);

   MUST(!drmModeSetCursor(fd, resources->crtcs[0], 0, 0, 0));
   drmModeFreeConnector(output);
   drmModeFreeResources(resources);
   close(fd);
   return ok;
}

/* The interrupt's thread copies the buffers for a dump, and for at most three in ten seconds. */
static bool
try_fault(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), bad = store_job(fd, 0xabcde000, 0);

   sleep(4);
   scarcity_begin(interrupt_thread());
   const int error = fence_error(fd, start_job(&bad, &data));

   usleep(200000);
   scarcity_end();

   const char *dump = find_file("/sys/class/devcoredump/devcd*/data");

   MUST(!dump || write_file(dump, "1"));
   const bool ok = error == EFAULT && can_store(fd, data.handle, data.address);

   bo_destroy(&bad);
   bo_destroy(&data);
   close(fd);
   return ok;
}

static bool
try_bind(void)
{
   MUST(!find_file("/dev/dri/renderD*") || driver_control("unbind"));
   scarcity_begin(getpid());
   const bool bound = driver_control("bind");

   scarcity_end();
   return is_scarce_result(bound ? 0 : errno) && bound == !!find_file("/dev/dri/renderD*");
}

void
test_unwind(void)
{
   check_scarcity(try_open, "opening the device");
   check_scarcity(try_create, "making a buffer");
   check_scarcity(try_map, "mapping a buffer");
   check_scarcity(try_submit, "submitting a job");
   check_scarcity(try_export, "exporting a buffer");
   check_scarcity(try_import_ours, "importing another file's buffer");
   check_scarcity(try_import_foreign, "importing another device's buffer");

   /* The display's page tables stay once they are made. */
   show_picture();
   hide_picture();
   check_scarcity(try_display, "setting a mode and a cursor, and flipping");
   check_scarcity(try_fault, "dumping a job that faulted");
}

/* This leaves out the DRM core's own setting up, which in Linux 6.12 does not always unwind. */
void
test_probe(void)
{
   static const char *const steps[] = {
      "tsr_dma_init",   "tsr_ring_init", "tsr_fence_device_init",     "tsr_wipe_init",
      "tsr_sched_init", "tsr_kms_init",  "devm_request_threaded_irq",
   };
   char name[64];

   for (unsigned i = 0; i < ARRAY_SIZE(steps); i++) {
      snprintf(name, sizeof(name), "binding the device, in %s", steps[i]);
      scarcity_confine(steps[i]);
      check_scarcity(try_bind, name);
   }
}
