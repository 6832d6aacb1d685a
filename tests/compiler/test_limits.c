/* SPDX-License-Identifier: MIT */
/* Shaders at the edges of the hardware, run on the model. */

#include "evaluate.h"

#define MAX_VALUES 1200 /* more spill slots than the offset field reaches */

static nir_builder builder, *const b = &builder;

static struct machine
fresh_machine(void)
{
   struct machine machine = {.warp = {.run = 0xffff, .live = 0xffff}};

   for (unsigned w = 0; w < USER_WORDS; w++)
      machine.user[w] = random();
   for (unsigned t = 0; t < TSR_WARP_THREADS; t++) {
      for (unsigned w = 0; w < THREAD_DATA_WORDS; w++)
         machine.data[t][w] = random();
   }
   return machine;
}

/* Ends the shader, compiles it and runs it. The code is freed, but the binary's figures are left. */
static bool
finish(nir_def *result, struct machine *machine, struct tsr_binary *binary)
{
   nir_end_tsr(b, result, nir_imm_int(b, 0));

   const bool ran = compile(b->shader, 0, binary) && run(binary, machine);

   tsr_binary_finish(binary);
   return ran;
}

static bool
matches_interpreter(nir_def *result, struct tsr_binary *binary)
{
   struct machine got = fresh_machine(), want = got;
   const bool ran = finish(result, &got, binary);

   evaluate(b->shader, &want);
   ralloc_free(b->shader);

   u_foreach_bit (t, want.warp.live) {
      if (got.warp.a[t] != want.warp.a[t])
         return false;
   }
   return ran && got.warp.live == want.warp.live;
}

static nir_def *
load_data(unsigned word)
{
   return nir_load_global(b, data_address(b, word), 4, 1, 32);
}

/* A chain that is used in reverse, so that no order has fewer than `count` values live. */
static nir_def *
crowd(nir_def *value, unsigned count)
{
   nir_def *values[MAX_VALUES];

   for (unsigned i = 0; i < count; i++)
      value = values[i] =
         nir_umul_high(b, nir_ior_imm(b, value, 0x80000000), nir_imm_int(b, -1 - (int)i));
   for (unsigned i = count - 1; i-- > 0;)
      value = nir_ixor(b, nir_imul_imm(b, value, 3), values[i]);
   return value;
}

static void
test_registers(void)
{
   static const struct {
      const char *name;
      unsigned values;
      enum tsr_registers registers;
      bool spills;
   } cases[] = {
      {"31 live values take 32 registers", 31, TSR_REGISTERS_32, false},
      {"33 take 64", 33, TSR_REGISTERS_64, false},
      {"127 take 128", 127, TSR_REGISTERS_128, false},
      {"130 spill", 130, TSR_REGISTERS_128, true},
      {"so do more than the offset field reaches", MAX_VALUES, TSR_REGISTERS_128, true},
   };
   struct tsr_binary binary;

   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      builder = begin_shader(MESA_SHADER_VERTEX);
      report(matches_interpreter(crowd(load_data(0), cases[i].values), &binary) &&
                binary.registers == cases[i].registers &&
                (binary.stats.spills > 0) == cases[i].spills,
             cases[i].name);
   }

   builder = begin_shader(MESA_SHADER_VERTEX);

   nir_variable *result = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
   nir_def *first = load_data(0);

   nir_store_var(b, result, first, 1);
   nir_push_if(b, nir_test_mask(b, first, 1))->control = nir_selection_control_dont_flatten;
   nir_store_var(b, result, crowd(first, 70), 1);
   nir_pop_if(b, NULL);
   report(matches_interpreter(nir_load_var(b, result), &binary) &&
             binary.registers == TSR_REGISTERS_32 && binary.stats.spills > 0,
          "a cold branch spills instead of taking warps away");
}

/* A loop passes each value on to the next variable, from slot to slot beyond the offset field. */
static void
test_far_rotation(void)
{
   nir_variable *ring[MAX_VALUES];
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_VERTEX);

   nir_variable *turns = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
   nir_def *hash = load_data(0);

   nir_store_var(b, turns, nir_iand_imm(b, load_data(1), 3), 1);
   for (unsigned i = 0; i < MAX_VALUES; i++) {
      ring[i] = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
      nir_store_var(b, ring[i],
                    i % 2 ? nir_imm_int(b, (int)i) : nir_ixor(b, hash, nir_imm_int(b, (int)i)), 1);
   }

   nir_push_loop(b);
   nir_break_if(b, nir_ieq_imm(b, nir_load_var(b, turns), 0));
   nir_store_var(b, turns, nir_iadd_imm(b, nir_load_var(b, turns), -1), 1);

   nir_def *first = nir_load_var(b, ring[0]);

   for (unsigned i = 0; i < MAX_VALUES; i++)
      nir_store_var(b, ring[i], i + 1 < MAX_VALUES ? nir_load_var(b, ring[i + 1]) : first, 1);
   nir_pop_loop(b, NULL);

   for (unsigned i = 0; i < MAX_VALUES; i++)
      hash = nir_ixor(b, nir_imul_imm(b, hash, 3), nir_load_var(b, ring[i]));
   report(matches_interpreter(hash, &binary), "and a loop rotates that many");
}

