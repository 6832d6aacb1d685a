/* SPDX-License-Identifier: MIT */
/* The order of the NIR passes, and the options that steer them. */

#include "tsr_nir.h"

/* An if with at most this many operations becomes selects. Its masks alone would cost three. */
#define FLATTEN_LIMIT 8

const nir_shader_compiler_options tsr_nir_options = {
   /* fmad rounds twice, so the back end fuses it with no regard to `exact`. */
   .lower_ffma16 = true,
   .lower_ffma32 = true,
   .lower_ffma64 = true,

   .lower_fdiv = true,
   .lower_fdph = true,
   .lower_fisnormal = true,
   .lower_flrp16 = true,
   .lower_flrp32 = true,
   .lower_flrp64 = true,
   .lower_fmod = true,
   .lower_fpow = true,
   .lower_ldexp = true,
   .lower_scmp = true,

   .has_isub = true,
   .lower_bit_count = true,
   .lower_bitfield_extract = true,
   .lower_bitfield_insert = true,
   .lower_bitfield_reverse = true,
   .lower_hadd = true,
   .lower_iabs = true,
   .lower_iadd_sat = true,
   .lower_insert_byte = true,
   .lower_insert_word = true,
   .lower_isign = true,
   .lower_uadd_carry = true,
   .lower_uadd_sat = true,
   .lower_usub_borrow = true,
   .lower_usub_sat = true,

   .lower_pack_32_2x16_split = true,
   .lower_unpack_half_2x16 = true,
   .lower_unpack_snorm_2x16 = true,
   .lower_unpack_snorm_4x8 = true,
   .lower_unpack_unorm_2x16 = true,
   .lower_unpack_unorm_4x8 = true,

   .has_ddx_intrinsics = true,
   .scalarize_ddx = true,
   .lower_to_scalar = true,
   .lower_uniforms_to_ubo = true,
   .force_indirect_unrolling = nir_var_shader_in | nir_var_shader_out | nir_var_function_temp,
   .force_indirect_unrolling_sampler = true,
   .max_unroll_iterations = 32,
};

static bool
is_operand(const nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_ubo:
      return nir_src_is_const(intr->src[0]) && nir_src_is_const(intr->src[1]);
   case nir_intrinsic_load_push_constant:
      return nir_src_is_const(intr->src[0]);
   case nir_intrinsic_load_coefficient_tsr:
   case nir_intrinsic_load_pixel_centre_tsr:
   case nir_intrinsic_load_record_base_tsr:
   case nir_intrinsic_load_thread_id_tsr:
      return true;
   default:
      return false;
   }
}

/* Loads that become operands cost nothing anywhere, and at the top they keep no if from flattening. */
static bool
hoist_operand(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (!is_operand(intr) || intr->instr.block == nir_start_block(b->impl))
      return false;

   nir_instr_move(nir_before_impl(b->impl), &intr->instr);
   b->cursor = nir_before_instr(&intr->instr);
   for (unsigned s = 0; s < nir_intrinsic_infos[intr->intrinsic].num_srcs; s++)
      nir_src_rewrite(&intr->src[s], nir_imm_int(b, (int)nir_src_as_uint(intr->src[s])));
   return true;
}

static bool
is_scalarized(const nir_instr *instr, UNUSED const void *data)
{
   return nir_instr_as_alu(instr)->op != nir_op_pack_unorm_4x8;
}

static bool
optimize_flow(nir_shader *nir)
{
   bool progress = false;

   NIR_PASS(progress, nir, nir_shader_intrinsics_pass, hoist_operand, nir_metadata_control_flow,
            NULL);
   NIR_PASS(progress, nir, nir_opt_dead_cf);
   NIR_PASS(progress, nir, nir_opt_loop);
   NIR_PASS(progress, nir, nir_opt_remove_phis);
   NIR_PASS(progress, nir, nir_opt_if, nir_opt_if_optimize_phi_true_false);
   NIR_PASS(progress, nir, nir_opt_peephole_select, FLATTEN_LIMIT, false, true);
   NIR_PASS(progress, nir, nir_opt_conditional_discard);
   NIR_PASS(progress, nir, nir_copy_prop);
   NIR_PASS(progress, nir, nir_opt_dce);
   NIR_PASS(progress, nir, nir_opt_loop_unroll);
   return progress;
}

/* nir_opt_undef is left out: it would split a store that has a spare word. */
void
tsr_nir_optimize(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   bool progress;

   do {
      progress = false;
      NIR_PASS(progress, nir, nir_lower_vars_to_ssa);
      NIR_PASS(progress, nir, nir_lower_alu_to_scalar, is_scalarized, NULL);
      NIR_PASS(progress, nir, nir_lower_phis_to_scalar, true);
      NIR_PASS(progress, nir, nir_copy_prop);
      NIR_PASS(progress, nir, nir_opt_dce);
      NIR_PASS(progress, nir, nir_opt_cse);
      NIR_PASS(progress, nir, tsr_nir_opt_algebraic);
      NIR_PASS(progress, nir, nir_opt_algebraic);
      NIR_PASS(progress, nir, nir_opt_constant_folding);

      if (!exec_list_is_singular(&impl->body))
         progress |= optimize_flow(nir);
   } while (progress);
}

