/* SPDX-License-Identifier: MIT */
/* Samples a GPU's counters while it works, into a trace that Perfetto opens. */
#pragma once

#include "tsr_host_gpu.h"

struct tsr_timeline {
   const char *path;
   FILE *file;
   struct tsr_host_gpu *gpu;

   uint64_t clocks, job_start; /* the GPU's busy clocks, up to the last sample */
   uint32_t counters[TSR_HOST_COUNTERS];
};

/* These exit, with a message, if the file cannot be written. */
void tsr_timeline_open(struct tsr_timeline *timeline, struct tsr_host_gpu *gpu, const char *path);
void tsr_timeline_close(struct tsr_timeline *timeline);

/* To be called often while a job runs. */
void tsr_timeline_poll(struct tsr_timeline *timeline);

void tsr_timeline_end_job(struct tsr_timeline *timeline, uint32_t frame);
