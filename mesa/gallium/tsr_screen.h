/* SPDX-License-Identifier: MIT */
/* The screen: one open DRM file, and what its contexts share. */
#pragma once

#include "pipe/p_screen.h"
#include "util/log.h"
#include "util/slab.h"

#include "tsr_bo.h"

enum tsr_driver_debug {
   TSR_DEBUG_SYNC = 1 << 0,
   TSR_DEBUG_PASSES = 1 << 1,
   TSR_DEBUG_PERF = 1 << 2,
   TSR_DEBUG_TINY_HEAP = 1 << 3,
   TSR_DEBUG_NO_CLEAR_MAP = 1 << 4,
   TSR_DEBUG_NO_BO_CACHE = 1 << 5,
   TSR_DEBUG_LINEAR = 1 << 6,
};

struct tsr_screen {
   struct pipe_screen base;
   int fd;
   uint32_t debug; /* enum tsr_driver_debug */
   char name[32];

   struct tsr_bo_cache bo_cache;
   simple_mtx_t shared_lock;
   struct hash_table *shared_bos; /* by handle */

   /* A page of zeros, which stands in for whatever is not bound. */
   struct tsr_bo *zeros;

   /* Changes whenever a resource moves to another buffer object. */
   uint32_t move_count;

   /* The kernel's count of failed jobs, as last read. */
   uint32_t faults;
   uint32_t context_count;

   struct slab_parent_pool transfer_pool;
   struct disk_cache *disk_cache;
};

static inline struct tsr_screen *
tsr_screen(struct pipe_screen *screen)
{
   return (struct tsr_screen *)screen;
}

/* Refreshes screen->faults, and returns it. */
uint32_t tsr_screen_poll_faults(struct tsr_screen *screen);

void tsr_screen_init_caps(struct pipe_screen *screen);
