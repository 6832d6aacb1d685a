// SPDX-License-Identifier: MIT
/*
 * The rare triangle that crosses the near plane, the far plane or the guard
 * band. Only its outline is clipped, between two arrays in scratch memory. Its
 * planes come from the unclipped vertices in homogeneous form, which holds even
 * for one behind the eye. Smooth triangles all come here, since their outlines grow.
 */

#include "tsr_geometry.h"

#include "compiler/nir/nir_builtin_builder.h"

#define VERTEX_BYTES 16

/* How many times as far as another a vertex may be, and still come first. */
#define VERY_FAR 1024

struct outline {
   nir_def *array; /* its offset in scratch memory */
   nir_def *count;
   nir_def *first; /* the index of the polygon's first vertex */
};

/* Each plane adds a vertex to a convex polygon, and growth adds four. Any more are dropped. */
static unsigned
max_vertices(const struct tsr_geometry *g)
{
   return g->key->polygon_smooth ? TSR_MAX_POLYGON_VERTICES : 3 + TSR_CLIP_PLANES;
}

static unsigned
array_bytes(const struct tsr_geometry *g)
{
   return (max_vertices(g) + 1) * VERTEX_BYTES;
}

static void
assign(nir_builder *b, nir_variable *var, nir_def *value)
{
   nir_store_var(b, var, value, ~0);
}

static nir_def *
load_vertex(nir_builder *b, nir_def *array, nir_def *index)
{
   return nir_load_scratch(b, 4, 32, nir_iadd(b, nir_imul_imm(b, index, VERTEX_BYTES), array),
                           .align_mul = VERTEX_BYTES);
}

static void
append_vertex(struct tsr_geometry *g, nir_def *array, nir_variable *count, nir_def *position)
{
   nir_builder *b = g->b;
   nir_def *index = nir_load_var(b, count);

   nir_store_scratch(b, position, nir_iadd(b, nir_imul_imm(b, index, VERTEX_BYTES), array),
                     .align_mul = VERTEX_BYTES);
   assign(b, count, nir_imin(b, nir_iadd_imm(b, index, 1), nir_imm_int(b, (int)max_vertices(g))));
}

/* Opens a loop from 0 to count - 1, and returns the index. */
static nir_def *
push_counted_loop(nir_builder *b, nir_def *count)
{
   nir_variable *next = tsr_variable(b, nir_imm_int(b, 0));

   nir_push_loop(b)->control = nir_loop_control_dont_unroll;

   nir_def *index = nir_load_var(b, next);

   nir_break_if(b, nir_ige(b, index, count));
   assign(b, next, nir_iadd_imm(b, index, 1));
   return index;
}

static nir_def *
index_before(nir_builder *b, struct outline outline, nir_def *index)
{
   return nir_iadd_imm(b, nir_bcsel(b, nir_ieq_imm(b, index, 0), outline.count, index), -1);
}

/* The plane's coefficients, by its distance at the unit vectors. */
static nir_def *
select_plane(struct tsr_geometry *g, nir_def *index)
{
   nir_builder *b = g->b;
   nir_def *planes[TSR_CLIP_PLANES], *terms[4];

   /* So that the products with 0 and 1 fold. */
   b->exact = false;
   for (unsigned plane = 0; plane < TSR_CLIP_PLANES; plane++) {
      for (unsigned i = 0; i < 4; i++)
         terms[i] = tsr_clip_distance(g, nir_imm_vec4(b, i == 0, i == 1, i == 2, i == 3), plane);
      planes[plane] = nir_vec(b, terms, 4);
   }
   b->exact = true;
   return nir_select_from_ssa_def_array(b, planes, TSR_CLIP_PLANES, index);
}

