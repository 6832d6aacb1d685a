/* SPDX-License-Identifier: MIT */
/*
 * The filtering that the texture unit lacks: 3D textures, border colours, offsets
 * and shadow comparison. The shader chooses the levels, and the unit still does the
 * bilinear filtering within a slice, unless the shader needs single texels.
 *
 * A border needs no extra samples. The unit clamps to the edge, which gives the
 * mean of the texels that are inside, and the border colour gets the weight of
 * the others.
 */

#include "tsr_sample.h"

#include "compiler/nir/nir_builtin_builder.h"

/* A level of detail this far above a level still picks it, but with the minification filter. */
#define MINIFYING 0.25

/* Where a sample falls along one axis of a level. */
struct axis {
   enum pipe_tex_wrap wrap;
   nir_def *size;
   nir_def *position; /* in texels; the centre of one, unless the filter is linear */
};

struct level {
   struct tsr_sample sample;
   struct axis axes[3];
   bool may_be_linear;
};

static nir_def *
mix(nir_builder *b, nir_def *from, nir_def *to, nir_def *weight)
{
   return nir_fadd(b, from, nir_fmul(b, nir_fsub(b, to, from), weight));
}

static nir_def *
level_of_detail(nir_builder *b, const struct tsr_sample *sample)
{
   nir_def *lod = tsr_texture_param(b, sample, lod_bias);

   if (sample->lod)
      lod = nir_fadd(b, lod, sample->lod);

   if (!sample->explicit_lod) {
      nir_def *size[3];

      for (unsigned i = 0; i < sample->coord->num_components; i++)
         size[i] = tsr_texture_param(b, sample, size[i]);

      nir_def *scale = nir_vec(b, size, sample->coord->num_components);
      nir_def *dx = nir_fmul(b, nir_ddx(b, sample->coord), scale);
      nir_def *dy = nir_fmul(b, nir_ddy(b, sample->coord), scale);
      nir_def *squared = nir_fmax(b, nir_fdot(b, dx, dx), nir_fdot(b, dy, dy));

      lod = nir_fadd(b, lod, nir_fmul_imm(b, nir_flog2(b, squared), 0.5));
   }

   return nir_fclamp(b, lod, tsr_texture_param(b, sample, min_lod),
                     tsr_texture_param(b, sample, max_lod));
}

/* `index` is a float, or NULL for level 0. */
static nir_def *
level_size(nir_builder *b, const struct tsr_sample *sample, unsigned axis, nir_def *index)
{
   nir_def *size = tsr_texture_param(b, sample, size[axis]);

   if (!index)
      return size;

   size = nir_ffloor(b, nir_fmul(b, size, nir_fexp2(b, nir_fneg(b, index))));
   return nir_fmax(b, size, nir_imm_float(b, 1.0));
}

static struct axis
locate(nir_builder *b, const struct tsr_sample *sample, unsigned axis, nir_def *size,
       nir_def *linear)
{
   const enum pipe_tex_wrap wraps[] = {sample->key.wrap_s, sample->key.wrap_t, sample->key.wrap_r};
   const enum pipe_tex_wrap wrap = wraps[axis];
   const bool clamps = wrap == PIPE_TEX_WRAP_CLAMP;
   nir_def *position = nir_fmul(b, nir_channel(b, sample->coord, axis), size);

   if (sample->offset)
      position = nir_fadd(b, position, nir_channel(b, sample->offset, axis));
   if (clamps)
      position = nir_fclamp(b, position, nir_imm_float(b, 0.0), size);

   nir_def *centre = nir_fadd_imm(b, nir_ffloor(b, position), 0.5);

   if (clamps)
      centre = nir_fmin(b, centre, nir_fadd_imm(b, size, -0.5));

   return (struct axis){wrap, size, nir_bcsel(b, linear, position, centre)};
}

