/* SPDX-License-Identifier: MIT */
#pragma once

#include <stddef.h>

/* Returns all of a file, or of standard input for "-", with a zero after it. Exits on an error. */
void *read_input(const char *path, size_t *size);
