// SPDX-License-Identifier: MIT
/* tessera-pixel: traces one pixel of a capture. */

#include <err.h>
#include <stdlib.h>

#include "tsr_arguments.h"
#include "tsr_pixel_trace.h"
#include "tsr_progress.h"

static const char usage[] =
   "Usage: tessera-pixel [OPTION...] X,Y FILE\n"
   "\n"
   "Runs a capture on the model, and prints each fragment that covers a pixel: the\n"
   "instructions of its shader with their results, its tests, and what it leaves.\n"
   "X and Y count from 0 at the top left of the pictures that tessera-images saves.\n"
   "\n"
   "  --frame N, --job N  only in that frame or that job\n"
   "  --progress          show progress even if standard error is not a terminal\n"
   "\n"
   "The exit status is 1 if a job faults, and 2 for bad input.\n";

int
main(int argc, char **argv)
{
   static const struct option options[] = {
      {"frame", required_argument, NULL, 'f'},
      {"job", required_argument, NULL, 'j'},
      {"progress", no_argument, NULL, 'P'},
      TSR_LAST_OPTIONS,
   };
   struct tsr_selection selection = TSR_EVERY_JOB;
   bool progress = false;
   uint64_t at[2];

   for (int option; (option = tsr_next_option(argc, argv, "h", options, usage)) != -1;) {
      progress |= option == 'P';
      tsr_parse_selection(option, optarg, &selection);
   }
   if (optind != argc - 2)
      errx(TSR_EXIT_INPUT, "give a pixel and a capture; try --help");
   tsr_parse_pair(argv[optind], ',', TSR_MAX_TARGET_SIZE - 1, "a pixel as X,Y", at);

   struct tsr_capture capture;
   struct tsr_player model;

   if (!tsr_capture_load(argv[optind + 1], &capture))
      return TSR_EXIT_INPUT;
   tsr_progress_start(tsr_jobs_count(&capture, selection), progress);
   tsr_player_open(&model, "model");

   struct tsr_jobs jobs = tsr_jobs_of(&capture, &model, selection);

   if (!tsr_trace_pixel(&jobs, at[0], at[1]) && !jobs.faulted)
      errx(TSR_EXIT_INPUT, "no target is large enough to have pixel %s", argv[optind]);

   tsr_finish_output();
   tsr_player_close(&model);
   tsr_capture_free(&capture);
   return jobs.faulted ? TSR_EXIT_GPU : EXIT_SUCCESS;
}
