// SPDX-License-Identifier: MIT
/* tessera-limits: the least that each unit would need for a capture, at its peak rate. */

#include <stdlib.h>

#include "../model/census.h"
#include "tsr_arguments.h"
#include "tsr_jobs.h"
#include "tsr_progress.h"

static const char usage[] =
   "Usage: tessera-limits FILE\n"
   "\n"
   "Runs a capture on the model, and prints the fewest clocks in which each unit could\n"
   "do its part of the work: only unavoidable bytes and NIR's scalar operations count.\n"
   "\n"
   "  --progress  show progress even if standard error is not a terminal\n"
   "\n"
   "The exit status is 1 if a job faults, and 2 for bad input.\n";

/* What is left of 8 bytes a clock at 75 MHz, beside scan-out of 800x600 at 60 Hz. */
#define BYTES_PER_CLOCK (8 - 800 * 600 * 4 * 60 / 75e6)

#define SPECIAL_PER_CLOCK 2
#define QUAD_CLOCKS       2
#define KEPT_CLOCKS       16
#define CULLED_CLOCKS     8

int
main(int argc, char **argv)
{
   static const struct option options[] = {
      {"progress", no_argument, NULL, 'P'},
      TSR_LAST_OPTIONS,
   };
   struct tsr_capture capture;
   struct tsr_player model;
   bool progress = false;

   while (tsr_next_option(argc, argv, "h", options, usage) != -1)
      progress = true;
   if (!tsr_capture_load(tsr_only_argument(argc, argv, "capture"), &capture))
      return TSR_EXIT_INPUT;
   tsr_progress_start(tsr_jobs_count(&capture, TSR_EVERY_JOB), progress);
   tsr_player_open(&model, "model");

   const struct tsr_census *census =
      TSR_PLAYER_EXPORT(&model, tsr_model_census)(tsr_host_device(model.gpu));
   struct tsr_jobs jobs = tsr_jobs_of(&capture, &model, TSR_EVERY_JOB);
   double quads = 0;

   while (tsr_jobs_next(&jobs)) {
      quads += tsr_jobs_run(&jobs, NULL).counters[TSR_COUNTER_QUADS];
      if (jobs.faulted)
         return TSR_EXIT_GPU;
   }

   const struct tsr_census_totals *total = &census->totals;

   printf("dram\tlanes\tspecial\ttexture\tquads\ttriangles\n%.0f\t%.0f\t%.0f\t%.0f\t%.0f\t%.0f\n",
          total->bytes / BYTES_PER_CLOCK, total->operations / TSR_WARP_THREADS,
          total->special_functions / SPECIAL_PER_CLOCK, total->samples, quads * QUAD_CLOCKS,
          total->kept * KEPT_CLOCKS + total->culled * CULLED_CLOCKS);

   tsr_finish_output();
   tsr_player_close(&model);
   tsr_capture_free(&capture);
   return EXIT_SUCCESS;
}