/* Returns the new count. */
static nir_def *
clip_to_plane(struct tsr_geometry *g, struct outline in, nir_def *out, nir_def *plane)
{
   nir_builder *b = g->b;
   nir_variable *count = tsr_variable(b, nir_imm_int(b, 0));
   nir_def *index = push_counted_loop(b, in.count);
   nir_def *from = load_vertex(b, in.array, index_before(b, in, index));
   nir_def *to = load_vertex(b, in.array, index);
   nir_def *d_from = nir_fdot(b, from, plane), *d_to = nir_fdot(b, to, plane);
   nir_def *to_inside = nir_fge_imm(b, d_to, 0.0);

   nir_push_if(b, nir_ine(b, nir_fge_imm(b, d_from, 0.0), to_inside));
   {
      /* The same sum whichever way the edge runs, so that neighbours meet. */
      nir_def *a = nir_fabs(b, d_from), *c = nir_fabs(b, d_to);
      nir_def *scale = nir_frcp(b, nir_fadd(b, a, c));

      append_vertex(g, out, count,
                    nir_fadd(b, nir_fmul(b, from, nir_fmul(b, c, scale)),
                             nir_fmul(b, to, nir_fmul(b, a, scale))));
   }
   nir_pop_if(b, NULL);

   nir_push_if(b, to_inside);
   append_vertex(g, out, count, to);
   nir_pop_if(b, NULL);

   nir_pop_loop(b, NULL);
   return nir_load_var(b, count);
}

static struct outline
clip_outline(struct tsr_geometry *g, nir_def *triangle)
{
   nir_builder *b = g->b;
   nir_def *first = nir_iadd_imm(b, triangle, 3ull * VERTEX_BYTES);
   nir_variable *array = tsr_variable(b, triangle), *spare = tsr_variable(b, first);
   nir_variable *count = tsr_variable(b, nir_imm_int(b, 3));

   nir_def *index = push_counted_loop(b, nir_imm_int(b, TSR_CLIP_PLANES));
   struct outline in = {.array = nir_load_var(b, array), .count = nir_load_var(b, count)};
   nir_def *out = nir_load_var(b, spare);

   assign(b, count, clip_to_plane(g, in, out, select_plane(g, index)));
   assign(b, array, out);
   assign(b, spare,
          nir_bcsel(b, nir_ieq(b, out, first), nir_iadd_imm(b, first, array_bytes(g)), first));
   nir_pop_loop(b, NULL);

   return (struct outline){.array = nir_load_var(b, array), .count = nir_load_var(b, count)};
}

/* The index of the vertex that is furthest along an axis of the screen, or with -1 against it. */
static nir_def *
furthest(nir_builder *b, struct outline outline, unsigned axis, double direction)
{
   nir_variable *best = tsr_variable(b, nir_imm_int(b, 0));
   nir_variable *most = tsr_variable(b, nir_imm_float(b, -INFINITY));
   nir_def *index = push_counted_loop(b, outline.count);
   nir_def *vertex = load_vertex(b, outline.array, index);
   nir_def *reach = nir_fdiv(b, nir_fmul_imm(b, nir_channel(b, vertex, axis), direction),
                             nir_channel(b, vertex, 3));
   nir_def *better = nir_flt(b, nir_load_var(b, most), reach);

   assign(b, best, nir_bcsel(b, better, index, nir_load_var(b, best)));
   assign(b, most, nir_bcsel(b, better, reach, nir_load_var(b, most)));
   nir_pop_loop(b, NULL);
   return nir_load_var(b, best);
}

/*
 * Sweeps the outline both ways along an axis. The edges from its lowest vertex on
 * the other axis to its highest move by `step`, and the rest against it, so those two
 * vertices become four. An edge's own direction would not do: it may have no length.
 */
