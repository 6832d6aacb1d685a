/* SPDX-License-Identifier: MIT */
/*
 * A host with no operating system: one GPU, its RAM, page tables and ring.
 * Jobs run one at a time, to their end. Callers serialise their calls.
 *
 *    struct tsr_host_gpu *gpu = tsr_host_open("model");
 *    struct tsr_host_space *space = tsr_host_space_create(gpu);
 *    void *commands = tsr_host_map_new(space, 0x10000, 4096, 0);
 *    ...
 *    if (!tsr_host_run(space, 0x10000, 32, &result))
 *       tsr_host_print_fault(stderr, &result);
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "tsr_spec.h"

#define TSR_HOST_WRITE    (1u << 0)
#define TSR_HOST_EXECUTE  (1u << 1)
#define TSR_HOST_COUNTERS 32

/* The watchdog starts with the same limits as under the kernel driver. */
#define TSR_HOST_STALL_LIMIT (1u << 25)
#define TSR_HOST_JOB_LIMIT   (1u << 29)

struct tsr_device;
struct tsr_host_gpu;
struct tsr_host_space;

/* Whole pages of RAM, with consecutive bus addresses. */
struct tsr_host_buffer {
   void *bytes;
   uint32_t bus, size;
};

struct tsr_host_result {
   enum tsr_fault fault;
   enum tsr_client client; /* this and the address are for a fault of translation */
   uint32_t address, command;
   uint32_t counters[TSR_HOST_COUNTERS]; /* this job's alone, by enum tsr_counter */
};

/* `name` is "rtl" or "model". On failure, says why on stderr and returns NULL. */
struct tsr_host_gpu *tsr_host_open(const char *name);
struct tsr_host_gpu *tsr_host_open_or_exit(const char *name);
void tsr_host_close(struct tsr_host_gpu *gpu);

uint32_t tsr_host_read(struct tsr_host_gpu *gpu, uint32_t offset);
void tsr_host_write(struct tsr_host_gpu *gpu, uint32_t offset, uint32_t value);

/* Sets the watchdog, in clocks; 0 is no limit. */
void tsr_host_set_limits(struct tsr_host_gpu *gpu, uint32_t stall, uint32_t job);

/* Has a function called often while a job runs. It may read registers. */
void tsr_host_watch(struct tsr_host_gpu *gpu, void (*watcher)(void *data), void *data);

/* How much of the GPU's time its jobs have taken so far. The model has none. */
uint64_t tsr_host_waited_ns(const struct tsr_host_gpu *gpu);

/* For the functions that a GPU's library exports beside its device. NULL if it has no such. */
void *tsr_host_export(const struct tsr_host_gpu *gpu, const char *name);
struct tsr_device *tsr_host_device(const struct tsr_host_gpu *gpu);

/* A file that holds the RAM, each byte at its bus address. */
int tsr_host_ram_fd(const struct tsr_host_gpu *gpu);

/* New memory holds zeros. False if there is no room. */
bool tsr_host_alloc(struct tsr_host_gpu *gpu, uint32_t size, struct tsr_host_buffer *buffer);
void tsr_host_free(struct tsr_host_gpu *gpu, const struct tsr_host_buffer *buffer);

/* An address space. NULL if there is no room. */
struct tsr_host_space *tsr_host_space_create(struct tsr_host_gpu *gpu);
void tsr_host_space_destroy(struct tsr_host_space *space);

/* The TSR_HOST_* flags for a buffer that has these DRM_TESSERA_BO_* flags. */
unsigned tsr_host_bo_access(uint32_t bo_flags);

/* Addresses are multiples of a page. A mapping replaces whatever was there. */
bool tsr_host_map(struct tsr_host_space *space, uint32_t address,
                  const struct tsr_host_buffer *buffer, unsigned flags);
void tsr_host_unmap(struct tsr_host_space *space, uint32_t address, uint32_t size);

/* Allocates and maps memory that lasts as long as the space. NULL if there is no room. */
void *tsr_host_map_new(struct tsr_host_space *space, uint32_t address, uint32_t size,
                       unsigned flags);

/* Runs `size` bytes of commands. After a fault, resets the GPU and returns false. */
bool tsr_host_run(struct tsr_host_space *space, uint32_t commands, uint32_t size,
                  struct tsr_host_result *result);

/* NULL if there is no such counter. A memory client's is named after the client. */
const char *tsr_host_counter_name(unsigned counter);

/* Prints a counter's heading in a table. */
void tsr_host_print_counter_name(FILE *out, unsigned counter);

/* These put a fault into words: to end a line that the caller began, or as a line of its own. */
void tsr_host_describe_fault(FILE *out, const struct tsr_host_result *result);
void tsr_host_print_fault(FILE *out, const struct tsr_host_result *result);
