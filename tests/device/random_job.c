// SPDX-License-Identifier: MIT
/*
 * Every draw and dispatch has programs of its own, whose results depend on their
 * last uniform, a register high in their class, and what earlier dispatches
 * wrote. Their run times differ, so that warps finish out of order. Geometry
 * programs copy prepared triangles into the heap.
 */

#include "random_job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tsr_asm.h"

#define NOWHERE      0x7000000
#define RECORD_UNITS 3
#define MAX_DRAWS    12

struct builder {
   struct job_memory *memory;
   unsigned commands, used;
   enum tsr_fault fault; /* yet to be planted */
};

struct primitive {
   uint32_t head[TSR_RECORD_BYTES / 4];
   uint32_t colour, bounds, keep, unused;
};

/* A program starts with its seed in r0, and this mixes it into r1. */
static const char mix[] = "      mov r%1$u, u%2$u\n"
                          "      and r2, r0, %3$u\n"
                          "      iadd r2, r2, 1\n"
                          "      push 2\n"
                          "more: imad r%1$u, r%1$u, 33, r0\n"
                          "      isub r2, r2, 1\n"
                          "      break !r2, 2, next\n"
                          "next: loop more\n"
                          "      pop 2, done\n"
                          "done: and r1, r0, 0x7fc\n"
                          "      iadd r1, r1, u0\n"
                          "      load r1, [r1]\n"
                          "      xor r1, r1, r%1$u\n";

struct program {
   const char *before, *after;
};

/* u1 is the output. */
static const struct program compute = {
   "mov r3, thread\n imad r0, r3, 5, 0\n",
   "imad r3, r3, 4, 0\n iadd r3, r3, u1\n store [r3], r1\n end 0, 0\n",
};

/* u1 is an array of struct primitive. */
static const struct program geometry = {
   "mov r0, thread\n imad r3, r0, 48, 0\n iadd r3, r3, u1\n"
   "load r4:r7, [r3]\n load r8:r11, [r3 + 16]\n load r12:r15, [r3 + 32]\n",
   "xor r12, r12, r1\n and r3, r0, 15\n imad r3, r3, 48, 0\n iadd r3, r3, records\n"
   "store [r3], r4:r7\n store [r3 + 16], r8:r11\n store [r3 + 32], r12:r15\n"
   "imad r3, r3, 4, 0\n iadd r3, r3, 3\n and r3, r3, r14\n end r13, r3\n",
};

static const struct program fragment = {
   "mov r0, c8\n",
   "iadd r1, r1, pixel_x\n imad r1, pixel_y, 77, r1\n end r1, r0\n",
};

static unsigned
below(unsigned limit)
{
   return lrand48() % limit;
}

static void
scramble(void *bytes, size_t size)
{
   for (size_t i = 0; i < size; i++)
      ((uint8_t *)bytes)[i] = mrand48() >> 24;
}

static uint32_t
address_of(const struct builder *b, const void *pointer)
{
   return JOB_ADDRESS + ((const uint8_t *)pointer - (const uint8_t *)b->memory);
}

static void *
take(struct builder *b, size_t size)
{
   void *bytes = &b->memory->pool[b->used];

   b->used += (size + 63) / 64 * 64;
   if (b->used > sizeof(b->memory->pool))
      abort();
   return bytes;
}

static void *
next_command(struct builder *b)
{
   return b->memory->commands[b->commands++];
}

static struct tsr_shader
make_shader(struct builder *b, const struct program *program, unsigned table, uint32_t u1)
{
   const unsigned registers = below(3), pairs = 2 + below(below(4) ? 6 : 127);
   const unsigned loops = below(program == &fragment ? 2 : 16);
   char middle[512], text[1024];

   snprintf(middle, sizeof(middle), mix, (32 << registers) - 1 - below(16), 2 * pairs - 1, loops);
   snprintf(text, sizeof(text), "%s%s%s", program->before, middle, program->after);

   const struct tsr_assembly assembly = tsr_assemble_or_exit(text);
   void *code = memcpy(take(b, assembly.size), assembly.code, assembly.size);
   uint32_t *uniforms = take(b, pairs * sizeof(uint64_t));

   free(assembly.code);
   scramble(uniforms, pairs * sizeof(uint64_t));
   uniforms[0] = address_of(b, b->memory->tables[table]);
   uniforms[1] = u1;
   return (struct tsr_shader){address_of(b, code), address_of(b, uniforms), 0, pairs, registers};
}

