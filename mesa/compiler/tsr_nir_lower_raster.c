// SPDX-License-Identifier: MIT
/*
 * The stages of desktop OpenGL that follow the fragment shader, or that the
 * rasteriser lacks: user clip planes, stipples, smooth points and lines,
 * logic ops and occlusion queries. They go at the shader's end, and read their varyings as it does.
 */

#include "compiler/nir/nir_builtin_builder.h"
#include "util/u_inlines.h"

#include "tsr_geometry.h"
#include "tsr_sample.h"

static nir_def *
load_shape(nir_builder *b, enum tsr_shape word)
{
   return nir_load_input(b, 1, 32, nir_imm_int(b, 0), .component = word,
                         .io_semantics.location = TSR_SLOT_SHAPE, .io_semantics.num_slots = 1);
}

static nir_def *
pixel_centre(nir_builder *b)
{
   return nir_trim_vector(b, nir_load_frag_coord(b), 2);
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

static void
clip(nir_builder *b, unsigned plane)
{
   nir_def *weights = nir_load_barycentric_pixel(b, 32, .interp_mode = INTERP_MODE_SMOOTH);
   nir_def *distance = nir_load_interpolated_input(
      b, 1, 32, weights, nir_imm_int(b, 0), .component = plane % 4,
      .io_semantics.location = VARYING_SLOT_CLIP_DIST0 + plane / 4, .io_semantics.num_slots = 1);

   nir_demote_if(b, nir_flt_imm(b, distance, 0.0));
}

static nir_def *
test_bit(nir_builder *b, nir_def *pattern, nir_def *bit)
{
   return nir_ine_imm(b, nir_iand(b, pattern, nir_ishl(b, nir_imm_int(b, 1), bit)), 0);
}

static void
stipple(nir_builder *b, unsigned faces, nir_def *set)
{
   nir_def *gap = nir_inot(b, set);

   if (faces != PIPE_FACE_FRONT_AND_BACK) {
      nir_def *front = nir_load_front_face(b, 1);

      gap = nir_iand(b, gap, faces == PIPE_FACE_FRONT ? front : nir_inot(b, front));
   }
   nir_demote_if(b, gap);
}

/* A row's leftmost pixel is its top bit. */
static void
stipple_polygon(nir_builder *b, unsigned faces)
{
   nir_def *pixel = to_index(b, pixel_centre(b), 32);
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

/* Bit 2 * source + destination of a pipe_logicop is its result. */
static nir_def *
combine_bits(nir_builder *b, enum pipe_logicop func, nir_def *source, nir_def *destination)
{
   nir_def *result = nir_imm_int(b, 0);

   u_foreach_bit (row, func) {
      result = nir_ior(b, result,
                       nir_iand(b, row & 2 ? source : nir_inot(b, source),
                                row & 1 ? destination : nir_inot(b, destination)));
   }
   return result;
}

static nir_def *
to_unorm(nir_builder *b, nir_def *value, unsigned max)
{
   return nir_u2u32(b,
                    nir_f2u16(b, nir_fadd_imm(b, nir_fmul_imm(b, nir_fsat(b, value), max), 0.5)));
}

static void
apply_logic_op(nir_builder *b, const struct tsr_fragment_key *key, nir_def *colour[4])
{
   struct tsr_sample sample = {.texture = TSR_TARGET_TEXTURE, .explicit_lod = true};

   sample.coord = nir_fdiv(
      b, pixel_centre(b),
      nir_vec2(b, tsr_texture_param(b, &sample, size[0]), tsr_texture_param(b, &sample, size[1])));

   nir_def *target = util_logicop_reads_dest(key->logic_func) ? tsr_nir_sample_layer(b, &sample)
                                                              : nir_imm_zero(b, 4, 32);

   for (unsigned c = 0; c < 4; c++) {
      const unsigned max = !key->target_is_565 ? 255 : c == 1 ? 63 : 31;
      nir_def *bits = combine_bits(b, key->logic_func,
                                   colour[c] ? to_unorm(b, colour[c], max) : nir_imm_int(b, 0),
                                   to_unorm(b, nir_channel(b, target, c), max));

      colour[c] = nir_fmul_imm(b, nir_u2f32(b, nir_iand_imm(b, bits, max)), 1.0 / max);
   }
}

/*
 * There are no atomics, so each thread slot has a counter of its own. A helper
 * stores nothing, and that is any thread that was discarded or failed a test.
 */
static void
count_sample(nir_builder *b)
{
   nir_def *address = nir_iadd(b, nir_imul_imm(b, nir_load_local_invocation_index(b), 4),
                               tsr_draw_param(b, counter_address, 1));
   nir_def *count = nir_load_global(b, address, 4, 1, 32);

   nir_store_global(b, address, 4, nir_iadd(b, count, tsr_draw_param(b, counter_step, 1)), 1);
}

void
tsr_nir_lower_raster(nir_builder *b, const struct tsr_fragment_key *key, nir_def *colour[4])
{
   u_foreach_bit (plane, key->clip_planes)
      clip(b, plane);

   if (key->polygon_stipple_faces)
      stipple_polygon(b, key->polygon_stipple_faces);
   if (key->line_stipple_faces && !key->smooth_line)
      stipple(b, key->line_stipple_faces, is_in_dash(b, stipple_counter(b)));

   if (key->smooth_point || key->smooth_line) {
      nir_def *coverage = key->smooth_point ? point_coverage(b) : line_coverage(b);

      if (key->line_stipple_faces)
         coverage = nir_fmul(b, coverage, dash_coverage(b));

      nir_demote_if(b, nir_feq_imm(b, coverage, 0.0));
      if (colour[3])
         colour[3] = nir_fmul(b, nir_fsat(b, colour[3]), coverage);
   }

   if (key->logic_op)
      apply_logic_op(b, key, colour);
   if (key->count_samples)
      count_sample(b);
}
