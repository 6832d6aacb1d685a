// SPDX-License-Identifier: MIT
/*
 * The command processor, on the whole RTL engine and on the model: good jobs, one
 * job for each kind of fault, and seeded damage to good jobs. Each job runs
 * straight after the reset that the last one's fault needed.
 */

#include <stdlib.h>
#include <string.h>

#include "../compiler/report.h"
#include "tsr_asm.h"
#include "tsr_host_gpu.h"

enum {
   COMMANDS = 0x10000,
   CODE = 0x20000,
   OUTPUT = 0x30000, /* a target of 128x32, or a dispatch's words */
   HEAP = 0x40000,
   NOWHERE = 0x7000000,

   OUTPUT_BYTES = 0x4000,
   HEAP_PAGES = 2,
   STALL_LIMIT = 8192,
   COLOUR = 0x11223344,
};

/* Offsets in CODE. */
enum {
   STORE_ID = 0,
   NOTHING = 0x40,
   FOREVER = 0x80,
   RESERVED = 0xc0,
   STORE_TO_CODE = 0x100
};

struct job {
   unsigned count;
   uint8_t commands[8][TSR_CMD_RUN_BYTES];
};

static struct machine {
   struct tsr_host_gpu *gpu;
   struct tsr_host_space *space;
   uint8_t *commands;
   uint32_t *output;
   struct tsr_host_result result;
} rtl, model;

static void
put_program(uint8_t *code, const char *text)
{
   const struct tsr_assembly assembly = tsr_assemble_or_exit(text);

   memcpy(code, assembly.code, assembly.size);
   free(assembly.code);
}

/* base[thread] = thread */
static void
put_store_id(uint8_t *code, uint32_t base)
{
   char text[128];

   snprintf(text, sizeof(text),
            "movi r1, %u\n mov r0, thread\n imad r1, r0, 4, r1\n store [r1], r0\n end 0, 0", base);
   put_program(code, text);
}

static void
open_machine(struct machine *m, const char *name)
{
   m->gpu = tsr_host_open_or_exit(name);
   m->space = tsr_host_space_create(m->gpu);
   m->commands = tsr_host_map_new(m->space, COMMANDS, TSR_PAGE_SIZE, 0);
   m->output = tsr_host_map_new(m->space, OUTPUT, OUTPUT_BYTES, TSR_HOST_WRITE);
   tsr_host_map_new(m->space, HEAP, HEAP_PAGES * TSR_PAGE_SIZE, TSR_HOST_WRITE);
   tsr_host_set_limits(m->gpu, STALL_LIMIT, 0);

   uint8_t *code = tsr_host_map_new(m->space, CODE, TSR_PAGE_SIZE, TSR_HOST_EXECUTE);

   put_store_id(code + STORE_ID, OUTPUT);
   put_store_id(code + STORE_TO_CODE, CODE);
   put_program(code + NOTHING, "end 0, 0");
   put_program(code + FOREVER, "again: jump again");
}

static void
add_run(struct job *job, enum tsr_command command, uint32_t code, unsigned threads, unsigned units)
{
   tsr_cmd_run_pack(job->commands[job->count++],
                    &(struct tsr_cmd_run){command, units, threads, .shader.code = code});
}

static struct job
dispatch(uint32_t code, unsigned threads)
{
   struct job job = {0};

   add_run(&job, TSR_COMMAND_DISPATCH, code, threads, 0);
   return job;
}

/* A clear, and a draw whose primitives are all culled. */
static struct job
pass(unsigned threads, unsigned record_units)
{
   struct job job = {0};

   tsr_cmd_target_pack(job.commands[job.count++],
                       &(struct tsr_cmd_target){TSR_COMMAND_TARGET, .has_colour = true,
                                                .max_x = 127, .max_y = 31, .colour = OUTPUT,
                                                .colour_stride = 512});
   tsr_cmd_begin_pack(job.commands[job.count++],
                      &(struct tsr_cmd_begin){TSR_COMMAND_BEGIN, .colour_ops.store = true,
                                              .clear_colour = COLOUR, .heap = HEAP,
                                              .heap_pages = HEAP_PAGES});
   add_run(&job, TSR_COMMAND_DRAW, CODE + NOTHING, threads, record_units);
   tsr_cmd_end_pack(job.commands[job.count++], &(struct tsr_cmd_end){TSR_COMMAND_END});
   return job;
}

static void
run_on(struct machine *m, const struct job *job)
{
   memset(m->output, 0, OUTPUT_BYTES);
   memcpy(m->commands, job->commands, sizeof(job->commands));
   tsr_host_run(m->space, COMMANDS, job->count * TSR_CMD_RUN_BYTES, &m->result);
}

/* Whether both end the same way. */
static bool
run(struct job job)
{
   const struct tsr_host_result *a = &rtl.result, *b = &model.result;

   run_on(&rtl, &job);
   run_on(&model, &job);

   if (a->fault != b->fault || a->client != b->client || a->address != b->address ||
       (a->fault == TSR_FAULT_COMMAND && a->command != b->command)) {
      tsr_host_print_fault(stdout, a);
      tsr_host_print_fault(stdout, b);
      return false;
   }
   return a->fault ||
          (!memcmp(rtl.output, model.output, OUTPUT_BYTES) &&
           a->counters[TSR_COUNTER_PARTIAL_RENDERS] == b->counters[TSR_COUNTER_PARTIAL_RENDERS]);
}

static void
check_fault(struct job job, enum tsr_fault fault, const char *name)
{
   report(run(job) && rtl.result.fault == fault, name);
}

