// SPDX-License-Identifier: MIT
/*
 * What desktop OpenGL asks of the rasteriser, and ours lacks: user clip planes,
 * stipples, and smooth primitives. They go at the fragment shader's end, and
 * read their varyings as it does.
 */

#include "compiler/nir/nir_builtin_builder.h"

#include "tsr_geometry.h"

/* In pixels: more than interpolation's error, and less than snapping's. */
#define TIE_STEP (1.0 / 256)

/* A smooth triangle's samples, along each side of a pixel and in all. */
#define GRID    4
#define SAMPLES (GRID * GRID)

static nir_def *
load_shape(nir_builder *b, enum tsr_shape word)
{
   return nir_load_input(b, 1, 32, nir_imm_int(b, 0), .component = word,
                         .io_semantics.location = TSR_SLOT_SHAPE, .io_semantics.num_slots = 1);
}

static nir_def *
load_varying(nir_builder *b, gl_varying_slot slot, unsigned component)
{
   nir_def *weights = nir_load_barycentric_pixel(b, 32, .interp_mode = INTERP_MODE_SMOOTH);

   return nir_load_interpolated_input(b, 1, 32, weights, nir_imm_int(b, 0), .component = component,
                                      .io_semantics.location = slot, .io_semantics.num_slots = 1);
}

/* From the polygon's first vertex to the pixel's centre. */
static nir_def *
pixel_offset(nir_builder *b)
{
   nir_def *first =
      nir_vec2(b, nir_load_coefficient_tsr(b, .base = 0), nir_load_coefficient_tsr(b, .base = 1));

   b->exact = true;
   nir_def *offset = nir_fsub(b, nir_load_pixel_centre_tsr(b), first);
   b->exact = false;

   return offset;
}

static nir_def *
to_index(nir_builder *b, nir_def *value, unsigned count)
{
   return nir_iand_imm(b, nir_u2u32(b, nir_f2u16(b, value)), count - 1);
}

/*
 * A pixel centre on the plane goes to the side that it would if this were an edge.
 * So the distance is taken a little to the right, and less far up or down.
 */
static void
clip(nir_builder *b, unsigned plane, bool bottom_edge)
{
   nir_def *distance = load_varying(b, VARYING_SLOT_CLIP_DIST0 + plane / 4, plane % 4);
   nir_def *moved = tsr_nir_mad(b, nir_ddx(b, distance), nir_imm_float(b, TIE_STEP), distance);

   moved = tsr_nir_mad(b, nir_ddy(b, distance),
                       nir_imm_float(b, (bottom_edge ? -TIE_STEP : TIE_STEP) / 4), moved);
   nir_demote_if(b, nir_flt_imm(b, moved, 0.0));
}

static nir_def *
test_bit(nir_builder *b, nir_def *pattern, nir_def *bit)
{
   return nir_ine_imm(b, nir_iand(b, pattern, nir_ishl(b, nir_imm_int(b, 1), bit)), 0);
}

static nir_def *
is_one_of(nir_builder *b, unsigned faces)
{
   if (faces == PIPE_FACE_FRONT_AND_BACK)
      return nir_imm_true(b);

   nir_def *front = nir_load_front_face(b, 1);

   return faces == PIPE_FACE_FRONT ? front : nir_inot(b, front);
}

static void
stipple(nir_builder *b, unsigned faces, nir_def *set)
{
   nir_demote_if(b, nir_iand(b, nir_inot(b, set), is_one_of(b, faces)));
}

/* A row's leftmost pixel is its top bit. */
static void
stipple_polygon(nir_builder *b, unsigned faces)
{
   nir_def *pixel = to_index(b, nir_trim_vector(b, nir_load_frag_coord(b), 2), 32);
   nir_def *address = nir_iadd(b, nir_imul_imm(b, nir_channel(b, pixel, 1), 4),
                               tsr_draw_param(b, polygon_stipple, 1));

   stipple(b, faces,
           test_bit(b, nir_load_global_constant(b, address, 4, 1, 32),
                    nir_isub_imm(b, 31, nir_channel(b, pixel, 0))));
}

