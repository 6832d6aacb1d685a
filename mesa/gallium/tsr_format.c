/* SPDX-License-Identifier: MIT */
/*
 * The hardware knows only the sizes of a pixel's channels. Their meaning is a
 * swizzle: in the descriptor for a texture, and in the shader for a target.
 */
#include "tsr_format.h"

#include "util/format/format_utils.h"
#include "util/format/u_format.h"

#define TEXTURE PIPE_BIND_SAMPLER_VIEW
#define INTEGER (TEXTURE | PIPE_BIND_RENDER_TARGET)
#define TARGET  (INTEGER | PIPE_BIND_BLENDABLE)
#define COLOUR  (TARGET | PIPE_BIND_DISPLAY_TARGET)
#define DEPTH   (TEXTURE | PIPE_BIND_DEPTH_STENCIL)

/* The texel is that of one plane. */
#define INTEGERS(channels, texel)                                                                  \
   [PIPE_FORMAT_##channels##_UINT] = {INTEGER, TSR_TEXEL_FORMAT_##texel},                          \
   [PIPE_FORMAT_##channels##_SINT] = {INTEGER, TSR_TEXEL_FORMAT_##texel}

static const struct {
   uint8_t bind;
   uint8_t texel; /* enum tsr_texel_format */
} formats[PIPE_FORMAT_COUNT] = {
   [PIPE_FORMAT_R8_UNORM] = {TARGET, TSR_TEXEL_FORMAT_8},
   [PIPE_FORMAT_A8_UNORM] = {TARGET, TSR_TEXEL_FORMAT_8},
   [PIPE_FORMAT_L8_UNORM] = {TARGET, TSR_TEXEL_FORMAT_8},
   [PIPE_FORMAT_R8G8_UNORM] = {TARGET, TSR_TEXEL_FORMAT_88},
   [PIPE_FORMAT_L8A8_UNORM] = {TARGET, TSR_TEXEL_FORMAT_88},
   [PIPE_FORMAT_B5G6R5_UNORM] = {COLOUR, TSR_TEXEL_FORMAT_565},
   [PIPE_FORMAT_R8G8B8A8_UNORM] = {COLOUR, TSR_TEXEL_FORMAT_8888},
   [PIPE_FORMAT_R8G8B8X8_UNORM] = {COLOUR, TSR_TEXEL_FORMAT_8888},
   [PIPE_FORMAT_B8G8R8A8_UNORM] = {COLOUR, TSR_TEXEL_FORMAT_8888},
   [PIPE_FORMAT_B8G8R8X8_UNORM] = {COLOUR, TSR_TEXEL_FORMAT_8888},
   [PIPE_FORMAT_R8G8B8A8_SRGB] = {TEXTURE, TSR_TEXEL_FORMAT_8888},
   [PIPE_FORMAT_B8G8R8A8_SRGB] = {TEXTURE, TSR_TEXEL_FORMAT_8888},
   INTEGERS(R8, 8),
   INTEGERS(R8G8, 88),
   INTEGERS(R16, 88),
   INTEGERS(R8G8B8A8, 8888),
   INTEGERS(R16G16, 8888),
   INTEGERS(R32, 8888),
   INTEGERS(R16G16B16A16, 8888),
   INTEGERS(R32G32, 8888),
   INTEGERS(R32G32B32A32, 8888),
   [PIPE_FORMAT_Z24X8_UNORM] = {DEPTH, TSR_TEXEL_FORMAT_Z24},
   [PIPE_FORMAT_Z24_UNORM_S8_UINT] = {DEPTH, TSR_TEXEL_FORMAT_Z24},
};

static_assert(COLOUR <= UINT8_MAX && DEPTH <= UINT8_MAX, "the table holds bindings in a byte");

static bool
can_fetch(enum pipe_format format)
{
   const struct util_format_description *desc = util_format_description(format);
   const struct util_format_channel_description *channel = &desc->channel[0];

   return desc->layout == UTIL_FORMAT_LAYOUT_PLAIN && desc->is_array &&
          desc->colorspace == UTIL_FORMAT_COLORSPACE_RGB &&
          (channel->size == 8 || channel->size == 16 || channel->size == 32);
}

bool
tsr_is_format_supported(UNUSED struct pipe_screen *screen, enum pipe_format format,
                        enum pipe_texture_target target, unsigned samples, unsigned storage_samples,
                        unsigned bind)
{
   if (samples > 1 || storage_samples > 1)
      return false;

   switch (target) {
   case PIPE_BUFFER:
      if (bind == PIPE_BIND_INDEX_BUFFER)
         return format == PIPE_FORMAT_R8_UINT || format == PIPE_FORMAT_R16_UINT ||
                format == PIPE_FORMAT_R32_UINT;
      return bind == PIPE_BIND_VERTEX_BUFFER && can_fetch(format);
   case PIPE_TEXTURE_1D:
   case PIPE_TEXTURE_2D:
   case PIPE_TEXTURE_3D:
   case PIPE_TEXTURE_RECT:
   case PIPE_TEXTURE_CUBE:
      if (!tsr_is_integer(format))
         bind &= ~(PIPE_BIND_SHARED | PIPE_BIND_SCANOUT | PIPE_BIND_LINEAR);
      return formats[format].bind && !(bind & ~(unsigned)formats[format].bind);
   default:
      return false;
   }
}

bool
tsr_can_sample(enum pipe_format format)
{
   return formats[format].bind & TEXTURE;
}

bool
tsr_is_integer(enum pipe_format format)
{
   return formats[format].bind == INTEGER;
}

bool
tsr_is_narrow(enum pipe_format format)
{
   return formats[format].texel == TSR_TEXEL_FORMAT_8 ||
          formats[format].texel == TSR_TEXEL_FORMAT_88;
}

enum tsr_texel_format
tsr_texel_format_of(enum pipe_format format)
{
   assert(tsr_can_sample(format));
   return formats[format].texel;
}

enum tsr_colour_format
tsr_colour_format_of(enum pipe_format format)
{
   return formats[format].texel == TSR_TEXEL_FORMAT_565 ? TSR_COLOUR_FORMAT_565
                                                        : TSR_COLOUR_FORMAT_8888;
}

const uint8_t *
tsr_tile_swizzle(enum pipe_format format)
{
   /* Alpha stays on top even if the format has none, because blending reads it there. */
   static const uint8_t rgba[] = {PIPE_SWIZZLE_X, PIPE_SWIZZLE_Y, PIPE_SWIZZLE_Z, PIPE_SWIZZLE_W};
   static const uint8_t bgra[] = {PIPE_SWIZZLE_Z, PIPE_SWIZZLE_Y, PIPE_SWIZZLE_X, PIPE_SWIZZLE_W};

   return util_format_description(format)->swizzle[0] == PIPE_SWIZZLE_Z ? bgra : rgba;
}

uint32_t
tsr_pack_tile_colour(enum pipe_format format, unsigned plane, const union pipe_color_union *colour)
{
   if (tsr_is_integer(format)) {
      uint32_t words[4] = {0};

      util_format_pack_rgba(format, words, colour, 1);
      return words[plane];
   }

   const uint8_t *swizzle = tsr_tile_swizzle(format);
   const bool is_565 = tsr_colour_format_of(format) == TSR_COLOUR_FORMAT_565;
   uint32_t packed = 0;

   for (unsigned i = 0; i < 4; i++) {
      const unsigned bits = is_565 && i < 3 ? 5 + (i == 1) : 8;
      const unsigned value = _mesa_float_to_unorm(SATURATE(colour->f[swizzle[i]]), bits);

      packed |= (value << (8 - bits) | value >> (2 * bits - 8)) << (8 * i);
   }
   return util_format_has_alpha(format) ? packed : packed | 0xff000000;
}

unsigned
tsr_tile_write_mask(enum pipe_format format, unsigned plane, unsigned channels)
{
   const uint8_t *swizzle = tsr_tile_swizzle(format);
   const unsigned size =
      tsr_is_integer(format) ? util_format_description(format)->channel[0].size / 8 : 1;
   unsigned mask = 0;

   for (unsigned i = 0; i < 4; i++)
      mask |= (channels >> swizzle[(4 * plane + i) / size] & 1) << i;
   return mask;
}
