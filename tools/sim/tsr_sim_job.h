/* SPDX-License-Identifier: MIT */
/* A submitted job, and the ways of running one. */
#pragma once

#include "tsr_host_gpu.h"

struct tsr_sim_buffer {
   struct tsr_host_buffer memory;
   uint32_t address, flags; /* the flags are DRM_TESSERA_BO_* */
};

struct tsr_sim_job {
   uint32_t commands, size;
   uint32_t buffer_count;
   struct tsr_sim_buffer buffers[]; /* those that it lists */
};

/* What all the files of a process share. */
struct tsr_sim_device {
   struct tsr_host_gpu *gpu;
   struct tsr_host_gpu *twin; /* NULL, or the model, which must agree with `gpu` on every job */
   FILE *counters;            /* NULL, or a table that each job adds a line to */
   bool defer;                /* a job runs as late as it may, not inside its SUBMIT */
};

/* Returns false if it faults. Aborts if the twin disagrees. */
bool tsr_sim_run_job(const struct tsr_sim_device *device, struct tsr_host_space *space,
                     const struct tsr_sim_job *job);

/* Runs it in `space` and on the twin. Aborts if the two differ. */
void tsr_sim_run_on_both(struct tsr_host_gpu *twin, struct tsr_host_space *space,
                         const struct tsr_sim_job *job, struct tsr_host_result *result);

void tsr_sim_print_counter_names(FILE *out);
