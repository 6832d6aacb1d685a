// SPDX-License-Identifier: MIT
/* Fences, timelines and dma-bufs, which need the real driver. */

#include <fcntl.h>
#include <stdio.h>

#include "gate.h"
#include "harness.h"

#define WAIT_NS   (20 * SECOND_NS)
#define MOMENT_NS (SECOND_NS / 50)

static struct bo
import(int fd, int dmabuf, struct drm_tessera_bo_info *info)
{
   *info = (struct drm_tessera_bo_info){0};
   MUST(!drmPrimeFDToHandle(fd, dmabuf, &info->handle));
   MUST(!call(fd, DRM_IOCTL_TESSERA_BO_INFO, info));
   close(dmabuf);
   return (struct bo){.fd = fd, .handle = info->handle, .address = info->address};
}

static void
test_implicit_fences(int fd, int other)
{
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), first = store_job(fd, data.address, 100);
   struct gate gate = gate_create();
   struct drm_tessera_bo_info info;
   int dmabuf;

   MUST(!drmPrimeHandleToFD(fd, data.handle, DRM_CLOEXEC, &dmabuf));
   struct bo shared = import(other, dmabuf, &info);
   struct bo second = store_job(other, shared.address, 200);

   MUST(!submit(&first, &data, &(struct drm_tessera_sync){.handle = gate_syncobj(&gate, fd)}, 1));
   uint32_t done = start_job(&second, &shared);

   check_equal(bo_wait(&data, 0, 0), ETIME, "bo_wait: polls a busy buffer");
   check_equal(bo_wait(&data, 0, MOMENT_NS), ETIME, "bo_wait: times out");
   check_equal(bo_wait(&first, 0, 0), 0, "bo_wait: readers do not block reading");
   check_equal(bo_wait(&first, DRM_TESSERA_WAIT_READERS, 0), ETIME,
               "bo_wait: readers block writing");
   check(wait_syncobj(other, done, MOMENT_NS) == ETIME && !data.words[0],
         "a job waits for another file's write to a shared buffer");

   gate_open(&gate);
   check(!bo_wait(&data, 0, WAIT_NS) && stored(data.words, 200), "the later write lands last");
   bo_destroy(&first);
   bo_destroy(&second);
   bo_destroy(&data);
}

static void
test_timeline(int fd)
{
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 5);
   struct gate gate = gate_create();
   uint32_t timeline = new_syncobj(fd);
   uint64_t low = 3, high = (1ull << 32) + 1, reached;
   struct drm_tessera_sync gated[] = {
      {.handle = gate_syncobj(&gate, fd)},
      {timeline, DRM_TESSERA_SYNC_SIGNAL, high},
   };

   MUST(
      !submit(&job, &data, &(struct drm_tessera_sync){timeline, DRM_TESSERA_SYNC_SIGNAL, low}, 1));
   check_equal(submit(&job, &data, &(struct drm_tessera_sync){timeline, 0, high}, 1), EINVAL,
               "timeline: a point not yet submitted is refused, in all its 64 bits");
   MUST(!submit(&job, &data, gated, 2));

   MUST(!drmSyncobjTimelineWait(fd, &timeline, &low, 1, deadline(WAIT_NS), 0, NULL));
   check(!drmSyncobjQuery(fd, &timeline, &reached, 1) && reached == low,
         "timeline: stops at the job that is held back");

   gate_open(&gate);
   check(!submit(&job, &data, &(struct drm_tessera_sync){timeline, 0, high}, 1) &&
            !drmSyncobjTimelineWait(fd, &timeline, &high, 1, deadline(WAIT_NS), 0, NULL),
         "timeline: reaches its last point");
   bo_destroy(&job);
   bo_destroy(&data);
}

static void
test_foreign_buffer(int fd)
{
   const size_t size = (size_t)3 * TSR_PAGE_SIZE;
   struct drm_tessera_bo_info info;
   int memfd;
   const int dmabuf = foreign_buffer(size, &memfd);
   uint32_t *words = mmap(NULL, size, PROT_READ, MAP_SHARED, memfd, 0);

   MUST(words != MAP_FAILED);
   struct bo foreign = import(fd, dmabuf, &info);
   struct bo job = store_job(fd, foreign.address + 2 * TSR_PAGE_SIZE, 77);

   check(info.size == size && !info.mmap_offset, "bo_info: another device's buffer");
   const int error = fence_error(fd, start_job(&job, &foreign));

   check(!error && stored(words + TSR_PAGE_SIZE / 2, 77), "a job writes another device's buffer");
   bo_destroy(&job);
   munmap(words, size);
   close(memfd);
}

static void
test_fdinfo(int fd)
{
   char path[64], text[1024] = "";

   snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", fd);
   int file = open(path, O_RDONLY);

   MUST(read(file, text, sizeof(text) - 1) > 0);
   const char *engine = strstr(text, "drm-engine-gpu:");

   check(engine && strtoull(strchr(engine, '\t'), NULL, 10) > 0 &&
            strstr(text, "drm-resident-memory:"),
         "fdinfo gives time and memory");
   close(file);
}

void
test_sharing(void)
{
   int fd = open_node(DRM_NODE_RENDER), other = open_node(DRM_NODE_RENDER);

   test_implicit_fences(fd, other);
   test_timeline(fd);
   test_foreign_buffer(fd);
   test_fdinfo(fd);
   close(other);
   close(fd);
}
