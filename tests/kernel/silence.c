// SPDX-License-Identifier: MIT
/* What the driver does after long waits. Run these in simulated time. */

#include <xf86drmMode.h>

#include "gate.h"
#include "harness.h"
#include "kms.h"
#include "system.h"

/* After these DRM would turn an unused vblank interrupt off, and the scheduler gives up on a job. */
#define VBLANK_IDLE_S 5
#define JOB_TIMEOUT_S 60

static void
test_idle_vblank(void)
{
   const int fd = show_picture();
   drmModeRes *resources = drmModeGetResources(fd);
   uint64_t time;

   sleep(VBLANK_IDLE_S + 1);
   MUST(!drmCrtcGetSequence(fd, resources->crtcs[0], NULL, &time));
   check(deadline(0) - (int64_t)time < SECOND_NS / 30,
         "an idle display has the last vblank's time");
   drmModeFreeResources(resources);
   hide_picture();
}

void
check_lost_interrupts(bool (*meanwhile)(void), const char *name)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), good = store_job(fd, data.address, 3);
   struct bo bad = store_job(fd, 0xabcde000, 0);

   write_register(TSR_REG_IRQ_ENABLE, 0);

   const uint32_t first = start_job(&good, NULL), second = start_job(&bad, NULL);

   MUST(wait_syncobj(fd, first, SECOND_NS) == ETIME);
   check(meanwhile() && !fence_error(fd, first), name);
   check_equal(fence_error(fd, second), EFAULT, "... and one that faulted fails");
   data.words[0] = 0;
   check(!fence_error(fd, start_job(&good, &data)) && stored(bo_read(&data), 3),
         "... and the next one runs");

   bo_destroy(&bad);
   bo_destroy(&good);
   bo_destroy(&data);
   close(fd);
}

static bool
outwait_two_jobs(void)
{
   return !sleep(2 * JOB_TIMEOUT_S);
}

void
test_silence(void)
{
   const struct usage before = settled_usage();

   check_lost_interrupts(outwait_two_jobs, "a job whose interrupt is lost still ends");
   check_usage(&before, "... and memory returns to where it began");
   test_idle_vblank();
}
