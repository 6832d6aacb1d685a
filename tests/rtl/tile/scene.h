/* SPDX-License-Identifier: MIT */
/* A pass for the tile unit's bench: its set-up and its tokens. */
#pragma once

#include "tile.h"
#include "token.h"

#define MAX_DRAWS 16
#define REGIONS   5

struct token {
   enum token_kind kind;
   unsigned x, y, mask, draw;
   bool back;
   uint32_t z[4];
   uint32_t record; /* a number that changes with each primitive */
};

/* A part of memory that the pass may use. */
struct region {
   uint32_t address, size;
};

struct scene {
   struct tsr_model_pass pass;
   struct region regions[REGIONS];
   struct tsr_model_draw draws[MAX_DRAWS];
   struct token *tokens;
   unsigned count;

   /* How the mocks behave. Chances are percentages. */
   bool rough;
   unsigned record_pairs, token_chance, launch_chance, retire_chance;
   unsigned latency, warp_clocks, discard_chance;
};

/* A steady load, for measuring a rate. Each tile gets `layers` primitives that cover it. */
struct steady {
   const char *name;
   unsigned layers, warp_clocks;
   bool late, no_colour, load, block, is_565, mapped;
   double limit; /* the most clocks that a tile may take */
};

void scene_random(struct scene *scene);
void scene_steady(struct scene *scene, const struct steady *steady);
