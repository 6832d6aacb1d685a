/* SPDX-License-Identifier: MIT */
/*
 * SPIR-V, for OpenGL or for Vulkan. Loose uniforms, uniform blocks and push
 * constants follow each other in constant buffer 0. A sampler's binding is its
 * texture, and inputs and outputs meet by their locations.
 */

#include "compiler/nir/nir_builder.h"
#include "compiler/spirv/nir_spirv.h"
#include "compiler/spirv/spirv_info.h"

#include "cc.h"

#define HEADER_WORDS 5

static void
note_error(void *data, enum nir_spirv_debug_level level, UNUSED size_t offset, const char *message)
{
   if (level == NIR_SPIRV_DEBUG_LEVEL_ERROR)
      cc_fail(data, "%s", message);
}

static nir_shader *
translate(struct cc_program *program, const struct cc_source *source, gl_shader_stage stage,
          const char *entry)
{
   static const struct spirv_capabilities capabilities = {
      .Matrix = true, .Shader = true, .DerivativeControl = true, .Sampled1D = true};
   const struct spirv_to_nir_options options = {
      .environment = NIR_SPIRV_OPENGL,
      .capabilities = &capabilities,
      .ubo_addr_format = nir_address_format_32bit_offset,
      .ssbo_addr_format = nir_address_format_32bit_index_offset,
      .push_const_addr_format = nir_address_format_32bit_offset,
      .debug = {note_error, program},
      .skip_os_break_in_debug_build = true,
   };

   return spirv_to_nir(source->bytes, source->size / 4, NULL, 0, stage, entry, &options,
                       &tsr_nir_options);
}

static void
inline_functions(nir_shader *nir)
{
   NIR_PASS(_, nir, nir_lower_variable_initializers, nir_var_function_temp);
   NIR_PASS(_, nir, nir_lower_returns);
   NIR_PASS(_, nir, nir_inline_functions);
   nir_remove_non_entrypoints(nir);
   NIR_PASS(_, nir, nir_copy_prop);
   NIR_PASS(_, nir, nir_opt_deref);
   NIR_PASS(_, nir, nir_lower_variable_initializers, nir_var_all);
   NIR_PASS(_, nir, nir_split_var_copies);
   NIR_PASS(_, nir, nir_split_per_member_structs);
   NIR_PASS(_, nir, nir_lower_var_copies);
   NIR_PASS(_, nir, nir_opt_dce);
   NIR_PASS(_, nir, nir_remove_dead_variables, nir_var_shader_out | nir_var_system_value, NULL);
}

/* To tsr_compile(), DontFlatten would mean that the first side hardly ever runs. */
static void
drop_dont_flatten(nir_shader *nir)
{
   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      nir_if *nif = nir_block_get_following_if(block);

      if (nif && nif->control == nir_selection_control_dont_flatten)
         nif->control = nir_selection_control_none;
   }
}

/* tsr_compile() keeps push constants for the driver's own values. */
static bool
move_to_buffer(nir_builder *b, nir_intrinsic_instr *load, UNUSED void *data)
{
   if (load->intrinsic != nir_intrinsic_load_push_constant)
      return false;

   b->cursor = nir_before_instr(&load->instr);
   nir_def_replace(&load->def, nir_load_ubo(b, load->num_components, load->def.bit_size,
                                            nir_imm_int(b, 0), load->src[0].ssa, .align_mul = 4,
                                            .range = 16 * b->shader->num_uniforms));
   return true;
}

static void
lower_blocks(struct cc_program *program, nir_shader *nir)
{
   nir_foreach_variable_with_modes (block, nir, nir_var_mem_ubo)
      block->data.mode = nir_var_mem_push_const;
   nir_fixup_deref_modes(nir);

   unsigned size = cc_lower_uniforms(program, nir);

   nir_foreach_variable_with_modes (block, nir, nir_var_mem_push_const) {
      const unsigned bytes = glsl_get_explicit_size(block->type, false);

      size = align(size, 16);
      cc_note_uniform(program, nir, glsl_get_type_name(block->type), size, bytes);
      block->data.driver_location = size;
      size += bytes;
   }

   nir->info.num_ubos = 1;
   nir->info.first_ubo_is_default_ubo = true;
   nir->num_uniforms = DIV_ROUND_UP(size, 16);
   NIR_PASS(_, nir, nir_lower_explicit_io, nir_var_mem_push_const, nir_address_format_32bit_offset);
   NIR_PASS(_, nir, nir_shader_intrinsics_pass, move_to_buffer, nir_metadata_control_flow, NULL);
}

