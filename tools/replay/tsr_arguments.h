/* SPDX-License-Identifier: MIT */
/* What the command lines of the tools have in common. Each of these exits on bad input. */
#pragma once

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

#include "tsr_exit.h"

/* Which of a capture's jobs a tool reports on. The earlier ones still run. */
struct tsr_selection {
   int64_t frame, job; /* each may be TSR_ANY */
};

#define TSR_ANY       (-1)
#define TSR_EVERY_JOB ((struct tsr_selection){TSR_ANY, TSR_ANY})

/* getopt_long(), which also answers -h and --help with `usage`. */
int tsr_next_option(int argc, char **argv, const char *letters, const struct option *options,
                    const char *usage);

/* The one argument after the options, which is `what`. */
const char *tsr_only_argument(int argc, char **argv, const char *what);

/* A decimal number up to `max`. `what` names it in errors. */
uint64_t tsr_parse_number(const char *text, uint64_t max, const char *what);

/* Two numbers with a separator between them. `form` shows how, in errors. */
void tsr_parse_pair(const char *text, char separator, uint64_t max, const char *form,
                    uint64_t pair[2]);

/* Takes the value of --frame or --job, whose options are 'f' and 'j'. Ignores the others. */
void tsr_parse_selection(int option, const char *text, struct tsr_selection *selection);

/* Checks the value of --gpu. */
const char *tsr_parse_gpu(const char *text);

/* Refuses an output that is the input under any name. `output` may be NULL. */
void tsr_check_output(const char *output, const char *input);

/* Flushes standard output, and checks that all of it was written. */
void tsr_finish_output(void);