/*
 * The registers are full until a store frees four. The load after it must not
 * be started any earlier.
 */
static void
test_full_before_store(void)
{
   struct tsr_binary binary;
   nir_def *values[32];

   builder = begin_shader(MESA_SHADER_VERTEX);
   values[0] = data_address(b, 0);
   for (unsigned i = 1; i < ARRAY_SIZE(values); i++)
      values[i] = nir_load_global(b, nir_iadd_imm(b, values[0], sizeof(uint32_t) * i), 4, 1, 32);
   nir_store_global(b, values[0], 16, nir_vec(b, &values[1], 4), 0xf);

   nir_def *hash = nir_load_global_constant(b, nir_iadd_imm(b, values[0], 200), 4, 1, 32);

   for (unsigned i = 5; i < ARRAY_SIZE(values); i++)
      hash = nir_ixor(b, nir_imul_imm(b, hash, 3), values[i]);
   report(matches_interpreter(hash, &binary) && binary.registers == TSR_REGISTERS_32,
          "scheduling keeps to the registers that were chosen");
}

static void
test_uniforms(int count, bool from_memory, const char *name)
{
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_VERTEX);

   nir_def *hash = load_data(0);

   for (int i = 0; i < count; i++) {
      hash = nir_imul(b, nir_ixor(b, hash, nir_imm_int(b, 0x10001 * i)),
                      load_user(b, nir_imm_int(b, i), 1));
      hash = nir_iadd(b, hash, load_user(b, nir_imm_int(b, i * 7 % count), 1));
   }
   report(matches_interpreter(hash, &binary) && binary.reads_uniform_memory == from_memory, name);
}

/* Each is used again much later, and most get no room in the table. */
static void
test_constants(void)
{
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_VERTEX);

   nir_def *hash = load_data(0);

   for (int i = 0; i < 1000; i++)
      hash = nir_umul_high(b, nir_inot(b, hash), nir_imm_int(b, -0x10001 * (1 + i % 500)));
   report(matches_interpreter(hash, &binary) && binary.registers == TSR_REGISTERS_32,
          "constants beyond the table do not fill the registers");
}

static void
test_wild_indices(void)
{
   struct machine machine = fresh_machine();
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_VERTEX);

   nir_variable *array =
      nir_local_variable_create(b->impl, glsl_array_type(glsl_uint_type(), 20, 0), NULL);

   nir_store_array_var(b, array, load_data(0), load_user(b, load_data(1), 1), 1);
   report(finish(nir_load_array_var(b, array, load_data(2)), &machine, &binary) &&
             binary.scratch_size > 0,
          "wild array indices do not fault");
   ralloc_free(b->shader);
}

/* A loop that an odd count never leaves. */
static void
count_down(nir_variable *left)
{
   nir_push_loop(b);
   nir_break_if(b, nir_ieq_imm(b, nir_load_var(b, left), 0));
   nir_store_var(b, left, nir_iadd_imm(b, nir_load_var(b, left), -2), 1);
   nir_store_global(b, data_address(b, THREAD_DATA_WORDS - 1), 4, nir_load_var(b, left), 1);
   nir_pop_loop(b, NULL);
}

static void
test_terminate(void)
{
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_FRAGMENT);

   nir_variable *left = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
   nir_def *count = nir_iand_imm(b, load_data(0), 15);

   nir_terminate_if(b, nir_test_mask(b, count, 1));
   nir_store_var(b, left, count, 1);
   count_down(left);
   report(matches_interpreter(nir_iadd(b, count, nir_load_var(b, left)), &binary),
          "a discarded thread stays out of a loop that it would never leave");
}

/* The inner loop's pop runs in each turn of the outer one, and must not wear a thread's depth away. */
static void
test_terminate_in_long_loop(void)
{
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_FRAGMENT);

   nir_variable *turns = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
   nir_variable *left = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
   nir_def *odd = nir_iand_imm(b, load_data(0), 1);

   nir_store_var(b, turns,
                 nir_ior_imm(b, nir_iand_imm(b, load_user(b, nir_imm_int(b, 0), 1), 7), 64), 1);
   nir_store_var(b, left, nir_iand_imm(b, load_data(1), 6), 1);
   nir_push_loop(b);
   count_down(left);
   nir_store_var(b, left, nir_iadd(b, odd, nir_iand_imm(b, load_data(2), 6)), 1);
   nir_terminate_if(b, nir_ine_imm(b, odd, 0));
   nir_store_var(b, turns, nir_iadd_imm(b, nir_load_var(b, turns), -1), 1);
   nir_break_if(b, nir_ieq_imm(b, nir_load_var(b, turns), 0));
   nir_pop_loop(b, NULL);
   report(matches_interpreter(nir_load_var(b, left), &binary),
          "and stays out however long the others go on");
}

