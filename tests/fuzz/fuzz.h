/* SPDX-License-Identifier: MIT */
/* What the fuzzers share. SEED and ROUNDS in the environment vary a run. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* A stream that gathers what is written to it. */
struct gathered {
   FILE *file;
   char *text;
   size_t size;
};

void gather(struct gathered *gathered);

/* Closes the stream. The text is the caller's to free. */
char *gathered_text(struct gathered *gathered);

/* Calls `round` for `usual` rounds, each seeded by itself, and reports whether all returned true. */
void fuzz(const char *name, unsigned usual, bool (*round)(void));

/* A random number below `limit`. */
size_t below(size_t limit);