static nir_def *
line_direction(nir_builder *b)
{
   return nir_vec2(b, load_shape(b, TSR_SHAPE_X), load_shape(b, TSR_SHAPE_Y));
}

/* The stipple's counter at the pixel's centre, from the polygon's first vertex. */
static nir_def *
stipple_counter(nir_builder *b)
{
   return nir_fadd(b, nir_fdot(b, pixel_offset(b), line_direction(b)),
                   load_shape(b, TSR_SHAPE_STIPPLE));
}

static nir_def *
is_in_dash(nir_builder *b, nir_def *counter)
{
   /* The middle of a count is safe from the rounding of the fraction. */
   nir_def *bits = nir_fmul(b, nir_fadd_imm(b, nir_ffloor(b, counter), 0.5),
                            tsr_draw_param(b, line_stipple_fraction, 1));

   bits = nir_fmul_imm(b, nir_ffract(b, nir_fmul_imm(b, bits, 1.0 / 16)), 16);
   return test_bit(b, tsr_draw_param(b, line_stipple, 1), to_index(b, bits, 16));
}

/* How much of a pixel of a smooth line is in a dash. It spans two counts at most. */
static nir_def *
dash_coverage(nir_builder *b)
{
   nir_def *end = nir_fadd_imm(b, stipple_counter(b), 0.5 - TSR_SMOOTH_MARGIN);
   nir_def *share = nir_ffract(b, end), *zero = nir_imm_float(b, 0.0);

   return nir_fadd(
      b, nir_bcsel(b, is_in_dash(b, end), share, zero),
      nir_bcsel(b, is_in_dash(b, nir_fadd_imm(b, end, -1.0)), nir_fsub_imm(b, 1.0, share), zero));
}

/* How much of a pixel is within a span, given its centre's distance from the polygon's side. */
static nir_def *
span_coverage(nir_builder *b, nir_def *distance, nir_def *size)
{
   nir_def *far_side = nir_fadd_imm(b, nir_fsub(b, size, distance), 2 * TSR_SMOOTH_MARGIN);

   return nir_fsat(b, nir_fmin(b, nir_fmin(b, distance, far_side), size));
}

static nir_def *
line_coverage(nir_builder *b)
{
   nir_def *offset = pixel_offset(b), *direction = line_direction(b);
   nir_def *normal =
      nir_vec2(b, nir_fneg(b, nir_channel(b, direction, 1)), nir_channel(b, direction, 0));

   return nir_fmul(b,
                   span_coverage(b, nir_fdot(b, offset, direction), load_shape(b, TSR_SHAPE_SIZE)),
                   span_coverage(b, nir_fdot(b, offset, normal), tsr_draw_param(b, line_width, 1)));
}

static nir_def *
point_coverage(nir_builder *b)
{
   nir_def *reach =
      nir_fadd_imm(b, nir_fmul_imm(b, load_shape(b, TSR_SHAPE_SIZE), 0.5), TSR_SMOOTH_MARGIN);

   return nir_fsat(b, nir_fsub(b, reach, nir_fast_length(b, nir_fsub(b, pixel_offset(b), reach))));
}

/*
 * Lowers each sample's value to that of an edge there. A varying over w is linear on
 * the screen. The grid is turned, which gives each sample a row and a column of its
 * own, and is flipped with the target.
 */
