/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The tile unit: depth and stencil, packing quads into warps, blending, and
 * moving tiles to and from memory. Each call stands for one of the gateware's
 * tokens.
 */
#pragma once

#include "core.h"
#include "pass.h"

struct tsr_model_draw {
   struct tsr_fragment_state state;
   struct tsr_model_context context;
};

struct tsr_model_quad {
   unsigned x, y; /* in quads, from the target's corner */
   unsigned mask;
   bool back;
   uint32_t z[4];

   /* The tile unit may use these until the next flush or end. */
   const struct tsr_model_draw *draw;
   const uint32_t *coefs;
};

struct tsr_model_tile;

struct tsr_model_tile *tsr_model_tile_create(struct tsr_model_core *core,
                                             const struct tsr_model_pass *pass);
void tsr_model_tile_empty(struct tsr_model_tile *tile, unsigned tile_x, unsigned tile_y);
void tsr_model_tile_begin(struct tsr_model_tile *tile, unsigned tile_x, unsigned tile_y);
void tsr_model_tile_quad(struct tsr_model_tile *tile, const struct tsr_model_quad *quad);
void tsr_model_tile_flush(struct tsr_model_tile *tile);
void tsr_model_tile_end(struct tsr_model_tile *tile);

/* Stores the counts, and frees the unit. By then every tile of the target has been given, in row order. */
void tsr_model_tile_done(struct tsr_model_tile *tile);
