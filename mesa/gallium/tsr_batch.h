/* SPDX-License-Identifier: MIT */
/*
 * A batch is a pass that is still being recorded. A context keeps one for each
 * framebuffer in use, so that switching targets stores and loads nothing. No
 * batch depends on another: one that would is preceded by a flush of the other.
 */
#pragma once

#include "pipe/p_state.h"
#include "util/u_dynarray.h"

#include "tsr_bo.h"
#include "tsr_spec.h"

#define TSR_MAX_BATCHES       8
#define TSR_UNIFORM_ALIGNMENT 16

/* The commands before the draws. The first is only there if a narrow image is loaded. */
#define TSR_PASS_HEAD_BYTES (TSR_CMD_RUN_BYTES + TSR_CMD_TARGET_BYTES + TSR_CMD_BEGIN_BYTES)

struct tsr_context;
struct tsr_resource;
struct tsr_stage;

struct tsr_batch {
   struct tsr_context *ctx;
   struct pipe_framebuffer_state framebuffer;
   unsigned plane; /* of the colour image */
   uint32_t last_use;

   /* The memory of the attachments, which another context may move meanwhile. */
   struct tsr_bo *colour_bo, *zs_bo;

   /* Masks of PIPE_CLEAR_COLOR0, PIPE_CLEAR_DEPTH and PIPE_CLEAR_STENCIL. */
   unsigned attached;
   unsigned load;  /* memory holds contents that no clear has replaced */
   unsigned drawn; /* draws test or write it */
   unsigned store; /* changed, and not invalidated since */

   /* For occlusion queries. With these, its draws must run even if nothing needs their pixels. */
   struct tsr_bo *counts;
   unsigned last_slot;

   uint32_t clear_colour, clear_zs;
   bool unrounded; /* a draw may have left colours that the image cannot hold */

   struct util_dynarray commands; /* room for the head of the pass, then its draws */
   uint64_t primitives, record_bytes;

   struct util_dynarray preambles; /* struct tsr_preamble_run */

   struct util_dynarray bos;    /* struct tsr_bo *, each with a reference */
   struct util_dynarray access; /* by handle: a byte of enum tsr_access */

   /* Uniforms, descriptors and commands fill this buffer object, and then another. */
   struct tsr_bo *pool;
   uint32_t pool_used;

   /* Memory ran out, so the pass is incomplete and must not run. */
   bool failed;
};

/* The batch for the bound framebuffer. */
struct tsr_batch *tsr_get_batch(struct tsr_context *ctx);

void tsr_batch_use_bo(struct tsr_batch *batch, struct tsr_bo *bo, enum tsr_access access);

/* Like tsr_batch_use_bo(), after flushing any other batch that must come first. Returns its address. */
uint32_t tsr_batch_read(struct tsr_batch *batch, struct tsr_resource *rsrc);

/* The address of a page of zeros. */
uint32_t tsr_batch_zeros(struct tsr_batch *batch);

/* Copies data to memory that lasts as long as the pass. Returns its address. */
uint32_t tsr_batch_upload(struct tsr_batch *batch, const void *data, uint32_t size,
                          uint32_t alignment);

/* Returns the address of memory that the GPU may write, for as long as the pass lasts. */
uint32_t tsr_batch_allocate(struct tsr_batch *batch, uint32_t size);

static inline unsigned
tsr_batch_access(const struct tsr_batch *batch, const struct tsr_bo *bo)
{
   return bo->handle < batch->access.size ? ((const uint8_t *)batch->access.data)[bo->handle] : 0;
}

/* How the context's batches use a buffer object. */
unsigned tsr_pending_access(struct tsr_context *ctx, const struct tsr_bo *bo);

/* Flushes the batches, but for `except`, that must run before this access. */
void tsr_flush_conflicts(struct tsr_context *ctx, const struct tsr_batch *except,
                         const struct tsr_bo *bo, enum tsr_access access, const char *reason);

/* Flushes them all. The sync object, unless 0, is signalled when all the context's work has ended. */
void tsr_flush_all(struct tsr_context *ctx, uint32_t syncobj);

/* Declares that the image's contents no longer matter. */
void tsr_invalidate_image(struct tsr_context *ctx, struct tsr_resource *rsrc);

/* Has the stage's preamble finish the uniform table that was just uploaded for it. */
void tsr_queue_preamble(struct tsr_batch *batch, const struct tsr_stage *stage);

/* Uploads the preambles' dispatches and then the commands. Returns their address, and adds to the size. */
uint32_t tsr_upload_commands(struct tsr_batch *batch, const void *commands, uint32_t *size);
void tsr_free_preambles(struct tsr_batch *batch);

/* Writes the batch's commands. Returns their size, which is 0 if the pass has no effect. */
uint32_t tsr_emit_pass(struct tsr_batch *batch, uint32_t *address);

/* What a pass draws to in place of a narrow colour image, and the copies to it and back. */
uint32_t tsr_wide_size(const struct pipe_surface *surface);
uint32_t tsr_wide_stride(const struct pipe_surface *surface);
void tsr_pack_conversion(struct tsr_batch *batch, void *command, uint32_t wide_address, bool widen);
void tsr_release_converters(struct tsr_context *ctx);

/* Queues the batch's pass, if there is one, and signals the sync object, unless 0, after it. */
void tsr_submit(struct tsr_context *ctx, struct tsr_batch *batch, uint32_t syncobj);
