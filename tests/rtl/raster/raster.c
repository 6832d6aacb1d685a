// SPDX-License-Identifier: MIT
/*
 * The rasteriser's surroundings: the core's ring and contexts, and a tile unit
 * that holds part-filled warps back. Each token is compared with the model's.
 * A quad's coefficients and state must be in place both when it is sent and when
 * its warp retires, which shows anything reused too early.
 */

#include <stdio.h>
#include <string.h>

#include "expected.h"
#include "scene.h"
#include "tb.h"

#define RANDOM_PASSES 150
#define RING_BEATS    512
#define CONTEXTS      4
#define STATE_BEATS   (TSR_FRAGMENT_STATE_BYTES / 8)
#define RASTER_BEAT   2 /* of the state, which stays in the rasteriser */
#define HELD          1024

struct held {
   const struct token *token; /* NULL unless it is a quad that is shaded */
   unsigned coef, ctx, due;
};

static struct {
   enum scene_kind kind;
   unsigned now, next_token, coef, done_pos, quads, records, flushes;
   unsigned latency, killed_percent;

   /* Tokens from `oldest` are held; those from `launched` wait for a warp to fill. */
   struct held held[HELD];
   unsigned oldest, launched, newest, waiting_quads, waiting_ctx;
} run;

static uint64_t ring[RING_BEATS], contexts[CONTEXTS][STATE_BEATS];

static struct {
   unsigned passes, quads, flushes, faults[16], errors;
} total;

static void
expect(bool ok, const char *what)
{
   if (!ok && total.errors++ < 8)
      printf("# pass %u, token %u: %s\n", total.passes, run.next_token, what);
}

/* Returns false when there are no more. */
bool
raster_next_pass(unsigned *max_x, unsigned *max_y, unsigned *heap)
{
   struct tsr_model_pass pass;

   memset(&run, 0, sizeof(run));
   run.kind = total.passes < SCENE_RANDOM ? total.passes : SCENE_RANDOM;
   run.latency = run.kind == SCENE_RANDOM ? tb_below(tb_below(3) ? 30 : 400) : 100;
   run.killed_percent = run.kind == SCENE_RANDOM && tb_below(2) ? tb_below(101) : 0;

   struct tsr_model_binner *binner = scene_make(run.kind, &pass);

   expected_make(&pass, binner);
   tsr_model_binner_destroy(binner);
   *max_x = pass.target.max_x;
   *max_y = pass.target.max_y;
   *heap = pass.setup.heap;
   return total.passes++ < SCENE_RANDOM + RANDOM_PASSES;
}

bool
raster_item(unsigned index, unsigned *kind, unsigned *entry)
{
   if (index >= expected.item_count)
      return false;

   *kind = expected.items[index].kind;
   *entry = *kind == TOKEN_QUAD ? expected.items[index].entry : tb_random();
   run.records += *kind == TOKEN_QUAD;
   return true;
}

void
raster_coef_write(unsigned address, uint64_t data)
{
   ring[address] = data;
}

void
raster_state_write(unsigned ctx, unsigned beat, uint64_t data)
{
   contexts[ctx][beat] = data;
}

static void
check_inputs(const struct held *held)
{
   unsigned size;
   const uint8_t *bytes = expected_record(&expected.items[held->token->item], &size);
   struct tsr_record record;

   for (size_t i = 0; i < size / 8; i++) {
      const void *want = i ? (const void *)&bytes[8 * i] : held->token->corner;

      expect(!memcmp(&ring[(held->coef + i) % RING_BEATS], want, 8), "a coefficient is wrong");
   }

   tsr_record_unpack(bytes, &record);
   for (unsigned i = 0; i < STATE_BEATS; i++) {
      expect(i == RASTER_BEAT || contexts[held->ctx][i] == tb_read_beat(record.state * 64 + 8 * i),
             "the context is wrong");
   }
}

/* A record's quads may come in any order, except that two in one place keep theirs. */
static struct token *
match(enum token_kind kind, unsigned x, unsigned y)
{
   struct token *next = &expected.tokens[run.next_token];
   const struct token *end = &expected.tokens[expected.token_count];

   for (struct token *token = next; token < end && token->item == next->item; token++) {
      if (token->seen || token->kind != kind ||
          (kind != TOKEN_DONE && (token->x != x || token->y != y)))
         continue;

      token->seen = true;
      while (run.next_token < expected.token_count && expected.tokens[run.next_token].seen)
         run.next_token++;
      return token;
   }
   return NULL;
}

static void
launch(void)
{
   while (run.launched != run.newest)
      run.held[run.launched++ % HELD].due = run.now + run.latency;
   run.waiting_quads = 0;
}

