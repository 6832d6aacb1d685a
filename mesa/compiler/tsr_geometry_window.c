// SPDX-License-Identifier: MIT
/* From clip space to the window, for every kind of primitive. */

#include "tsr_geometry.h"

void
tsr_derive_draw_params(struct tsr_draw_params *params)
{
   params->guard_radius = INFINITY;

   for (unsigned i = 0; i < 2; i++) {
      const float scale = params->viewport_scale[i] ?: 1.0f, offset = params->viewport_offset[i];
      const float a = (TSR_CLIP_MIN - offset) / scale, b = (TSR_CLIP_MAX - offset) / scale;

      params->snap_offset[i] = offset + (float)tsr_snap_bias(i);
      params->guard_min[i] = MIN2(a, b);
      params->guard_max[i] = MAX2(a, b);
      params->guard_radius = MIN3(params->guard_radius, -MIN2(a, b), MAX2(a, b));
   }
}

/* Clipped and unclipped neighbours both come here, so that their shared vertices agree. */
struct tsr_window_vertex
tsr_project(nir_builder *b, nir_def *position)
{
   struct tsr_window_vertex v = {.q = nir_frcp(b, nir_channel(b, position, 3))};

   v.ndc = nir_fmul(b, nir_trim_vector(b, position, 3), v.q);
   v.snapped = tsr_nir_mad(b, nir_trim_vector(b, v.ndc, 2), tsr_draw_param(b, viewport_scale, 2),
                           tsr_draw_param(b, snap_offset, 2));
   return v;
}

nir_def *
tsr_window_depth(nir_builder *b, nir_def *ndc_z)
{
   return tsr_nir_mad(b, ndc_z, tsr_draw_param(b, viewport_scale[2], 1),
                      tsr_draw_param(b, viewport_offset[2], 1));
}

nir_def *
tsr_pack_vertex(nir_builder *b, nir_def *snapped)
{
   return nir_iadd(b, nir_imul_imm(b, nir_channel(b, snapped, 1), 1 << 16),
                   nir_channel(b, snapped, 0));
}

/* Negative outside. The planes are the guard band's in x and y, then near and far. */
nir_def *
tsr_clip_distance(struct tsr_geometry *g, nir_def *position, unsigned plane)
{
   nir_builder *b = g->b;
   const unsigned axis = plane / 2;
   nir_def *coordinate = nir_channel(b, position, axis), *w = nir_channel(b, position, 3);

   if (plane % 2) {
      nir_def *max = axis < 2 ? nir_fmul(b, w, tsr_draw_param(b, guard_max[axis], 1)) : w;

      return nir_fsub(b, max, coordinate);
   }
   if (axis < 2)
      return nir_fsub(b, coordinate, nir_fmul(b, w, tsr_draw_param(b, guard_min[axis], 1)));
   return g->key->clip_halfz ? coordinate : nir_fadd(b, coordinate, w);
}

/* Takes the corners of a box, snapped. Many small triangles fall between centres, and go here. */
struct tsr_pixel_bounds
tsr_pixel_bounds(nir_builder *b, nir_def *min, nir_def *max)
{
   const double up = 0.5 - 1.0 / (1 << TSR_SUBPIXEL_BITS);
   struct tsr_pixel_bounds bounds;

   min = nir_ffloor(b, nir_fadd(b, min, nir_imm_vec2(b, up - TSR_SNAP_X, up - TSR_SNAP_Y)));
   max = nir_ffloor(b, nir_fadd(b, max, nir_imm_vec2(b, -0.5 - TSR_SNAP_X, -0.5 - TSR_SNAP_Y)));
   bounds.min = nir_fmax(b, min, tsr_draw_param(b, bounds_min, 2));
   bounds.max = nir_fmin(b, max, tsr_draw_param(b, bounds_max, 2));

   nir_def *ordered = nir_fge(b, bounds.max, bounds.min);

   bounds.any = nir_iand(b, nir_channel(b, ordered, 0), nir_channel(b, ordered, 1));
   return bounds;
}
