// SPDX-License-Identifier: MIT

#include "program.h"

#include <assert.h>

#include "values.h"

/*
 * A random program uses a window of registers, anywhere in the file. These
 * are places in it; the first DATA hold anything.
 */
enum {
   DATA = 14,
   SUM = DATA,
   ADDRESS,
   OWN_MEMORY,
   SLOT_MEMORY,
   CONDITION,
   COUNTERS,
   MAX_LOOPS = 2,
   WINDOW = COUNTERS + MAX_LOOPS,
};

enum {
   LO = TSR_SRC_LO,
   HI = TSR_SRC_HI,
   ZERO = TSR_SRC_ZERO
};

#define DIST_SHIFT 15
#define WAIT_SFU   (1ull << 17)
#define WAIT_MEM   (1ull << 18)

/* Places in the window whose results have not been waited for. */
struct pending {
   uint32_t sfu, mem;
};

/* A label that is ahead, with the instructions that jump to it. */
struct label {
   unsigned sources[64], count;
   struct pending pending;
};

struct builder {
   struct program *program;
   const struct tsr_shader *shader;
   bool whole_quads;
   unsigned window, limit;
   unsigned weights[4]; /* of special functions, memory and flow, in percent */

   struct pending pending;
   unsigned alu_writer[WINDOW], alu_waited; /* as positions, from 1 */
   bool at_label;

   unsigned loops, ifs;
   struct label *loop_end;
};

static uint32_t
places(unsigned first, unsigned count)
{
   return first < WINDOW ? ((1u << count) - 1) << first : 0;
}

/* A number for a place, or the source itself if it is not a register. */
static unsigned
number(const struct builder *b, unsigned place)
{
   unsigned alias = tb_below(4) * (32 << b->shader->registers);

   return place < WINDOW ? (b->window + place + alias) % TSR_MAX_REGISTERS : place;
}

static void
append(struct program *program, uint64_t bits)
{
   assert(program->length < MAX_INSTRUCTIONS);
   program->code[program->length++] = bits;
}

/* Makes the last instruction wait for what the next reads and writes. */
static void
wait_for(struct builder *b, uint32_t reads, uint32_t writes, enum tsr_unit unit)
{
   struct program *p = b->program;
   bool sfu = b->pending.sfu & (unit == TSR_UNIT_SFU ? reads : reads | writes);
   bool mem = b->pending.mem & (unit == TSR_UNIT_MEM ? reads : reads | writes);
   unsigned newest = 0;

   if (b->at_label && (sfu || mem))
      append(p, TSR_OP_NOP);
   if (sfu) {
      p->code[p->length - 1] |= WAIT_SFU;
      b->pending.sfu = 0;
   }
   if (mem) {
      p->code[p->length - 1] |= WAIT_MEM;
      b->pending.mem = 0;
   }

   for (unsigned place = 0; place < WINDOW; place++) {
      if (reads >> place & 1 && b->alu_writer[place] > newest)
         newest = b->alu_writer[place];
   }
   if (newest > b->alu_waited && p->length + 1 - newest < TSR_ALU_WINDOW) {
      p->code[p->length - 1] &= ~(3ull << DIST_SHIFT);
      p->code[p->length - 1] |= (uint64_t)(p->length + 1 - newest) << DIST_SHIFT;
      b->alu_waited = newest;
   }
}

static void
emit(struct builder *b, uint64_t bits, uint32_t reads, uint32_t writes)
{
   enum tsr_unit unit = tsr_op_info(bits & 0x7f)->unit;

   wait_for(b, reads, writes, unit);
   append(b->program, bits);
   b->at_label = false;

   if (unit == TSR_UNIT_SFU)
      b->pending.sfu |= writes;
   else if (unit == TSR_UNIT_MEM)
      b->pending.mem |= writes;
   else if (writes)
      b->alu_writer[__builtin_ctz(writes)] = b->program->length;
}

