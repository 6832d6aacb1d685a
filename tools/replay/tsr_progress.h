/* SPDX-License-Identifier: MIT */
/* A line on standard error that says how far a long run has come. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tsr_host_gpu.h"

/*
 * Starts the clock. Unless `forced`, nothing shows before a second has passed, or
 * if standard error is not a terminal.
 */
void tsr_progress_start(unsigned jobs, bool forced);

/* Says that this job, counting from 0, is about to run on `gpu`. */
void tsr_progress_job(unsigned job, const struct tsr_host_gpu *gpu);

/* Shows the line again if that is due. It suits tsr_host_watch(), and takes none of the GPU's time. */
void tsr_progress_poll(void *unused);

/* Takes the line off a terminal, before something else is printed. */
void tsr_progress_hide(void);
