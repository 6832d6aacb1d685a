/* SPDX-License-Identifier: MIT */
/* What the driver does around the compiler: laying out uniforms, and choosing a variant. */

#include "compiler/nir/nir_builder.h"

#include "cc.h"

bool
cc_fail(struct cc_program *program, const char *format, ...)
{
   va_list arguments;

   va_start(arguments, format);
   program->error = ralloc_vasprintf(program, format, arguments);
   va_end(arguments);
   return false;
}

void
cc_note_uniform(struct cc_program *program, const nir_shader *nir, const char *name,
                unsigned offset, unsigned size)
{
   program->layout =
      ralloc_asprintf(program, "%s; %s user words %u to %u: %s\n", program->layout ?: "",
                      _mesa_shader_stage_to_string(nir->info.stage), offset / 4,
                      (offset + size) / 4 - 1, name ?: "unnamed");
}

static int
count_words(const struct glsl_type *type, bool bindless)
{
   return (int)glsl_count_dword_slots(type, bindless);
}

unsigned
cc_lower_uniforms(struct cc_program *program, nir_shader *nir)
{
   unsigned words = 0;

   nir_foreach_uniform_variable (variable, nir) {
      const unsigned count = count_words(variable->type, false);

      if (count)
         cc_note_uniform(program, nir, variable->name, 4 * words, 4 * count);
      variable->data.driver_location = words;
      words += count;
   }

   nir->num_uniforms = DIV_ROUND_UP(words, 4);
   NIR_PASS(_, nir, nir_lower_io, nir_var_uniform, count_words, 0);
   NIR_PASS(_, nir, nir_lower_uniforms_to_ubo, true, false);
   return 4 * words;
}

static bool
note_attribute(UNUSED nir_builder *b, nir_intrinsic_instr *load, void *data)
{
   static const enum pipe_format floats[] = {PIPE_FORMAT_R32_FLOAT, PIPE_FORMAT_R32G32_FLOAT,
                                             PIPE_FORMAT_R32G32B32_FLOAT,
                                             PIPE_FORMAT_R32G32B32A32_FLOAT};
   struct tsr_geometry_key *key = data;

   if (load->intrinsic == nir_intrinsic_load_input) {
      const unsigned index = nir_intrinsic_base(load);
      const enum pipe_format format =
         floats[nir_intrinsic_component(load) + load->num_components - 1];

      key->attributes[index].format = MAX2(key->attributes[index].format, format);
      key->attributes[index].aligned = true;
   }
   return false;
}

/* A fragment shader that reads every varying, so that a vertex shader alone keeps its outputs. */
static nir_shader *
create_reader(const nir_shader *vs)
{
   nir_builder b = nir_builder_init_simple_shader(MESA_SHADER_FRAGMENT, vs->options, "reader");
   nir_def *sum = nir_imm_vec4(&b, 0, 0, 0, 0);

   nir_foreach_shader_out_variable (output, vs) {
      const int first = output->data.location;

      if (!nir_slot_is_varying(first, MESA_SHADER_FRAGMENT) ||
          nir_slot_is_sysval_output(first, MESA_SHADER_FRAGMENT))
         continue;

      for (unsigned i = 0; i < glsl_count_attribute_slots(output->type, false); i++) {
         nir_variable *input = nir_get_variable_with_location(b.shader, nir_var_shader_in,
                                                              first + i, glsl_vec4_type());

         sum = nir_fadd(&b, sum, nir_load_var(&b, input));
      }
   }

   nir_variable *colour = nir_create_variable_with_location(b.shader, nir_var_shader_out,
                                                            FRAG_RESULT_COLOR, glsl_vec4_type());

   nir_store_var(&b, colour, sum, 0xf);
   return b.shader;
}

/* Keys for bilinear textures without mipmaps, and for integers of four bytes. */
static bool
note_sampler(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
   if (instr->type != nir_instr_type_tex)
      return false;

   const nir_tex_instr *tex = nir_instr_as_tex(instr);

   if (tex->op == nir_texop_txs || tex->texture_index >= TSR_MAX_TEXTURES)
      return false;

   struct tsr_sampler_key *key = (struct tsr_sampler_key *)data + tex->texture_index;
   const nir_alu_type type = nir_alu_type_get_base_type(tex->dest_type);

   key->unfiltered |= tex->is_shadow || tex->op == nir_texop_txf;
   key->in_shader |= key->unfiltered || tex->sampler_dim == GLSL_SAMPLER_DIM_3D ||
                     nir_tex_instr_src_index(tex, nir_tex_src_offset) >= 0;
   key->min_linear = key->mag_linear = type == nir_type_float;
   key->mip_filter = PIPE_TEX_MIPFILTER_NONE;

   if (tex->is_shadow) {
      key->compare = true;
      key->compare_func = PIPE_FUNC_LEQUAL;
      key->channels = PIPE_MASK_R | PIPE_MASK_G | PIPE_MASK_B;
   } else if (type != nir_type_float) {
      key->integer_format =
         type == nir_type_int ? PIPE_FORMAT_R8G8B8A8_SINT : PIPE_FORMAT_R8G8B8A8_UINT;
      for (unsigned c = 0; c < 4; c++)
         key->swizzle |= (PIPE_SWIZZLE_X + c) << TSR_SWIZZLE_BITS * c;
   }
   return false;
}

static void
lower_samplers(nir_shader *nir)
{
   struct tsr_sampler_key keys[TSR_MAX_TEXTURES] = {0};
   bool needs_code = false;

   nir_shader_instructions_pass(nir, note_sampler, nir_metadata_all, keys);
   for (unsigned i = 0; i < TSR_MAX_TEXTURES; i++)
      needs_code |= keys[i].in_shader || keys[i].integer_format;
   if (needs_code)
      tsr_nir_lower_samplers(nir, keys);
}

static bool
compile(struct cc_program *program, struct tsr_pipeline *pipeline, nir_shader *nir,
        struct tsr_binary *binary)
{
   const char *error = tsr_pipeline_compile(pipeline, nir, binary);

   return !error || cc_fail(program, "the %s shader cannot run, because %s",
                            _mesa_shader_stage_to_string(nir->info.stage), error);
}

bool
cc_compile(struct cc_program *program, struct tsr_pipeline *pipeline, struct tsr_geometry_key key,
           struct cc_variant *variant)
{
   const struct tsr_fragment_key fragment_key = tsr_plain_fragment_key();
   nir_shader *fs = program->fragment ?: create_reader(program->vertex);
   struct tsr_pipeline silent = {0};
   struct tsr_varyings varyings;

   memset(variant, 0, sizeof(*variant));
   ralloc_steal(program, fs);
   tsr_pipeline_preprocess(program->fragment ? pipeline : &silent, fs);
   fs = nir_shader_clone(program, fs);
   lower_samplers(fs);
   tsr_nir_lower_fragment(fs, &fragment_key, &varyings);
   tsr_observe(pipeline, "tsr_nir_lower_fragment", false);

   if (program->fragment && !compile(program, pipeline, fs, &variant->fragment))
      return false;
   if (!program->vertex)
      return true;

   tsr_pipeline_preprocess(pipeline, program->vertex);
   nir_shader_intrinsics_pass(program->vertex, note_attribute, nir_metadata_all, &key);
   lower_samplers(program->vertex);

   nir_shader *geometry =
      tsr_nir_build_geometry(program->vertex, &key, &varyings, &variant->record_units);

   tsr_observe(pipeline, "tsr_nir_build_geometry", false);
   ralloc_steal(program, geometry);
   return compile(program, pipeline, geometry, &variant->geometry);
}
