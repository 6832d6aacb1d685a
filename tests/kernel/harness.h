/* SPDX-License-Identifier: MIT */
/* What the tests of the kernel's interface share: reporting, buffers and small jobs. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "drm/tessera_drm.h"
#include "tsr_spec.h"

#define SECOND_NS     1000000000ll
#define BAD_HANDLE    0x7654321
#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))

/* A step that is not itself under test. Its failure ends the program. */
#define MUST(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *what, const char *file, int line);

void check(bool ok, const char *name);
void check_equal(int64_t got, int64_t expected, const char *name);

int open_node(int type);

/* Returns 0 or the errno. */
int call(int fd, unsigned long request, void *arg);

int64_t deadline(int64_t ns_from_now);
uint64_t get_param(int fd, uint32_t param);
uint32_t new_syncobj(int fd);
int wait_syncobj(int fd, uint32_t syncobj, int64_t ns);
bool write_file(const char *path, const char *text);

struct bo {
   int fd;
   uint32_t handle, address, size;
   uint32_t *words;
};

struct bo bo_create(int fd, uint32_t size, uint32_t flags);
void bo_destroy(struct bo *bo);
int bo_wait(const struct bo *bo, uint32_t flags, int64_t ns);

/* Waits for its writers, as the CPU must before it reads. */
const uint32_t *bo_read(const struct bo *bo);

/* Returns a dma-buf of another device's, and the file of its pages. */
int foreign_buffer(size_t size, int *memfd);

/* One dispatch, with its commands and its code in one buffer. */
#define JOB_CODE_OFFSET 64
#define JOB_THREADS     16

/* Thread i writes `value + i` to word i from `address`. */
struct bo store_job(int fd, uint32_t address, uint32_t value);
struct bo endless_job(int fd);
bool stored(const uint32_t *words, uint32_t value);

/* `target` is listed as written, and may be NULL. */
int submit(const struct bo *job, const struct bo *target, const struct drm_tessera_sync *syncs,
           unsigned sync_count);

/* Submits a job, and returns a new sync object that it signals. */
uint32_t start_job(const struct bo *job, const struct bo *target);

/* Masks the GPU's interrupts and submits two jobs, which `meanwhile` must leave time to end. */
void check_lost_interrupts(bool (*meanwhile)(void), const char *name);

void test_ioctls(void);
void test_jobs(void);
void test_sharing(void);
void test_recovery(void);
void test_kms(void);
void test_unbind(void);
void test_abandon(void);
void test_hog(void);
void test_720p(void);
void test_fbdev(void);
void test_accounts(void);
void test_isolation(void);
void test_crowd(void);
void test_fuzz(void);
void test_dump(void);
void test_cache(void);
void test_sleep(void);
void test_silence(void);
void test_silent_sleep(void);
void test_killed(void);
void test_unload(void);
void test_trace(void);
void test_unwind(void);
void test_probe(void);
