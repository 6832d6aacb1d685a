/* SPDX-License-Identifier: MIT */
/*
 * Buffer objects: the kernel's buffers, counted and recycled. Creating one
 * makes the kernel clear and map every page, so freed ones wait in a cache.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "util/list.h"
#include "util/simple_mtx.h"
#include "util/u_atomic.h"

struct tsr_screen;

enum tsr_access {
   TSR_READ = 1 << 0,
   TSR_WRITE = 1 << 1,
};

struct tsr_bo {
   struct tsr_screen *screen;
   int32_t references;

   uint32_t handle, flags;
   uint32_t size, address;
   uint64_t mmap_offset;
   void *map;

   /* Others can reach it, so it is never recycled and only the kernel knows if it is idle. */
   bool shared;

   /* Others may write it, so nothing is assumed of its contents. */
   bool foreign_writers;

   /* How many jobs used and wrote it, and how many of those are known to have ended. */
   uint32_t uses, writes;
   uint32_t ended_uses, ended_writes;

   struct list_head bucket_link, age_link;
   int64_t freed_at;
};

#define TSR_BO_CACHE_BUCKETS 17

struct tsr_bo_cache {
   simple_mtx_t lock;
   struct list_head buckets[TSR_BO_CACHE_BUCKETS]; /* by log2 of the size in pages */
   struct list_head by_age;
   uint32_t size;
};

/* The contents are undefined. `flags` are DRM_TESSERA_BO_*. */
struct tsr_bo *tsr_bo_create(struct tsr_screen *screen, uint64_t size, uint32_t flags);
struct tsr_bo *tsr_bo_import(struct tsr_screen *screen, int fd);
void tsr_bo_mark_shared(struct tsr_bo *bo);
void tsr_bo_unref(struct tsr_bo *bo);
void tsr_bo_free(struct tsr_bo *bo);

static inline struct tsr_bo *
tsr_bo_ref(struct tsr_bo *bo)
{
   p_atomic_inc(&bo->references);
   return bo;
}

void *tsr_bo_map(struct tsr_bo *bo);

/* Whether submitted jobs allow the CPU this access. With `block`, waits until they do. */
bool tsr_bo_wait(struct tsr_bo *bo, enum tsr_access access, bool block);

void tsr_bo_cache_init(struct tsr_bo_cache *cache);
void tsr_bo_cache_empty(struct tsr_bo_cache *cache);
struct tsr_bo *tsr_bo_cache_take(struct tsr_bo_cache *cache, uint32_t size, uint32_t flags);
void tsr_bo_cache_put(struct tsr_bo_cache *cache, struct tsr_bo *bo);
