/* SPDX-License-Identifier: MIT */
/*
 * Chooses the variants for a draw. A key holds only the state that matters to
 * the kind of primitive, so that other changes compile nothing.
 */
#include "util/u_prim.h"

#include "tsr_context.h"
#include "tsr_format.h"

#define FRAGMENT_KEY_STATE                                                                         \
   (TSR_DIRTY_FRAGMENT_PROGRAM | TSR_DIRTY_RASTERIZER | TSR_DIRTY_FRAMEBUFFER | TSR_DIRTY_BLEND |  \
    TSR_DIRTY_PRIMITIVE | TSR_DIRTY_FRAGMENT_TEXTURES)

#define VERTEX_KEY_STATE                                                                           \
   (TSR_DIRTY_VERTEX_PROGRAM | TSR_DIRTY_FRAGMENT_PROGRAM | TSR_DIRTY_RASTERIZER |                 \
    TSR_DIRTY_VERTEX_INPUT | TSR_DIRTY_PRIMITIVE | TSR_DIRTY_VERTEX_TEXTURES)

/* The faces of the draw's primitives that are drawn in a polygon mode. */
static unsigned
faces_drawn_as(const struct tsr_context *ctx, unsigned mode)
{
   const struct pipe_rasterizer_state *rast = ctx->rasterizer;

   switch (u_reduced_prim(ctx->primitive)) {
   case MESA_PRIM_POINTS:
      return mode == PIPE_POLYGON_MODE_POINT ? PIPE_FACE_FRONT_AND_BACK : 0;
   case MESA_PRIM_LINES:
      return mode == PIPE_POLYGON_MODE_LINE ? PIPE_FACE_FRONT_AND_BACK : 0;
   default:
      return (rast->fill_front == mode ? PIPE_FACE_FRONT : 0) |
             (rast->fill_back == mode ? PIPE_FACE_BACK : 0);
   }
}

static unsigned
smooth_faces(const struct tsr_context *ctx, unsigned mode)
{
   const bool smooth[] = {
      [PIPE_POLYGON_MODE_FILL] = ctx->rasterizer->poly_smooth,
      [PIPE_POLYGON_MODE_LINE] = ctx->rasterizer->line_smooth,
      [PIPE_POLYGON_MODE_POINT] = ctx->rasterizer->point_smooth,
   };

   return smooth[mode] ? faces_drawn_as(ctx, mode) : 0;
}

static void
fill_fragment_key(const struct tsr_context *ctx, struct tsr_fragment_key *key)
{
   const struct pipe_rasterizer_state *rast = ctx->rasterizer;
   const struct pipe_surface *colour = tsr_colour_surface(&ctx->framebuffer);

   /* With no colour to write, most of the shader and its varyings are dead code. */
   if (!colour || !ctx->blend->colour_mask) {
      memset(key->swizzle, PIPE_SWIZZLE_0, sizeof(key->swizzle));
   } else if (tsr_is_integer(colour->format)) {
      key->integer_format = colour->format;
      key->plane = ctx->plane;
   } else {
      memcpy(key->swizzle, tsr_tile_swizzle(colour->format), sizeof(key->swizzle));
   }

   key->round_to_565 = tsr_needs_565_pixels(ctx);
   key->flatshade = rast->flatshade;
   key->clip_planes = rast->clip_plane_enable;
   key->bottom_edge = (rast->clip_plane_enable || rast->poly_smooth) && rast->bottom_edge_rule;

   for (unsigned mode = 0; mode < ARRAY_SIZE(key->smooth_faces); mode++)
      key->smooth_faces[mode] = smooth_faces(ctx, mode);

   if (rast->poly_stipple_enable)
      key->polygon_stipple_faces = faces_drawn_as(ctx, PIPE_POLYGON_MODE_FILL);
   if (rast->line_stipple_enable)
      key->line_stipple_faces = faces_drawn_as(ctx, PIPE_POLYGON_MODE_LINE);

   if (ctx->primitive == MESA_PRIM_POINTS && rast->point_quad_rasterization)
      key->sprite_coord_enable = rast->sprite_coord_enable;
}

