// SPDX-License-Identifier: MIT
/*
 * Turns a fragment shader's inputs into arithmetic on its primitive's record
 * (see tsr_record.h), and its outputs into the sources of `end`. The inputs
 * that are still used decide the record's layout.
 */

#include "tsr_record.h"

#include "compiler/nir/nir_format_convert.h"

struct lowering {
   const struct tsr_fragment_key *key;
   struct tsr_varyings *varyings;
   unsigned spare_word; /* the free half of a pair, or 0 */

   nir_def *offset[2]; /* of the pixel from the polygon's first vertex */
   nir_def *scaled[2]; /* that times w */
   nir_def *q;
   nir_def *colour[4], *depth;
};

static unsigned
allocate_pair(struct lowering *l)
{
   l->varyings->words += 2;
   return l->varyings->words - 2;
}

static unsigned
allocate_word(struct lowering *l)
{
   unsigned word = l->spare_word ?: allocate_pair(l);

   l->spare_word = l->spare_word ? 0 : word + 1;
   return word;
}

static nir_def *
coefficient(nir_builder *b, unsigned word)
{
   return nir_load_coefficient_tsr(b, .base = word);
}

static nir_def *
plane_at_pixel(nir_builder *b, const struct lowering *l, unsigned origin, unsigned dx, unsigned dy)
{
   nir_def *row = tsr_nir_mad(b, l->offset[0], coefficient(b, dx), coefficient(b, origin));

   return tsr_nir_mad(b, l->offset[1], coefficient(b, dy), row);
}

/* Whatever of this the shader does not use is dead code. */
static void
build_prologue(nir_builder *b, struct lowering *l)
{
   nir_def *centre = nir_load_pixel_centre_tsr(b);

   b->exact = true;
   for (unsigned i = 0; i < 2; i++)
      l->offset[i] = nir_fsub(b, nir_channel(b, centre, i), coefficient(b, i));
   l->q = plane_at_pixel(b, l, TSR_Q_WORD, TSR_DQDX_WORD, TSR_DQDY_WORD);

   nir_def *w = nir_frcp(b, l->q);

   for (unsigned i = 0; i < 2; i++)
      l->scaled[i] = nir_fmul(b, l->offset[i], w);
}

static enum tsr_interpolation
interpolation_of(const struct lowering *l, const nir_intrinsic_instr *load)
{
   if (load->intrinsic == nir_intrinsic_load_input)
      return TSR_FLAT;

   const enum glsl_interp_mode mode = nir_intrinsic_interp_mode(nir_src_as_intrinsic(load->src[0]));
   const bool colour = BITFIELD64_BIT(nir_intrinsic_io_semantics(load).location) &
                       (VARYING_BIT_COL0 | VARYING_BIT_COL1 | VARYING_BIT_BFC0 | VARYING_BIT_BFC1);

   if (mode == INTERP_MODE_NOPERSPECTIVE)
      return TSR_NO_PERSPECTIVE;
   return l->key->flatshade && mode == INTERP_MODE_NONE && colour ? TSR_FLAT : TSR_SMOOTH;
}

static const struct tsr_varying *
find_varying(struct lowering *l, struct tsr_varying want)
{
   struct tsr_varyings *varyings = l->varyings;

   for (unsigned i = 0; i < varyings->count; i++) {
      const struct tsr_varying *have = &varyings->components[i];

      if (have->slot == want.slot && have->component == want.component &&
          have->interpolation == want.interpolation)
         return have;
   }

   /* Only a program that is lit on both sides, yet writes no back colours, can have more. */
   if (varyings->count == TSR_MAX_VARYING_COMPONENTS)
      return &varyings->components[0];

   want.word = want.interpolation == TSR_FLAT ? allocate_word(l) : allocate_pair(l);
   want.y_word = want.interpolation == TSR_FLAT ? 0 : allocate_word(l);

   varyings->components[varyings->count] = want;
   return &varyings->components[varyings->count++];
}

