// SPDX-License-Identifier: MIT
/*
 * The work that the core's bench runs, in batches: the model runs each first,
 * and the gateware's retired warps and stores are compared with it. The first
 * batches are fixed programs that measure rates, and the rest are random.
 */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core.h"
#include "core_decode.h"
#include "program.h"
#include "texture.h"
#include "values.h"

#define RANDOM_BATCHES 60
#define MAX_WARPS      256
#define SHADERS        6
#define COEF_WORDS     1024
#define CODE_BASE      0x10000u
#define CODE_STRIDE    0x10000u
#define UNIFORM_BASE   0x100000u

/* The bench's names for what it asks about a batch. */
enum batch_kind {
   BATCH_NONE,
   BATCH_CALM,
   BATCH_ROUGH,
   BATCH_RESET,
   BATCH_FAULT
};

enum batch_kind batch_begin(unsigned *warp_count);
unsigned batch_coef(unsigned word);
void batch_warp(unsigned index, unsigned *fields);
void batch_shader(unsigned index, unsigned *words);
void batch_retire(unsigned index, unsigned thread, bool live, unsigned a, unsigned b,
                  unsigned clock);
void batch_end(unsigned instructions, unsigned lanes);
void batch_report(void);
bool batch_mutant(uint64_t *bits);
unsigned mock_texel(unsigned descriptor, bool explicit_lod, unsigned channel, unsigned s,
                    unsigned t, unsigned param, unsigned neighbour);

static const struct rate {
   const char *name, *pattern;
   unsigned repeats, warps;
   enum tsr_registers registers;
   unsigned slots, unit_clocks; /* for each warp; whichever takes longer sets the peak */
} rates[] = {
   {"an ALU instruction a slot", "a", 63, 192, TSR_REGISTERS_32, 64, 0},
   {"a dependent ALU instruction a slot", "d", 63, 192, TSR_REGISTERS_32, 64, 0},
   {"four warps fill every slot", "a", 255, 48, TSR_REGISTERS_128, 256, 0},
   {"a special function every 8 clocks", "s", 16, 192, TSR_REGISTERS_32, 17, 128},
   {"a sample of each thread a clock", "T", 4, 192, TSR_REGISTERS_32, 17, 64},
   {"a load of each thread a clock", "l", 1, 192, TSR_REGISTERS_32, 2, 16},
   {"a warp retires every 8 clocks", "", 0, 192, TSR_REGISTERS_32, 1, 8},
   {"a short shader retires as fast as it can", "d", 4, 192, TSR_REGISTERS_32, 5, 8},
   {"results fill the slots that are free anyway", "aaaaaaasaaaaaaaaaTaaaaaaa", 1, 192,
    TSR_REGISTERS_32, 26 + 2, 0},
   {"the units overlap", "aaadsaaadtaaadsaaaad", 3, 192, TSR_REGISTERS_32, 61, 0},
};

#define RATES (sizeof(rates) / sizeof(rates[0]))

static struct {
   unsigned number;
   enum batch_kind kind;
   struct tsr_shader shaders[SHADERS];
   bool whole_quads[SHADERS];
   uint32_t coefs[2 * COEF_WORDS]; /* twice over, as the ring wraps */

   unsigned warp_count, instructions;
   struct warp {
      unsigned shader, context, live, retired_at;
      struct tsr_model_warp model;
   } warps[MAX_WARPS];
} batch;

static struct program program;
static unsigned wrong_threads, checked_threads, wrong_memory, wrong_counts, wrong_faults;

unsigned
mock_texel(unsigned descriptor, bool explicit_lod, unsigned channel, unsigned s, unsigned t,
           unsigned param, unsigned neighbour)
{
   unsigned hash = descriptor + channel;

   for (unsigned i = 0; i < 4; i++)
      hash = (hash ^ hash >> 15) * 0x2c1b3c6d +
             (unsigned[]){s, t, param, explicit_lod ? 1 : neighbour}[i];
   return hash;
}

/* A sample also depends on the thread before it in its quad, active or not. */
void
tsr_model_sample(struct tsr_mem *mem, const struct tsr_model_sample *sample,
                 uint32_t result[4][TSR_WARP_THREADS])
{
   (void)mem;
   for (unsigned i = 0; i < TSR_WARP_THREADS; i++) {
      for (unsigned channel = 0; channel < 4; channel++) {
         result[channel][i] =
            mock_texel(sample->descriptor, sample->explicit_lod, channel, sample->s[i],
                       sample->t[i], sample->param[i], i % 4 ? sample->s[i - 1] : 0);
      }
   }
}

static void
store_program(const struct tsr_shader *shader)
{
   tb_scramble(shader->code + 8 * program.length, 64);
   tb_store(shader->code, program.code, 8 * program.length);
}

