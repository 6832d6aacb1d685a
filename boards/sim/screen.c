// SPDX-License-Identifier: MIT
/* A monitor on the IT6613's video pins. It saves each picture that differs from the last. */

#include <err.h>
#include <limits.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "sim.h"

#define MAX_WIDTH  1280
#define MAX_HEIGHT 720

const char *sim_frames_folder;

static struct picture {
   unsigned width, height;
   uint8_t rgb[MAX_HEIGHT][MAX_WIDTH][3];
} drawn, shown;

static void
show(void)
{
   static unsigned count;
   png_image png = {
      .version = PNG_IMAGE_VERSION,
      .width = drawn.width,
      .height = drawn.height,
      .format = PNG_FORMAT_RGB,
      .flags = PNG_IMAGE_FLAG_FAST,
   };
   char path[PATH_MAX];

   if (!sim_frames_folder || !sim_hdmi_is_on() || !memcmp(&drawn, &shown, sizeof(drawn)))
      return;
   shown = drawn;
   snprintf(path, sizeof(path), "%s/%04u.png", sim_frames_folder, count++);
   if (!png_image_write_to_file(&png, path, false, drawn.rgb, sizeof(drawn.rgb[0]), NULL))
      errx(2, "cannot write %s: %s", path, png.message);
}

void
sim_video_clock(bool de, bool hsync, bool vsync, uint32_t rgb)
{
   static bool last_hsync, last_vsync, line_synced;
   static unsigned x;

   if (de) {
      if (x == MAX_WIDTH || drawn.height == MAX_HEIGHT || (drawn.height && !line_synced))
         errx(1, "the video has lost its sync pulses");
      for (unsigned i = 0; i < 3; i++)
         drawn.rgb[drawn.height][x][i] = rgb >> (16 - 8 * i);
      x++;
   } else if (x) {
      if (drawn.height++ && x != drawn.width)
         errx(1, "a line of %u pixels follows one of %u", x, drawn.width);
      drawn.width = x;
      x = 0;
      line_synced = false;
   }

   if (vsync != last_vsync && drawn.height) {
      show();
      drawn.height = 0;
   }
   line_synced |= hsync != last_hsync;
   last_hsync = hsync;
   last_vsync = vsync;
}
