// SPDX-License-Identifier: MIT
/* Usage: kernel GROUP... */

#include "harness.h"

#include <fcntl.h>
#include <inttypes.h>
#include <linux/udmabuf.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>

static bool failed;

void
give_up(const char *what, const char *file, int line)
{
   printf("not ok %s:%d: %s (errno: %m)\n", file, line, what);
   exit(EXIT_FAILURE);
}

void
check(bool ok, const char *name)
{
   printf("%s %s\n", ok ? "ok" : "not ok", name);
   failed |= !ok;
}

void
check_equal(int64_t got, int64_t expected, const char *name)
{
   if (got != expected)
      printf("got %" PRId64 ", expected %" PRId64 "\n", got, expected);
   check(got == expected, name);
}

int
open_node(int type)
{
   drmDevicePtr device;

   MUST(drmGetDevices2(0, &device, 1) == 1);
   int fd = open(device->nodes[type], O_RDWR | O_CLOEXEC);

   MUST(fd >= 0);
   drmFreeDevice(&device);
   return fd;
}

int
call(int fd, unsigned long request, void *arg)
{
   return drmIoctl(fd, request, arg) ? errno : 0;
}

int64_t
deadline(int64_t ns_from_now)
{
   struct timespec now;

   clock_gettime(CLOCK_MONOTONIC, &now);
   return now.tv_sec * SECOND_NS + now.tv_nsec + ns_from_now;
}

uint64_t
get_param(int fd, uint32_t param)
{
   struct drm_tessera_get_param args = {.param = param};

   MUST(!call(fd, DRM_IOCTL_TESSERA_GET_PARAM, &args));
   return args.value;
}

uint32_t
new_syncobj(int fd)
{
   uint32_t handle;

   MUST(!drmSyncobjCreate(fd, 0, &handle));
   return handle;
}

int
wait_syncobj(int fd, uint32_t syncobj, int64_t ns)
{
   return -drmSyncobjWait(fd, &syncobj, 1, deadline(ns), 0, NULL);
}

bool
write_file(const char *path, const char *text)
{
   int fd = open(path, O_WRONLY | O_CLOEXEC);

   if (fd < 0)
      return false;

   const bool written = write(fd, text, strlen(text)) > 0;

   return !close(fd) && written;
}

struct bo
bo_create(int fd, uint32_t size, uint32_t flags)
{
   struct drm_tessera_bo_create args = {.size = size, .flags = flags};

   MUST(!call(fd, DRM_IOCTL_TESSERA_BO_CREATE, &args));
   void *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)args.mmap_offset);

   MUST(words != MAP_FAILED);
   return (struct bo){fd, args.handle, args.address, size, words};
}

void
bo_destroy(struct bo *bo)
{
   munmap(bo->words, bo->size);
   MUST(!drmCloseBufferHandle(bo->fd, bo->handle));
}

int
bo_wait(const struct bo *bo, uint32_t flags, int64_t ns)
{
   struct drm_tessera_bo_wait args = {bo->handle, flags, ns ? deadline(ns) : 0};

   return call(bo->fd, DRM_IOCTL_TESSERA_BO_WAIT, &args);
}

const uint32_t *
bo_read(const struct bo *bo)
{
   MUST(!bo_wait(bo, 0, 30 * SECOND_NS));
   return bo->words;
}

int
foreign_buffer(size_t size, int *memfd)
{
   const int maker = open("/dev/udmabuf", O_RDWR | O_CLOEXEC);

   *memfd = memfd_create("foreign", MFD_ALLOW_SEALING);
   MUST(!ftruncate(*memfd, (off_t)size) && !fcntl(*memfd, F_ADD_SEALS, F_SEAL_SHRINK));
   const int dmabuf =
      ioctl(maker, UDMABUF_CREATE, &(struct udmabuf_create){.memfd = *memfd, .size = size});

   MUST(dmabuf >= 0);
   close(maker);
   return dmabuf;
}

static struct bo
dispatch(int fd, uint64_t **code)
{
   struct bo job = bo_create(fd, TSR_PAGE_SIZE, DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY);

   tsr_cmd_run_pack(job.words, &(struct tsr_cmd_run){
                                  .command = TSR_COMMAND_DISPATCH,
                                  .threads = JOB_THREADS,
                                  .shader.code = job.address + JOB_CODE_OFFSET,
                               });
   *code = (uint64_t *)job.words + JOB_CODE_OFFSET / sizeof(**code);
   return job;
}

