/* SPDX-License-Identifier: MIT */
/*
 * Sampler views, samplers, and the table of descriptors that joins them. What
 * the texture unit cannot do goes into the shader's key instead.
 */
#include "util/format/u_format.h"
#include "util/u_helpers.h"

#include "tsr_context.h"
#include "tsr_format.h"

#define LOD_ONE           256.0f
#define MAX_LOD           15.0f
#define LAYER_STRIDE_UNIT 128

static_assert((int)PIPE_SWIZZLE_X == TSR_SWIZZLE_X && (int)PIPE_SWIZZLE_0 == TSR_SWIZZLE_ZERO &&
                 (int)PIPE_SWIZZLE_1 == TSR_SWIZZLE_ONE,
              "swizzles are numbered alike");

/* The shader adds any border to what it gets by clamping to the edge. */
static enum tsr_wrap
translate_wrap(enum pipe_tex_wrap wrap)
{
   switch (wrap) {
   case PIPE_TEX_WRAP_REPEAT:
      return TSR_WRAP_REPEAT;
   case PIPE_TEX_WRAP_MIRROR_REPEAT:
      return TSR_WRAP_MIRROR;
   default:
      return TSR_WRAP_CLAMP_TO_EDGE;
   }
}

static float
clamp_lod(float lod)
{
   return CLAMP(lod, 0.0f, MAX_LOD);
}

static void *
create_sampler_state(UNUSED struct pipe_context *pctx, const struct pipe_sampler_state *state)
{
   static const enum tsr_mip_filter mip_filters[] = {
      [PIPE_TEX_MIPFILTER_NONE] = TSR_MIP_FILTER_NONE,
      [PIPE_TEX_MIPFILTER_NEAREST] = TSR_MIP_FILTER_NEAREST,
      [PIPE_TEX_MIPFILTER_LINEAR] = TSR_MIP_FILTER_LINEAR,
   };

   struct tsr_sampler_cso *cso = CALLOC_STRUCT(tsr_sampler_cso);
   if (!cso)
      return NULL;

   struct tsr_texture fields = {
      .mag_linear = state->mag_img_filter == PIPE_TEX_FILTER_LINEAR,
      .min_linear = state->min_img_filter == PIPE_TEX_FILTER_LINEAR,
      .mip_filter = mip_filters[state->min_mip_filter],
      .wrap_s = translate_wrap(state->wrap_s),
      .wrap_t = translate_wrap(state->wrap_t),
      .min_lod = util_iround(clamp_lod(state->min_lod) * LOD_ONE),
      .max_lod = util_iround(clamp_lod(state->max_lod) * LOD_ONE),
      .lod_bias = util_iround(CLAMP(state->lod_bias, -MAX_LOD, MAX_LOD) * LOD_ONE),
   };
   tsr_texture_pack(cso->words[0], &fields);

   fields.mip_filter = TSR_MIP_FILTER_NEAREST;
   fields.min_lod = fields.lod_bias = 0;
   fields.max_lod = util_iround(MAX_LOD * LOD_ONE);
   tsr_texture_pack(cso->words[1], &fields);

   fields.mag_linear = fields.min_linear = false;
   tsr_texture_pack(cso->words[2], &fields);

   cso->base = *state;
   return cso;
}

static struct pipe_sampler_view *
create_sampler_view(struct pipe_context *pctx, struct pipe_resource *resource,
                    const struct pipe_sampler_view *templ)
{
   static const uint8_t depth_swizzle[] = {PIPE_SWIZZLE_X, PIPE_SWIZZLE_X, PIPE_SWIZZLE_X,
                                           PIPE_SWIZZLE_X};
   static const uint8_t no_swizzle[] = {PIPE_SWIZZLE_X, PIPE_SWIZZLE_Y, PIPE_SWIZZLE_Z,
                                        PIPE_SWIZZLE_W};

   struct tsr_sampler_view *view =
      tsr_can_sample(templ->format) ? CALLOC_STRUCT_CL(tsr_sampler_view) : NULL;
   if (!view)
      return NULL;

   view->base = *templ;
   view->base.context = pctx;
   view->base.texture = NULL;
   pipe_reference_init(&view->base.reference, 1);
   pipe_resource_reference(&view->base.texture, resource);

   const struct util_format_description *desc = util_format_description(templ->format);
   const uint8_t wanted[] = {templ->swizzle_r, templ->swizzle_g, templ->swizzle_b,
                             templ->swizzle_a};
   util_format_compose_swizzles(util_format_has_depth(desc) ? depth_swizzle : desc->swizzle, wanted,
                                view->swizzle);

   /* The shader swizzles integers, whose channels need not be bytes. */
   const uint8_t *swizzle = tsr_is_integer(templ->format) ? no_swizzle : view->swizzle;
   const unsigned width = u_minify(resource->width0, templ->u.tex.first_level);
   const unsigned height = u_minify(resource->height0, templ->u.tex.first_level);
   const struct tsr_texture fields = {
      .format = tsr_texel_format_of(templ->format),
      .swizzle_r = swizzle[0],
      .swizzle_g = swizzle[1],
      .swizzle_b = swizzle[2],
      .swizzle_a = swizzle[3],
      .last_level = templ->u.tex.last_level - templ->u.tex.first_level,
      .max_x = width - 1,
      .max_y = height - 1,
   };
   tsr_texture_pack(view->words, &fields);

   view->size[0] = (float)width;
   view->size[1] = (float)height;
   view->size[2] = (float)util_num_layers(resource, templ->u.tex.first_level);
   return &view->base;
}

