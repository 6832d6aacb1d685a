// SPDX-License-Identifier: MIT
/*
 * No command names a fragment state: only the records that a draw makes do. So
 * each draw is binned alone on the model, and its tile lists are read back.
 * Whole jobs are run too, because a later draw may sample what they rendered.
 */

#include "tsr_decode.h"

#include <ctype.h>
#include <err.h>
#include <stdlib.h>

#include "tsr_decode_shader.h"
#include "tsr_progress.h"
#include "tsr_spec_print.h"

#define COMMAND_BYTES TSR_CMD_RUN_BYTES
#define CHUNK_WORDS   (TSR_LIST_CHUNK_BYTES / 4)
#define STATE_UNIT    64
#define MAX_STATES    64

/* A capture has no buffer here, so the commands that bin one draw can borrow it. */
#define PROBE_ADDRESS 0

struct listing {
   struct tsr_decoder decoder;
   struct tsr_host_buffer probe;

   /* The pass that has been reached. */
   struct tsr_cmd_target target;
   struct tsr_cmd_begin begin;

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
   const uint32_t *words = tsr_player_memory(listing->decoder.player, address, size);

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
   uint32_t *heap = tsr_player_memory(listing->decoder.player,
                                      listing->begin.heap & -(uint32_t)TSR_PAGE_SIZE, heap_size);
   struct tsr_host_space *space = listing->decoder.player->space;
   struct tsr_cmd_target target = listing->target;
   struct tsr_cmd_begin begin = listing->begin;
   uint8_t *probe = listing->probe.bytes;
   struct tsr_host_result result;

   if (!heap)
      return;

   /* In a heap of zeros each list ends at its first zero. Without images and counts no other memory changes. */
   memset(heap, 0, heap_size);
   target.has_colour = target.has_zs = false;
   begin.counts = 0;
   tsr_cmd_target_pack(probe, &target);
   tsr_cmd_begin_pack(probe + COMMAND_BYTES, &begin);
   memcpy(probe + 2 * COMMAND_BYTES, draw, COMMAND_BYTES);
   tsr_cmd_end_pack(probe + 3 * COMMAND_BYTES, &(struct tsr_cmd_end){TSR_COMMAND_END});

   if (!tsr_host_map(space, PROBE_ADDRESS, &listing->probe, 0))
      errx(TSR_EXIT_INPUT, "no room to bin a draw");
   tsr_host_run(space, PROBE_ADDRESS, 4 * COMMAND_BYTES, &result);
   tsr_host_unmap(space, PROBE_ADDRESS, TSR_PAGE_SIZE);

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

static void
summarise_command(const uint8_t *bytes)
{
   struct tsr_cmd_target target;
   struct tsr_cmd_begin begin;
   struct tsr_cmd_run run;

   if (bytes[0] == TSR_COMMAND_TARGET && tsr_cmd_target_unpack(bytes, &target)) {
      printf(" %ux%u", target.max_x + 1, target.max_y + 1);
      if (target.has_colour)
         printf(", colour at 0x%08x", target.colour);
      if (target.has_zs)
         printf(", depth at 0x%08x", target.zs);
   } else if (bytes[0] == TSR_COMMAND_BEGIN && tsr_cmd_begin_unpack(bytes, &begin)) {
      printf(" %s%s colour, %s%s depth", begin.colour_ops.load ? "load" : "clear",
             begin.colour_ops.store ? " and store" : "", begin.zs_ops.load ? "load" : "clear",
             begin.zs_ops.store ? " and store" : "");
   } else if ((bytes[0] == TSR_COMMAND_DRAW || bytes[0] == TSR_COMMAND_DISPATCH) &&
              tsr_cmd_run_unpack(bytes, &run)) {
      printf(" %u thread%s, code at 0x%08x", run.threads, run.threads == 1 ? "" : "s",
             run.shader.code);
   }
}

static void
decode_job(struct listing *listing, const struct tsr_capture_step *job, bool brief)
{
   uint32_t preamble = 0;
   struct tsr_host_result result;

   listing->target.command = listing->begin.command = 0;
   for (uint32_t offset = 0; offset < job->size; offset += COMMAND_BYTES) {
      const uint8_t *bytes =
         tsr_decode_fetch(&listing->decoder, job->address + offset, COMMAND_BYTES, 2);

      if (!bytes)
         break;

      /* The dispatches that start a job finish the uniform tables of its draws. */
      if (offset == preamble && bytes[0] == TSR_COMMAND_DISPATCH)
         preamble += COMMAND_BYTES;
      else if (offset == preamble && preamble && !brief)
         tsr_host_run(listing->decoder.player->space, job->address, preamble, &result);

      const char *name = tsr_command_name(bytes[0]);

      printf("  0x%08x: %s", job->address + offset, name ?: "reserved");
      if (brief)
         summarise_command(bytes);
      putchar('\n');
      if (!brief)
         decode_command(listing, bytes);

      /* The GPU stops here, and what follows may be megabytes of anything. */
      if (!name)
         break;
   }
}

static void
list_outline(const struct tsr_capture_step *step)
{
   if (step->type == TSR_CAPTURE_FRAME) {
      printf("frame %u\n", step->value);
   } else if (step->type == TSR_CAPTURE_NOTE) {
      /* It names a process, which chose that name itself. */
      for (const uint8_t *c = step->data; *c; c++)
         putchar(isprint(*c) || *c == '\n' ? *c : '?');
   }
}

static void
list_step(const struct tsr_capture_step *step)
{
   if (step->type == TSR_CAPTURE_BUFFER)
      printf("buffer at 0x%08x: %u bytes, flags 0x%x\n", step->address, step->size, step->value);
   else if (step->type == TSR_CAPTURE_DATA)
      printf("data at 0x%08x: %u bytes\n", step->address, step->size);
   else
      list_outline(step);
}

bool
tsr_decode_capture(const struct tsr_capture *capture, struct tsr_player *model,
                   struct tsr_selection selection, bool brief)
{
   struct tsr_jobs jobs = tsr_jobs_of(capture, model, selection);
   struct listing listing = {.decoder.player = model};
   bool ok = true;

   if (!tsr_host_alloc(model->gpu, TSR_PAGE_SIZE, &listing.probe))
      abort();

   jobs.on_step = brief ? list_outline : list_step;
   while (tsr_jobs_next(&jobs)) {
      struct tsr_host_result result;

      tsr_progress_hide();
      printf("job %u: %u commands\n", jobs.number, jobs.job->size / COMMAND_BYTES);
      decode_job(&listing, jobs.job, brief);
      if (!tsr_host_run(model->space, jobs.job->address, jobs.job->size, &result)) {
         tsr_host_describe_fault(stdout, &result);
         ok = false;
      }
   }

   tsr_host_free(model->gpu, &listing.probe);
   free(listing.decoder.programs);
   return ok && !jobs.faulted;
}
