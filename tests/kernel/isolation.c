// SPDX-License-Identifier: MIT
/*
 * What one file leaves in the core's RAMs, another cannot read. Each probe must
 * first find the secret that its own file left, so this needs the RTL: the model
 * keeps nothing from one job to the next.
 */

#include <inttypes.h>
#include <stdio.h>

#include "frame.h"
#include "system.h"

/* It fits an instruction's short immediate. */
#define SECRET    0x5ec00000u
#define CONTEXTS  4
#define REGISTERS 32
#define THREADS   (TSR_WARP_SLOTS * TSR_WARP_THREADS)

/* Fills every register, uniform and coefficient. With `fault`, the job then fails. */
static void
leave_secret(struct frame *frame, bool fault)
{
   uint64_t *code = frame->pool->fragment;

   frame_reset(frame, SECRET);
   for (unsigned i = 0; i < REGISTERS; i++)
      emit_movi(&code, i, SECRET);
   emit_alu(&code, (struct tsr_instr_alu){.op = TSR_OP_END});

   for (unsigned i = 0; i < FRAME_RECTS; i++)
      frame_add_rect(frame, 0, 0, 2, 2, SECRET, TSR_MAX_RECORD_UNITS);
   frame_add_pass(frame);
   for (unsigned i = 0; i < CONTEXTS; i++)
      frame_add_dispatch(frame, THREADS / CONTEXTS);

   /* One more is all zeros, which is no command. */
   frame->commands += fault;
   MUST(frame_run(frame, 0) == (fault ? EINVAL : 0));
}

/* r0 |= r`reg` == SECRET */
static void
emit_compare(uint64_t **code, unsigned reg)
{
   emit_alu(code, (struct tsr_instr_alu){TSR_OP_IEQ, reg, .a = reg, .b = TSR_SRC_LO,
                                         .index = SECRET >> 20});
   emit_alu(code, (struct tsr_instr_alu){TSR_OP_OR, 0, .a = 0, .b = reg});
}

/* r0 = whether any word of the space is SECRET */
static void
emit_search(uint64_t **code, enum tsr_space space)
{
   emit_movi(code, 0, 0);
   emit_movi(code, 2, SECRET);
   for (unsigned i = 0; i < TSR_MAX_UNIFORM_WORDS; i++) {
      emit_alu(code, (struct tsr_instr_alu){TSR_OP_IEQ, 1, .a = 2, .b = TSR_SRC_LO + i % 2,
                                            .space = space, .index = i / 2});
      emit_alu(code, (struct tsr_instr_alu){TSR_OP_OR, 0, .a = 0, .b = 1});
   }
}

/* Each thread that found the secret marks the target's first word. */
static void
emit_report(uint64_t **code, const struct frame *frame)
{
   emit_movi(code, 1, frame->target.address);
   emit_movi(code, 2, frame->target.address + 4);
   emit_alu(code, (struct tsr_instr_alu){TSR_OP_SEL, 1, .a = 0, .b = 1, .c = 2});
   tsr_instr_mem_pack((*code)++, &(struct tsr_instr_mem){.op = TSR_OP_STORE, .a = 1, .b = 0});
   emit_alu(code, (struct tsr_instr_alu){.op = TSR_OP_END});
}

static void
probe_registers(struct frame *frame, unsigned round)
{
   uint64_t *code = frame->pool->fragment;

   for (unsigned i = 0; i < REGISTERS; i++)
      emit_compare(&code, i);
   emit_report(&code, frame);
   frame_add_dispatch(frame, THREADS + round);
}

static void
probe_uniforms(struct frame *frame, unsigned round)
{
   uint64_t *code = frame->pool->fragment;

   emit_search(&code, TSR_SPACE_UNIFORM);
   emit_report(&code, frame);
   for (unsigned i = 0; i < CONTEXTS; i++)
      frame_add_dispatch(frame, 1 + round);
}

/* A shader sees a quarter of the ring, so records that cover nothing move it along. */
static void
probe_coefficients(struct frame *frame, unsigned round)
{
   uint64_t *code = frame->pool->fragment;

   emit_search(&code, TSR_SPACE_COEF);
   emit_alu(&code, (struct tsr_instr_alu){TSR_OP_END, .a = 0});
   for (unsigned i = 0; i < round; i++)
      frame_add_rect(frame, 0, 0, 0, 0, 0, TSR_MAX_RECORD_UNITS);
   frame_add_rect(frame, 0, 0, 1, 1, 0, 2);
   frame_add_pass(frame);
}

static const struct probe {
   const char *name;
   void (*build)(struct frame *frame, unsigned round);
   unsigned rounds;
} probes[] = {
   {"registers", probe_registers, 1},
   {"uniforms", probe_uniforms, 1},
   {"coefficients", probe_coefficients, 5},
};

static unsigned
count_finds(const struct probe *probe, struct frame *owner, struct frame *reader, bool fault)
{
   unsigned finds = 0;

   for (unsigned round = 0; round < probe->rounds; round++) {
      leave_secret(owner, fault);
      frame_reset(reader, 0);
      reader->target.words[0] = 0;
      probe->build(reader, round);
      MUST(!frame_run(reader, 0));
      finds += bo_read(&reader->target)[0] != 0;
   }
   return finds;
}

/* The GPU's busy clocks for a frame, by the counter that all files share. */
static int64_t
shared_clocks(const struct frame *frame)
{
   const int64_t before = read_number(DEBUGFS "counters", "busy:");

   MUST(!frame_run(frame, DRM_TESSERA_SUBMIT_COUNT));
   return (uint32_t)(read_number(DEBUGFS "counters", "busy:") - before);
}

static void
test_cost(struct frame *first, struct frame *second)
{
   frame_randomise(first);
   frame_randomise(second);
   MUST(!frame_run(first, 0));

   const int64_t with_wipe = shared_clocks(second);
   const int64_t own =
      (int64_t)get_param(second->target.fd, DRM_TESSERA_PARAM_COUNTER + TSR_COUNTER_BUSY);

   printf("a wipe takes %" PRId64 " clocks\n", with_wipe - own);
   check(own && own < with_wipe, "a file's counters leave the wipe out");
}

void
test_isolation(void)
{
   const int fd = open_node(DRM_NODE_RENDER), other = open_node(DRM_NODE_RENDER);
   struct frame *owner = frame_create(fd), *stranger = frame_create(other);
   char name[80];

   for (const struct probe *probe = probes; probe < probes + ARRAY_SIZE(probes); probe++) {
      snprintf(name, sizeof(name), "%s: a file finds what it left", probe->name);
      check_equal(count_finds(probe, owner, owner, false), probe->rounds, name);
      check_equal(count_finds(probe, owner, stranger, false), 0, "... and another file does not");
      check_equal(count_finds(probe, owner, stranger, true), 0, "... nor after a reset");
   }
   test_cost(owner, stranger);

   frame_destroy(owner);
   frame_destroy(stranger);
   close(other);
   close(fd);
}
