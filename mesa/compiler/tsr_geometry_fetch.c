// SPDX-License-Identifier: MIT
/* Primitive assembly and vertex fetch. */

#include "tsr_geometry.h"

#include "util/format/u_format.h"

/*
 * A quad with corners a, b, c and d is the triangles abd and bcd, so that both
 * end with the provoking vertex.
 */
static nir_def *
assemble_quad(nir_builder *b, nir_def *triangle, unsigned corner, unsigned step,
              const unsigned order[4])
{
   nir_def *first = nir_imul_imm(b, nir_ushr_imm(b, triangle, 1), step);

   if (corner == 2)
      return nir_iadd_imm(b, first, order[3]);

   return nir_iadd(b, first,
                   nir_bcsel(b, nir_test_mask(b, triangle, 1),
                             nir_imm_int(b, (int)order[corner + 1]),
                             nir_imm_int(b, (int)order[corner])));
}

/*
 * Which of the draw's vertices is this corner of a primitive. The
 * provoking vertex ends up first or last, as the key asks.
 */
static nir_def *
assemble(struct tsr_geometry *g, nir_def *primitive, unsigned corner)
{
   nir_builder *b = g->b;
   nir_def *consecutive = nir_iadd_imm(b, primitive, corner);
   const unsigned provoking = g->key->flatshade_first ? 0 : 2;

   switch (g->key->primitive) {
   case MESA_PRIM_LINE_STRIP:
      return consecutive;

   case MESA_PRIM_LINE_LOOP:
      return nir_bcsel(b, nir_ieq(b, consecutive, tsr_draw_param(b, vertex_count, 1)),
                       nir_imm_int(b, 0), consecutive);

   case MESA_PRIM_TRIANGLE_STRIP: {
      /* Odd triangles swap the other two corners, to keep the winding. */
      nir_def *odd = nir_iand_imm(b, primitive, 1);

      if (corner == provoking)
         return consecutive;
      if (corner == (provoking ? 0 : 1))
         return nir_iadd(b, consecutive, odd);
      return nir_isub(b, consecutive, odd);
   }

   case MESA_PRIM_TRIANGLE_FAN:
      if (corner == 2 - provoking)
         return nir_imm_int(b, 0);
      return nir_iadd_imm(b, consecutive, g->key->flatshade_first);

   case MESA_PRIM_QUADS:
      return assemble_quad(b, primitive, corner, 4, (const unsigned[]){0, 1, 2, 3});

   case MESA_PRIM_QUAD_STRIP:
      return assemble_quad(b, primitive, corner, 2, (const unsigned[]){2, 0, 1, 3});

   case MESA_PRIM_POLYGON:
      return corner == 2 ? nir_imm_int(b, 0) : nir_iadd_imm(b, consecutive, 1);

   default:
      return nir_iadd_imm(b, nir_imul_imm(b, primitive, g->vertex_count), corner);
   }
}

static nir_def *
load_words(nir_builder *b, nir_def *address, unsigned count)
{
   return nir_load_global_constant(b, address, 4, count, 32);
}

nir_def *
tsr_vertex_index(struct tsr_geometry *g, nir_def *primitive, unsigned corner)
{
   nir_builder *b = g->b;
   const unsigned size = g->key->index_size;
   nir_def *index = assemble(g, primitive, corner);

   if (size) {
      nir_def *address =
         nir_iadd(b, nir_imul_imm(b, index, size), tsr_draw_param(b, index_address, 1));

      index = load_words(b, size == 4 ? address : nir_iand_imm(b, address, ~3u), 1);
      for (unsigned half = 2; half >= size; half /= 2) {
         index = nir_bcsel(b, nir_test_mask(b, address, half), nir_ushr_imm(b, index, 8 * half),
                           nir_iand_imm(b, index, BITFIELD_MASK(8 * half)));
      }
   }
   return nir_iadd(b, index, tsr_draw_param(b, first_vertex, 1));
}

