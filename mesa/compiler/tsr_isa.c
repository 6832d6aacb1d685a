/* SPDX-License-Identifier: MIT */
/* Converts between tsr_isa_instr and the specification's five formats. */

#include "tsr_isa.h"

#define IMMEDIATE_BITS  12
#define IMMEDIATE_SHIFT (32 - IMMEDIATE_BITS)

#define HEAD(i)                                                                                    \
   .op = (i)->op, .dist = (i)->dist, .wait_sfu = (i)->wait_sfu, .wait_mem = (i)->wait_mem

static void
encode_alu(uint64_t *word, const struct tsr_isa_instr *i, const struct tsr_isa_src *src)
{
   const struct tsr_isa_src *b = &src[i->op == TSR_OP_FADD ? 2 : 1];
   const struct tsr_isa_src *c = &src[i->op == TSR_OP_FADD ? 1 : 2];
   const struct tsr_instr_alu alu = {
      HEAD(i),           .dst = i->dst,       .sat = i->sat,
      .a = src[0].code,  .a_neg = src[0].neg, .a_abs = src[0].abs,
      .b = b->code,      .b_neg = b->neg,     .b_abs = b->abs,
      .c = c->code,      .c_neg = c->neg,     .c_abs = c->abs,
      .space = i->space, .index = i->index,
   };

   tsr_instr_alu_pack(word, &alu);
}

uint64_t
tsr_isa_encode(const struct tsr_isa_instr *i)
{
   const struct tsr_op_info *info = tsr_op_info(i->op);
   struct tsr_isa_src src[3];
   uint64_t word = 0;

   for (unsigned s = 0; s < 3; s++)
      src[s] = s < info->sources ? i->src[s] : (struct tsr_isa_src){.code = TSR_SRC_ZERO};

   switch (info->format) {
   case TSR_FORMAT_ALU:
      encode_alu(&word, i, src);
      break;
   case TSR_FORMAT_IMM:
      tsr_instr_imm_pack(&word, &(struct tsr_instr_imm){HEAD(i), .dst = i->dst, .imm = i->imm});
      break;
   case TSR_FORMAT_MEM:
      tsr_instr_mem_pack(&word, &(struct tsr_instr_mem){
                                   HEAD(i),
                                   .dst = i->dst,
                                   .helpers = i->helpers,
                                   .a = src[0].code,
                                   .b = src[1].code,
                                   .count = i->words - 1,
                                   .offset = i->offset,
                                });
      break;
   case TSR_FORMAT_TEX:
      tsr_instr_tex_pack(&word, &(struct tsr_instr_tex){
                                   HEAD(i),
                                   .dst = i->dst,
                                   .a = src[0].code,
                                   .b = src[1].code,
                                   .c = src[2].code,
                                   .mask = i->mask,
                                   .texture = i->texture,
                                   .explicit_lod = i->explicit_lod,
                                });
      break;
   case TSR_FORMAT_FLOW:
      tsr_instr_flow_pack(&word, &(struct tsr_instr_flow){
                                    HEAD(i),
                                    .levels = i->levels,
                                    .invert = i->invert,
                                    .a = src[0].code,
                                    .target = i->target,
                                    .space = i->space,
                                    .index = i->index,
                                 });
      break;
   }
   return word;
}

static bool
decode_alu(uint64_t word, struct tsr_isa_instr *instr)
{
   struct tsr_instr_alu f;
   const bool valid = tsr_instr_alu_unpack(&word, &f);
   const struct tsr_isa_src b = {f.b, f.b_neg, f.b_abs}, c = {f.c, f.c_neg, f.c_abs};

   *instr = (struct tsr_isa_instr){
      HEAD(&f),         .dst = f.dst,
      .sat = f.sat,     .src = {{f.a, f.a_neg, f.a_abs}, f.op == TSR_OP_FADD ? c : b, c},
      .space = f.space, .index = f.index,
   };
   return valid;
}

static bool
decode_imm(uint64_t word, struct tsr_isa_instr *instr)
{
   struct tsr_instr_imm f;
   const bool valid = tsr_instr_imm_unpack(&word, &f);

   *instr = (struct tsr_isa_instr){HEAD(&f), .dst = f.dst, .imm = f.imm};
   return valid;
}

static bool
decode_mem(uint64_t word, struct tsr_isa_instr *instr)
{
   struct tsr_instr_mem f;
   const bool valid = tsr_instr_mem_unpack(&word, &f);

   *instr = (struct tsr_isa_instr){
      HEAD(&f),
      .dst = f.dst,
      .src = {{.code = f.a}, {.code = f.b}},
      .words = f.count + 1,
      .offset = f.offset,
      .helpers = f.helpers,
   };
   return valid && (f.op != TSR_OP_STORE || (instr->words != 3 && f.b < TSR_MAX_REGISTERS));
}

