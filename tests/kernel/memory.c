// SPDX-License-Identifier: MIT
/* Each allocation of each call fails in turn. The call must unwind, and leave nothing behind. */

#include <drm_fourcc.h>
#include <fcntl.h>
#include <stdio.h>
#include <xf86drmMode.h>

#include "frame.h"
#include "system.h"

#define FAULTS "/sys/kernel/debug/"

static int fail_nth, render, primary, dmabuf;
static unsigned nth;
static bool injected;
static struct bo data, job;

static void
arm(void)
{
   MUST(dprintf(fail_nth, "%u", nth) > 0);
}

/* Passes on the errno of the call that was made since arm(). */
static int
disarm(int error)
{
   char left[16] = "";

   MUST(pread(fail_nth, left, sizeof(left) - 1, 0) > 0 && write(fail_nth, "0", 1) == 1);
   injected = left[0] == '0';
   return error;
}

#define ARMED(error) (arm(), disarm(error))

static int
try_open(void)
{
   const char *path = find_file("/dev/dri/renderD*");
   int fd;
   const int error = ARMED((fd = open(path, O_RDWR)) < 0 ? errno : 0);

   close(fd);
   return error;
}

/* A new file, so that its page tables are made too. */
static int
try_create(void)
{
   struct drm_tessera_bo_create args = {.size = (size_t)3 * TSR_PAGE_SIZE};
   const int fd = open(find_file("/dev/dri/renderD*"), O_RDWR);
   const int error = ARMED(call(fd, DRM_IOCTL_TESSERA_BO_CREATE, &args));

   close(fd);
   return error;
}

static int
try_import(void)
{
   const int fd = open(find_file("/dev/dri/renderD*"), O_RDWR);
   const int error =
      ARMED(call(fd, DRM_IOCTL_PRIME_FD_TO_HANDLE, &(struct drm_prime_handle){.fd = dmabuf}));

   close(fd);
   return error;
}

static int
try_export(void)
{
   struct bo bo = bo_create(render, 1, 0);
   struct drm_prime_handle args = {.handle = bo.handle};
   const int error = ARMED(call(render, DRM_IOCTL_PRIME_HANDLE_TO_FD, &args));

   if (!error)
      close(args.fd);
   bo_destroy(&bo);
   return error;
}

static int
try_submit(void)
{
   const uint32_t before = start_job(&job, &data), after = new_syncobj(render);
   const struct drm_tessera_sync syncs[] = {{before, 0, 0}, {after, DRM_TESSERA_SYNC_SIGNAL, 7}};
   const int error = ARMED(submit(&job, &data, syncs, 2));
   uint64_t point;

   MUST(!drmSyncobjQuery2(render, (uint32_t[]){after}, &point, 1,
                          DRM_SYNCOBJ_QUERY_FLAGS_LAST_SUBMITTED));
   MUST(point == (error ? 0 : 7));
   MUST(!drmSyncobjDestroy(render, before) && !drmSyncobjDestroy(render, after));
   return error;
}

static int
try_framebuffer(void)
{
   struct bo bo = bo_create(primary, TSR_PAGE_SIZE, 0);
   struct drm_mode_fb_cmd2 args = {.width = 16,
                                   .height = 16,
                                   .pixel_format = DRM_FORMAT_XRGB8888,
                                   .handles = {bo.handle},
                                   .pitches = {64}};
   const int error = ARMED(call(primary, DRM_IOCTL_MODE_ADDFB2, &args));

   MUST(error || !drmModeRmFB(primary, args.fb_id));
   bo_destroy(&bo);
   return error;
}

static void
fail_each(int (*attempt)(void), const char *name)
{
   unsigned refused = 0, wrong = 0;
   char title[80];
   int error;

   for (nth = 1; error = attempt(), injected; nth++) {
      refused += error != 0;
      if (error && error != ENOMEM) {
         printf("allocation %u gave errno %d\n", nth, error);
         wrong++;
      }
   }
   snprintf(title, sizeof(title), "%s: ENOMEM at %u of %u allocations", name, refused, nth - 1);
   check(refused && !wrong && !error, title);
}

static void
fail_all_calls(void)
{
   render = open_node(DRM_NODE_RENDER);
   primary = open_node(DRM_NODE_PRIMARY);
   data = bo_create(render, TSR_PAGE_SIZE, 0);
   job = store_job(render, data.address, 1);
   MUST(!drmPrimeHandleToFD(render, data.handle, DRM_CLOEXEC, &dmabuf));

   fail_each(try_open, "open");
   fail_each(try_create, "bo_create");
   fail_each(try_import, "import");
   fail_each(try_export, "export");
   fail_each(try_submit, "submit");
   fail_each(try_framebuffer, "framebuffer");

   close(dmabuf);
   bo_destroy(&job);
   bo_destroy(&data);
   close(primary);
   close(render);
}

void
test_memory(void)
{
   fail_nth = open("/proc/thread-self/fail-nth", O_RDWR | O_CLOEXEC);
   MUST(fail_nth >= 0);
   MUST(write_file(FAULTS "failslab/ignore-gfp-wait", "0") &&
        write_file(FAULTS "failslab/verbose", "0") &&
        write_file(FAULTS "fail_page_alloc/ignore-gfp-wait", "0") &&
        write_file(FAULTS "fail_page_alloc/ignore-gfp-highmem", "0") &&
        write_file(FAULTS "fail_page_alloc/min-order", "0") &&
        write_file(FAULTS "fail_page_alloc/verbose", "0"));

   /* The display keeps its first page table. */
   primary = open_node(DRM_NODE_PRIMARY);
   nth = 0;
   MUST(!try_framebuffer());
   close(primary);

   const struct usage before = settled_usage();

   fail_all_calls();
   check_usage(&before, "failed calls leave nothing behind");
   close(fail_nth);
}
