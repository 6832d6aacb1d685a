/* SPDX-License-Identifier: MIT */
/* The disassembler. What it prints, the assembler reads. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/*
 * Prints `count` instructions, one to a line, with a label at each jump's
 * target. A reserved encoding is printed as `.word`.
 */
void tsr_disassemble(FILE *out, const uint64_t *code, unsigned count);

/* Prints one instruction, with no indent or line end. Its target is a number. */
void tsr_disassemble_word(FILE *out, uint64_t word);

/* The names of the words of the `special` pairs, by 2 * index + word. NULL if reserved. */
#define TSR_SPECIAL_WORDS 4
extern const char *const tsr_special_word_names[TSR_SPECIAL_WORDS];
