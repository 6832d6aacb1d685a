/* SPDX-License-Identifier: MIT */
/* A fence is a sync object of its own, which always holds a kernel fence. */
#pragma once

#include "pipe/p_state.h"

struct tsr_context;

struct pipe_fence_handle {
   struct pipe_reference reference;
   uint32_t syncobj;
};

void tsr_release_waits(struct tsr_context *ctx);

/* Whether every fence that the context was told to wait for has passed. With `block`, waits. */
bool tsr_finish_waits(struct tsr_context *ctx, bool block);

void tsr_screen_init_fences(struct pipe_screen *screen);
void tsr_context_init_fences(struct pipe_context *pctx);
