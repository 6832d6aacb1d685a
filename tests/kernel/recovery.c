// SPDX-License-Identifier: MIT
/* What the real driver does when a job faults or hangs, or the device goes away. */

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>

#include "gate.h"
#include "harness.h"

#define PARAMETERS "/sys/module/tessera/parameters/"
#define DRIVER     "/sys/bus/pci/drivers/tessera/"

static int kernel_log;

/* Whether a line with this text comes soon: the driver restarts the GPU before it speaks. */
static bool
logged(const char *text)
{
   char line[1024];

   for (unsigned idle = 0; idle < 500;) {
      ssize_t size = read(kernel_log, line, sizeof(line) - 1);

      if (size <= 0) {
         usleep(10000);
         idle++;
         continue;
      }
      line[size] = 0;
      if (strstr(line, text) && strstr(line, program_invocation_short_name))
         return true;
   }
   return false;
}

static bool
file_has(const char *pattern, const char *text)
{
   char contents[4096] = "";
   glob_t found;

   for (unsigned tries = 0; glob(pattern, 0, NULL, &found); tries++) {
      if (tries == 500)
         return false;
      usleep(10000);
   }

   int fd = open(found.gl_pathv[0], O_RDONLY);

   MUST(read(fd, contents, sizeof(contents) - 1) > 0);
   close(fd);
   globfree(&found);
   return strstr(contents, text);
}

/* Releases a bad job between good ones, its own file's and another's, all at once. */
static void
check_fails_alone(struct bo *bad, int error, const char *message)
{
   const int fds[] = {bad->fd, open_node(DRM_NODE_RENDER), bad->fd};
   struct gate gate = gate_create();
   struct bo data[3], jobs[3];
   uint32_t done[3], bad_done = 0;
   bool ok = true;

   for (unsigned i = 0; i < 3; i++) {
      struct drm_tessera_sync syncs[] = {
         {.handle = gate_syncobj(&gate, fds[i])},
         {done[i] = new_syncobj(fds[i]), DRM_TESSERA_SYNC_SIGNAL, 0},
      };

      data[i] = bo_create(fds[i], TSR_PAGE_SIZE, 0);
      jobs[i] = store_job(fds[i], data[i].address, 40 + i);
      MUST(!submit(&jobs[i], &data[i], syncs, 2));
      if (i == 0)
         bad_done = start_job(bad, NULL);
   }
   gate_open(&gate);

   check_equal(fence_error(bad->fd, bad_done), error, message);
   check(logged(message), "... is in the log");
   for (unsigned i = 0; i < 3; i++) {
      ok &= !fence_error(fds[i], done[i]) && stored(data[i].words, 40 + i);
      bo_destroy(&jobs[i]);
      bo_destroy(&data[i]);
   }
   check(ok && !get_param(fds[1], DRM_TESSERA_PARAM_FAULTS), "... and spares the jobs around it");
   bo_destroy(bad);
   close(fds[1]);
}

static void
test_faults(int fd)
{
   struct bo job = store_job(fd, 0xabcde000, 0), plain = bo_create(fd, TSR_PAGE_SIZE, 0);
   struct tsr_cmd_run run;

   check_fails_alone(&job, EFAULT, "access to an unmapped page at 0xabcde000 by the shader store");
   check(file_has("/sys/class/devcoredump/devcd*/data", "unmapped page"), "a fault leaves a dump");

   job = store_job(fd, plain.address, 0);
   memcpy(plain.words, job.words, TSR_PAGE_SIZE);
   tsr_cmd_run_unpack(plain.words, &run);
   run.shader.code = plain.address + JOB_CODE_OFFSET;
   tsr_cmd_run_pack(plain.words, &run);
   check_fails_alone(&plain, EFAULT, tsr_fault_text(TSR_FAULT_NO_EXECUTE));

   job.words[JOB_CODE_OFFSET / 4] = 0;
   check_fails_alone(&job, EINVAL, tsr_fault_text(TSR_FAULT_INSTRUCTION));

   job = store_job(fd, 0, 0);
   job.words[0] = 0xff;
   check_fails_alone(&job, EINVAL, tsr_fault_text(TSR_FAULT_COMMAND));
}

static void
test_hangs(int fd)
{
   struct bo job = endless_job(fd);

   MUST(write_file(PARAMETERS "stall_limit", "20000"));
   check_fails_alone(&job, ETIMEDOUT, tsr_fault_text(TSR_FAULT_STALL));

   job = endless_job(fd);
   MUST(write_file(PARAMETERS "stall_limit", "0") && write_file(PARAMETERS "job_limit", "20000"));
   check_fails_alone(&job, ETIMEDOUT, tsr_fault_text(TSR_FAULT_TIMEOUT));

   /* Unmapping under a running job flushes the TLB, and closing its file must leave it be. */
   int other = open_node(DRM_NODE_RENDER), file;
   struct bo spare = bo_create(other, TSR_PAGE_SIZE, 0);
   uint32_t done = new_syncobj(fd);

   job = endless_job(other);
   MUST(!drmSyncobjExportSyncFile(other, start_job(&job, NULL), &file));
   MUST(!drmSyncobjImportSyncFile(fd, done, file));
   usleep(50);
   bo_destroy(&spare);
   bo_destroy(&job);
   close(other);
   close(file);
   check_equal(fence_error(fd, done), ETIMEDOUT,
               "a job outlives its buffers' handles and its file");
}

void
test_recovery(void)
{
   int fd = open_node(DRM_NODE_RENDER);

   kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
   MUST(lseek(kernel_log, 0, SEEK_END) >= 0);

   test_faults(fd);
   test_hangs(fd);
   check(file_has("/sys/kernel/debug/dri/0/counters", "tile_store_beats: "),
         "debugfs has counters");
   close(kernel_log);
   close(fd);
}

void
test_unbind(void)
{
   int fd = open_node(DRM_NODE_RENDER);
   struct bo data = bo_create(fd, TSR_PAGE_SIZE, 0), job = store_job(fd, data.address, 1);
   struct gate gate = gate_create();
   glob_t found;

   MUST(!glob(DRIVER "0000:*", 0, NULL, &found));
   const char *device = found.gl_pathv[0] + strlen(DRIVER);

   MUST(!submit(&job, &data, &(struct drm_tessera_sync){.handle = gate_syncobj(&gate, fd)}, 1));
   MUST(write_file(DRIVER "unbind", device));
   gate_open(&gate);
   check_equal(submit(&job, &data, NULL, 0), ENODEV, "an unbound device refuses work");
   check(!data.words[0], "its buffers stay mapped, and a queued job does not run");
   munmap(job.words, job.size);
   munmap(data.words, data.size);
   close(fd);

   MUST(write_file(DRIVER "bind", device));
   globfree(&found);
   fd = open_node(DRM_NODE_RENDER);
   data = bo_create(fd, TSR_PAGE_SIZE, 0);
   job = store_job(fd, data.address, 2);
   check(!fence_error(fd, start_job(&job, &data)) && stored(data.words, 2),
         "it works when bound again");
   bo_destroy(&job);
   bo_destroy(&data);
   close(fd);
}
