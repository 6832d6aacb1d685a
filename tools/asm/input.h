/* SPDX-License-Identifier: MIT */
#pragma once

#include <stddef.h>

/* Returns all of a file, or of standard input for "-", with a zero after it. On an error, exits
 * with `status`.
 */
void *read_input(const char *path, size_t *size, int status);
