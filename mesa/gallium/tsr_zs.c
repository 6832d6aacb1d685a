/* SPDX-License-Identifier: MIT */
/* Depth and stencil state. */
#include "tsr_context.h"

static_assert((int)PIPE_FUNC_LESS == TSR_COMPARE_LESS &&
                 (int)PIPE_FUNC_EQUAL == TSR_COMPARE_EQUAL &&
                 (int)PIPE_FUNC_GREATER == TSR_COMPARE_GREATER,
              "both give a bit to each outcome of a comparison");

static const enum tsr_stencil_op stencil_ops[] = {
   [PIPE_STENCIL_OP_KEEP] = TSR_STENCIL_OP_KEEP,
   [PIPE_STENCIL_OP_ZERO] = TSR_STENCIL_OP_ZERO,
   [PIPE_STENCIL_OP_REPLACE] = TSR_STENCIL_OP_REPLACE,
   [PIPE_STENCIL_OP_INCR] = TSR_STENCIL_OP_INCR,
   [PIPE_STENCIL_OP_DECR] = TSR_STENCIL_OP_DECR,
   [PIPE_STENCIL_OP_INCR_WRAP] = TSR_STENCIL_OP_INCR_WRAP,
   [PIPE_STENCIL_OP_DECR_WRAP] = TSR_STENCIL_OP_DECR_WRAP,
   [PIPE_STENCIL_OP_INVERT] = TSR_STENCIL_OP_INVERT,
};

static const struct tsr_stencil no_stencil = {.func = TSR_COMPARE_ALWAYS};

static struct tsr_stencil
translate_stencil(const struct pipe_stencil_state *state)
{
   if (!state->enabled)
      return no_stencil;

   return (struct tsr_stencil){
      .test_mask = state->valuemask,
      .write_mask = util_writes_stencil(state) ? state->writemask : 0,
      .func = (enum tsr_compare)state->func,
      .fail = stencil_ops[state->fail_op],
      .depth_fail = stencil_ops[state->zfail_op],
      .pass = stencil_ops[state->zpass_op],
   };
}

static void *
create_zs_state(UNUSED struct pipe_context *pctx,
                const struct pipe_depth_stencil_alpha_state *state)
{
   struct tsr_zs_cso *cso = CALLOC_STRUCT(tsr_zs_cso);
   if (!cso)
      return NULL;

   cso->two_sided = state->stencil[1].enabled;
   cso->state = (struct tsr_zs_state){
      .front = translate_stencil(&state->stencil[0]),
      .back = translate_stencil(&state->stencil[cso->two_sided]),
      .depth_func = state->depth_enabled ? (enum tsr_compare)state->depth_func : TSR_COMPARE_ALWAYS,
      .depth_write = state->depth_enabled && state->depth_writemask,
   };

   if (cso->state.depth_write)
      cso->writes |= PIPE_CLEAR_DEPTH;
   if (cso->state.front.write_mask || cso->state.back.write_mask)
      cso->writes |= PIPE_CLEAR_STENCIL;

   cso->uses = cso->writes;
   if (cso->state.depth_func != TSR_COMPARE_ALWAYS)
      cso->uses |= PIPE_CLEAR_DEPTH;
   if (state->stencil[0].enabled)
      cso->uses |= PIPE_CLEAR_STENCIL;

   return cso;
}

struct tsr_zs_state
tsr_get_zs_state(const struct tsr_context *ctx, unsigned attached, unsigned query)
{
   const struct tsr_binary *shader = &ctx->fragment.variant->compiled.binary;
   struct tsr_zs_state state = ctx->zs->state;

   state.front.reference = ctx->stencil_ref.ref_value[0];
   state.back.reference = ctx->stencil_ref.ref_value[ctx->zs->two_sided];

   /* The tile buffer has both, whatever is attached. */
   if (!(attached & PIPE_CLEAR_STENCIL))
      state.front = state.back = no_stencil;

   if (!(attached & PIPE_CLEAR_DEPTH)) {
      state.depth_func = TSR_COMPARE_ALWAYS;
      state.depth_write = false;
   }

   state.query = query;
   state.shader_depth = shader->writes_depth && (ctx->zs->uses & attached & PIPE_CLEAR_DEPTH);
   state.late = state.shader_depth || (shader->discards && (query || (ctx->zs->writes & attached)));
   return state;
}

static void
bind_zs_state(struct pipe_context *pctx, void *cso)
{
   tsr_context(pctx)->zs = cso;
   tsr_context(pctx)->dirty |= TSR_DIRTY_ZS;
}

static void
set_stencil_ref(struct pipe_context *pctx, const struct pipe_stencil_ref ref)
{
   tsr_context(pctx)->stencil_ref = ref;
   tsr_context(pctx)->dirty |= TSR_DIRTY_ZS;
}

void
tsr_context_init_zs(struct pipe_context *pctx)
{
   pctx->create_depth_stencil_alpha_state = create_zs_state;
   pctx->bind_depth_stencil_alpha_state = bind_zs_state;
   pctx->delete_depth_stencil_alpha_state = tsr_delete_cso;
   pctx->set_stencil_ref = set_stencil_ref;
}
