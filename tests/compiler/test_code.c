/* SPDX-License-Identifier: MIT */
/*
 * The code that small shaders get. Every instruction is a clock, so each case
 * lists all of its opcodes, with a star where one waits for memory.
 */

#include "machine.h"

static nir_builder builder, *const b = &builder;

static void
begin(void)
{
   builder = begin_shader(MESA_SHADER_VERTEX);
}

static nir_def *
input(unsigned word, unsigned count)
{
   return nir_load_global_constant(
      b, nir_iadd_imm(b, nir_load_thread_id_tsr(b), sizeof(uint32_t) * word), 4, count, 32);
}

static nir_def *
uniform(int word)
{
   return load_user(b, nir_imm_int(b, word), 1);
}

/* A side effect, which keeps a branch from being flattened. */
static void
output(nir_def *value)
{
   nir_store_global(b, nir_imm_int(b, 0), 4 * value->num_components, value, ~0);
}

static void
expect(const char *name, nir_def *result, const char *want)
{
   struct tsr_binary binary;
   char *got = ralloc_strdup(b->shader, "");

   nir_end_tsr(b, result ?: nir_imm_int(b, 0), nir_imm_int(b, 0));
   compile(b->shader, 0, &binary);

   for (unsigned i = 0; i < binary.stats.instructions; i++) {
      struct tsr_isa_instr instr;
      const bool valid = tsr_isa_decode(binary.code[i], &instr);

      ralloc_asprintf_append(&got, "%s%s%s", i ? " " : "",
                             valid ? tsr_op_info(instr.op)->name : "?",
                             valid && instr.wait_mem ? "*" : "");
   }

   report_text(got, want, name);
   tsr_binary_finish(&binary);
   ralloc_free(b->shader);
}

static void
test_arithmetic(void)
{
   nir_def *v, *sum;

   begin();
   v = nir_pad_vector(b, nir_fsat(b, input(0, 3)), 4);
   expect("a colour packs in three",
          nir_pack_unorm_4x8(b, nir_vector_insert_imm(b, v, nir_imm_float(b, 1), 3)),
          "mov load* pack pack pack end");

   begin();
   v = input(0, 1);
   expect("a grey in two", nir_pack_unorm_4x8(b, nir_vec4(b, v, v, v, nir_imm_float(b, 1))),
          "mov load* pack imad end");

   begin();
   v = input(0, 3);
   sum = nir_fmul(b, nir_channel(b, v, 0), uniform(0));
   for (int c = 1; c < 3; c++)
      sum = nir_fadd(b, sum, nir_fmul(b, nir_channel(b, v, c), uniform(4 * c)));
   expect("a matrix row is three fmads", nir_fadd(b, sum, uniform(12)),
          "mov load* fmad fmad fmad end");

   begin();
   b->exact = true;
   v = input(0, 2);
   sum = nir_fmul(b, nir_channel(b, v, 0), uniform(0));
   sum = nir_fadd(b, sum, nir_fmul(b, nir_channel(b, v, 1), uniform(4)));
   expect("an exact sum fuses but keeps its order", nir_fadd(b, sum, uniform(12)),
          "mov load* fmul fmad fadd end");

   begin();
   expect("a byte converts cheaply", nir_u2f32(b, nir_ushr_imm(b, input(0, 1), 24)),
          "mov load* umulh u2f end");

   begin();
   expect("so does a bounded float",
          nir_f2u32(b, nir_fmul_imm(b, nir_fsat(b, input(0, 1)), 0xffffff)),
          "mov load* fadd fmul f2u end");

   begin();
   v = input(0, 2);
   expect("fields join in one",
          nir_ior(b, nir_ishl_imm(b, nir_channel(b, v, 0), 8),
                  nir_ushr_imm(b, nir_channel(b, v, 1), 24)),
          "mov load* umulh imad end");
}

static void
test_interpolation(void)
{
   builder = begin_shader(MESA_SHADER_FRAGMENT);

   nir_def *x = nir_channel(b, nir_load_pixel_centre_tsr(b), 0);

   x = nir_fsub(b, x, nir_load_coefficient_tsr(b, .base = 0));
   x = nir_fmul(b, x, nir_load_coefficient_tsr(b, .base = 8));
   expect("the pixel and the coefficients need no moves",
          nir_fadd(b, x, nir_load_coefficient_tsr(b, .base = 9)), "fadd fmad end");
}

static void
test_memory(void)
{
   nir_def *sum;

   begin();
   sum = input(0, 1);
   for (unsigned i = 1; i < 4; i++)
      sum = nir_ixor(b, sum, input(8 * i, 1));
   expect("loads share their address and one wait", sum,
          "mov load load load load* xor xor xor end");

   begin();
   output(nir_fmul_imm(b, input(0, 4), 3));
   expect("a stored vector is computed in place", NULL, "mov load* fmul fmul fmul fmul store end");
}

static void
test_flow(void)
{
   nir_def *v, *inner, *otherwise;

   begin();
   v = input(0, 1);
   nir_push_if(b, nir_ine_imm(b, uniform(0), 0));
   output(v);
   nir_pop_if(b, NULL);
   expect("a uniform branch needs no mask, and its work sinks into it", NULL,
          "jnone mov load* store end");

   begin();
   v = input(0, 2);
   nir_push_if(b, nir_ine_imm(b, nir_channel(b, v, 0), 0));
   output(nir_channel(b, v, 0));
   nir_push_if(b, nir_ine_imm(b, nir_channel(b, v, 1), 0));
   output(nir_channel(b, v, 1));
   nir_pop_if(b, NULL);
   nir_pop_if(b, NULL);
   output(v);
   expect("nested ifs share a pop", NULL, "mov load* if store if store pop store end");

   begin();
   v = input(0, 1);
   otherwise = nir_imm_int(b, 7);
   nir_push_if(b, nir_ine_imm(b, v, 0));
   output(v);
   inner = nir_iadd_imm(b, v, 5);
   nir_pop_if(b, NULL);
   expect("a default value needs no else", nir_if_phi(b, inner, otherwise),
          "mov load mov* if store iadd end");

   begin();
   v = input(0, 1);
   nir_push_if(b, nir_fge_imm(b, v, 0.5));
   inner = nir_ffract(b, nir_fmul_imm(b, v, 2));
   nir_push_else(b, NULL);
   otherwise = nir_ffract(b, nir_fmul_imm(b, v, 3));
   nir_pop_if(b, NULL);
   expect("a small if with like sides runs as one", nir_if_phi(b, inner, otherwise),
          "mov load* fge sel fmul fract end");
}

static void
count_up_to(nir_def *limit)
{
   nir_variable *counter = nir_local_variable_create(b->impl, glsl_int_type(), NULL);

   nir_store_var(b, counter, nir_imm_int(b, 0), 1);
   nir_push_loop(b);

   nir_def *count = nir_load_var(b, counter);

   nir_break_if(b, nir_ige(b, count, limit));
   output(count);
   nir_store_var(b, counter, nir_iadd_imm(b, count, 1), 1);
   nir_pop_loop(b, NULL);
}

static void
test_loops(void)
{
   begin();
   count_up_to(uniform(0));
   expect("a uniform loop has one jump a turn", NULL, "mov jump store iadd ige jnone end");

   begin();
   count_up_to(input(0, 1));
   expect("an outermost divergent loop needs no push", NULL,
          "mov load mov* ige break store iadd loop end");
}

int
main(void)
{
   test_arithmetic();
   test_interpolation();
   test_memory();
   test_flow();
   test_loops();
   return test_status();
}
