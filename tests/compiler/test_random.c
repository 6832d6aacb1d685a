/* SPDX-License-Identifier: MIT */
/*
 * Compiles seeded random programs, with nested divergent flow and more live
 * values than registers, and compares each run on the model's core with the NIR
 * interpreter. Each also runs as a job, on the gateware and on the model.
 *
 *    test_random [FIRST_SEED [COUNT]]
 */

#include "evaluate.h"
#include "whole_gpu.h"

#define DEFAULT_COUNT 60
#define MAX_VARIABLES 160
#define ARRAY_LENGTH  16
#define MAX_NESTING   4

/* The thread's data is constant below this word. */
#define FIRST_WRITTEN_WORD 16

struct generator {
   nir_builder b;
   uint64_t state;

   nir_variable *variables[MAX_VARIABLES], *small_array, *large_array;
   unsigned nr_variables;
   unsigned user_words;
   int statements; /* still to make */
   bool discards;
};

static uint32_t
next_random(struct generator *g)
{
   g->state = g->state * 6364136223846793005u + 1442695040888963407u;
   return g->state >> 32;
}

static unsigned
below(struct generator *g, unsigned limit)
{
   return next_random(g) % limit;
}

#define pick(g, array) ((array)[below(g, ARRAY_SIZE(array))])

static nir_variable *
any_variable(struct generator *g)
{
   return g->variables[below(g, g->nr_variables)];
}

static nir_def *
uniform_value(struct generator *g)
{
   return load_user(&g->b, nir_imm_int(&g->b, (int)below(g, g->user_words)), 1);
}

static nir_def *
leaf(struct generator *g)
{
   static const uint32_t constants[] = {0,    1,   3,      8,          31,         255,       2047,
                                        2048, -1u, -2048u, 0x3f800000, 0x7fffffff, 0x80000000};

   switch (below(g, 8)) {
   case 0:
      return nir_imm_int(&g->b, (int)(below(g, 2) ? pick(g, constants) : next_random(g)));
   case 1:
      return uniform_value(g);
   default:
      return nir_load_var(&g->b, any_variable(g));
   }
}

static nir_def *expression(struct generator *g, unsigned depth);

/* Quarters below 8, whose sums and products are exact in any order. */
static nir_def *
float_expression(struct generator *g, unsigned depth)
{
   static const nir_op unary[] = {nir_op_fneg,  nir_op_fabs,   nir_op_fsat,   nir_op_ffloor,
                                  nir_op_fceil, nir_op_ftrunc, nir_op_ffract, nir_op_fsign};
   static const nir_op binary[] = {nir_op_fadd, nir_op_fadd, nir_op_fsub, nir_op_fmin, nir_op_fmax};
   nir_builder *b = &g->b;

   if (depth == 0 && below(g, 4) == 0)
      return nir_imm_float(b, ((int)below(g, 64) - 32) / 4.0);
   if (depth == 0)
      return nir_fmul_imm(b, nir_i2f32(b, nir_ishr_imm(b, leaf(g), 26)), 0.25);

   const unsigned kind = below(g, 4);
   nir_def *x = float_expression(g, kind == 0 ? 0 : depth - 1);

   if (kind == 0)
      return nir_fmul(b, x, float_expression(g, 0));
   if (kind == 1)
      return nir_build_alu1(b, pick(g, unary), x);

   nir_def *y = float_expression(g, depth - 1);

   return nir_build_alu2(b, pick(g, binary), x, y);
}

static nir_def *
condition(struct generator *g, unsigned depth)
{
   static const nir_op integer[] = {nir_op_ilt, nir_op_ige, nir_op_ult, nir_op_uge};
   static const nir_op floating[] = {nir_op_flt, nir_op_fge, nir_op_feq, nir_op_fneu};
   static const nir_op logic[] = {nir_op_iand, nir_op_ior, nir_op_ixor};
   nir_builder *b = &g->b;
   nir_def *x, *y;

   switch (below(g, depth ? 6 : 4)) {
   case 0:
      x = uniform_value(g);
      return nir_test_mask(b, x, BITFIELD_BIT(below(g, 32)));
   case 1:
      x = leaf(g);
      return nir_ieq_imm(b, nir_iand_imm(b, x, BITFIELD_BIT(below(g, 32))), 0);
   case 2:
      x = leaf(g);
      y = leaf(g);
      return nir_build_alu2(b, pick(g, integer), x, y);
   case 3:
      x = float_expression(g, 1);
      y = float_expression(g, 0);
      return nir_build_alu2(b, pick(g, floating), x, y);
   case 4:
      return nir_inot(b, condition(g, depth - 1));
   default:
      x = condition(g, depth - 1);
      y = condition(g, depth - 1);
      return nir_build_alu2(b, pick(g, logic), x, y);
   }
}

