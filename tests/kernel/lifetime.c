// SPDX-License-Identifier: MIT
/* The device goes away or to sleep, with files open and jobs in flight. */

#include <fcntl.h>
#include <linux/sync_file.h>
#include <sys/epoll.h>

#include "frame.h"
#include "gate.h"
#include "kms.h"
#include "system.h"

static int
sync_file(int fd, uint32_t syncobj)
{
   int file;

   MUST(!drmSyncobjExportSyncFile(fd, syncobj, &file));
   return file;
}

/* Returns the status of a sync file, once it has named the scheduler that it came from. */
static int
named_status(int file)
{
   struct sync_fence_info fence = {0};
   struct sync_file_info info = {.num_fences = 1, .sync_fence_info = (uintptr_t)&fence};

   MUST(!call(file, SYNC_IOC_FILE_INFO, &info));
   close(file);
   return strcmp(fence.obj_name, "tessera") != 0 ? 0 : info.status;
}

static bool
renders(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct frame *frame = frame_create(fd);

   frame_randomise(frame);
   const bool ok = !frame_run(frame, 0) && frame_is_right(frame);

   frame_destroy(frame);
   close(fd);
   return ok;
}

/* Returns a sync file for a job that the gate holds back. */
static int
gated_job(const struct bo *job, const struct bo *data, const struct gate *gate)
{
   const struct drm_tessera_sync syncs[] = {
      {.handle = gate_syncobj(gate, job->fd)},
      {new_syncobj(job->fd), DRM_TESSERA_SYNC_SIGNAL, 0},
   };

   MUST(!submit(job, data, syncs, 2));
   return sync_file(job->fd, syncs[1].handle);
}

void
test_unbind(void)
{
   const int fd = show_picture();
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 1);
   struct gate gate = gate_create();
   const int crcs = open(find_file(DEBUGFS "crtc-0/crc/data"), O_RDONLY | O_NONBLOCK);
   const int held = gated_job(&job, &data, &gate);

   MUST(crcs >= 0 && driver_control("unbind"));
   gate_open(&gate);
   check_equal(submit(&job, &data, NULL, 0), ENODEV, "an unbound device refuses work");
   check(!data.words[0], "its buffers stay mapped, and a queued job does not run");
   munmap(job.words, job.size);
   munmap(data.words, data.size);
   close(crcs);
   hide_picture();

   MUST(driver_control("bind"));
   check(renders(), "it works when bound again");
   usleep(100000);
   check_equal(named_status(held), -ENODEV, "a fence outlives its device and all its files");
}

/* As a loss of power would. The GPU is idle, and the display reads these only when it starts. */
static void
forget_registers(void)
{
   const int bar = open(find_file("/sys/bus/pci/drivers/tessera/*:*/resource0"), O_RDWR);
   volatile uint32_t *regs = mmap(NULL, TSR_REGISTER_BYTES, PROT_WRITE, MAP_SHARED, bar, 0);

   MUST(regs != MAP_FAILED);
   regs[TSR_REG_RING_BASE / 4] = 0;
   regs[TSR_REG_IRQ_ENABLE / 4] = 0;
   regs[TSR_REG_STALL_LIMIT / 4] = 1;
   regs[TSR_REG_JOB_LIMIT / 4] = 1;
   regs[TSR_REG_DISPLAY_PAGE_TABLE / 4] = 0;
   munmap((void *)regs, TSR_REGISTER_BYTES);
   close(bar);
}

/*
 * The virtual PC's root file system would not survive a sleep, but the GPU is
 * suspended before it. Turning the display off sends a vblank event that is not yet
 * due, and as a wake-up event that turns the kernel back just after the GPU.
 */
static bool
suspend_gpu_alone(int fd)
{
   drmVBlank vblank = {.request = {DRM_VBLANK_RELATIVE | DRM_VBLANK_EVENT, .sequence = 1 << 20}};
   struct epoll_event wake = {.events = EPOLLIN | EPOLLWAKEUP};
   const int epoll = epoll_create1(EPOLL_CLOEXEC);
   struct drm_event_vblank event;

   MUST(!drmWaitVBlank(fd, &vblank) && !epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &wake));
   MUST(write_file("/sys/power/pm_async", "0"));
   MUST(write_file("/sys/power/wakeup_count", read_file("/sys/power/wakeup_count")));
   MUST(!write_file("/sys/power/state", "freeze") && errno == EBUSY);

   const bool woken = epoll_wait(epoll, &wake, 1, 0) == 1 && read(fd, &event, sizeof(event)) > 0;

   close(epoll);
   return woken;
}

void
test_suspend(void)
{
   const int fd = show_picture();
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 3);
   struct gate gate = gate_create();

   MUST(renders());
   const int held = gated_job(&job, &data, &gate);

   forget_registers();
   check(suspend_gpu_alone(fd), "suspend turns the display off");
   check_picture("resume brings the picture back");
   gate_open(&gate);
   check(stored(bo_read(&data), 3) && renders(), "a job queued before the sleep runs after it");

   close(held);
   bo_destroy(&job);
   bo_destroy(&data);
   hide_picture();
}