/* The shaders' code competes for the same lines of the cache. */
static void
make_shader(unsigned index)
{
   struct tsr_shader *shader = &batch.shaders[index];

   *shader = (struct tsr_shader){
      .code = CODE_BASE + index * CODE_STRIDE + 64 * tb_below(tb_below(2) ? 8 : 128),
      .uniforms = UNIFORM_BASE + 16 * tb_below(1024),
      .textures = tb_random() & -TSR_TEXTURE_STRIDE,
      .uniform_pairs = tb_below(tb_below(2) ? 6 : 140),
      .registers = tb_below(2) ? TSR_REGISTERS_32 : tb_below(3),
   };
   batch.whole_quads[index] = tb_below(2);

   if (batch.number < RATES) {
      shader->registers = rates[batch.number].registers;
      pattern_program(&program, rates[batch.number].pattern, rates[batch.number].repeats);
   } else {
      random_program(&program, shader, tb_below(tb_below(30) ? 160 : 1200),
                     batch.whole_quads[index]);
   }
   if (batch.kind == BATCH_FAULT)
      program.code[program.length - 1] |= 1 << 19;
   store_program(shader);
}

static void
make_warp(unsigned index)
{
   struct warp *warp = &batch.warps[index];
   bool fixed = batch.number < RATES;
   unsigned run = fixed || tb_below(2) ? 0xffff : tb_below(0x10000);

   if (index && (fixed || tb_below(4))) {
      warp->shader = warp[-1].shader;
      warp->context = warp[-1].context;
   } else {
      warp->shader = tb_below(SHADERS);
      warp->context = tb_below(4) ? warp->shader % 4 : tb_below(4);
   }

   if (!fixed && batch.number % 4 == 0)
      run &= 15 << 4 * tb_below(4); /* short messages */
   if (batch.whole_quads[warp->shader])
      run = (run & 0x1111) * 15;
   warp->live = run & (tb_below(2) ? 0xffff : tb_random());
   warp->model = (struct tsr_model_warp){
      .run = run,
      .live = warp->live,
      .thread = tb_below(4096) << 16 | index * TSR_WARP_THREADS,
      .records = tb_random() << 8,
   };
   for (unsigned q = 0; q < 4; q++) {
      warp->model.quad[q].x = tb_below(1024);
      warp->model.quad[q].y = tb_below(1024);
      warp->model.quad[q].coefs = &batch.coefs[2ul * tb_below(COEF_WORDS / 2)];
   }
}

static enum tsr_fault
run_model(const struct tsr_shader *shader, struct tsr_model_warp *warp, uint64_t stall_limit,
          uint64_t job_budget)
{
   struct tsr_model_core core = {&tb_model_mem, stall_limit, job_budget};
   struct tsr_model_context context;

   tb_model_mem.fault = TSR_FAULT_NONE;
   tsr_model_load_context(&tb_model_mem, shader, &context);
   tsr_model_run_warp(&core, &context, warp);
   return tb_model_mem.fault;
}

enum batch_kind
batch_begin(unsigned *warp_count)
{
   unsigned number = batch.number;

   if (number == RATES + RANDOM_BATCHES)
      return BATCH_NONE;
   setenv("TESSERA_STRICT", "1", true);

   batch.kind = number < RATES || number % 3 == 0 ? BATCH_CALM : BATCH_ROUGH;
   if (number >= RATES && number % 5 == 0)
      batch.kind = number % 15 ? BATCH_RESET : BATCH_FAULT;
   batch.warp_count = *warp_count = number < RATES ? rates[number].warps : 1 + tb_below(80);

   tb_scramble(0, 2 * TSR_PAGE_SIZE);
   tb_scramble(READ_ONLY_BASE, READ_ONLY_SIZE);
   tb_scramble(THREAD_BASE, batch.warp_count * TSR_WARP_THREADS * THREAD_BYTES);
   for (unsigned i = 0; i < 8192; i++)
      tb_store(UNIFORM_BASE + 4 * i, &(uint32_t){random_value()}, 4);
   for (unsigned i = 0; i < COEF_WORDS; i++)
      batch.coefs[i] = batch.coefs[COEF_WORDS + i] = random_value();
   for (unsigned i = 0; i < SHADERS; i++)
      make_shader(i);

   tb_model_mem.counters[TSR_COUNTER_ALU] = 0;
   for (unsigned i = 0; i < batch.warp_count; i++) {
      struct warp *warp = &batch.warps[i];

      make_warp(i);
      wrong_faults += run_model(&batch.shaders[warp->shader], &warp->model, 1 << 20, UINT64_MAX) !=
                      (batch.kind == BATCH_FAULT ? TSR_FAULT_INSTRUCTION : TSR_FAULT_NONE);
   }
   batch.instructions = tb_model_mem.counters[TSR_COUNTER_ALU];
   return batch.kind;
}

