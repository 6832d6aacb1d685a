/* SPDX-License-Identifier: MIT */
#pragma once

#include <png.h>

/* Saves packed rows in a PNG_FORMAT_*. Exits, with a message, if the file cannot be written. */
void tsr_png_save(const char *path, unsigned width, unsigned height, unsigned format,
                  const void *pixels);
