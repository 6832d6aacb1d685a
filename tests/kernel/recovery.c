// SPDX-License-Identifier: MIT
/* What the real driver does when a job faults or hangs. */

#include <fcntl.h>
#include <stdio.h>

#include "frame.h"
#include "gate.h"
#include "system.h"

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
      ok &= !fence_error(fds[i], done[i]) && stored(bo_read(&data[i]), 40 + i);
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

   set_limits(20000, 0);
   check_fails_alone(&job, ETIMEDOUT, tsr_fault_text(TSR_FAULT_STALL));

   job = endless_job(fd);
   set_limits(0, 20000);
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
   restore_limits();
   check(strstr(read_file(DEBUGFS "counters"), "tile_store_beats: "), "debugfs has counters");
   close(kernel_log);
   close(fd);
}

/* Leaves the dump of a frame that faulted in the file that DUMP names, for the decoder. */
void
test_dump(void)
{
   const char *const pattern = "/sys/class/devcoredump/devcd*/data";
   const int fd = open_node(DRM_NODE_RENDER);
   struct frame *frame = frame_create(fd);
   uint64_t *code = frame->pool->fragment;
   char bytes[4096];
   ssize_t size;

   frame_randomise(frame);
   emit_movi(&code, 0, 0xabcde000);
   tsr_instr_mem_pack(code++, &(struct tsr_instr_mem){.op = TSR_OP_STORE});
   emit_alu(&code, (struct tsr_instr_alu){.op = TSR_OP_END});
   MUST(frame_run(frame, 0) == EFAULT);

   /* The dump holds what the job saw, not what its owner did next. */
   frame_reset(frame, 0);
   for (unsigned tries = 0; !find_file(pattern) && tries < 500; tries++)
      usleep(10000);
   check(find_file(pattern), "a fault leaves a dump");

   const char *path = getenv("DUMP");
   const int from = open(find_file(pattern) ?: "", O_RDONLY);
   const int to = creat(path ? path : "/dev/null", 0666);

   while ((size = read(from, bytes, sizeof(bytes))) > 0)
      MUST(write(to, bytes, size) == size);
   MUST(!size && !close(to) && !close(from));
   frame_destroy(frame);
   close(fd);
}