/* Even threads take a side that uses every register, and odd ones need their values. */
static void
test_derivative_in_branch(unsigned crowded, const char *name)
{
   struct machine machine = fresh_machine();
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_FRAGMENT);

   nir_def *thread = nir_load_thread_id_tsr(b);

   nir_push_if(b, nir_ieq_imm(b, nir_iand_imm(b, thread, 1), 0));
   nir_def *other = crowd(load_data(0), crowded);
   nir_push_else(b, NULL);
   nir_def *slope = nir_ddx_fine(b, nir_u2f32(b, nir_imul(b, thread, thread)));
   nir_pop_if(b, NULL);

   bool passed = finish(nir_if_phi(b, other, slope), &machine, &binary);

   for (unsigned t = 1; t < TSR_WARP_THREADS; t += 2)
      passed &= uif(machine.warp.a[t]) == (float)(2 * t - 1);
   report(passed, name);
   ralloc_free(b->shader);
}

/* Uniform work with many results, which must share the table with many uniforms. */
static void
test_preamble(int count, unsigned crowded, const char *name)
{
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_VERTEX);

   nir_def *hash = load_data(0);

   for (int i = 0; i < count; i++) {
      nir_def *word = load_user(b, nir_imm_int(b, i), 1);

      hash = nir_imul(b, nir_ixor(b, hash, word), nir_ior_imm(b, word, 0x10001 * i));
      hash = nir_iadd(b, hash, nir_umul_high(b, word, word));
   }
   if (crowded)
      hash = nir_ixor(b, hash, crowd(load_user(b, nir_imm_int(b, 0), 1), crowded));

   report(matches_interpreter(hash, &binary) && binary.preamble.instructions > 0 &&
             (binary.scratch_size > 0) == (crowded > 0) && binary.stats.spills == 0,
          name);
}

/* Divergent ifs, one in another, that each thread leaves at a depth of its own. */
static nir_def *
nest(unsigned depth)
{
   nir_variable *result = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
   nir_def *exit = nir_iadd_imm(b, nir_imul_imm(b, nir_load_thread_id_tsr(b), 5), 1);

   nir_store_var(b, result, exit, 1);
   for (unsigned level = 0; level < depth; level++)
      nir_push_if(b, nir_ine_imm(b, exit, level));
   for (unsigned level = 0; level < depth; level++) {
      nir_store_var(b, result, nir_iadd(b, nir_load_var(b, result), load_data(level)), 1);
      nir_pop_if(b, NULL);
   }
   return nir_load_var(b, result);
}

static void
test_nesting(void)
{
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_VERTEX);
   report(matches_interpreter(nest(61), &binary), "61 nested branches run");

   builder = begin_shader(MESA_SHADER_VERTEX);
   nir_end_tsr(b, nest(62), nir_imm_int(b, 0));
   report(!compile(b->shader, 0, &binary) && !binary.code, "62 give no code");
   ralloc_free(b->shader);
}

/* So many instructions with the `end`. The IR is built here, since NIR that long is slow. */
static const char *
emit_long_shader(unsigned instructions)
{
   struct tsr_binary binary = {0};
   struct tsr_program *program = tsr_program_create(&binary, 0);
   struct tsr_block *block = tsr_block_create(program);
   struct tsr_builder ir = {program, &block->instrs};

   tsr_node_create(program, &program->body, TSR_NODE_BLOCK)->block = block;
   for (unsigned i = 1; i < instructions; i++)
      tsr_alu_to(&ir, MOV, tsr_location(0), tsr_location(1));

   const char *error = tsr_emit(program);

   tsr_binary_finish(&binary);
   ralloc_free(program);
   return error;
}

int
main(void)
{
   srandom(1);
   test_registers();
   test_far_rotation();
   test_full_before_store();
   test_uniforms(250, false, "250 uniforms fit the table, with constants and pairs giving way");
   test_uniforms(USER_WORDS, true, "more come from memory");
   test_constants();
   test_preamble(20, 0, "uniform work runs in a preamble");
   test_preamble(240, 0, "only as much as the table has room for");
   test_preamble(4, 150, "a preamble can spill");
   test_nesting();
   report(!emit_long_shader(65536), "the program counter reaches 65536 instructions");
   report(emit_long_shader(65537), "one more gives no code, even with no jump");
   test_wild_indices();
   test_terminate();
   test_terminate_in_long_loop();
   test_derivative_in_branch(30, "a derivative sees threads that took the other side");
   test_derivative_in_branch(140, "even if that side spills");
   return test_status();
}