static nir_def *
load_varying(nir_builder *b, struct lowering *l, nir_intrinsic_instr *load, unsigned channel)
{
   struct tsr_varying want = {
      .slot =
         nir_intrinsic_io_semantics(load).location + nir_src_as_uint(*nir_get_io_offset_src(load)),
      .component = nir_intrinsic_component(load) + channel,
      .interpolation = interpolation_of(l, load),
   };

   if (tsr_is_sprite_coord(want.slot, l->key->sprite_coord_enable))
      want.slot = VARYING_SLOT_PNTC;
   if (want.slot == VARYING_SLOT_PNTC && want.component >= 2)
      return nir_imm_float(b, want.component == 3 ? 1.0 : 0.0);

   const struct tsr_varying *varying = find_varying(l, want);
   nir_def *first = coefficient(b, varying->word);

   if (varying->interpolation == TSR_FLAT)
      return first;

   nir_def *row = tsr_nir_mad(b, l->scaled[0], first, coefficient(b, varying->word + 1));
   nir_def *value = tsr_nir_mad(b, l->scaled[1], coefficient(b, varying->y_word), row);

   return varying->interpolation == TSR_NO_PERSPECTIVE ? nir_fmul(b, value, l->q) : value;
}

static nir_def *
frag_coord(nir_builder *b, const struct lowering *l)
{
   nir_def *xy = nir_fadd_imm(b, nir_load_pixel_centre_tsr(b), -TSR_PIXEL_BIAS);
   nir_def *z = plane_at_pixel(b, l, TSR_RECORD_Z_WORD, TSR_RECORD_DZDX_WORD, TSR_RECORD_DZDY_WORD);

   return nir_vec4(b, nir_channel(b, xy, 0), nir_channel(b, xy, 1), z, l->q);
}

static void
take_output(nir_builder *b, struct lowering *l, nir_intrinsic_instr *store)
{
   nir_io_semantics io = nir_intrinsic_io_semantics(store);
   nir_def *value = store->src[0].ssa;

   if (io.location == FRAG_RESULT_DEPTH) {
      l->depth = value;
   } else if (io.location == FRAG_RESULT_COLOR || io.location == FRAG_RESULT_DATA0) {
      u_foreach_bit (i, nir_intrinsic_write_mask(store))
         l->colour[nir_intrinsic_component(store) + i] = nir_channel(b, value, i);
   }
   nir_instr_remove(&store->instr);
}

static bool
lower_output(nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
   if (intr->intrinsic != nir_intrinsic_store_output)
      return false;

   b->cursor = nir_before_instr(&intr->instr);
   take_output(b, data, intr);
   return true;
}

/* The nearest integer to z * (2^24 - 1), as clears and planes have it. That product is too long for a float. */
static nir_def *
round_depth(nir_builder *b, nir_def *z)
{
   const bool exact = b->exact;

   b->exact = true;

   nir_def *scaled = nir_fmul_imm(b, z, 0x1p24);
   nir_def *carry = nir_ffloor(b, nir_fadd_imm(b, nir_fsub(b, nir_ffract(b, scaled), z), 0.5));
   nir_def *depth = nir_f2u32(b, nir_fadd(b, nir_ffloor(b, scaled), carry));

   b->exact = exact;
   return depth;
}

/* Rounds to so many bits, and repeats them to fill a byte. */
static nir_def *
round_to_bits(nir_builder *b, nir_def *value, unsigned bits)
{
   nir_def *scaled = nir_fmul_imm(b, nir_fsat(b, value), BITFIELD_MASK(bits));
   nir_def *step = nir_ffloor(b, nir_fadd_imm(b, scaled, 0.5));
   const double repeat = ldexp(BITFIELD_BIT(bits) + 1, 8 - 2 * (int)bits);

   return nir_fmul_imm(b, nir_ffloor(b, nir_fmul_imm(b, step, repeat)), 1.0 / 255);
}

static nir_def *
pack_integers(nir_builder *b, const struct lowering *l)
{
   nir_def *channels[4];

   for (unsigned i = 0; i < 4; i++)
      channels[i] = l->colour[i] ?: nir_imm_int(b, 0);

   return nir_channel(b, nir_format_pack_rgba(b, l->key->integer_format, nir_vec(b, channels, 4)),
                      l->key->plane);
}