static struct outline
sweep(struct tsr_geometry *g, struct outline in, nir_def *out, unsigned axis, nir_def *step)
{
   nir_builder *b = g->b;
   nir_def *low = furthest(b, in, !axis, -1), *high = furthest(b, in, !axis, 1);
   nir_variable *count = tsr_variable(b, nir_imm_int(b, 0));
   nir_def *index = push_counted_loop(b, in.count), *vertex = load_vertex(b, in.array, index);
   nir_def *rises = nir_ixor(b, nir_ixor(b, nir_ige(b, index, low), nir_ige(b, index, high)),
                             nir_ilt(b, high, low));
   nir_def *shift =
      nir_fmul(b, nir_bcsel(b, rises, step, nir_fneg(b, step)), nir_channel(b, vertex, 3));
   nir_def *at = nir_channel(b, vertex, axis);

   nir_push_if(b, nir_ior(b, nir_ieq(b, index, low), nir_ieq(b, index, high)));
   append_vertex(g, out, count, nir_vector_insert_imm(b, vertex, nir_fsub(b, at, shift), axis));
   nir_pop_if(b, NULL);

   append_vertex(g, out, count, nir_vector_insert_imm(b, vertex, nir_fadd(b, at, shift), axis));
   nir_pop_loop(b, NULL);

   return (struct outline){.array = out, .count = nir_load_var(b, count)};
}

/* Grows a smooth triangle's outline to the centre of every pixel that it touches. */
static struct outline
grow_outline(struct tsr_geometry *g, nir_def *triangle, struct outline outline)
{
   nir_builder *b = g->b;
   nir_def *rows[3];

   for (unsigned i = 0; i < 3; i++)
      rows[i] = nir_channels(b, g->vertices[i].position, 0xb);

   nir_def *turn = nir_fsign(b, nir_fdot(b, rows[0], nir_cross3(b, rows[1], rows[2])));
   nir_def *steps = nir_fdiv(b, nir_fmul_imm(b, turn, TSR_SMOOTH_MARGIN),
                             nir_fabs(b, tsr_draw_param(b, viewport_scale, 2)));

   /* An even number of planes leaves the outline in the second array. */
   const struct outline wider = sweep(g, outline, nir_iadd_imm(b, triangle, 3ull * VERTEX_BYTES), 0,
                                      nir_channel(b, steps, 0));

   return sweep(g, wider, outline.array, 1, nir_fneg(b, nir_channel(b, steps, 1)));
}

/*
 * Varyings are measured from the first vertex. Snapping can move a very far one
 * on to the horizon, where they have no value, so a nearer one then goes first.
 */
static nir_def *
choose_first(nir_builder *b, struct outline outline)
{
   nir_variable *first = tsr_variable(b, nir_imm_int(b, 0));
   nir_variable *first_w = tsr_variable(b, nir_imm_float(b, INFINITY));
   nir_def *index = push_counted_loop(b, outline.count);
   nir_def *w = nir_channel(b, load_vertex(b, outline.array, index), 3);
   nir_def *better = nir_flt(b, nir_fmul_imm(b, w, VERY_FAR), nir_load_var(b, first_w));

   assign(b, first, nir_bcsel(b, better, index, nir_load_var(b, first)));
   assign(b, first_w, nir_bcsel(b, better, w, nir_load_var(b, first_w)));
   nir_pop_loop(b, NULL);
   return nir_load_var(b, first);
}

static nir_def *
load_polygon_vertex(nir_builder *b, struct outline outline, nir_def *index)
{
   nir_def *at = nir_iadd(b, outline.first, index);

   return load_vertex(
      b, outline.array,
      nir_bcsel(b, nir_ilt(b, at, outline.count), at, nir_isub(b, at, outline.count)));
}

/* Rounding can leave a vertex a little outside, or at w = 0. */
static struct tsr_window_vertex
project_clamped(nir_builder *b, nir_def *position)
{
   struct tsr_window_vertex v = tsr_project(b, position);

   v.snapped = nir_fclamp(b, v.snapped,
                          nir_imm_vec2(b, TSR_SNAP_X + TSR_CLIP_MIN, TSR_SNAP_Y + TSR_CLIP_MIN),
                          nir_imm_vec2(b, TSR_SNAP_X + TSR_CLIP_MAX, TSR_SNAP_Y + TSR_CLIP_MAX));
   return v;
}

/*
 * Snaps the outline into the polygon and the tail of its record. Returns a
 * number with the sign of its area: floats give the area when it is large, and
 * wrapping integers when it is small.
 */
