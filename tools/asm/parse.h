/* SPDX-License-Identifier: MIT */
/* The syntax of one instruction. */
#pragma once

#include "scanner.h"
#include "tsr_isa.h"

/* Parses what follows `mnemonic`. A target that is a name goes in `label`, which is otherwise empty. */
void parse_instruction(struct scanner *s, const char *mnemonic, struct tsr_isa_instr *instr,
                       char label[NAME_SIZE]);
