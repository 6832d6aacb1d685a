/* SPDX-License-Identifier: MIT */
/*
 * Preloaded, it stops an animation at the same moment on any renderer.
 *
 * Each time that the program itself reads the clock, that moves on by MOMENT_STEP
 * milliseconds. After MOMENT_READS readings the program stops itself, with its last
 * frame in its window. Libraries keep the real clock, which their timeouts need.
 */
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/time.h>

#include "tsr_preload.h"

uint32_t SDL_GetTicks(void);

static long
setting(const char *name)
{
   return strtol(getenv(name) ?: "0", NULL, 10);
}

static long
read_milliseconds(void)
{
   static long reads;

   if (reads++ == setting("MOMENT_READS"))
      raise(SIGSTOP);

   return reads * setting("MOMENT_STEP");
}

int
gettimeofday(struct timeval *restrict now, void *restrict zone)
{
   if (!tsr_in_main_program(__builtin_return_address(0)))
      return TSR_NEXT(gettimeofday)(now, zone);

   const long milliseconds = read_milliseconds();

   *now = (struct timeval){milliseconds / 1000, milliseconds % 1000 * 1000};
   return 0;
}

/* SDL's calls within itself do not come here. */
uint32_t
SDL_GetTicks(void)
{
   return read_milliseconds();
}
