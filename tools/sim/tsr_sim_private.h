/* SPDX-License-Identifier: MIT */
/* What the ioctls of a render node share. */
#pragma once

#include <errno.h>
#include <stdlib.h>

#include "drm/tessera_drm.h"
#include "tsr_host_heap.h"
#include "tsr_sim_file.h"

#define TSR_SIM_MAX_HANDLES  (1u << 18)
#define TSR_SIM_QUEUE_LENGTH 16

enum tsr_sim_kind {
   TSR_SIM_FREE,
   TSR_SIM_BUFFER,
   TSR_SIM_SYNCOBJ
};

/* Buffers and sync objects draw their handles from one table. */
struct tsr_sim_object {
   enum tsr_sim_kind kind;
   bool signalled;
   struct tsr_sim_buffer buffer;
   uint32_t listed;               /* the last submission to list it */
   uint32_t last_use, last_write; /* jobs, counted from 1 */
};

struct tsr_sim_file {
   const struct tsr_sim_device *device;
   struct tsr_host_space *space;
   struct tsr_host_heap addresses;
   uint32_t submissions, faults;

   struct tsr_sim_job *queue[TSR_SIM_QUEUE_LENGTH];
   uint32_t queued, ended;
   unsigned polls; /* since the last job was queued */

   struct tsr_host_heap handles;
   struct tsr_sim_object objects[TSR_SIM_MAX_HANDLES];
};

/* NULL unless the handle is one of that kind. */
struct tsr_sim_object *tsr_sim_lookup(struct tsr_sim_file *file, uint32_t handle,
                                      enum tsr_sim_kind kind);
int tsr_sim_add_handle(struct tsr_sim_file *file, const struct tsr_sim_object *object,
                       uint32_t *handle);
void tsr_sim_close_handle(struct tsr_sim_file *file, uint32_t handle);

/* Runs the queued jobs up to that one. */
void tsr_sim_run_jobs(struct tsr_sim_file *file, uint32_t last);

/* Each takes a copy of its ioctl's struct, and returns 0 or a negative errno. */
int tsr_sim_bo_create(struct tsr_sim_file *file, void *data);
int tsr_sim_bo_info(struct tsr_sim_file *file, void *data);
int tsr_sim_bo_wait(struct tsr_sim_file *file, void *data);
int tsr_sim_gem_close(struct tsr_sim_file *file, void *data);
int tsr_sim_syncobj_create(struct tsr_sim_file *file, void *data);
int tsr_sim_syncobj_destroy(struct tsr_sim_file *file, void *data);
int tsr_sim_syncobj_wait(struct tsr_sim_file *file, void *data);
int tsr_sim_submit(struct tsr_sim_file *file, void *data);
