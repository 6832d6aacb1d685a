/* SPDX-License-Identifier: MIT */
/* A window on each of EGL's platforms. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>

/* Three tiles each way or more, the last of them partial. */
#define WIDTH  150
#define HEIGHT 100

#define MUST(condition)                                                                            \
   do {                                                                                            \
      if (!(condition)) {                                                                          \
         fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                   \
         exit(2);                                                                                  \
      }                                                                                            \
   } while (0)

/* Pixels are 0xRRGGBB, and the top row is first. */
struct picture {
   uint32_t pixels[HEIGHT][WIDTH];
};

struct platform {
   const char *name;
   EGLenum type;
   EGLint visual; /* which the configuration must have, unless this is 0 */

   /* These return what eglGetPlatformDisplay and eglCreatePlatformWindowSurface take. */
   void *(*connect)(void);
   void *(*create_window)(EGLint visual);

   /* Follows each swap. Returns whether it has read what the window system was given. */
   bool (*present)(struct picture *shown);
};

extern const struct platform gbm_platform, wayland_platform, x11_platform;

/* Prints the verdict of a case. */
void check(bool passed, const char *platform, const char *name);

/* GLX has no platform of EGL's. */
void test_glx(void);
