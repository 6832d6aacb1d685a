/* SPDX-License-Identifier: MIT */
/*
 * Liveness follows one thread, but a sample or a `quad` also reads the
 * registers of its neighbours, which may have taken the other side of a branch.
 * So such a source must be in a register before the threads part, and stay live
 * until the warp is whole again:
 *
 *                                 %3 = mov -%0
 *    if %1                        if %1
 *       ...                          ...
 *    else                   ->    else
 *       %2 = quad -%0                %2 = quad %3
 *                                 keep %3
 *
 * An operand, or a value with a modifier, needs the move. tsr_lower_operands()
 * would put one just before its use, where the neighbours do not run it.
 */

#include "util/hash_table.h"

#include "tsr_ir.h"

/* A divergent if or loop that is being walked. */
struct split {
   struct split *outer;
   struct tsr_block *before, *join;
   struct hash_table_u64 *moves; /* those at the end of `before`, by their source */
};

struct walk {
   struct tsr_program *program;
   unsigned *def_blocks; /* by value */
   bool progress;
};

/* The outermost split that begins after the source is ready, or NULL. */
static struct split *
first_split(const struct walk *walk, struct split *split, struct tsr_ref src)
{
   const unsigned ready = src.file == TSR_FILE_VALUE ? walk->def_blocks[src.index] : 0;
   struct split *first = NULL;

   for (; split && split->before->index >= ready; split = split->outer)
      first = split;
   return first;
}

/* Returns a value that holds the source in every thread. Samples in one split share it. */
static struct tsr_ref
move_before(struct walk *walk, struct split *split, struct tsr_ref src)
{
   if (!split->moves)
      split->moves = _mesa_hash_table_u64_create(walk->def_blocks);

   const uint64_t key = tsr_word_key(src) << 2 | src.neg << 1 | src.abs;
   struct tsr_instr *move = _mesa_hash_table_u64_search(split->moves, key);

   if (!move) {
      struct list_head *instrs = &split->before->instrs;
      const bool ends_with_if = split->before->successors[1];
      struct tsr_builder b = {walk->program, ends_with_if ? instrs->prev : instrs};

      move = tsr_alu_instr(&b, MOV, src);
      _mesa_hash_table_u64_insert(split->moves, key, move);
   }
   return move->dst[0];
}

static void
keep(struct walk *walk, struct split *split, struct tsr_ref *src)
{
   if (tsr_is_operand(*src) || src->neg || src->abs) {
      *src = move_before(walk, split, *src);
      walk->progress = true;
   }

   if (tsr_nr_predecessors(split->join) > 0) {
      struct tsr_builder b = {walk->program, split->join->instrs.next};

      tsr_insert(&b, TSR_OP_KEEP, 0, 1)->src[0] = tsr_operand(TSR_FILE_VALUE, src->index);
      walk->progress = true;
   }
}

/* How many of its first sources an instruction reads from its neighbours too. */
static unsigned
shared_sources(const struct tsr_instr *instr)
{
   if (instr->op == TSR_OP_TEX)
      return instr->explicit_lod ? 0 : 2;
   return instr->op == TSR_OP_QUAD;
}

static void
visit_block(struct walk *walk, const struct tsr_block *block, struct split *split)
{
   tsr_foreach_phi (block, phi)
      walk->def_blocks[phi->dst[0].index] = block->index;

   tsr_foreach_instr (block, instr) {
      for (unsigned s = 0; s < shared_sources(instr); s++) {
         struct tsr_ref *src = &instr->src[s];
         struct split *first = first_split(walk, split, *src);

         if (first && src->file != TSR_FILE_UNDEF && !tsr_is_zero(*src))
            keep(walk, first, src);
      }
      tsr_foreach_dst (instr, dst)
         walk->def_blocks[dst->index] = block->index;
   }
}

static void
visit_list(struct walk *walk, const struct list_head *list, struct split *outer)
{
   tsr_foreach_node (list, node) {
      if (node->type == TSR_NODE_BLOCK) {
         visit_block(walk, node->block, outer);
         continue;
      }

      struct split split = {
         .outer = outer,
         .before = list_entry(node->link.prev, struct tsr_node, link)->block,
         .join = list_entry(node->link.next, struct tsr_node, link)->block,
      };

      visit_list(walk, &node->body, node->divergent ? &split : outer);
      visit_list(walk, &node->else_body, node->divergent ? &split : outer);
   }
}

bool
tsr_keep_coordinates(struct tsr_program *program)
{
   struct walk walk = {
      .program = program,
      .def_blocks = rzalloc_array(program, unsigned, program->nr_values),
   };

   visit_list(&walk, &program->body, NULL);
   ralloc_free(walk.def_blocks);
   return walk.progress;
}
