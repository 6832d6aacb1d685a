/* SPDX-License-Identifier: MIT */
/*
 * Drawing to images with more than a word for each pixel. A pass writes one plane,
 * so each draw is repeated, with the shader variant that gives that plane's word.
 *
 * Every repeat must meet the same depth and stencil. A full heap stores those even
 * in a pass that would not, so if the draw writes them, all but the last use a copy.
 * They must also sample the same texels, so a draw that reads its target gets a copy of that.
 */
#include "util/u_blitter.h"
#include "util/u_framebuffer.h"

#include "tsr_context.h"

void
tsr_select_plane(struct tsr_context *ctx, unsigned plane)
{
   const struct tsr_bo *bo = tsr_resource(ctx->framebuffer.cbufs[0]->texture)->bo;

   tsr_flush_conflicts(ctx, NULL, bo, TSR_READ, "its target has another plane");
   ctx->plane = plane;
   ctx->dirty |= TSR_DIRTY_FRAMEBUFFER;
}

static struct pipe_surface *
copy_surface(struct pipe_context *pctx, const struct pipe_surface *surface)
{
   const struct pipe_resource templ = {
      .target = PIPE_TEXTURE_2D,
      .format = surface->texture->format,
      .width0 = surface->width,
      .height0 = surface->height,
      .depth0 = 1,
      .array_size = 1,
      .bind = PIPE_BIND_DEPTH_STENCIL,
   };
   struct pipe_resource *image = pctx->screen->resource_create(pctx->screen, &templ);
   if (!image)
      return NULL;

   struct pipe_box box;
   u_box_2d_zslice(0, 0, surface->u.tex.first_layer, surface->width, surface->height, &box);
   pctx->resource_copy_region(pctx, image, 0, 0, 0, 0, surface->texture, surface->u.tex.level,
                              &box);

   struct pipe_surface *copy =
      pctx->create_surface(pctx, image, &(struct pipe_surface){.format = surface->format});

   pipe_resource_reference(&image, NULL);
   return copy;
}

/* Binds a copy of the framebuffer's depth and stencil in their place. */
static bool
bind_copy(struct pipe_context *pctx, struct pipe_framebuffer_state fb)
{
   fb.zsbuf = copy_surface(pctx, fb.zsbuf);
   if (!fb.zsbuf)
      return false;

   pctx->set_framebuffer_state(pctx, &fb);
   pipe_surface_reference(&fb.zsbuf, NULL);
   return true;
}

static struct pipe_sampler_view *
copy_view(struct pipe_context *pctx, const struct pipe_sampler_view *view)
{
   struct pipe_resource *image = pctx->screen->resource_create(pctx->screen, view->texture);
   if (!image)
      return NULL;

   for (unsigned l = view->u.tex.first_level; l <= view->u.tex.last_level; l++) {
      struct pipe_box box;

      u_box_3d(0, 0, 0, (int)u_minify(image->width0, l), (int)u_minify(image->height0, l),
               (int)util_num_layers(image, l), &box);
      pctx->resource_copy_region(pctx, image, l, 0, 0, 0, view->texture, l, &box);
   }

   struct pipe_sampler_view *copy = pctx->create_sampler_view(pctx, image, view);

   pipe_resource_reference(&image, NULL);
   return copy;
}

/* Binds a copy for each view that sees the target, and keeps the view in `replaced`. */
static bool
replace_views(struct tsr_context *ctx, enum pipe_shader_type type,
              struct pipe_sampler_view **replaced)
{
   const struct tsr_stage *stage = tsr_stage(ctx, type);

   /* A blit reads no pixel that it writes, and could not make a copy. */
   if (ctx->blitter->running || !stage->program)
      return true;

   for (unsigned i = 0; i < stage->program->texture_count; i++) {
      const struct pipe_surface *target = ctx->framebuffer.cbufs[0];
      struct pipe_sampler_view *view = stage->views[i];

      if (!view || view->texture != target->texture ||
          target->u.tex.level < view->u.tex.first_level ||
          target->u.tex.level > view->u.tex.last_level)
         continue;

      struct pipe_sampler_view *copy = copy_view(&ctx->base, view);
      if (!copy)
         return false;

      pipe_sampler_view_reference(&replaced[i], view);
      ctx->base.set_sampler_views(&ctx->base, type, i, 1, 0, true, &copy);
   }
   return true;
}

static void
restore_views(struct pipe_context *pctx, enum pipe_shader_type type,
              struct pipe_sampler_view **replaced)
{
   for (unsigned i = 0; i < TSR_MAX_TEXTURES; i++) {
      if (replaced[i])
         pctx->set_sampler_views(pctx, type, i, 1, 0, true, &replaced[i]);
   }
}

/* Draws to all but plane 0, and leaves depth, stencil and queries as they were. */
static bool
draw_other_planes(struct tsr_context *ctx, const struct pipe_draw_info *info,
                  const struct pipe_draw_start_count_bias *draws, unsigned count)
{
   struct pipe_context *pctx = &ctx->base;
   struct pipe_framebuffer_state bound = {0};
   const bool queries_paused = ctx->queries_paused;
   unsigned plane = 1;

   util_copy_framebuffer_state(&bound, &ctx->framebuffer);

   for (; plane < tsr_target_planes(ctx); plane++) {
      if (bound.zsbuf && ctx->zs->writes && !bind_copy(pctx, bound))
         break;

      pctx->set_active_query_state(pctx, false);
      tsr_select_plane(ctx, plane);
      tsr_draw(ctx, info, draws, count);
      tsr_select_plane(ctx, 0);
   }

   pctx->set_active_query_state(pctx, !queries_paused);
   pctx->set_framebuffer_state(pctx, &bound);
   util_unreference_framebuffer_state(&bound);
   return plane == tsr_target_planes(ctx);
}

void
tsr_draw_planes(struct tsr_context *ctx, const struct pipe_draw_info *info,
                const struct pipe_draw_start_count_bias *draws, unsigned count)
{
   struct pipe_sampler_view *vertex[TSR_MAX_TEXTURES] = {0}, *fragment[TSR_MAX_TEXTURES] = {0};

   if (replace_views(ctx, PIPE_SHADER_VERTEX, vertex) &&
       replace_views(ctx, PIPE_SHADER_FRAGMENT, fragment) &&
       draw_other_planes(ctx, info, draws, count)) {
      tsr_draw(ctx, info, draws, count);
   } else {
      mesa_loge("tessera: a pass was dropped: there is no memory to copy an image for each plane");
      ctx->dropped_pass = true;
   }

   restore_views(&ctx->base, PIPE_SHADER_VERTEX, vertex);
   restore_views(&ctx->base, PIPE_SHADER_FRAGMENT, fragment);
}
