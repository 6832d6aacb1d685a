/* SPDX-License-Identifier: MIT */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRED_SHARE 0.8

extern unsigned failures;

/*
 * Prints a microbenchmark's result. `peak` is the design's rate, in `unit` a
 * clock. The model has no clock, so there only the output counts.
 */
static inline void
verdict(const char *name, unsigned wrong, double work, unsigned clocks, double peak,
        const char *unit)
{
   const bool timed = strcmp(getenv("GPU") ?: "rtl", "model") != 0;
   const double rate = clocks ? work / clocks : 0;
   const bool ok = !wrong && (!timed || rate >= REQUIRED_SHARE * peak);

   printf("%s %s", ok ? "ok" : "not ok", name);
   if (timed)
      printf(": %.4g %s a clock, %.0f%% of %.4g, over %u clocks", rate, unit, 100 * rate / peak,
             peak, clocks);
   if (wrong)
      printf(": %u results are wrong", wrong);
   putchar('\n');
   fflush(stdout);
   failures += !ok;
}
