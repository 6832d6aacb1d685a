/* SPDX-License-Identifier: MIT */
/*
 * Clears. One that comes before every draw to its buffer is free: it becomes
 * the value that tiles start from. Any other is drawn as a rectangle, as the
 * state tracker does for scissored and masked ones.
 */
#include "util/u_blitter.h"

#include "tsr_context.h"
#include "tsr_format.h"

#define DEPTH_MASK    BITFIELD_MASK(24)
#define STENCIL_SHIFT 24

/* If the clear replaces all that the draws so far have written, they need not run. */
static void
drop_hidden_draws(struct tsr_batch *batch, unsigned buffers)
{
   if (!batch->failed && !batch->counts && !(batch->store & batch->drawn & ~buffers)) {
      batch->commands.size = TSR_PASS_HEAD_BYTES;
      batch->primitives = 0;
      batch->record_bytes = 0;
      batch->drawn = 0;
      batch->unrounded = false;
   }
}

static unsigned
free_clears(const struct tsr_batch *batch, unsigned buffers)
{
   buffers &= ~batch->drawn;

   /* Depth and stencil share a word, which is either loaded or cleared. */
   if (batch->load & ~buffers & PIPE_CLEAR_DEPTHSTENCIL)
      buffers &= ~PIPE_CLEAR_DEPTHSTENCIL;

   return buffers;
}

static void
clear_plane(struct tsr_context *ctx, unsigned buffers, const union pipe_color_union *colour,
            double depth, unsigned stencil)
{
   const struct pipe_framebuffer_state *fb = &ctx->framebuffer;
   struct tsr_batch *batch = tsr_get_batch(ctx);

   buffers &= batch->attached;
   drop_hidden_draws(batch, buffers);

   const unsigned fast = free_clears(batch, buffers);
   batch->load &= ~fast;
   batch->store |= fast;

   if (fast & PIPE_CLEAR_COLOR0)
      batch->clear_colour = tsr_pack_tile_colour(fb->cbufs[0]->format, ctx->plane, colour);
   if (fast & PIPE_CLEAR_DEPTH)
      batch->clear_zs = (batch->clear_zs & ~DEPTH_MASK) | lrint(SATURATE(depth) * DEPTH_MASK);
   if (fast & PIPE_CLEAR_STENCIL)
      batch->clear_zs = (batch->clear_zs & DEPTH_MASK) | stencil << STENCIL_SHIFT;

   if (buffers & ~fast) {
      tsr_perf_warn(ctx, "drawing a clear");
      tsr_blitter_save(ctx, false);
      util_blitter_clear(ctx->blitter, fb->width, fb->height, 1, buffers & ~fast, colour, depth,
                         stencil, false);
   }
}

void
tsr_clear(struct pipe_context *pctx, unsigned buffers,
          ASSERTED const struct pipe_scissor_state *scissor, const union pipe_color_union *colour,
          double depth, unsigned stencil)
{
   struct tsr_context *ctx = tsr_context(pctx);

   assert(!scissor);
   if (!ctx->framebuffer.width || !ctx->framebuffer.height)
      return;

   /* Each plane gets a new pass, so colour is never drawn. */
   if (unlikely(tsr_target_planes(ctx) > 1) && (buffers & PIPE_CLEAR_COLOR0)) {
      for (unsigned plane = 1; plane < tsr_target_planes(ctx); plane++) {
         tsr_select_plane(ctx, plane);
         clear_plane(ctx, PIPE_CLEAR_COLOR0, colour, depth, stencil);
      }
      tsr_select_plane(ctx, 0);
   }

   clear_plane(ctx, buffers, colour, depth, stencil);
}
