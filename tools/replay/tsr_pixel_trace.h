/* SPDX-License-Identifier: MIT */
/* Prints all that happens to one pixel: each fragment, each instruction, each test and blend. */
#pragma once

#include "tsr_jobs.h"

/* Runs the jobs, which must be the model's. Returns how many passes had a target with the pixel. */
unsigned tsr_trace_pixel(struct tsr_jobs *jobs, unsigned x, unsigned y);
