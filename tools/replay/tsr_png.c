// SPDX-License-Identifier: MIT

#include "tsr_png.h"

#include <err.h>
#include <stdbool.h>

#include "tsr_exit.h"

void
tsr_png_save(const char *path, unsigned width, unsigned height, unsigned format, const void *pixels)
{
   png_image png = {
      .version = PNG_IMAGE_VERSION,
      .width = width,
      .height = height,
      .format = format,
      .flags = PNG_IMAGE_FLAG_FAST,
   };

   if (!png_image_write_to_file(&png, path, false, pixels, 0, NULL))
      errx(TSR_EXIT_INPUT, "cannot write %s: %s", path, png.message);
}
