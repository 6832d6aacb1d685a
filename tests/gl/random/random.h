/* SPDX-License-Identifier: MIT */
/* The parts of a random scene. Each choice is a statement of its own, so that their order is fixed. */
#pragma once

#include "../desktop.h"

#define RANDOM_UNIFORMS 8

static inline int
below(int limit)
{
   return (int)(random_word() % (unsigned)limit);
}

static inline bool
one_in(int count)
{
   return below(count) == 0;
}

static inline float
between(float low, float high)
{
   return low + (high - low) * (float)(random_word() >> 8) * 0x1p-24f;
}

static inline void
fill_between(float *values, int count, float low, float high)
{
   for (int i = 0; i < count; i++)
      values[i] = between(low, high);
}

#define PICK(type, ...) (((type[]){__VA_ARGS__})[below(ARRAY_SIZE(((type[]){__VA_ARGS__})))])

/* Texture units, which are also the order of a shader's samplers. */
enum {
   UNIT_2D,
   UNIT_CUBE,
   UNIT_3D,
   UNIT_SHADOW,
   UNITS
};

void use_random_program(void);
void bind_random_texture(int unit);
void set_random_sampler(int unit);

/* Changes a few pieces of state, for a target of this size. */
void change_random_state(int width, int height);
void draw_random_primitives(void);