static bool
decode_tex(uint64_t word, struct tsr_isa_instr *instr)
{
   struct tsr_instr_tex f;
   const bool valid = tsr_instr_tex_unpack(&word, &f);

   *instr = (struct tsr_isa_instr){
      HEAD(&f),       .dst = f.dst,         .src = {{.code = f.a}, {.code = f.b}, {.code = f.c}},
      .mask = f.mask, .texture = f.texture, .explicit_lod = f.explicit_lod,
   };
   return valid && f.mask != 0;
}

static bool
decode_flow(uint64_t word, struct tsr_isa_instr *instr)
{
   struct tsr_instr_flow f;
   const bool valid = tsr_instr_flow_unpack(&word, &f);

   *instr = (struct tsr_isa_instr){
      HEAD(&f),           .src = {{.code = f.a}}, .space = f.space,   .index = f.index,
      .levels = f.levels, .target = f.target,     .invert = f.invert,
   };
   return valid;
}

static bool
source_valid(const struct tsr_isa_instr *instr, unsigned code)
{
   if (code < TSR_MAX_REGISTERS || code == TSR_SRC_ZERO)
      return true;
   return tsr_op_info(instr->op)->unit != TSR_UNIT_MEM && code <= TSR_SRC_PIXEL_Y;
}

/* The GPU checks the pair whether or not a source reads it. */
static bool
pair_valid(const struct tsr_isa_instr *instr)
{
   if (instr->space == TSR_SPACE_IMM)
      return true;
   if (instr->op == TSR_OP_QUAD)
      return false;
   if (instr->space == TSR_SPACE_SPECIAL)
      return instr->index <= TSR_SPECIAL_SLOT;
   return instr->index < TSR_MAX_UNIFORM_WORDS / 2;
}

bool
tsr_isa_decode(uint64_t word, struct tsr_isa_instr *instr)
{
   static bool (*const decoders[])(uint64_t, struct tsr_isa_instr *) = {
      [TSR_FORMAT_ALU] = decode_alu, [TSR_FORMAT_IMM] = decode_imm,   [TSR_FORMAT_MEM] = decode_mem,
      [TSR_FORMAT_TEX] = decode_tex, [TSR_FORMAT_FLOW] = decode_flow,
   };
   struct tsr_instr_head head;

   if (!tsr_instr_head_unpack(&word, &head))
      return false;

   const struct tsr_op_info *info = tsr_op_info(head.op);

   if (!decoders[info->format](word, instr) || (instr->sat && !info->saturates))
      return false;

   for (unsigned s = 0; s < info->sources; s++) {
      if (!source_valid(instr, instr->src[s].code))
         return false;
   }
   return pair_valid(instr);
}

unsigned
tsr_isa_results(const struct tsr_isa_instr *instr)
{
   switch (instr->op) {
   case TSR_OP_NOP:
   case TSR_OP_STORE:
      return 0;
   case TSR_OP_LOAD:
      return instr->words;
   case TSR_OP_TEX:
      return __builtin_popcount(instr->mask);
   default:
      return tsr_op_info(instr->op)->unit != TSR_UNIT_FLOW;
   }
}

bool
tsr_isa_has_target(enum tsr_op op)
{
   return tsr_op_info(op)->format == TSR_FORMAT_FLOW && op != TSR_OP_PUSH && op != TSR_OP_DISCARD;
}

bool
tsr_isa_has_levels(enum tsr_op op)
{
   return op == TSR_OP_PUSH || op == TSR_OP_POP || op == TSR_OP_BREAK;
}

bool
tsr_isa_reads_float(enum tsr_op op, unsigned src)
{
   if (op == TSR_OP_PACK)
      return src == 0;
   return op >= TSR_OP_FMAD && op <= TSR_OP_COS && op != TSR_OP_U2F;
}

uint32_t
tsr_isa_immediate_value(unsigned index, bool high)
{
   const uint32_t low = index << IMMEDIATE_SHIFT;

   return high ? (uint32_t)((int32_t)low >> IMMEDIATE_SHIFT) : low;
}

bool
tsr_isa_short_immediate(uint32_t value, unsigned *index, bool *high)
{
   *high = value << IMMEDIATE_BITS != 0;
   *index = *high ? value % (1u << IMMEDIATE_BITS) : value >> IMMEDIATE_SHIFT;
   return tsr_isa_immediate_value(*index, *high) == value;
}
