// SPDX-License-Identifier: MIT
/*
 * Random jobs, on the whole RTL engine under random stalls and on the model.
 * Both must leave the same memory, faults, fences and counters. The seed is 1,
 * or the SEED environment variable. An argument names another GPU than the RTL.
 */

#include <stdlib.h>
#include <string.h>

#include "../compiler/report.h"
#include "random_job.h"
#include "tsr_host_gpu.h"

#define JOBS        24
#define STALL_LIMIT (1 << 16)

static struct machine {
   struct tsr_host_gpu *gpu;
   struct tsr_host_space *space;
   struct job_memory *memory;
   struct tsr_host_result result;
   uint32_t fence;
} rtl, model;

/* Those that need no clock and no cache. */
static const enum tsr_counter shared_counters[] = {
   TSR_COUNTER_ALU,   TSR_COUNTER_SAMPLES,        TSR_COUNTER_PRIMITIVES,      TSR_COUNTER_QUADS,
   TSR_COUNTER_TILES, TSR_COUNTER_FRAGMENT_WARPS, TSR_COUNTER_PARTIAL_RENDERS,
};

static void
open_machine(struct machine *m, const char *name)
{
   m->gpu = tsr_host_open_or_exit(name);
   m->space = tsr_host_space_create(m->gpu);
   m->memory = tsr_host_map_new(m->space, JOB_ADDRESS, sizeof(*m->memory),
                                TSR_HOST_WRITE | TSR_HOST_EXECUTE);
   tsr_host_map_new(m->space, JOB_HEAP, JOB_HEAP_PAGES * TSR_PAGE_SIZE, TSR_HOST_WRITE);
   tsr_host_set_limits(m->gpu, STALL_LIMIT, 0);
}

static void
run_on(struct machine *m, unsigned commands)
{
   tsr_host_run(m->space, JOB_ADDRESS, commands * TSR_CMD_RUN_BYTES, &m->result);
   m->fence = tsr_host_read(m->gpu, TSR_REG_FENCE);
}

static bool
same_fault(unsigned job, enum tsr_fault planted)
{
   const struct tsr_host_result *a = &rtl.result, *b = &model.result;

   if (a->fault == planted && b->fault == planted && a->client == b->client &&
       a->address == b->address)
      return true;

   printf("# job %u should end with: %s\n", job, tsr_fault_text(planted));
   tsr_host_print_fault(stdout, a);
   tsr_host_print_fault(stdout, b);
   return false;
}

static bool
same_memory(unsigned job)
{
   const uint8_t *a = (const uint8_t *)rtl.memory, *b = (const uint8_t *)model.memory;

   for (size_t i = 0; i < sizeof(struct job_memory); i++) {
      if (a[i] != b[i]) {
         printf("# job %u: byte 0x%zx is 0x%02x, and 0x%02x in the model\n", job, i, a[i], b[i]);
         return false;
      }
   }
   return true;
}

static bool
same_counters(unsigned job)
{
   bool same = true;

   for (size_t i = 0; i < sizeof(shared_counters) / sizeof(shared_counters[0]); i++) {
      const enum tsr_counter counter = shared_counters[i];
      const uint32_t a = rtl.result.counters[counter], b = model.result.counters[counter];

      if (a != b)
         printf("# job %u: %s is %u, and %u in the model\n", job, tsr_counter_name(counter), a, b);
      same &= a == b;
   }
   return same;
}

int
main(int argc, char **argv)
{
   const char *seed = getenv("SEED");
   bool faults = true, fences = true, memory = true, counters = true;
   unsigned partial_renders = 0, warps = 0;

   setlinebuf(stdout);
   srand48(seed ? strtol(seed, NULL, 0) : 1);
   open_machine(&rtl, argc > 1 ? argv[1] : "rtl-checked");
   open_machine(&model, "model");

   for (unsigned job = 0; job < JOBS; job++) {
      const enum tsr_fault fault = job % 8 == 2   ? TSR_FAULT_UNMAPPED
                                   : job % 8 == 6 ? TSR_FAULT_INSTRUCTION
                                                  : TSR_FAULT_NONE;
      const unsigned commands = random_job(rtl.memory, fault);
      const uint32_t old_fence = rtl.fence;

      *model.memory = *rtl.memory;
      run_on(&rtl, commands);
      run_on(&model, commands);

      faults &= same_fault(job, fault);
      fences &= rtl.fence == model.fence && (rtl.fence == old_fence) == (fault != TSR_FAULT_NONE);
      if (!fault) {
         memory &= same_memory(job);
         counters &= same_counters(job);
         partial_renders += rtl.result.counters[TSR_COUNTER_PARTIAL_RENDERS];
         warps += rtl.result.counters[TSR_COUNTER_FRAGMENT_WARPS];
      }
   }

   printf("# %u fragment warps, %u partial renders\n", warps, partial_renders);
   report(warps > 50 * JOBS && partial_renders > JOBS / 2, "the jobs shade, and fill their heaps");
   report(faults, "random jobs raise just the faults that were planted");
   report(fences, "the fence moves only when a job completes");
   report(memory, "random jobs write what the model writes");
   report(counters, "random jobs count what the model counts");
   return test_status();
}