static void
plant_fault(struct builder *b, struct tsr_shader *shader)
{
   if (b->fault == TSR_FAULT_INSTRUCTION)
      shader->code = address_of(b, take(b, 64));
   else if (b->fault == TSR_FAULT_UNMAPPED)
      *(below(2) ? &shader->code : &shader->uniforms) = NOWHERE;
   b->fault = TSR_FAULT_NONE;
}

/* Often a whole number of warps, or none. */
static unsigned
some_threads(unsigned limit)
{
   const unsigned threads = below(below(4) ? 24 : limit);

   return below(4) ? threads : threads / TSR_WARP_THREADS * TSR_WARP_THREADS;
}

static void
add_dispatch(struct builder *b, unsigned threads, bool faulty)
{
   const unsigned in = below(JOB_TABLES), out = (in + 1 + below(JOB_TABLES - 1)) % JOB_TABLES;
   struct tsr_cmd_run run = {
      .command = TSR_COMMAND_DISPATCH,
      .threads = threads,
      .shader = make_shader(b, &compute, in, address_of(b, b->memory->tables[out])),
   };

   if (faulty)
      plant_fault(b, &run.shader);
   tsr_cmd_run_pack(next_command(b), &run);
}

static uint32_t
make_state(struct builder *b)
{
   struct tsr_fragment_state state = {
      .shader = make_shader(b, &fragment, below(JOB_TABLES), 0),
      .raster = {.max_x = JOB_MAX_WIDTH - 1, .max_y = JOB_MAX_HEIGHT - 1},
      .zs.front.func = TSR_COMPARE_ALWAYS,
   };
   void *bytes = take(b, TSR_FRAGMENT_STATE_BYTES);

   state.blend.colour.src = below(2) ? TSR_BLEND_FACTOR_SRC_ALPHA : TSR_BLEND_FACTOR_ZERO;
   state.blend.colour.src_invert = state.blend.alpha.src_invert = true;
   state.blend.colour.dst = state.blend.colour.src;
   state.blend.write_mask = below(4) ? 15 : below(16);
   state.zs.front.write_mask = below(256);
   state.zs.front.pass = below(8);
   state.zs.depth_func = below(2) ? TSR_COMPARE_ALWAYS : below(8);
   state.zs.depth_write = below(2);
   state.blend.logic_flip = below(4) ? 0 : below(16);
   state.zs.query = below(TSR_QUERIES);
   state.zs.late = !below(4);
   state.zs.shader_depth = state.zs.late && below(2);
   tsr_fragment_state_pack(bytes, &state);
   return address_of(b, bytes);
}

static void
make_primitive(struct primitive *p, const struct tsr_cmd_target *target, uint32_t state)
{
   const int size = below(8) ? 12 : 48, one = 1 << TSR_SUBPIXEL_BITS;
   const int left = (int)below(target->max_x + 1), top = (int)below(target->max_y + 1);
   struct tsr_record record = {.state = state / 64, .z = (float)drand48(), .dzdx = 1.0f / 256};
   struct tsr_vertex *vertices[] = {&record.v0, &record.v1, &record.v2};
   int x[3], y[3];

   for (unsigned i = 0; i < 3; i++) {
      x[i] = (left + TSR_GUARD_BAND) * one + (int)below(size * one);
      y[i] = (top + TSR_GUARD_BAND) * one + (int)below(size * one);
      *vertices[i] = (struct tsr_vertex){x[i], y[i]};
   }
   record.negative = (x[1] - x[0]) * (y[2] - y[0]) < (x[2] - x[0]) * (y[1] - y[0]);

   tsr_record_pack(p->head, &record);
   tsr_tile_bounds_pack(&p->bounds,
                        &(struct tsr_tile_bounds){left / TSR_TILE_WIDTH, top / TSR_TILE_HEIGHT,
                                                  (left + size) / TSR_TILE_WIDTH,
                                                  (top + size) / TSR_TILE_HEIGHT});
   p->colour = mrand48();
   p->keep = below(3) ? UINT32_MAX : 0;
}

