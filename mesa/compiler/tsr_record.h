/* SPDX-License-Identifier: MIT */
/*
 * What a geometry program tells the fragment shader, after the record's head.
 *
 * Three planes over the screen, with their origin at the polygon's first
 * vertex, give u/w, v/w and 1/w. The weights u and v are those of vertices 1
 * and 2 of the primitive as it was before clipping, so clipping changes the
 * planes but never a varying:
 *
 *    value = at_vertex_0 + u * (at_vertex_1 - at_vertex_0) + v * (at_vertex_2 - at_vertex_0)
 *
 * Words that one multiply-add needs share a pair.
 */
#pragma once

#include "compiler/nir/nir_builder.h"

#include "tsr_compiler.h"

enum tsr_plane {
   TSR_PLANE_U,
   TSR_PLANE_V,
   TSR_PLANE_Q,
   TSR_PLANES
};

#define TSR_RECORD_HEAD_WORDS (TSR_RECORD_BYTES / 4)
#define TSR_RECORD_UNIT_WORDS (TSR_RECORD_UNIT / 4)

#define TSR_PLANE_DX_WORD(plane)     (TSR_RECORD_HEAD_WORDS + 2 * (plane))
#define TSR_PLANE_ORIGIN_WORD(plane) (TSR_PLANE_DX_WORD(plane) + 1)
#define TSR_PLANE_DY_WORD(plane)     (TSR_PLANE_DX_WORD(TSR_PLANES) + (plane))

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
