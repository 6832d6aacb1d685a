// SPDX-License-Identifier: MIT
/*
 * Works around a bug in glmark2 2023.01. Its DRM flavour takes the display's mode
 * for the size of a window that already exists, so when that mode is the size
 * it wants, it never makes one and fails to start. It wants 800x600 by default,
 * and always with --validate.
 *
 * So that mode reads one pixel too wide until the window has been made.
 */

#include <gbm.h>
#include <xf86drmMode.h>

#include "../capture/tsr_preload.h"

#define WIDTH  800
#define HEIGHT 600

/* glmark2 keeps the last connector that it asks for. */
static drmModeConnectorPtr connector;

static void
change_width(unsigned from, unsigned to)
{
   for (int i = 0; connector && i < connector->count_modes; i++) {
      if (connector->modes[i].hdisplay == from && connector->modes[i].vdisplay == HEIGHT)
         connector->modes[i].hdisplay = to;
   }
}

drmModeConnectorPtr
drmModeGetConnector(int fd, uint32_t id)
{
   connector = TSR_NEXT(drmModeGetConnector)(fd, id);
   change_width(WIDTH, WIDTH + 1);
   return connector;
}

struct gbm_surface *
gbm_surface_create(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t format,
                   uint32_t flags)
{
   change_width(WIDTH + 1, WIDTH);
   connector = NULL;
   if (width == WIDTH + 1 && height == HEIGHT)
      width = WIDTH;
   return TSR_NEXT(gbm_surface_create)(device, width, height, format, flags);
}