struct bo
store_job(int fd, uint32_t address, uint32_t value)
{
   const struct tsr_instr_alu per_thread = {
      .dist = 1, .a = TSR_SRC_LO, .space = TSR_SPACE_SPECIAL, .index = TSR_SPECIAL_THREAD};
   struct tsr_instr_alu where = per_thread, what = per_thread;
   uint64_t *code;
   struct bo job = dispatch(fd, &code);

   /* r0 = thread * 4 + address; r2 = thread + value */
   where.op = TSR_OP_IMAD, where.dst = 0, where.b = 1, where.c = 0;
   what.op = TSR_OP_IADD, what.dst = 2, what.b = 2;

   tsr_instr_imm_pack(code++, &(struct tsr_instr_imm){TSR_OP_MOVI, 0, .imm = address});
   tsr_instr_imm_pack(code++, &(struct tsr_instr_imm){TSR_OP_MOVI, 1, .imm = 4});
   tsr_instr_imm_pack(code++, &(struct tsr_instr_imm){TSR_OP_MOVI, 2, .dist = 1, .imm = value});
   tsr_instr_alu_pack(code++, &where);
   tsr_instr_alu_pack(code++, &what);
   tsr_instr_mem_pack(code++, &(struct tsr_instr_mem){.op = TSR_OP_STORE, .a = 0, .b = 2});
   tsr_instr_alu_pack(code, &(struct tsr_instr_alu){.op = TSR_OP_END});
   return job;
}

struct bo
endless_job(int fd)
{
   uint64_t *code;
   struct bo job = dispatch(fd, &code);

   tsr_instr_flow_pack(code, &(struct tsr_instr_flow){.op = TSR_OP_JUMP, .target = 0});
   return job;
}

bool
stored(const uint32_t *words, uint32_t value)
{
   for (unsigned i = 0; i < JOB_THREADS; i++) {
      if (words[i] != value + i)
         return false;
   }
   return true;
}

int
submit(const struct bo *job, const struct bo *target, const struct drm_tessera_sync *syncs,
       unsigned sync_count)
{
   struct drm_tessera_submit_bo bos[] = {
      {job->handle, 0},
      {target ? target->handle : 0, DRM_TESSERA_SUBMIT_BO_WRITE},
   };
   struct drm_tessera_submit args = {
      .commands = job->address,
      .size = TSR_CMD_RUN_BYTES,
      .bos = (uintptr_t)bos,
      .bo_count = target ? 2 : 1,
      .bo_stride = sizeof(bos[0]),
      .syncs = (uintptr_t)syncs,
      .sync_count = sync_count,
      .sync_stride = sizeof(syncs[0]),
   };

   return call(job->fd, DRM_IOCTL_TESSERA_SUBMIT, &args);
}

uint32_t
start_job(const struct bo *job, const struct bo *target)
{
   struct drm_tessera_sync done = {new_syncobj(job->fd), DRM_TESSERA_SYNC_SIGNAL, 0};

   MUST(!submit(job, target, &done, 1));
   return done.handle;
}

int
main(int argc, char **argv)
{
   static const struct {
      const char *name;
      void (*run)(void);
   } groups[] = {
      {"ioctls", test_ioctls},     {"jobs", test_jobs},
      {"sharing", test_sharing},   {"recovery", test_recovery},
      {"kms", test_kms},           {"unbind", test_unbind},
      {"abandon", test_abandon},   {"hog", test_hog},
      {"720p", test_720p},         {"fbdev", test_fbdev},
      {"accounts", test_accounts}, {"isolation", test_isolation},
      {"crowd", test_crowd},       {"fuzz", test_fuzz},
      {"dump", test_dump},         {"cache", test_cache},
      {"sleep", test_sleep},       {"trace", test_trace},
      {"unwind", test_unwind},     {"probe", test_probe},
      {"silence", test_silence},   {"silent-sleep", test_silent_sleep},
      {"killed", test_killed},     {"unload", test_unload},
   };

   setlinebuf(stdout);
   for (int i = 1; i < argc; i++) {
      unsigned g = 0;

      while (g < ARRAY_SIZE(groups) && strcmp(groups[g].name, argv[i]) != 0)
         g++;
      MUST(g < ARRAY_SIZE(groups));
      groups[g].run();
   }
   return failed;
}