/* Returns NULL, or what the hardware has no place for. */
static const char *
find_unsupported(nir_shader *nir)
{
   nir_shader_gather_info(nir, nir_shader_get_entrypoint(nir));
   if ((nir->info.bit_sizes_float | nir->info.bit_sizes_int) & (8 | 16 | 64))
      return "a number that does not have 32 bits";

   nir_foreach_variable_in_shader (variable, nir) {
      const bool attribute =
         nir->info.stage == MESA_SHADER_VERTEX && variable->data.mode == nir_var_shader_in;
      const struct glsl_type *element = glsl_without_array(variable->type);
      const int location = variable->data.location;

      if (variable->data.mode & (nir_var_mem_ssbo | nir_var_image))
         return "a storage buffer or image";
      if (variable->data.mode == nir_var_mem_ubo && element != variable->type)
         return "an array of uniform blocks";
      if (glsl_type_is_bare_sampler(element) || glsl_type_is_texture(element))
         return "a sampler apart from its texture";
      if (glsl_type_is_sampler(element) &&
          variable->data.binding + glsl_type_get_sampler_count(variable->type) > TSR_MAX_TEXTURES)
         return "a sampler's binding above 15";
      if (!(variable->data.mode & (nir_var_shader_in | nir_var_shader_out)))
         continue;

      const int end = location + (int)glsl_count_attribute_slots(variable->type, attribute);

      if (end > (attribute ? VERT_ATTRIB_GENERIC0 : VARYING_SLOT_VAR0) + TSR_MAX_ATTRIBUTES)
         return "a location above 15";
   }
   return NULL;
}

static bool
load_entry_point(struct cc_program *program, const struct cc_source *source,
                 SpvExecutionModel model, const char *entry)
{
   const struct nir_lower_sysvals_to_varyings_options varyings = {.point_coord = true};
   const bool vertex = model == SpvExecutionModelVertex;
   nir_shader **slot = vertex ? &program->vertex : &program->fragment;

   if (!vertex && model != SpvExecutionModelFragment)
      return cc_fail(program, "%s is neither a vertex nor a fragment shader", entry);
   if (*slot)
      return cc_fail(program, "there are two %s shaders", vertex ? "vertex" : "fragment");

   nir_shader *nir =
      translate(program, source, vertex ? MESA_SHADER_VERTEX : MESA_SHADER_FRAGMENT, entry);

   if (!nir)
      return cc_fail(program, "it is not valid SPIR-V:\n%s", program->error ?: "");

   ralloc_steal(program, nir);
   nir->info.name = _mesa_shader_stage_to_string(nir->info.stage);
   inline_functions(nir);
   if (find_unsupported(nir))
      return cc_fail(program, "it has %s, which is not supported", find_unsupported(nir));

   drop_dont_flatten(nir);
   NIR_PASS(_, nir, nir_lower_continue_constructs);
   NIR_PASS(_, nir, nir_lower_sysvals_to_varyings, &varyings);
   NIR_PASS(_, nir, nir_lower_samplers);
   lower_blocks(program, nir);

   nir_foreach_shader_in_variable (input, nir)
      input->data.driver_location = vertex ? input->data.location - VERT_ATTRIB_GENERIC0 : 0;
   *slot = nir;
   return true;
}

bool
cc_load_spirv(struct cc_program *program, const struct cc_source *source)
{
   const uint32_t *words = source->bytes;
   const size_t count = source->size / 4;
   bool found = false;

   if (source->size % 4 || count <= HEADER_WORDS || words[0] != SpvMagicNumber)
      return cc_fail(program, "it is not little-endian SPIR-V");

   /* Mesa trusts a module to be valid, so at least make sure that it is whole. */
   for (size_t i = HEADER_WORDS; i < count; i += words[i] >> SpvWordCountShift) {
      if (words[i] >> SpvWordCountShift == 0 || words[i] >> SpvWordCountShift > count - i)
         return cc_fail(program, "the instruction at byte %zu is cut short", 4 * i);
   }
   if (words[count - 1] != (1u << SpvWordCountShift | SpvOpFunctionEnd))
      return cc_fail(program, "its last function is cut short");

   for (size_t i = HEADER_WORDS; i < count; i += words[i] >> SpvWordCountShift) {
      if ((words[i] & SpvOpCodeMask) != SpvOpEntryPoint || words[i] >> SpvWordCountShift < 4)
         continue;
      if (!load_entry_point(program, source, words[i + 1], (const char *)&words[i + 3]))
         return false;
      found = true;
   }
   return found || cc_fail(program, "it has no entry point");
}