/* Its registers are places. */
static void
emit_alu(struct builder *b, struct tsr_instr_alu alu)
{
   unsigned sources = tsr_op_info(alu.op)->sources;
   uint32_t writes = alu.op == TSR_OP_NOP || alu.op == TSR_OP_END ? 0 : places(alu.dst, 1);
   uint32_t reads = places(alu.a, sources >= 1) | places(alu.c, sources == 3) |
                    places(alu.op == TSR_OP_FADD ? alu.c : alu.b, sources >= 2);
   uint64_t bits;

   alu.dst = number(b, alu.dst);
   alu.a = number(b, alu.a);
   alu.b = number(b, alu.b);
   alu.c = number(b, alu.c);
   tsr_instr_alu_pack(&bits, &alu);
   emit(b, bits, reads, writes);
}

#define ALU(b, opcode, ...) emit_alu(b, (struct tsr_instr_alu){.op = TSR_OP_##opcode, __VA_ARGS__})

static void
emit_constant(struct builder *b, unsigned place, uint32_t value)
{
   struct tsr_instr_imm imm = {.op = TSR_OP_MOVI, .dst = number(b, place), .imm = value};
   uint64_t bits;

   tsr_instr_imm_pack(&bits, &imm);
   emit(b, bits, 0, places(place, 1));
}

static void
random_pair(const struct builder *b, enum tsr_space *space, uint32_t *index)
{
   unsigned pairs = b->shader->uniform_pairs < 128 ? b->shader->uniform_pairs : 128;

   *space = tb_below(4);
   if (*space == TSR_SPACE_UNIFORM && !pairs)
      *space = TSR_SPACE_COEF;

   /* `slot` is left out: the model's differs. */
   *index = tb_below((unsigned[]){4096, pairs, 128, TSR_SPECIAL_SLOT}[*space]);
}

static unsigned
random_source(void)
{
   return tb_below(4) ? tb_below(DATA) : LO + tb_below(tb_below(2) ? 2 : 5);
}

static void
random_arithmetic(struct builder *b, enum tsr_op op)
{
   struct tsr_instr_alu alu = {
      .op = op,
      .dst = tb_below(DATA),
      .sat = tsr_op_info(op)->saturates && !tb_below(4),
      .a = op == TSR_OP_END ? SUM : random_source(),
      .b = random_source(),
      .c = random_source(),
      .a_neg = !tb_below(4),
      .b_neg = !tb_below(4),
      .c_neg = !tb_below(4),
      .a_abs = !tb_below(4),
      .b_abs = !tb_below(4),
      .c_abs = !tb_below(4),
   };

   random_pair(b, &alu.space, &alu.index);
   if (op == TSR_OP_QUAD) {
      alu.space = TSR_SPACE_IMM;
      alu.index = tb_below(4096);
   }
   emit_alu(b, alu);
}

/* Folds a register into the result, so that an error in it cannot be lost. */
static void
fold(struct builder *b, unsigned place)
{
   ALU(b, IMAD, .dst = SUM, .a = SUM, .b = HI, .c = place, .index = 2 * tb_below(1024) + 1);
}

static void
emit_access(struct builder *b, struct tsr_instr_mem mem)
{
   bool load = mem.op == TSR_OP_LOAD;
   uint32_t data = places(load ? mem.dst : mem.b, mem.count + 1);
   uint32_t address = places(mem.a, 1);
   uint64_t bits;

   mem.dst = number(b, mem.dst);
   mem.a = number(b, mem.a);
   mem.b = number(b, mem.b);
   tsr_instr_mem_pack(&bits, &mem);
   emit(b, bits, load ? address : address | data, load ? data : 0);
}

static void
random_sample(struct builder *b)
{
   unsigned dst = tb_below(DATA - 3), source[3];
   uint32_t reads = 0;
   uint64_t bits;

   for (unsigned i = 0; i < 3; i++) {
      source[i] = tb_below(8) ? tb_below(DATA) : ZERO;
      reads |= places(source[i], 1);
   }

   struct tsr_instr_tex tex = {
      .op = TSR_OP_TEX,
      .dst = number(b, dst),
      .a = number(b, source[0]),
      .b = number(b, source[1]),
      .c = number(b, source[2]),
      .mask = 1 + tb_below(15),
      .texture = tb_below(32),
      .explicit_lod = !b->whole_quads || tb_below(2),
   };

   tsr_instr_tex_pack(&bits, &tex);
   emit(b, bits, reads, places(dst, __builtin_popcount(tex.mask)));
}

