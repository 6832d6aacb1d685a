// SPDX-License-Identifier: MIT
/* tessera-decode: lists a capture. */

#include <stdlib.h>

#include "tsr_arguments.h"
#include "tsr_decode.h"
#include "tsr_progress.h"

static const char usage[] =
   "Usage: tessera-decode [OPTION...] FILE\n"
   "\n"
   "Lists a capture's buffers and commands, and the uniforms, textures, programs\n"
   "and fragment states that the commands lead to.\n"
   "\n"
   "  -b, --brief         list only the commands, one to a line\n"
   "  --frame N, --job N  list only that frame or that job\n"
   "  --progress          show progress, which otherwise would break into a pager\n"
   "\n"
   "The exit status is 1 if a job faults, and 2 for bad input. A damaged capture\n"
   "is listed up to the damage.\n";

int
main(int argc, char **argv)
{
   static const struct option options[] = {
      {"brief", no_argument, NULL, 'b'},
      {"frame", required_argument, NULL, 'f'},
      {"job", required_argument, NULL, 'j'},
      {"progress", no_argument, NULL, 'P'},
      TSR_LAST_OPTIONS,
   };
   struct tsr_selection selection = TSR_EVERY_JOB;
   bool brief = false, progress = false;

   for (int option; (option = tsr_next_option(argc, argv, "bh", options, usage)) != -1;) {
      brief |= option == 'b';
      progress |= option == 'P';
      tsr_parse_selection(option, optarg, &selection);
   }

   struct tsr_capture capture;
   struct tsr_player model;
   const bool whole = tsr_capture_load(tsr_only_argument(argc, argv, "capture"), &capture);

   if (!whole && !capture.count)
      return TSR_EXIT_INPUT;
   if (progress)
      tsr_progress_start(tsr_jobs_count(&capture, selection), true);
   tsr_player_open(&model, "model");

   const bool ok = tsr_decode_capture(&capture, &model, selection, brief);

   tsr_finish_output();
   tsr_player_close(&model);
   tsr_capture_free(&capture);
   if (!whole)
      return TSR_EXIT_INPUT;
   return ok ? EXIT_SUCCESS : TSR_EXIT_GPU;
}
