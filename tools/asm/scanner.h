/* SPDX-License-Identifier: MIT */
/*
 * The assembler's tokens. Each function skips blanks first. The first error
 * sticks and ends the line, so a parser need check only once it is through.
 */
#pragma once

#include "tsr_asm.h"

#define NAME_SIZE 64

struct scanner {
   const char *at;
   unsigned line;
   struct tsr_assembly *assembly; /* takes the error */
};

void scan_error(struct scanner *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fails with "expected WHAT", and says what is there instead. */
void scan_expected(struct scanner *s, const char *what);

static inline bool
scan_failed(const struct scanner *s)
{
   return s->assembly->error_line != 0;
}

/* The next character, or 0 where the line or its comment ends. */
char scan_peek(struct scanner *s);

/* Moves past the rest of the line. Returns false at the end of the text. */
bool scan_next_line(struct scanner *s);

bool scan_accept(struct scanner *s, char c);
void scan_require(struct scanner *s, char c);

/* Takes a name, in lower case, if there is one. */
bool scan_name(struct scanner *s, char name[NAME_SIZE]);

bool scan_at_number(struct scanner *s);

/* A decimal or hexadecimal number up to `max`. `what` names it in errors. */
uint64_t scan_unsigned(struct scanner *s, uint64_t max, const char *what);

/* The bits of an integer or a float, with its sign. With `is_float`, a decimal 1 means 1.0. */
uint32_t scan_constant(struct scanner *s, bool is_float);