static nir_def *
load_unaligned(nir_builder *b, nir_def *address, unsigned count)
{
   nir_def *base = nir_iand_imm(b, address, ~3u);
   nir_def *shift = nir_imul_imm(b, nir_iand_imm(b, address, 3), 8);
   nir_def *low = load_words(b, base, count);
   nir_def *high = load_words(b, nir_iadd_imm(b, base, 4), count);

   /* In two steps, since a shift by 32 is a shift by 0. */
   high = nir_ishl(b, nir_ishl_imm(b, high, 1), nir_isub_imm(b, 31, shift));
   return nir_ior(b, nir_ushr(b, low, shift), high);
}

static nir_def *
unpack_channel(nir_builder *b, nir_def *words,
               const struct util_format_channel_description *channel)
{
   const unsigned bits = channel->size, shift = channel->shift % 32;
   const bool is_signed = channel->type != UTIL_FORMAT_TYPE_UNSIGNED;
   nir_def *value = nir_channel(b, words, channel->shift / 32);

   if (channel->type == UTIL_FORMAT_TYPE_FLOAT) {
      return bits == 32 ? value : nir_unpack_half_2x16_split_x(b, nir_ushr_imm(b, value, shift));
   }

   if (is_signed)
      value = nir_ishr_imm(b, nir_ishl_imm(b, value, 32 - bits - shift), 32 - bits);
   else
      value = nir_iand_imm(b, nir_ushr_imm(b, value, shift), BITFIELD_MASK(bits));

   if (channel->pure_integer)
      return value;

   value = is_signed ? nir_i2f32(b, value) : nir_u2f32(b, value);
   if (channel->type == UTIL_FORMAT_TYPE_FIXED)
      return nir_fmul_imm(b, value, 0x1p-16);
   if (!channel->normalized)
      return value;

   value = nir_fmul_imm(b, value, 1.0 / BITFIELD_MASK(bits - is_signed));
   return is_signed ? nir_fmax(b, value, nir_imm_float(b, -1.0)) : value;
}

nir_def *
tsr_fetch_attribute(struct tsr_geometry *g, unsigned attribute, nir_def *index)
{
   nir_builder *b = g->b;

   /* Only an edge flag can come after the last attribute. */
   if (attribute >= TSR_MAX_ATTRIBUTES)
      return nir_imm_vec4(b, 1.0, 0.0, 0.0, 1.0);

   const enum pipe_format format = g->key->attributes[attribute].format;

   if (format == PIPE_FORMAT_NONE)
      return nir_imm_vec4(b, 0.0, 0.0, 0.0, 1.0);

   if (g->key->index_size || g->key->robust)
      index = nir_umin(b, index, tsr_draw_param(b, attributes[attribute].max_vertex, 1));

   const struct util_format_description *desc = util_format_description(format);
   const unsigned count = DIV_ROUND_UP(desc->block.bits, 32);
   nir_def *offset = nir_imul(b, index, tsr_draw_param(b, attributes[attribute].stride, 1));
   nir_def *address = nir_iadd(b, offset, tsr_draw_param(b, attributes[attribute].address, 1));
   nir_def *words = g->key->attributes[attribute].aligned ? load_words(b, address, count)
                                                          : load_unaligned(b, address, count);
   nir_def *channels[4];

   for (unsigned i = 0; i < 4; i++) {
      if (desc->swizzle[i] <= PIPE_SWIZZLE_W)
         channels[i] = unpack_channel(b, words, &desc->channel[desc->swizzle[i]]);
      else if (desc->channel[0].pure_integer)
         channels[i] = nir_imm_int(b, desc->swizzle[i] == PIPE_SWIZZLE_1);
      else
         channels[i] = nir_imm_float(b, desc->swizzle[i] == PIPE_SWIZZLE_1 ? 1.0 : 0.0);
   }
   return nir_vec(b, channels, 4);
}
