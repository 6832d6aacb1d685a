// SPDX-License-Identifier: MIT

#include "tsr_texels.h"

#include "../model/rgb565.h"

#define LAYER_UNIT 128

bool
tsr_texels_load(const struct tsr_player *player, uint32_t address, struct tsr_texels *texels)
{
   const uint8_t *bytes = tsr_player_memory(player, address, TSR_TEXTURE_STRIDE);

   *texels = (struct tsr_texels){0};
   if (!bytes || !tsr_texture_unpack(bytes, &texels->texture) ||
       texels->texture.last_level >= TSR_MAX_TEXTURE_LEVELS)
      return false;

   bytes += TSR_TEXTURE_BYTES;
   for (unsigned i = 0; i <= texels->texture.last_level; i++, bytes += TSR_TEXTURE_LEVEL_BYTES) {
      if (!tsr_texture_level_unpack(bytes, &texels->levels[i]))
         return false;
   }
   return true;
}

struct tsr_image
tsr_texels_image(const struct tsr_texels *texels, unsigned level, unsigned layer)
{
   static const unsigned texel_bytes[] = {
      [TSR_TEXEL_FORMAT_8] = 1,    [TSR_TEXEL_FORMAT_88] = 2,  [TSR_TEXEL_FORMAT_565] = 2,
      [TSR_TEXEL_FORMAT_8888] = 4, [TSR_TEXEL_FORMAT_Z24] = 4,
   };
   const struct tsr_texture *texture = &texels->texture;

   return (struct tsr_image){
      .name = "texture",
      .address = texels->levels[level].address + layer * texture->layer_stride * LAYER_UNIT,
      .stride = texels->levels[level].stride,
      .width = (texture->max_x + 1) >> level ?: 1,
      .height = (texture->max_y + 1) >> level ?: 1,
      .pixel_bytes = texel_bytes[texture->format],
      .layout = texture->layout,
   };
}

void
tsr_texels_rgba(const struct tsr_texture *texture, uint32_t texel, uint8_t rgba[4])
{
   const enum tsr_swizzle swizzle[] = {texture->swizzle_r, texture->swizzle_g, texture->swizzle_b,
                                       texture->swizzle_a};

   if (texture->format == TSR_TEXEL_FORMAT_565)
      texel = tsr_expand_565(texel);
   else if (texture->format == TSR_TEXEL_FORMAT_Z24)
      texel = texel >> 16 & 0xff;
   if (texture->format != TSR_TEXEL_FORMAT_8888)
      texel |= 0xffu << 24;

   const uint8_t sources[] = {texel, texel >> 8, texel >> 16, texel >> 24, 0, 0xff};

   for (unsigned c = 0; c < 4; c++)
      rgba[c] = sources[swizzle[c]];
}
