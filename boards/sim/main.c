// SPDX-License-Identifier: MIT
/* tessera-soc-sim: the ECPIX-5 under Verilator, from reset. */

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim.h"
#include "tsr_arguments.h"

#define RESET_CLOCKS 16
#define TIMED_OUT    124

static const char usage[] =
   "Usage: tessera-soc-sim [OPTION...] [-- COMMAND...]\n"
   "\n"
   "Runs the board's SoC from reset. Its serial port is standard input and output;\n"
   "or, with a command, $TESSERA_PORT, and the command's end is the simulation's.\n"
   "\n"
   "  --card FILE          insert this image as the SD card\n"
   "  --load ADDRESS=FILE  put a file in the DRAM beforehand\n"
   "  --save-frames DIR    save each new picture on the video pins\n"
   "  --save-flips FILE    write a line for each flip: the clocks since the last, those\n"
   "                       in which the CPU was awake, and its instructions\n"
   "  --save-samples FILE  sample the CPU: its instructions since reset, and its PC\n"
   "  --timestamps         start each line from the serial port with the simulated time\n"
   "  --unplugged          have no monitor, and so no EDID\n"
   "  --until TEXT         stop when the serial port has sent this\n"
   "  --ms N               give up, with status 124, after this much simulated time\n";

uint64_t sim_clocks;

static uint64_t limit = UINT64_MAX;

static void
preload(const char *text)
{
   char *end;
   const unsigned long address = strtoul(text, &end, 0);

   if (end == text || *end != '=' || address > UINT32_MAX)
      errx(TSR_EXIT_INPUT, "--load takes ADDRESS=FILE, not '%s'", text);
   sim_dram_preload(address, end + 1);
}

static FILE *
create(const char *path)
{
   FILE *file = fopen(path, "we");

   if (!file)
      err(TSR_EXIT_INPUT, "cannot write %s", path);
   return file;
}

static void
parse_options(int argc, char **argv)
{
   static const struct option options[] = {
      {"card", required_argument, NULL, 'c'},        {"load", required_argument, NULL, 'l'},
      {"save-frames", required_argument, NULL, 'f'}, {"unplugged", no_argument, NULL, 'p'},
      {"until", required_argument, NULL, 'u'},       {"ms", required_argument, NULL, 'm'},
      {"save-flips", required_argument, NULL, 'i'},  {"save-samples", required_argument, NULL, 's'},
      {"timestamps", no_argument, NULL, 't'},        TSR_LAST_OPTIONS,
   };
   char *end;

   for (int option; (option = tsr_next_option(argc, argv, "+h", options, usage)) != -1;) {
      switch (option) {
      case 'c':
         sim_card_insert(optarg);
         break;
      case 'l':
         preload(optarg);
         break;
      case 'f':
         if (mkdir(optarg, 0777) && errno != EEXIST)
            err(TSR_EXIT_INPUT, "cannot make %s", optarg);
         sim_frames_folder = optarg;
         break;
      case 'i':
         sim_flips = create(optarg);
         break;
      case 's':
         sim_samples = create(optarg);
         break;
      case 't':
         sim_serial_timestamps = true;
         break;
      case 'p':
         sim_monitor_unplugged = true;
         break;
      case 'u':
         sim_serial_until = optarg;
         break;
      default:
         limit = strtoull(optarg, &end, 10) * 1000 * SIM_SOC_MHZ;
         if (*end || !limit || *optarg == '-')
            errx(TSR_EXIT_INPUT, "--ms takes a whole number, not '%s'", optarg);
         break;
      }
   }
}

static pid_t child;

static void
stop_child(void)
{
   if (child)
      kill(child, SIGTERM);
}

static void
start_child(char **command)
{
   setenv("TESSERA_PORT", sim_serial_open_port(), true);
   setenv("TESSERA_PATIENCE", "900", false);
   if ((errno = posix_spawnp(&child, command[0], NULL, NULL, command, environ)))
      err(TSR_EXIT_INPUT, "cannot run %s", command[0]);
   atexit(stop_child);
}

static int
simulate(void)
{
   int status;

   for (unsigned phase = 0; sim_clocks < limit; sim_clocks++) {
      _Static_assert(CONFIG_PIXEL_KHZ <= 1000 * SIM_SOC_MHZ, "the pixels' edges fall on the bus's");
      phase += CONFIG_PIXEL_KHZ;
      sim_soc_clock(sim_clocks < RESET_CLOCKS, phase >= 1000 * SIM_SOC_MHZ);
      phase %= 1000 * SIM_SOC_MHZ;

      if (sim_serial_saw_text)
         return EXIT_SUCCESS;
      if (child && sim_clocks % 16384 == 0 && waitpid(child, &status, WNOHANG) == child) {
         child = 0;
         return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      }
   }
   return TIMED_OUT;
}

int
main(int argc, char **argv)
{
   parse_options(argc, argv);
   if (optind < argc && sim_serial_timestamps)
      errx(TSR_EXIT_INPUT, "--timestamps would garble what the command reads");
   if (optind < argc)
      start_child(argv + optind);

   const int status = simulate();

   fprintf(stderr, "\ntessera-soc-sim: %" PRIu64 " clocks\n", sim_clocks);
   return status;
}