static nir_def *
snap_outline(struct tsr_geometry *g, struct outline outline, nir_def *origin, struct tsr_polygon *p)
{
   nir_builder *b = g->b;
   nir_variable *min = tsr_variable(b, origin), *max = tsr_variable(b, origin),
                *last = tsr_variable(b, origin);
   nir_variable *rough = tsr_variable(b, nir_imm_float(b, 0.0)),
                *exact = tsr_variable(b, nir_imm_int(b, 0));
   nir_variable *head[4];

   for (unsigned i = 0; i < 4; i++)
      head[i] = tsr_variable(b, nir_imm_int(b, 0));

   nir_def *index = push_counted_loop(b, outline.count);
   nir_def *snapped = project_clamped(b, load_polygon_vertex(b, outline, index)).snapped;
   nir_def *packed = tsr_pack_vertex(b, snapped), *previous = nir_load_var(b, last);

   for (unsigned i = 0; i < 4; i++)
      assign(b, head[i], nir_bcsel(b, nir_ieq_imm(b, index, i), packed, nir_load_var(b, head[i])));

   nir_push_if(b, nir_ige_imm(b, index, 4));
   nir_def *tail = nir_iadd_imm(b, nir_imul_imm(b, index, 4), g->units * TSR_RECORD_UNIT - 16ull);
   nir_store_global(b, nir_iadd(b, tsr_record_address(g), tail), 4, packed, 1);
   nir_pop_if(b, NULL);

   const unsigned yx[] = {1, 0};
   nir_def *f = nir_fmul(b, nir_fsub(b, previous, origin),
                         nir_swizzle(b, nir_fsub(b, snapped, origin), yx, 2));
   nir_def *i = nir_imul(b, nir_isub(b, previous, origin),
                         nir_swizzle(b, nir_isub(b, snapped, origin), yx, 2));

   assign(
      b, rough,
      nir_fadd(b, nir_load_var(b, rough), nir_fsub(b, nir_channel(b, f, 0), nir_channel(b, f, 1))));
   assign(
      b, exact,
      nir_iadd(b, nir_load_var(b, exact), nir_isub(b, nir_channel(b, i, 0), nir_channel(b, i, 1))));
   assign(b, min, nir_fmin(b, nir_load_var(b, min), snapped));
   assign(b, max, nir_fmax(b, nir_load_var(b, max), snapped));
   assign(b, last, snapped);
   nir_pop_loop(b, NULL);

   for (unsigned v = 0; v < 4; v++)
      p->vertices[v] = nir_load_var(b, head[v]);
   p->extra_vertices = nir_iadd_imm(b, outline.count, -3);
   p->bounds = tsr_pixel_bounds(b, nir_load_var(b, min), nir_load_var(b, max));

   nir_def *area = nir_load_var(b, rough), *small = nir_load_var(b, exact);
   nir_def *sign = nir_bcsel(b, nir_ilt_imm(b, small, 0), nir_imm_float(b, -1.0),
                             nir_b2f32(b, nir_ine_imm(b, small, 0)));

   return nir_bcsel(b, nir_flt_imm(b, nir_fabs(b, area), 0x1p20), sign, area);
}

/*
 * With the vertices as rows (x, y, w) around the origin, the columns of the
 * inverse matrix are the planes of their weights over w. Depth is taken
 * relative to the origin's, since z is often close to w.
 */
static void
set_up_planes(nir_builder *b, nir_def *triangle, const struct tsr_window_vertex *origin,
              struct tsr_polygon *p)
{
   nir_def *shift = nir_fsub(b, tsr_draw_param(b, snap_offset, 2), origin->snapped);
   nir_def *origin_z = nir_channel(b, origin->ndc, 2);
   nir_def *rows[3], *depths[3], *columns[3];

