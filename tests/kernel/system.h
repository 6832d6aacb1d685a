/* SPDX-License-Identifier: MIT */
/* The driver as sysfs, debugfs and procfs show it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define DEBUGFS "/sys/kernel/debug/dri/[0-9]/"

/* The first file that matches, in a buffer that the next call reuses. */
const char *find_file(const char *pattern);
const char *read_file(const char *pattern);

/* The number after `key` in a file. */
int64_t read_number(const char *pattern, const char *key);

/* Sets the watchdog, in GPU clocks, and returns it to what it was before the first call. */
void set_limits(uint32_t stall, uint32_t job);
void restore_limits(void);

/* Writes the device's name to its driver's `bind` or `unbind`. Unbind it first. */
bool driver_control(const char *action);

/* Goes behind the driver's back, on the virtual PC's card. */
void write_register(uint32_t offset, uint32_t value);

/* The kernel's thread that handles the GPU's faults. */
pid_t interrupt_thread(void);

/* What the driver and shmem hold, once that has stopped changing. */
struct usage {
   int64_t jobs, fences, mappings, pages, shmem_kib;
};

struct usage settled_usage(void);
void check_usage(const struct usage *before, const char *name);
