// SPDX-License-Identifier: MIT
/*
 * A line stipple runs on from one segment of a strip or an outline to the next,
 * but threads share nothing. So each shades the vertices before its own once
 * more, for their positions alone, and adds up the segments' lengths. The pattern
 * starts again after RUN_SEGMENTS, which bounds that work.
 */

#include "tsr_geometry.h"

#define RUN_SEGMENTS 256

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

/* What the segment between two vertices adds to the counter. */
static nir_def *
segment_count(struct tsr_geometry *g, const struct tsr_shaded_vertex *from, nir_def *to)
{
   nir_builder *b = g->b;
   nir_def *length =
      segment_length(g, tsr_project(b, from->position).snapped, tsr_project(b, to).snapped);

   /* The counter is undefined after clipping, but must stay a number. */
   nir_def *counts = nir_flt_imm(b, length, TSR_CLIP_MAX - TSR_CLIP_MIN);

   return nir_bcsel(b, nir_iand(b, counts, tsr_edge_flag(g, from)), length, nir_imm_float(b, 0.0));
}

/* Which segment of its strip, or edge of its quad or polygon, the thread draws. */
static nir_def *
own_segment(struct tsr_geometry *g)
{
   nir_builder *b = g->b;

   if (!g->edge)
      return g->primitive;

   nir_def *next = nir_iadd_imm(b, g->edge, 1);

   if (g->key->primitive == MESA_PRIM_POLYGON)
      return nir_bcsel(b, nir_ieq_imm(b, g->edge, 2), nir_imm_int(b, 0),
                       nir_iadd(b, g->primitive, next));

   nir_def *side = nir_bcsel(b, nir_test_mask(b, g->primitive, 1), next,
                             nir_iadd(b, g->edge, nir_ushr_imm(b, g->edge, 1)));

   return g->key->primitive == MESA_PRIM_QUADS ? side
                                               : nir_iand_imm(b, nir_iadd_imm(b, side, 3), 3);
}

/* Shades the vertex that such a segment starts from. */
static void
shade_start(struct tsr_geometry *g, nir_def *segment, struct tsr_shaded_vertex *vertex)
{
   nir_builder *b = g->b;
   nir_def *pair = nir_iand_imm(b, g->primitive, ~1u), *number = segment;

   if (g->key->primitive == MESA_PRIM_QUADS)
      number = nir_iadd(b, nir_imul_imm(b, pair, 2), segment);
   else if (g->key->primitive == MESA_PRIM_QUAD_STRIP)
      number = nir_iadd(b, pair, nir_ixor(b, segment, nir_ushr_imm(b, segment, 1)));

   /* In a line strip, a primitive starts from the vertex with its number. */
   struct tsr_geometry_key key = *g->key;
   struct tsr_geometry strip = *g;

   key.primitive = MESA_PRIM_LINE_STRIP;
   strip.key = &key;
   tsr_shade_vertex(&strip, number, 0, vertex);
}

static nir_def *
count_earlier_segments(struct tsr_geometry *g, nir_def *position)
{
   nir_builder *b = g->b;
   nir_variable *next = tsr_variable(b, own_segment(g));
   nir_variable *sum = tsr_variable(b, nir_imm_float(b, 0.0));
   nir_variable *end = tsr_variable(b, position);

   nir_loop *loop = nir_push_loop(b);

   nir_break_if(b, nir_inot(b, nir_test_mask(b, nir_load_var(b, next), RUN_SEGMENTS - 1)));

   nir_def *segment = nir_iadd_imm(b, nir_load_var(b, next), -1);
   struct tsr_shaded_vertex start = {0};

   shade_start(g, segment, &start);

   nir_def *count = segment_count(g, &start, nir_load_var(b, end));

   nir_store_var(b, sum, nir_fadd(b, nir_load_var(b, sum), count), 1);
   nir_store_var(b, end, start.position, ~0);
   nir_store_var(b, next, segment, 1);
   nir_pop_loop(b, loop);

   return nir_load_var(b, sum);
}

/* The stipple's counter at the start of the thread's line, which is at `position`. */
nir_def *
tsr_stipple_start(struct tsr_geometry *g, nir_def *position)
{
   nir_builder *b = g->b;
   nir_def *sums[3] = {nir_imm_float(b, 0.0)};

   if (!g->key->line_stipple || g->key->primitive == MESA_PRIM_LINES)
      return sums[0];
   if (!g->edge || g->key->primitive >= MESA_PRIM_QUADS)
      return count_earlier_segments(g, position);

   /* The thread has all of a triangle's vertices. */
   for (unsigned i = 1; i < 3; i++)
      sums[i] =
         nir_fadd(b, sums[i - 1], segment_count(g, &g->vertices[i - 1], g->vertices[i].position));

   return nir_select_from_ssa_def_array(b, sums, 3, g->edge);
}