static nir_def *
pack_colour(nir_builder *b, const struct lowering *l)
{
   nir_def *bytes[4];

   for (unsigned i = 0; i < 4; i++) {
      unsigned swizzle = l->key->swizzle[i];

      if (swizzle <= PIPE_SWIZZLE_W && l->colour[swizzle])
         bytes[i] = l->colour[swizzle];
      else
         bytes[i] = nir_imm_float(b, swizzle == PIPE_SWIZZLE_1 ? 1.0 : 0.0);

      if (l->key->round_to_565 && i < 3)
         bytes[i] = round_to_bits(b, bytes[i], i == 1 ? 6 : 5);
   }
   return nir_pack_unorm_4x8(b, nir_vec(b, bytes, 4));
}

static void
build_end(nir_builder *b, struct lowering *l)
{
   nir_def *alpha = tsr_nir_lower_raster(b, l->key, l->colour[3]);

   /* Coverage does not scale an integer. */
   if (!l->key->integer_format)
      l->colour[3] = alpha;

   nir_def *depth = l->depth ? round_depth(b, nir_fsat(b, l->depth)) : nir_imm_int(b, 0);

   nir_end_tsr(b, l->key->integer_format ? pack_integers(b, l) : pack_colour(b, l), depth);
}

static bool
lower_input(nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
   struct lowering *l = data;
   nir_def *value, *channels[4];

   b->cursor = nir_before_instr(&intr->instr);
   b->exact = true;

   switch (intr->intrinsic) {
   case nir_intrinsic_load_input:
   case nir_intrinsic_load_interpolated_input: {
      nir_component_mask_t read = nir_def_components_read(&intr->def);

      for (unsigned i = 0; i < intr->num_components; i++)
         channels[i] = read & BITFIELD_BIT(i) ? load_varying(b, l, intr, i) : nir_undef(b, 1, 32);
      value = nir_vec(b, channels, intr->num_components);
      break;
   }
   case nir_intrinsic_load_frag_coord:
      value = frag_coord(b, l);
      break;
   case nir_intrinsic_load_front_face:
      value = nir_iand_imm(b, coefficient(b, TSR_RECORD_BACK_WORD), TSR_RECORD_BACK_MASK);
      value = nir_ieq_imm(b, value, 0);
      break;
   default:
      return false;
   }

   nir_def_replace(&intr->def, value);
   return true;
}

static bool
needs_q(const struct lowering *l, nir_function_impl *impl)
{
   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         if (instr->type != nir_instr_type_intrinsic)
            continue;

         nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);

         if (intr->intrinsic == nir_intrinsic_load_interpolated_input &&
             interpolation_of(l, intr) != TSR_FLAT)
            return true;
         if (intr->intrinsic == nir_intrinsic_load_frag_coord &&
             (nir_def_components_read(&intr->def) & BITFIELD_BIT(3)))
            return true;
      }
   }
   return false;
}

void
tsr_nir_lower_fragment(nir_shader *nir, const struct tsr_fragment_key *key,
                       struct tsr_varyings *varyings)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct lowering l = {.key = key, .varyings = varyings};

   /* Outputs go first: a channel that is not stored needs no varyings. */
   nir_shader_intrinsics_pass(nir, lower_output, nir_metadata_control_flow, &l);

   nir_builder b = nir_builder_at(nir_after_impl(impl));

   build_end(&b, &l);
   nir_metadata_preserve(impl, nir_metadata_control_flow);
   NIR_PASS(_, nir, nir_copy_prop);
   NIR_PASS(_, nir, nir_opt_dce);

   memset(varyings, 0, sizeof(*varyings));
   varyings->has_q = needs_q(&l, impl);
   varyings->words = TSR_RECORD_HEAD_WORDS;
   if (varyings->has_q) {
      l.spare_word = TSR_DQDY_WORD + 1;
      varyings->words = l.spare_word + 1;
   }

   b.cursor = nir_before_impl(impl);
   build_prologue(&b, &l);
   nir_metadata_preserve(impl, nir_metadata_control_flow);
   NIR_PASS(_, nir, nir_shader_intrinsics_pass, lower_input, nir_metadata_control_flow, &l);
   NIR_PASS(_, nir, nir_opt_dce);
}
