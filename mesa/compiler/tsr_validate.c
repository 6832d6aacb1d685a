/* SPDX-License-Identifier: MIT */
/* Checks the IR's invariants between passes. */

#include "tsr_ir.h"

static const char *
check_shape(const struct tsr_block *block, const struct tsr_instr *instr)
{
   const struct tsr_op_info *info = tsr_op_info(instr->op);

   if (instr->op == TSR_OP_KEEP)
      return NULL;
   if (instr->op >= TSR_OP_PHI || !info)
      return "an instruction is not a machine operation";
   if (instr->sat && !info->saturates)
      return "an operation cannot saturate";
   if (tsr_ends_block(instr) && instr->link.next != &block->instrs)
      return "a branch or end is not last in its block";

   if (instr->op == TSR_OP_STORE) {
      if (!util_is_power_of_two_nonzero(instr->nr_srcs - 1) || instr->nr_srcs > 1 + TSR_MAX_VECTOR)
         return "a store is not of 1, 2 or 4 words";
   } else if (instr->nr_srcs != info->sources) {
      return "an instruction has the wrong number of sources";
   }
   return NULL;
}

/* Once a source is bound to a pair, tsr_lower_operands() has run. */
static const char *
check_pair(const struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      if (src->file != TSR_FILE_IMMEDIATE && src->file != TSR_FILE_UNIFORM)
         continue;

      if (!tsr_has_pair(instr))
         return "an instruction has no pair to read";

      tsr_foreach_src (instr, other) {
         if (tsr_needs_pair(*other) &&
             (other->file != src->file || other->index / 2 != src->index / 2))
            return "an instruction reads two pairs";
      }
   }
   return NULL;
}

static const char *
check_definitions(const struct tsr_instr *instr, BITSET_WORD *defined)
{
   tsr_foreach_dst (instr, dst) {
      if (dst->file != TSR_FILE_VALUE || dst->neg || dst->abs)
         return "a destination is not a plain value";
      if (BITSET_TEST(defined, dst->index))
         return "a value is defined twice";
      BITSET_SET(defined, dst->index);
   }
   return NULL;
}

static const char *
check_block(const struct tsr_block *block, BITSET_WORD *defined)
{
   const char *error = NULL;

   if (block->successors[1] && (tsr_nr_predecessors(block->successors[0]) > 1 ||
                                tsr_nr_predecessors(block->successors[1]) > 1))
      return "an edge is critical";

   tsr_foreach_phi (block, phi) {
      if (phi->nr_srcs != tsr_nr_predecessors(block))
         return "a phi does not have a source for each predecessor";
      error = error ?: check_definitions(phi, defined);
   }

   tsr_foreach_instr (block, instr)
      error = error ?: check_shape(block, instr) ?: check_pair(instr) ?: check_definitions(instr, defined);
   return error;
}

const char *
tsr_validate(struct tsr_program *program)
{
   const unsigned words = BITSET_WORDS(program->nr_values);
   BITSET_WORD *defined = rzalloc_array(NULL, BITSET_WORD, words);
   const char *error = NULL;

   tsr_foreach_block (program, block)
      error = error ?: check_block(block, defined);
   ralloc_free(defined);
   if (error)
      return error;

   /* A use that its definition does not dominate is live all the way up. */
   tsr_compute_liveness(program);
   if (tsr_set_size(&list_first_entry(&program->blocks, struct tsr_block, link)->live_in))
      return "a value is used before it is defined";

   tsr_foreach_block (program, block) {
      if (program->usable_registers && !program->may_spill &&
          block->pressure > program->usable_registers)
         return "more values are live than there are registers";
   }
   return NULL;
}
