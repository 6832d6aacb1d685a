// SPDX-License-Identifier: MIT
/*
 * A program to capture, which clears to red, then to green, and then meets a fate.
 *
 * Usage: fate abort|interrupt|refusal|job|fork|full. As Ctrl-C does, the interrupt goes
 * to the whole process group.
 */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xf86drm.h>

#include <GLES2/gl2.h>

#include "../pbuffer.h"
#include "drm/tessera_drm.h"
#include "tsr_spec.h"

static void
clear(float red, float green)
{
   glClearColor(red, green, 0, 1);
   glClear(GL_COLOR_BUFFER_BIT);
   glFinish();
}

/* Submits zeros in a buffer that the job does not list. Returns 0 or an errno. */
static int
submit_zeros(uint32_t size)
{
   struct drm_tessera_bo_create bo = {.size = size};
   drmDevicePtr device;
   int fd;

   if (drmGetDevices2(0, &device, 1) != 1 ||
       (fd = open(device->nodes[DRM_NODE_RENDER], O_RDWR)) < 0 ||
       drmIoctl(fd, DRM_IOCTL_TESSERA_BO_CREATE, &bo))
      errx(2, "no buffer");

   struct drm_tessera_submit submit = {.commands = bo.address, .size = size};

   return drmIoctl(fd, DRM_IOCTL_TESSERA_SUBMIT, &submit) ? errno : 0;
}

/* Leaves room for only a part of another job. */
static void
fill_disk(void)
{
   struct stat capture;

   if (stat(getenv("TESSERA_CAPTURE_FILE") ?: "", &capture))
      err(2, "no capture");
   signal(SIGXFSZ, SIG_IGN);
   setrlimit(RLIMIT_FSIZE, &(struct rlimit){capture.st_size + 8, capture.st_size + 8});
}

int
main(int argc, char **argv)
{
   const char *fate = argv[argc - 1];
   int status = 0;

   setrlimit(RLIMIT_CORE, &(struct rlimit){0});
   open_pbuffer(16, 16);
   clear(1, 0);
   clear(0, 1);

   if (!strcmp(fate, "abort")) {
      abort();
   } else if (!strcmp(fate, "interrupt")) {
      kill(0, SIGINT);
   } else if (!strcmp(fate, "refusal")) {
      return submit_zeros(1) != EINVAL;
   } else if (!strcmp(fate, "job")) {
      return submit_zeros(TSR_CMD_RUN_BYTES);
   } else if (!strcmp(fate, "full")) {
      fill_disk();
   } else if (fork()) {
      wait(&status);
      return WEXITSTATUS(status);
   }
   clear(1, 1);
   return 0;
}
