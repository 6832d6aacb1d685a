// SPDX-License-Identifier: MIT
/* Lines and points, which are drawn as polygons of four vertices. */

#include "tsr_geometry.h"

#include "compiler/nir/nir_builtin_builder.h"

/* Sets the outline, and opens the branch of the threads that will write it. */
static void
push_visible_quad(nir_builder *b, struct tsr_polygon *p, nir_def *const corners[4], nir_def *inside)
{
   nir_def *min = corners[0], *max = corners[0];

   for (unsigned i = 1; i < 4; i++) {
      min = nir_fmin(b, min, corners[i]);
      max = nir_fmax(b, max, corners[i]);
   }
   p->bounds = tsr_pixel_bounds(b, min, max);

   nir_push_if(b, nir_iand(b, inside, p->bounds.any));
   for (unsigned i = 0; i < 4; i++)
      p->vertices[i] = tsr_pack_vertex(b, corners[i]);
   p->extra_vertices = nir_imm_int(b, 1);
   p->back = nir_imm_false(b);
}

/* Narrows t to the part of the line inside every plane, and says whether there is one. */
static nir_def *
clip_line(struct tsr_geometry *g, nir_def *start, nir_def *end, nir_def *t[2])
{
   nir_builder *b = g->b;

   t[0] = nir_imm_float(b, 0.0);
   t[1] = nir_imm_float(b, 1.0);

   nir_def *inside = nir_imm_true(b);

   for (unsigned plane = 0; plane < TSR_CLIP_PLANES; plane++) {
      nir_def *d0 = tsr_clip_distance(g, start, plane);
      nir_def *d1 = tsr_clip_distance(g, end, plane);
      nir_def *in0 = nir_fge_imm(b, d0, 0.0), *in1 = nir_fge_imm(b, d1, 0.0);
      nir_def *crossing = nir_fmul(b, d0, nir_frcp(b, nir_fsub(b, d0, d1)));

      t[0] = nir_bcsel(b, in0, t[0], nir_fmax(b, t[0], crossing));
      t[1] = nir_bcsel(b, in1, t[1], nir_fmin(b, t[1], crossing));
      inside = nir_iand(b, inside, nir_ior(b, in0, in1));
   }
   return nir_iand(b, inside, nir_flt(b, t[0], t[1]));
}

/* `along` is the plane that goes from 0 to 1 between the ends. */
static nir_def *
plane_between(nir_builder *b, nir_def *along, nir_def *start, nir_def *end)
{
   nir_def *plane = nir_fmul(b, along, nir_fsub(b, end, start));

   return nir_vector_insert_imm(b, plane, nir_fadd(b, nir_channel(b, plane, 2), start), 2);
}

/* A line's corners, as offsets from its ends: the two at its start, then the two at its end. */
struct line_shape {
   nir_def *offsets[2][2];
   nir_def *direction; /* as TSR_SHAPE_X and TSR_SHAPE_Y */
   nir_def *negative;
};

/* A smooth line is a rectangle. */
static struct line_shape
smooth_line(nir_builder *b, nir_def *delta)
{
   nir_def *direction = nir_fmul(b, delta, nir_frsq(b, nir_fdot(b, delta, delta)));
   nir_def *normal =
      nir_vec2(b, nir_fneg(b, nir_channel(b, direction, 1)), nir_channel(b, direction, 0));
   nir_def *half =
      nir_fadd_imm(b, nir_fmul_imm(b, tsr_draw_param(b, line_width, 1), 0.5), TSR_SMOOTH_MARGIN);
   nir_def *side = nir_fmul(b, normal, half),
           *reach = nir_fmul_imm(b, direction, TSR_SMOOTH_MARGIN);
   nir_def *right = nir_fsub(b, reach, side), *left = nir_fadd(b, reach, side);

   return (struct line_shape){
      {{nir_fneg(b, left), nir_fneg(b, right)}, {right, left}}, direction, nir_imm_false(b)};
}

/*
 * An aliased line is a parallelogram, as wide as the line along the minor axis.
 * It is moved back by TSR_LINE_NUDGE, so that it has the pixel whose centre it
 * starts on and not the one it ends on, whichever way it runs.
 */
static struct line_shape
aliased_line(nir_builder *b, nir_def *delta)
{
   nir_def *dx = nir_channel(b, delta, 0), *dy = nir_channel(b, delta, 1);
   nir_def *x_major = nir_fge(b, nir_fabs(b, dx), nir_fabs(b, dy));
   nir_def *falls = nir_flt_imm(b, nir_bcsel(b, x_major, dx, dy), 0.0);
   nir_def *nudge =
      nir_bcsel(b, falls, nir_imm_float(b, TSR_LINE_NUDGE), nir_imm_float(b, -TSR_LINE_NUDGE));
   nir_def *sign = nir_fmul_imm(b, nudge, -1 / TSR_LINE_NUDGE), *zero = nir_imm_float(b, 0.0);
   nir_def *half = nir_fmul_imm(b, tsr_draw_param(b, line_width, 1), 0.5), *sides[2];

   for (unsigned i = 0; i < 2; i++) {
      nir_def *minor = i ? half : nir_fneg(b, half);

      sides[i] = nir_bcsel(b, x_major, nir_vec2(b, nudge, minor), nir_vec2(b, minor, nudge));
   }

   return (struct line_shape){
      {{sides[0], sides[1]}, {sides[0], sides[1]}},
      nir_bcsel(b, x_major, nir_vec2(b, sign, zero), nir_vec2(b, zero, sign)),
      nir_ieq(b, x_major, falls),
   };
}

