/* SPDX-License-Identifier: MIT */
/* A texture's descriptor, and its images as a shader sees them. */
#pragma once

#include "tsr_target.h"

struct tsr_texels {
   struct tsr_texture texture;
   struct tsr_texture_level levels[TSR_MAX_TEXTURE_LEVELS];
};

/* Returns false if no buffer holds the descriptor, or it is malformed. */
bool tsr_texels_load(const struct tsr_player *player, uint32_t address, struct tsr_texels *texels);

struct tsr_image tsr_texels_image(const struct tsr_texels *texels, unsigned level, unsigned layer);

/* A texel's red, green, blue and alpha, after the swizzle. Depth keeps its top eight bits. */
void tsr_texels_rgba(const struct tsr_texture *texture, uint32_t texel, uint8_t rgba[4]);