static nir_deref_instr *
any_element(struct generator *g)
{
   nir_variable *array = below(g, 2) ? g->small_array : g->large_array;
   nir_def *index = nir_iand_imm(&g->b, leaf(g), glsl_get_length(array->type) - 1);

   return nir_build_deref_array(&g->b, nir_build_deref_var(&g->b, array), index);
}

static nir_def *
expression(struct generator *g, unsigned depth)
{
   static const nir_op binary[] = {
      nir_op_iadd, nir_op_iadd, nir_op_iadd, nir_op_isub, nir_op_isub,
      nir_op_ixor, nir_op_ixor, nir_op_imul, nir_op_iand, nir_op_ior,
      nir_op_umin, nir_op_imax, nir_op_ishl, nir_op_ushr, nir_op_ishr,
   };
   nir_builder *b = &g->b;
   nir_def *x, *y;

   if (depth == 0)
      return leaf(g);

   switch (below(g, 20)) {
   case 0:
   case 1:
      x = expression(g, depth - 1);
      y = leaf(g);
      return nir_bcsel(b, condition(g, 1), x, y);
   case 2:
   case 3:
      return nir_f2i32(b, nir_fmul_imm(b, float_expression(g, 3), 16));
   case 4:
      return nir_load_deref(b, any_element(g));
   case 5:
      return load_user(b, nir_iand_imm(b, leaf(g), USER_WORDS - 1), 1);
   default:
      x = expression(g, depth - 1);
      y = expression(g, below(g, depth));
      return nir_build_alu2(b, pick(g, binary), x, y);
   }
}

static void
make_load(struct generator *g)
{
   nir_builder *b = &g->b;
   const unsigned words = 1 + below(g, 4), first = below(g, THREAD_DATA_WORDS - words);
   nir_def *address = data_address(b, first);
   nir_def *vector = first + words <= FIRST_WRITTEN_WORD
                        ? nir_load_global_constant(b, address, 4, words, 32)
                        : nir_load_global(b, address, 4, words, 32);

   for (unsigned w = 0; w < words; w++)
      nir_store_var(b, any_variable(g), nir_channel(b, vector, w), 1);
}

static void
make_store(struct generator *g)
{
   const unsigned words = 1u << below(g, 3);
   const unsigned first = FIRST_WRITTEN_WORD + below(g, THREAD_DATA_WORDS - FIRST_WRITTEN_WORD);
   nir_def *values[4];

   for (unsigned w = 0; w < words; w++)
      values[w] = expression(g, below(g, 2));

   nir_def *vector = nir_vec(&g->b, values, words);

   nir_store_global(&g->b, data_address(&g->b, first & -words), 4 * words, vector,
                    BITFIELD_MASK(words));
}

/* In a loop, this makes a cycle of phis. */
static void
make_rotation(struct generator *g)
{
   nir_variable *to = any_variable(g);
   nir_def *first = nir_load_var(&g->b, to);

   for (unsigned i = below(g, 3); i < 3; i++) {
      nir_variable *from = any_variable(g);

      nir_store_var(&g->b, to, nir_load_var(&g->b, from), 1);
      to = from;
   }
   nir_store_var(&g->b, to, first, 1);
}

static void make_statements(struct generator *g, unsigned nesting, bool in_loop);

static void
make_if(struct generator *g, unsigned nesting, bool in_loop)
{
   nir_if *nif = nir_push_if(&g->b, condition(g, 1));

   if (below(g, 6) == 0)
      nif->control = nir_selection_control_dont_flatten;

   for (unsigned side = 0; side < 2; side++) {
      if (below(g, 3))
         make_statements(g, nesting + 1, in_loop);
      if (in_loop && below(g, 4) == 0)
         nir_jump(&g->b, below(g, 2) ? nir_jump_break : nir_jump_continue);
      if (side == 0)
         nir_push_else(&g->b, nif);
   }
   nir_pop_if(&g->b, nif);
}

static void
make_loop(struct generator *g, unsigned nesting)
{
   nir_builder *b = &g->b;
   nir_variable *left = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);

   nir_store_var(b, left, nir_iand_imm(b, below(g, 2) ? uniform_value(g) : leaf(g), 3), 1);
   nir_push_loop(b);

   nir_def *count = nir_load_var(b, left);

   nir_store_var(b, left, nir_iadd_imm(b, count, -1), 1);
   if (below(g, 2))
      make_statements(g, nesting + 1, false);
   nir_break_if(b, nir_ieq_imm(b, count, 0));
   if (below(g, 4))
      make_statements(g, nesting + 1, true);
   nir_pop_loop(b, NULL);
}