/* Done early, so that the factor merges with the shader's own constants. */
static bool
lower_trigonometry(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_fsin && alu->op != nir_op_fcos)
      return false;

   b->cursor = nir_before_instr(&alu->instr);
   b->exact = alu->exact;

   nir_def *turns = nir_fmul_imm(b, nir_ssa_for_alu_src(b, alu, 0), 0.5 / M_PI);

   nir_def_replace(&alu->def,
                   alu->op == nir_op_fsin ? nir_fsin_amd(b, turns) : nir_fcos_amd(b, turns));
   return true;
}

static void
lower_arithmetic(nir_shader *nir)
{
   NIR_PASS(_, nir, nir_shader_alu_pass, lower_trigonometry, nir_metadata_control_flow, NULL);
   NIR_PASS(_, nir, nir_lower_flrp, 32, false);
   NIR_PASS(_, nir, nir_lower_frexp);
   NIR_PASS(_, nir, nir_lower_alu);
}

static int
count_slots(const struct glsl_type *type, UNUSED bool bindless)
{
   return (int)glsl_count_attribute_slots(type, false);
}

void
tsr_preprocess_nir(nir_shader *nir)
{
   const nir_variable_mode io = nir_var_shader_in | nir_var_shader_out;

   NIR_PASS(_, nir, nir_lower_io_to_temporaries, nir_shader_get_entrypoint(nir), true, false);
   NIR_PASS(_, nir, nir_lower_global_vars_to_local);
   NIR_PASS(_, nir, nir_split_var_copies);
   NIR_PASS(_, nir, nir_lower_var_copies);
   NIR_PASS(_, nir, nir_lower_system_values);
   NIR_PASS(_, nir, nir_lower_indirect_derefs, io, UINT32_MAX);
   NIR_PASS(_, nir, nir_lower_io, io, count_slots, nir_lower_io_use_interpolated_input_intrinsics);

   /* The state tracker's own shaders come with their uniforms in vec4 slots. */
   if (!nir->info.first_ubo_is_default_ubo)
      NIR_PASS(_, nir, nir_lower_uniforms_to_ubo, false, false);

   lower_arithmetic(nir);
   tsr_nir_optimize(nir);

   bool progress = false;

   NIR_PASS(progress, nir, nir_lower_indirect_derefs, nir_var_function_temp,
            TSR_SELECT_ARRAY_LIMIT);
   if (progress)
      tsr_nir_optimize(nir);

   NIR_PASS(_, nir, nir_io_add_const_offset_to_base, io);
   NIR_PASS(_, nir, tsr_nir_order_sums);
   NIR_PASS(_, nir, nir_opt_dce);
   NIR_PASS(_, nir, nir_remove_dead_variables, nir_var_function_temp, NULL);
   nir_shader_gather_info(nir, nir_shader_get_entrypoint(nir));
}

static void
optimize_late(nir_shader *nir)
{
   bool progress;

   do {
      progress = false;
      NIR_PASS(progress, nir, nir_opt_algebraic_late);
      NIR_PASS(_, nir, nir_opt_constant_folding);
      NIR_PASS(_, nir, nir_lower_alu_to_scalar, is_scalarized, NULL);
      NIR_PASS(_, nir, nir_copy_prop);
      NIR_PASS(_, nir, nir_opt_cse);
      NIR_PASS(_, nir, nir_opt_dce);
   } while (progress);
}

void
tsr_nir_finish(nir_shader *nir, struct tsr_binary *binary)
{
   bool progress = false;

   lower_arithmetic(nir);
   NIR_PASS(_, nir, tsr_nir_lower_arrays);
   NIR_PASS(_, nir, tsr_nir_lower_textures);
   tsr_nir_optimize(nir);

   NIR_PASS(progress, nir, tsr_nir_lower_uniforms, binary);
   NIR_PASS(progress, nir, nir_opt_idiv_const, 32);
   NIR_PASS(progress, nir, tsr_nir_lower_division);
   if (progress)
      tsr_nir_optimize(nir);

   NIR_PASS(_, nir, nir_opt_licm);
   optimize_late(nir);
   NIR_PASS(_, nir, tsr_nir_order_sums);
   NIR_PASS(_, nir, tsr_nir_isolate_cold);
   NIR_PASS(_, nir, nir_opt_dce);
   NIR_PASS(_, nir, tsr_nir_hoist_coordinates);
   NIR_PASS(_, nir, tsr_nir_sink);
   nir_divergence_analysis(nir);
}
