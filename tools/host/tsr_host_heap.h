/* SPDX-License-Identifier: MIT */
/* Hands out ranges of 32-bit addresses, lowest first. A zeroed heap has none to give. */
#pragma once

#include <stdint.h>

struct tsr_host_heap {
   struct tsr_host_hole *holes;
};

/* Returns 0 if no hole is large enough. */
uint32_t tsr_host_heap_take(struct tsr_host_heap *heap, uint32_t size);

/* Adds a range, which touches neither end of the address space. */
void tsr_host_heap_give(struct tsr_host_heap *heap, uint32_t start, uint32_t size);

void tsr_host_heap_finish(struct tsr_host_heap *heap);
