/* SPDX-License-Identifier: MIT */
/* What the command lines of the tools have in common. Each of these exits on bad input. */
#pragma once

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

#include "tsr_exit.h"

/* The end of each tool's table of options. */
/* clang-format off */
#define TSR_LAST_OPTIONS {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, {0}
/* clang-format on */

/* getopt_long(), which also answers --version, and -h and --help with `usage`. */
int tsr_next_option(int argc, char **argv, const char *letters, const struct option *options,
                    const char *usage);

/* For a tool that has no other options. */
void tsr_answer_help(int argc, char **argv, const char *usage);

/* The one argument after the options, which is `what`. */
const char *tsr_only_argument(int argc, char **argv, const char *what);

/* A decimal number up to `max`. `what` names it in errors. */
uint64_t tsr_parse_number(const char *text, uint64_t max, const char *what);

/* Two numbers with a separator between them. `form` shows how, in errors. */
void tsr_parse_pair(const char *text, char separator, uint64_t max, const char *form,
                    uint64_t pair[2]);

/* Checks the value of --gpu. */
const char *tsr_parse_gpu(const char *text);

/* Refuses an output that is the input under any name. `output` may be NULL. */
void tsr_check_output(const char *output, const char *input);

/* Refuses an output that could not be written, before a long run and not after it. */
void tsr_check_writable(const char *output);

/* Flushes standard output, and checks that all of it was written. */
void tsr_finish_output(void);