/* Gives the border the weight of the texels that lie outside the image along these axes. */
static nir_def *
add_border(nir_builder *b, const struct level *level, unsigned axes, nir_def *texel)
{
   nir_def *inside = NULL, *border[4];

   u_foreach_bit (i, axes & nir_component_mask(level->sample.coord->num_components)) {
      const struct axis *axis = &level->axes[i];

      if (tsr_wrap_has_border(axis->wrap)) {
         nir_def *margin = nir_fmin(b, axis->position, nir_fsub(b, axis->size, axis->position));
         nir_def *share = nir_fsat(b, nir_fadd_imm(b, margin, 0.5));

         inside = inside ? nir_fmul(b, inside, share) : share;
      }
   }

   if (!inside)
      return texel;

   for (unsigned c = 0; c < 4; c++)
      border[c] = tsr_texture_param(b, &level->sample, border.ui[c]);

   if (level->sample.key.integer_format)
      return nir_bcsel(b, nir_fgt_imm(b, inside, 0.5), texel, nir_vec(b, border, 4));

   /* In this form a weight of 0 or 1 is exact, as a comparison needs. */
   return nir_fadd(b, nir_fmul(b, texel, inside),
                   nir_fmul(b, nir_vec(b, border, 4), nir_fsub_imm(b, 1.0, inside)));
}

/* Moves the axis to the centre of the first texel that the filter reads. Returns the next one's weight. */
static nir_def *
first_texel(nir_builder *b, struct axis *axis)
{
   nir_def *start = nir_fadd_imm(b, axis->position, -0.5);

   axis->position = nir_fadd_imm(b, nir_ffloor(b, start), 0.5);
   return nir_ffract(b, start);
}

/* Samples where the axes are, which need not be where the coordinates were. */
static nir_def *
sample_at_axes(nir_builder *b, const struct level *level)
{
   struct tsr_sample tap = level->sample;
   nir_def *coord[3];

   for (unsigned i = 0; i < tap.coord->num_components; i++)
      coord[i] = nir_fdiv(b, level->axes[i].position, level->axes[i].size);
   tap.coord = nir_vec(b, coord, tap.coord->num_components);

   return add_border(b, level, 0x3, tsr_nir_sample_layer(b, &tap));
}

static nir_def *
compare_texel(nir_builder *b, const struct level *level)
{
   const struct tsr_sampler_key key = level->sample.key;
   nir_def *reference = level->sample.reference, *texel = sample_at_axes(b, level), *channels[4];

   if (!reference || !key.compare || !key.channels)
      return texel;

   nir_def *depth = nir_channel(b, texel, ffs(key.channels) - 1);
   nir_def *passes =
      nir_b2f32(b, nir_compare_func(b, key.compare_func, nir_fsat(b, reference), depth));

   for (unsigned c = 0; c < 4; c++)
      channels[c] = key.channels & BITFIELD_BIT(c) ? passes : nir_channel(b, texel, c);
   return nir_vec(b, channels, 4);
}

/* Filters a slice's texels, or their comparisons. The unit does the wrapping of each. */
static nir_def *
filter_texels(nir_builder *b, struct level level)
{
   if (!level.may_be_linear)
      return compare_texel(b, &level);

   const unsigned axes = MIN2(level.sample.coord->num_components, 2);
   nir_def *weights[2], *results[4];

   for (unsigned i = 0; i < axes; i++)
      weights[i] = first_texel(b, &level.axes[i]);

   for (unsigned corner = 0; corner < 1u << axes; corner++) {
      struct level tap = level;

      u_foreach_bit (i, corner)
         tap.axes[i].position = nir_fadd_imm(b, tap.axes[i].position, 1.0);
      results[corner] = compare_texel(b, &tap);
   }

   nir_def *top = mix(b, results[0], results[1], weights[0]);

   return axes == 1 ? top : mix(b, top, mix(b, results[2], results[3], weights[0]), weights[1]);
}

/* The slice that holds the texel whose centre the axis is at. */
static nir_def *
wrap_slice(nir_builder *b, const struct axis *axis)
{
   nir_def *centre = axis->position;

   if (axis->wrap == PIPE_TEX_WRAP_REPEAT) {
      centre = nir_fmod(b, centre, axis->size);
   } else if (axis->wrap == PIPE_TEX_WRAP_MIRROR_REPEAT) {
      nir_def *period = nir_fmul_imm(b, axis->size, 2.0);

      centre = nir_fmod(b, centre, period);
      centre = nir_fmin(b, centre, nir_fsub(b, period, centre));
   }

   /* In every mode, so that no coordinate can reach beyond the texture. */
   centre = nir_fclamp(b, centre, nir_imm_float(b, 0.0), nir_fadd_imm(b, axis->size, -0.5));
   return nir_u2u32(b, nir_f2u16(b, centre));
}

