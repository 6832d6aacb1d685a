/* SPDX-License-Identifier: MIT */
/*
 * The core has no scoreboard, so each instruction says what the next one must
 * wait for. This pass follows the warp, not a thread: it runs on the final
 * instructions, along every jump, and tracks which registers are in flight.
 *
 *    rcp  r1, r0
 *    fmul r2, r0, r0 @sfu @dist1
 *    fadd r3, r1, r2
 *
 * A branch waits on behalf of both of its successors.
 */

#include <stdlib.h>

#include "tsr_isa.h"

/* Where a result comes from. The ALU has a class for each distance that needs a wait. */
enum {
   FROM_SFU,
   FROM_MEM,
   FROM_ALU,
   CLASSES = FROM_ALU + TSR_ALU_WINDOW - 1,
};

struct registers {
   uint32_t words[TSR_MAX_REGISTERS / 32];
};

struct in_flight {
   struct registers from[CLASSES];
};

static void
add_registers(struct registers *set, unsigned first, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      const unsigned reg = (first + i) % TSR_MAX_REGISTERS;

      set->words[reg / 32] |= 1u << (reg % 32);
   }
}

static bool
intersect(const struct registers *a, const struct registers *b)
{
   uint32_t common = 0;

   for (unsigned w = 0; w < TSR_MAX_REGISTERS / 32; w++)
      common |= a->words[w] & b->words[w];
   return common != 0;
}

/* Returns whether `into` grew. */
static bool
merge(struct in_flight *into, const struct in_flight *state)
{
   uint32_t added = 0;

   for (unsigned c = 0; c < CLASSES; c++) {
      for (unsigned w = 0; w < TSR_MAX_REGISTERS / 32; w++) {
         added |= state->from[c].words[w] & ~into->from[c].words[w];
         into->from[c].words[w] |= state->from[c].words[w];
      }
   }
   return added != 0;
}

static void
issue(struct in_flight *state, const struct tsr_isa_instr *instr)
{
   const enum tsr_unit unit = tsr_op_info(instr->op)->unit;
   const unsigned from = unit == TSR_UNIT_SFU   ? FROM_SFU
                         : unit == TSR_UNIT_MEM ? FROM_MEM
                                                : FROM_ALU;

   for (unsigned c = CLASSES - 1; c > FROM_ALU; c--)
      state->from[c] = state->from[c - 1];
   state->from[FROM_ALU] = (struct registers){0};

   add_registers(&state->from[from], instr->dst, tsr_isa_results(instr));
}

static void
wait_for(struct tsr_isa_instr *instr, const struct tsr_isa_instr *next,
         const struct in_flight *state)
{
   const enum tsr_unit unit = tsr_op_info(next->op)->unit;
   struct registers read = {0}, written = {0};

   add_registers(&written, next->dst, tsr_isa_results(next));
   for (unsigned s = 0; s < tsr_op_info(next->op)->sources; s++) {
      const bool vector = next->op == TSR_OP_STORE && s == 1;

      if (next->src[s].code < TSR_MAX_REGISTERS)
         add_registers(&read, next->src[s].code, vector ? next->words : 1);
   }

   for (unsigned dist = TSR_ALU_WINDOW - 1; dist > 0; dist--) {
      if (intersect(&read, &state->from[FROM_ALU + dist - 1]) &&
          (instr->dist == 0 || dist < instr->dist))
         instr->dist = dist;
   }

   /* Anything may overwrite the ALU's results, and a unit its own. */
   instr->wait_sfu |= intersect(&read, &state->from[FROM_SFU]) ||
                      (unit != TSR_UNIT_SFU && intersect(&written, &state->from[FROM_SFU]));
   instr->wait_mem |= intersect(&read, &state->from[FROM_MEM]) ||
                      (unit != TSR_UNIT_MEM && intersect(&written, &state->from[FROM_MEM]));
}

static void
complete(struct in_flight *state, const struct tsr_isa_instr *instr)
{
   if (instr->wait_sfu)
      state->from[FROM_SFU] = (struct registers){0};
   if (instr->wait_mem)
      state->from[FROM_MEM] = (struct registers){0};
   for (unsigned dist = instr->dist; dist > 0 && dist < TSR_ALU_WINDOW; dist++)
      state->from[FROM_ALU + dist - 1] = (struct registers){0};
}

bool
tsr_isa_insert_waits(struct tsr_isa_instr *program, unsigned count)
{
   /* What jumps bring to each instruction. It only grows, so the walk settles. */
   struct in_flight *arriving = calloc(count + 1, sizeof(*arriving));
   bool again = true;

   if (!arriving)
      return false;

   while (again) {
      struct in_flight state = {0};

      again = false;
      for (unsigned i = 0; i < count; i++) {
         struct tsr_isa_instr *instr = &program[i];
         const bool jumps = tsr_isa_has_target(instr->op) && instr->target < count;
         const bool falls = instr->op != TSR_OP_JUMP && instr->op != TSR_OP_END && i + 1 < count;

         merge(&state, &arriving[i]);
         issue(&state, instr);
         if (jumps)
            wait_for(instr, &program[instr->target], &state);
         if (falls)
            wait_for(instr, &program[i + 1], &state);
         complete(&state, instr);

         if (jumps && merge(&arriving[instr->target], &state) && instr->target <= i)
            again = true;
         if (!falls)
            state = (struct in_flight){0};
      }
   }

   free(arriving);
   return true;
}