static void
sampler_view_destroy(UNUSED struct pipe_context *pctx, struct pipe_sampler_view *view)
{
   pipe_resource_reference(&view->texture, NULL);
   FREE_CL(view);
}

static void
bind_sampler_states(struct pipe_context *pctx, enum pipe_shader_type type, unsigned start,
                    unsigned count, void **samplers)
{
   struct tsr_context *ctx = tsr_context(pctx);

   for (unsigned i = 0; i < count; i++)
      tsr_stage(ctx, type)->samplers[start + i] = samplers ? samplers[i] : NULL;

   ctx->dirty |= tsr_stage_dirty(type, TSR_DIRTY_VERTEX_TEXTURES);
}

static void
set_sampler_views(struct pipe_context *pctx, enum pipe_shader_type type, unsigned start,
                  unsigned count, unsigned unbind_count, bool take_ownership,
                  struct pipe_sampler_view **views)
{
   struct tsr_context *ctx = tsr_context(pctx);

   for (unsigned i = 0; i < count + unbind_count; i++) {
      struct pipe_sampler_view **slot = &tsr_stage(ctx, type)->views[start + i];
      struct pipe_sampler_view *view = views && i < count ? views[i] : NULL;

      pipe_sampler_view_reference(slot, take_ownership ? NULL : view);
      *slot = view;
   }

   ctx->dirty |= tsr_stage_dirty(type, TSR_DIRTY_VERTEX_TEXTURES);
}

/* Only the modes with a border matter to the shader, and GL_CLAMP has one only when filtered. */
static enum pipe_tex_wrap
border_wrap(const struct pipe_sampler_state *sampler, enum pipe_tex_wrap wrap)
{
   const bool linear = sampler->min_img_filter == PIPE_TEX_FILTER_LINEAR ||
                       sampler->mag_img_filter == PIPE_TEX_FILTER_LINEAR;

   return tsr_wrap_has_border(wrap) && (linear || wrap != PIPE_TEX_WRAP_CLAMP)
             ? wrap
             : PIPE_TEX_WRAP_REPEAT;
}

/*
 * With these filters, magnification goes on up to a level of detail of a half,
 * but the unit ends it at 0. A fragment's level is only an estimate anyway. A
 * vertex shader's is exact, so it shows.
 */
static bool
minifies_late(const struct tsr_stage *stage, const struct pipe_sampler_state *sampler)
{
   return stage->program->nir->info.stage == MESA_SHADER_VERTEX &&
          sampler->mag_img_filter == PIPE_TEX_FILTER_LINEAR &&
          sampler->min_img_filter == PIPE_TEX_FILTER_NEAREST &&
          sampler->min_mip_filter != PIPE_TEX_MIPFILTER_NONE;
}

struct tsr_sampler_key
tsr_get_sampler_key(const struct tsr_stage *stage, unsigned unit)
{
   const struct tsr_sampler_view *view = (const struct tsr_sampler_view *)stage->views[unit];
   struct tsr_sampler_key key = {0};

   if (!view || !stage->samplers[unit])
      return key;

   const struct pipe_sampler_state *sampler = &stage->samplers[unit]->base;
   const enum pipe_texture_target target = view->base.texture->target;

   key.srgb = util_format_is_srgb(view->base.format);
   key.compare = sampler->compare_mode;
   key.unfiltered = key.compare || (stage->program->texel_use.fetched & BITFIELD_BIT(unit));
   key.wrap_s = border_wrap(sampler, sampler->wrap_s);
   if (target != PIPE_TEXTURE_1D)
      key.wrap_t = border_wrap(sampler, sampler->wrap_t);

   if (key.wrap_s || key.wrap_t || key.unfiltered || target == PIPE_TEXTURE_3D ||
       (stage->program->texel_use.offset & BITFIELD_BIT(unit)) || minifies_late(stage, sampler)) {
      key.in_shader = true;
      key.min_linear = sampler->min_img_filter == PIPE_TEX_FILTER_LINEAR;
      key.mag_linear = sampler->mag_img_filter == PIPE_TEX_FILTER_LINEAR;
      key.mip_filter = view->base.u.tex.last_level > view->base.u.tex.first_level
                          ? sampler->min_mip_filter
                          : PIPE_TEX_MIPFILTER_NONE;
      key.wrap_r = target == PIPE_TEXTURE_3D ? sampler->wrap_r : 0;
      key.compare_func = key.compare ? sampler->compare_func : 0;
   }

   for (unsigned c = 0; c < 4 && (key.srgb || key.compare); c++)
      key.channels |= (view->swizzle[c] <= PIPE_SWIZZLE_Z) << c;

   if (tsr_is_integer(view->base.format)) {
      key.integer_format = view->base.format;
      for (unsigned c = 0; c < 4; c++)
         key.swizzle |= view->swizzle[c] << TSR_SWIZZLE_BITS * c;
   }

   return key;
}

