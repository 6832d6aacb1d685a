/* SPDX-License-Identifier: MIT */
/*
 * Removes instructions that no store, branch, discard or end depends on. It
 * marks from those, so that dead cycles through phis go too.
 */

#include "tsr_ir.h"

struct marks {
   BITSET_WORD *needed;
   uint32_t *stack;
   unsigned depth;
};

static void
mark_sources(struct marks *marks, const struct tsr_instr *instr)
{
   tsr_foreach_value_src (instr, src) {
      if (!BITSET_TEST(marks->needed, src->index)) {
         BITSET_SET(marks->needed, src->index);
         marks->stack[marks->depth++] = src->index;
      }
   }
}

static bool
sweep(const struct marks *marks, struct tsr_instr *instr)
{
   bool needed = instr->nr_dsts == 0;

   tsr_foreach_dst (instr, dst)
      needed |= BITSET_TEST(marks->needed, dst->index);
   if (!needed)
      list_del(&instr->link);
   return !needed;
}

bool
tsr_opt_dce(struct tsr_program *program)
{
   struct tsr_instr **defs = tsr_find_definitions(program);
   struct marks marks = {
      .needed = rzalloc_array(defs, BITSET_WORD, BITSET_WORDS(program->nr_values)),
      .stack = ralloc_array(defs, uint32_t, program->nr_values),
   };
   bool progress = false;

   tsr_foreach_block (program, block) {
      tsr_foreach_instr (block, instr) {
         if (instr->nr_dsts == 0)
            mark_sources(&marks, instr);
      }
   }

   while (marks.depth > 0)
      mark_sources(&marks, defs[marks.stack[--marks.depth]]);

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         progress |= sweep(&marks, phi);
      tsr_foreach_instr (block, instr)
         progress |= sweep(&marks, instr);
   }

   ralloc_free(defs);
   return progress;
}
