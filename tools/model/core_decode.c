// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Instruction decoding. It refuses what `legal` does in gateware/core/tsr_decode_pkg.sv. */

#include "core_decode.h"

static bool
is_register_or_zero(unsigned source)
{
   return source < TSR_MAX_REGISTERS || source == TSR_SRC_ZERO;
}

static bool
decode_pair(struct tsr_model_instr *instr, enum tsr_space space, uint32_t index)
{
   instr->space = space;
   instr->index = index;
   instr->imm[0] = index << 20;
   instr->imm[1] = (int32_t)(index << 20) >> 20;

   if (space == TSR_SPACE_SPECIAL)
      return index <= TSR_SPECIAL_SLOT;
   return space == TSR_SPACE_IMM || index < TSR_MAX_UNIFORM_WORDS / 2;
}

static bool
decode_alu(struct tsr_model_instr *instr, const struct tsr_op_info *info)
{
   struct tsr_instr_alu alu;

   if (!tsr_instr_alu_unpack(&instr->bits, &alu))
      return false;

   instr->dst = alu.dst;
   instr->sat = alu.sat;
   if (info->sources >= 1)
      instr->src[0] = (struct tsr_model_source){alu.a, alu.a_abs, alu.a_neg};
   if (info->sources >= 2 && alu.op != TSR_OP_FADD)
      instr->src[1] = (struct tsr_model_source){alu.b, alu.b_abs, alu.b_neg};
   if (info->sources == 3 || alu.op == TSR_OP_FADD)
      instr->src[2] = (struct tsr_model_source){alu.c, alu.c_abs, alu.c_neg};

   return decode_pair(instr, alu.space, alu.index) && (info->saturates || !alu.sat) &&
          (alu.op != TSR_OP_QUAD || alu.space == TSR_SPACE_IMM);
}

static bool
decode_imm(struct tsr_model_instr *instr)
{
   struct tsr_instr_imm imm;
   bool valid = tsr_instr_imm_unpack(&instr->bits, &imm);

   instr->dst = imm.dst;
   instr->src[0].from = TSR_SRC_LO;
   instr->imm[0] = imm.imm;
   return valid;
}

static bool
decode_mem(struct tsr_model_instr *instr)
{
   struct tsr_instr_mem mem;

   if (!tsr_instr_mem_unpack(&instr->bits, &mem) || !is_register_or_zero(mem.a))
      return false;

   instr->dst = mem.dst;
   instr->src[0].from = mem.a;
   instr->words = mem.count + 1;
   instr->offset = mem.offset;
   instr->helpers = mem.helpers;
   if (mem.op == TSR_OP_LOAD)
      return true;

   instr->src[1].from = mem.b;
   return mem.b < TSR_MAX_REGISTERS && instr->words != 3;
}

static bool
decode_tex(struct tsr_model_instr *instr)
{
   struct tsr_instr_tex tex;
   bool valid = tsr_instr_tex_unpack(&instr->bits, &tex);

   instr->dst = tex.dst;
   instr->src[0].from = tex.a;
   instr->src[1].from = tex.b;
   instr->src[2].from = tex.c;
   instr->mask = tex.mask;
   instr->texture = tex.texture;
   instr->explicit_lod = tex.explicit_lod;
   return valid && tex.mask && is_register_or_zero(tex.a) && is_register_or_zero(tex.b) &&
          is_register_or_zero(tex.c);
}

static bool
decode_flow(struct tsr_model_instr *instr, const struct tsr_op_info *info)
{
   struct tsr_instr_flow flow;
   bool valid = tsr_instr_flow_unpack(&instr->bits, &flow);

   if (info->sources)
      instr->src[0].from = flow.a;
   instr->levels = flow.levels;
   instr->invert = flow.invert;
   instr->target = flow.target;
   return valid && decode_pair(instr, flow.space, flow.index);
}

static bool
decode_format(struct tsr_model_instr *instr, const struct tsr_op_info *info)
{
   switch (info->format) {
   case TSR_FORMAT_ALU:
      return decode_alu(instr, info);
   case TSR_FORMAT_IMM:
      return decode_imm(instr);
   case TSR_FORMAT_MEM:
      return decode_mem(instr);
   case TSR_FORMAT_TEX:
      return decode_tex(instr);
   default:
      return decode_flow(instr, info);
   }
}

bool
tsr_model_decode(uint64_t bits, struct tsr_model_instr *instr)
{
   struct tsr_instr_head head;

   if (!tsr_instr_head_unpack(&bits, &head))
      return false;

   const struct tsr_op_info *info = tsr_op_info(head.op);
   struct tsr_model_instr decoded = {
      .bits = bits,
      .op = head.op,
      .unit = info->unit,
      .dist = head.dist ? head.dist : TSR_ALU_WINDOW,
      .wait_sfu = head.wait_sfu,
      .wait_mem = head.wait_mem,
      .src = {{.from = TSR_SRC_ZERO}, {.from = TSR_SRC_ZERO}, {.from = TSR_SRC_ZERO}},
      .space = TSR_SPACE_IMM,
   };

   if (!decode_format(&decoded, info))
      return false;
   for (unsigned i = 0; i < 3; i++) {
      if (decoded.src[i].from > TSR_SRC_PIXEL_Y)
         return false;
   }

   *instr = decoded;
   return true;
}
