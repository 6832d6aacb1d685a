/* SPDX-License-Identifier: MIT */
/* A fence that signals when the test says so, to hold jobs and flips back. */
#pragma once

#include <stdint.h>

struct gate {
   int timeline;
   int fence; /* a sync file */
};

struct gate gate_create(void);

/* A new sync object that holds the gate's fence. */
uint32_t gate_syncobj(const struct gate *gate, int fd);

void gate_open(struct gate *gate);

/* Waits for a sync object, and returns the errno on its fence or 0. */
int fence_error(int fd, uint32_t syncobj);