static void
set_filter_params(struct tsr_texture_params *params, const struct tsr_sampler_view *view,
                  const struct pipe_sampler_state *sampler)
{
   const struct pipe_sampler_view *base = &view->base;
   const uint8_t wanted[] = {base->swizzle_r, base->swizzle_g, base->swizzle_b, base->swizzle_a};
   const bool depth = util_format_is_depth_or_stencil(base->format);

   params->last_level = (float)(base->u.tex.last_level - base->u.tex.first_level);
   params->min_lod = clamp_lod(sampler->min_lod);
   params->max_lod = clamp_lod(sampler->max_lod);
   params->lod_bias = CLAMP(sampler->lod_bias, -MAX_LOD, MAX_LOD);

   if (tsr_is_integer(base->format)) {
      const union pipe_color_union border = util_clamp_color(base->format, &sampler->border_color);

      util_format_apply_color_swizzle(&params->border, &border, wanted, true);
      return;
   }

   for (unsigned c = 0; c < 4; c++) {
      params->border.f[c] = view->swizzle[c] <= PIPE_SWIZZLE_W
                               ? SATURATE(sampler->border_color.f[depth ? 0 : wanted[c]])
                               : (float)(view->swizzle[c] == PIPE_SWIZZLE_1);
   }
}

static void
pack_descriptor(struct tsr_batch *batch, uint32_t *words, const struct tsr_sampler_view *view,
                const uint32_t *sampler)
{
   struct tsr_resource *rsrc = tsr_resource(view->base.texture);
   const uint32_t base = tsr_batch_read(batch, rsrc);

   /* These can change while the view lives. */
   const struct tsr_texture memory = {
      .layout = rsrc->layout,
      .layer_stride = rsrc->plane_stride / LAYER_STRIDE_UNIT,
   };
   tsr_texture_pack(words, &memory);

   for (unsigned i = 0; i < ARRAY_SIZE(view->words); i++)
      *words++ |= view->words[i] | sampler[i];

   for (unsigned l = view->base.u.tex.first_level; l <= view->base.u.tex.last_level; l++) {
      const struct tsr_texture_level level = {
         .address = base + tsr_image_offset(rsrc, l, view->base.u.tex.first_layer),
         .stride = rsrc->levels[l].stride,
      };
      tsr_texture_level_pack(words, &level);
      words += TSR_TEXTURE_LEVEL_BYTES / 4;
   }
}

/* With all its fields zero, a descriptor is of one texel. */
static void
pack_null_descriptor(struct tsr_batch *batch, uint32_t *words)
{
   const struct tsr_texture_level level = {.address = tsr_batch_zeros(batch)};

   tsr_texture_level_pack(words + TSR_TEXTURE_BYTES / 4, &level);
}

void
tsr_emit_textures(struct tsr_batch *batch, struct tsr_stage *stage)
{
   const unsigned count = stage->program->texture_count;
   uint32_t table[TSR_MAX_TEXTURES][TSR_TEXTURE_STRIDE / 4];

   for (unsigned i = 0; i < count; i++) {
      const struct tsr_sampler_view *view = (const struct tsr_sampler_view *)stage->views[i];

      memset(table[i], 0, sizeof(table[i]));

      if (view && stage->samplers[i]) {
         const struct tsr_sampler_key *key = &stage->variant->key.samplers[i];

         pack_descriptor(batch, table[i], view,
                         stage->samplers[i]->words[key->in_shader + key->unfiltered]);
         memcpy(stage->params.textures[i].size, view->size, sizeof(view->size));
         if (key->in_shader)
            set_filter_params(&stage->params.textures[i], view, &stage->samplers[i]->base);
      } else {
         pack_null_descriptor(batch, table[i]);
      }
   }

   /* The GPU's cache of 16 descriptors skips up to two entries at a boundary of its own size. */
   const unsigned alignment = (count > 14 ? 16 : 1) * TSR_TEXTURE_STRIDE;

   stage->shader.textures =
      count ? tsr_batch_upload(batch, table, count * TSR_TEXTURE_STRIDE, alignment) : 0;
}

void
tsr_context_init_textures(struct pipe_context *pctx)
{
   pctx->create_sampler_state = create_sampler_state;
   pctx->bind_sampler_states = bind_sampler_states;
   pctx->delete_sampler_state = tsr_delete_cso;
   pctx->create_sampler_view = create_sampler_view;
   pctx->sampler_view_destroy = sampler_view_destroy;
   pctx->set_sampler_views = set_sampler_views;
}
