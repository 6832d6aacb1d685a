// SPDX-License-Identifier: MIT
/* A process, the device or the module goes away, with files open and jobs in flight. */

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/sync_file.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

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
   int dmabuf;

   show_cursor();
   MUST(!drmPrimeHandleToFD(fd, data.handle, DRM_CLOEXEC, &dmabuf));
   MUST(crcs >= 0 && driver_control("unbind"));
   gate_open(&gate);
   check_equal(submit(&job, &data, NULL, 0), ENODEV, "an unbound device refuses work");
   check(!data.words[0], "its buffers stay mapped, and a queued job does not run");
   data.words[0] = 77;
   munmap(job.words, job.size);
   munmap(data.words, data.size);
   close(crcs);
   hide_picture();

   uint32_t *words = mmap(NULL, data.size, PROT_READ, MAP_SHARED, dmabuf, 0);

   check(words != MAP_FAILED &&
            !call(dmabuf, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){DMA_BUF_SYNC_READ}) &&
            words[0] == 77,
         "a dma-buf outlives its device and its file");
   munmap(words, data.size);
   close(dmabuf);

   MUST(driver_control("bind"));
   check(renders(), "it works when bound again");
   usleep(100000);
   check_equal(named_status(held), -ENODEV, "a fence outlives its device and all its files");
}

/* The model ends a job as soon as it has it, so this is for the RTL. */
void
test_abandon(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 1);
   struct bo endless = endless_job(fd);
   const int running = sync_file(fd, start_job(&endless, NULL));
   const int behind = sync_file(fd, start_job(&job, &data));

   usleep(1000);
   MUST(!named_status(dup(running)) && driver_control("unbind"));
   check_equal(named_status(running), -ENODEV, "unbinding ends the job that is running");
   check_equal(named_status(behind), -ENODEV, "... and the one behind it in the ring");

   MUST(driver_control("bind"));
   check(renders() && !data.words[0], "... and neither runs once the device is bound again");
   munmap(endless.words, endless.size);
   munmap(job.words, job.size);
   munmap(data.words, data.size);
   close(fd);
}

/* The child's job signals a sync object that is shared with the parent's file. */
void
test_killed(void)
{
   const struct usage before = settled_usage();
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0);
   struct gate gate = gate_create();
   const uint32_t done = new_syncobj(fd);
   int shared_done, shared_data, status;

   MUST(!drmSyncobjHandleToFD(fd, done, &shared_done));
   MUST(!drmPrimeHandleToFD(fd, data.handle, DRM_CLOEXEC | DRM_RDWR, &shared_data));

   const pid_t child = fork();

   if (!child) {
      const int own = open_node(DRM_NODE_RENDER);
      struct drm_tessera_bo_info info = {0};
      struct drm_tessera_sync syncs[] = {{.handle = gate_syncobj(&gate, own)},
                                         {.flags = DRM_TESSERA_SYNC_SIGNAL}};

      MUST(!drmSyncobjFDToHandle(own, shared_done, &syncs[1].handle));
      MUST(!drmPrimeFDToHandle(own, shared_data, &info.handle));
      MUST(!call(own, DRM_IOCTL_TESSERA_BO_INFO, &info));

      const struct bo job = store_job(own, info.address, 1);

      MUST(!submit(&job, &(struct bo){.handle = info.handle}, syncs, 2));
      raise(SIGKILL);
   }

   MUST(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
   gate_open(&gate);
   check_equal(fence_error(fd, done), ESRCH, "a killed process's queued job fails");
   check(!bo_read(&data)[0], "... and never runs");

   close(shared_done);
   close(shared_data);
   bo_destroy(&data);
   close(fd);
   check_usage(&before, "... and memory returns to where it began");
}

static int
unload(void)
{
   return syscall(SYS_delete_module, "tessera", O_NONBLOCK) ? errno : 0;
}

void
test_unload(void)
{
   const int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 1);
   struct gate gate = gate_create();
   const int held = gated_job(&job, &data, &gate);

   check_equal(unload(), EWOULDBLOCK, "the module stays while a file has a job queued");
   gate_open(&gate);
   bo_read(&data);
   bo_destroy(&job);
   bo_destroy(&data);
   close(fd);
   settled_usage();
   check_equal(unload(), EWOULDBLOCK, "... and while only a fence is held");

   close(held);
   settled_usage();
   check_equal(unload(), 0, "... and then unloads");
}

/* The caller goes on to unload the module, which must be able to free pages that were mapped. */
void
test_fbdev(void)
{
   const int fb = open("/dev/fb0", O_RDWR | O_CLOEXEC);
   uint32_t *pixels = mmap(NULL, TSR_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fb, 0);
   uint32_t pixel = 0;

   MUST(pixels != MAP_FAILED);
   pixels[0] = 0x123456;
   check(read(fb, &pixel, sizeof(pixel)) == sizeof(pixel) && pixel == 0x123456,
         "the console's framebuffer can be mapped");
   check(mmap(NULL, TSR_PAGE_SIZE, PROT_READ, MAP_SHARED, fb, TSR_PAGE_SIZE) == MAP_FAILED &&
            errno == EINVAL,
         "... but only from its start");
   munmap(pixels, TSR_PAGE_SIZE);
   close(fb);
}