unsigned
batch_coef(unsigned word)
{
   return batch.coefs[word];
}

void
batch_warp(unsigned index, unsigned *fields)
{
   const struct warp *warp = &batch.warps[index];
   const unsigned head[] = {warp->shader, warp->context,      warp->model.run,
                            warp->live,   warp->model.thread, warp->model.records};

   memcpy(fields, head, sizeof(head));
   for (unsigned q = 0; q < 4; q++) {
      unsigned coef = (warp->model.quad[q].coefs - batch.coefs) / 2;

      fields[6 + q] = warp->model.quad[q].x << 19 | warp->model.quad[q].y << 9 | coef;
   }
}

void
batch_shader(unsigned index, unsigned *words)
{
   tsr_shader_pack(words, &batch.shaders[index]);
}

void
batch_retire(unsigned index, unsigned thread, bool live, unsigned a, unsigned b, unsigned clock)
{
   const struct tsr_model_warp *model = &batch.warps[index].model;
   bool ran = model->run >> thread & 1;

   batch.warps[index].retired_at = clock;
   checked_threads += ran;
   if (live == (model->live >> thread & 1) &&
       (!ran || (a == model->a[thread] && b == model->b[thread])))
      return;

   if (wrong_threads++ < 8) {
      printf("# batch %u, warp %u, thread %u ends with %d %08x %08x, not %d %08x %08x\n",
             batch.number, index, thread, live, a, b, model->live >> thread & 1, model->a[thread],
             model->b[thread]);
   }
}

/* The rate is taken between the 16th warp and the 16th from last, while the core is full. */
static void
check_rate(const struct rate *rate, unsigned lanes)
{
   unsigned peak = MAX(rate->slots * TSR_WARP_THREADS / lanes, rate->unit_clocks);
   unsigned first = 15, last = rate->warps - 17;
   double clocks =
      (double)(batch.warps[last].retired_at - batch.warps[first].retired_at) / (last - first);

   printf("# %.2f clocks a warp; the peak is %u\n", clocks, peak);
   tb_check(peak >= 0.9 * clocks, rate->name);
}

void
batch_end(unsigned instructions, unsigned lanes)
{
   if (batch.kind == BATCH_CALM || batch.kind == BATCH_ROUGH) {
      wrong_memory += !tb_same(THREAD_BASE, batch.warp_count * TSR_WARP_THREADS * THREAD_BYTES);
      wrong_counts += instructions != batch.instructions;
   }
   if (batch.number < RATES)
      check_rate(&rates[batch.number], lanes);
   batch.number++;
}

bool
batch_mutant(uint64_t *bits)
{
   struct tsr_model_instr instr;

   if (!tb_below(1000))
      random_program(&program, &batch.shaders[0], 200, true);
   *bits = mutant_instruction(&program);
   return tsr_model_decode(*bits, &instr);
}

static enum tsr_fault
run_program(uint64_t stall_limit, uint64_t job_budget)
{
   struct tsr_shader shader = {.code = CODE_BASE};
   struct tsr_model_warp warp = {.run = 1};

   store_program(&shader);
   return run_model(&shader, &warp, stall_limit, job_budget);
}

/* Whether the strict model aborts if `end` reads `reg` after the pattern. */
static bool
is_hazard(const char *pattern, unsigned reg)
{
   struct tsr_instr_alu end = {.op = TSR_OP_END, .a = reg, .b = TSR_SRC_ZERO};
   int status;

   pattern_program(&program, pattern, 1);
   tsr_instr_alu_pack(&program.code[program.length - 1], &end);

   pid_t child = fork();

   if (!child) {
      setrlimit(RLIMIT_CORE, &(struct rlimit){0});
      close(STDERR_FILENO);
      _exit(run_program(100, 100));
   }
   return waitpid(child, &status, 0) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

void
batch_report(void)
{
   printf("# %u threads compared\n", checked_threads);
   tb_check(!wrong_threads && checked_threads, "warps retire with the model's results");
   tb_check(!wrong_memory, "stores match the model's");
   tb_check(!wrong_counts, "the instruction counts match");
   tb_check(!wrong_faults, "the model faults on a reserved encoding, and only then");

   pattern_program(&program, "a", 9);
   tb_check(!run_program(10, 10) && run_program(9, 10) == TSR_FAULT_STALL &&
               run_program(10, 9) == TSR_FAULT_TIMEOUT,
            "the model keeps to the watchdog's limits");

   tb_check(is_hazard("a", 0) && is_hazard("ass", 0) && is_hazard("sdddd", 1) &&
               is_hazard("Tdddd", 7) && !is_hazard("asss", 0) && !is_hazard("d", 0) &&
               !is_hazard("tdddd", 5),
            "the model catches results that were not waited for");
}
