// SPDX-License-Identifier: MIT
/* Writes a primitive's record, always 16 bytes at a time, as the DRAM takes them. */

#include "tsr_geometry.h"

#define MAX_WORDS (TSR_MAX_RECORD_UNITS * TSR_RECORD_UNIT_WORDS)

/* The least that 1 / w may be at the first vertex, as a part of what it is nearby. */
#define LEAST_Q 0x1p-10

nir_def *
tsr_record_address(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   nir_def *lane = nir_iand_imm(b, nir_load_thread_id_tsr(b), TSR_WARP_THREADS - 1);

   return nir_iadd(b, nir_imul_imm(b, lane, (uint64_t)g->stride * TSR_RECORD_UNIT),
                   nir_load_record_base_tsr(b));
}

static void
store_words(struct tsr_geometry *g, nir_def **words, unsigned start, unsigned end)
{
   nir_builder *b = g->b;
   nir_def *address = tsr_record_address(g);

   for (unsigned i = start; i < end; i++)
      words[i] = words[i] ?: nir_imm_int(b, 0);

   for (unsigned i = start; i < end; i += TSR_RECORD_UNIT_WORDS) {
      nir_store_global(b, nir_iadd_imm(b, address, 4ull * i), TSR_RECORD_UNIT,
                       nir_vec(b, &words[i], TSR_RECORD_UNIT_WORDS), ~0);
   }
}

static nir_def *
flag(nir_builder *b, nir_def *condition, uint32_t mask)
{
   return nir_bcsel(b, condition, nir_imm_int(b, (int)mask), nir_imm_int(b, 0));
}

/* Pixel p is in tile round((p + 0.5) / size - 0.5), and packing does the rounding. */
static nir_def *
tile_bounds(nir_builder *b, const struct tsr_pixel_bounds *bounds)
{
   const double size[] = {TSR_TILE_WIDTH, TSR_TILE_HEIGHT};
   nir_def *tiles[4];

   for (unsigned i = 0; i < 4; i++) {
      nir_def *pixel = nir_channel(b, i < 2 ? bounds->min : bounds->max, i % 2);
      const double scale = 1.0 / (255.0 * size[i % 2]);

      tiles[i] = nir_fadd_imm(b, nir_fmul_imm(b, pixel, scale), 0.5 * scale - 0.5 / 255.0);
   }
   return nir_pack_unorm_4x8(b, nir_vec(b, tiles, 4));
}

static nir_def *
offset_depth(nir_builder *b, const struct tsr_polygon *p)
{
   nir_def *z = p->z;
   nir_def *slope =
      p->slope ?: nir_fmax(b, nir_fabs(b, nir_channel(b, z, 0)), nir_fabs(b, nir_channel(b, z, 1)));
   nir_def *offset =
      tsr_nir_mad(b, slope, tsr_draw_param(b, offset_scale, 1), tsr_draw_param(b, offset_units, 1));

   return nir_fadd(b, nir_channel(b, z, 2), offset);
}

/*
 * Keeps the planes for tsr_write_varyings(). Those of u and v become the slopes
 * of (u - u0) / w and the weight u0 at the first vertex.
 */
static void
keep_planes(struct tsr_geometry *g, const struct tsr_polygon *p)
{
   nir_builder *b = g->b;
   nir_def *planes[TSR_PLANES];

   memcpy(planes, p->planes, sizeof(planes));

   if (p->q) {
      /* The corner of a wide line can be just on the horizon. */
      nir_def *least = nir_fmul_imm(b, p->q, LEAST_Q), *q = nir_channel(b, planes[TSR_PLANE_Q], 2);

      q = nir_bcsel(b, nir_flt(b, nir_fabs(b, q), least), least, q);
      planes[TSR_PLANE_Q] = nir_vector_insert_imm(b, planes[TSR_PLANE_Q], q, 2);

      for (unsigned i = TSR_PLANE_U; i <= TSR_PLANE_V; i++) {
         nir_def *weight = nir_fmul(b, nir_channel(b, planes[i], 2), nir_frcp(b, q));
         nir_def *slopes = tsr_nir_mad(b, nir_fneg(b, weight), planes[TSR_PLANE_Q], planes[i]);

         planes[i] = nir_vector_insert_imm(b, slopes, weight, 2);
      }
   }

   for (unsigned i = 0; i < TSR_PLANES; i++)
      nir_store_var(b, g->planes[i], planes[i], ~0);
}

void
tsr_write_polygon(struct tsr_geometry *g, const struct tsr_polygon *p)
{
   nir_builder *b = g->b;
   nir_def *state = nir_ior(b, tsr_draw_param(b, fragment_state, 1), p->extra_vertices);
   nir_def *facing = nir_ior(b, flag(b, p->negative, TSR_RECORD_NEGATIVE_MASK),
                             flag(b, p->back, TSR_RECORD_BACK_MASK));
   nir_def *words[TSR_RECORD_HEAD_WORDS] = {
      [TSR_RECORD_V0_WORD] = p->vertices[0],
      [TSR_RECORD_V1_WORD] = p->vertices[1],
      [TSR_RECORD_V2_WORD] = p->vertices[2],
      [TSR_RECORD_V3_WORD] = p->vertices[3],
      [TSR_RECORD_STATE_WORD] = nir_ior(b, state, facing),
      [TSR_RECORD_Z_WORD] = p->offset ? offset_depth(b, p) : nir_channel(b, p->z, 2),
      [TSR_RECORD_DZDX_WORD] = nir_channel(b, p->z, 0),
      [TSR_RECORD_DZDY_WORD] = nir_channel(b, p->z, 1),
   };

   store_words(g, words, 0, TSR_RECORD_HEAD_WORDS);
   keep_planes(g, p);

   nir_def *units = nir_bcsel(b, nir_ilt_imm(b, p->extra_vertices, 2),
                              nir_imm_int(b, (int)g->units), nir_imm_int(b, (int)g->stride));
   nir_def *address =
      nir_imul_imm(b, tsr_record_address(g), (1 << TSR_LIST_ENTRY_ADDRESS_SHIFT) / TSR_RECORD_UNIT);

   nir_store_var(b, g->entry, nir_iadd(b, address, units), 1);
   nir_store_var(b, g->tiles, tile_bounds(b, &p->bounds), 1);
}

