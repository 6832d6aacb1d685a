/* SPDX-License-Identifier: MIT */
/* Blend state. The hardware blends the tile buffer's bytes, whatever channels they hold. */
#include "util/blend.h"
#include "util/format/u_format.h"

#include "tsr_context.h"
#include "tsr_format.h"

static const struct tsr_blend_equation replace = {
   .src = TSR_BLEND_FACTOR_ZERO,
   .src_invert = true,
   .dst = TSR_BLEND_FACTOR_ZERO,
   .func = TSR_BLEND_FUNC_ADD,
};

static const enum tsr_blend_func funcs[] = {
   [PIPE_BLEND_ADD] = TSR_BLEND_FUNC_ADD,
   [PIPE_BLEND_SUBTRACT] = TSR_BLEND_FUNC_SUBTRACT,
   [PIPE_BLEND_REVERSE_SUBTRACT] = TSR_BLEND_FUNC_REVERSE_SUBTRACT,
   [PIPE_BLEND_MIN] = TSR_BLEND_FUNC_MIN,
   [PIPE_BLEND_MAX] = TSR_BLEND_FUNC_MAX,
};

static enum tsr_blend_factor
translate_factor(enum pipe_blendfactor factor, bool for_alpha, bool has_alpha, bool *invert)
{
   if (factor == PIPE_BLENDFACTOR_SRC_ALPHA_SATURATE && for_alpha)
      factor = PIPE_BLENDFACTOR_ONE;

   /* A target without alpha has junk in that byte, which must act as one. */
   if (!has_alpha && factor == PIPE_BLENDFACTOR_DST_ALPHA)
      factor = PIPE_BLENDFACTOR_ONE;
   if (!has_alpha &&
       (factor == PIPE_BLENDFACTOR_INV_DST_ALPHA || factor == PIPE_BLENDFACTOR_SRC_ALPHA_SATURATE))
      factor = PIPE_BLENDFACTOR_ZERO;

   *invert = util_blendfactor_is_inverted(factor);

   switch (util_blendfactor_without_invert(factor)) {
   case PIPE_BLENDFACTOR_SRC_COLOR:
      return TSR_BLEND_FACTOR_SRC;
   case PIPE_BLENDFACTOR_SRC_ALPHA:
      return TSR_BLEND_FACTOR_SRC_ALPHA;
   case PIPE_BLENDFACTOR_DST_COLOR:
      return TSR_BLEND_FACTOR_DST;
   case PIPE_BLENDFACTOR_DST_ALPHA:
      return TSR_BLEND_FACTOR_DST_ALPHA;
   case PIPE_BLENDFACTOR_CONST_COLOR:
      return TSR_BLEND_FACTOR_CONSTANT;
   case PIPE_BLENDFACTOR_CONST_ALPHA:
      return TSR_BLEND_FACTOR_CONSTANT_ALPHA;
   case PIPE_BLENDFACTOR_SRC_ALPHA_SATURATE:
      return TSR_BLEND_FACTOR_ALPHA_SATURATE;
   default:
      /* Gallium's zero is an inverted one, and the hardware's one an inverted zero. */
      *invert = !*invert;
      return TSR_BLEND_FACTOR_ZERO;
   }
}

static struct tsr_blend_equation
translate_equation(unsigned func, unsigned src, unsigned dst, bool for_alpha, bool has_alpha)
{
   struct tsr_blend_equation equation = {.func = funcs[func]};

   equation.src = translate_factor(src, for_alpha, has_alpha, &equation.src_invert);
   equation.dst = translate_factor(dst, for_alpha, has_alpha, &equation.dst_invert);
   return equation;
}

static void *
create_blend_state(UNUSED struct pipe_context *pctx, const struct pipe_blend_state *state)
{
   const struct pipe_rt_blend_state *rt = &state->rt[0];
   struct tsr_blend_cso *cso = CALLOC_STRUCT(tsr_blend_cso);
   if (!cso)
      return NULL;

   const bool blends = rt->blend_enable && !state->logicop_enable;

   cso->colour_mask = rt->colormask;

   /* Both are truth tables in the same order, but the hardware's says where to differ from a copy. */
   if (state->logicop_enable)
      cso->logic_flip = state->logicop_func ^ PIPE_LOGICOP_COPY;

   for (unsigned has_alpha = 0; has_alpha < 2; has_alpha++) {
      cso->colour[has_alpha] = cso->alpha[has_alpha] = replace;

      if (blends)
         cso->colour[has_alpha] = translate_equation(rt->rgb_func, rt->rgb_src_factor,
                                                     rt->rgb_dst_factor, false, has_alpha);
      if (blends && has_alpha)
         cso->alpha[has_alpha] = translate_equation(rt->alpha_func, rt->alpha_src_factor,
                                                    rt->alpha_dst_factor, true, true);
   }
   return cso;
}

struct tsr_blend_state
tsr_get_blend_state(const struct tsr_context *ctx)
{
   const struct pipe_surface *surface = tsr_colour_surface(&ctx->framebuffer);
   if (!surface)
      return (struct tsr_blend_state){.colour = replace, .alpha = replace};

   const bool has_alpha = util_format_has_alpha(surface->format);
   const uint8_t *swizzle = tsr_tile_swizzle(surface->format);

   return (struct tsr_blend_state){
      .colour = ctx->blend->colour[has_alpha],
      .alpha = ctx->blend->alpha[has_alpha],
      .write_mask = tsr_tile_write_mask(surface->format, ctx->plane, ctx->blend->colour_mask),
      .logic_flip = ctx->blend->logic_flip,
      .constant = ctx->blend_bytes[swizzle[0]] | ctx->blend_bytes[swizzle[1]] << 8 |
                  ctx->blend_bytes[swizzle[2]] << 16 | (uint32_t)ctx->blend_bytes[3] << 24,
   };
}

bool
tsr_needs_565_pixels(const struct tsr_context *ctx)
{
   const struct pipe_surface *surface = tsr_colour_surface(&ctx->framebuffer);

   return ctx->blend->logic_flip && surface &&
          tsr_colour_format_of(surface->format) == TSR_COLOUR_FORMAT_565;
}

static void
bind_blend_state(struct pipe_context *pctx, void *cso)
{
   tsr_context(pctx)->blend = cso;
   tsr_context(pctx)->dirty |= TSR_DIRTY_BLEND;
}

static void
set_blend_color(struct pipe_context *pctx, const struct pipe_blend_color *colour)
{
   struct tsr_context *ctx = tsr_context(pctx);

   for (unsigned i = 0; i < 4; i++)
      ctx->blend_bytes[i] = float_to_ubyte(colour->color[i]);

   ctx->dirty |= TSR_DIRTY_BLEND;
}

void
tsr_context_init_blend(struct pipe_context *pctx)
{
   pctx->create_blend_state = create_blend_state;
   pctx->bind_blend_state = bind_blend_state;
   pctx->delete_blend_state = tsr_delete_cso;
   pctx->set_blend_color = set_blend_color;
}
