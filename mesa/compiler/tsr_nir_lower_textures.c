/* SPDX-License-Identifier: MIT */
/*
 * The texture unit samples one layer of a 2D image at normalised coordinates.
 * This pass makes every sample into that, with the level of detail and the
 * layer packed into nir_tex_src_backend1 as the instruction takes them. Some
 * take several: see tsr_nir_filter.c.
 */

#include "tsr_sample.h"

#include "compiler/nir/nir_format_convert.h"

#define LOD_FRACTION_BITS 8
#define LOD_LIMIT         64

/* Which face of a cube a direction points at. */
struct face {
   nir_def *is_y, *is_z, *negative;
};

static struct face
choose_face(nir_builder *b, nir_def *direction)
{
   nir_def *x = nir_channel(b, direction, 0), *y = nir_channel(b, direction, 1);
   nir_def *z = nir_channel(b, direction, 2);
   struct face face;

   face.is_z = nir_fge(b, nir_fabs(b, z), nir_fmax(b, nir_fabs(b, x), nir_fabs(b, y)));
   face.is_y = nir_iand(b, nir_inot(b, face.is_z), nir_fge(b, nir_fabs(b, y), nir_fabs(b, x)));
   face.negative = nir_flt_imm(b, nir_bcsel(b, face.is_z, z, nir_bcsel(b, face.is_y, y, x)), 0);
   return face;
}

/* Turns a vector to the face's axes: along s, along t, and out through the face. */
static nir_def *
to_face(nir_builder *b, struct face face, nir_def *vector)
{
   nir_def *x = nir_channel(b, vector, 0), *y = nir_channel(b, vector, 1);
   nir_def *z = nir_channel(b, vector, 2);
   nir_def *out = nir_bcsel(b, face.is_z, z, nir_bcsel(b, face.is_y, y, x));
   nir_def *s = nir_bcsel(b, face.is_z, x, nir_fneg(b, z));

   s = nir_bcsel(b, face.is_y, x, nir_bcsel(b, face.negative, nir_fneg(b, s), s));

   nir_def *t =
      nir_bcsel(b, face.is_y, nir_bcsel(b, face.negative, nir_fneg(b, z), z), nir_fneg(b, y));

   return nir_vec3(b, s, t, nir_bcsel(b, face.negative, nir_fneg(b, out), out));
}

/*
 * A quad's threads may be on different faces, where the unit's own differences
 * mean nothing. So the level of detail comes from the direction's derivatives.
 */
static nir_def *
cube_lod(nir_builder *b, const struct tsr_sample *sample, struct face face, nir_def *direction,
         nir_def *position, nir_def *scale)
{
   nir_def *derivatives[] = {nir_ddx(b, direction), nir_ddy(b, direction)}, *lengths[2];

   for (unsigned i = 0; i < 2; i++) {
      nir_def *step = to_face(b, face, derivatives[i]);

      step =
         nir_fsub(b, nir_trim_vector(b, step, 2), nir_fmul(b, position, nir_channel(b, step, 2)));
      lengths[i] = nir_fdot(b, step, step);
   }

   nir_def *texels = nir_fmul(b, scale, tsr_texture_param(b, sample, size[0]));
   nir_def *squared = nir_fmul(b, nir_fmax(b, lengths[0], lengths[1]), nir_fmul(b, texels, texels));

   /* A face is two units wide, hence the 1. */
   return nir_fadd_imm(b, nir_fmul_imm(b, nir_flog2(b, squared), 0.5), -1);
}

static void
lower_cube(nir_builder *b, struct tsr_sample *sample)
{
   nir_def *direction = sample->coord;
   const struct face face = choose_face(b, direction);
   nir_def *turned = to_face(b, face, direction);
   nir_def *scale = nir_frcp(b, nir_channel(b, turned, 2));
   nir_def *position = nir_fmul(b, nir_trim_vector(b, turned, 2), scale);
   nir_def *axis = nir_bcsel(b, face.is_y, nir_imm_int(b, 2), nir_imm_int(b, 0));

   sample->coord = nir_fadd_imm(b, nir_fmul_imm(b, position, 0.5), 0.5);
   sample->layer =
      nir_iadd(b, nir_bcsel(b, face.is_z, nir_imm_int(b, 4), axis), nir_b2i32(b, face.negative));

   if (!sample->explicit_lod) {
      nir_def *lod = cube_lod(b, sample, face, direction, position, scale);

      sample->lod = sample->lod ? nir_fadd(b, lod, sample->lod) : lod;
      sample->explicit_lod = true;
   }
}