static void
add_draw(struct builder *b, const struct tsr_cmd_target *target)
{
   struct tsr_cmd_run run = {.command = TSR_COMMAND_DRAW, .threads = some_threads(120)};
   struct primitive *primitives = take(b, run.threads * sizeof(*primitives));
   const uint32_t state = make_state(b);

   for (unsigned i = 0; i < run.threads; i++)
      make_primitive(&primitives[i], target, state);
   run.record_units = RECORD_UNITS + below(4);
   run.shader = make_shader(b, &geometry, below(JOB_TABLES), address_of(b, primitives));
   if (run.threads && !below(8))
      plant_fault(b, &run.shader);
   tsr_cmd_run_pack(next_command(b), &run);
}

static uint32_t
stride(enum tsr_layout layout)
{
   return JOB_MAX_WIDTH * (layout == TSR_LAYOUT_BLOCK ? 16 : 4);
}

static struct tsr_image_ops
some_ops(void)
{
   struct tsr_image_ops ops = {.load = below(2)};

   ops.store = below(8);
   return ops;
}

static void
add_pass(struct builder *b)
{
   const struct job_image *colour = &b->memory->colour[below(2)], *zs = &b->memory->zs[below(2)];
   struct tsr_cmd_target target = {
      .command = TSR_COMMAND_TARGET,
      .colour = address_of(b, colour->pixels),
      .zs = address_of(b, zs->pixels),
   };
   struct tsr_cmd_begin begin = {.command = TSR_COMMAND_BEGIN, .heap = JOB_HEAP};

   target.colour_format = !below(4);
   target.colour_layout = below(2);
   target.zs_layout = below(2);
   target.has_colour = below(8);
   target.has_zs = below(4);
   target.max_x = below(JOB_MAX_WIDTH);
   target.max_y = below(JOB_MAX_HEIGHT);
   target.colour_stride = stride(target.colour_layout);
   target.zs_stride = stride(target.zs_layout);
   target.colour_map = below(2) ? address_of(b, colour->map) : 0;
   target.zs_map = below(2) ? address_of(b, zs->map) : 0;
   tsr_cmd_target_pack(next_command(b), &target);

   begin.colour_ops = some_ops();
   begin.zs_ops = some_ops();
   begin.clear_colour = mrand48();
   begin.clear_zs = mrand48();
   begin.counts = below(2) ? address_of(b, b->memory->counts) : 0;
   begin.heap_pages = below(2) ? JOB_HEAP_PAGES : 1 + below(3);
   tsr_cmd_begin_pack(next_command(b), &begin);

   for (unsigned draws = below(MAX_DRAWS + 1); draws; draws--)
      add_draw(b, &target);
   tsr_cmd_end_pack(next_command(b), &(struct tsr_cmd_end){TSR_COMMAND_END});
}

unsigned
random_job(struct job_memory *memory, enum tsr_fault fault)
{
   struct builder b = {.memory = memory, .fault = fault};

   scramble(memory, offsetof(struct job_memory, pool));
   memset(memory->pool, 0, sizeof(memory->pool));

   for (unsigned passes = 1 + below(3); passes; passes--) {
      for (unsigned dispatches = below(3); dispatches; dispatches--)
         add_dispatch(&b, some_threads(JOB_TABLE_WORDS), false);
      add_pass(&b);
   }
   if (b.fault)
      add_dispatch(&b, 1 + below(JOB_TABLE_WORDS), true);
   return b.commands;
}
