/* SPDX-License-Identifier: MIT */
#pragma once

#include <stdbool.h>

/* Prints a test's line. */
void report(bool passed, const char *name);

/* The same for a test that compares two texts. It shows both if they differ. */
void report_text(const char *got, const char *want, const char *name);

/* What main() returns. */
int test_status(void);
