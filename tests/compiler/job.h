/* SPDX-License-Identifier: MIT */
/* Runs compiled shaders on a whole GPU, the gateware or the model, through the bare-metal host. */
#pragma once

#include "tsr_compiler.h"
#include "tsr_host_gpu.h"

/* Of a job's first upload. */
#define JOB_ADDRESS 0x100000

struct job {
   struct tsr_host_space *space;
   uint8_t *memory;
   uint32_t used;
   uint8_t commands[6][TSR_CMD_RUN_BYTES];
   unsigned count;
};

struct job_shader {
   const struct tsr_binary *binary;
   const void *user; /* constant buffer 0 */
   uint32_t user_size;
};

/* One triangle with two attributes, into an RGBA target. */
struct job_draw {
   struct job_shader geometry, fragment;
   unsigned record_units;
   float positions[3][4], values[3][4];
   unsigned width, height;
};

/* It exits if it fails. */
struct job job_create(struct tsr_host_gpu *gpu);
void job_destroy(struct job *job);

/* Returns the address. Without `bytes`, the memory holds zeros. */
uint32_t job_upload(struct job *job, const void *bytes, uint32_t size);

static inline void *
job_memory(const struct job *job, uint32_t address)
{
   return job->memory + (address - JOB_ADDRESS);
}

void job_add_dispatch(struct job *job, struct job_shader shader, unsigned threads);

/* Returns the address of the target, whose rows are padded to whole tiles. */
uint32_t job_add_draw(struct job *job, const struct job_draw *draw);

/* Prints the fault, if there is one. */
bool job_run(struct job *job);
