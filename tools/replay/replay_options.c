// SPDX-License-Identifier: MIT

#include "replay_options.h"

#include <err.h>
#include <string.h>

#include "tsr_arguments.h"

#define MAX_CYCLE 999999999999

static const char usage[] =
   "Usage: tessera-replay [OPTION...] FILE\n"
   "\n"
   "Runs a capture, and prints a table with each frame's jobs and clock cycles.\n"
   "\n"
   "  --gpu rtl|model      the gateware (default), or the C model, which has no clock\n"
   "  --compare            run the other one too, and stop at the first difference\n"
   "  --counters           add the other counters to the table\n"
   "  --per-job            print a line for each job, not for each frame\n"
   "  --png FILE           save the last colour target\n"
   "  --rgba               its red is in the first byte, not the third as on the display\n"
   "  --timeline FILE      save the units' activity on the RTL, as a trace for Perfetto\n"
   "  --wave FILE          save the RTL's signals as an FST waveform\n"
   "  --cycles FIRST-LAST  of these cycles only, counted from 0 as the table adds them up\n"
   "  --progress           show progress even if standard error is not a terminal\n"
   "\n"
   "The exit status is 1 if a job faults or the GPUs differ, and 2 for bad input.\n";

static void
check(const struct replay_options *options, bool has_cycles)
{
   if ((options->timeline || options->wave) && strcmp(options->gpu, "rtl") != 0)
      errx(TSR_EXIT_INPUT, "--%s needs --gpu rtl: the model has no clock",
           options->wave ? "wave" : "timeline");
   if (has_cycles && !options->wave)
      errx(TSR_EXIT_INPUT, "--cycles needs --wave");
   if (options->cycles[0] > options->cycles[1])
      errx(TSR_EXIT_INPUT, "the range of --cycles runs backwards");

   const char *const outputs[] = {options->png, options->timeline, options->wave};

   for (size_t i = 0; i < sizeof(outputs) / sizeof(outputs[0]); i++) {
      tsr_check_output(outputs[i], options->path);
      if (outputs[i])
         tsr_check_writable(outputs[i]);
   }
}

struct replay_options
parse_replay_options(int argc, char **argv)
{
   static const struct option names[] = {
      {"gpu", required_argument, NULL, 'g'},
      {"compare", no_argument, NULL, 'c'},
      {"counters", no_argument, NULL, 'C'},
      {"per-job", no_argument, NULL, 'J'},
      {"png", required_argument, NULL, 'p'},
      {"rgba", no_argument, NULL, 'r'},
      {"timeline", required_argument, NULL, 't'},
      {"wave", required_argument, NULL, 'w'},
      {"cycles", required_argument, NULL, 'y'},
      {"progress", no_argument, NULL, 'P'},
      TSR_LAST_OPTIONS,
   };
   struct replay_options options = {.gpu = "rtl", .cycles = {0, MAX_CYCLE}};
   bool has_cycles = false;

   for (int option; (option = tsr_next_option(argc, argv, "h", names, usage)) != -1;) {
      if (option == 'g')
         options.gpu = tsr_parse_gpu(optarg);
      else if (option == 'p')
         options.png = optarg;
      else if (option == 't')
         options.timeline = optarg;
      else if (option == 'w')
         options.wave = optarg;
      else if (option == 'y')
         tsr_parse_pair(optarg, '-', MAX_CYCLE, "--cycles FIRST-LAST", options.cycles);

      has_cycles |= option == 'y';
      options.compare |= option == 'c';
      options.all_counters |= option == 'C';
      options.each_job |= option == 'J';
      options.red_first |= option == 'r';
      options.progress |= option == 'P';
   }

   options.path = tsr_only_argument(argc, argv, "capture");
   check(&options, has_cycles);
   return options;
}
