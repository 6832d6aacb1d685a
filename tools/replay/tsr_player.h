/* SPDX-License-Identifier: MIT */
/* A GPU whose address space follows a capture. */
#pragma once

#include "tsr_capture_reader.h"
#include "tsr_host_gpu.h"

struct tsr_player {
   const char *name;
   struct tsr_host_gpu *gpu;
   struct tsr_host_space *space;
   struct tsr_player_buffer *buffers;
};

/* These exit, with a message, if the GPU is missing or has no room. */
void tsr_player_open(struct tsr_player *player, const char *name);
void tsr_player_close(struct tsr_player *player);

/* Carries out a `buffer` or `data` step, and ignores the others. */
void tsr_player_apply(struct tsr_player *player, const struct tsr_capture_step *step);

/* NULL unless one buffer holds the whole range. */
void *tsr_player_memory(const struct tsr_player *player, uint32_t address, uint32_t size);
