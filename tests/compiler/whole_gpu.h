/* SPDX-License-Identifier: MIT */
/* Runs a shader that is written for machine.h as a job, which the gateware can run too. */
#pragma once

#include "job.h"
#include "machine.h"

/* The threads of a fragment shader are the pixels of a square, row by row. */
#define SQUARE 4

/*
 * Compiles with enum tsr_debug flags, and returns false on a fault. The threads
 * that run must be the first few or, for a fragment shader, a top left rectangle.
 */
bool run_as_job(struct tsr_host_gpu *gpu, const nir_shader *nir, unsigned debug,
                struct machine *machine);
