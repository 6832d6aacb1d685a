/* SPDX-License-Identifier: MIT */
/* Assembles a file for a command. */
#pragma once

#include "tsr_asm.h"

/* Unless the program is `partial`, it may not run or jump past its end. On an error, prints it and
 * exits with `status`.
 */
struct tsr_assembly assemble_file(const char *path, enum tsr_asm_waits waits, bool partial,
                                  int status);
