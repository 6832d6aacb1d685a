/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One image of a pass, colour or depth and stencil: its tile buffer and its clear map. */
#pragma once

#include "memory.h"

struct tsr_model_image {
   /* The caller sets these, and zeros the rest. */
   struct tsr_mem *mem;
   uint32_t address, stride, map_address, clear;
   unsigned max_x, max_y;
   bool block, is_565;
   struct tsr_image_ops ops;

   bool clean;   /* the buffer holds the clear value */
   bool written; /* set by the caller when it writes a pixel */
   uint32_t map; /* the word for this row of tiles */
   uint32_t quads[TSR_TILE_HEIGHT / 2][TSR_TILE_WIDTH / 2][4];
};

/* Loads or clears the buffer. */
void tsr_model_image_open(struct tsr_model_image *image, unsigned tile_x, unsigned tile_y);

/* Stores the tile if it must be. Every tile, opened or not, comes here in row order. */
void tsr_model_image_close(struct tsr_model_image *image, unsigned tile_x, unsigned tile_y);

/* x and y are in quads, from the target's corner. */
static inline uint32_t *
tsr_model_image_quad(struct tsr_model_image *image, unsigned x, unsigned y)
{
   return image->quads[y % (TSR_TILE_HEIGHT / 2)][x % (TSR_TILE_WIDTH / 2)];
}