static void
random_access(struct builder *b)
{
   struct tsr_instr_mem mem = {
      .op = TSR_OP_LOAD,
      .dst = tb_below(DATA - 3),
      .a = OWN_MEMORY,
      .b = tb_below(DATA - 3),
      .count = tb_below(4),
      .offset = tb_below(THREAD_BYTES - 12),
      .helpers = !tb_below(4),
   };

   switch (tb_below(5)) {
   case 0:
      ALU(b, AND, .dst = ADDRESS, .a = tb_below(DATA), .b = HI, .index = 2047);
      ALU(b, OR, .dst = ADDRESS, .a = ADDRESS, .b = LO, .index = READ_ONLY_BASE >> 20);
      mem.a = tb_below(8) ? ADDRESS : ZERO;
      mem.offset = tb_below(4096);
      break;
   case 1:
      break;
   case 2:
      random_sample(b);
      return;
   default:
      mem.op = TSR_OP_STORE;
      mem.count = (1 << tb_below(3)) - 1;
   }
   emit_access(b, mem);
}

/* Loads that nothing waits for at first, to fill the queues. */
static void
load_burst(struct builder *b)
{
   for (unsigned dst = 0; dst + 4 <= DATA; dst += 4) {
      struct tsr_instr_mem load = {
         .op = TSR_OP_LOAD, .dst = dst, .a = OWN_MEMORY, .count = 3, .offset = 4 * tb_below(12)};

      emit_access(b, load);
   }
}

static void
wait_for_alu(struct builder *b)
{
   uint64_t *last = &b->program->code[b->program->length - 1];

   *last = (*last & ~(3ull << DIST_SHIFT)) | 1 << DIST_SHIFT;
   b->alu_waited = b->program->length;
}

static void
emit_flow(struct builder *b, struct tsr_instr_flow flow, struct label *label)
{
   uint32_t reads = places(flow.a, tsr_op_info(flow.op)->sources);
   uint64_t bits;

   flow.a = number(b, flow.a);
   random_pair(b, &flow.space, &flow.index);
   tsr_instr_flow_pack(&bits, &flow);
   emit(b, bits, reads, 0);

   if (label) {
      wait_for_alu(b);
      assert(label->count < sizeof(label->sources) / sizeof(label->sources[0]));
      label->sources[label->count++] = b->program->length - 1;
      label->pending.sfu |= b->pending.sfu;
      label->pending.mem |= b->pending.mem;
   }
}

