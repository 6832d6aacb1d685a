// SPDX-License-Identifier: MIT
/*
 * Ten times the shader must take about ten times the work and memory.
 *
 * The compiler is built for this test with a call in each basic block, and the
 * calls are counted for each pass. NIR's own passes are not built that way, so of
 * them the test counts only how often they run.
 */

#include <malloc.h>

#include "machine.h"
#include "tsr_record.h"

#define SMALL      160
#define LARGE      (10 * SMALL)
#define MAX_GROWTH 13
#define MAX_PASSES 96

/* One pass may grow more: the scheduler's window, for one, is not full in a short block. */
#define MAX_PASS_GROWTH 16

struct cost {
   uint64_t passes[MAX_PASSES], total;
   unsigned runs;
   size_t memory;
};

static const char *names[MAX_PASSES];
static struct cost cost;
static uint64_t blocks;
static nir_builder builder, *const b = &builder;

void count_block(void) __asm__("__sanitizer_cov_trace_pc");

void
count_block(void)
{
   blocks++;
}

static size_t
memory_in_use(void)
{
   const struct mallinfo2 heap = mallinfo2();

   return heap.uordblks + heap.hblkhd;
}

static void
charge(const char *name, UNUSED bool back_end)
{
   const size_t memory = memory_in_use();
   unsigned i = 0;

   while (names[i] && strcmp(names[i], name) != 0)
      i++;
   assert(i + 1 < MAX_PASSES);

   names[i] = name;
   cost.passes[i] += blocks;
   cost.total += blocks;
   cost.runs++;
   cost.memory = MAX2(cost.memory, memory);
   blocks = 0;
}

static nir_def *
stir(nir_def *x, unsigned i)
{
   nir_def *factor = load_user(b, nir_imm_int(b, (int)i % 16), 1);

   return nir_ffract(b, nir_fadd_imm(b, nir_fmul(b, x, factor), i % 16 + 0.3));
}

static nir_def *
chain(nir_def *x, unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      x = nir_fmax(b, stir(x, i), stir(x, i + 1));
   return x;
}

static void
output(nir_def *x)
{
   nir_store_global(b, data_address(b, 0), 4, x, 1);
}

/* A long block first, and a value that every branch uses. */
static nir_def *
branches(nir_def *x, unsigned count)
{
   nir_def *shared = x = chain(x, count / 4);

   for (unsigned i = 0; i < count; i++) {
      nir_push_if(b, nir_flt_imm(b, x, 0.5));
      nir_def *other = stir(nir_fmul(b, x, shared), i);
      output(other);
      nir_pop_if(b, NULL);
      x = nir_if_phi(b, other, x);
   }
   return x;
}

static nir_variable *
variable(nir_def *x)
{
   nir_variable *var = nir_local_variable_create(b->impl, glsl_float_type(), NULL);

   nir_store_var(b, var, x, 1);
   return var;
}

static void
step_or_leave(nir_variable *var, unsigned i)
{
   nir_store_var(b, var, stir(nir_load_var(b, var), i), 1);
   nir_break_if(b, nir_flt_imm(b, nir_load_var(b, var), 0.5));
}

static nir_def *
loops(nir_def *x, unsigned count)
{
   nir_variable *var = variable(x);

   for (unsigned i = 0; i < count; i++) {
      nir_push_loop(b);
      step_or_leave(var, i);
      nir_pop_loop(b, NULL);
   }
   return nir_load_var(b, var);
}

static nir_def *
exits(nir_def *x, unsigned count)
{
   nir_variable *var = variable(x);

   nir_push_loop(b);
   for (unsigned i = 0; i < count; i++)
      step_or_leave(var, i);
   nir_pop_loop(b, NULL);
   return nir_load_var(b, var);
}

