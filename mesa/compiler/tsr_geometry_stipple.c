// SPDX-License-Identifier: MIT
/*
 * A line stipple runs on from one segment of a strip to the next, but threads
 * share nothing. So each shades the vertices before its own once more, for
 * their positions alone, and adds up the segments' lengths. The pattern starts
 * again after RUN_SEGMENTS, which bounds that work.
 */

#include "tsr_geometry.h"

#define RUN_SEGMENTS 256

static nir_def *
window_position(struct tsr_geometry *g, nir_def *segment, unsigned corner)
{
   struct tsr_shaded_vertex vertex = {0};

   tsr_shade_vertex(g, segment, corner, &vertex);
   return tsr_project(g->b, vertex.position).snapped;
}

/* An aliased segment has a fragment for each centre that it passes along its major axis. */
static nir_def *
segment_length(struct tsr_geometry *g, nir_def *from, nir_def *to)
{
   nir_builder *b = g->b;
   nir_def *delta = nir_fabs(b, nir_fsub(b, to, from));

   if (g->key->line_smooth)
      return nir_fsqrt(b, nir_fdot(b, delta, delta));

   nir_def *shift =
      nir_fadd_imm(b, nir_fmul_imm(b, nir_fsign(b, nir_fsub(b, from, to)), TSR_LINE_NUDGE), -0.5);
   nir_def *centres = nir_fabs(
      b, nir_fsub(b, nir_fceil(b, nir_fadd(b, to, shift)), nir_fceil(b, nir_fadd(b, from, shift))));

   return nir_bcsel(b, nir_fge(b, nir_channel(b, delta, 0), nir_channel(b, delta, 1)),
                    nir_channel(b, centres, 0), nir_channel(b, centres, 1));
}

/* The stipple's counter at the start of the thread's line. */
nir_def *
tsr_stipple_start(struct tsr_geometry *g)
{
   nir_builder *b = g->b;

   if (!g->key->line_stipple || g->key->primitive == MESA_PRIM_LINES)
      return nir_imm_float(b, 0.0);

   nir_variable *next = nir_local_variable_create(b->impl, glsl_uint_type(), "segment");
   nir_variable *sum = nir_local_variable_create(b->impl, glsl_float_type(), "length");
   nir_variable *end = nir_local_variable_create(b->impl, glsl_vec_type(2), "end");

   nir_store_var(b, next, g->primitive, 1);
   nir_store_var(b, sum, nir_imm_float(b, 0.0), 1);
   nir_store_var(b, end, tsr_project(b, g->vertices[0].position).snapped, ~0);

   nir_loop *loop = nir_push_loop(b);

   nir_break_if(b, nir_inot(b, nir_test_mask(b, nir_load_var(b, next), RUN_SEGMENTS - 1)));

   nir_def *segment = nir_iadd_imm(b, nir_load_var(b, next), -1);
   nir_def *start = window_position(g, segment, 0);
   nir_def *length = segment_length(g, start, nir_load_var(b, end));

   /* The counter is undefined after clipping, but must stay a number. */
   length = nir_bcsel(b, nir_flt_imm(b, length, TSR_CLIP_MAX - TSR_CLIP_MIN), length,
                      nir_imm_float(b, 0.0));

   nir_store_var(b, sum, nir_fadd(b, nir_load_var(b, sum), length), 1);
   nir_store_var(b, end, start, ~0);
   nir_store_var(b, next, segment, 1);
   nir_pop_loop(b, loop);

   return nir_load_var(b, sum);
}
