/* SPDX-License-Identifier: MIT */
/* The context: the bound state, and what has been emitted from it. */
#pragma once

#include "pipe/p_context.h"
#include "util/u_debug.h"
#include "util/u_inlines.h"
#include "util/u_memory.h"

#include "tsr_batch.h"
#include "tsr_program.h"
#include "tsr_resource.h"
#include "tsr_screen.h"

#define TSR_MAX_WAITS 16

enum tsr_dirty {
   /* Each fragment bit follows its vertex bit: see tsr_stage_dirty(). */
   TSR_DIRTY_VERTEX_PROGRAM = 1 << 0,
   TSR_DIRTY_FRAGMENT_PROGRAM = 1 << 1,
   TSR_DIRTY_VERTEX_CONSTANTS = 1 << 2,
   TSR_DIRTY_FRAGMENT_CONSTANTS = 1 << 3,
   TSR_DIRTY_VERTEX_TEXTURES = 1 << 4,
   TSR_DIRTY_FRAGMENT_TEXTURES = 1 << 5,

   TSR_DIRTY_VERTEX_INPUT = 1 << 6,
   TSR_DIRTY_PRIMITIVE = 1 << 7,
   TSR_DIRTY_RASTERIZER = 1 << 8,
   TSR_DIRTY_VIEWPORT = 1 << 9, /* or the scissor */
   TSR_DIRTY_FRAMEBUFFER = 1 << 10,
   TSR_DIRTY_BLEND = 1 << 11,
   TSR_DIRTY_ZS = 1 << 12,
   TSR_DIRTY_STIPPLE = 1 << 13,

   /* All that holds an address, which is good for one batch and until a resource moves. */
   TSR_DIRTY_ADDRESSES =
      TSR_DIRTY_VERTEX_PROGRAM | TSR_DIRTY_FRAGMENT_PROGRAM | TSR_DIRTY_VERTEX_INPUT,
};

struct tsr_blend_cso {
   /* [1] is for a target with alpha. */
   struct tsr_blend_equation colour[2], alpha[2];
   unsigned colour_mask; /* PIPE_MASK_* */
   unsigned logic_flip;
};

struct tsr_zs_cso {
   struct tsr_zs_state state;
   bool two_sided;
   unsigned uses, writes; /* PIPE_CLEAR_* */
};

struct tsr_vertex_cso {
   unsigned count;
   struct pipe_vertex_element elements[TSR_MAX_ATTRIBUTES];
   uint8_t sizes[TSR_MAX_ATTRIBUTES];
};

/* A view and a sampler each pack their own fields of the descriptor, which is their OR. */
struct tsr_sampler_cso {
   struct pipe_sampler_state base;
   uint32_t words[3][TSR_TEXTURE_BYTES / 4]; /* by the key's in_shader + unfiltered */
};

struct tsr_sampler_view {
   struct pipe_sampler_view base;
   uint32_t words[TSR_TEXTURE_BYTES / 4];
   float size[3];
   uint8_t swizzle[4]; /* the view's, after the format's */
};

struct tsr_stage {
   struct tsr_program *program;
   struct tsr_variant *variant;
   struct pipe_constant_buffer constants;
   struct pipe_sampler_view *views[TSR_MAX_TEXTURES];
   struct tsr_sampler_cso *samplers[TSR_MAX_TEXTURES];

   /* As emitted to the current batch. */
   struct tsr_shader shader;
   struct tsr_draw_params params;
};

struct tsr_context {
   struct pipe_context base;
   struct tsr_screen *screen;
   struct blitter_context *blitter;
   struct slab_child_pool transfer_pool;
   bool robust; /* a draw is not cut short at the end of one of its buffers */

   struct tsr_batch batches[TSR_MAX_BATCHES];
   uint32_t active_batches;
   uint32_t batch_switches;
   struct tsr_batch *batch; /* for the bound framebuffer, or NULL until it is needed */

   /* For tsr_planes.c. The plane that draws and clears go to is 0 between calls. */
   unsigned plane;

   /* For tsr_narrow.c: by whether it widens, the bytes of a pixel less one, and its alpha. */
   struct tsr_program *converters[2][2][2];

   struct tsr_bo *heap;
   struct util_dynarray submit_bos;

   /* Since the reset status was read: the screen's faults then, and whether a pass was dropped. */
   uint32_t faults;
   bool dropped_pass;

   /* The next job waits for these. */
   struct pipe_fence_handle *waits[TSR_MAX_WAITS];
   unsigned wait_count;

   /* The last job that waited for any signals this. NULL once the CPU has seen that. */
   struct pipe_fence_handle *waited;

   uint32_t dirty; /* enum tsr_dirty */
   uint32_t move_count;

   struct tsr_stage vertex, fragment;
   struct pipe_framebuffer_state framebuffer;
   struct pipe_rasterizer_state *rasterizer;
   struct pipe_viewport_state viewport;
   struct pipe_scissor_state scissor;
   struct pipe_poly_stipple polygon_stipple;
   struct tsr_blend_cso *blend;
   uint8_t blend_bytes[4]; /* the constant colour */
   struct tsr_zs_cso *zs;
   struct pipe_stencil_ref stencil_ref;
   struct tsr_vertex_cso *vertex_elements;
   struct pipe_vertex_buffer vertex_buffers[PIPE_MAX_ATTRIBS];
   unsigned vertex_buffer_count;
   enum mesa_prim primitive;
   unsigned index_size;

