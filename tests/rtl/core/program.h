/* SPDX-License-Identifier: MIT */
/* Programs for the core's bench. */
#pragma once

#include "tsr_spec.h"

/* Where they find memory. Each thread stores only to its own part of the last two. */
#define READ_ONLY_BASE 0x200000u
#define READ_ONLY_SIZE 0x4000u
#define THREAD_BASE    0x300000u /* by `thread`, modulo 2^16 */
#define SLOT_BASE      0x280000u /* by `slot` */
#define THREAD_BYTES   64u

#define MAX_INSTRUCTIONS 4096

struct program {
   uint64_t code[MAX_INSTRUCTIONS];
   unsigned length;
};

/*
 * A random program of about `length` instructions, that ends, reads nothing
 * undefined, and waits for little more than it must. Only with `whole_quads` do
 * its threads look at each other.
 */
void random_program(struct program *program, const struct tsr_shader *shader, unsigned length,
                    bool whole_quads);

/*
 * A program spelt with a letter for each instruction, `repeats` times over, and
 * then `end`: a is an independent ALU instruction and d a dependent one, s a
 * special function, l a load, t a sample of one channel and T of all four.
 */
void pattern_program(struct program *program, const char *pattern, unsigned repeats);

/* A valid instruction with up to three bits flipped. */
uint64_t mutant_instruction(const struct program *program);
