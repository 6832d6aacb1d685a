/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The pixel clocks that a simulated display has, in place of a board's PLLs. */
#pragma once

#include "tsr_device.h"
#include "tsr_spec.h"

/* The reserved choice of clock is no clock at all. */
static const struct {
   unsigned width, height, khz;
} tsr_pixel_clocks[4] = {
   [TSR_DISPLAY_CLOCK_VGA] = {640, 480, TSR_DISPLAY_KHZ_VGA},
   [TSR_DISPLAY_CLOCK_SVGA] = {800, 600, TSR_DISPLAY_KHZ_SVGA},
   [TSR_DISPLAY_CLOCK_HD] = {1280, 720, TSR_DISPLAY_KHZ_HD},
};

/* A bit for each clock whose mode the host allows. */
static inline uint32_t
tsr_offered_clocks(const struct tsr_host *host)
{
   uint32_t mask = 0;

   for (unsigned i = 0; i <= TSR_DISPLAY_CLOCK_HD; i++) {
      if (tsr_pixel_clocks[i].width <= host->max_width &&
          tsr_pixel_clocks[i].height <= host->max_height)
         mask |= 1u << i;
   }
   return mask;
}
