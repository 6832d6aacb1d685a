/* SPDX-License-Identifier: MIT */
/* Each step returns NULL, or the likely cause of its failure. It may rely on those before it. */
#pragma once

#include "mirror.h"

/* Formats a cause into a buffer that the next call reuses. */
const char *cause(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory that the GPU may write and execute, at the same address in both GPUs. */
struct buffer {
   void *bytes;
   uint32_t address;
};

struct buffer new_buffer(uint32_t size);

/* jobs.c */
const char *step_gpu_dram(void);
const char *step_cache(void);
const char *step_interrupt(void);
const char *step_shader(void);
const char *step_triangle(void);

/* pictures.c */
extern struct tsr_capture capture;
const char *step_pattern(void);
const char *step_replay(void);
const char *step_load(void);
