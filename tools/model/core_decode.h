/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* An instruction of any format, in the one form that the model's core runs. */
#pragma once

#include "tsr_spec.h"

struct tsr_model_source {
   uint8_t from; /* a register, or TSR_SRC_*; an unused source is zero */
   bool abs, neg;
};

struct tsr_model_instr {
   uint64_t bits;
   enum tsr_op op;
   enum tsr_unit unit;
   uint8_t dist; /* 1 to 4 */
   bool wait_sfu, wait_mem;

   struct tsr_model_source src[3];
   enum tsr_space space;
   uint16_t index;
   uint32_t imm[2]; /* the pair, in the `imm` space */

   uint8_t dst;
   bool sat;

   uint8_t words; /* loads and stores */
   uint16_t offset;
   bool helpers;

   uint8_t mask, texture;
   bool explicit_lod;

   uint8_t levels;
   bool invert;
   uint16_t target;
};

/* Returns false for a reserved encoding. */
bool tsr_model_decode(uint64_t bits, struct tsr_model_instr *instr);
