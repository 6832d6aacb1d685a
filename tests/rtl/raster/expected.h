/* SPDX-License-Identifier: MIT */
/* What the gateware is given for a pass, and what the model makes of it. */
#pragma once

#include "binner.h"
#include "token.h"

struct item {
   enum token_kind kind;
   uint32_t entry;
   unsigned position; /* in the coefficient ring, in beats, without wrapping */
};

struct token {
   enum token_kind kind;
   unsigned item, x, y, mask;
   bool back, seen;
   uint32_t z[4];
   uint32_t corner[2]; /* the first two coefficients */
};

extern struct expected {
   struct item items[1 << 18];
   struct token tokens[1 << 20];
   unsigned item_count, token_count;
   enum tsr_fault fault;
} expected;

void expected_make(const struct tsr_model_pass *pass, const struct tsr_model_binner *binner);

/* The bytes of an item's record, and their number. */
const uint8_t *expected_record(const struct item *item, unsigned *size);
