// SPDX-License-Identifier: MIT

#include "tsr_pixel_trace.h"

#include <err.h>
#include <stdlib.h>

#include "../model/tile.h"
#include "tsr_disasm.h"
#include "tsr_isa.h"
#include "tsr_progress.h"
#include "tsr_word.h"

#define STATE_UNIT        64
#define DEPTH_MASK        0xffffffu
#define INSTRUCTION_WIDTH 44

struct tracer {
   struct tsr_observer observer; /* first, so that its calls can find the rest */
   const struct tsr_jobs *jobs;
   unsigned thread;

   struct tsr_cmd_target target;
   unsigned pass, passes_with_pixel, fragments;

   /* The fragment that is under way. */
   const struct tsr_fragment_state *state;
   struct tsr_observed_pixel before;
   bool discarded;
};

static bool
has_pixel(const struct tracer *tracer)
{
   return tracer->observer.x <= tracer->target.max_x && tracer->observer.y <= tracer->target.max_y;
}

static void
on_command(struct tsr_observer *observer, uint32_t address, const uint8_t *bytes)
{
   struct tracer *tracer = (struct tracer *)observer;

   if (bytes[0] == TSR_COMMAND_TARGET) {
      tsr_cmd_target_unpack(bytes, &tracer->target);
   } else if (bytes[0] == TSR_COMMAND_BEGIN && has_pixel(tracer)) {
      tsr_progress_hide();
      printf("frame %u, job %u, pass %u at 0x%08x: %ux%u\n", tracer->jobs->frame,
             tracer->jobs->number, tracer->pass, address, tracer->target.max_x + 1,
             tracer->target.max_y + 1);
      tracer->passes_with_pixel++;
      tracer->fragments = 0;
   } else if (bytes[0] == TSR_COMMAND_END) {
      if (has_pixel(tracer) && !tracer->fragments)
         printf("  no primitive covers the pixel\n");
      tracer->pass++;
   }
}

static void
on_fragment(struct tsr_observer *observer, const struct tsr_model_quad *quad,
            struct tsr_observed_pixel before)
{
   struct tracer *tracer = (struct tracer *)observer;
   struct tsr_record record;

   tracer->state = &quad->draw->state;
   tracer->before = before;
   tracer->discarded = false;

   tsr_record_unpack(quad->coefs, &record);
   printf("  fragment %u: %s face, depth 0x%06x, state at 0x%08x, code at 0x%08x\n",
          tracer->fragments++, quad->back ? "back" : "front", quad->z[tracer->thread] & DEPTH_MASK,
          record.state * STATE_UNIT, tracer->state->shader.code);
}

/* Returns how many columns it took. */
static int
print_instruction(uint64_t bits)
{
   char text[128] = "";
   FILE *out = fmemopen(text, sizeof(text) - 1, "w");

   if (!out)
      err(TSR_EXIT_INPUT, NULL);
   tsr_disassemble_word(out, bits);
   fclose(out);
   return printf("   %s", text);
}

/* The results of an instruction, in a column after it. */
struct notes {
   int column;
   bool any;
};

static void
begin_note(struct notes *notes)
{
   const int gap = INSTRUCTION_WIDTH - notes->column;

   if (notes->any)
      fputs(", ", stdout);
   else
      printf("%*s ; ", gap > 0 ? gap : 0, "");
   notes->any = true;
}

static void
note(struct notes *notes, const char *text)
{
   begin_note(notes);
   fputs(text, stdout);
}

static void
note_word(struct notes *notes, char space, unsigned number, uint32_t word)
{
   begin_note(notes);
   printf("%c%u = 0x%08x (", space, number, word);
   tsr_print_value(word);
   putchar(')');
}

static void
note_registers(struct notes *notes, const struct tracer *tracer,
               const struct tsr_observed_step *step, unsigned first, unsigned count)
{
   for (unsigned i = first; i < first + count; i++)
      note_word(notes, 'r', i, step->registers[i & step->register_mask][tracer->thread]);
}