   for (int i = 0; i < 3; i++) {
      nir_def *position = load_vertex(b, triangle, nir_imm_int(b, i));
      nir_def *w = nir_channel(b, position, 3);
      nir_def *xy = tsr_nir_mad(b, nir_trim_vector(b, position, 2),
                                tsr_draw_param(b, viewport_scale, 2), nir_fmul(b, shift, w));

      rows[i] = nir_vec3(b, nir_channel(b, xy, 0), nir_channel(b, xy, 1), w);
      depths[i] = nir_fsub(b, nir_channel(b, position, 2), nir_fmul(b, origin_z, w));
   }

   for (unsigned i = 0; i < 3; i++)
      columns[i] = nir_cross3(b, rows[(i + 1) % 3], rows[(i + 2) % 3]);

   nir_def *scale = nir_frcp(b, nir_fdot(b, rows[0], columns[0]));
   nir_def *z = nir_fmul(b, columns[0], depths[0]);

   z = tsr_nir_mad(b, columns[2], depths[2], tsr_nir_mad(b, columns[1], depths[1], z));
   z = nir_fmul(b, z, nir_fmul(b, scale, tsr_draw_param(b, viewport_scale[2], 1)));
   p->z = nir_vector_insert_imm(
      b, z, nir_fadd(b, nir_channel(b, z, 2), tsr_window_depth(b, origin_z)), 2);

   p->q = origin->q;
   p->planes[TSR_PLANE_U] = nir_fmul(b, columns[1], scale);
   p->planes[TSR_PLANE_V] = nir_fmul(b, columns[2], scale);
   p->planes[TSR_PLANE_Q] =
      nir_fmul(b, nir_fadd(b, nir_fadd(b, columns[0], columns[1]), columns[2]), scale);
}

/* False if one side of the view volume has the whole triangle beyond it. */
static nir_def *
may_be_seen(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   nir_def *least = NULL;

   for (unsigned side = 0; side < 6; side++) {
      nir_def *most = NULL;

      for (unsigned i = 0; i < 3; i++) {
         nir_def *position = g->vertices[i].position;
         nir_def *coordinate = nir_channel(b, position, side / 2);
         nir_def *distance = nir_fadd(b, nir_channel(b, position, 3),
                                      side % 2 ? nir_fneg(b, coordinate) : coordinate);

         most = most ? nir_fmax(b, most, distance) : distance;
      }
      least = least ? nir_fmin(b, least, most) : most;
   }
   return nir_fge_imm(b, least, 0.0);
}

void
tsr_clip_triangle(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   const unsigned base = ALIGN_POT(b->shader->scratch_size, VERTEX_BYTES);
   nir_def *triangle = nir_imm_int(b, (int)base);
   struct tsr_polygon p = {.offset = g->key->polygon_offset & BITFIELD_BIT(PIPE_POLYGON_MODE_FILL)};

   b->shader->scratch_size = base + 3 * VERTEX_BYTES + 2 * array_bytes(g);

   nir_push_if(b, may_be_seen(g));

   nir_variable *count = tsr_variable(b, nir_imm_int(b, 0));

   for (unsigned i = 0; i < 3; i++)
      append_vertex(g, triangle, count, g->vertices[i].position);

   struct outline outline = clip_outline(g, triangle);

   nir_push_if(b, nir_ige_imm(b, outline.count, 3));
   if (g->key->polygon_smooth)
      outline = grow_outline(g, triangle, outline);
   outline.first = choose_first(b, outline);

   struct tsr_window_vertex origin =
      project_clamped(b, load_vertex(b, outline.array, outline.first));
   nir_def *area = snap_outline(g, outline, origin.snapped, &p);

   nir_push_if(b, nir_iand(b, p.bounds.any, tsr_survives_culling(g, area)));
   p.negative = nir_flt_imm(b, area, 0.0);
   p.back = tsr_faces_back(g, p.negative);
   set_up_planes(b, triangle, &origin, &p);
   tsr_write_polygon(g, &p);
   nir_pop_if(b, NULL);

   nir_pop_if(b, NULL);
   nir_pop_if(b, NULL);
}
