/* SPDX-License-Identifier: MIT */
/* The state that is only recorded when it is set. */
#include "util/format/u_format.h"
#include "util/u_framebuffer.h"
#include "util/u_helpers.h"

#include "tsr_context.h"

void
tsr_delete_cso(UNUSED struct pipe_context *pctx, void *cso)
{
   FREE(cso);
}

static void *
create_rasterizer_state(UNUSED struct pipe_context *pctx, const struct pipe_rasterizer_state *state)
{
   return mem_dup(state, sizeof(*state));
}

static void
bind_rasterizer_state(struct pipe_context *pctx, void *cso)
{
   tsr_context(pctx)->rasterizer = cso;
   tsr_context(pctx)->dirty |= TSR_DIRTY_RASTERIZER;
}

static void
set_viewport_states(struct pipe_context *pctx, unsigned start, unsigned count,
                    const struct pipe_viewport_state *viewports)
{
   if (start == 0 && count) {
      tsr_context(pctx)->viewport = viewports[0];
      tsr_context(pctx)->dirty |= TSR_DIRTY_VIEWPORT;
   }
}

static void
set_scissor_states(struct pipe_context *pctx, unsigned start, unsigned count,
                   const struct pipe_scissor_state *scissors)
{
   if (start == 0 && count) {
      tsr_context(pctx)->scissor = scissors[0];
      tsr_context(pctx)->dirty |= TSR_DIRTY_VIEWPORT;
   }
}

static void *
create_vertex_elements_state(UNUSED struct pipe_context *pctx, unsigned count,
                             const struct pipe_vertex_element *elements)
{
   struct tsr_vertex_cso *cso = CALLOC_STRUCT(tsr_vertex_cso);
   if (!cso)
      return NULL;

   cso->count = MIN2(count, TSR_MAX_ATTRIBUTES);
   for (unsigned i = 0; i < cso->count; i++) {
      cso->elements[i] = elements[i];
      cso->sizes[i] = util_format_get_blocksize(elements[i].src_format);
   }
   return cso;
}

static void
bind_vertex_elements_state(struct pipe_context *pctx, void *cso)
{
   tsr_context(pctx)->vertex_elements = cso;
   tsr_context(pctx)->dirty |= TSR_DIRTY_VERTEX_INPUT;
}

static void
set_vertex_buffers(struct pipe_context *pctx, unsigned count,
                   const struct pipe_vertex_buffer *buffers)
{
   struct tsr_context *ctx = tsr_context(pctx);

   util_set_vertex_buffers_count(ctx->vertex_buffers, &ctx->vertex_buffer_count, buffers, count,
                                 true);
   ctx->dirty |= TSR_DIRTY_VERTEX_INPUT;
}

static void
set_constant_buffer(struct pipe_context *pctx, enum pipe_shader_type type, uint index,
                    bool take_ownership, const struct pipe_constant_buffer *buffer)
{
   struct tsr_context *ctx = tsr_context(pctx);

   /* The state tracker unbinds slots that do not exist. */
   if (index != 0 || (type != PIPE_SHADER_VERTEX && type != PIPE_SHADER_FRAGMENT)) {
      assert(!buffer || !buffer->buffer);
      return;
   }

   util_copy_constant_buffer(&tsr_stage(ctx, type)->constants, buffer, take_ownership);
   ctx->dirty |= tsr_stage_dirty(type, TSR_DIRTY_VERTEX_CONSTANTS);
}

static void
set_framebuffer_state(struct pipe_context *pctx, const struct pipe_framebuffer_state *state)
{
   struct tsr_context *ctx = tsr_context(pctx);

   if (util_framebuffer_state_equal(&ctx->framebuffer, state))
      return;

   util_copy_framebuffer_state(&ctx->framebuffer, state);
   ctx->batch = NULL;
   ctx->dirty |= TSR_DIRTY_FRAMEBUFFER;
}

static struct pipe_surface *
create_surface(struct pipe_context *pctx, struct pipe_resource *resource,
               const struct pipe_surface *templ)
{
   struct pipe_surface *surface = CALLOC_STRUCT(pipe_surface);
   if (!surface)
      return NULL;

   pipe_reference_init(&surface->reference, 1);
   pipe_resource_reference(&surface->texture, resource);
   surface->context = pctx;
   surface->format = templ->format;
   surface->u = templ->u;
   surface->width = u_minify(resource->width0, templ->u.tex.level);
   surface->height = u_minify(resource->height0, templ->u.tex.level);
   return surface;
}

static void
surface_destroy(UNUSED struct pipe_context *pctx, struct pipe_surface *surface)
{
   pipe_resource_reference(&surface->texture, NULL);
   FREE(surface);
}

/* There is one sample. */
static void
set_sample_mask(UNUSED struct pipe_context *pctx, UNUSED unsigned mask)
{
}

/* The state tracker puts the planes in the vertex shader. */
static void
set_clip_state(UNUSED struct pipe_context *pctx, UNUSED const struct pipe_clip_state *state)
{
}

static void
set_polygon_stipple(struct pipe_context *pctx, const struct pipe_poly_stipple *state)
{
   tsr_context(pctx)->polygon_stipple = *state;
   tsr_context(pctx)->dirty |= TSR_DIRTY_STIPPLE;
}

void
tsr_context_init_state(struct pipe_context *pctx)
{
   pctx->create_rasterizer_state = create_rasterizer_state;
   pctx->bind_rasterizer_state = bind_rasterizer_state;
   pctx->delete_rasterizer_state = tsr_delete_cso;
   pctx->set_viewport_states = set_viewport_states;
   pctx->set_scissor_states = set_scissor_states;

   pctx->create_vertex_elements_state = create_vertex_elements_state;
   pctx->bind_vertex_elements_state = bind_vertex_elements_state;
   pctx->delete_vertex_elements_state = tsr_delete_cso;
   pctx->set_vertex_buffers = set_vertex_buffers;
   pctx->set_constant_buffer = set_constant_buffer;

   pctx->set_framebuffer_state = set_framebuffer_state;
   pctx->create_surface = create_surface;
   pctx->surface_destroy = surface_destroy;

   pctx->set_sample_mask = set_sample_mask;
   pctx->set_clip_state = set_clip_state;
   pctx->set_polygon_stipple = set_polygon_stipple;
}
