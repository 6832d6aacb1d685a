/* SPDX-License-Identifier: MIT */
/* Making programs, blocks and instructions. */

#include "tsr_ir.h"

struct tsr_program *
tsr_program_create(struct tsr_binary *binary, unsigned debug)
{
   struct tsr_program *program = rzalloc(NULL, struct tsr_program);

   program->memory = linear_context(program);
   program->debug = debug;
   program->binary = binary;
   program->table_capacity = TSR_MAX_UNIFORM_WORDS - TSR_SPILL_WORDS;
   list_inithead(&program->blocks);
   list_inithead(&program->body);
   list_inithead(&program->preamble);
   return program;
}

struct tsr_block *
tsr_block_create(struct tsr_program *program)
{
   struct tsr_block *block = linear_zalloc(program->memory, struct tsr_block);

   block->index = program->nr_blocks++;
   list_inithead(&block->phis);
   list_inithead(&block->instrs);
   util_dynarray_init(&block->predecessors, program);
   util_dynarray_init(&block->live_in, program);
   util_dynarray_init(&block->live_out, program);
   list_addtail(&block->link, &program->blocks);
   return block;
}

struct tsr_node *
tsr_node_create(struct tsr_program *program, struct list_head *list, enum tsr_node_type type)
{
   struct tsr_node *node = linear_zalloc(program->memory, struct tsr_node);

   node->type = type;
   list_inithead(&node->body);
   list_inithead(&node->else_body);
   list_addtail(&node->link, list);
   return node;
}

void
tsr_link_blocks(struct tsr_block *from, struct tsr_block *to)
{
   assert(!from->successors[1]);
   from->successors[from->successors[0] != NULL] = to;
   from->edge = tsr_nr_predecessors(to);
   util_dynarray_append(&to->predecessors, struct tsr_block *, from);
}

struct tsr_ref
tsr_new_value(struct tsr_program *program)
{
   return tsr_operand(TSR_FILE_VALUE, program->nr_values++);
}

struct tsr_instr **
tsr_find_definitions(struct tsr_program *program)
{
   struct tsr_instr **defs = rzalloc_array(program, struct tsr_instr *, program->nr_values);

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         defs[phi->dst[0].index] = phi;

      tsr_foreach_instr (block, instr) {
         tsr_foreach_dst (instr, dst)
            defs[dst->index] = instr;
      }
   }
   return defs;
}

struct tsr_instr *
tsr_insert(struct tsr_builder *b, unsigned op, unsigned nr_dsts, unsigned nr_srcs)
{
   struct tsr_instr *instr = linear_zalloc(b->program->memory, struct tsr_instr);

   instr->op = op;
   instr->nr_dsts = nr_dsts;
   instr->nr_srcs = nr_srcs;

   /* There is always room to turn it into a three-source operation. */
   instr->dst = linear_zalloc_array(b->program->memory, struct tsr_ref, nr_dsts + MAX2(nr_srcs, 3));
   instr->src = instr->dst + nr_dsts;

   list_addtail(&instr->link, b->cursor);
   return instr;
}

struct tsr_instr *
tsr_insert_alu(struct tsr_builder *b, enum tsr_op op, struct tsr_ref dst,
               const struct tsr_ref *srcs)
{
   struct tsr_instr *instr = tsr_insert(b, op, 1, tsr_op_info(op)->sources);

   instr->dst[0] = dst;
   memcpy(instr->src, srcs, instr->nr_srcs * sizeof(*srcs));
   return instr;
}
