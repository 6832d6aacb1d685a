/* SPDX-License-Identifier: MIT */
/*
 * What a geometry program tells the fragment shader, after the record's head.
 *
 * A varying over w is linear on the screen, and so is q = 1 / w. With x and y
 * measured from the polygon's first vertex, each varying has two slopes:
 *
 *    w = 1 / (q + x * dq/dx + y * dq/dy)
 *    value = at_first_vertex + (x * w) * x_slope + (y * w) * y_slope
 *
 * One that is the same at every vertex has slopes of zero, and so is exact.
 * Words that one multiply-add needs share a pair.
 */
#pragma once

#include "compiler/nir/nir_builder.h"

#include "tsr_compiler.h"

#define TSR_RECORD_HEAD_WORDS (TSR_RECORD_BYTES / 4)
#define TSR_RECORD_UNIT_WORDS (TSR_RECORD_UNIT / 4)

#define TSR_DQDX_WORD TSR_RECORD_HEAD_WORDS
#define TSR_Q_WORD    (TSR_RECORD_HEAD_WORDS + 1)
#define TSR_DQDY_WORD (TSR_RECORD_HEAD_WORDS + 2)

/*
 * Flat varyings that set-up makes for stippled and smooth primitives, in a slot
 * that no vertex shader writes. Each is about the polygon's first vertex.
 */
#define TSR_SLOT_SHAPE VARYING_SLOT_TESS_LEVEL_OUTER

enum tsr_shape {
   TSR_SHAPE_X,       /* a line's direction, scaled so that its dot product with a step is */
   TSR_SHAPE_Y,       /* the distance along it: Euclidean if smooth, else on the major axis */
   TSR_SHAPE_STIPPLE, /* the stipple's counter there */
   TSR_SHAPE_SIZE,    /* a smooth line's length, or a smooth point's diameter */
   TSR_SHAPE_WORDS
};

/* The varyings of a smooth triangle. Each is zero along one of its edges, and positive inside. */
#define TSR_SLOT_EDGES VARYING_SLOT_TESS_LEVEL_INNER

enum tsr_edge {
   TSR_EDGE_U, /* the weights of vertices 1 and 2 */
   TSR_EDGE_V,
   TSR_EDGE_NEAR, /* the distances from the planes that clip depth */
   TSR_EDGE_FAR,
};

static inline bool
tsr_is_sprite_coord(gl_varying_slot slot, unsigned sprite_coord_enable)
{
   return slot == VARYING_SLOT_PNTC ||
          (BITFIELD64_BIT(slot) & (uint64_t)sprite_coord_enable << VARYING_SLOT_TEX0);
}

/* A smooth primitive's polygon reaches this far beyond it, to hold every pixel that it touches. */
#define TSR_SMOOTH_MARGIN 0.5

/* Adds what the key asks for after the shader. Returns the new alpha; NULL is one that is not written. */
nir_def *tsr_nir_lower_raster(nir_builder *b, const struct tsr_fragment_key *key, nir_def *alpha);

/* The back end fuses these, which changes no result. */
static inline nir_def *
tsr_nir_mad(nir_builder *b, nir_def *x, nir_def *y, nir_def *z)
{
   return nir_fadd(b, nir_fmul(b, x, y), z);
}
