/* SPDX-License-Identifier: MIT */
/*
 * Blits and copies, drawn by u_blitter. Mipmaps are made with them too. The CPU
 * only copies bits: of a buffer, of a cube's face, between unlike formats, or to
 * an image that cannot be drawn to.
 */
#include "util/format/u_format.h"
#include "util/u_blitter.h"
#include "util/u_gen_mipmap.h"
#include "util/u_surface.h"

#include "tsr_context.h"

void
tsr_blitter_save(struct tsr_context *ctx, bool blit)
{
   struct blitter_context *blitter = ctx->blitter;

   util_blitter_save_vertex_buffers(blitter, ctx->vertex_buffers, ctx->vertex_buffer_count);
   util_blitter_save_vertex_elements(blitter, ctx->vertex_elements);
   util_blitter_save_vertex_shader(blitter, ctx->vertex.program);
   util_blitter_save_rasterizer(blitter, ctx->rasterizer);
   util_blitter_save_viewport(blitter, &ctx->viewport);
   util_blitter_save_scissor(blitter, &ctx->scissor);
   util_blitter_save_fragment_shader(blitter, ctx->fragment.program);
   util_blitter_save_blend(blitter, ctx->blend);
   util_blitter_save_depth_stencil_alpha(blitter, ctx->zs);
   util_blitter_save_stencil_ref(blitter, &ctx->stencil_ref);
   util_blitter_save_sample_mask(blitter, ~0u, 0);

   if (blit) {
      util_blitter_save_framebuffer(blitter, &ctx->framebuffer);
      util_blitter_save_fragment_sampler_states(blitter, TSR_MAX_TEXTURES,
                                                (void **)ctx->fragment.samplers);
      util_blitter_save_fragment_sampler_views(blitter, TSR_MAX_TEXTURES, ctx->fragment.views);
   } else {
      util_blitter_save_fragment_constant_buffer_slot(blitter, &ctx->fragment.constants);
   }
}

static bool
replaces_level(const struct pipe_blit_info *info)
{
   const struct pipe_box *box = &info->dst.box;
   const unsigned channels = util_format_get_mask(info->dst.resource->format);

   return !info->scissor_enable && !info->alpha_blend && (info->mask & channels) == channels &&
          util_texrange_covers_whole_level(info->dst.resource, info->dst.level, box->x, box->y,
                                           box->z, box->width, box->height, box->depth);
}

/*
 * No shader can write stencil. But a pixel of depth and stencil is four bytes in
 * the layout of a colour, so unless it is filtered it can be drawn as one.
 */
static struct pipe_blit_info
as_drawn(struct pipe_blit_info info)
{
   if (util_format_is_depth_or_stencil(info.src.format) &&
       util_format_is_depth_or_stencil(info.dst.format) && info.filter == PIPE_TEX_FILTER_NEAREST) {
      info.src.format = info.dst.format = PIPE_FORMAT_R8G8B8A8_UNORM;
      info.mask = (info.mask & PIPE_MASK_Z ? PIPE_MASK_RGBA & ~PIPE_MASK_A : 0) |
                  (info.mask & PIPE_MASK_S ? PIPE_MASK_A : 0);
   }
   return info;
}

/* Returns whether it can be drawn. */
static bool
draw_blit(struct tsr_context *ctx, const struct pipe_blit_info *info)
{
   const struct pipe_blit_info drawn = as_drawn(*info);
   struct tsr_resource *dst = tsr_resource(info->dst.resource);

   if (!tsr_resource_can_draw_to(dst) || !util_blitter_is_blit_supported(ctx->blitter, &drawn))
      return false;

   /* The source's pass may be the destination's too, and must end before it is sampled. */
   tsr_flush_conflicts(ctx, NULL, tsr_resource(info->src.resource)->bo, TSR_READ,
                       "a blit reads it");

   if (replaces_level(info))
      dst->defined_levels &= ~BITFIELD_BIT(info->dst.level);

   if (info->mask & PIPE_MASK_S)
      dst->stencil_defined = true;

   tsr_blitter_save(ctx, true);
   util_blitter_blit(ctx->blitter, &drawn, NULL);
   return true;
}

static void
blit(struct pipe_context *pctx, const struct pipe_blit_info *info)
{
   if (!draw_blit(tsr_context(pctx), info) && !util_try_blit_via_copy_region(pctx, info, false)) {
      mesa_loge("tessera: cannot blit from %s to %s", util_format_short_name(info->src.format),
                util_format_short_name(info->dst.format));
   }
}

static void
resource_copy_region(struct pipe_context *pctx, struct pipe_resource *dst, unsigned dst_level,
                     unsigned x, unsigned y, unsigned z, struct pipe_resource *src,
                     unsigned src_level, const struct pipe_box *box)
{
   struct tsr_context *ctx = tsr_context(pctx);
   const enum pipe_format format = util_format_linear(dst->format);
   struct pipe_blit_info info = {
      .src = {.resource = src, .level = src_level, .box = *box, .format = format},
      .dst = {.resource = dst, .level = dst_level, .format = format},
      .mask = util_format_is_depth_or_stencil(format) ? PIPE_MASK_ZS : PIPE_MASK_RGBA,
      .filter = PIPE_TEX_FILTER_NEAREST,
   };
   u_box_3d((int)x, (int)y, (int)z, box->width, box->height, box->depth, &info.dst.box);

   /* A copy is of bits, and a cube would pass through its projection. */
   if (src->target == PIPE_TEXTURE_CUBE || src->format != dst->format || !draw_blit(ctx, &info))
      util_resource_copy_region(pctx, dst, dst_level, x, y, z, src, src_level, box);
}

/* sRGB cannot be drawn to. Its texels are averaged as they are, just as sampling filters them. */
static bool
generate_mipmap(struct pipe_context *pctx, struct pipe_resource *resource, enum pipe_format format,
                unsigned base_level, unsigned last_level, unsigned first_layer, unsigned last_layer)
{
   return util_gen_mipmap(pctx, resource, util_format_linear(format), base_level, last_level,
                          first_layer, last_layer, PIPE_TEX_FILTER_LINEAR);
}

void
tsr_context_init_blits(struct pipe_context *pctx)
{
   pctx->blit = blit;
   pctx->generate_mipmap = generate_mipmap;
   pctx->resource_copy_region = resource_copy_region;
   pctx->clear_texture = util_clear_texture_sw;
}
