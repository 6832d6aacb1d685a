/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A job's view of memory, and its fault.
 *
 * The first fault sticks. After it reads give zeros and writes are dropped, so
 * a block need check `fault` only where it might otherwise loop.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "census.h"
#include "observer.h"
#include "tsr_spec.h"

#define TSR_MEM_TLB_SIZE 1024

struct tsr_mem_page {
   uint8_t *bytes; /* NULL if the entry is empty */
   uint32_t number;
   bool write, execute;
};

struct tsr_mem {
   /* Fills in the page at `address`, or says why there is none. */
   enum tsr_fault (*translate)(struct tsr_mem *mem, uint32_t address, struct tsr_mem_page *page);

   enum tsr_fault fault;
   enum tsr_client fault_client;
   uint32_t fault_address;

   uint32_t counters[32];         /* by enum tsr_counter */
   struct tsr_census *census;     /* or NULL */
   struct tsr_observer *observer; /* or NULL */
   struct tsr_mem_page tlb[TSR_MEM_TLB_SIZE];
};

void tsr_mem_fault(struct tsr_mem *mem, enum tsr_fault fault);
void tsr_mem_flush(struct tsr_mem *mem);

/* Any size and alignment. The client decides which permission is needed. */
void tsr_mem_read(struct tsr_mem *mem, enum tsr_client client, uint32_t address, void *dst,
                  size_t size);
void tsr_mem_write(struct tsr_mem *mem, enum tsr_client client, uint32_t address, const void *src,
                   size_t size);

/* Points at `address`, good to the end of its page; NULL after a fault. */
uint8_t *tsr_mem_map(struct tsr_mem *mem, enum tsr_client client, uint32_t address);
