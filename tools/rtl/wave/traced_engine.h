// SPDX-License-Identifier: GPL-2.0-only OR MIT
//
// Stands in for Vengine in the waveform flavour, and records what each eval() leaves.
#pragma once

#include <verilated_fst_c.h>

#include "Vengine.h"

class TracedEngine : public Vengine {
 public:
   explicit TracedEngine(VerilatedContext *context);
   ~TracedEngine() override;

   void record(const char *path, unsigned counter, uint64_t first, uint64_t last);
   void eval();

 private:
   bool busy() const;

   VerilatedFstC file;
   uint32_t busy_event = 0;
   uint64_t first_cycle = 0, last_cycle = 0;
   uint64_t cycle = 0, half_clocks = 0;
};
