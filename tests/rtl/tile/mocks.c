// SPDX-License-Identifier: MIT
/*
 * The mock shader's results are a hash of the pixel, its record and its draw.
 * The mock rasteriser reuses ring space and contexts as soon as done_pos lets
 * it, and the mock core looks them up as late as it can, so a done_pos that is
 * early changes the picture, and one that is missing hangs the bench.
 */

#include "mocks.h"

#include <stdio.h>
#include <string.h>

#include "tb.h"

#define RING_PAIRS 512
#define CONTEXTS   4

struct warp {
   unsigned ctx, live, due;
   unsigned start; /* of its first record */
   struct {
      unsigned x, y, coef;
   } quad[4];
};

struct mock_counts mock_counts;

static const struct scene *scene;

static struct {
   unsigned now;

   /* The rasteriser. Ring positions here do not wrap. */
   unsigned next, start, end, done;
   uint32_t record, ring[RING_PAIRS];
   unsigned ctx, draw[CONTEXTS], ctx_end[CONTEXTS], words_left;
   bool hungry, flushed;

   /* The core. */
   struct warp warps[TSR_WARP_SLOTS];
   unsigned launched, retired, beat, busy_until;
} mock;

static void
require(bool ok, const char *what)
{
   if (!ok && mock_counts.errors++ == 0)
      printf("# %s\n", what);
}

static uint32_t
mix(uint32_t hash, uint32_t value)
{
   hash = (hash ^ value) * 0x9e3779b1;
   return hash ^ hash >> 15;
}

/* Returns false for a discard. */
static bool
shade(unsigned draw, uint32_t record, unsigned x, unsigned y, unsigned pixel, uint32_t *colour,
      uint32_t *depth)
{
   uint32_t hash = mix(mix(mix(mix(mix(1, draw), record), x), y), pixel);
   uint32_t other = mix(hash, 1);

   /* Some bytes become 0 or 255. */
   *colour = (hash | (other & other >> 1 & 0x01010101) * 0xff) &
             ~((other >> 2 & other >> 3 & other >> 4 & 0x01010101) * 0xff);
   *depth = other & 32 ? mix(hash, 2) : 0x555555 * (hash >> 30);
   return mix(hash, 3) % 100 >= scene->discard_chance;
}

void
tsr_model_run_warp(struct tsr_model_core *core, const struct tsr_model_context *context,
                   struct tsr_model_warp *warp)
{
   (void)core;
   for (unsigned i = 0; i < TSR_WARP_THREADS && warp->run >> i & 1; i++) {
      if (!shade(context->uniforms[0], warp->quad[i / 4].coefs[0], warp->quad[i / 4].x,
                 warp->quad[i / 4].y, i % 4, &warp->a[i], &warp->b[i]))
         warp->live &= ~(1u << i);
      mock_counts.model_quads += i % 4 == 0;
   }
}

static void
run_model(void)
{
   struct tsr_model_core core = {.mem = &tb_model_mem};
   struct tsr_model_tile *tile = tsr_model_tile_create(&core, &scene->pass);

   for (const struct token *token = scene->tokens; token->kind != TOKEN_DONE; token++) {
      unsigned tile_x = token->x / (TSR_TILE_WIDTH / 2), tile_y = token->y / (TSR_TILE_HEIGHT / 2);
      struct tsr_model_quad quad = {
         .x = token->x,
         .y = token->y,
         .mask = token->mask,
         .back = token->back,
         .draw = &scene->draws[token->draw],
         .coefs = &token->record,
      };

      memcpy(quad.z, token->z, sizeof(quad.z));
      if (token->kind == TOKEN_QUAD)
         tsr_model_tile_quad(tile, &quad);
      else if (token->kind == TOKEN_BEGIN)
         tsr_model_tile_begin(tile, tile_x, tile_y);
      else if (token->kind == TOKEN_END)
         tsr_model_tile_end(tile);
      else if (token->kind == TOKEN_EMPTY)
         tsr_model_tile_empty(tile, tile_x, tile_y);
      else
         tsr_model_tile_flush(tile);
   }
   tsr_model_tile_done(tile);
}

void
mock_start(const struct scene *new_scene)
{
   scene = new_scene;
   memset(&mock, 0, sizeof(mock));
   memset(mock.draw, 0xff, sizeof(mock.draw));
   mock_counts = (struct mock_counts){0};
   run_model();
}

bool
mock_finished(void)
{
   return mock.next == scene->count && mock.done == mock.end && mock.launched == mock.retired;
}

void
mock_progress(unsigned done_pos, bool hungry)
{
   mock.now++;
   mock.hungry = hungry;
   mock.done += (done_pos - mock.done) % (2 * RING_PAIRS);
   require(mock.done <= mock.end, "done_pos ran backwards or too far");
   require(mock.retired == mock.launched ||
              mock.done <= mock.warps[mock.retired % TSR_WARP_SLOTS].start,
           "done_pos passed a warp in flight");
}

