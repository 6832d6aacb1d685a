/* SPDX-License-Identifier: MIT */
/*
 * Occlusion queries. The hardware counts no samples, so the fragment shader
 * does, and the CPU adds up its counters. That needs two things of a draw:
 *
 *  - The shader must run, which it does only if it may change a stored colour.
 *    So a draw that writes no colour blends the target with itself instead.
 *  - Depth and stencil must be tested before the shader. If a draw needs them
 *    after it, each primitive is drawn twice: to count, and then to write.
 */
#include "tsr_context.h"

#define COUNTERS (TSR_WARP_SLOTS * TSR_WARP_THREADS)

struct pipe_query {
   enum pipe_query_type type;
   struct tsr_bo *bo; /* NULL until it has begun */
};

static struct pipe_query *
create_query(UNUSED struct pipe_context *pctx, unsigned type, UNUSED unsigned index)
{
   if (type != PIPE_QUERY_OCCLUSION_COUNTER && type != PIPE_QUERY_OCCLUSION_PREDICATE &&
       type != PIPE_QUERY_OCCLUSION_PREDICATE_CONSERVATIVE)
      return NULL;

   struct pipe_query *query = CALLOC_STRUCT(pipe_query);
   if (query)
      query->type = type;

   return query;
}

static void
set_query(struct tsr_context *ctx, struct pipe_query *query, bool paused)
{
   struct tsr_bo *counters = query && !paused ? query->bo : NULL;

   if (ctx->counters != counters)
      ctx->dirty |= TSR_DIRTY_FRAGMENT_PROGRAM;

   ctx->query = query;
   ctx->queries_paused = paused;
   ctx->counters = counters;
}

static bool
begin_query(struct pipe_context *pctx, struct pipe_query *query)
{
   struct tsr_context *ctx = tsr_context(pctx);
   struct tsr_bo *bo = tsr_bo_create(ctx->screen, COUNTERS * sizeof(uint32_t), 0);

   if (!bo || !tsr_bo_map(bo)) {
      tsr_bo_unref(bo);
      return false;
   }

   /* Queued draws may still count into the old one. */
   memset(bo->map, 0, COUNTERS * sizeof(uint32_t));
   tsr_bo_unref(query->bo);
   query->bo = bo;

   set_query(ctx, query, ctx->queries_paused);
   return true;
}

static bool
end_query(struct pipe_context *pctx, struct pipe_query *query)
{
   struct tsr_context *ctx = tsr_context(pctx);

   if (ctx->query == query)
      set_query(ctx, NULL, ctx->queries_paused);
   return true;
}

static void
destroy_query(struct pipe_context *pctx, struct pipe_query *query)
{
   end_query(pctx, query);
   tsr_bo_unref(query->bo);
   FREE(query);
}

static bool
get_query_result(struct pipe_context *pctx, struct pipe_query *query, bool wait,
                 union pipe_query_result *result)
{
   uint64_t samples = 0;

   if (query->bo) {
      tsr_flush_conflicts(tsr_context(pctx), NULL, query->bo, TSR_READ,
                          "a query's result is needed");
      if (!tsr_bo_wait(query->bo, TSR_READ, wait))
         return false;

      for (unsigned i = 0; i < COUNTERS; i++)
         samples += ((const uint32_t *)query->bo->map)[i];
   }

   if (query->type == PIPE_QUERY_OCCLUSION_COUNTER)
      result->u64 = samples;
   else
      result->b = samples != 0;
   return true;
}

static void
set_active_query_state(struct pipe_context *pctx, bool enable)
{
   set_query(tsr_context(pctx), tsr_context(pctx)->query, !enable);
}

void
tsr_set_count_phase(struct tsr_context *ctx, enum tsr_count_phase phase)
{
   if (ctx->count_phase != phase)
      ctx->dirty |= TSR_DIRTY_FRAGMENT_CONSTANTS;
   ctx->count_phase = phase;
}

void
tsr_emit_counters(struct tsr_context *ctx, struct tsr_batch *batch)
{
   tsr_batch_use_bo(batch, ctx->counters, TSR_WRITE);
   batch->counts = true;
   ctx->fragment.params.counter_address = ctx->counters->address;
   ctx->fragment.params.counter_step = ctx->count_phase != TSR_ONLY_DRAW;
}

void
tsr_adapt_for_counting(const struct tsr_context *ctx, struct tsr_fragment_state *state)
{
   static const struct tsr_blend_equation keep = {
      .src = TSR_BLEND_FACTOR_ZERO,
      .dst = TSR_BLEND_FACTOR_ZERO,
      .dst_invert = true,
      .func = TSR_BLEND_FUNC_ADD,
   };

   if (ctx->count_phase == TSR_ONLY_COUNT) {
      state->zs.front.write_mask = state->zs.back.write_mask = 0;
      state->zs.depth_write = state->zs.shader_depth = state->zs.late = false;
      state->blend.write_mask = 0;
   }

   if (!state->blend.write_mask)
      state->blend = (struct tsr_blend_state){.colour = keep, .alpha = keep, .write_mask = 1};
}

void
tsr_context_init_queries(struct pipe_context *pctx)
{
   pctx->create_query = create_query;
   pctx->destroy_query = destroy_query;
   pctx->begin_query = begin_query;
   pctx->end_query = end_query;
   pctx->get_query_result = get_query_result;
   pctx->set_active_query_state = set_active_query_state;
}
