/* SPDX-License-Identifier: MIT */
/* A texture sample on its way to what the texture unit can do. */
#pragma once

#include "tsr_nir.h"

struct tsr_sample {
   unsigned texture;
   struct tsr_sampler_key key;

   nir_def *coord;     /* normalised: one to three components */
   nir_def *offset;    /* in texels, as floats; NULL for none */
   nir_def *lod;       /* or the bias; NULL for none */
   nir_def *layer;     /* an integer; NULL for 0 */
   nir_def *reference; /* of a shadow sample, or NULL */
   bool explicit_lod;
};

/* A word of the sample's struct tsr_texture_params. */
#define tsr_texture_param(b, sample, member)                                                       \
   tsr_nir_load_param_word(b, offsetof(struct tsr_draw_params, textures[(sample)->texture].member))

/* One instruction for each plane: the first two coordinates, filtered as the descriptor says, and decoded. */
nir_def *tsr_nir_sample_layer(nir_builder *b, const struct tsr_sample *sample);

/* The whole of a sample whose key is `in_shader`. */
nir_def *tsr_nir_filter(nir_builder *b, const struct tsr_sample *sample);

/* One texel. The coordinates count texels, and they and the level are whole floats. */
nir_def *tsr_nir_fetch_texel(nir_builder *b, const struct tsr_sample *sample);
