/* SPDX-License-Identifier: MIT */
/* What the bare-metal microbenchmarks share: a GPU, its memory, and a way to write programs. */
#pragma once

#include "tsr_host_gpu.h"
#include "tsr_isa.h"

#define MAX_INSTRUCTIONS 512

struct buffer {
   void *bytes;
   uint32_t address;
};

struct program {
   struct tsr_isa_instr code[MAX_INSTRUCTIONS];
   unsigned count;
};

extern struct tsr_host_gpu *gpu;

/* From the ID register. */
extern unsigned lanes;

/* Zeroed memory that the GPU may write and execute. */
struct buffer new_buffer(uint32_t size);

/* Appends an instruction, whose sources are registers or TSR_SRC_*, and returns it. */
struct tsr_isa_instr *emit(struct program *p, enum tsr_op op, unsigned dst, unsigned a, unsigned b,
                           unsigned c);

/* Chooses the pair that an instruction's TSR_SRC_LO and TSR_SRC_HI read. */
void with_pair(struct tsr_isa_instr *instr, enum tsr_space space, unsigned index);

/* Adds the waits, and uploads the program with its uniform words. */
struct tsr_shader upload(struct program *p, const void *uniforms, unsigned words);

/* Runs a job, and returns its clocks. Exits if it faults. */
uint32_t run(struct buffer commands, unsigned count);

/* Runs a program that ends by storing `words` registers from r0, and returns what it stored. */
const void *dispatch(struct program *p, unsigned threads, unsigned words, const void *uniforms,
                     unsigned uniform_words, uint32_t textures, uint32_t *clocks);

void shader_rates(void);
void tile_rates(void);
