/* SPDX-License-Identifier: MIT */
/*
 * Keeps the empty side of an if empty. A constant that it gives a phi would be
 * a move on that side, and need an `else` or a jump to get there. Loaded before
 * the branch, it shares the phi's register and the other side overwrites it:
 *
 *    if %0                       %3 = mov 0
 *       %1 = ...           ->    if %0
 *    %2 = phi %1, 0                 %1 = ...
 *                                %2 = phi %1, %3
 */

#include "tsr_ir.h"

/* More moves than this would cost more than the jump, where the side is not taken. */
#define MAX_MOVES 2

static bool
hoist_operands(struct tsr_program *program, struct tsr_block *merge, unsigned edge)
{
   const struct tsr_block *side = tsr_predecessor(merge, edge);
   unsigned moves = 0;

   if (side->cold != merge->cold || !list_is_empty(&side->instrs) || side->jump != TSR_JUMP_NONE ||
       tsr_nr_predecessors(side) != 1 || !tsr_predecessor(side, 0)->successors[1])
      return false;

   tsr_foreach_phi (merge, phi)
      moves += tsr_is_operand(phi->src[edge]);

   struct tsr_builder b = {program, tsr_predecessor(side, 0)->instrs.prev};

   tsr_foreach_phi (merge, phi) {
      if (moves <= MAX_MOVES && tsr_is_operand(phi->src[edge]))
         phi->src[edge] = tsr_alu(&b, MOV, phi->src[edge]);
   }
   return moves > 0 && moves <= MAX_MOVES;
}

bool
tsr_opt_empty_else(struct tsr_program *program)
{
   bool progress = false;

   tsr_foreach_block (program, block) {
      for (unsigned p = 0; p < tsr_nr_predecessors(block) && !block->loop_end; p++)
         progress |= hoist_operands(program, block, p);
   }
   return progress;
}