/* Finds a context and ring space for a new record. */
static bool
fetch(const struct token *token)
{
   unsigned pairs = 1 + mix(1, token->record) % scene->record_pairs;

   if (mock.draw[mock.ctx] != token->draw) {
      if (mock.done < mock.ctx_end[(mock.ctx + 1) % CONTEXTS])
         return false;

      mock.ctx = (mock.ctx + 1) % CONTEXTS;
      mock.draw[mock.ctx] = token->draw;
      mock.words_left = 3;
   }
   if (mock.words_left || mock.end + pairs - mock.done > RING_PAIRS)
      return false;

   mock.record = token->record;
   mock.start = mock.end;
   while (pairs--)
      mock.ring[mock.end++ % RING_PAIRS] = token->record;
   mock.ctx_end[mock.ctx] = mock.end;
   return true;
}

bool
mock_token(unsigned *kind, unsigned *coef, unsigned *x, unsigned *y, unsigned *ctx, unsigned *back,
           unsigned *mask, uint32_t z[4])
{
   if (mock.next == scene->count || tb_below(100) >= scene->token_chance)
      return false;

   const struct token *token = &scene->tokens[mock.next];

   *kind = token->kind;
   if (token->kind == TOKEN_QUAD && token->record != mock.record && !fetch(token)) {
      if (mock.words_left || mock.flushed || !mock.hungry)
         return false;
      *kind = TOKEN_FLUSH;
   } else {
      mock.next++;
   }

   bool quad = *kind == TOKEN_QUAD;
   bool within_record = mock.next < scene->count && *kind == TOKEN_FLUSH &&
                        scene->tokens[mock.next].record == mock.record;

   mock.flushed = *kind == TOKEN_FLUSH && !within_record;
   *coef = quad || within_record ? mock.start : mock.end;
   *x = token->x;
   *y = token->y;
   *ctx = quad ? mock.ctx : tb_random();
   *back = token->back;
   *mask = quad ? token->mask : tb_random();
   memcpy(z, token->z, sizeof(token->z));
   return true;
}

bool
mock_state(unsigned *ctx, unsigned *word, uint32_t data[2])
{
   uint32_t words[3][2];

   if (!mock.words_left)
      return false;

   tsr_blend_state_pack(words, &scene->draws[mock.draw[mock.ctx]].state.blend);
   tsr_zs_state_pack((uint8_t *)words + TSR_BLEND_STATE_BYTES,
                     &scene->draws[mock.draw[mock.ctx]].state.zs);
   *ctx = mock.ctx;
   *word = 3 - mock.words_left--;
   memcpy(data, words[*word], sizeof(words[0]));
   return true;
}

bool
mock_can_launch(void)
{
   return mock.launched - mock.retired < TSR_WARP_SLOTS && tb_below(100) < scene->launch_chance;
}

void
mock_launch_quad(unsigned index, unsigned x, unsigned y, unsigned coef)
{
   struct warp *warp = &mock.warps[mock.launched % TSR_WARP_SLOTS];

   warp->quad[index].x = x;
   warp->quad[index].y = y;
   warp->quad[index].coef = coef;
}

void
mock_launch(unsigned ctx, unsigned run, unsigned live)
{
   struct warp *warp = &mock.warps[mock.launched++ % TSR_WARP_SLOTS];

   require(run != 0, "an empty warp");
   for (unsigned q = 0; q < 4; q++) {
      require((run >> 4 * q & 15) == (live >> 4 * q & 15 ? 15 : 0), "a quad runs in part, or dead");
      mock_counts.rtl_quads += run >> 4 * q & 1;
   }

   mock.busy_until = (mock.busy_until > mock.now ? mock.busy_until : mock.now) + scene->warp_clocks;
   warp->due = mock.busy_until + (scene->rough ? tb_below(scene->latency) : scene->latency);
   warp->start = mock.done + (warp->quad[0].coef - mock.done) % RING_PAIRS;
   warp->ctx = ctx;
   warp->live = live;
   mock_counts.warps++;
}

bool
mock_retire(unsigned *last, unsigned *live, uint32_t a[2], uint32_t b[2])
{
   const struct warp *warp = &mock.warps[mock.retired % TSR_WARP_SLOTS];
   unsigned q = mock.beat / 2;

   if (mock.retired == mock.launched || mock.now < warp->due ||
       tb_below(100) >= scene->retire_chance)
      return false;

   *live = warp->live >> 2 * mock.beat & 3;
   for (unsigned i = 0; i < 2; i++) {
      if (!shade(mock.draw[warp->ctx], mock.ring[warp->quad[q].coef], warp->quad[q].x,
                 warp->quad[q].y, mock.beat % 2 * 2 + i, &a[i], &b[i]))
         *live &= ~(1u << i);
   }

   mock.beat = (mock.beat + 1) % (TSR_WARP_THREADS / 2);
   *last = mock.beat == 0;
   mock.retired += *last;
   return true;
}
