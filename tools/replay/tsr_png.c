// SPDX-License-Identifier: MIT

#include "tsr_png.h"

#include <err.h>
#include <stdbool.h>
#include <stdio.h>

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

   /* Given a path, libpng deletes it after an error, even a link or a device. */
   FILE *file = fopen(path, "wbe");

   if (!file || !png_image_write_to_stdio(&png, file, false, pixels, 0, NULL) || fclose(file))
      err(TSR_EXIT_INPUT, "cannot write %s", path);
}
