/* SPDX-License-Identifier: MIT */
/* Frames of rectangles, built without Mesa, whose every pixel the CPU can predict. */
#pragma once

#include "harness.h"

#define FRAME_WIDTH  96
#define FRAME_HEIGHT 40
#define FRAME_RECTS  8

/* The first word of a record that the rasteriser does not read. */
#define FRAME_COLOUR_WORD (TSR_RECORD_BYTES / 4)

/* All that a frame's job reads. Each member is a multiple of 64 bytes. */
struct frame_pool {
   uint8_t commands[10][TSR_CMD_RUN_BYTES];
   uint64_t geometry[8];
   uint32_t entries[FRAME_RECTS][2];
   uint8_t state[64];
   uint32_t uniforms[TSR_MAX_UNIFORM_WORDS];
   uint32_t records[FRAME_RECTS][256];
   uint64_t fragment[640];
};

struct frame {
   struct bo pool_bo, heap, target;
   struct frame_pool *pool;
   unsigned commands, rects;
   uint32_t expected[FRAME_HEIGHT][FRAME_WIDTH];
};

#define FRAME_ADDRESS(frame, member)                                                               \
   ((frame)->pool_bo.address + (uint32_t)offsetof(struct frame_pool, member))

struct frame *frame_create(int fd);
void frame_destroy(struct frame *frame);

/* Starts again with no commands, and a fragment shader that gives its record's colour ^ u0. */
void frame_reset(struct frame *frame, uint32_t u0);

/* The record has `units` of 16 bytes, and every word after its head is `colour`. */
void frame_add_rect(struct frame *frame, unsigned x, unsigned y, unsigned width, unsigned height,
                    uint32_t colour, unsigned units);

/* Adds a pass that draws the rectangles over zeros. */
void frame_add_pass(struct frame *frame);

/* Adds a dispatch of the fragment shader's code. */
void frame_add_dispatch(struct frame *frame, unsigned threads);

/* A whole frame from random(). */
void frame_randomise(struct frame *frame);

/* Returns a new sync object that the job signals. */
uint32_t frame_start(const struct frame *frame, uint32_t flags);

/* Runs the job, and returns the errno on its fence or 0. */
int frame_run(const struct frame *frame, uint32_t flags);

bool frame_is_right(const struct frame *frame);

/* Appends an instruction that waits for its own result. */
void emit_alu(uint64_t **code, struct tsr_instr_alu instr);
void emit_movi(uint64_t **code, unsigned reg, uint32_t value);
