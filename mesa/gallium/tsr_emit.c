/* SPDX-License-Identifier: MIT */
/*
 * Writes the state of a draw to its batch. What has not changed keeps its
 * address, which saves the CPU the copy and the GPU a reload of its context.
 */
#include <math.h>

#include "tsr_context.h"

#define FRAGMENT_STATE_ALIGNMENT 64

/* The least difference that 24 bits of depth resolve, times four to outweigh rounding in FP32. */
#define DEPTH_UNIT 0x1p-22f

#define FRAGMENT_STATE                                                                             \
   (TSR_DIRTY_FRAGMENT_PROGRAM | TSR_DIRTY_FRAGMENT_CONSTANTS | TSR_DIRTY_FRAGMENT_TEXTURES |      \
    TSR_DIRTY_RASTERIZER | TSR_DIRTY_VIEWPORT | TSR_DIRTY_FRAMEBUFFER | TSR_DIRTY_BLEND |          \
    TSR_DIRTY_ZS | TSR_DIRTY_STIPPLE)

/* The first pixel whose centre is not before `edge`. */
static unsigned
pixel_at(float edge, unsigned size)
{
   return (unsigned)ceilf(CLAMP(edge, 0.0f, (float)size) - 0.5f);
}

void
tsr_update_raster(struct tsr_context *ctx)
{
   const struct pipe_viewport_state *vp = &ctx->viewport;
   const struct pipe_rasterizer_state *rast = ctx->rasterizer;
   struct tsr_draw_params *params = &ctx->vertex.params;

   /* Only the guard band is clipped, so the scissor does the viewport's clipping. */
   struct pipe_scissor_state bounds = {
      .minx = pixel_at(vp->translate[0] - fabsf(vp->scale[0]), ctx->framebuffer.width),
      .maxx = pixel_at(vp->translate[0] + fabsf(vp->scale[0]), ctx->framebuffer.width),
      .miny = pixel_at(vp->translate[1] - fabsf(vp->scale[1]), ctx->framebuffer.height),
      .maxy = pixel_at(vp->translate[1] + fabsf(vp->scale[1]), ctx->framebuffer.height),
   };

   if (rast->scissor) {
      bounds.minx = MAX2(bounds.minx, ctx->scissor.minx);
      bounds.miny = MAX2(bounds.miny, ctx->scissor.miny);
      bounds.maxx = MIN2(bounds.maxx, ctx->scissor.maxx);
      bounds.maxy = MIN2(bounds.maxy, ctx->scissor.maxy);
   }

   ctx->bounds = bounds;
   params->bounds_min[0] = (float)bounds.minx;
   params->bounds_min[1] = (float)bounds.miny;
   params->bounds_max[0] = (float)(bounds.maxx - 1);
   params->bounds_max[1] = (float)(bounds.maxy - 1);

   memcpy(params->viewport_scale, vp->scale, sizeof(vp->scale));
   memcpy(params->viewport_offset, vp->translate, sizeof(vp->translate));

   params->line_width = rast->line_smooth ? rast->line_width : MAX2(roundf(rast->line_width), 1.0f);
   params->point_size = rast->point_size;
   params->offset_units = rast->offset_units * DEPTH_UNIT;
   params->offset_scale = rast->offset_scale;
   tsr_derive_draw_params(params);
}

/* No GPU job writes a buffer, so the CPU may read one at any time. */
static const uint32_t *
map_constants(const struct pipe_constant_buffer *constants)
{
   if (!constants->buffer)
      return constants->user_buffer;

   const uint32_t *map = tsr_bo_map(tsr_resource(constants->buffer)->bo);
   return map ? map + constants->buffer_offset / 4 : NULL;
}

