/* SPDX-License-Identifier: MIT */
/* The order of the NIR passes, and the options that steer them. */

#include "tsr_nir_loop.h"

/* An if with at most this many operations becomes selects. Its masks alone would cost three. */
#define FLATTEN_LIMIT 8

/* The most NIR instructions that unswitching adds to a shader. */
#define UNSWITCH_BUDGET 256

/* The fewest values for which compact() is worth its time. */
#define COMPACT_SIZE 4096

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

bool
tsr_nir_is_uniform_operand(const nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_ubo:
      return nir_src_is_const(intr->src[0]) && nir_src_is_const(intr->src[1]);
   case nir_intrinsic_load_push_constant:
      return nir_src_is_const(intr->src[0]);
   default:
      return false;
   }
}

static bool
is_operand(const nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_coefficient_tsr:
   case nir_intrinsic_load_pixel_centre_tsr:
   case nir_intrinsic_load_record_base_tsr:
   case nir_intrinsic_load_thread_id_tsr:
      return true;
   default:
      return tsr_nir_is_uniform_operand(intr);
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

/* Passes that run in turn until none changes anything. */
struct round {
   struct tsr_pipeline *p;
   nir_shader *nir;
   uint32_t next; /* a bit for each pass, in order */
   uint32_t idle; /* those that have nothing to do until another changes the shader */
   bool progress;
};

/* A pass that `settles` leaves nothing for a second run of itself. */
#define ROUND_OPT(r, flag, settles, pass, ...)                                                     \
   do {                                                                                            \
      if (!((r)->idle & (r)->next) && TSR_NIR_OPT((r)->p, flag, (r)->nir, pass, ##__VA_ARGS__)) {  \
         (r)->idle = (settles) ? (r)->next : 0;                                                    \
         (r)->progress = true;                                                                     \
      } else {                                                                                     \
         (r)->idle |= (r)->next;                                                                   \
      }                                                                                            \
      (r)->next <<= 1;                                                                             \
   } while (0)

#define ROUND_PASS(r, pass, ...)          ROUND_OPT(r, 0, false, pass, ##__VA_ARGS__)
#define ROUND_SETTLING_PASS(r, pass, ...) ROUND_OPT(r, 0, true, pass, ##__VA_ARGS__)

static bool
next_round(struct round *r)
{
   const bool wanted = r->progress || !r->next;

   r->next = 1;
   r->progress = false;
   return wanted;
}

static void
optimize_flow(struct round *r)
{
   ROUND_SETTLING_PASS(r, nir_shader_intrinsics_pass, hoist_operand, nir_metadata_control_flow,
                       NULL);
   ROUND_PASS(r, nir_opt_dead_cf);
   ROUND_PASS(r, nir_opt_loop);
   ROUND_PASS(r, nir_opt_remove_phis);
   ROUND_PASS(r, nir_opt_if, nir_opt_if_optimize_phi_true_false);
   ROUND_PASS(r, nir_opt_peephole_select, FLATTEN_LIMIT, false, true);
   ROUND_PASS(r, nir_opt_conditional_discard);
   ROUND_SETTLING_PASS(r, nir_copy_prop);
   ROUND_SETTLING_PASS(r, nir_opt_dce);
   ROUND_OPT(r, TSR_NO_UNROLL, false, nir_opt_loop_unroll);
}

/* nir_opt_undef is left out: it would split a store that has a spare word. */
static void
optimize(struct tsr_pipeline *p, nir_shader *nir)
{
   for (struct round r = {p, nir}; next_round(&r);) {
      ROUND_SETTLING_PASS(&r, nir_lower_vars_to_ssa);
      ROUND_SETTLING_PASS(&r, nir_lower_alu_to_scalar, is_scalarized, NULL);
      ROUND_SETTLING_PASS(&r, nir_lower_phis_to_scalar, true);
      ROUND_SETTLING_PASS(&r, nir_copy_prop);
      ROUND_SETTLING_PASS(&r, nir_opt_constant_folding);
      ROUND_SETTLING_PASS(&r, nir_opt_dce);
      ROUND_SETTLING_PASS(&r, nir_opt_cse);
      ROUND_OPT(&r, TSR_NO_ALGEBRAIC, false, tsr_nir_opt_algebraic);
      ROUND_PASS(&r, nir_opt_algebraic);

      if (!exec_list_is_singular(&nir_shader_get_entrypoint(nir)->body))
         optimize_flow(&r);
   }
}

/*
 * Passes leave instructions strewn about memory. Once they outgrow the CPU's
 * cache, each walk takes several times as long. A fresh copy has them in order,
 * and counts as no change.
 */
static bool
compact(nir_shader *nir)
{
   if (nir_shader_get_entrypoint(nir)->ssa_alloc >= COMPACT_SIZE)
      nir_shader_replace(nir, nir_shader_clone(NULL, nir));
   return false;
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
lower_arithmetic(struct tsr_pipeline *p, nir_shader *nir)
{
   TSR_NIR_PASS(p, nir, nir_shader_alu_pass, lower_trigonometry, nir_metadata_control_flow, NULL);
   TSR_NIR_PASS(p, nir, nir_lower_flrp, 32, false);
   TSR_NIR_PASS(p, nir, nir_lower_frexp);
   TSR_NIR_PASS(p, nir, nir_lower_alu);
}

static int
count_slots(const struct glsl_type *type, UNUSED bool bindless)
{
   return (int)glsl_count_attribute_slots(type, false);
}

static bool
has_loops(nir_shader *nir)
{
   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      if (tsr_nir_loop_headed_by(block))
         return true;
   }
   return false;
}

static void
optimize_loops(struct tsr_pipeline *p, nir_shader *nir)
{
   unsigned budget = UNSWITCH_BUDGET;

   while (has_loops(nir)) {
      if (TSR_NIR_OPT(p, TSR_NO_INVARIANTS, nir, tsr_nir_hoist_invariants))
         TSR_NIR_PASS(p, nir, nir_opt_cse);
      if (!TSR_NIR_OPT(p, TSR_NO_UNSWITCH, nir, tsr_nir_unswitch, &budget))
         break;
      optimize(p, nir);
   }
}

static void
optimize_late(struct tsr_pipeline *p, nir_shader *nir)
{
   while (TSR_NIR_PASS(p, nir, nir_opt_algebraic_late)) {
      TSR_NIR_PASS(p, nir, nir_opt_constant_folding);
      TSR_NIR_PASS(p, nir, nir_lower_alu_to_scalar, is_scalarized, NULL);
      TSR_NIR_PASS(p, nir, nir_copy_prop);
      TSR_NIR_PASS(p, nir, nir_opt_cse);
      TSR_NIR_PASS(p, nir, nir_opt_dce);
   }
}

/*
 * Rewrites that change rounding depend on what else uses a value, and variants
 * differ in that. GL wants the same positions, depths and discards from all of
 * them, so such rewrites end here.
 */
static bool
make_exact(UNUSED nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   alu->exact = true;
   return true;
}

void
tsr_pipeline_preprocess(struct tsr_pipeline *p, nir_shader *nir)
{
   const nir_variable_mode io = nir_var_shader_in | nir_var_shader_out;

   TSR_NIR_PASS(p, nir, compact);
   TSR_NIR_PASS(p, nir, nir_lower_io_to_temporaries, nir_shader_get_entrypoint(nir), true, false);
   TSR_NIR_PASS(p, nir, nir_lower_global_vars_to_local);
   TSR_NIR_PASS(p, nir, nir_split_var_copies);
   TSR_NIR_PASS(p, nir, nir_lower_var_copies);
   TSR_NIR_PASS(p, nir, nir_lower_system_values);
   TSR_NIR_PASS(p, nir, nir_lower_indirect_derefs, io, UINT32_MAX);
   TSR_NIR_PASS(p, nir, nir_lower_io, io, count_slots,
                nir_lower_io_use_interpolated_input_intrinsics);

   /* The state tracker's own shaders come with their uniforms in vec4 slots. */
   if (!nir->info.first_ubo_is_default_ubo)
      TSR_NIR_PASS(p, nir, nir_lower_uniforms_to_ubo, false, false);

   lower_arithmetic(p, nir);
   optimize(p, nir);

   if (TSR_NIR_PASS(p, nir, nir_lower_indirect_derefs, nir_var_function_temp,
                    TSR_SELECT_ARRAY_LIMIT))
      optimize(p, nir);

   /* An unset variable would otherwise hold what the last warp left in its register. */
   if (TSR_NIR_PASS(p, nir, nir_lower_undef_to_zero))
      optimize(p, nir);

   while (TSR_NIR_OPT(p, TSR_NO_RANGES, nir, tsr_nir_opt_ranges))
      optimize(p, nir);

   optimize_loops(p, nir);
   optimize_late(p, nir);
   TSR_NIR_PASS(p, nir, nir_io_add_const_offset_to_base, io);
   TSR_NIR_OPT(p, TSR_NO_SUMS, nir, tsr_nir_order_sums);
   TSR_NIR_PASS(p, nir, nir_opt_dce);
   TSR_NIR_PASS(p, nir, nir_shader_alu_pass, make_exact, nir_metadata_all, NULL);
   TSR_NIR_PASS(p, nir, nir_remove_dead_variables, nir_var_function_temp, NULL);
   nir_shader_gather_info(nir, nir_shader_get_entrypoint(nir));
}

void
tsr_preprocess_nir(nir_shader *nir)
{
   struct tsr_pipeline p = tsr_default_pipeline();

   tsr_pipeline_preprocess(&p, nir);
}

void
tsr_nir_finish(struct tsr_pipeline *p, nir_shader *nir, struct tsr_binary *binary)
{
   bool progress = false;

   lower_arithmetic(p, nir);
   TSR_NIR_PASS(p, nir, tsr_nir_lower_arrays);
   TSR_NIR_PASS(p, nir, tsr_nir_lower_textures);
   optimize(p, nir);

   progress |= TSR_NIR_PASS(p, nir, tsr_nir_lower_uniforms, binary);
   progress |= TSR_NIR_PASS(p, nir, nir_opt_idiv_const, 32);
   progress |= TSR_NIR_PASS(p, nir, tsr_nir_lower_division);
   if (progress)
      optimize(p, nir);

   if (TSR_NIR_OPT(p, TSR_NO_INVARIANTS, nir, tsr_nir_hoist_invariants))
      TSR_NIR_PASS(p, nir, nir_opt_cse);
   optimize_late(p, nir);
   TSR_NIR_OPT(p, TSR_NO_COUNTDOWN, nir, tsr_nir_count_down);
   TSR_NIR_OPT(p, TSR_NO_COLD, nir, tsr_nir_isolate_cold);
   TSR_NIR_PASS(p, nir, nir_opt_dce);
   TSR_NIR_PASS(p, nir, tsr_nir_hoist_coordinates);
   TSR_NIR_OPT(p, TSR_NO_SINK, nir, tsr_nir_sink);
   nir_divergence_analysis(nir);
   tsr_observe(p, "nir_divergence_analysis", false);
}
