/* SPDX-License-Identifier: MIT */
/* Reads and checks a whole capture, so that damage shows before a long replay and not during it. */
#pragma once

#include <stdbool.h>

#include "tsr_capture_format.h"
#include "tsr_exit.h"

struct tsr_capture_step {
   enum tsr_capture_type type;
   uint32_t address, size, value;
   uint8_t *data;
};

/* Each `data` step lies inside a buffer. There is no `end` step. */
struct tsr_capture {
   struct tsr_capture_step *steps;
   size_t count;
};

/* On failure, says what is wrong and where, and leaves the steps that came before it. */
bool tsr_capture_load(const char *path, struct tsr_capture *capture);
void tsr_capture_free(struct tsr_capture *capture);