   struct pipe_query *query;
   bool queries_paused;

   /* Derived from the above. */
   struct pipe_scissor_state bounds; /* the scissor, cut to the viewport and target */
   uint32_t vertex_limit;            /* where a draw without indices is cut short */
   uint8_t fragment_state[TSR_FRAGMENT_STATE_BYTES];
};

static inline struct tsr_context *
tsr_context(struct pipe_context *pctx)
{
   return (struct tsr_context *)pctx;
}

#define tsr_perf_warn(ctx, ...)                                                                    \
   do {                                                                                            \
      if (unlikely((ctx)->screen->debug & TSR_DEBUG_PERF))                                         \
         mesa_logw("tessera: " __VA_ARGS__);                                                       \
      util_debug_message(&(ctx)->base.debug, PERF_INFO, __VA_ARGS__);                              \
   } while (0)

static inline struct tsr_stage *
tsr_stage(struct tsr_context *ctx, enum pipe_shader_type type)
{
   assert(type == PIPE_SHADER_VERTEX || type == PIPE_SHADER_FRAGMENT);
   return type == PIPE_SHADER_FRAGMENT ? &ctx->fragment : &ctx->vertex;
}

static inline uint32_t
tsr_stage_dirty(enum pipe_shader_type type, uint32_t vertex_bits)
{
   return type == PIPE_SHADER_FRAGMENT ? vertex_bits << 1 : vertex_bits;
}

static inline struct pipe_surface *
tsr_colour_surface(const struct pipe_framebuffer_state *fb)
{
   return fb->nr_cbufs ? fb->cbufs[0] : NULL;
}

static inline unsigned
tsr_attribute_count(const struct tsr_context *ctx)
{
   return MIN2(ctx->vertex.program->attribute_count, ctx->vertex_elements->count);
}

struct pipe_context *tsr_context_create(struct pipe_screen *screen, void *priv, unsigned flags);

void tsr_context_init_blend(struct pipe_context *pctx);
void tsr_context_init_blits(struct pipe_context *pctx);
void tsr_context_init_draws(struct pipe_context *pctx);
void tsr_context_init_programs(struct pipe_context *pctx);
void tsr_context_init_queries(struct pipe_context *pctx);
void tsr_context_init_state(struct pipe_context *pctx);
void tsr_context_init_textures(struct pipe_context *pctx);
void tsr_context_init_transfers(struct pipe_context *pctx);
void tsr_context_init_zs(struct pipe_context *pctx);

void tsr_delete_cso(struct pipe_context *pctx, void *cso);

/* Saves the state that u_blitter changes for a clear, and with `blit` for a blit. */
void tsr_blitter_save(struct tsr_context *ctx, bool blit);

void tsr_clear(struct pipe_context *pctx, unsigned buffers,
               const struct pipe_scissor_state *scissor, const union pipe_color_union *colour,
               double depth, unsigned stencil);

static inline unsigned
tsr_target_planes(const struct tsr_context *ctx)
{
   const struct pipe_surface *colour = tsr_colour_surface(&ctx->framebuffer);

   return colour ? tsr_resource(colour->texture)->planes : 1;
}

/* Sends what follows to a new pass, on this plane of the colour target. */
void tsr_select_plane(struct tsr_context *ctx, unsigned plane);

void tsr_draw(struct tsr_context *ctx, const struct pipe_draw_info *info,
              const struct pipe_draw_start_count_bias *draws, unsigned count);

/* The same, to each plane of the colour target. */
void tsr_draw_planes(struct tsr_context *ctx, const struct pipe_draw_info *info,
                     const struct pipe_draw_start_count_bias *draws, unsigned count);

struct tsr_blend_state tsr_get_blend_state(const struct tsr_context *ctx);

/* Whether the draw is a logic op on RGB565, whose operands must not have the tile's spare bits. */
bool tsr_needs_565_pixels(const struct tsr_context *ctx);

struct tsr_zs_state tsr_get_zs_state(const struct tsr_context *ctx, unsigned attached,
                                     unsigned query);

/* Ends the pass if the active query needs one of its counts, and they are all taken. */
void tsr_make_room_for_query(struct tsr_context *ctx);

/* Which of the batch's counts the next draw adds to, or 0 for none. */
unsigned tsr_get_query_slot(struct tsr_context *ctx, struct tsr_batch *batch);

/* Updates ctx->bounds and the parameters that follow from the viewport and rasteriser. */
void tsr_update_raster(struct tsr_context *ctx);

/* Emits whatever is dirty, except the geometry program's uniforms. */
void tsr_emit_state(struct tsr_context *ctx, struct tsr_batch *batch);
struct tsr_sampler_key tsr_get_sampler_key(const struct tsr_stage *stage, unsigned unit);
void tsr_emit_textures(struct tsr_batch *batch, struct tsr_stage *stage);
void tsr_emit_program(struct tsr_batch *batch, struct tsr_stage *stage);
void tsr_emit_uniforms(struct tsr_batch *batch, struct tsr_stage *stage);
