/* SPDX-License-Identifier: MIT */
/* Draws. Each is one command that runs the geometry program with a thread for each primitive. */
#include "util/u_prim.h"

#include "tsr_context.h"

/* What the command's thread count holds. */
#define MAX_THREADS BITFIELD_MASK(28)

/* A vertex starts three threads at most. */
#define MAX_VERTICES (MAX_THREADS / 3)

/* A pass is ended here, to bound its memory and stay within the kernel's list of buffers. */
#define MAX_PASS_DRAWS 8192
#define MAX_PASS_BOS   8192

/* How many of `count` items from `start` lie below `limit`. */
static uint32_t
trim(uint32_t start, uint32_t count, uint32_t limit)
{
   return start < limit ? MIN2(count, limit - start) : 0;
}

/* Sets the parameters that name the draw's vertices, leaving out any beyond their buffer. */
static void
emit_vertex_range(struct tsr_context *ctx, struct tsr_batch *batch,
                  const struct pipe_draw_info *info, const struct pipe_draw_start_count_bias *draw,
                  int index_bias)
{
   struct tsr_draw_params *params = &ctx->vertex.params;
   const uint32_t size = info->index_size;

   if (!size) {
      params->first_vertex = draw->start;
      params->vertex_count = trim(draw->start, draw->count, ctx->vertex_limit);
   } else if (info->has_user_indices) {
      const uint8_t *indices = (const uint8_t *)info->index.user + (size_t)draw->start * size;

      params->first_vertex = index_bias;
      params->vertex_count = MIN2(draw->count, MAX_VERTICES);
      params->index_address = tsr_batch_upload(batch, indices, params->vertex_count * size, 4);
   } else {
      struct tsr_resource *rsrc = tsr_resource(info->index.resource);

      params->first_vertex = index_bias;
      params->vertex_count = trim(draw->start, draw->count, rsrc->base.width0 / size);
      params->index_address = tsr_batch_read(batch, rsrc) + draw->start * size;
   }
}

static void
emit_draw(struct tsr_context *ctx, struct tsr_batch *batch)
{
   const uint32_t vertices = MIN2(ctx->vertex.params.vertex_count, MAX_VERTICES);
   const uint32_t threads = tsr_geometry_threads(&ctx->vertex.variant->key.geometry, vertices);
   if (!threads)
      return;

   tsr_emit_uniforms(batch, &ctx->vertex);

   const struct tsr_cmd_run run = {
      .command = TSR_COMMAND_DRAW,
      .record_units = ctx->vertex.variant->compiled.record_units,
      .threads = threads,
      .shader = ctx->vertex.shader,
   };

   void *command = util_dynarray_grow_bytes(&batch->commands, 1, TSR_CMD_RUN_BYTES);
   if (!command) {
      batch->failed = true;
      return;
   }

   tsr_cmd_run_pack(command, &run);

   const unsigned colour = ctx->blend->colour_mask ? PIPE_CLEAR_COLOR0 : 0;
   batch->drawn |= (colour | ctx->zs->uses) & batch->attached;
   batch->store |= (colour | ctx->zs->writes) & batch->attached;
   batch->unrounded |= colour && !ctx->fragment.variant->key.fragment.round_to_565;
   batch->primitives += threads;
   batch->record_bytes +=
      (uint64_t)align(threads, TSR_WARP_THREADS) * run.record_units * TSR_RECORD_UNIT;
}

/* Brings derived state up to date, and returns whether the draw can touch a pixel. */
static bool
prepare(struct tsr_context *ctx, const struct pipe_draw_info *info)
{
   if (!ctx->vertex.program || !ctx->fragment.program || ctx->rasterizer->rasterizer_discard)
      return false;

   if (ctx->rasterizer->cull_face == PIPE_FACE_FRONT_AND_BACK &&
       u_reduced_prim(info->mode) == MESA_PRIM_TRIANGLES)
      return false;

   if (ctx->dirty & (TSR_DIRTY_RASTERIZER | TSR_DIRTY_VIEWPORT | TSR_DIRTY_FRAMEBUFFER))
      tsr_update_raster(ctx);

   return ctx->bounds.minx < ctx->bounds.maxx && ctx->bounds.miny < ctx->bounds.maxy &&
          tsr_update_variants(ctx, info->mode, info->index_size);
}

static bool
is_full(const struct tsr_batch *batch)
{
   return batch->commands.size >= MAX_PASS_DRAWS * TSR_CMD_RUN_BYTES ||
          util_dynarray_num_elements(&batch->bos, struct tsr_bo *) >= MAX_PASS_BOS;
}

static void
add_draw(struct tsr_context *ctx, const struct pipe_draw_info *info,
         const struct pipe_draw_start_count_bias *draw, int index_bias)
{
   /* A store and a load round what is there. */
   if (unlikely(ctx->fragment.variant->key.fragment.round_to_565) && tsr_get_batch(ctx)->unrounded)
      tsr_flush_conflicts(ctx, NULL, ctx->batch->colour_bo, TSR_READ, "a logic op on RGB565");

   if (unlikely(ctx->query))
      tsr_make_room_for_query(ctx);

   struct tsr_batch *batch = tsr_get_batch(ctx);

   tsr_emit_state(ctx, batch);
   emit_vertex_range(ctx, batch, info, draw, index_bias);
   emit_draw(ctx, batch);

   if (is_full(batch))
      tsr_flush_all(ctx, 0);
}

void
tsr_draw(struct tsr_context *ctx, const struct pipe_draw_info *info,
         const struct pipe_draw_start_count_bias *draws, unsigned count)
{
   const unsigned instances = info->instance_count && prepare(ctx, info) ? info->instance_count : 0;

   for (unsigned i = 0; i < count; i++) {
      const int index_bias = draws[info->index_bias_varies ? i : 0].index_bias;

      for (unsigned instance = 0; instance < instances; instance++) {
         if (ctx->vertex.params.instance_id != instance) {
            ctx->vertex.params.instance_id = instance;
            ctx->dirty |= TSR_DIRTY_VERTEX_INPUT;
         }
         add_draw(ctx, info, &draws[i], index_bias);
      }
   }
}

static void
draw_vbo(struct pipe_context *pctx, const struct pipe_draw_info *info,
         UNUSED unsigned drawid_offset, ASSERTED const struct pipe_draw_indirect_info *indirect,
         const struct pipe_draw_start_count_bias *draws, unsigned num_draws)
{
   struct tsr_context *ctx = tsr_context(pctx);

   assert(!indirect && !info->start_instance && !info->primitive_restart);

   if (unlikely(tsr_target_planes(ctx) > 1) && ctx->blend->colour_mask)
      tsr_draw_planes(ctx, info, draws, num_draws);
   else
      tsr_draw(ctx, info, draws, num_draws);

   if (info->index_size && !info->has_user_indices && info->take_index_buffer_ownership) {
      struct pipe_resource *indices = info->index.resource;
      pipe_resource_reference(&indices, NULL);
   }
}

void
tsr_context_init_draws(struct pipe_context *pctx)
{
   pctx->draw_vbo = draw_vbo;
   pctx->clear = tsr_clear;
}