/* for (i = start; i < limit; i++), whose body may read i. */
static void
make_counted_loop(struct generator *g, unsigned nesting)
{
   nir_builder *b = &g->b;
   nir_variable *counter = nir_local_variable_create(b->impl, glsl_int_type(), NULL);
   nir_def *start = below(g, 2) ? nir_imm_int(b, 0) : nir_ishr_imm(b, leaf(g), 30);
   nir_def *limit = nir_ishr_imm(b, below(g, 2) ? uniform_value(g) : leaf(g), 29);

   if (nesting == 0 && below(g, 4) == 0)
      limit = nir_imm_int(b, 33 + (int)below(g, 4));

   nir_store_var(b, counter, start, 1);
   nir_push_loop(b);

   nir_def *i = nir_load_var(b, counter);

   nir_break_if(b, nir_ige(b, i, limit));
   if (below(g, 2))
      nir_store_var(b, any_variable(g), nir_imin(b, i, nir_imm_int(b, (int)below(g, 40) - 3)), 1);
   nir_store_var(b, counter, nir_iadd_imm(b, i, 1), 1);
   make_statements(g, nesting + 1, below(g, 2));
   nir_pop_loop(b, NULL);
}

static void
make_statements(struct generator *g, unsigned nesting, bool in_loop)
{
   nir_builder *b = &g->b;

   for (unsigned n = 1 + below(g, 5); n > 0 && g->statements-- > 0; n--) {
      const unsigned kind = below(g, 21);

      if (kind < 4 && nesting < MAX_NESTING) {
         make_if(g, nesting, in_loop);
      } else if (kind < 7 && nesting < MAX_NESTING) {
         (below(g, 2) ? make_loop : make_counted_loop)(g, nesting);
      } else if (kind < 9) {
         make_load(g);
      } else if (kind < 11) {
         make_store(g);
      } else if (kind < 13) {
         make_rotation(g);
      } else if (kind < 14) {
         nir_def *value = leaf(g);

         nir_store_deref(b, any_element(g), value, 1);
      } else if (kind < 15 && g->discards) {
         nir_def *rare = nir_ieq_imm(b, nir_iand_imm(b, leaf(g), 0x30), 0x10);

         (below(g, 2) ? nir_terminate_if : nir_demote_if)(b, rare);
      } else {
         nir_def *value = expression(g, below(g, 4));

         nir_store_var(b, any_variable(g), value, 1);
      }
   }
}

static nir_variable *
make_array(struct generator *g, unsigned length)
{
   nir_variable *array =
      nir_local_variable_create(g->b.impl, glsl_array_type(glsl_uint_type(), length, 0), NULL);

   for (unsigned i = 0; i < length; i++)
      nir_store_array_var_imm(&g->b, array, i, leaf(g), 1);
   return array;
}

static nir_shader *
make_program(struct generator *g)
{
   static const unsigned sizes[] = {3, 6, 12, 12, 20, 24, 28, 50, MAX_VARIABLES};
   nir_builder *b = &g->b;

   g->discards = below(g, 4) == 0;
   g->b = begin_shader(g->discards ? MESA_SHADER_FRAGMENT : MESA_SHADER_VERTEX);
   g->nr_variables = pick(g, sizes);
   g->user_words = below(g, 2) ? 8 : USER_WORDS;
   g->statements = 5 + (int)below(g, 50);

   for (unsigned v = 0; v < g->nr_variables; v++) {
      nir_def *start =
         nir_load_global_constant(b, data_address(b, v % FIRST_WRITTEN_WORD), 4, 1, 32);

      g->variables[v] = nir_local_variable_create(b->impl, glsl_uint_type(), NULL);
      nir_store_var(b, g->variables[v], nir_imul_imm(b, start, next_random(g) | 1), 1);
   }

   g->small_array = make_array(g, 4);
   g->large_array = make_array(g, ARRAY_LENGTH);
   while (g->statements > 0)
      make_statements(g, 0, false);

   nir_def *hash = nir_imm_int(b, 0);

   for (unsigned v = 0; v < g->nr_variables; v++)
      hash = nir_ixor(b, nir_imul_imm(b, hash, 33), nir_load_var(b, g->variables[v]));
   nir_end_tsr(b, hash, leaf(g));
   return b->shader;
}

