// SPDX-License-Identifier: GPL-2.0-only OR MIT
//
// Holds the assertions off during the power-on reset, while the flip-flops are
// random. The linker's --wrap puts this in front of the engine.

#include <verilated.h>

#include "../engine.h"

tsr_engine *real_create() asm("__real_tsr_engine_create");
tsr_engine *wrap_create() asm("__wrap_tsr_engine_create");
void real_clock(tsr_engine *, tsr_engine_pins *, bool) asm("__real_tsr_engine_clock");
void wrap_clock(tsr_engine *, tsr_engine_pins *, bool) asm("__wrap_tsr_engine_clock");

// That of the newest engine, until its reset ends.
static VerilatedContext *resetting;

tsr_engine *
wrap_create()
{
   tsr_engine *engine = real_create();

   resetting = Verilated::threadContextp();
   resetting->assertOn(false);
   return engine;
}

void
wrap_clock(tsr_engine *engine, tsr_engine_pins *pins, bool core)
{
   if (resetting && !pins->reset) {
      resetting->assertOn(true);
      resetting = nullptr;
   }
   real_clock(engine, pins, core);
}
