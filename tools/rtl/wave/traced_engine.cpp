// SPDX-License-Identifier: GPL-2.0-only OR MIT
//
// The file's time passes only while the engine is busy, a nanosecond for each of
// the bus's clocks. So with both clocks alike, cycle N starts at N ns.

#include "traced_engine.h"

#include "Vengine___024root.h"
#include "tsr_wave.h"

static constexpr uint64_t HALF_CLOCK_PS = 500;
static constexpr int ALL_LEVELS = 99;

static TracedEngine *newest;

TracedEngine::TracedEngine(VerilatedContext *context) : Vengine(context)
{
   context->traceEverOn(true);
   newest = this;
}

TracedEngine::~TracedEngine()
{
   // Without a later time, a viewer would give the last values no width.
   if (file.isOpen())
      file.dump(half_clocks * HALF_CLOCK_PS);
   file.close();
}

void
TracedEngine::record(const char *path, unsigned counter, uint64_t first, uint64_t last)
{
   busy_event = 1u << counter;
   first_cycle = first;
   last_cycle = last;
   trace(&file, ALL_LEVELS);
   file.open(path);
}

bool
TracedEngine::busy() const
{
   return !rst_i && rootp->tsr_engine_pins__DOT__u_engine__DOT__events & busy_event;
}

void
TracedEngine::eval()
{
   cycle += clk_i && busy();
   Vengine::eval();
   if (!busy())
      return;

   if (file.isOpen() && cycle >= first_cycle) {
      // The edge that ends the last cycle ends the file.
      file.dump(half_clocks * HALF_CLOCK_PS);
      if (cycle > last_cycle)
         file.close();
   }
   half_clocks++;
}

void
tsr_wave_record(const char *path, unsigned counter, uint64_t first, uint64_t last)
{
   newest->record(path, counter, first, last);
}