/* Registers' values are on earlier lines, but those of uniforms and of the record are not. */
static void
note_pair(struct notes *notes, const struct tsr_observed_step *step,
          const struct tsr_isa_instr *instr)
{
   const bool uniform = instr->space == TSR_SPACE_UNIFORM;
   const uint32_t *words = uniform ? step->context->uniforms : step->warp->quad[0].coefs;

   if (!uniform && instr->space != TSR_SPACE_COEF)
      return;

   for (unsigned code = TSR_SRC_LO; code <= TSR_SRC_HI; code++) {
      const unsigned word = 2 * instr->index + (code == TSR_SRC_HI);

      if (instr->src[0].code == code || instr->src[1].code == code || instr->src[2].code == code)
         note_word(notes, uniform ? 'u' : 'c', word, words[word]);
   }
}

static void
note_effects(struct notes *notes, struct tracer *tracer, const struct tsr_observed_step *step,
             const struct tsr_isa_instr *instr)
{
   note_registers(notes, tracer, step, instr->dst, tsr_isa_results(instr));
   if (instr->op == TSR_OP_STORE)
      note_registers(notes, tracer, step, instr->src[1].code, instr->words);
   note_pair(notes, step, instr);

   if (!tracer->discarded && !(step->warp->live >> tracer->thread & 1)) {
      note(notes, "discarded");
      tracer->discarded = true;
   }
   if (!(step->active >> tracer->thread & 1))
      note(notes, "becomes inactive");
}

static void
on_step(struct tsr_observer *observer, const struct tsr_observed_step *step)
{
   struct tracer *tracer = (struct tracer *)observer;
   struct tsr_isa_instr instr;

   printf("  %5u", step->position);

   struct notes notes = {.column = print_instruction(step->bits)};

   if (!tsr_isa_decode(step->bits, &instr)) {
      note(&notes, "reserved");
   } else if (instr.op == TSR_OP_END) {
      begin_note(&notes);
      printf("colour 0x%08x", step->warp->a[tracer->thread]);
      if (tracer->state->zs.shader_depth)
         printf(", depth 0x%06x", step->warp->b[tracer->thread] & DEPTH_MASK);
   } else if (step->active_before >> tracer->thread & 1) {
      note_effects(&notes, tracer, step, &instr);
   } else {
      note(&notes, step->active >> tracer->thread & 1 ? "becomes active" : "inactive");
   }
   putchar('\n');
}

static void
print_change(const char *name, int digits, uint32_t before, uint32_t after)
{
   printf("%s 0x%0*x", name, digits, before);
   if (after != before)
      printf(" -> 0x%0*x", digits, after);
}

static void
on_outcome(struct tsr_observer *observer, bool passed, struct tsr_observed_pixel after)
{
   const struct tracer *tracer = (struct tracer *)observer;
   const struct tsr_observed_pixel before = tracer->before;

   if (tracer->discarded)
      printf("    discarded");
   else
      printf("    %s the %s tests (depth %s)", passed ? "passes" : "fails",
             tracer->state->zs.late ? "late" : "early",
             tsr_compare_name(tracer->state->zs.depth_func));

   print_change(": colour", 8, before.colour, after.colour);
   print_change(", depth", 6, before.zs & DEPTH_MASK, after.zs & DEPTH_MASK);
   print_change(", stencil", 2, before.zs >> 24, after.zs >> 24);
   putchar('\n');
}

unsigned
tsr_trace_pixel(struct tsr_jobs *jobs, unsigned x, unsigned y)
{
   struct tracer tracer = {
      .observer = {.command = on_command,
                   .x = x,
                   .y = y,
                   .fragment = on_fragment,
                   .step = on_step,
                   .outcome = on_outcome},
      .jobs = jobs,
   };

   tracer.thread = tsr_observer_thread(&tracer.observer);
   while (tsr_jobs_next(jobs)) {
      tracer.pass = 0;
      tsr_jobs_run(jobs, &tracer.observer);
   }
   return tracer.passes_with_pixel;
}
