// SPDX-License-Identifier: MIT
/* Turns on the GPU, counters, and when the CPU's cache is invalidated. */

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/sync_file.h>

#include "frame.h"
#include "gate.h"
#include "system.h"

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

static uint64_t
end_time(int fd, uint32_t syncobj)
{
   struct sync_fence_info fence = {0};
   struct sync_file_info info = {.num_fences = 1, .sync_fence_info = (uintptr_t)&fence};
   int file;

   MUST(!wait_syncobj(fd, syncobj, 30 * SECOND_NS) &&
        !drmSyncobjExportSyncFile(fd, syncobj, &file));
   MUST(!call(file, SYNC_IOC_FILE_INFO, &info) && !close(file));
   return fence.timestamp_ns;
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
   const int64_t wipes = read_number(DEBUGFS "ring", "wipes:");
   struct gate gate = gate_create();
   uint32_t done[BACKLOG];

   const struct drm_tessera_sync wait = {.handle = gate_syncobj(&gate, fd)};
   const struct drm_tessera_sync late_syncs[] = {
      {.handle = gate_syncobj(&gate, other)},
      {new_syncobj(other), DRM_TESSERA_SYNC_SIGNAL, 0},
   };

   MUST(!submit(&job, &data, &wait, 1));
   for (unsigned i = 0; i < BACKLOG; i++)
      done[i] = start_job(&job, &data);
   MUST(!submit(&late, &late_data, late_syncs, 2));
   gate_open(&gate);

   check(end_time(other, late_syncs[1].handle) < end_time(fd, done[BACKLOG - 1]),
         "a file does not wait for another's backlog");
   check(read_number(DEBUGFS "ring", "wipes:") - wipes <= 3,
         "a wipe runs only where the file changes");

   bo_destroy(&late);
   bo_destroy(&late_data);
   bo_destroy(&job);
   bo_destroy(&data);
}

/* The model ends a job as soon as it has it, so this is for the RTL. */
void
test_hog(void)
{
   enum {
      BACKLOG = 12,
      KNOWN_BY = 5
   };
   const int hog = open_node(DRM_NODE_RENDER), other = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(other, TSR_PAGE_SIZE, 0), job = store_job(other, data.address, 1);
   struct bo endless = endless_job(hog);
   const struct drm_tessera_sync syncs[] = {
      {.handle = new_syncobj(other)},
      {new_syncobj(other), DRM_TESSERA_SYNC_SIGNAL, 0},
   };
   struct gate gate = gate_create();
   struct sync_merge_data both = {0};
   uint32_t done[BACKLOG];

   set_limits(50000, 0);
   MUST(!submit(&endless, NULL, &(struct drm_tessera_sync){.handle = gate_syncobj(&gate, hog)}, 1));
   for (unsigned i = 0; i < BACKLOG; i++)
      done[i] = start_job(&endless, NULL);

   /* Given a job's own fence, the scheduler would wait only until that job was in the ring. */
   MUST(!drmSyncobjExportSyncFile(hog, done[KNOWN_BY], &both.fd2));
   MUST(!call(gate.fence, SYNC_IOC_MERGE, &both));
   MUST(!drmSyncobjImportSyncFile(other, syncs[0].handle, both.fence));
   MUST(!close(both.fd2) && !close(both.fence) && !submit(&job, &data, syncs, 2));
   gate_open(&gate);

   MUST(fence_error(hog, done[BACKLOG - 1]) == ETIMEDOUT);
   check(end_time(other, syncs[1].handle) < end_time(hog, done[KNOWN_BY + 3]),
         "a file that keeps hanging does not fill the ring");

   restore_limits();
   bo_destroy(&endless);
   bo_destroy(&job);
   bo_destroy(&data);
   close(other);
   close(hog);
}

static int64_t invalidations;

static void
check_invalidations(unsigned expected, const char *name)
{
   const int64_t before = invalidations;

   invalidations = read_number(DEBUGFS "counters", "cpu_invalidations:");
   check_equal(invalidations - before, expected, name);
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

   invalidations = read_number(DEBUGFS "counters", "cpu_invalidations:");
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
   close(other);
   close(fd);
}