static void
sample_edge(nir_builder *b, nir_def *varying, bool bottom_edge, nir_def *least[SAMPLES])
{
   nir_def *edge = nir_fmul(b, varying, nir_channel(b, nir_load_frag_coord(b), 3));
   nir_def *dx = nir_fmul_imm(b, nir_ddx(b, edge), 1.0 / SAMPLES);
   nir_def *dy = nir_fmul_imm(b, nir_ddy(b, edge), (bottom_edge ? -1.0 : 1.0) / SAMPLES);
   nir_def *across = nir_fadd(b, nir_fmul_imm(b, dx, GRID), dy);
   nir_def *down = nir_fsub(b, nir_fmul_imm(b, dy, GRID), dx);

   for (unsigned y = 0; y < GRID; y++) {
      nir_def *row = nir_fadd(b, nir_fmul_imm(b, down, y - (GRID - 1) / 2.0), edge);

      for (unsigned x = 0; x < GRID; x++, least++) {
         nir_def *at = nir_fadd(b, nir_fmul_imm(b, across, x - (GRID - 1) / 2.0), row);

         *least = *least ? nir_fmin(b, *least, at) : at;
      }
   }
}

/*
 * The share of a grid of samples that is inside, so that triangles which meet add up
 * to one. A triangle may lie in the near or the far plane, so there zero is inside.
 */
static nir_def *
triangle_coverage(nir_builder *b, bool bottom_edge)
{
   nir_def *u = load_varying(b, TSR_SLOT_EDGES, TSR_EDGE_U);
   nir_def *v = load_varying(b, TSR_SLOT_EDGES, TSR_EDGE_V);
   nir_def *sides[SAMPLES] = {0}, *planes[SAMPLES] = {0}, *count = nir_imm_float(b, 0.0);

   sample_edge(b, u, bottom_edge, sides);
   sample_edge(b, v, bottom_edge, sides);
   sample_edge(b, nir_fsub(b, nir_fsub_imm(b, 1.0, u), v), bottom_edge, sides);
   sample_edge(b, load_varying(b, TSR_SLOT_EDGES, TSR_EDGE_NEAR), bottom_edge, planes);
   sample_edge(b, load_varying(b, TSR_SLOT_EDGES, TSR_EDGE_FAR), bottom_edge, planes);

   for (unsigned i = 0; i < SAMPLES; i++) {
      nir_def *inside = nir_iand(b, nir_fgt_imm(b, sides[i], 0.0), nir_fge_imm(b, planes[i], 0.0));

      count = nir_fadd(b, count, nir_b2f32(b, inside));
   }
   return nir_fmul_imm(b, count, 1.0 / SAMPLES);
}

static nir_def *
coverage_in_mode(nir_builder *b, const struct tsr_fragment_key *key, unsigned mode)
{
   if (mode == PIPE_POLYGON_MODE_FILL)
      return triangle_coverage(b, key->bottom_edge);
   if (mode == PIPE_POLYGON_MODE_POINT)
      return point_coverage(b);

   return key->line_stipple_faces ? nir_fmul(b, line_coverage(b), dash_coverage(b))
                                  : line_coverage(b);
}

nir_def *
tsr_nir_lower_raster(nir_builder *b, const struct tsr_fragment_key *key, nir_def *alpha)
{
   u_foreach_bit (plane, key->clip_planes)
      clip(b, plane, key->bottom_edge);

   if (key->polygon_stipple_faces)
      stipple_polygon(b, key->polygon_stipple_faces);
   if (key->line_stipple_faces && !key->smooth_faces[PIPE_POLYGON_MODE_LINE])
      stipple(b, key->line_stipple_faces, is_in_dash(b, stipple_counter(b)));

   for (unsigned mode = 0; mode < ARRAY_SIZE(key->smooth_faces); mode++) {
      if (!key->smooth_faces[mode])
         continue;

      nir_def *coverage = nir_bcsel(b, is_one_of(b, key->smooth_faces[mode]),
                                    coverage_in_mode(b, key, mode), nir_imm_float(b, 1.0));

      nir_demote_if(b, nir_feq_imm(b, coverage, 0.0));
      if (alpha)
         alpha = nir_fmul(b, nir_fsat(b, alpha), coverage);
   }
   return alpha;
}