#define FLOW(b, opcode, label, ...)                                                                \
   emit_flow(b, (struct tsr_instr_flow){.op = TSR_OP_##opcode, __VA_ARGS__}, label)

static void
place_label(struct builder *b, const struct label *label)
{
   for (unsigned i = 0; i < label->count; i++)
      b->program->code[label->sources[i]] |= (uint64_t)b->program->length << 32;
   wait_for_alu(b);
   b->pending.sfu |= label->pending.sfu;
   b->pending.mem |= label->pending.mem;
   b->at_label = true;
}

/* One that holds for all threads or none, for most, or for about half. */
static unsigned
random_condition(struct builder *b)
{
   if (!tb_below(4))
      return random_source();
   ALU(b, UMULH, .dst = CONDITION, .a = SUM, .b = HI, .index = 2 << tb_below(5));
   return CONDITION;
}

static void random_block(struct builder *b, unsigned statements);

static void
random_if(struct builder *b) // NOLINT(misc-no-recursion): blocks nest
{
   struct label otherwise = {0}, end = {0}, after = {0};

   FLOW(b, IF, &otherwise, .a = random_condition(b), .invert = tb_below(2));
   b->ifs++;
   random_block(b, tb_below(6));
   place_label(b, &otherwise);
   if (tb_below(2)) {
      FLOW(b, ELSE, &end, .a = tb_below(256));
      random_block(b, tb_below(6));
      place_label(b, &end);
   }
   b->ifs--;
   FLOW(b, POP, &after, .levels = 1);
   place_label(b, &after);
}

static void
random_loop(struct builder *b) // NOLINT(misc-no-recursion): blocks nest
{
   struct label end = {0}, after = {0}, *outer_end = b->loop_end;
   unsigned counter = COUNTERS + b->loops, outer_ifs = b->ifs;

   ALU(b, UMULH, .dst = counter, .a = SUM, .b = HI, .index = 4);
   FLOW(b, PUSH, NULL, .levels = 2);
   wait_for(b, ~0u, 0, TSR_UNIT_FLOW);
   wait_for_alu(b);

   unsigned top = b->program->length;

   ALU(b, ISUB, .dst = counter, .a = counter, .b = HI, .index = 1);
   ALU(b, ILT, .dst = CONDITION, .a = counter, .b = ZERO);
   FLOW(b, BREAK, &end, .a = CONDITION, .levels = 2);

   b->loops++, b->ifs = 0, b->loop_end = &end;
   random_block(b, tb_below(8));
   b->loops--, b->ifs = outer_ifs, b->loop_end = outer_end;

   wait_for(b, ~0u, 0, TSR_UNIT_FLOW);
   FLOW(b, LOOP, NULL, .target = top);
   place_label(b, &end);
   FLOW(b, POP, &after, .levels = 2);
   place_label(b, &after);
}

static void
random_flow(struct builder *b) // NOLINT(misc-no-recursion): blocks nest
{
   struct label after = {0};
   unsigned choice = tb_below(12);

   if (choice < 4) {
      random_if(b);
   } else if (choice < 6 && b->loops < MAX_LOOPS) {
      random_loop(b);
   } else if (choice < 8 && b->loop_end) {
      FLOW(b, BREAK, &after, .a = random_condition(b), .invert = tb_below(2),
           .levels = b->ifs + 1 + tb_below(2));
   } else if (choice < 10) {
      struct tsr_instr_flow skip = {
         .op = TSR_OP_JUMP + tb_below(3), .a = random_condition(b), .invert = tb_below(2)};

      emit_flow(b, skip, &after);
      random_block(b, tb_below(4));
   } else if (choice == 10) {
      FLOW(b, DISCARD, NULL, .a = random_condition(b), .invert = tb_below(8));
   } else {
      /* Deep enough to saturate, sometimes. */
      unsigned levels = tb_below(2) ? tb_below(64) : 62;

      FLOW(b, PUSH, NULL, .levels = levels);
      random_block(b, tb_below(4));
      FLOW(b, POP, &after, .levels = levels);
   }
   if (after.count)
      place_label(b, &after);
}

static enum tsr_op
random_alu_op(void)
{
   for (;;) {
      enum tsr_op op = tb_below(TSR_OP_RCP);

      if (tsr_op_info(op) && op != TSR_OP_MOVI)
         return op;
   }
}

static void
random_block(struct builder *b, unsigned statements) // NOLINT(misc-no-recursion): blocks nest
{
   while (statements-- && b->program->length < b->limit) {
      if (tb_below(100) < b->weights[TSR_UNIT_SFU])
         random_arithmetic(b, TSR_OP_RCP + tb_below(6 + b->whole_quads));
      else if (tb_below(1000) < b->weights[TSR_UNIT_MEM])
         load_burst(b);
      else if (tb_below(100) < b->weights[TSR_UNIT_MEM])
         random_access(b);
      else if (tb_below(100) < b->weights[TSR_UNIT_FLOW] && b->ifs < 6)
         random_flow(b);
      else if (!tb_below(3))
         fold(b, tb_below(DATA));
      else if (!tb_below(12))
         emit_constant(b, tb_below(DATA), random_value());
      else
         random_arithmetic(b, random_alu_op());
   }
}

static void
prologue(struct builder *b)
{
   const enum tsr_space special = TSR_SPACE_SPECIAL;

   for (unsigned place = 0; place < WINDOW; place++)
      emit_constant(b, place, place < DATA ? random_value() : 0);

   emit_constant(b, ADDRESS, THREAD_BYTES);
   emit_constant(b, SLOT_MEMORY, SLOT_BASE);
   ALU(b, IMAD, .dst = SLOT_MEMORY, .a = LO, .b = ADDRESS, .c = SLOT_MEMORY, .space = special,
       .index = TSR_SPECIAL_SLOT);
   emit_constant(b, OWN_MEMORY, 0xffff);
   ALU(b, AND, .dst = OWN_MEMORY, .a = LO, .b = OWN_MEMORY, .space = special,
       .index = TSR_SPECIAL_THREAD);
   ALU(b, IMAD, .dst = OWN_MEMORY, .a = OWN_MEMORY, .b = ADDRESS, .c = LO,
       .index = THREAD_BASE >> 20);

   /* Every thread starts with its own values, and parks one by its slot. */
   emit_access(b, (struct tsr_instr_mem){.op = TSR_OP_LOAD, .a = OWN_MEMORY, .count = 3});
   ALU(b, MOV, .dst = SUM, .a = 0);
   emit_access(
      b, (struct tsr_instr_mem){.op = TSR_OP_STORE, .a = SLOT_MEMORY, .b = SUM, .helpers = true});
}

void
random_program(struct program *program, const struct tsr_shader *shader, unsigned length,
               bool whole_quads)
{
   struct builder builder = {
      .program = program,
      .shader = shader,
      .whole_quads = whole_quads,
      .window = tb_below(TSR_MAX_REGISTERS),
   };
   struct builder *b = &builder;
   struct label after = {0};

   for (unsigned unit = TSR_UNIT_SFU; unit <= TSR_UNIT_FLOW; unit++)
      b->weights[unit] = (unsigned[]){0, 5, 15, 40}[tb_below(4)];

   program->length = 0;
   prologue(b);
   b->limit = program->length + length;
   random_block(b, length);

   FLOW(b, POP, &after, .levels = TSR_MAX_DEPTH);
   place_label(b, &after);
   for (unsigned place = 0; place < DATA; place++)
      fold(b, place);
   emit_access(b, (struct tsr_instr_mem){.op = TSR_OP_LOAD, .a = SLOT_MEMORY});
   fold(b, 0);

   /* A result may still be on its way when the warp ends. */
   if (tb_below(2))
      random_access(b);
   if (tb_below(2))
      random_arithmetic(b, TSR_OP_RCP);
   random_arithmetic(b, TSR_OP_END);
}

void
pattern_program(struct program *program, const char *pattern, unsigned repeats)
{
   struct tsr_instr_alu alu = {.op = TSR_OP_END, .a = LO, .b = HI, .index = 1};
   uint64_t end, bits = 0;

   tsr_instr_alu_pack(&end, &alu);
   program->length = 0;

   for (unsigned i = 0; i < repeats; i++) {
      for (const char *letter = pattern; *letter; letter++) {
         struct tsr_instr_mem load = {.op = TSR_OP_LOAD, .dst = 4, .a = ZERO};
         struct tsr_instr_tex tex = {
            .op = TSR_OP_TEX, .dst = 4, .a = ZERO, .b = ZERO, .c = ZERO, .mask = 1};

         alu.op = *letter == 's' ? TSR_OP_RCP : TSR_OP_FMUL;
         alu.dst = *letter == 's';
         alu.dist = *letter == 'd';
         tex.mask = *letter == 'T' ? 15 : 1;

         if (*letter == 'l')
            tsr_instr_mem_pack(&bits, &load);
         else if (*letter == 't' || *letter == 'T')
            tsr_instr_tex_pack(&bits, &tex);
         else
            tsr_instr_alu_pack(&bits, &alu);
         append(program, bits);
      }
   }
   append(program, end);
}

uint64_t
mutant_instruction(const struct program *program)
{
   uint64_t bits = program->code[tb_below(program->length)];

   for (unsigned flips = tb_below(4); flips; flips--)
      bits ^= 1ull << tb_below(tb_below(4) ? 64 : 7);
   return bits;
}
