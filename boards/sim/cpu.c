// SPDX-License-Identifier: MIT
/* Where the CPU's time goes: its clocks and instructions from flip to flip, and samples of its PC. */

#include <inttypes.h>

#include "sim.h"
#include "tsr_regs.h"

/* A prime, so that no loop hides between the samples. */
#define SAMPLE_CLOCKS 499

FILE *sim_flips, *sim_samples;

static struct counts {
   uint64_t clocks, awake, instructions;
} now, at_flip;

/* Called for each clock that the CPU does not spend waiting for an interrupt. */
void
sim_cpu_clock(bool retires, uint32_t pc)
{
   static uint32_t last_pc;

   if (retires) {
      now.instructions++;
      last_pc = pc;
   }
   if (++now.awake % SAMPLE_CLOCKS == 0 && sim_samples)
      fprintf(sim_samples, "%" PRIu64 " %08" PRIx32 "\n", now.instructions, last_pc);
}

void
sim_gpu_written(uint32_t offset, uint32_t value)
{
   if (!sim_flips || offset != TSR_REG_DISPLAY_COMMIT || value & TSR_DISPLAY_COMMIT_CANCEL_MASK)
      return;

   now.clocks = sim_clocks;
   fprintf(sim_flips, "%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n", now.clocks - at_flip.clocks,
           now.awake - at_flip.awake, now.instructions - at_flip.instructions);
   fflush(sim_flips);
   at_flip = now;
}
