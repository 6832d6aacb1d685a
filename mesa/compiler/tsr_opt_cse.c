/* SPDX-License-Identifier: MIT */
/*
 * Merges equal operations within a block. NIR has done this for its own
 * instructions; what is left comes from the sequences that they expand to,
 * such as the rsq that length(v) and normalize(v) both need.
 */

#include "util/set.h"

#include "tsr_ir.h"

static uint32_t
hash_instr(const void *key)
{
   const struct tsr_instr *instr = key;
   uint32_t hash = instr->op;

   tsr_foreach_src (instr, src)
      hash = (hash * 31 + src->file) * 0x9e3779b1 + src->index;
   return hash;
}

static bool
instrs_equal(const void *first, const void *second)
{
   const struct tsr_instr *a = first, *b = second;

   if (a->op != b->op || a->sat != b->sat || a->lanes != b->lanes)
      return false;

   for (unsigned s = 0; s < a->nr_srcs; s++) {
      if (!tsr_same_word(a->src[s], b->src[s]) || a->src[s].neg != b->src[s].neg ||
          a->src[s].abs != b->src[s].abs)
         return false;
   }
   return true;
}

static void
rename_sources(struct tsr_instr *instr, const uint32_t *names)
{
   tsr_foreach_value_src (instr, src)
      src->index = names[src->index];
}

void
tsr_opt_cse(struct tsr_program *program)
{
   struct set *seen = _mesa_set_create(NULL, hash_instr, instrs_equal);
   uint32_t *names = ralloc_array(seen, uint32_t, program->nr_values);

   for (unsigned v = 0; v < program->nr_values; v++)
      names[v] = v;

   tsr_foreach_block (program, block) {
      _mesa_set_clear(seen, NULL);

      tsr_foreach_instr (block, instr) {
         const enum tsr_unit unit = tsr_instr_unit(instr);

         rename_sources(instr, names);
         if (unit != TSR_UNIT_ALU && unit != TSR_UNIT_SFU)
            continue;

         const struct tsr_instr *first = _mesa_set_search_or_add(seen, instr, NULL)->key;

         if (first != instr) {
            names[instr->dst[0].index] = first->dst[0].index;
            list_del(&instr->link);
         }
      }
   }

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         rename_sources(phi, names);
   }

   _mesa_set_destroy(seen, NULL);
}
