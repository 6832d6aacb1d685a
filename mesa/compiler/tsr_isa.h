/* SPDX-License-Identifier: MIT */
/*
 * Machine instructions in one shape, whatever their format.
 *
 * This file and the three that implement it need nothing from Mesa, because
 * the assembler and the command decoder are built from them too.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tsr_spec.h"

/* The core fetches whole lines, so code is padded to a multiple of this. */
#define TSR_LINE_INSTRUCTIONS 8

struct tsr_isa_src {
   unsigned code; /* a register, or a TSR_SRC_ constant */
   bool neg, abs;
};

/* The fields are those of the specification. The ones that a format lacks are zero. */
struct tsr_isa_instr {
   enum tsr_op op;
   unsigned dst;
   struct tsr_isa_src src[3]; /* as written: fadd's c is src[1] */
   enum tsr_space space;
   unsigned index;
   bool sat;
   uint32_t imm;

   unsigned words, offset;
   bool helpers;

   unsigned mask, texture;
   bool explicit_lod;

   unsigned levels, target;
   bool invert;

   unsigned dist;
   bool wait_sfu, wait_mem;
};

uint64_t tsr_isa_encode(const struct tsr_isa_instr *instr);

/* Returns false for a reserved encoding. */
bool tsr_isa_decode(uint64_t word, struct tsr_isa_instr *instr);

/* How many consecutive registers it writes, from `dst`. */
unsigned tsr_isa_results(const struct tsr_isa_instr *instr);

bool tsr_isa_has_target(enum tsr_op op);
bool tsr_isa_has_levels(enum tsr_op op);
bool tsr_isa_reads_float(enum tsr_op op, unsigned src);

/* Finds the `imm` pair that holds a value, and which word of it does. */
bool tsr_isa_short_immediate(uint32_t value, unsigned *index, bool *high);
uint32_t tsr_isa_immediate_value(unsigned index, bool high);

/*
 * Strengthens dist, wait_sfu and wait_mem until no path through the program
 * touches a result too early. Returns false if memory runs out.
 */
bool tsr_isa_insert_waits(struct tsr_isa_instr *program, unsigned count);