/* A quad takes two triangles, and a polygon all of the draw's. */
static nir_def *
primitive_id(struct tsr_geometry *g)
{
   if (g->key->primitive == MESA_PRIM_POLYGON)
      return nir_imm_int(g->b, 0);
   return nir_ushr_imm(g->b, g->primitive, g->key->primitive >= MESA_PRIM_QUADS);
}

static nir_def *
edge_at(struct tsr_geometry *g, enum tsr_edge edge, unsigned vertex)
{
   if (edge < TSR_EDGE_NEAR)
      return nir_imm_float(g->b, vertex == (edge == TSR_EDGE_U ? 1 : 2) ? 1.0 : 0.0);

   return tsr_clip_distance(g, g->vertices[vertex].position,
                            TSR_NEAR_PLANE + (edge == TSR_EDGE_FAR));
}

/*
 * A varying at vertex 0, 1 or 2. A point's u and v run across and down its
 * square, as if those vertices were its corners.
 */
static nir_def *
varying_at(struct tsr_geometry *g, const struct tsr_varying *varying, unsigned vertex)
{
   nir_builder *b = g->b;

   if (varying->slot == TSR_SLOT_SHAPE)
      return nir_channel(b, nir_load_var(b, g->shape), varying->component);

   if (varying->slot == TSR_SLOT_EDGES)
      return edge_at(g, varying->component, vertex);

   if (varying->slot == VARYING_SLOT_PRIMITIVE_ID)
      return primitive_id(g);

   if (varying->slot == VARYING_SLOT_PNTC) {
      const bool flip =
         varying->component == 3 || (varying->component == 1 && !g->key->sprite_coord_upper_left);

      return nir_imm_float(b, (vertex == varying->component + 1u) != flip ? 1.0 : 0.0);
   }

   const struct tsr_shaded_vertex *shaded = &g->vertices[vertex < g->vertex_count ? vertex : 0];
   nir_def *value = shaded->outputs[varying->slot][varying->component] ?: nir_imm_float(b, 0.0);

   if (varying->interpolation == TSR_NO_PERSPECTIVE)
      return nir_fmul(b, value, nir_channel(b, shaded->position, 3));
   return value;
}

/* `weights` are the U and V planes. */
static nir_def *
varying_plane(struct tsr_geometry *g, const struct tsr_varying *varying,
              nir_variable *const weights[2])
{
   nir_builder *b = g->b;
   nir_def *first = varying_at(g, varying, 0);

   /* So that the difference of a constant, or of a value with itself, folds. */
   b->exact = false;

   nir_def *with_u = nir_fsub(b, varying_at(g, varying, 1), first);
   nir_def *with_v = nir_fsub(b, varying_at(g, varying, 2), first);

   b->exact = true;

   nir_def *u = nir_load_var(b, weights[0]), *v = nir_load_var(b, weights[1]);
   nir_def *start = nir_vector_insert_imm(b, nir_imm_zero(b, 3, 32), first, 2);

   return tsr_nir_mad(b, v, with_v, tsr_nir_mad(b, u, with_u, start));
}

static void
write_slopes(struct tsr_geometry *g, const struct tsr_varying *varying, nir_def **words)
{
   nir_builder *b = g->b;
   nir_def *plane = varying_plane(g, varying, &g->planes[TSR_PLANE_U]);

   /* The other face may not be drawn as points, so the fragment shader cannot replace this. */
   if (g->edge && tsr_is_sprite_coord(varying->slot, g->key->sprite_coord_enable)) {
      const struct tsr_varying coord = {.slot = VARYING_SLOT_PNTC, .component = varying->component};
      nir_def *is_point = nir_fneu_imm(b, nir_channel(b, nir_load_var(b, g->sprite[0]), 0), 0.0);

      plane = nir_bcsel(b, is_point, varying_plane(g, &coord, g->sprite), plane);
   }

   words[varying->word] = nir_channel(b, plane, 0);
   words[varying->y_word] = nir_channel(b, plane, 1);
   words[varying->word + 1] = nir_channel(b, plane, 2);
}

void
tsr_write_varyings(struct tsr_geometry *g)
{
   nir_builder *b = g->b;
   const unsigned provoking = g->key->flatshade_first ? 0 : g->vertex_count - 1;
   nir_def *words[MAX_WORDS] = {0};

   if (g->varyings->has_q) {
      nir_def *q = nir_load_var(b, g->planes[TSR_PLANE_Q]);

      words[TSR_DQDX_WORD] = nir_channel(b, q, 0);
      words[TSR_DQDY_WORD] = nir_channel(b, q, 1);
      words[TSR_Q_WORD] = nir_channel(b, q, 2);
   }

   for (unsigned i = 0; i < g->varyings->count; i++) {
      const struct tsr_varying *varying = &g->varyings->components[i];

      if (varying->interpolation == TSR_FLAT)
         words[varying->word] = varying_at(g, varying, provoking);
      else
         write_slopes(g, varying, words);
   }
   store_words(g, words, TSR_RECORD_HEAD_WORDS, g->units * TSR_RECORD_UNIT_WORDS);
}
