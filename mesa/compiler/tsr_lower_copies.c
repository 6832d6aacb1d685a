/* SPDX-License-Identifier: MIT */
/*
 * Turns the allocator's copies and swaps into moves, loads and stores.
 *
 * Scratch memory holds every thread's arrays, and after them every thread's
 * spill slots. A reserved register points at this thread's. If only cold blocks
 * spill, only they set it up.
 */

#include "tsr_ir.h"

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

static uint32_t
offset_of(struct tsr_ref slot)
{
   return 4 * (slot.location - TSR_FIRST_SLOT);
}

/* It takes the spare register for the distance. */
static void
offset_base(struct tsr_builder *b, struct tsr_ref dst, uint32_t distance)
{
   tsr_alu_to(b, MOV, spare_register(b->program), tsr_constant(distance));
   tsr_alu_to(b, IADD, dst, base_register(b->program), spare_register(b->program));
}

static void
fill(struct tsr_builder *b, struct tsr_ref reg, uint32_t offset)
{
   const bool far = offset > TSR_MAX_OFFSET;

   if (far)
      offset_base(b, reg, offset);

   struct tsr_instr *load = tsr_insert(b, TSR_OP_LOAD, 1, 1);

   load->dst[0] = reg;
   load->src[0] = far ? reg : base_register(b->program);
   load->offset = far ? 0 : offset;
   b->program->binary->stats.fills++;
}

/* Gets a source into a register, while the base is `moved` bytes from its place. */
static void
fetch(struct tsr_builder *b, struct tsr_ref reg, struct tsr_ref src, uint32_t moved)
{
   if (is_slot(src))
      fill(b, reg, offset_of(src) - moved);
   else
      tsr_alu_to(b, MOV, reg, src);
}

/* A slot beyond the offset field is reached by moving the base there and back. */
static void
spill(struct tsr_builder *b, struct tsr_ref slot, struct tsr_ref src)
{
   const struct tsr_ref base = base_register(b->program);
   const uint32_t moved = offset_of(slot) > TSR_MAX_OFFSET ? offset_of(slot) : 0;

   if (moved)
      offset_base(b, base, moved);

   if (src.file != TSR_FILE_LOCATION || is_slot(src)) {
      fetch(b, spare_register(b->program), src, moved);
      src = spare_register(b->program);
   }

   struct tsr_instr *store = tsr_insert(b, TSR_OP_STORE, 0, 2);

   store->src[0] = base;
   store->src[1] = src;
   store->offset = offset_of(slot) - moved;
   store->helpers = true;
   b->program->binary->stats.spills++;

   if (moved)
      offset_base(b, base, -moved);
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
         if (is_slot(instr->dst[0]))
            spill(&b, instr->dst[0], instr->src[0]);
         else
            fetch(&b, instr->dst[0], instr->src[0], 0);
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
      {TSR_UNIFORM_CONSTANT, TSR_THREAD_SLOTS * arrays},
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
