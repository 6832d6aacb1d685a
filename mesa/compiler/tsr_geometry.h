/* SPDX-License-Identifier: MIT */
/*
 * The parts of a geometry program. Each thread makes one primitive:
 *
 *    fetch and shade its vertices
 *    if it crosses the near plane, the far plane or the guard band, clip it
 *    if it may cover a pixel, write its outline and depth plane
 *    if it did, write its varyings
 *    end, with its tiles and list entry
 *
 * Quads and polygons take a thread for each triangle of them, and triangles that
 * may be drawn as lines or points take one for each edge.
 *
 * Work on varyings sinks into the last branch, so culled primitives skip it.
 */
#pragma once

#include "tsr_record.h"

/*
 * A window coordinate is snapped by adding a power of two that leaves it four
 * fraction bits, and the low half of that float is then the hardware's form.
 * The y bias also cancels the top half of x, so (y << 16) + x is a vertex.
 */
#define TSR_SNAP_X (0x1p19 + TSR_GUARD_BAND)
#define TSR_SNAP_Y (TSR_SNAP_X + (0x10000 - 0x4900) / 16.0)

static inline double
tsr_snap_bias(unsigned axis)
{
   return axis ? TSR_SNAP_Y : TSR_SNAP_X;
}

/* Window coordinates that clipping allows. */
#define TSR_CLIP_MIN (-TSR_GUARD_BAND + TSR_MAX_POINT_SIZE)
#define TSR_CLIP_MAX (TSR_MAX_TARGET_SIZE + TSR_GUARD_BAND - TSR_MAX_POINT_SIZE)

#define TSR_CLIP_PLANES 6
#define TSR_NEAR_PLANE  4

/* The least step of a vertex, by which an aliased line is moved back along its major axis. */
#define TSR_LINE_NUDGE (1.0 / (1 << TSR_SUBPIXEL_BITS))

/*
 * Planes over the screen give u / w, v / w and 1 / w. The weights u and v are those
 * of vertices 1 and 2 of the primitive as it was before clipping, so clipping
 * changes the planes and never sees a varying.
 */
enum tsr_plane {
   TSR_PLANE_U,
   TSR_PLANE_V,
   TSR_PLANE_Q,
   TSR_PLANES
};

struct tsr_shaded_vertex {
   nir_def *position;
   nir_def *outputs[VARYING_SLOT_MAX][4]; /* NULL where not written */
};

struct tsr_geometry {
   nir_builder *b;
   const struct tsr_geometry_key *key;
   const struct tsr_varyings *varyings;

   const nir_shader *vs;

   nir_def *primitive; /* its index in the draw */
   nir_def *edge;      /* of an outline: 0, 1 or 2 */

   unsigned vertex_count;
   struct tsr_shaded_vertex vertices[3];

   unsigned units;  /* of a record with up to four vertices */
   unsigned stride; /* units from one thread's record to the next */

   /* What leaves the branches. The entry is 0 until a record is written. */
   nir_variable *tiles, *entry, *shape;
   nir_variable *planes[TSR_PLANES]; /* as tsr_write_polygon() leaves them */
   nir_variable *sprite[2];          /* of an outline: U and V of a point's square, else zero */
};

/* A vertex after the perspective divide. */
struct tsr_window_vertex {
   nir_def *ndc;     /* x, y and z */
   nir_def *snapped; /* x and y, with their biases */
   nir_def *q;       /* 1 / w */
};

/* The pixels whose centres a primitive may cover. */
struct tsr_pixel_bounds {
   nir_def *min, *max;
   nir_def *any;
};

/* Planes are vectors of (d/dx, d/dy, value at the first vertex). */
struct tsr_polygon {
   nir_def *vertices[4];
   nir_def *extra_vertices; /* beyond three */
   nir_def *negative, *back;
   nir_def *z;
   nir_def *slope; /* of depth, if not that of z, for polygon offset */
   bool offset;
   nir_def *planes[TSR_PLANES];
   nir_def *q; /* about 1 / w at the first vertex, or NULL if u and v are zero there */
   struct tsr_pixel_bounds bounds;
};

nir_def *tsr_load_draw_param(nir_builder *b, unsigned offset, unsigned components);

#define tsr_draw_param(b, member, components)                                                      \
   tsr_load_draw_param(b, offsetof(struct tsr_draw_params, member), components)

/* tsr_geometry.c */
nir_variable *tsr_variable(nir_builder *b, nir_def *initial);

/* Runs a copy of the vertex shader, on one corner of a primitive. */
void tsr_shade_vertex(struct tsr_geometry *g, nir_def *primitive, unsigned corner,
                      struct tsr_shaded_vertex *vertex);

/* tsr_geometry_fetch.c */
nir_def *tsr_vertex_index(struct tsr_geometry *g, nir_def *primitive, unsigned corner);
nir_def *tsr_fetch_attribute(struct tsr_geometry *g, unsigned attribute, nir_def *index);

/* tsr_geometry_window.c */
struct tsr_window_vertex tsr_project(nir_builder *b, nir_def *position);
nir_def *tsr_window_depth(nir_builder *b, nir_def *ndc_z);
nir_def *tsr_pack_vertex(nir_builder *b, nir_def *snapped);
nir_def *tsr_clip_distance(struct tsr_geometry *g, nir_def *position, unsigned plane);
struct tsr_pixel_bounds tsr_pixel_bounds(nir_builder *b, nir_def *min, nir_def *max);

/* tsr_geometry_record.c */
nir_def *tsr_record_address(struct tsr_geometry *g);
void tsr_write_polygon(struct tsr_geometry *g, const struct tsr_polygon *polygon);
void tsr_write_varyings(struct tsr_geometry *g);

/* tsr_geometry_triangle.c */
nir_def *tsr_faces_back(struct tsr_geometry *g, nir_def *negative);
nir_def *tsr_survives_culling(struct tsr_geometry *g, nir_def *area);
void tsr_set_up_triangle(struct tsr_geometry *g);

/* tsr_geometry_clip.c */
void tsr_clip_triangle(struct tsr_geometry *g);

/* tsr_geometry_outline.c */
nir_def *tsr_edge_flag(struct tsr_geometry *g, const struct tsr_shaded_vertex *vertex);
void tsr_set_up_outline(struct tsr_geometry *g);

/* tsr_geometry_stipple.c */
nir_def *tsr_stipple_start(struct tsr_geometry *g, nir_def *position);

/*
 * tsr_geometry_quad.c. The first two open the branch of the threads with a
 * polygon to write. A line's U plane is the weight of its end.
 */
void tsr_push_line(struct tsr_geometry *g, nir_def *start, nir_def *end, struct tsr_polygon *p);
void tsr_push_point(struct tsr_geometry *g, nir_def *position, nir_def *size,
                    struct tsr_polygon *p);
nir_def *tsr_point_size(struct tsr_geometry *g, unsigned vertex);
void tsr_set_up_line(struct tsr_geometry *g);
void tsr_set_up_point(struct tsr_geometry *g);
