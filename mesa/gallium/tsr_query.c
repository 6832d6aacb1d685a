/* SPDX-License-Identifier: MIT */
/*
 * Occlusion queries. A pass has a few counts, and a draw names the one that its
 * samples go to. A query takes one in each pass that it is active in, and its
 * result is their sum.
 */
#include "tsr_context.h"

#define COUNTS_SIZE (TSR_QUERIES * sizeof(uint32_t))

struct count {
   struct tsr_bo *bo; /* with a reference */
   unsigned slot;
};

struct pipe_query {
   enum pipe_query_type type;
   struct util_dynarray counts; /* struct count */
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
release_counts(struct pipe_query *query)
{
   util_dynarray_foreach (&query->counts, struct count, count)
      tsr_bo_unref(count->bo);

   util_dynarray_clear(&query->counts);
}

static bool
begin_query(struct pipe_context *pctx, struct pipe_query *query)
{
   release_counts(query);
   tsr_context(pctx)->query = query;
   tsr_context(pctx)->dirty |= TSR_DIRTY_ZS;
   return true;
}

static bool
end_query(struct pipe_context *pctx, struct pipe_query *query)
{
   struct tsr_context *ctx = tsr_context(pctx);

   if (ctx->query == query) {
      ctx->query = NULL;
      ctx->dirty |= TSR_DIRTY_ZS;
   }
   return true;
}

static void
destroy_query(struct pipe_context *pctx, struct pipe_query *query)
{
   end_query(pctx, query);
   release_counts(query);
   util_dynarray_fini(&query->counts);
   FREE(query);
}

static bool
get_query_result(struct pipe_context *pctx, struct pipe_query *query, bool wait,
                 union pipe_query_result *result)
{
   uint64_t samples = 0;

   util_dynarray_foreach (&query->counts, struct count, count)
      tsr_flush_conflicts(tsr_context(pctx), NULL, count->bo, TSR_READ, "a query needs its count");

   util_dynarray_foreach (&query->counts, struct count, count) {
      if (!tsr_bo_wait(count->bo, TSR_READ, wait))
         return false;

      samples += ((const uint32_t *)count->bo->map)[count->slot];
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
   tsr_context(pctx)->queries_paused = !enable;
   tsr_context(pctx)->dirty |= TSR_DIRTY_ZS;
}

static unsigned
find_slot(const struct pipe_query *query, const struct tsr_batch *batch)
{
   util_dynarray_foreach_reverse (&query->counts, const struct count, count) {
      if (count->bo == batch->counts)
         return count->slot;
   }
   return 0;
}

void
tsr_make_room_for_query(struct tsr_context *ctx)
{
   const struct tsr_batch *batch = tsr_get_batch(ctx);

   if (!ctx->queries_paused && batch->last_slot == TSR_QUERIES - 1 && !find_slot(ctx->query, batch))
      tsr_flush_conflicts(ctx, NULL, batch->counts, TSR_READ, "too many queries");
}

static bool
create_counts(struct tsr_batch *batch)
{
   struct tsr_bo *bo = tsr_bo_create(batch->ctx->screen, COUNTS_SIZE, 0);

   if (bo && tsr_bo_map(bo)) {
      memset(bo->map, 0, COUNTS_SIZE);
      tsr_batch_use_bo(batch, bo, TSR_WRITE);
      batch->counts = batch->failed ? NULL : bo;
   }

   tsr_bo_unref(bo);
   return batch->counts;
}

unsigned
tsr_get_query_slot(struct tsr_context *ctx, struct tsr_batch *batch)
{
   if (!ctx->query || ctx->queries_paused)
      return 0;

   const unsigned slot = find_slot(ctx->query, batch);
   if (slot)
      return slot;

   struct count *count = batch->counts || create_counts(batch)
                            ? util_dynarray_grow(&ctx->query->counts, struct count, 1)
                            : NULL;
   if (!count) {
      batch->failed = true;
      return 0;
   }

   *count = (struct count){tsr_bo_ref(batch->counts), ++batch->last_slot};
   return count->slot;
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
