// SPDX-License-Identifier: MIT
/* tessera-bringup: tests a board over its serial port, in the order in which one debugs it. */

#include <err.h>
#include <stdarg.h>
#include <stdlib.h>

#include "steps.h"
#include "tsr_arguments.h"

static const char usage[] =
   "Usage: tessera-bringup [OPTION...] [CAPTURE]\n"
   "\n"
   "Tests a board through its ROM, and stops at the first step that fails. With a\n"
   "capture, the last steps replay it. Start this, then reset the board.\n"
   "\n"
   "  --port DEVICE       the serial port; the default is $TESSERA_PORT\n"
   "  --last STEP         stop after this step\n"
   "  --patience SECONDS  for each answer; the default is $TESSERA_PATIENCE, or 20\n"
   "  --dram FILE         skip the port for uploads, given tessera-soc-sim's $TESSERA_DRAM\n"
   "\n"
   "The steps are link, id, cpu-dram, gpu-dram, cache, interrupt, pattern, shader, triangle,\n"
   "replay and load.\n"
   "\n"
   "The exit status is 1 if a step fails, and 2 for bad input.\n";

#define TEST_BYTES 0x10000

static const char *port;
static unsigned patience;

const char *
cause(const char *format, ...)
{
   static char text[256];
   va_list arguments;

   va_start(arguments, format);
   vsnprintf(text, sizeof(text), format, arguments);
   va_end(arguments);
   return text;
}

static const char *
step_link(void)
{
   if (link_open(port, patience))
      return NULL;
   return cause("no ROM answers on %s: it is the wrong port, the bitstream is not loaded, or "
                "Linux is running (reset the board while this waits)",
                port);
}

static const char *
step_id(void)
{
   const uint32_t word = gpu_read(TSR_REG_ID);
   struct tsr_id id;

   tsr_id_unpack(&word, &id);
   if (id.magic != TSR_ID_MAGIC)
      return cause("the ID register reads %08x: the GPU's clock is not running", word);
   if (id.architecture != TSR_ARCHITECTURE)
      return cause("the bitstream has architecture %u: build it again", id.architecture);
   return NULL;
}

static const char *
step_cpu_dram(void)
{
   const uint32_t failed = link_request(TSR_MONITOR_TEST, DRAM_BASE, TEST_BYTES, 7);

   if (failed)
      return cause("bits %08x fail: see the ROM's training above, and try a lower SOC_MHZ", failed);

   link_write(DRAM_BASE, 0);
   for (uint32_t offset = 4; offset < DRAM_BYTES; offset *= 2)
      link_write(DRAM_BASE + offset, offset);
   link_request(TSR_MONITOR_INVALIDATE, 0, 0, 0);
   for (uint32_t offset = 0; offset < DRAM_BYTES; offset = offset ? 2 * offset : 4) {
      const uint32_t word = link_read(DRAM_BASE + offset);

      if (word != offset)
         return cause("offset %#x holds what was written at %#x: an address line is stuck, or the "
                      "chip is smaller than 512 MiB",
                      offset, word);
   }

   for (unsigned byte = 0; byte < 16; byte++) {
      link_request(TSR_MONITOR_FILL, DRAM_BASE, 16, 0);
      link_request(TSR_MONITOR_WRITE_BYTE, DRAM_BASE + byte, 0, 0xff);
      link_request(TSR_MONITOR_INVALIDATE, 0, 0, 0);
      for (unsigned word = 0; word < 4; word++) {
         if (link_read(DRAM_BASE + 4 * word) != (word == byte / 4 ? 0xffu << byte % 4 * 8 : 0))
            return cause("a store to byte %u changes others: suspect the DM pins", byte);
      }
   }

   mirror_open();
   return NULL;
}

static const struct step {
   const char *name, *(*run)(void);
   bool needs_capture;
} steps[] = {
   {"link", step_link, false},         {"id", step_id, false},
   {"cpu-dram", step_cpu_dram, false}, {"gpu-dram", step_gpu_dram, false},
   {"cache", step_cache, false},       {"interrupt", step_interrupt, false},
   {"pattern", step_pattern, false},   {"shader", step_shader, false},
   {"triangle", step_triangle, false}, {"replay", step_replay, true},
   {"load", step_load, true},          {0},
};

/* Returns the step at which to stop, or the list's end. */
static const struct step *
parse_options(int argc, char **argv)
{
   static const struct option options[] = {
      {"port", required_argument, NULL, 'p'},
      {"last", required_argument, NULL, 'l'},
      {"patience", required_argument, NULL, 's'},
      {"dram", required_argument, NULL, 'd'},
      TSR_LAST_OPTIONS,
   };
   const char *name = NULL, *seconds = getenv("TESSERA_PATIENCE") ?: "20";
   const struct step *last = steps;
   char *end;

   port = getenv("TESSERA_PORT");
   for (int option; (option = tsr_next_option(argc, argv, "h", options, usage)) != -1;) {
      switch (option) {
      case 'p':
         port = optarg;
         break;
      case 'l':
         name = optarg;
         break;
      case 's':
         seconds = optarg;
         break;
      default:
         link_open_dram(optarg);
         break;
      }
   }

   patience = strtoul(seconds, &end, 10);
   if (*end || patience < 1 || patience > 86400)
      errx(TSR_EXIT_INPUT, "the patience is a number of seconds, not '%s'", seconds);
   if (!port || !*port)
      errx(TSR_EXIT_INPUT, "name the board's serial port, such as --port /dev/ttyUSB1");
   if (optind < argc - 1)
      errx(TSR_EXIT_INPUT, "give at most one capture; try --help");
   if (optind < argc && !tsr_capture_load(argv[optind], &capture))
      exit(TSR_EXIT_INPUT);

   while (last->name && (!name || strcmp(last->name, name) != 0))
      last++;
   if (name && !last->name)
      errx(TSR_EXIT_INPUT, "there is no step '%s'; try --help", name);
   if (last->needs_capture && !capture.count)
      errx(TSR_EXIT_INPUT, "the step '%s' needs a capture", name);
   return last;
}

/* Uploading takes long, so a capture that cannot work is refused first. */
static void
try_capture(void)
{
   struct tsr_player player;
   struct tsr_host_result result;

   tsr_player_open(&player, "model");
   for (const struct tsr_capture_step *step = capture.steps; step < capture.steps + capture.count;
        step++) {
      tsr_player_apply(&player, step);
      if (step->type == TSR_CAPTURE_JOB &&
          !tsr_host_run(player.space, step->address, step->size, &result)) {
         tsr_host_print_fault(stderr, &result);
         errx(TSR_EXIT_INPUT, "the capture faults on the model too");
      }
   }
   tsr_player_close(&player);
}

int
main(int argc, char **argv)
{
   const struct step *last = parse_options(argc, argv);

   try_capture();
   setlinebuf(stdout);
   for (const struct step *step = steps; step->name && step <= last; step++) {
      if (step->needs_capture && !capture.count)
         break;

      const char *problem = step->run();

      if (problem) {
         printf("not ok %s: %s\n", step->name, problem);
         return EXIT_FAILURE;
      }
      printf("ok %s\n", step->name);
   }
   return EXIT_SUCCESS;
}