void
tsr_emit_uniforms(struct tsr_batch *batch, struct tsr_stage *stage)
{
   const struct tsr_binary *binary = &stage->variant->compiled.binary;
   const uint32_t *user = map_constants(&stage->constants);
   const uint32_t user_words = user ? stage->constants.buffer_size / 4 : 0;
   const unsigned count = binary->uniform_count + binary->preamble.input_count;
   uint32_t words[ARRAY_SIZE(binary->uniforms)];

   for (unsigned i = 0; i < count; i++) {
      const uint32_t value = binary->uniforms[i].value;

      switch (binary->uniforms[i].source) {
      case TSR_UNIFORM_USER:
         words[i] = value < user_words ? user[value] : 0;
         break;
      case TSR_UNIFORM_PARAM:
         memcpy(&words[i], (const uint32_t *)&stage->params + value, sizeof(words[i]));
         break;
      default:
         words[i] = value;
         break;
      }
   }

   stage->shader.uniforms =
      count ? tsr_batch_upload(batch, words, count * 4, TSR_UNIFORM_ALIGNMENT) : 0;

   if (binary->preamble.instructions)
      tsr_queue_preamble(batch, stage);
}

void
tsr_emit_program(struct tsr_batch *batch, struct tsr_stage *stage)
{
   const struct tsr_variant *variant = stage->variant;
   const struct tsr_binary *binary = &variant->compiled.binary;

   tsr_batch_use_bo(batch, variant->code, TSR_READ);
   stage->shader.code = variant->code_address;
   stage->shader.uniform_pairs = binary->uniform_count / 2;
   stage->shader.registers = binary->registers;

   if (variant->scratch) {
      tsr_batch_use_bo(batch, variant->scratch, TSR_WRITE);
      stage->params.scratch_address = variant->scratch->address;
   }
}

/* Emits all that the stage's uniforms may refer to. Returns whether anything changed. */
static bool
emit_stage(struct tsr_context *ctx, struct tsr_batch *batch, enum pipe_shader_type type)
{
   struct tsr_stage *stage = tsr_stage(ctx, type);
   const bool program = ctx->dirty & tsr_stage_dirty(type, TSR_DIRTY_VERTEX_PROGRAM);
   const bool constants = ctx->dirty & tsr_stage_dirty(type, TSR_DIRTY_VERTEX_CONSTANTS);
   const bool textures = ctx->dirty & tsr_stage_dirty(type, TSR_DIRTY_VERTEX_TEXTURES);

   if (program)
      tsr_emit_program(batch, stage);

   if (program || textures)
      tsr_emit_textures(batch, stage);

   if ((program || constants) && stage->variant->compiled.binary.reads_uniform_memory) {
      const uint32_t *user = map_constants(&stage->constants);

      stage->params.uniform_address =
         user ? tsr_batch_upload(batch, user, stage->constants.buffer_size, TSR_UNIFORM_ALIGNMENT)
              : tsr_batch_zeros(batch);
   }

   return program || constants || textures;
}

/* Sets the parameters of stipples and smooth lines. Returns whether anything changed. */
static bool
emit_raster_params(struct tsr_context *ctx, struct tsr_batch *batch)
{
   const struct tsr_fragment_key *key = &ctx->fragment.variant->key.fragment;
   struct tsr_draw_params *params = &ctx->fragment.params;

   if (!(ctx->dirty & (TSR_DIRTY_FRAGMENT_PROGRAM | TSR_DIRTY_RASTERIZER | TSR_DIRTY_STIPPLE)) ||
       !(key->polygon_stipple_faces || key->line_stipple_faces ||
         key->smooth_faces[PIPE_POLYGON_MODE_LINE]))
      return false;

   if (key->polygon_stipple_faces) {
      params->polygon_stipple =
         tsr_batch_upload(batch, &ctx->polygon_stipple, sizeof(ctx->polygon_stipple), 4);
   }

   params->line_width = ctx->vertex.params.line_width;
   params->line_stipple = ctx->rasterizer->line_stipple_pattern;
   params->line_stipple_fraction = 1.0f / (float)(ctx->rasterizer->line_stipple_factor + 1);
   return true;
}

