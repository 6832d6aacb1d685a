// SPDX-License-Identifier: MIT
/*
 * tessera-decode: lists a capture.
 *
 * No command names a fragment state: only the records that a draw makes do. So
 * each draw is binned alone on the model, and its tile lists are read back.
 * Whole jobs are run too, because a later draw may sample what they rendered.
 */

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <stdlib.h>

#include "tsr_decode_shader.h"
#include "tsr_spec_print.h"

#define COMMAND_BYTES TSR_CMD_RUN_BYTES
#define CHUNK_WORDS   (TSR_LIST_CHUNK_BYTES / 4)
#define STATE_UNIT    64
#define MAX_STATES    64

/* A capture has no buffer here, so the commands that bin one draw can have it. */
#define PROBE_ADDRESS 0

static const char usage[] =
   "Usage: tessera-decode FILE\n"
   "\n"
   "Lists a capture's buffers and commands, and the uniforms, textures, programs\n"
   "and fragment states that the commands lead to.\n"
   "\n"
   "The exit status is 1 if a job faults, and 2 for bad input. A damaged capture\n"
   "is listed up to the damage.\n";

struct listing {
   struct tsr_decoder decoder;
   uint8_t *probe;

   /* The pass that has been reached. */
   struct tsr_cmd_target target;
   struct tsr_cmd_begin begin;

   /* The dispatches that start the job. They finish uniform tables, so a probe needs them first. */
   uint32_t preamble, preamble_size;

   /* The fragment states of the draw that has been reached. */
   uint32_t states[MAX_STATES];
   unsigned state_count;
};

/* Lists a record and its fragment state, if it is the draw's first to use that state. */
static void
decode_record(struct listing *listing, uint32_t word)
{
   struct tsr_list_entry entry;
   struct tsr_record record;
   struct tsr_fragment_state state;

   tsr_list_entry_unpack(&word, &entry);

   const uint32_t address = (listing->begin.heap & 3u << 30) | entry.address * TSR_RECORD_UNIT;
   const uint32_t size = entry.units * TSR_RECORD_UNIT;
   const uint32_t *words = tsr_player_memory(&listing->decoder.player, address, size);

   if (!words || size < TSR_RECORD_BYTES || listing->state_count == MAX_STATES)
      return;
   tsr_record_unpack(words, &record);
   for (unsigned i = 0; i < listing->state_count; i++) {
      if (listing->states[i] == record.state)
         return;
   }
   listing->states[listing->state_count++] = record.state;

   printf("    first record:\n");
   tsr_record_print(stdout, &record, 6);
   tsr_decode_words("c", TSR_RECORD_BYTES / 4, words + TSR_RECORD_BYTES / 4,
                    (size - TSR_RECORD_BYTES) / 4, 6);

   printf("    fragment state at 0x%08x:\n", record.state * STATE_UNIT);

   const void *bytes =
      tsr_decode_fetch(&listing->decoder, record.state * STATE_UNIT, TSR_FRAGMENT_STATE_BYTES, 6);

   if (bytes) {
      tsr_decode_check(tsr_fragment_state_unpack(bytes, &state), 6);
      tsr_fragment_state_print(stdout, &state, 6);
      tsr_decode_shader(&listing->decoder, &state.shader, 6);
   }
}

/* The heap starts with each tile's first chunk, and a chunk's last word names a later one. */
static void
decode_lists(struct listing *listing, const uint32_t *heap, uint32_t chunks)
{
   const unsigned tiles =
      (listing->target.max_x / TSR_TILE_WIDTH + 1) * (listing->target.max_y / TSR_TILE_HEIGHT + 1);

   listing->state_count = 0;
   for (uint32_t tile = 0; tile < tiles; tile++) {
      for (uint32_t chunk = tile; chunk < chunks;) {
         const uint32_t *words = heap + chunk * CHUNK_WORDS, link = words[CHUNK_WORDS - 1];

         for (unsigned i = 0; i < CHUNK_WORDS - 1 && words[i]; i++)
            decode_record(listing, words[i]);
         chunk = link > chunk ? link : chunks;
      }
   }
}

static void
decode_primitives(struct listing *listing, const uint8_t *draw)
{
   const uint32_t heap_size = listing->begin.heap_pages * TSR_PAGE_SIZE;
   uint32_t *heap = tsr_player_memory(&listing->decoder.player,
                                      listing->begin.heap & -(uint32_t)TSR_PAGE_SIZE, heap_size);
   struct tsr_cmd_target target = listing->target;
   struct tsr_host_result result;

   if (!heap)
      return;

   if (listing->preamble_size)
      tsr_host_run(listing->decoder.player.space, listing->preamble, listing->preamble_size,
                   &result);
   listing->preamble_size = 0;

   /* In a heap of zeros each list ends at its first zero. Without images no memory changes. */
   memset(heap, 0, heap_size);
   target.has_colour = target.has_zs = false;
   tsr_cmd_target_pack(listing->probe, &target);
   tsr_cmd_begin_pack(listing->probe + COMMAND_BYTES, &listing->begin);
   memcpy(listing->probe + 2 * COMMAND_BYTES, draw, COMMAND_BYTES);
   tsr_cmd_end_pack(listing->probe + 3 * COMMAND_BYTES, &(struct tsr_cmd_end){TSR_COMMAND_END});

   tsr_host_run(listing->decoder.player.space, PROBE_ADDRESS, 4 * COMMAND_BYTES, &result);
   printf("    primitives binned: %u\n", result.counters[TSR_COUNTER_PRIMITIVES]);
   decode_lists(listing, heap, heap_size / TSR_LIST_CHUNK_BYTES);
}

