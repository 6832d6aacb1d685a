// SPDX-License-Identifier: MIT
/*
 * Polygon modes. Each of a triangle's three threads shades all of it and finds
 * which way it faces. It then draws one edge or that edge's first vertex, or, if
 * it is the first thread of a face that is filled, the triangle.
 *
 * The U and V planes stay the weights of the triangle's vertices, so the
 * varyings are written just as for a triangle.
 */

#include "tsr_geometry.h"

#include "compiler/nir/nir_builtin_builder.h"

struct face {
   nir_def *back;
   nir_def *slope; /* of depth */
};

/* The value of the edge's first vertex, or with `step` 1 of its second. */
static nir_def *
at_edge(struct tsr_geometry *g, nir_def *const values[3], unsigned step)
{
   nir_def *rotated[] = {values[step], values[(step + 1) % 3], values[(step + 2) % 3]};

   return nir_select_from_ssa_def_array(g->b, rotated, 3, g->edge);
}

static nir_def *
edge_position(struct tsr_geometry *g, unsigned step)
{
   nir_def *positions[] = {g->vertices[0].position, g->vertices[1].position,
                           g->vertices[2].position};

   return at_edge(g, positions, step);
}

nir_def *
tsr_edge_flag(struct tsr_geometry *g, const struct tsr_shaded_vertex *vertex)
{
   const enum mesa_prim kind = g->key->primitive;
   nir_def *flag = vertex->outputs[VARYING_SLOT_EDGE][0];

   if (flag &&
       (kind == MESA_PRIM_TRIANGLES || kind == MESA_PRIM_QUADS || kind == MESA_PRIM_POLYGON))
      return nir_fneu_imm(g->b, flag, 0.0);
   return nir_imm_true(g->b);
}

/* False for an edge that only splits a quad or a polygon, or whose flag is off. */
static nir_def *
is_boundary(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   const enum mesa_prim kind = g->key->primitive;
   nir_def *shown[] = {nir_imm_true(b), nir_imm_true(b), nir_imm_true(b)};

   if (kind == MESA_PRIM_QUADS || kind == MESA_PRIM_QUAD_STRIP) {
      shown[1] = nir_test_mask(b, g->primitive, 1);
      shown[2] = nir_inot(b, shown[1]);
   } else if (kind == MESA_PRIM_POLYGON) {
      shown[1] = nir_ieq(b, nir_iadd_imm(b, g->primitive, 3), tsr_draw_param(b, vertex_count, 1));
      shown[2] = nir_ieq_imm(b, g->primitive, 0);
   }

   for (unsigned i = 0; i < 3; i++)
      shown[i] = nir_iand(b, shown[i], tsr_edge_flag(g, &g->vertices[i]));

   return at_edge(g, shown, 0);
}

static void
draw_line(struct tsr_geometry *g, struct tsr_polygon *p)
{
   nir_builder *b = g->b;
   nir_def *zero = nir_imm_zero(b, 3, 32);

   tsr_push_line(g, edge_position(g, 0), edge_position(g, 1), p);

   nir_def *end = p->planes[TSR_PLANE_U], *start = nir_fsub(b, p->planes[TSR_PLANE_Q], end);

   p->planes[TSR_PLANE_U] = at_edge(g, (nir_def *[]){end, start, zero}, 0);
   p->planes[TSR_PLANE_V] = at_edge(g, (nir_def *[]){zero, end, start}, 0);
}

static void
draw_point(struct tsr_geometry *g, struct tsr_polygon *p)
{
   nir_def *sizes[] = {tsr_point_size(g, 0), tsr_point_size(g, 1), tsr_point_size(g, 2)};
   nir_def *zero = nir_imm_zero(g->b, 3, 32);

   tsr_push_point(g, edge_position(g, 0), at_edge(g, sizes, 0), p);

   for (unsigned i = 0; i < 2; i++)
      nir_store_var(g->b, g->sprite[i], p->planes[TSR_PLANE_U + i], ~0);

   p->q = nir_channel(g->b, p->planes[TSR_PLANE_Q], 2);
   p->planes[TSR_PLANE_U] = at_edge(g, (nir_def *[]){zero, p->planes[TSR_PLANE_Q], zero}, 0);
   p->planes[TSR_PLANE_V] = at_edge(g, (nir_def *[]){zero, zero, p->planes[TSR_PLANE_Q]}, 0);
}

static void
draw_mode(struct tsr_geometry *g, unsigned mode, struct face face, nir_def *wanted)
{
   nir_builder *b = g->b;

   if (mode == PIPE_POLYGON_MODE_FILL) {
      nir_push_if(b, nir_iand(b, wanted, nir_ieq_imm(b, g->edge, 0)));
      tsr_set_up_triangle(g);
      nir_pop_if(b, NULL);
      return;
   }

   struct tsr_polygon p = {
      .offset = g->key->polygon_offset & BITFIELD_BIT(mode),
      .slope = face.slope,
   };

   nir_push_if(b, nir_iand(b, wanted, is_boundary(g)));
   if (mode == PIPE_POLYGON_MODE_LINE)
      draw_line(g, &p);
   else
      draw_point(g, &p);

   p.back = face.back;
   tsr_write_polygon(g, &p);
   nir_pop_if(b, NULL);
   nir_pop_if(b, NULL);
}

/* One coordinate of all three vertices. */
static nir_def *
column(struct tsr_geometry *g, unsigned coordinate)
{
   nir_def *values[3];

   for (unsigned i = 0; i < 3; i++)
      values[i] = nir_channel(g->b, g->vertices[i].position, coordinate);
   return nir_vec(g->b, values, 3);
}

/* Determinants give the facing and the slope without a divide by w, so they need no clipping. */
void
tsr_set_up_outline(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   const struct tsr_geometry_key *key = g->key;
   nir_def *scale = tsr_draw_param(b, viewport_scale, 3), *w = column(g, 3), *axes[3];

   for (unsigned i = 0; i < 3; i++)
      axes[i] = nir_fmul(b, column(g, i), nir_channel(b, scale, i));

   nir_def *across_y = nir_cross3(b, axes[1], w), *area = nir_fdot(b, axes[0], across_y);
   nir_def *rise = nir_fmax(b, nir_fabs(b, nir_fdot(b, axes[2], across_y)),
                            nir_fabs(b, nir_fdot(b, axes[2], nir_cross3(b, axes[0], w))));
   const struct face face = {
      .back = tsr_faces_back(g, nir_flt_imm(b, area, 0.0)),
      .slope = nir_bcsel(b, nir_feq_imm(b, area, 0.0), nir_imm_float(b, 0.0),
                         nir_fdiv(b, rise, nir_fabs(b, area))),
   };

   for (unsigned i = 0; i < 2; i++)
      g->sprite[i] = tsr_variable(b, nir_imm_zero(b, 3, 32));

   /* The outline of a polygon that is seen edge on still shows. */
   nir_def *seen = key->cull_face ? tsr_survives_culling(g, area) : nir_imm_true(b);

   if (key->fill_front == key->fill_back) {
      draw_mode(g, key->fill_front, face, seen);
   } else {
      draw_mode(g, key->fill_front, face, nir_iand(b, seen, nir_inot(b, face.back)));
      draw_mode(g, key->fill_back, face, nir_iand(b, seen, face.back));
   }
}