static void
fill_geometry_key(const struct tsr_context *ctx, struct tsr_geometry_key *key)
{
   const struct pipe_rasterizer_state *rast = ctx->rasterizer;

   for (unsigned i = 0; i < tsr_attribute_count(ctx); i++) {
      const struct pipe_vertex_element *element = &ctx->vertex_elements->elements[i];
      const struct pipe_vertex_buffer *buffer = &ctx->vertex_buffers[element->vertex_buffer_index];

      key->attributes[i].format = element->src_format;
      key->attributes[i].aligned =
         ((buffer->buffer_offset + element->src_offset) | element->src_stride) % 4 == 0;
   }

   key->primitive = ctx->primitive;
   key->index_size = ctx->index_size;
   key->robust = ctx->robust && !ctx->index_size;
   key->line_stipple = rast->line_stipple_enable && faces_drawn_as(ctx, PIPE_POLYGON_MODE_LINE);
   key->clip_halfz = rast->clip_halfz;
   key->polygon_smooth = smooth_faces(ctx, PIPE_POLYGON_MODE_FILL);
   key->line_smooth = smooth_faces(ctx, PIPE_POLYGON_MODE_LINE);
   key->point_smooth = smooth_faces(ctx, PIPE_POLYGON_MODE_POINT);

   if (faces_drawn_as(ctx, PIPE_POLYGON_MODE_POINT)) {
      key->point_size_per_vertex = rast->point_size_per_vertex;
      key->round_point_size = !rast->point_quad_rasterization && !key->point_smooth;
      key->sprite_coord_upper_left = rast->sprite_coord_mode == PIPE_SPRITE_COORD_UPPER_LEFT;

      if (ctx->primitive != MESA_PRIM_POINTS && rast->point_quad_rasterization)
         key->sprite_coord_enable = rast->sprite_coord_enable;
   }

   switch (u_reduced_prim(ctx->primitive)) {
   case MESA_PRIM_POINTS:
      break;
   case MESA_PRIM_LINES:
      key->flatshade_first = rast->flatshade_first;
      break;
   default:
      /* Quads and polygons do not follow that convention. */
      key->flatshade_first = rast->flatshade_first && ctx->primitive < MESA_PRIM_QUADS;
      key->cull_face = rast->cull_face;
      key->front_ccw = rast->front_ccw;
      key->fill_front = rast->fill_front;
      key->fill_back = rast->fill_back;
      key->polygon_offset = rast->offset_tri << PIPE_POLYGON_MODE_FILL |
                            rast->offset_line << PIPE_POLYGON_MODE_LINE |
                            rast->offset_point << PIPE_POLYGON_MODE_POINT;
      break;
   }
}

static bool
select_variant(struct tsr_context *ctx, enum pipe_shader_type type, struct tsr_variant_key *key,
               size_t size)
{
   struct tsr_stage *stage = tsr_stage(ctx, type);

   for (unsigned i = 0; i < stage->program->texture_count; i++)
      key->samplers[i] = tsr_get_sampler_key(stage, i);

   if (!stage->variant || memcmp(&stage->variant->key, key, size) != 0) {
      stage->variant = tsr_get_variant(ctx, stage->program, key, size);
      ctx->dirty |= tsr_stage_dirty(type, TSR_DIRTY_VERTEX_PROGRAM);
   }
   return stage->variant;
}

bool
tsr_update_variants(struct tsr_context *ctx, enum mesa_prim primitive, unsigned index_size)
{
   if (ctx->primitive != primitive || ctx->index_size != index_size) {
      ctx->primitive = primitive;
      ctx->index_size = index_size;
      ctx->dirty |= TSR_DIRTY_PRIMITIVE;
   }

   if (ctx->dirty & FRAGMENT_KEY_STATE) {
      struct tsr_variant_key key;
      memset(&key, 0, TSR_FRAGMENT_KEY_SIZE);
      fill_fragment_key(ctx, &key.fragment);

      if (!select_variant(ctx, PIPE_SHADER_FRAGMENT, &key, TSR_FRAGMENT_KEY_SIZE))
         return false;
   }

   if (ctx->dirty & VERTEX_KEY_STATE) {
      struct tsr_variant_key key;
      memset(&key, 0, sizeof(key));
      fill_geometry_key(ctx, &key.geometry);
      memcpy(&key.varyings, &ctx->fragment.variant->compiled.varyings, sizeof(key.varyings));

      if (!select_variant(ctx, PIPE_SHADER_VERTEX, &key, sizeof(key)))
         return false;
   }

   return true;
}