/* Many values, which a loop passes round. */
static nir_def *
ring(nir_def *x, unsigned count)
{
   nir_variable *vars[LARGE] = {0};

   /* Few enough that every slot is within the offset field, and so costs the same. */
   count = count * 5 / 16;

   for (unsigned i = 0; i < count; i++)
      vars[i] = variable(x = stir(x, i));

   nir_push_loop(b);
   step_or_leave(vars[0], 0);
   x = nir_load_var(b, vars[0]);
   for (unsigned i = 0; i < count; i++)
      nir_store_var(b, vars[i], i + 1 < count ? nir_load_var(b, vars[i + 1]) : x, 1);
   nir_pop_loop(b, NULL);

   x = nir_load_var(b, vars[0]);
   for (unsigned i = 1; i < count; i++)
      x = nir_fmul(b, nir_ffract(b, x), nir_load_var(b, vars[i]));
   return x;
}

struct shape {
   const char *name;
   nir_def *(*build)(nir_def *x, unsigned count);
   bool is_geometry;
   unsigned debug;
};

static nir_shader *
build_geometry(struct tsr_pipeline *p, const struct shape *shape, unsigned count)
{
   const struct tsr_geometry_key key = {.attributes = {{PIPE_FORMAT_R32G32B32A32_FLOAT, true}},
                                        .primitive = MESA_PRIM_TRIANGLES};
   const struct tsr_varyings none = {.words = TSR_RECORD_HEAD_WORDS};
   nir_def *zero = nir_imm_int(b, 0), *position = nir_load_input(b, 4, 32, zero);
   unsigned units;

   position = nir_fmul(b, position, shape->build(nir_channel(b, position, 0), count / 4));
   nir_store_output(b, position, zero, .io_semantics.location = VARYING_SLOT_POS,
                    .io_semantics.num_slots = 1);
   tsr_pipeline_preprocess(p, b->shader);

   nir_shader *geometry = tsr_nir_build_geometry(b->shader, &key, &none, &units);

   charge("tsr_nir_build_geometry", false);
   ralloc_free(b->shader);
   return geometry;
}

static struct cost
measure(const struct shape *shape, unsigned count)
{
   struct tsr_pipeline p = {.debug = shape->debug, .observer = charge};
   struct tsr_binary binary;

   builder = begin_shader(MESA_SHADER_VERTEX);
   cost = (struct cost){0};

   const size_t memory = memory_in_use();
   nir_shader *nir = b->shader;

   if (shape->is_geometry) {
      nir = build_geometry(&p, shape, count);
   } else {
      nir_def *x = shape->build(nir_load_global(b, data_address(b, 0), 4, 1, 32), count);

      nir_end_tsr(b, x, x);
      tsr_pipeline_preprocess(&p, nir);
   }

   const char *error = tsr_pipeline_compile(&p, nir, &binary);

   if (error)
      report_text(error, "", shape->name);
   tsr_binary_finish(&binary);
   ralloc_free(nir);
   cost.memory -= memory;
   return cost;
}

static void
test_shape(const struct shape *shape)
{
   const struct cost small = measure(shape, SMALL), large = measure(shape, LARGE);
   bool linear = large.total <= MAX_GROWTH * small.total &&
                 large.memory <= MAX_GROWTH * small.memory && large.runs <= small.runs * 5 / 4;

   printf("# %.1f times the work, %.1f times the memory, %u and %u passes\n",
          (double)large.total / (double)small.total, (double)large.memory / (double)small.memory,
          small.runs, large.runs);

   /* A pass that takes under a hundredth of the work may grow as it likes. */
   for (unsigned i = 0; names[i]; i++) {
      if (large.passes[i] > MAX_PASS_GROWTH * small.passes[i] + large.total / 100) {
         printf("# %s goes from %" PRIu64 " to %" PRIu64 " blocks\n", names[i], small.passes[i],
                large.passes[i]);
         linear = false;
      }
   }
   report(linear, shape->name);
}

int
main(void)
{
   static const struct shape shapes[] = {
      {"one long block", .build = chain},
      {"many branches", .build = branches},
      {"many loops", .build = loops},
      {"a loop with many exits", .build = exits},
      {"many spilled values", .build = ring, .debug = TSR_DEBUG_SPILL},
      {"a long vertex shader", .build = chain, .is_geometry = true},
   };

   for (unsigned i = 0; i < ARRAY_SIZE(shapes); i++)
      test_shape(&shapes[i]);
   return test_status();
}
