/* SPDX-License-Identifier: MIT */
/* Lists a capture on standard output. */
#pragma once

#include "tsr_jobs.h"

/* `model` must be new. `brief` gives each command one line. Returns false if a job faulted. */
bool tsr_decode_capture(const struct tsr_capture *capture, struct tsr_player *model,
                        struct tsr_selection selection, bool brief);
