/* SPDX-License-Identifier: MIT */
/* The assembler, as a library. docs/assembler.md gives the syntax. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tsr_asm_waits {
   TSR_ASM_FILL_WAITS, /* add whatever waits the text leaves out */
   TSR_ASM_KEEP_WAITS, /* exactly those that it has */
};

struct tsr_assembly {
   uint64_t *code; /* malloc'ed, and padded with zeros to whole 64-byte lines */
   size_t size;    /* bytes, with the padding */
   unsigned count; /* instructions */

   /* The first line after which a warp could run what is not in the program, or 0. */
   unsigned open_line;

   /* After a failure, when `code` is NULL. */
   unsigned error_line;
   char error[160];
};

bool tsr_assemble(const char *text, enum tsr_asm_waits waits, struct tsr_assembly *assembly);

/* For programs that are part of a test: fills in the waits, and on an error prints it and exits. */
struct tsr_assembly tsr_assemble_or_exit(const char *text);
