/* SPDX-License-Identifier: MIT */
/*
 * Liveness follows one thread, but a sample or a `quad` also reads the
 * registers of its neighbours, which may have taken the other side of a branch
 * and reused them. This pass gives such a source a use where the warp is whole
 * again, so that it is live for every thread:
 *
 *    if %1
 *       ...
 *    else
 *       %2 = quad %0
 *    keep %0
 */

#include "tsr_ir.h"

/* A divergent if or loop that is being walked. */
struct split {
   const struct split *outer;
   unsigned first_block;
   struct tsr_block *join;
};

struct walk {
   struct tsr_program *program;
   unsigned *def_blocks; /* by value */
};

static void
keep(struct walk *walk, const struct split *split, struct tsr_ref value)
{
   struct tsr_block *join = NULL;

   for (; split && split->first_block > walk->def_blocks[value.index]; split = split->outer)
      join = split->join;

   if (join && tsr_nr_predecessors(join) > 0) {
      struct tsr_builder b = {walk->program, join->instrs.next};

      tsr_insert(&b, TSR_OP_KEEP, 0, 1)->src[0] = tsr_operand(TSR_FILE_VALUE, value.index);
   }
}

static void
visit_block(struct walk *walk, const struct tsr_block *block, const struct split *split)
{
   tsr_foreach_phi (block, phi)
      walk->def_blocks[phi->dst[0].index] = block->index;

   tsr_foreach_instr (block, instr) {
      const unsigned shared = instr->op == TSR_OP_QUAD                          ? 1
                              : instr->op == TSR_OP_TEX && !instr->explicit_lod ? 2
                                                                                : 0;

      for (unsigned s = 0; s < shared; s++) {
         if (instr->src[s].file == TSR_FILE_VALUE)
            keep(walk, split, instr->src[s]);
      }
      tsr_foreach_dst (instr, dst)
         walk->def_blocks[dst->index] = block->index;
   }
}

static void
visit_list(struct walk *walk, const struct list_head *list, const struct split *outer)
{
   tsr_foreach_node (list, node) {
      if (node->type == TSR_NODE_BLOCK) {
         visit_block(walk, node->block, outer);
         continue;
      }

      const struct split split = {
         .outer = outer,
         .first_block = list_first_entry(&node->body, struct tsr_node, link)->block->index,
         .join = list_entry(node->link.next, struct tsr_node, link)->block,
      };

      visit_list(walk, &node->body, node->divergent ? &split : outer);
      visit_list(walk, &node->else_body, node->divergent ? &split : outer);
   }
}

void
tsr_keep_coordinates(struct tsr_program *program)
{
   struct walk walk = {program, rzalloc_array(program, unsigned, program->nr_values)};

   visit_list(&walk, &program->body, NULL);
   ralloc_free(walk.def_blocks);
}