static bool
dispatch_works(unsigned threads)
{
   bool ok = run(dispatch(CODE + STORE_ID, threads)) && !rtl.result.fault;

   for (unsigned i = 0; i < OUTPUT_BYTES / 4; i++)
      ok &= rtl.output[i] == (i < threads ? i : 0);
   return ok;
}

static bool
pass_works(unsigned threads, unsigned record_units)
{
   bool ok = run(pass(threads, record_units)) && !rtl.result.fault;

   for (unsigned i = 0; i < OUTPUT_BYTES / 4; i++)
      ok &= rtl.output[i] == COLOUR;
   return ok;
}

static void
test_good_jobs(void)
{
   report(run((struct job){0}) && !rtl.result.fault, "an empty job completes");
   report(dispatch_works(0) && dispatch_works(1) && dispatch_works(16) && dispatch_works(1001),
          "a dispatch runs exactly its threads");
   report(pass_works(40, 2), "a pass clears its target");
   report(pass_works(100, 8) && rtl.result.counters[TSR_COUNTER_PARTIAL_RENDERS] > 0,
          "a full heap renders in parts");
}

/* No warp retires in it. Its 64 tiles all go to the same memory. */
static void
test_long_clear(void)
{
   struct job job = {0};

   tsr_cmd_target_pack(job.commands[job.count++],
                       &(struct tsr_cmd_target){TSR_COMMAND_TARGET, .has_colour = true,
                                                .max_x = 2047, .max_y = 63, .colour = OUTPUT});
   tsr_cmd_begin_pack(job.commands[job.count++],
                      &(struct tsr_cmd_begin){TSR_COMMAND_BEGIN, .colour_ops.store = true,
                                              .clear_colour = COLOUR, .heap = HEAP,
                                              .heap_pages = HEAP_PAGES});
   tsr_cmd_end_pack(job.commands[job.count++], &(struct tsr_cmd_end){TSR_COMMAND_END});

   report(run(job) && !rtl.result.fault && rtl.output[2047] == COLOUR &&
             rtl.result.counters[TSR_COUNTER_BUSY] > 4 * STALL_LIMIT,
          "a clear may outlast the stall limit");
}

static void
test_faults(void)
{
   struct job unfinished = pass(1, 2), stray = {0};

   unfinished.count--;
   add_run(&stray, TSR_COMMAND_DRAW, CODE + NOTHING, 1, 2);

   check_fault(dispatch(NOWHERE, 1), TSR_FAULT_UNMAPPED, "unmapped code faults");
   check_fault(dispatch(OUTPUT, 1), TSR_FAULT_NO_EXECUTE, "data cannot be executed");
   check_fault(dispatch(CODE + STORE_TO_CODE, 64), TSR_FAULT_READ_ONLY, "code cannot be written");
   check_fault(dispatch(CODE + RESERVED, 1), TSR_FAULT_INSTRUCTION, "a reserved opcode faults");
   check_fault(dispatch(CODE + FOREVER, 300), TSR_FAULT_STALL, "an endless shader is stopped");
   check_fault(unfinished, TSR_FAULT_COMMAND, "a job cannot end inside a pass");
   check_fault(stray, TSR_FAULT_COMMAND, "a draw needs a pass");
   check_fault(pass(1, TSR_MAX_RECORD_UNITS), TSR_FAULT_HEAP, "a heap too small for a warp faults");

   tsr_host_set_limits(rtl.gpu, 0, 4096);
   tsr_host_set_limits(model.gpu, 0, 4096);
   check_fault(dispatch(CODE + NOTHING, 1 << 24), TSR_FAULT_TIMEOUT, "a long job is stopped");
   tsr_host_set_limits(rtl.gpu, STALL_LIMIT, 0);
   tsr_host_set_limits(model.gpu, STALL_LIMIT, 0);

   report(dispatch_works(500) && pass_works(40, 2), "the GPU works after its resets");
}

/* Reorders the commands, or flips a bit of one's first word. */
static void
test_damage(void)
{
   unsigned faults = 0, jobs = 120;
   bool ok = true;

   srand48(1);
   for (unsigned i = 0; i < jobs; i++) {
      struct job job = pass(20, 2);

      add_run(&job, TSR_COMMAND_DISPATCH, CODE + STORE_ID, 20, 0);

      uint8_t *command = job.commands[lrand48() % job.count];

      if (i % 4 == 0)
         memmove(command, job.commands[lrand48() % job.count], TSR_CMD_RUN_BYTES);
      else
         command[lrand48() % 4] ^= 1 << lrand48() % 8;
      ok &= run(job);
      faults += rtl.result.fault != TSR_FAULT_NONE;
   }
   report(ok && faults > jobs / 2 && faults < jobs,
          "damaged jobs end alike on the RTL and the model");
}

/* Make exports LANES if it was given one. */
static void
test_id(void)
{
   const uint32_t word = tsr_host_read(rtl.gpu, TSR_REG_ID);
   struct tsr_id id;

   tsr_id_unpack(&word, &id);
   report(id.magic == TSR_ID_MAGIC && id.lanes == strtoul(getenv("LANES") ?: "16", NULL, 10),
          "the ID gives the lanes that were asked for");
}

int
main(void)
{
   setlinebuf(stdout);
   open_machine(&rtl, "rtl-checked");
   open_machine(&model, "model");
   test_id();
   test_good_jobs();
   test_long_clear();
   test_faults();
   test_damage();
   return test_status();
}
