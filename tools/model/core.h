/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The shader core. It runs one warp at a time, to its end. */
#pragma once

#include "memory.h"

struct tsr_model_context {
   struct tsr_shader shader;
   uint32_t uniforms[TSR_MAX_UNIFORM_WORDS];
};

struct tsr_model_warp {
   uint16_t run;  /* threads that execute */
   uint16_t live; /* those that are not helpers; discards clear bits */
   bool traced;   /* the observer sees each instruction */

   /* Fragment warps. */
   struct {
      unsigned x, y;         /* in quads */
      const uint32_t *coefs; /* 256 words, as the `coef` space reads them */
   } quad[4];

   /* Other warps. */
   uint32_t thread, records;

   /* The sources of `end`. */
   uint32_t a[TSR_WARP_THREADS], b[TSR_WARP_THREADS];
};

struct tsr_model_core {
   struct tsr_mem *mem;

   /*
    * The watchdog, with an instruction standing for a clock: one warp may run
    * `stall_limit`, and all together `job_budget`, which counts down.
    */
   uint64_t stall_limit, job_budget;
};

void tsr_model_load_context(struct tsr_mem *mem, const struct tsr_shader *shader,
                            struct tsr_model_context *context);

void tsr_model_run_warp(struct tsr_model_core *core, const struct tsr_model_context *context,
                        struct tsr_model_warp *warp);
