/* SPDX-License-Identifier: MIT */
/* Random jobs of passes and dispatches, drawn from lrand48(). */
#pragma once

#include "tsr_spec.h"

#define JOB_ADDRESS    0x3f0000 /* its memory spans two second-level tables */
#define JOB_HEAP       0x800000
#define JOB_HEAP_PAGES 16

#define JOB_MAX_WIDTH   128
#define JOB_MAX_HEIGHT  48
#define JOB_TABLES      3
#define JOB_TABLE_WORDS 512

/* All that a job reads and writes, but for its heap. Each member is a multiple of 256 bytes. */
struct job_memory {
   uint8_t commands[64][TSR_CMD_RUN_BYTES];
   uint32_t tables[JOB_TABLES][JOB_TABLE_WORDS]; /* dispatches write them; all shaders read them */
   struct job_image {
      uint32_t pixels[JOB_MAX_HEIGHT][JOB_MAX_WIDTH];
      uint8_t map[TSR_CLEAR_MAP_BYTES];
   } colour[2], zs[2];
   uint32_t counts[64];
   uint8_t pool[512 * 1024]; /* code, uniforms, states and primitives */
};

/*
 * Returns the number of commands. `fault` is what one of the shaders will raise:
 * none, unmapped or instruction.
 */
unsigned random_job(struct job_memory *memory, enum tsr_fault fault);