static void
emit_attributes(struct tsr_context *ctx, struct tsr_batch *batch)
{
   struct tsr_draw_params *params = &ctx->vertex.params;
   uint32_t shortest = UINT32_MAX, longest = 0;

   for (unsigned i = 0; i < tsr_attribute_count(ctx); i++) {
      const struct pipe_vertex_element *element = &ctx->vertex_elements->elements[i];
      const struct pipe_vertex_buffer *buffer = &ctx->vertex_buffers[element->vertex_buffer_index];
      struct pipe_resource *resource = buffer->buffer.resource;
      const uint32_t divisor = element->instance_divisor;
      const uint32_t stride = divisor ? 0 : element->src_stride;
      const uint64_t instance = divisor ? params->instance_id / divisor : 0;
      const uint64_t offset =
         instance * element->src_stride + buffer->buffer_offset + element->src_offset;
      const uint64_t first_end = offset + ctx->vertex_elements->sizes[i];

      if (!resource || first_end > resource->width0) {
         params->attributes[i].address = tsr_batch_zeros(batch);
         params->attributes[i].stride = 0;
         params->attributes[i].max_vertex = 0;
         continue;
      }

      params->attributes[i].address = tsr_batch_read(batch, tsr_resource(resource)) + offset;
      params->attributes[i].stride = stride;
      params->attributes[i].max_vertex = 0;

      if (stride) {
         const uint32_t last = (uint32_t)(resource->width0 - first_end) / stride;

         params->attributes[i].max_vertex = last;
         shortest = MIN2(shortest, last + 1);
         longest = MAX2(longest, last + 1);
      }
   }

   ctx->vertex_limit = ctx->robust && longest ? longest : shortest;
}

static void
emit_fragment_state(struct tsr_context *ctx, struct tsr_batch *batch)
{
   const struct tsr_fragment_state state = {
      .shader = ctx->fragment.shader,
      .raster =
         {
            .min_x = ctx->bounds.minx,
            .min_y = ctx->bounds.miny,
            .max_x = ctx->bounds.maxx - 1,
            .max_y = ctx->bounds.maxy - 1,
            .bottom_edge = ctx->rasterizer->bottom_edge_rule,
         },
      .blend = tsr_get_blend_state(ctx),
      .zs = tsr_get_zs_state(ctx, batch->attached, tsr_get_query_slot(ctx, batch)),
   };

   uint8_t packed[TSR_FRAGMENT_STATE_BYTES];
   tsr_fragment_state_pack(packed, &state);

   if ((ctx->dirty & TSR_DIRTY_FRAGMENT_PROGRAM) ||
       memcmp(packed, ctx->fragment_state, sizeof(packed)) != 0) {
      memcpy(ctx->fragment_state, packed, sizeof(packed));
      ctx->vertex.params.fragment_state =
         tsr_batch_upload(batch, packed, sizeof(packed), FRAGMENT_STATE_ALIGNMENT);
   }
}

void
tsr_emit_state(struct tsr_context *ctx, struct tsr_batch *batch)
{
   const uint32_t move_count = p_atomic_read(&ctx->screen->move_count);

   if (ctx->move_count != move_count) {
      ctx->move_count = move_count;
      ctx->dirty |= TSR_DIRTY_ADDRESSES;
   }

   emit_stage(ctx, batch, PIPE_SHADER_VERTEX);

   if (ctx->dirty & (TSR_DIRTY_VERTEX_INPUT | TSR_DIRTY_VERTEX_PROGRAM))
      emit_attributes(ctx, batch);

   const bool raster = emit_raster_params(ctx, batch);

   if (emit_stage(ctx, batch, PIPE_SHADER_FRAGMENT) || raster)
      tsr_emit_uniforms(batch, &ctx->fragment);

   if (ctx->dirty & FRAGMENT_STATE)
      emit_fragment_state(ctx, batch);

   ctx->dirty = 0;
}
