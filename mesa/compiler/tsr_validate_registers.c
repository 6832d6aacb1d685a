/* SPDX-License-Identifier: MIT */
/*
 * Checks register allocation, knowing nothing of how it was done. It follows
 * the copies to find which value each register and slot holds on every path,
 * and compares that with what each instruction says it reads there.
 */

#include "tsr_ir.h"

#define UNKNOWN UINT32_MAX

struct checker {
   unsigned nr_locations;
   uint32_t **exits; /* by block; NULL until it is visited */
   uint32_t *now, *edge;
   const char *error;
};

static void
run_instr(struct checker *c, const struct tsr_instr *instr)
{
   if (instr->op == TSR_OP_SWAP) {
      const uint32_t first = c->now[instr->src[0].location];

      c->now[instr->src[0].location] = c->now[instr->src[1].location];
      c->now[instr->src[1].location] = first;
      return;
   }

   if (instr->op == TSR_OP_COPY && instr->src[0].file == TSR_FILE_LOCATION) {
      c->now[instr->dst[0].location] = c->now[instr->src[0].location];
      return;
   }

   tsr_foreach_value_src (instr, src) {
      if (src->location >= TSR_FIRST_SLOT || c->now[src->location] != src->index)
         c->error = "a source is not in the register that is read";
   }

   for (unsigned d = 0; d < instr->nr_dsts; d++) {
      if (instr->dst[d].location != instr->dst[0].location + d)
         c->error = "a vector's registers are not consecutive";
      c->now[instr->dst[d].location] = instr->dst[d].index;
   }
}

/* A phi's operand that is not a value was copied in under the phi's own name. */
static void
cross_edge(struct checker *c, const struct tsr_block *block, unsigned edge, const uint32_t *exit)
{
   memcpy(c->edge, exit, c->nr_locations * sizeof(*exit));

   tsr_foreach_phi (block, phi) {
      const struct tsr_ref src = phi->src[edge], dst = phi->dst[0];

      if (src.file != TSR_FILE_UNDEF &&
          exit[dst.location] != (src.file == TSR_FILE_VALUE ? src.index : dst.index))
         c->error = "a phi's source is not in its place";
      c->edge[dst.location] = dst.index;
   }
}

/* Returns whether what the block leaves behind has changed. */
static bool
run_block(struct checker *c, const struct tsr_block *block)
{
   const size_t size = c->nr_locations * sizeof(*c->now);
   bool first = true;

   memset(c->now, 0xff, size);

   for (unsigned p = 0; p < tsr_nr_predecessors(block); p++) {
      const uint32_t *exit = c->exits[tsr_predecessor(block, p)->index];

      if (!exit)
         continue;

      cross_edge(c, block, p, exit);
      for (unsigned l = 0; l < c->nr_locations; l++)
         c->now[l] = first || c->now[l] == c->edge[l] ? c->edge[l] : UNKNOWN;
      first = false;
   }

   tsr_foreach_instr (block, instr)
      run_instr(c, instr);

   if (c->exits[block->index] && memcmp(c->exits[block->index], c->now, size) == 0)
      return false;

   c->exits[block->index] = ralloc_memdup(c->exits, c->now, size);
   return true;
}

const char *
tsr_validate_registers(struct tsr_program *program)
{
   struct checker c = {.nr_locations = TSR_FIRST_SLOT + program->nr_slots};
   bool again = true;

   c.exits = rzalloc_array(NULL, uint32_t *, program->nr_blocks);
   c.now = ralloc_array(c.exits, uint32_t, c.nr_locations);
   c.edge = ralloc_array(c.exits, uint32_t, c.nr_locations);

   while (again && !c.error) {
      again = false;
      tsr_foreach_block (program, block)
         again |= run_block(&c, block);
   }

   ralloc_free(c.exits);
   return c.error;
}
