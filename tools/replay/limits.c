// SPDX-License-Identifier: MIT
/* tessera-limits: the least that each unit would need for a capture, at its peak rate. */

#include <stdlib.h>

#include "../model/census.h"
#include "tsr_arguments.h"
#include "tsr_player.h"

static const char usage[] =
   "Usage: tessera-limits FILE\n"
   "\n"
   "Runs a capture on the model, and prints the fewest clocks in which each unit could\n"
   "do its part of the work: only unavoidable bytes and NIR's scalar operations count.\n"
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
   static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
   struct tsr_capture capture;
   struct tsr_player player;
   double quads = 0;

   tsr_next_option(argc, argv, "h", options, usage);
   if (!tsr_capture_load(tsr_only_argument(argc, argv, "capture"), &capture))
      return TSR_EXIT_INPUT;
   tsr_player_open(&player, "model");

   struct tsr_census *census =
      TSR_PLAYER_EXPORT(&player, tsr_model_census)(tsr_player_device(&player));

   for (size_t i = 0; i < capture.count; i++) {
      const struct tsr_capture_step *step = &capture.steps[i];
      struct tsr_host_result result;

      tsr_player_apply(&player, step);
      if (step->type != TSR_CAPTURE_JOB)
         continue;
      if (!tsr_host_run(player.space, step->address, step->size, &result)) {
         tsr_host_print_fault(stderr, &result);
         return TSR_EXIT_GPU;
      }
      quads += result.counters[TSR_COUNTER_QUADS];
   }

   const struct tsr_census_totals *total = &census->totals;

   printf("dram\tlanes\tspecial\ttexture\tquads\ttriangles\n%.0f\t%.0f\t%.0f\t%.0f\t%.0f\t%.0f\n",
          total->bytes / BYTES_PER_CLOCK, total->operations / TSR_WARP_THREADS,
          total->special_functions / SPECIAL_PER_CLOCK, total->samples, quads * QUAD_CLOCKS,
          total->kept * KEPT_CLOCKS + total->culled * CULLED_CLOCKS);

   tsr_finish_output();
   tsr_player_close(&player);
   tsr_capture_free(&capture);
   return EXIT_SUCCESS;
}
