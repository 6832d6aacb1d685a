/* SPDX-License-Identifier: MIT */
/*
 * Running passes. Every optimisation can be switched off alone, to find a fault
 * or to measure its gain, and the IR can be printed after any pass.
 */
#pragma once

#include "util/u_debug.h"

#include "tsr_compiler.h"

enum tsr_debug {
   TSR_DEBUG_SHADERS = 1 << 0,
   TSR_DEBUG_NIR = 1 << 1,
   TSR_DEBUG_IR = 1 << 2,
   TSR_DEBUG_STATS = 1 << 3,
   TSR_DEBUG_SPILL = 1 << 4,
   TSR_DEBUG_PASSES_RUN = 1 << 5,

   TSR_NO_UNROLL = 1 << 8,
   TSR_NO_UNSWITCH = 1 << 9,
   TSR_NO_INVARIANTS = 1 << 10,
   TSR_NO_RANGES = 1 << 11,
   TSR_NO_ALGEBRAIC = 1 << 12,
   TSR_NO_SUMS = 1 << 13,
   TSR_NO_COUNTDOWN = 1 << 14,
   TSR_NO_COLD = 1 << 15,
   TSR_NO_SINK = 1 << 16,
   TSR_NO_UNIFORM_FLOW = 1 << 17,
   TSR_NO_CSE = 1 << 18,
   TSR_NO_FUSE = 1 << 19,
   TSR_NO_PREAMBLE = 1 << 20,
   TSR_NO_EMPTY_ELSE = 1 << 21,
   TSR_NO_SCHED = 1 << 22,

   TSR_NO_OPT = TSR_NO_SCHED - TSR_NO_UNROLL,
};

/* The names of those flags, as TESSERA_DEBUG takes them. */
extern const struct debug_named_value tsr_debug_options[];

struct tsr_pipeline {
   unsigned debug; /* enum tsr_debug */
   FILE *out;

   const char *print_after; /* a pass's function, "all", or NULL */
   bool pass_found;         /* one of that name ran */

   unsigned effective; /* the TSR_NO_ flag of each optimisation that changed something */

   /* If set, it is called as each pass ends, to measure them. The back end is all after NIR. */
   void (*observer)(const char *name, bool back_end);
};

/* One that does what TESSERA_DEBUG asks. */
struct tsr_pipeline tsr_default_pipeline(void);

static inline void
tsr_observe(const struct tsr_pipeline *p, const char *name, bool back_end)
{
   if (p->observer)
      p->observer(name, back_end);
}

/* Notes that a pass ran, and returns whether to print the IR. */
bool tsr_pass_ran(struct tsr_pipeline *p, unsigned flag, const char *name, bool changed);

/* Runs a NIR pass, unless `flag` switches it off. Gives whether it changed anything. */
#define TSR_NIR_OPT(p, flag, nir, pass, ...)                                                       \
   ({                                                                                              \
      bool changed = false;                                                                        \
      if (!((p)->debug & (flag))) {                                                                \
         NIR_PASS(changed, nir, pass, ##__VA_ARGS__);                                              \
         tsr_observe(p, #pass, false);                                                             \
         if (tsr_pass_ran(p, flag, #pass, changed))                                                \
            nir_print_shader(nir, (p)->out);                                                       \
      }                                                                                            \
      changed;                                                                                     \
   })

#define TSR_NIR_PASS(p, nir, pass, ...) TSR_NIR_OPT(p, 0, nir, pass, ##__VA_ARGS__)

/* tsr_preprocess_nir() and tsr_compile() are these, with the default pipeline. */
void tsr_pipeline_preprocess(struct tsr_pipeline *p, nir_shader *nir);
const char *tsr_pipeline_compile(struct tsr_pipeline *p, nir_shader *nir,
                                 struct tsr_binary *binary);

/* Prints the uniform table and the assembly. */
void tsr_print_binary(FILE *out, const struct tsr_binary *binary);
