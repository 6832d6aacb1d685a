// SPDX-License-Identifier: MIT
/* Turns on the GPU, counters, tracepoints, and when the CPU's cache is invalidated. */

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <stdio.h>

#include "frame.h"
#include "gate.h"
#include "system.h"

static void
start_trace(void)
{
   MUST(write_file(TRACING "events/tessera/enable", "1"));
   fclose(fopen(TRACING "trace", "we"));
}

static unsigned
count_events(const char *text)
{
   unsigned count = 0;

   for (const char *at = read_file(TRACING "trace"); (at = strstr(at, text)); at++)
      count++;
   return count;
}

static void
test_counters(int fd, int other)
{
   const uint32_t primitives = DRM_TESSERA_PARAM_COUNTER + TSR_COUNTER_PRIMITIVES;
   struct frame *mine = frame_create(fd), *theirs = frame_create(other);
   struct drm_tessera_get_param beyond = {.param =
                                             DRM_TESSERA_PARAM_COUNTER + DRM_TESSERA_COUNTERS};

   frame_randomise(mine);
   frame_randomise(theirs);
   MUST(!frame_run(mine, 0));
   check(frame_is_right(mine), "a frame of rectangles is right");
   check(!get_param(fd, primitives), "counters: a job is not counted unless it asks");

   for (unsigned i = 0; i < 3; i++) {
      frame_start(theirs, 0);
      frame_start(mine, DRM_TESSERA_SUBMIT_COUNT);
      frame_start(theirs, 0);
   }
   MUST(frame_is_right(mine) && frame_is_right(theirs));
   check_equal((int64_t)get_param(fd, primitives), 3ll * mine->rects,
               "counters: sum this file's jobs, among another's");
   check(!get_param(other, primitives), "counters: say nothing to the other file");
   check_equal(call(fd, DRM_IOCTL_TESSERA_GET_PARAM, &beyond), EINVAL, "counters: past the last");

   frame_destroy(mine);
   frame_destroy(theirs);
}

static void
test_turns(int fd, int other)
{
   enum {
      BACKLOG = 40
   };
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 1);
   struct bo late_data = bo_create(other, TSR_PAGE_SIZE, 0);
   struct bo late = store_job(other, late_data.address, 2);
   struct gate gate = gate_create();
   char late_run[64];

   /* Both files' first jobs wait for the gate, and the scheduler sees both wake at once. */
   struct drm_tessera_sync wait = {.handle = gate_syncobj(&gate, fd)};

   start_trace();
   for (unsigned i = 0; i < BACKLOG; i++)
      MUST(!submit(&job, &data, &wait, 1));
   wait.handle = gate_syncobj(&gate, other);
   MUST(!submit(&late, &late_data, &wait, 1));
   gate_open(&gate);
   MUST(stored(bo_read(&data), 1) && stored(bo_read(&late_data), 2));

   snprintf(late_run, sizeof(late_run), "/proc/self/fdinfo/%d", other);
   const long long client = read_number(late_run, "drm-client-id:");

   snprintf(late_run, sizeof(late_run), "tessera_job_run: client=%lld ", client);
   const char *at = read_file(TRACING "trace"), *end = strstr(at, late_run);
   unsigned ahead = 0;

   MUST(end);
   while ((at = strstr(at, "tessera_job_run:")) < end)
      at++, ahead++;
   printf("%u of %u jobs ran first\n", ahead, BACKLOG);
   check(ahead < BACKLOG / 2, "a file does not wait for another's backlog");

   check(count_events("tessera_job_submit:") == BACKLOG + 1 &&
            count_events("tessera_job_done:") == BACKLOG + 1,
         "each job is traced from submission to its end");
   check(count_events("tessera_job_wipe:") <= 3, "a wipe runs only where the file changes");

   bo_destroy(&late);
   bo_destroy(&late_data);
   bo_destroy(&job);
   bo_destroy(&data);
}

static void
check_invalidations(unsigned expected, const char *name)
{
   check_equal(count_events("tessera_bo_invalidate:"), expected, name);
   start_trace();
}

/* This CPU may need none of them, but the driver makes the same calls on one that does. */
static void
test_invalidation(int fd)
{
   struct drm_tessera_bo_create create = {.size = TSR_PAGE_SIZE};
   int dmabuf;

   MUST(!call(fd, DRM_IOCTL_TESSERA_BO_CREATE, &create));
   struct bo data = {fd, create.handle, create.address, TSR_PAGE_SIZE, NULL};
   struct bo job = store_job(fd, data.address, 1);

   start_trace();
   MUST(!submit(&job, &data, NULL, 0));
   bo_read(&data);
   bo_read(&job);
   check_invalidations(0, "cache: left alone for buffers that are not mapped, or not written");

   data.words = mmap(NULL, data.size, PROT_READ, MAP_SHARED, fd, (off_t)create.mmap_offset);
   check_invalidations(1, "cache: invalidated when a written buffer is mapped");

   MUST(!submit(&job, &data, NULL, 0));
   bo_read(&data);
   bo_read(&data);
   check_invalidations(1, "cache: invalidated once after a write");

   MUST(!drmPrimeHandleToFD(fd, data.handle, DRM_CLOEXEC, &dmabuf));
   MUST(!submit(&job, &data, NULL, 0));
   MUST(!call(dmabuf, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){DMA_BUF_SYNC_READ}));
   check_invalidations(1, "cache: invalidated when access to a dma-buf begins");

   close(dmabuf);
   bo_destroy(&job);
   bo_destroy(&data);
}

void
test_accounts(void)
{
   const int fd = open_node(DRM_NODE_RENDER), other = open_node(DRM_NODE_RENDER);

   test_counters(fd, other);
   test_turns(fd, other);
   test_invalidation(fd);
   MUST(write_file(TRACING "events/tessera/enable", "0"));
   close(other);
   close(fd);
}