static void
hold(enum token_kind kind, const struct token *token, unsigned coef, unsigned ctx)
{
   bool shaded = kind == TOKEN_QUAD && tb_below(100) >= run.killed_percent;
   struct held *held = &run.held[run.newest % HELD];

   if (shaded && ctx != run.waiting_ctx)
      launch();

   *held = (struct held){.token = shaded ? token : NULL, .coef = coef, .ctx = ctx};
   run.newest++;
   if (shaded) {
      check_inputs(held);
      run.waiting_ctx = ctx;
      run.waiting_quads++;
   }
   if (kind != TOKEN_QUAD || run.waiting_quads % 4 == 0 || run.newest - run.launched > HELD / 2)
      launch();
}

void
raster_token(unsigned kind, unsigned coef, unsigned x, unsigned y, unsigned ctx, bool back,
             unsigned mask, const unsigned z[4])
{
   const struct token *token = kind == TOKEN_FLUSH ? NULL : match(kind, x, y);

   expect((coef - run.coef) % (2 * RING_BEATS) <= RING_BEATS, "coef ran backwards");
   run.coef = coef;
   run.quads += kind == TOKEN_QUAD;
   run.flushes += kind == TOKEN_FLUSH;

   expect(token || kind == TOKEN_FLUSH, "the model has no such token");
   if (token)
      expect(coef == expected.items[token->item].position % (2 * RING_BEATS), "coef differs");
   if (token && kind == TOKEN_QUAD) {
      expect(mask == token->mask && back == token->back, "coverage differs");
      expect(!memcmp(z, token->z, sizeof(token->z)), "depth differs");
   }
   if (token || kind == TOKEN_FLUSH)
      hold(kind, token, coef, ctx);
}

/* One clock of the tile unit. Returns done_pos. */
unsigned
raster_clock(bool *room, bool *hungry)
{
   const struct held *held = &run.held[run.oldest % HELD];

   if (run.oldest != run.launched && held->due <= run.now) {
      if (held->token)
         check_inputs(held);
      run.done_pos = held->coef;
      run.oldest++;
   }
   run.now++;
   *room = run.newest - run.oldest < HELD - 2;
   *hungry = run.launched - run.oldest <= 4;
   return run.done_pos;
}

static void
at_most(const char *what, unsigned count, unsigned per, double limit)
{
   char name[100];

   snprintf(name, sizeof(name), "at most %.1f %s", limit, what);
   printf("# %s: %.2f\n", what, (double)count / per);
   tb_check(count <= limit * per, name);
}

static void
check_rate(void)
{
   switch (run.kind) {
   case SCENE_SMALL:
      printf("# quads a small triangle: %.2f\n", (double)run.quads / run.records);
      at_most("clocks a small triangle", run.now, run.records, 12);
      break;
   case SCENE_LONG_RECORDS:
      at_most("clocks a record of 32 beats", run.now, run.records, 32 / 0.9);
      at_most("flushes in 100 such records", 100 * run.flushes, run.records, 1);
      break;
   case SCENE_LARGE:
      at_most("clocks a quad of large triangles", run.now, run.quads, 2 / 0.9);
      break;
   case SCENE_LINES:
      /* A line's two slivers each cross about as many empty quads as covered ones. */
      at_most("clocks a quad of lines", run.now, run.quads, 4.5);
      break;
   case SCENE_MISSES:
      at_most("clocks a large triangle that misses", run.now, run.records, 10);
      break;
   default:
      break;
   }
}

void
raster_done(unsigned quads_counted)
{
   expect(!expected.fault, "only the model faults");
   expect(quads_counted == run.quads, "the counter is wrong");
   total.quads += run.quads;
   total.flushes += run.flushes;
   check_rate();
}

/* Fetch runs ahead, so it may meet a bad entry before the model's first fault. */
static bool
has_bad_entry(void)
{
   for (unsigned i = 0, size; i < expected.item_count; i++) {
      expected_record(&expected.items[i], &size);
      if (expected.items[i].kind == TOKEN_QUAD && size < TSR_RECORD_BYTES)
         return true;
   }
   return false;
}

void
raster_fault(bool in_state)
{
   enum tsr_fault fault = in_state ? TSR_FAULT_STATE : TSR_FAULT_RECORD;

   total.faults[fault]++;
   expect(fault == expected.fault || (!in_state && has_bad_entry()), "the faults differ");
}

void
raster_report(void)
{
   printf("# %u quads, %u flushes, %u bad records, %u bad states\n", total.quads, total.flushes,
          total.faults[TSR_FAULT_RECORD], total.faults[TSR_FAULT_STATE]);
   tb_check(!total.errors, "tokens, coefficients, contexts and faults match the model");
   tb_check(total.flushes && total.faults[TSR_FAULT_RECORD] && total.faults[TSR_FAULT_STATE],
            "flushes and both kinds of fault occurred");
}
