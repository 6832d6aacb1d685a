/* SPDX-License-Identifier: MIT */
/* The least that a test needs to draw with OpenGL ES 2.0. */
#pragma once

#include <err.h>
#include <stddef.h>

#include <EGL/egl.h>

/* Makes a context current on an RGBA8888 pbuffer, or ends the program. */
static inline void
open_pbuffer(EGLint width, EGLint height)
{
   static const EGLint wanted[] = {
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_NONE,
   };
   static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
   const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
   EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
   EGLConfig config;
   EGLint count;

   if (!eglInitialize(display, NULL, NULL) ||
       !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
      errx(2, "no EGL configuration");

   EGLSurface surface = eglCreatePbufferSurface(display, config, size);

   if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, version)))
      errx(2, "no EGL context");
}
