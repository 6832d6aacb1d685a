/* SPDX-License-Identifier: MIT */
/* The PC's end of the ROM's monitor. A board that stops answering ends the program. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol.h"

/* The SoC's map. A test compares it with the device tree. */
#define DRAM_BASE     0x40000000u
#define DRAM_BYTES    0x20000000u
#define GPU_BASE      0xf1000000u
#define GPU_INTERRUPT 3

/* Copies what the ROM prints to stderr. False if no monitor answers in `patience` seconds. */
bool link_open(const char *port, unsigned patience);

uint32_t link_request(enum tsr_monitor_command command, uint32_t address, uint32_t size,
                      uint32_t value);

/* From now on, uploads go straight into this file, which is a simulation's DRAM. */
void link_open_dram(const char *path);

/* Writes whole words, and sends a run of equal ones only once. */
void link_upload(uint32_t address, const void *bytes, uint32_t size);

static inline uint32_t
link_read(uint32_t address)
{
   return link_request(TSR_MONITOR_READ, address, 0, 0);
}

static inline void
link_write(uint32_t address, uint32_t value)
{
   link_request(TSR_MONITOR_WRITE, address, 0, value);
}