static nir_def *
pack_lod_and_layer(nir_builder *b, const struct tsr_sample *sample)
{
   nir_def *packed = nir_imm_int(b, 0);

   if (sample->lod) {
      nir_def *lod =
         nir_fclamp(b, sample->lod, nir_imm_float(b, -LOD_LIMIT), nir_imm_float(b, LOD_LIMIT));

      /* After this sum the last bit of the float is worth 2^-8, and its low half is the result. */
      b->exact = true;
      packed = nir_iand_imm(b, nir_fadd_imm(b, lod, 3 << (22 - LOD_FRACTION_BITS)), 0xffff);
      b->exact = false;
   }

   return sample->layer ? nir_ior(b, packed, nir_ishl_imm(b, sample->layer, 16)) : packed;
}

/* OpenGL 2.1 allows this after filtering, where it is done once and not for each texel. */
static nir_def *
decode_srgb(nir_builder *b, nir_def *texel, unsigned channels)
{
   u_foreach_bit (c, channels) {
      nir_def *linear = nir_format_srgb_to_linear(b, nir_channel(b, texel, c));

      texel = nir_vector_insert_imm(b, texel, linear, c);
   }
   return texel;
}

static nir_def *
build_tex(nir_builder *b, const struct tsr_sample *sample)
{
   nir_def *coord = sample->coord->num_components == 1
                       ? nir_vec2(b, sample->coord, nir_imm_float(b, 0.5))
                       : nir_trim_vector(b, sample->coord, 2);
   nir_tex_instr *tex = nir_tex_instr_create(b->shader, 2);

   tex->op = sample->explicit_lod ? nir_texop_txl : nir_texop_tex;
   tex->sampler_dim = GLSL_SAMPLER_DIM_2D;
   tex->dest_type = nir_type_float32;
   tex->coord_components = 2;
   tex->texture_index = tex->sampler_index = sample->texture;
   tex->src[0] = nir_tex_src_for_ssa(nir_tex_src_coord, coord);
   tex->src[1] = nir_tex_src_for_ssa(nir_tex_src_backend1, pack_lod_and_layer(b, sample));
   nir_def_init(&tex->instr, &tex->def, 4, 32);
   nir_builder_instr_insert(b, &tex->instr);
   return &tex->def;
}

/* The unit takes each plane for four normalised bytes, and packing those gives the word back. */
static nir_def *
sample_integers(nir_builder *b, const struct tsr_sample *sample)
{
   const unsigned planes = tsr_plane_count(sample->key.integer_format);
   nir_def *first = sample->layer ? nir_imul_imm(b, sample->layer, planes) : nir_imm_int(b, 0);
   nir_def *words[4], *channels[4];
   struct tsr_sample plane = *sample;

   for (unsigned i = 0; i < planes; i++) {
      plane.layer = nir_iadd_imm(b, first, i);
      words[i] = nir_pack_unorm_4x8(b, build_tex(b, &plane));
   }

   nir_def *texel =
      nir_format_unpack_rgba(b, nir_vec(b, words, planes), sample->key.integer_format);

   for (unsigned c = 0; c < 4; c++) {
      const unsigned swizzle =
         sample->key.swizzle >> TSR_SWIZZLE_BITS * c & BITFIELD_MASK(TSR_SWIZZLE_BITS);

      channels[c] = swizzle <= PIPE_SWIZZLE_W ? nir_channel(b, texel, swizzle)
                                              : nir_imm_int(b, swizzle == PIPE_SWIZZLE_1);
   }
   return nir_vec(b, channels, 4);
}

nir_def *
tsr_nir_sample_layer(nir_builder *b, const struct tsr_sample *sample)
{
   if (sample->key.integer_format)
      return sample_integers(b, sample);

   nir_def *texel = build_tex(b, sample);

   return sample->key.srgb ? decode_srgb(b, texel, sample->key.channels) : texel;
}

static nir_def *
texture_size(nir_builder *b, const struct tsr_sample *sample, unsigned axes)
{
   nir_def *size[3];

   for (unsigned axis = 0; axis < axes; axis++)
      size[axis] = tsr_texture_param(b, sample, size[axis]);
   return nir_vec(b, size, axes);
}

static nir_def *
steal_integers(nir_builder *b, nir_tex_instr *tex, nir_tex_src_type type)
{
   nir_def *value = nir_steal_tex_src(tex, type);

   return value ? nir_i2f32(b, value) : NULL;
}

static nir_def *
lower_fetch(nir_builder *b, nir_tex_instr *tex, struct tsr_sample *sample)
{
   sample->coord = steal_integers(b, tex, nir_tex_src_coord);
   sample->lod = steal_integers(b, tex, nir_tex_src_lod);
   return tsr_nir_fetch_texel(b, sample);
}

