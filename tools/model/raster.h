/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Coverage and depth of a polygon within one tile. */
#pragma once

#include "tile.h"

struct tsr_model_polygon {
   struct tsr_vertex vertices[TSR_MAX_POLYGON_VERTICES];
   unsigned count;
   bool negative, bottom_edge;
   uint32_t z, dzdx, dzdy; /* the record's floats */
};

/* Pixels, inclusive. */
struct tsr_model_box {
   int x0, y0, x1, y1;
};

/*
 * Sends `tile` the quads that each triangle of the fan covers inside `window`,
 * which lies within one tile. Their other fields are those of *quad. Returns
 * how many there were.
 */
unsigned tsr_model_rasterise(struct tsr_model_tile *tile, const struct tsr_model_polygon *polygon,
                             struct tsr_model_box window, struct tsr_model_quad *quad);
