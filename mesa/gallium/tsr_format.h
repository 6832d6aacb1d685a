/* SPDX-License-Identifier: MIT */
/* Gallium's formats in the hardware's terms. */
#pragma once

#include "pipe/p_screen.h"

#include "tsr_spec.h"

bool tsr_is_format_supported(struct pipe_screen *screen, enum pipe_format format,
                             enum pipe_texture_target target, unsigned samples,
                             unsigned storage_samples, unsigned bind);

bool tsr_can_sample(enum pipe_format format);

bool tsr_is_integer(enum pipe_format format);

/* Whether it is a target whose pixels the tile unit cannot store: see tsr_narrow.c. */
bool tsr_is_narrow(enum pipe_format format);

enum tsr_texel_format tsr_texel_format_of(enum pipe_format format);
enum tsr_colour_format tsr_colour_format_of(enum pipe_format format);

/* For each byte of the tile buffer, the channel of the colour that it holds. */
const uint8_t *tsr_tile_swizzle(enum pipe_format format);

/* A colour as the tile buffer holds it after a store and a load. */
uint32_t tsr_pack_tile_colour(enum pipe_format format, unsigned plane,
                              const union pipe_color_union *colour);

/* The bytes of the tile buffer that hold these channels, which are PIPE_MASK_*. */
unsigned tsr_tile_write_mask(enum pipe_format format, unsigned plane, unsigned channels);
