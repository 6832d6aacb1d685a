// SPDX-License-Identifier: MIT
/*
 * Culling and set-up of a triangle. Every instruction on this path is a
 * sixteenth of a clock for each triangle drawn.
 */

#include "tsr_geometry.h"

nir_def *
tsr_faces_back(struct tsr_geometry *g, nir_def *negative)
{
   if (g->key->cull_face)
      return nir_imm_bool(g->b, g->key->cull_face == PIPE_FACE_FRONT);
   return g->key->front_ccw ? nir_inot(g->b, negative) : negative;
}

static bool
survivors_are_negative(const struct tsr_geometry_key *key)
{
   return (key->cull_face == PIPE_FACE_BACK) == key->front_ccw;
}

nir_def *
tsr_survives_culling(struct tsr_geometry *g, nir_def *area)
{
   nir_builder *b = g->b;

   if (g->key->cull_face == PIPE_FACE_NONE)
      return nir_fgt_imm(b, nir_fabs(b, area), 0.0);
   return survivors_are_negative(g->key) ? nir_flt_imm(b, area, 0.0) : nir_fgt_imm(b, area, 0.0);
}

static nir_def *
min3(nir_builder *b, nir_def *const v[3])
{
   return nir_fmin(b, nir_fmin(b, v[0], v[1]), v[2]);
}

static nir_def *
max3(nir_builder *b, nir_def *const v[3])
{
   return nir_fmax(b, nir_fmax(b, v[0], v[1]), v[2]);
}

static nir_def *
within_planes(struct tsr_geometry *g, const struct tsr_window_vertex v[3])
{
   nir_builder *b = g->b;
   nir_def *extents[3], *depths[3], *ws[3];

   for (unsigned i = 0; i < 3; i++) {
      extents[i] = nir_fabs(b, v[i].ndc);
      depths[i] = nir_channel(b, v[i].ndc, 2);
      ws[i] = nir_channel(b, g->vertices[i].position, 3);
   }

   nir_def *extent = max3(b, extents);
   nir_def *radius = nir_fmax(b, nir_channel(b, extent, 0), nir_channel(b, extent, 1));
   nir_def *within = nir_iand(b, nir_fge(b, tsr_draw_param(b, guard_radius, 1), radius),
                              nir_fle_imm(b, nir_channel(b, extent, 2), 1.0));

   if (g->key->clip_halfz)
      within = nir_iand(b, within, nir_fge_imm(b, min3(b, depths), 0.0));
   return nir_iand(b, within, nir_fgt_imm(b, min3(b, ws), 0.0));
}

/* The plane through three values, from the gradients of the screen-space weights. */
static nir_def *
plane_through(nir_builder *b, nir_def *const weights[2], nir_def *v0, nir_def *v1, nir_def *v2)
{
   nir_def *gradient =
      tsr_nir_mad(b, weights[0], nir_fsub(b, v1, v0), nir_fmul(b, weights[1], nir_fsub(b, v2, v0)));

   return nir_vector_insert_imm(b, nir_pad_vector(b, gradient, 3), v0, 2);
}

static void
write_triangle(struct tsr_geometry *g, const struct tsr_window_vertex v[3], nir_def *const edges[2],
               nir_def *area, struct tsr_pixel_bounds bounds)
{
   nir_builder *b = g->b;
   struct tsr_polygon p = {.extra_vertices = nir_imm_int(b, 0), .bounds = bounds};
   nir_def *z[3];

   p.negative = g->key->cull_face ? nir_imm_bool(b, survivors_are_negative(g->key))
                                  : nir_flt_imm(b, area, 0.0);
   p.back = tsr_faces_back(g, p.negative);
   p.offset = g->key->polygon_offset & BITFIELD_BIT(PIPE_POLYGON_MODE_FILL);

   for (unsigned i = 0; i < 3; i++) {
      p.vertices[i] = tsr_pack_vertex(b, v[i].snapped);
      z[i] = tsr_window_depth(b, nir_channel(b, v[i].ndc, 2));
   }

   nir_def *scale = nir_frcp(b, area), *flipped = nir_fneg(b, scale);
   const unsigned yx[] = {1, 0};
   nir_def *weights[] = {
      nir_fmul(b, nir_swizzle(b, edges[1], yx, 2), nir_vec2(b, scale, flipped)),
      nir_fmul(b, nir_swizzle(b, edges[0], yx, 2), nir_vec2(b, flipped, scale)),
   };

   p.z = plane_through(b, weights, z[0], z[1], z[2]);
   p.planes[TSR_PLANE_Q] = plane_through(b, weights, v[0].q, v[1].q, v[2].q);
   p.planes[TSR_PLANE_U] = nir_pad_vector_imm_int(b, nir_fmul(b, weights[0], v[1].q), 0, 3);
   p.planes[TSR_PLANE_V] = nir_pad_vector_imm_int(b, nir_fmul(b, weights[1], v[2].q), 0, 3);
   tsr_write_polygon(g, &p);
}

void
tsr_set_up_triangle(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   struct tsr_window_vertex v[3];
   nir_def *snapped[3];

   if (g->key->polygon_smooth) {
      tsr_clip_triangle(g);
      return;
   }

   for (unsigned i = 0; i < 3; i++) {
      v[i] = tsr_project(b, g->vertices[i].position);
      snapped[i] = v[i].snapped;
   }

   nir_def *edges[] = {nir_fsub(b, snapped[1], snapped[0]), nir_fsub(b, snapped[2], snapped[0])};
   nir_def *product = nir_fmul(b, nir_channel(b, edges[1], 0), nir_channel(b, edges[0], 1));
   nir_def *area =
      nir_fsub(b, nir_fmul(b, nir_channel(b, edges[0], 0), nir_channel(b, edges[1], 1)), product);

   /*
    * Rounding cannot flip the area's sign, but once the products pass 24 bits
    * it can make a sliver's area zero. The clipper's area is exact.
    */
   nir_def *sure = nir_fgt_imm(b, nir_fabs(b, area), 0.0);

   sure = nir_ior(b, sure, nir_flt_imm(b, nir_fabs(b, product), 0x1p16));

   /* The hint tells the back end that this side is rare. */
   nir_if *clip = nir_push_if(b, nir_inot(b, nir_iand(b, within_planes(g, v), sure)));

   clip->control = nir_selection_control_dont_flatten;
   tsr_clip_triangle(g);
   nir_push_else(b, clip);

   struct tsr_pixel_bounds bounds = tsr_pixel_bounds(b, min3(b, snapped), max3(b, snapped));

   nir_push_if(b, nir_iand(b, bounds.any, tsr_survives_culling(g, area)));
   write_triangle(g, v, edges, area, bounds);
   nir_pop_if(b, NULL);
   nir_pop_if(b, clip);
}
