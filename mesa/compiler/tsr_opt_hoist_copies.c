/* SPDX-License-Identifier: MIT */
/*
 * Empties a side of an if that only holds the moves of phis, which saves the
 * `else` or the jump. The moves go before the branch, where the other side
 * overwrites them:
 *
 *    if r0                       mov r1, 0
 *       fadd r1, r2, r3    ->    if r0
 *    else                           fadd r1, r2, r3
 *       mov r1, 0
 */

#include "tsr_ir.h"

/* Under a uniform branch, more moves than this would cost more than the jump. */
#define MAX_MOVES 2

static struct tsr_block *
first_block(struct list_head *list)
{
   return list_first_entry(list, struct tsr_node, link)->block;
}

static bool
hoist(struct tsr_block *before, struct list_head *side, const struct tsr_block *other)
{
   struct tsr_block *block = first_block(side);

   if (!list_is_singular(side) || block->jump != TSR_JUMP_NONE || block->cold ||
       list_is_empty(&block->instrs) || list_length(&block->instrs) > MAX_MOVES)
      return false;

   struct tsr_instr *branch = list_last_entry(&before->instrs, struct tsr_instr, link);
   const struct tsr_ref condition = branch->src[0];

   tsr_foreach_instr (block, instr) {
      if (instr->op != TSR_OP_MOV || BITSET_TEST(other->registers_in, instr->dst[0].location) ||
          (condition.file == TSR_FILE_VALUE && condition.location == instr->dst[0].location))
         return false;
   }

   tsr_foreach_instr (block, instr) {
      list_del(&instr->link);
      list_addtail(&instr->link, &branch->link);
   }
   return true;
}

static void
visit_list(struct list_head *list)
{
   struct tsr_block *before = NULL;

   tsr_foreach_node (list, node) {
      if (node->type == TSR_NODE_IF && !hoist(before, &node->else_body, first_block(&node->body)))
         hoist(before, &node->body, first_block(&node->else_body));

      before = node->block;
      visit_list(&node->body);
      visit_list(&node->else_body);
   }
}

void
tsr_opt_hoist_copies(struct tsr_program *program)
{
   visit_list(&program->body);
}
