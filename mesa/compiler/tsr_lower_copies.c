/* SPDX-License-Identifier: MIT */
/*
 * Turns the allocator's copies and swaps into moves, loads and stores.
 *
 * Scratch memory holds every thread's arrays, and after them every thread's
 * spill slots. A reserved register points at this thread's. If only cold blocks
 * spill, only they set it up.
 */

#include "tsr_ir.h"

#define THREAD_SLOTS (TSR_WARP_SLOTS * TSR_WARP_THREADS)

/* The largest short immediate that is a whole number of slots. */
#define BASE_STEP 2044

static struct tsr_ref
base_register(const struct tsr_program *program)
{
   return tsr_location(program->usable_registers);
}

static struct tsr_ref
spare_register(const struct tsr_program *program)
{
   return tsr_location(program->usable_registers + 1);
}

static bool
is_slot(struct tsr_ref ref)
{
   return (ref.file == TSR_FILE_VALUE || ref.file == TSR_FILE_LOCATION) &&
          ref.location >= TSR_FIRST_SLOT;
}

/* A slot beyond the offset field is reached by moving the base there and back. */
static void
access_slot(struct tsr_builder *b, enum tsr_op op, struct tsr_ref reg, struct tsr_ref slot)
{
   const struct tsr_ref base = base_register(b->program);
   const struct tsr_ref step = tsr_operand(TSR_FILE_IMMEDIATE, 2 * BASE_STEP + 1);
   unsigned offset = 4 * (slot.location - TSR_FIRST_SLOT), steps = 0;

   for (; offset > TSR_MAX_OFFSET; offset -= BASE_STEP, steps++)
      tsr_alu_to(b, IADD, base, base, step);

   const bool store = op == TSR_OP_STORE;
   struct tsr_instr *access = tsr_insert(b, op, !store, 1 + store);

   *(store ? &access->src[1] : &access->dst[0]) = reg;
   access->src[0] = base;
   access->offset = offset;
   access->helpers = store;
   b->program->binary->stats.spills += store;
   b->program->binary->stats.fills += !store;

   while (steps-- > 0)
      tsr_alu_to(b, ISUB, base, base, step);
}

static void
lower_copy(struct tsr_builder *b, struct tsr_ref dst, struct tsr_ref src)
{
   const struct tsr_ref reg = is_slot(dst) ? spare_register(b->program) : dst;

   if (is_slot(dst) && src.file == TSR_FILE_LOCATION && !is_slot(src)) {
      access_slot(b, TSR_OP_STORE, src, dst);
      return;
   }

   if (is_slot(src))
      access_slot(b, TSR_OP_LOAD, reg, src);
   else
      tsr_alu_to(b, MOV, reg, src);

   if (is_slot(dst))
      access_slot(b, TSR_OP_STORE, reg, dst);
}

/* Returns whether the block touches a slot. */
static bool
lower_block(struct tsr_program *program, struct tsr_block *block)
{
   bool spills = false;

   list_inithead(&block->phis);

   tsr_foreach_instr (block, instr) {
      struct tsr_builder b = {program, &instr->link};

      if (instr->op == TSR_OP_COPY) {
         spills |= is_slot(instr->dst[0]) || is_slot(instr->src[0]);
         lower_copy(&b, instr->dst[0], instr->src[0]);
      } else if (instr->op == TSR_OP_SWAP) {
         for (unsigned i = 0; i < 3; i++)
            tsr_alu_to(&b, XOR, instr->src[i % 2], instr->src[0], instr->src[1]);
      }

      if (instr->op >= TSR_OP_PHI)
         list_del(&instr->link);
   }
   return spills;
}

static void
set_up_base(struct tsr_program *program, struct tsr_block *block, unsigned words, bool after_arrays)
{
   struct tsr_builder b = {program, block->instrs.next};
   const struct tsr_ref base = base_register(program);

   tsr_alu_to(&b, MOV, base, tsr_special(TSR_SPECIAL_SLOT, 0));
   tsr_alu_to(&b, IMAD, base, base, tsr_operand(TSR_FILE_UNIFORM, words),
              tsr_operand(TSR_FILE_UNIFORM, words + 1));
   if (after_arrays)
      tsr_alu_to(&b, IADD, base, base, tsr_operand(TSR_FILE_UNIFORM, words + 2));
}

static bool
starts_cold_region(const struct tsr_block *block)
{
   return block->cold && tsr_nr_predecessors(block) == 1 && !tsr_predecessor(block, 0)->cold;
}

void
tsr_lower_copies(struct tsr_program *program)
{
   struct tsr_binary *binary = program->binary;
   const unsigned arrays = binary->scratch_size, slots = ALIGN_POT(4 * program->nr_slots, 16);
   bool hot_spills = false;

   tsr_foreach_block (program, block)
      hot_spills |= lower_block(program, block) && !block->cold;

   if (slots == 0)
      return;

   const struct tsr_uniform words[TSR_SPILL_WORDS] = {
      {TSR_UNIFORM_CONSTANT, slots},
      {TSR_UNIFORM_PARAM, tsr_param(scratch_address).index},
      {TSR_UNIFORM_CONSTANT, THREAD_SLOTS * arrays},
      {TSR_UNIFORM_CONSTANT, 0},
   };

   tsr_foreach_block (program, block) {
      if (hot_spills ? block->index == 0 : starts_cold_region(block))
         set_up_base(program, block, binary->uniform_count, arrays > 0);
   }

   memcpy(&binary->uniforms[binary->uniform_count], words, sizeof(words));
   binary->uniform_count += TSR_SPILL_WORDS;
   binary->scratch_size += slots;
}
