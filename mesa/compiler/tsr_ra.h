/* SPDX-License-Identifier: MIT */
/* What the files of the register allocator share. tsr_ra.c describes it. */
#pragma once

#include "tsr_ir.h"

#define TSR_NO_VALUE    UINT32_MAX
#define TSR_NO_REGISTER TSR_MAX_REGISTERS

struct tsr_ra_use {
   unsigned position;
   struct tsr_ra_use *next;
};

struct tsr_ra_value {
   /* Positions count instructions in source order. It is dead outside [start, end]. */
   unsigned start, end;
   struct tsr_ra_use *uses; /* those not yet passed, in order */

   unsigned reg;  /* where it is now, or TSR_NO_REGISTER */
   unsigned slot; /* its location in memory, or 0 until it needs one */
   bool defined;
   bool cold; /* its block is */
   bool kept; /* inactive threads are read for it, and a copy would leave theirs behind */

   /* What it would save a move to share a register with, or to be next to. */
   const struct tsr_instr *phi, *used_by_phi, *used_by_store;
   unsigned hint; /* or TSR_NO_REGISTER */
};

/* Where the live values are at one point. One that is in no register is in its slot. */
struct tsr_ra_state {
   uint32_t occupant[TSR_MAX_REGISTERS];
   struct util_dynarray stored; /* the set of those whose slots are good */
};

struct tsr_ra_block {
   unsigned start, end;
   struct tsr_ra_state entry, exit;
};

struct tsr_ra {
   struct tsr_program *program;
   struct tsr_builder b;
   unsigned limit; /* the usable registers */
   unsigned position;
   bool cold; /* the block being allocated is */

   struct tsr_ra_value *values;
   struct tsr_ra_block *blocks;

   /* The same for the point that has been reached. Only live values' bits mean anything. */
   struct {
      uint32_t occupant[TSR_MAX_REGISTERS];
      BITSET_WORD *stored;
   } now;

   /* For each register, the values not yet defined that hope to get it. */
   struct util_dynarray claims[TSR_MAX_REGISTERS];

   struct util_dynarray locations, written; /* for tsr_ra_copies.c alone */
};

static inline bool
tsr_ra_is_free(const struct tsr_ra *ra, unsigned reg)
{
   return reg < ra->limit && ra->now.occupant[reg] == TSR_NO_VALUE;
}

/* tsr_ra.c */
void tsr_ra_assign(struct tsr_ra *ra, uint32_t value, unsigned reg);
void tsr_ra_release(struct tsr_ra *ra, uint32_t value);
unsigned tsr_ra_slot(struct tsr_ra *ra, uint32_t value);
unsigned tsr_ra_next_use(struct tsr_ra *ra, uint32_t value);
void tsr_ra_copy(struct tsr_ra *ra, struct tsr_ref dst, struct tsr_ref src);
void tsr_ra_swap(struct tsr_ra *ra, unsigned first, unsigned second);

/* tsr_ra_hints.c */
void tsr_ra_survey(struct tsr_ra *ra);
unsigned tsr_ra_choose_register(struct tsr_ra *ra, uint32_t value);
unsigned tsr_ra_choose_results(struct tsr_ra *ra, const struct tsr_instr *instr);
unsigned tsr_ra_choose_store(struct tsr_ra *ra, const struct tsr_instr *store);
void tsr_ra_mark_defined(struct tsr_ra *ra, uint32_t value);
void tsr_ra_define(struct tsr_ra *ra, uint32_t value, unsigned reg);

/* tsr_ra_copies.c */
void tsr_ra_add_copy(struct tsr_ra *ra, unsigned to, unsigned from);
void tsr_ra_sequence_copies(struct tsr_ra *ra);

/* tsr_ra_edges.c */
void tsr_ra_enter_block(struct tsr_ra *ra, const struct tsr_block *block);
void tsr_ra_leave_block(struct tsr_ra *ra, const struct tsr_block *block);
void tsr_ra_join_blocks(struct tsr_ra *ra);
