// SPDX-License-Identifier: MIT
/*
 * Records a program's jobs as they pass through ioctl(). It uses nothing but the
 * driver's interface, so it works over the kernel and over tessera-sim alike.
 * A job is recorded before it runs, in case it ends the program, and is then waited for.
 *
 * TESSERA_CAPTURE_FRAMES lists the frames, each of which ends with an
 * eglSwapBuffers(). TESSERA_CAPTURE_FILE names the capture; with %d in it, each
 * frame gets its own.
 */

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <EGL/egl.h>

#include "drm/tessera_drm.h"
#include "tsr_capture_writer.h"
#include "tsr_preload.h"
#include "tsr_spec.h"

#define FAILURE 125

struct mapping {
   struct tsr_capture_buffer buffer;
   void *map;
   uint32_t handle;
   bool written;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *path, *frames;
static struct tsr_capture_writer *writer;
static pid_t owner; /* of the writer */
static uint32_t frame;
static bool frame_started;

static _Noreturn void
fail(const char *what)
{
   fprintf(stderr, "tessera-capture: cannot %s: %s\n", what, strerror(errno));
   _exit(FAILURE);
}

static int
call(int fd, unsigned long request, void *arg)
{
   int result;

   do
      result = TSR_NEXT(ioctl)(fd, request, arg);
   while (result && (errno == EINTR || errno == EAGAIN));
   return result;
}

/* Another driver's ioctl may have the same number. */
static bool
is_tessera(int fd)
{
   char name[16] = "";
   struct drm_version version = {.name = name, .name_len = sizeof(name) - 1};

   return !call(fd, DRM_IOCTL_VERSION, &version) && !strcmp(name, "tessera");
}

static void
wait_for_writers(int fd, uint32_t handle)
{
   struct drm_tessera_bo_wait wait = {.handle = handle, .timeout_ns = INT64_MAX};

   if (call(fd, DRM_IOCTL_TESSERA_BO_WAIT, &wait))
      fail("wait for a buffer");
}

/* False if there is no such buffer, in which case the driver will refuse the job. */
static bool
map_buffer(int fd, const struct drm_tessera_submit_bo *bo, struct mapping *mapping)
{
   struct drm_tessera_bo_info info = {.handle = bo->handle};
   struct drm_prime_handle prime = {.handle = bo->handle, .fd = fd};

   if (call(fd, DRM_IOCTL_TESSERA_BO_INFO, &info))
      return false;
   if (!info.mmap_offset && call(fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime))
      fail("export a buffer");

   void *map = mmap(NULL, info.size, PROT_READ, MAP_SHARED, prime.fd, (off_t)info.mmap_offset);

   if (map == MAP_FAILED)
      fail("map a buffer");
   if (prime.fd != fd)
      close(prime.fd);

   wait_for_writers(fd, bo->handle);
   *mapping = (struct mapping){
      .buffer = {info.address, info.size, info.flags, map},
      .map = map,
      .handle = bo->handle,
      .written = bo->flags & DRM_TESSERA_SUBMIT_BO_WRITE,
   };
   return true;
}

static const uint8_t *
find_command(const struct mapping *mappings, unsigned count, uint32_t address)
{
   for (unsigned i = 0; i < count; i++) {
      if (address - mappings[i].buffer.address < mappings[i].buffer.size)
         return (const uint8_t *)mappings[i].map + (address - mappings[i].buffer.address);
   }
   return NULL;
}

/* What earlier jobs left in a bin heap is never read, and would be most of the file. */
static void
omit_heaps(const struct drm_tessera_submit *submit, struct mapping *mappings, unsigned count)
{
   for (uint32_t offset = 0; offset < submit->size; offset += TSR_CMD_BEGIN_BYTES) {
      const uint8_t *bytes = find_command(mappings, count, submit->commands + offset);
      struct tsr_cmd_begin begin;

      if (!bytes)
         return;
      if (bytes[0] != TSR_COMMAND_BEGIN || !tsr_cmd_begin_unpack(bytes, &begin))
         continue;

      for (unsigned i = 0; i < count; i++) {
         struct tsr_capture_buffer *buffer = &mappings[i].buffer;

         if (buffer->address == begin.heap && buffer->size == begin.heap_pages * TSR_PAGE_SIZE)
            buffer->bytes = NULL;
      }
   }
}

static void
open_capture(int fd)
{
   struct drm_tessera_get_param id = {.param = DRM_TESSERA_PARAM_ID};
   const char *mark = strstr(basename(path), "%d");
   char numbered[PATH_MAX];

   if (call(fd, DRM_IOCTL_TESSERA_GET_PARAM, &id))
      fail("read the GPU's ID");
   if (mark)
      snprintf(numbered, sizeof(numbered), "%.*s%u%s", (int)(mark - path), path, frame, mark + 2);

   writer = tsr_capture_create(mark ? numbered : path, false, id.value);
   owner = getpid();
   if (!writer)
      fail(errno == EEXIST ? "add a second process to the capture" : "create the capture");
}

static void
close_capture(void)
{
   if (!tsr_capture_close(writer))
      fail("write the capture");
   writer = NULL;
}

static int
record_and_submit(int fd, struct drm_tessera_submit *submit, struct mapping *mappings)
{
   if (!writer || owner != getpid())
      open_capture(fd);
   if (!frame_started)
      tsr_capture_frame(writer, frame);
   frame_started = true;

   omit_heaps(submit, mappings, submit->bo_count);
   for (unsigned i = 0; i < submit->bo_count; i++)
      tsr_capture_sync(writer, &mappings[i].buffer);

   if (!tsr_capture_job(writer, submit->commands, submit->size))
      fail("write the capture");

   if (call(fd, DRM_IOCTL_TESSERA_SUBMIT, submit)) {
      const int refusal = errno;

      if (!tsr_capture_cancel_job(writer))
         fail("write the capture");
      errno = refusal;
      return -1;
   }

   for (unsigned i = 0; i < submit->bo_count; i++) {
      if (mappings[i].written) {
         wait_for_writers(fd, mappings[i].handle);
         tsr_capture_written(writer, &mappings[i].buffer);
      }
   }
   return 0;
}

static int
submit_job(int fd, struct drm_tessera_submit *submit)
{
   if (!tsr_list_has(frames, frame) || !is_tessera(fd) || !submit->size ||
       submit->commands % TSR_CMD_RUN_BYTES || submit->bo_count > DRM_TESSERA_MAX_SUBMIT_BOS)
      return call(fd, DRM_IOCTL_TESSERA_SUBMIT, submit);

   struct mapping *mappings = calloc(submit->bo_count + 1, sizeof(*mappings));
   const uint8_t *bos = (const uint8_t *)(uintptr_t)submit->bos;
   unsigned count = 0;

   if (!mappings)
      fail("list a job's buffers");
   while (count < submit->bo_count &&
          map_buffer(fd, (const void *)(bos + count * submit->bo_stride), &mappings[count]))
      count++;

   const int result = count == submit->bo_count ? record_and_submit(fd, submit, mappings)
                                                : call(fd, DRM_IOCTL_TESSERA_SUBMIT, submit);

   for (unsigned i = 0; i < count; i++)
      munmap(mappings[i].map, mappings[i].buffer.size);
   free(mappings);
   return result;
}

TSR_PUBLIC int
ioctl(int fd, unsigned long request, ...)
{
   va_list args;

   va_start(args, request);
   void *arg = va_arg(args, void *);
   va_end(args);

   if (!path || (uint32_t)request != DRM_IOCTL_TESSERA_SUBMIT)
      return TSR_NEXT(ioctl)(fd, request, arg);

   pthread_mutex_lock(&lock);
   const int result = submit_job(fd, arg);
   pthread_mutex_unlock(&lock);
   return result;
}

TSR_PUBLIC EGLBoolean
eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
   const EGLBoolean result = TSR_NEXT(eglSwapBuffers)(display, surface);

   pthread_mutex_lock(&lock);
   frame++;
   frame_started = false;
   if (writer && (strstr(basename(path), "%d") || tsr_list_next(frames, frame) == TSR_NO_NUMBER))
      close_capture();
   pthread_mutex_unlock(&lock);
   return result;
}

__attribute__((constructor)) static void
read_settings(void)
{
   path = getenv("TESSERA_CAPTURE_FILE");
   frames = getenv("TESSERA_CAPTURE_FRAMES") ?: "0-";
}
