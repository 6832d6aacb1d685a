/* SPDX-License-Identifier: MIT */
/* A GBM surface. The test stands in for the display, and keeps buffers for varying times. */
#include <fcntl.h>
#include <gbm.h>
#include <string.h>

#include "window.h"

static struct gbm_device *device;
static struct gbm_surface *surface;

static void *
connect_gbm(void)
{
   MUST(device = gbm_create_device(open("/dev/dri/card0", O_RDWR | O_CLOEXEC)));
   return device;
}

static void *
create_window(EGLint visual)
{
   MUST(surface = gbm_surface_create(device, WIDTH, HEIGHT, visual, GBM_BO_USE_SCANOUT));
   return surface;
}

static bool
present(struct picture *shown)
{
   static struct gbm_bo *held[3];
   static unsigned count, frame;
   struct gbm_bo *bo = gbm_surface_lock_front_buffer(surface);
   void *transfer = NULL;
   uint32_t stride;

   MUST(bo);
   const uint8_t *map =
      gbm_bo_map(bo, 0, 0, WIDTH, HEIGHT, GBM_BO_TRANSFER_READ, &stride, &transfer);

   MUST(map);
   for (size_t y = 0; y < HEIGHT; y++)
      memcpy(shown->pixels[y], map + y * stride, sizeof(shown->pixels[y]));
   gbm_bo_unmap(bo, transfer);

   /* Every fifth frame, the older buffers are kept for one more. */
   if (++frame % 5) {
      while (count)
         gbm_surface_release_buffer(surface, held[--count]);
   }
   held[count++] = bo;
   return true;
}

const struct platform gbm_platform = {
   .name = "gbm",
   .type = EGL_PLATFORM_GBM_KHR,
   .visual = GBM_FORMAT_XRGB8888,
   .connect = connect_gbm,
   .create_window = create_window,
   .present = present,
};
