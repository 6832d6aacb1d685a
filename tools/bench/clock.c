// SPDX-License-Identifier: MIT
/*
 * Makes an animation repeatable, and lets it reach a given moment cheaply.
 *
 * The program's own clock stands still between swaps. It counts ticks of 1/60 s
 * from 0, and each swap moves it to the next tick in the list TESSERA_TICKS.
 * Libraries keep the real clock, which their timeouts need.
 *
 * Draws take effect only in the frames that TESSERA_DRAWN lists.
 */

#include <stdlib.h>
#include <time.h>

#include <EGL/egl.h>
#include <GLES2/gl2.h>

#include "tsr_preload.h"

#define TICKS_PER_SECOND 60
#define NS_PER_SECOND    1000000000ll

static uint32_t frame, tick;

static const char *
setting(const char *name)
{
   return getenv(name) ?: "0-";
}

TSR_PUBLIC int
clock_gettime(clockid_t clock, struct timespec *now)
{
   if (clock != CLOCK_MONOTONIC || !tsr_in_main_program(__builtin_return_address(0)))
      return TSR_NEXT(clock_gettime)(clock, now);

   now->tv_sec = tick / TICKS_PER_SECOND;
   now->tv_nsec = tick % TICKS_PER_SECOND * NS_PER_SECOND / TICKS_PER_SECOND;
   return 0;
}

TSR_PUBLIC EGLBoolean
eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
   const EGLBoolean result = TSR_NEXT(eglSwapBuffers)(display, surface);
   const uint32_t next = tsr_list_next(setting("TESSERA_TICKS"), tick + 1);

   frame++;
   tick = next == TSR_NO_NUMBER ? tick + 1 : next;
   return result;
}

TSR_PUBLIC void
glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
   if (tsr_list_has(setting("TESSERA_DRAWN"), frame))
      TSR_NEXT(glDrawArrays)(mode, first, count);
}

TSR_PUBLIC void
glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
   if (tsr_list_has(setting("TESSERA_DRAWN"), frame))
      TSR_NEXT(glDrawElements)(mode, count, type, indices);
}