static void
decode_command(struct listing *listing, const uint8_t *bytes)
{
   struct tsr_cmd_run run;
   struct tsr_cmd_end end;

   switch (bytes[0]) {
   case TSR_COMMAND_TARGET:
      if (!tsr_decode_check(tsr_cmd_target_unpack(bytes, &listing->target), 4))
         listing->target.command = 0;
      tsr_cmd_target_print(stdout, &listing->target, 4);
      break;
   case TSR_COMMAND_BEGIN:
      tsr_decode_check(tsr_cmd_begin_unpack(bytes, &listing->begin), 4);
      tsr_cmd_begin_print(stdout, &listing->begin, 4);
      break;
   case TSR_COMMAND_DRAW:
   case TSR_COMMAND_DISPATCH:
      tsr_decode_check(tsr_cmd_run_unpack(bytes, &run), 4);
      tsr_cmd_run_print(stdout, &run, 4);
      tsr_decode_shader(&listing->decoder, &run.shader, 4);
      if (run.command == TSR_COMMAND_DISPATCH && !listing->target.command)
         listing->preamble_size += COMMAND_BYTES;
      if (run.command == TSR_COMMAND_DRAW && listing->target.command && listing->begin.command)
         decode_primitives(listing, bytes);
      break;
   case TSR_COMMAND_END:
      tsr_decode_check(tsr_cmd_end_unpack(bytes, &end), 4);
      listing->begin.command = 0;
      break;
   default:
      tsr_decode_words("w", 0, (const uint32_t *)bytes, COMMAND_BYTES / 4, 4);
   }
}

static bool
decode_job(struct listing *listing, const struct tsr_capture_step *job)
{
   struct tsr_player *player = &listing->decoder.player;
   struct tsr_host_result result;

   listing->target.command = listing->begin.command = 0;
   listing->preamble = job->address;
   listing->preamble_size = 0;
   for (uint32_t offset = 0; offset < job->size; offset += COMMAND_BYTES) {
      const uint8_t *bytes =
         tsr_decode_fetch(&listing->decoder, job->address + offset, COMMAND_BYTES, 2);

      if (!bytes)
         break;
      printf("  0x%08x: %s\n", job->address + offset, tsr_command_name(bytes[0]) ?: "reserved");
      decode_command(listing, bytes);
   }

   if (tsr_host_run(player->space, job->address, job->size, &result))
      return true;
   tsr_host_print_fault(stdout, &result);
   return false;
}

static bool
decode_capture(struct listing *listing, const struct tsr_capture *capture)
{
   unsigned jobs = 0;
   bool ok = true;

   for (size_t i = 0; i < capture->count; i++) {
      const struct tsr_capture_step *step = &capture->steps[i];

      tsr_player_apply(&listing->decoder.player, step);
      if (step->type == TSR_CAPTURE_FRAME) {
         printf("frame %u\n", step->value);
      } else if (step->type == TSR_CAPTURE_BUFFER) {
         printf("buffer at 0x%08x: %u bytes, flags 0x%x\n", step->address, step->size, step->value);
      } else if (step->type == TSR_CAPTURE_DATA) {
         printf("data at 0x%08x: %u bytes\n", step->address, step->size);
      } else if (step->type == TSR_CAPTURE_NOTE) {
         /* It names a process, which chose that name itself. */
         for (const uint8_t *c = step->data; *c; c++)
            putchar(isprint(*c) || *c == '\n' ? *c : '?');
      } else {
         printf("job %u: %u commands\n", jobs++, step->size / COMMAND_BYTES);
         ok &= decode_job(listing, step);
      }
   }
   return ok;
}

int
main(int argc, char **argv)
{
   static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
   const int option = getopt_long(argc, argv, "h", options, NULL);

   if (option == 'h')
      return fputs(usage, stdout) < 0;
   if (option != -1 || optind != argc - 1)
      errx(TSR_EXIT_INPUT, "give one capture; try --help");

   struct listing listing = {0};
   struct tsr_player *player = &listing.decoder.player;
   struct tsr_capture capture;
   const bool whole = tsr_capture_load(argv[optind], &capture);

   tsr_player_open(player, "model");
   listing.probe = tsr_host_map_new(player->space, PROBE_ADDRESS, TSR_PAGE_SIZE, 0);
   if (!listing.probe)
      abort();

   const bool ok = decode_capture(&listing, &capture);

   if (fflush(stdout) || ferror(stdout))
      errx(TSR_EXIT_INPUT, "cannot write the listing");

   tsr_player_close(player);
   tsr_capture_free(&capture);
   free(listing.decoder.programs);
   if (!whole)
      return TSR_EXIT_INPUT;
   return ok ? EXIT_SUCCESS : TSR_EXIT_GPU;
}
