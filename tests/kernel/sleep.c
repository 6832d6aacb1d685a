// SPDX-License-Identifier: MIT
/* System sleep, through which the virtual PC's GPU keeps nothing. */

#include "client.h"
#include "frame.h"
#include "gate.h"
#include "kms.h"
#include "system.h"

#define STALL_LIMIT 50000

/* Goes as far as the last step before the processors stop, and comes back. */
static bool
sleep_and_wake(void)
{
   MUST(write_file("/sys/module/suspend/parameters/pm_test_delay", "1"));
   MUST(write_file("/sys/power/pm_test", "platform"));
   return write_file("/sys/power/state", "freeze");
}

static void
test_idle(int fd)
{
   struct frame *frame = frame_create(fd);

   frame_randomise(frame);
   MUST(!frame_run(frame, 0) && read_number(DEBUGFS "counters", "primitives:"));
   check(sleep_and_wake(), "sleep: the system suspends and resumes");
   check(!read_number(DEBUGFS "counters", "primitives:"), "... and the GPU lost its state");
   check_picture("... and the display shows what it did");
   check(frame_is_right(frame), "... and buffers are as they were");

   frame_randomise(frame);
   check(!frame_run(frame, 0) && frame_is_right(frame), "... and an open file draws");
   frame_destroy(frame);
}

/* With the watchdog off, only the scheduler's timeout would end this job. */
static void
test_limits(int fd)
{
   struct bo endless = endless_job(fd);

   set_limits(STALL_LIMIT, 0);
   MUST(fence_error(fd, start_job(&endless, NULL)) == ETIMEDOUT && sleep_and_wake());
   check_equal(fence_error(fd, start_job(&endless, NULL)), ETIMEDOUT,
               "sleep: the watchdog is set again");
   restore_limits();
   bo_destroy(&endless);
}

static void
test_busy(int fd)
{
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 5);
   struct bo endless = endless_job(fd);
   struct client *client = client_start(1);
   struct gate gate = gate_create();
   const struct drm_tessera_sync syncs[] = {
      {.handle = gate_syncobj(&gate, fd)},
      {new_syncobj(fd), DRM_TESSERA_SYNC_SIGNAL, 0},
   };

   client_await_frame(client);
   set_limits(40 * STALL_LIMIT, 0);
   const uint32_t hung = start_job(&endless, NULL);

   MUST(!submit(&job, &data, syncs, 2));
   check(sleep_and_wake(), "sleep: with one job hung, one queued and a client drawing");
   check_equal(fence_error(fd, hung), ETIMEDOUT, "... the hung job fails alone");
   check(!data.words[0], "... the queued one still waits for its fence");

   gate_open(&gate);
   check(!fence_error(fd, syncs[1].handle) && stored(bo_read(&data), 5), "... and then runs");
   client_await_frame(client);
   check(client_stop(client), "... and every frame of the client is right");

   restore_limits();
   bo_destroy(&endless);
   bo_destroy(&job);
   bo_destroy(&data);
}

void
test_sleep(void)
{
   show_picture();

   const struct usage before = settled_usage();
   const int fd = open_node(DRM_NODE_RENDER);

   test_idle(fd);
   test_limits(fd);
   test_busy(fd);
   close(fd);
   check_usage(&before, "sleep: memory returns to where it began");
   hide_picture();
}

void
test_silent_sleep(void)
{
   check_lost_interrupts(sleep_and_wake, "sleep: ends a job whose interrupt is lost");
}
