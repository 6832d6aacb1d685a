/* SPDX-License-Identifier: MIT */
/*
 * Runs each job on the C model and then on the board, whose DRAM is kept a copy of
 * the model's. So a job is built with the bare-metal host as for any GPU, and the model
 * says both which pages the board needs and what it should produce.
 */
#pragma once

#include "link.h"
#include "tsr_player.h"

/* Its memory is the model's. */
extern struct tsr_player mirror;

/* Resets the board's GPU. */
void mirror_open(void);

/* Uploads the pages that have changed. */
void mirror_sync(void);

/* The CPU's address of a byte of the model's memory. */
uint32_t mirror_address(const void *bytes);

/* For the display. */
uint32_t mirror_page_table(void);

/*
 * Returns what went wrong, or NULL. `wait` is TSR_MONITOR_AWAIT or TSR_MONITOR_STRESS.
 * The job's interrupt stays raised until the next one starts.
 */
const char *mirror_run(uint32_t commands, uint32_t size, enum tsr_monitor_command wait,
                       uint32_t *cycles);

/* Whether the board's copy of these bytes has the same CRC. */
bool mirror_matches(const void *bytes, uint32_t size);

static inline uint32_t
gpu_read(uint32_t offset)
{
   return link_read(GPU_BASE + offset);
}

static inline void
gpu_write(uint32_t offset, uint32_t value)
{
   link_write(GPU_BASE + offset, value);
}
