/* SPDX-License-Identifier: MIT */
/*
 * Where compiling spends its CPU time. A release build has no validators, so
 * ours are left out, and NIR_DEBUG=novalidate switches off NIR's.
 */

#include <time.h>

#include "util/u_dynarray.h"

#include "cc.h"

enum part {
   FRONT_END,
   NIR_PASSES,
   BACK_END,
   PARTS
};

static const char *const part_names[PARTS] = {"front end", "NIR passes", "back end"};

struct step {
   const char *name;
   enum part part;
   unsigned runs;
   double ms;
};

static struct util_dynarray steps;

/* The milliseconds since the last call. */
static double
lap(void)
{
   static double last;
   const double before = last;
   struct timespec now;

   clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
   last = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
   return last - before;
}

static void
charge(const char *name, enum part part)
{
   const struct step first = {name, part, 1, lap()};

   util_dynarray_foreach (&steps, struct step, step) {
      if (strcmp(step->name, name) == 0) {
         step->runs++;
         step->ms += first.ms;
         return;
      }
   }
   util_dynarray_append(&steps, struct step, first);
}

void
cc_time_nothing(void)
{
   lap();
}

void
cc_time_front_end(void)
{
   charge("Mesa's compiler and linker", FRONT_END);
}

void
cc_time_pass(const char *name, bool back_end)
{
   if (strcmp(name, "tsr_validate") == 0)
      cc_time_nothing();
   else
      charge(name, back_end ? BACK_END : NIR_PASSES);
}

void
cc_print_times(FILE *out)
{
   double parts[PARTS] = {0}, total = 0;

   util_dynarray_foreach (&steps, struct step, step) {
      parts[step->part] += step->ms;
      total += step->ms;
   }

   for (enum part part = 0; part < PARTS; part++) {
      fprintf(out, "%-40s %10.2f ms %5.1f%%\n", part_names[part], parts[part],
              100 * parts[part] / total);

      util_dynarray_foreach (&steps, struct step, step) {
         if (step->part == part)
            fprintf(out, "  %-38s %10.2f ms %5.1f%% %6u runs\n", step->name, step->ms,
                    100 * step->ms / total, step->runs);
      }
   }
}
