/* SPDX-License-Identifier: MIT */
/* The reference that compiled code is compared with. */
#pragma once

#include "machine.h"

/*
 * Does what run() should, by interpreting the NIR a thread at a time. It takes
 * NIR as a test builds it: variables, and no phis.
 */
void evaluate(nir_shader *nir, struct machine *machine);
