// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Stalls each of the engine's five AXI channels at random: often for a few
 * clocks, and now and then for long enough to fill every queue behind it. The
 * linker's --wrap puts this in front of the DRAM. The seed is 1, or the SEED
 * environment variable.
 */

#include <stdlib.h>

#include "../dram.h"

#define SHORT_STALL 4
#define SHORT_EVERY 16
#define LONG_STALL  400
#define LONG_EVERY  2048

enum channel {
   AR,
   AW,
   W,
   R,
   B,
   CHANNELS
};

void real_dram_clock(struct tsr_dram *dram, struct tsr_axi *engine,
                     struct tsr_axi *display) __asm__("__real_tsr_dram_clock");
void wrap_dram_clock(struct tsr_dram *dram, struct tsr_axi *engine,
                     struct tsr_axi *display) __asm__("__wrap_tsr_dram_clock");

static unsigned short state[3];

__attribute__((constructor)) static void
seed(void)
{
   const char *text = getenv("SEED");

   state[1] = text ? strtoul(text, NULL, 0) : 1;
}

static unsigned
below(unsigned limit)
{
   return (uint64_t)nrand48(state) * limit >> 31;
}

static bool
flows(enum channel channel)
{
   static unsigned stalled[CHANNELS];

   if (stalled[channel])
      stalled[channel]--;
   else if (!below(LONG_EVERY))
      stalled[channel] = below(LONG_STALL);
   else if (!below(SHORT_EVERY))
      stalled[channel] = below(SHORT_STALL);
   return !stalled[channel];
}

void
wrap_dram_clock(struct tsr_dram *dram, struct tsr_axi *engine, struct tsr_axi *display)
{
   /* A response that has been shown must stay until it is taken. */
   const bool r_shown = engine->r.valid && !engine->r.ready;
   const bool b_shown = engine->b.valid && !engine->b.ready;

   real_dram_clock(dram, engine, display);
   engine->ar.ready &= flows(AR);
   engine->aw.ready &= flows(AW);
   engine->w.ready &= flows(W);
   engine->r.valid &= flows(R) || r_shown;
   engine->b.valid &= flows(B) || b_shown;
}
