/* SPDX-License-Identifier: MIT */
/*
 * Drawing to images with more than a word for each pixel. A pass writes one plane,
 * so each draw is repeated, with the shader variant that gives that plane's word.
 *
 * Every repeat must meet the same depth and stencil. A full heap stores those even
 * in a pass that would not, so if the draw writes them, all but the last use a copy.
 */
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

void
tsr_draw_other_planes(struct tsr_context *ctx, const struct pipe_draw_info *info,
                      const struct pipe_draw_start_count_bias *draws, unsigned count)
{
   struct pipe_context *pctx = &ctx->base;
   struct pipe_framebuffer_state bound = {0};
   const bool queries_paused = ctx->queries_paused;

   util_copy_framebuffer_state(&bound, &ctx->framebuffer);

   for (unsigned plane = 1; plane < tsr_target_planes(ctx); plane++) {
      if (bound.zsbuf && ctx->zs->writes && !bind_copy(pctx, bound)) {
         mesa_loge("tessera: a pass was dropped: there is no memory to copy depth and stencil");
         ctx->dropped_pass = true;
         break;
      }

      pctx->set_active_query_state(pctx, false);
      tsr_select_plane(ctx, plane);
      tsr_draw(ctx, info, draws, count);
      tsr_select_plane(ctx, 0);
   }

   pctx->set_active_query_state(pctx, !queries_paused);
   pctx->set_framebuffer_state(pctx, &bound);
   util_unreference_framebuffer_state(&bound);
}