void
tsr_push_line(struct tsr_geometry *g, nir_def *start, nir_def *end, struct tsr_polygon *p)
{
   nir_builder *b = g->b;
   nir_def *stipple = tsr_stipple_start(g, start);
   struct tsr_window_vertex ends[2];
   nir_def *t[2], *z[2], *inside = clip_line(g, start, end, t);

   for (unsigned i = 0; i < 2; i++) {
      nir_def *from_start = nir_fmul(b, start, nir_fsub_imm(b, 1.0, t[i]));

      ends[i] = tsr_project(b, tsr_nir_mad(b, end, t[i], from_start));
      z[i] = tsr_window_depth(b, nir_channel(b, ends[i].ndc, 2));
   }

   nir_def *delta = nir_fsub(b, ends[1].snapped, ends[0].snapped);
   nir_def *length_squared = nir_fdot(b, delta, delta);
   const struct line_shape line =
      g->key->line_smooth ? smooth_line(b, delta) : aliased_line(b, delta);
   nir_def *corners[] = {
      nir_fadd(b, ends[0].snapped, line.offsets[0][0]),
      nir_fadd(b, ends[1].snapped, line.offsets[1][0]),
      nir_fadd(b, ends[1].snapped, line.offsets[1][1]),
      nir_fadd(b, ends[0].snapped, line.offsets[0][1]),
   };

   push_visible_quad(b, p, corners, nir_iand(b, inside, nir_fgt_imm(b, length_squared, 0.0)));

   nir_def *shape[TSR_SHAPE_WORDS] = {
      [TSR_SHAPE_X] = nir_channel(b, line.direction, 0),
      [TSR_SHAPE_Y] = nir_channel(b, line.direction, 1),
      [TSR_SHAPE_STIPPLE] = stipple,
      [TSR_SHAPE_SIZE] = nir_fdot(b, delta, line.direction),
   };

   nir_store_var(b, g->shape, nir_vec(b, shape, TSR_SHAPE_WORDS), ~0);

   nir_def *gradient = nir_fmul(b, delta, nir_frcp(b, length_squared));
   nir_def *along = nir_vec3(b, nir_channel(b, gradient, 0), nir_channel(b, gradient, 1),
                             nir_fdot(b, gradient, line.offsets[0][0]));

   p->negative = line.negative;
   p->z = plane_between(b, along, z[0], z[1]);
   p->q = ends[0].q;
   p->planes[TSR_PLANE_Q] = plane_between(b, along, ends[0].q, ends[1].q);
   p->planes[TSR_PLANE_U] =
      plane_between(b, along, nir_fmul(b, t[0], ends[0].q), nir_fmul(b, t[1], ends[1].q));
   p->planes[TSR_PLANE_V] = nir_imm_zero(b, 3, 32);
}

void
tsr_set_up_line(struct tsr_geometry *g)
{
   struct tsr_polygon p = {0};

   tsr_push_line(g, g->vertices[0].position, g->vertices[1].position, &p);
   tsr_write_polygon(g, &p);
   nir_pop_if(g->b, NULL);
}

nir_def *
tsr_point_size(struct tsr_geometry *g, unsigned vertex)
{
   nir_builder *b = g->b;
   nir_def *size = g->vertices[vertex].outputs[VARYING_SLOT_PSIZ][0];

   if (!size || !g->key->point_size_per_vertex)
      size = tsr_draw_param(b, point_size, 1);
   if (g->key->round_point_size)
      size = nir_ffloor(b, nir_fadd_imm(b, size, 0.5));

   return nir_fclamp(b, size, nir_imm_float(b, 1.0), nir_imm_float(b, TSR_MAX_POINT_SIZE));
}

void
tsr_push_point(struct tsr_geometry *g, nir_def *position, nir_def *size, struct tsr_polygon *p)
{
   nir_builder *b = g->b;
   struct tsr_window_vertex v = tsr_project(b, position);
   nir_def *inside = nir_fgt_imm(b, v.q, 0.0);

   for (unsigned plane = 0; plane < TSR_CLIP_PLANES; plane++)
      inside = nir_iand(b, inside, nir_fge_imm(b, tsr_clip_distance(g, position, plane), 0.0));

   nir_def *half = nir_fmul_imm(b, size, 0.5), *zero = nir_imm_float(b, 0.0);

   if (g->key->point_smooth)
      half = nir_fadd_imm(b, half, TSR_SMOOTH_MARGIN);

   nir_def *min = nir_fsub(b, v.snapped, half), *max = nir_fadd(b, v.snapped, half);
   nir_def *corners[] = {
      min,
      nir_vec2(b, nir_channel(b, max, 0), nir_channel(b, min, 1)),
      max,
      nir_vec2(b, nir_channel(b, min, 0), nir_channel(b, max, 1)),
   };

   push_visible_quad(b, p, corners, inside);
   nir_store_var(b, g->shape, nir_replicate(b, size, TSR_SHAPE_WORDS), ~0);

   nir_def *step = nir_fmul(b, nir_frcp(b, nir_fsub(b, max, min)), v.q);

   p->negative = nir_imm_false(b);
   p->z = nir_vec3(b, zero, zero, tsr_window_depth(b, nir_channel(b, v.ndc, 2)));
   p->planes[TSR_PLANE_Q] = nir_vec3(b, zero, zero, v.q);
   p->planes[TSR_PLANE_U] = nir_vec3(b, nir_channel(b, step, 0), zero, zero);
   p->planes[TSR_PLANE_V] = nir_vec3(b, zero, nir_channel(b, step, 1), zero);
}

void
tsr_set_up_point(struct tsr_geometry *g)
{
   struct tsr_polygon p = {0};

   tsr_push_point(g, g->vertices[0].position, tsr_point_size(g, 0), &p);
   tsr_write_polygon(g, &p);
   nir_pop_if(g->b, NULL);
}
