/* SPDX-License-Identifier: MIT */
/* A GPU whose address space follows a capture. */
#pragma once

#include "tsr_capture_reader.h"
#include "tsr_host_gpu.h"

struct tsr_player_buffer {
   struct tsr_player_buffer *next;
   uint32_t address, flags;
   struct tsr_host_buffer memory;
   bool unordered; /* its contents depend on the order of warps, so GPUs may differ in them */
};

struct tsr_player {
   const char *name;
   struct tsr_host_gpu *gpu;
   struct tsr_host_space *space;
   struct tsr_player_buffer *buffers;
};

/* These exit, with a message, if the GPU is missing or has no room. */
void tsr_player_open(struct tsr_player *player, const char *name);
void tsr_player_close(struct tsr_player *player);

/* Opens another GPU of the same kind, with the same watchdog. */
void tsr_player_open_like(struct tsr_player *player, const struct tsr_player *like);

/* A function that the GPU's library exports beside its device. Exits if there is none. */
#define TSR_PLAYER_EXPORT(player, name) ((typeof(name) *)tsr_player_export(player, #name))
void *tsr_player_export(const struct tsr_player *player, const char *name);

/* Carries out a `buffer` or `data` step, and ignores the others. */
void tsr_player_apply(struct tsr_player *player, const struct tsr_capture_step *step);

/* The buffer that holds this address, or NULL. */
struct tsr_player_buffer *tsr_player_find(const struct tsr_player *player, uint32_t address);

/* NULL unless one buffer holds the whole range. */
void *tsr_player_memory(const struct tsr_player *player, uint32_t address, uint32_t size);