static nir_def *
lower_sample(nir_builder *b, nir_tex_instr *tex, struct tsr_sample *sample)
{
   sample->explicit_lod = tex->op == nir_texop_txl;
   sample->coord = nir_steal_tex_src(tex, nir_tex_src_coord);
   sample->offset = steal_integers(b, tex, nir_tex_src_offset);
   sample->lod =
      nir_steal_tex_src(tex, nir_tex_src_lod) ?: nir_steal_tex_src(tex, nir_tex_src_bias);
   sample->reference = nir_steal_tex_src(tex, nir_tex_src_comparator);

   if (tex->sampler_dim == GLSL_SAMPLER_DIM_CUBE)
      lower_cube(b, sample);
   else if (tex->sampler_dim == GLSL_SAMPLER_DIM_RECT)
      sample->coord = nir_fdiv(b, sample->coord, texture_size(b, sample, 2));

   return sample->key.in_shader || sample->offset ? tsr_nir_filter(b, sample)
                                                  : tsr_nir_sample_layer(b, sample);
}

static bool
lower_texture(nir_builder *b, nir_instr *instr, void *data)
{
   const struct tsr_sampler_key *keys = data;

   if (instr->type != nir_instr_type_tex)
      return false;

   nir_tex_instr *tex = nir_instr_as_tex(instr);
   struct tsr_sample sample = {.texture = tex->texture_index};

   if (nir_tex_instr_src_index(tex, nir_tex_src_backend1) >= 0)
      return false;

   b->cursor = nir_before_instr(instr);

   if (tex->op == nir_texop_txs) {
      nir_def *size = texture_size(b, &sample, tex->def.num_components);

      nir_def_replace(&tex->def, nir_u2u32(b, nir_f2u16(b, size)));
      return true;
   }

   if (keys && sample.texture < TSR_MAX_TEXTURES)
      sample.key = keys[sample.texture];

   nir_def *texel =
      tex->op == nir_texop_txf ? lower_fetch(b, tex, &sample) : lower_sample(b, tex, &sample);

   nir_def_replace(&tex->def, nir_trim_vector(b, texel, tex->def.num_components));
   return true;
}

/* A rectangle's gradients count texels already, but nir_lower_tex multiplies them by its size. */
static bool
normalise_gradients(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
   if (instr->type != nir_instr_type_tex)
      return false;

   nir_tex_instr *tex = nir_instr_as_tex(instr);

   if (tex->op != nir_texop_txd || tex->sampler_dim != GLSL_SAMPLER_DIM_RECT)
      return false;

   b->cursor = nir_before_instr(instr);

   nir_def *size = texture_size(b, &(struct tsr_sample){.texture = tex->texture_index}, 2);

   for (nir_tex_src *src = tex->src; src < tex->src + tex->num_srcs; src++) {
      if (src->src_type == nir_tex_src_ddx || src->src_type == nir_tex_src_ddy)
         nir_src_rewrite(&src->src, nir_fdiv(b, src->src.ssa, size));
   }
   return true;
}

struct tsr_texel_use
tsr_nir_texel_use(const nir_shader *nir)
{
   struct tsr_texel_use use = {0};

   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      nir_foreach_instr (instr, block) {
         if (instr->type != nir_instr_type_tex)
            continue;

         const nir_tex_instr *tex = nir_instr_as_tex(instr);

         if (tex->op == nir_texop_txf)
            use.fetched |= BITFIELD_BIT(tex->texture_index);
         else if (nir_tex_instr_src_index(tex, nir_tex_src_offset) >= 0)
            use.offset |= BITFIELD_BIT(tex->texture_index);
      }
   }
   return use;
}

bool
tsr_nir_lower_samplers(nir_shader *nir, const struct tsr_sampler_key *keys)
{
   const nir_lower_tex_options options = {
      .lower_txp = ~0u,
      .lower_txd = true,
      .lower_txf_offset = true,
      .lower_txs_lod = true,
      .lower_invalid_implicit_lod = true,
   };
   bool progress =
      nir_shader_instructions_pass(nir, normalise_gradients, nir_metadata_control_flow, NULL);

   progress |= nir_lower_tex(nir, &options);
   progress |=
      nir_shader_instructions_pass(nir, lower_texture, nir_metadata_control_flow, (void *)keys);
   return progress;
}

bool
tsr_nir_lower_textures(nir_shader *nir)
{
   return tsr_nir_lower_samplers(nir, NULL);
}