static nir_def *
filter_slice(nir_builder *b, struct level level)
{
   if (level.sample.coord->num_components == 3)
      level.sample.layer = wrap_slice(b, &level.axes[2]);

   if (level.sample.key.unfiltered)
      return filter_texels(b, level);
   if (level.sample.offset)
      return sample_at_axes(b, &level);

   return add_border(b, &level, 0x3, tsr_nir_sample_layer(b, &level.sample));
}

static nir_def *
filter_volume(nir_builder *b, const struct level *level)
{
   struct level slice = *level;

   if (!level->may_be_linear)
      return filter_slice(b, slice);

   nir_def *weight = first_texel(b, &slice.axes[2]), *near = filter_slice(b, slice);

   slice.axes[2].position = nir_fadd_imm(b, slice.axes[2].position, 1.0);
   return mix(b, near, filter_slice(b, slice), weight);
}

static nir_def *
filter_level(nir_builder *b, const struct tsr_sample *sample, nir_def *index, nir_def *minifies)
{
   const struct tsr_sampler_key key = sample->key;
   struct level level = {.sample = *sample, .may_be_linear = key.min_linear || key.mag_linear};
   nir_def *linear =
      nir_bcsel(b, minifies, nir_imm_bool(b, key.min_linear), nir_imm_bool(b, key.mag_linear));

   for (unsigned i = 0; i < sample->coord->num_components; i++)
      level.axes[i] = locate(b, sample, i, level_size(b, sample, i, index), linear);

   level.sample.explicit_lod = true;
   level.sample.lod = index;
   if (key.min_linear != key.mag_linear) {
      nir_def *above = nir_fmul_imm(b, nir_b2f32(b, minifies), MINIFYING);

      level.sample.lod = index ? nir_fadd(b, index, above) : above;
   }

   if (sample->coord->num_components < 3)
      return filter_slice(b, level);

   return add_border(b, &level, 0x4, filter_volume(b, &level));
}

nir_def *
tsr_nir_filter(nir_builder *b, const struct tsr_sample *sample)
{
   const struct tsr_sampler_key key = sample->key;

   /* Where minification would look sharper than magnification, OpenGL 2 starts it half a level later. */
   const bool late = key.mag_linear && !key.min_linear && key.mip_filter != PIPE_TEX_MIPFILTER_NONE;
   nir_def *lod = level_of_detail(b, sample), *minifies = nir_fgt_imm(b, lod, late ? 0.5 : 0.0);

   if (late)
      lod = nir_bcsel(b, minifies, lod, nir_imm_float(b, 0.0));

   if (key.mip_filter == PIPE_TEX_MIPFILTER_NONE)
      return filter_level(b, sample, NULL, minifies);

   nir_def *last = tsr_texture_param(b, sample, last_level);

   lod = nir_fmin(b, lod, last);
   if (key.mip_filter == PIPE_TEX_MIPFILTER_NEAREST)
      return filter_level(b, sample, nir_fceil(b, nir_fadd_imm(b, lod, -0.5)), minifies);

   nir_def *index = nir_ffloor(b, lod), *fine = filter_level(b, sample, index, minifies);
   nir_def *next = nir_fmin(b, nir_fadd_imm(b, index, 1.0), last);

   return mix(b, fine, filter_level(b, sample, next, minifies), nir_ffract(b, lod));
}

nir_def *
tsr_nir_fetch_texel(nir_builder *b, const struct tsr_sample *sample)
{
   struct level level = {.sample = *sample};

   /* A level before the first would have slices beyond the texture. */
   level.sample.lod = sample->lod ? nir_fmax(b, sample->lod, nir_imm_float(b, 0.0)) : NULL;
   level.sample.explicit_lod = true;
   level.sample.key.unfiltered = true;

   for (unsigned i = 0; i < sample->coord->num_components; i++) {
      level.axes[i] = (struct axis){
         .wrap = PIPE_TEX_WRAP_CLAMP_TO_EDGE,
         .size = level_size(b, sample, i, level.sample.lod),
         .position = nir_fadd_imm(b, nir_channel(b, sample->coord, i), 0.5),
      };
   }
   return filter_slice(b, level);
}