static void
fill_machine(struct generator *g, struct machine *machine)
{
   for (unsigned w = 0; w < USER_WORDS; w++)
      machine->user[w] = next_random(g);

   for (unsigned t = 0; t < TSR_WARP_THREADS; t++) {
      for (unsigned w = 0; w < THREAD_DATA_WORDS; w++)
         machine->data[t][w] = next_random(g);
   }
   machine->warp.run = machine->warp.live = below(g, 2) ? 0xffff : next_random(g) | 1;
}

static bool
same_results(const struct machine *got, const struct machine *want)
{
   u_foreach_bit (t, want->warp.live) {
      if (got->warp.a[t] != want->warp.a[t] || got->warp.b[t] != want->warp.b[t])
         return false;
   }
   return got->warp.live == want->warp.live &&
          memcmp(got->data, want->data, sizeof(got->data)) == 0;
}

static const struct {
   const char *name;
   unsigned debug;
} modes[] = {
   {"random programs", 0},
   {"random programs with forced spilling", TSR_DEBUG_SPILL},
   {"random programs without the optional passes", TSR_NO_OPT | TSR_NO_SCHED},
};

static struct {
   const char *name, *test;
   struct tsr_host_gpu *gpu;
   unsigned failures;
} gpus[] = {
   {.name = "rtl", .test = "random programs as jobs on the gateware"},
   {.name = "model", .test = "random programs as jobs on the model"},
};

/* Half the time all of them, and otherwise as few as a dispatch or a draw can have. */
static uint16_t
threads_of_job(struct generator *g)
{
   if (below(g, 2))
      return 0xffff;
   if (!g->discards)
      return BITFIELD_MASK(below(g, TSR_WARP_THREADS) + 1);

   const unsigned width = 1 + below(g, SQUARE), height = 1 + below(g, SQUARE);

   return 0x1111 * BITFIELD_MASK(width) & BITFIELD_MASK(SQUARE * height);
}

/* Returns whether a thread was discarded. */
static bool
run_jobs(struct generator *g, struct machine start, unsigned seed)
{
   start.warp.run = start.warp.live = threads_of_job(g);

   struct machine want = start;

   evaluate(g->b.shader, &want);

   for (unsigned i = 0; i < ARRAY_SIZE(gpus); i++) {
      const unsigned debug = modes[seed % ARRAY_SIZE(modes)].debug;
      struct machine got = start;

      gpus[i].gpu = gpus[i].gpu ?: tsr_host_open_or_exit(gpus[i].name);
      if (!run_as_job(gpus[i].gpu, g->b.shader, debug, &got) || !same_results(&got, &want)) {
         printf("# %s: seed %u is wrong\n", gpus[i].test, seed);
         gpus[i].failures++;
      }
   }
   return want.warp.live != start.warp.live;
}

int
main(int argc, char **argv)
{
   const unsigned first = argc > 1 ? strtoul(argv[1], NULL, 0) : 0;
   const unsigned count = argc > 2 ? strtoul(argv[2], NULL, 0) : argc > 1 ? 1 : DEFAULT_COUNT;
   unsigned failures[ARRAY_SIZE(modes)] = {0};
   bool discarded = false;

   for (unsigned seed = first; seed < first + count; seed++) {
      struct generator g = {.state = (seed + 1) * 0x9e3779b97f4a7c15u};
      nir_shader *nir = make_program(&g);
      struct machine start = {0};

      fill_machine(&g, &start);

      struct machine want = start;

      evaluate(nir, &want);

      for (unsigned m = 0; m < ARRAY_SIZE(modes); m++) {
         struct machine got = start;
         struct tsr_binary binary;

         if (!compile(nir, modes[m].debug, &binary) || !run(&binary, &got) ||
             !same_results(&got, &want)) {
            printf("# %s: seed %u is wrong\n", modes[m].name, seed);
            failures[m]++;
         }
         tsr_binary_finish(&binary);
      }

      discarded |= run_jobs(&g, start, seed);
      ralloc_free(nir);
   }

   for (unsigned m = 0; m < ARRAY_SIZE(modes); m++)
      report(failures[m] == 0, modes[m].name);
   for (unsigned i = 0; i < ARRAY_SIZE(gpus) && gpus[i].gpu; i++) {
      report(gpus[i].failures == 0, gpus[i].test);
      tsr_host_close(gpus[i].gpu);
   }

   if (count >= DEFAULT_COUNT) {
      const unsigned wanted = (TSR_NO_OPT | TSR_NO_SCHED) & ~TSR_NO_UNROLL;

      report((optimisations_seen & wanted) == wanted, "they meet every optimisation but unrolling");
      report(discarded, "a job discards a thread");
   }
   return test_status();
}
