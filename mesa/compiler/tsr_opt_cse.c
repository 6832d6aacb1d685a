/* SPDX-License-Identifier: MIT */
/*
 * Merges equal operations within a block. NIR has done this for its own
 * instructions; what is left comes from the sequences that they expand to,
 * such as the rsq that length(v) and normalize(v) both need.
 *
 * A sum also merges with its negation, as dot(n, l) and reflect(-l, n) need.
 * That can change the sign of a zero, which GL leaves open.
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
rename_sources(struct tsr_instr *instr, const struct tsr_ref *names)
{
   tsr_foreach_value_src (instr, src)
      *src = tsr_modified(names[src->index], *src);
}

/* Returns an undefined reference if no earlier instruction has the result. */
static struct tsr_ref
find_result(const struct set *seen, const struct tsr_instr *instr)
{
   const struct set_entry *same = _mesa_set_search(seen, instr);

   if (same)
      return ((const struct tsr_instr *)same->key)->dst[0];

   if (instr->op == TSR_OP_FADD && !instr->sat) {
      struct tsr_ref srcs[] = {tsr_neg(instr->src[0]), tsr_neg(instr->src[1])};

      same =
         _mesa_set_search(seen, &(struct tsr_instr){.op = TSR_OP_FADD, .nr_srcs = 2, .src = srcs});
   }
   return same ? tsr_neg(((const struct tsr_instr *)same->key)->dst[0])
               : tsr_operand(TSR_FILE_UNDEF, 0);
}

bool
tsr_opt_cse(struct tsr_program *program)
{
   struct tsr_ref *names = ralloc_array(NULL, struct tsr_ref, program->nr_values);
   bool progress = false;

   for (unsigned v = 0; v < program->nr_values; v++)
      names[v] = tsr_operand(TSR_FILE_VALUE, v);

   tsr_foreach_block (program, block) {
      /* A new set, since clearing takes as long as the longest block made it. */
      struct set *seen = _mesa_set_create(NULL, hash_instr, instrs_equal);

      tsr_foreach_instr (block, instr) {
         const enum tsr_unit unit = tsr_instr_unit(instr);

         rename_sources(instr, names);
         if (unit != TSR_UNIT_ALU && unit != TSR_UNIT_SFU)
            continue;

         const struct tsr_ref earlier = find_result(seen, instr);

         if (earlier.file == TSR_FILE_UNDEF) {
            _mesa_set_add(seen, instr);
         } else {
            names[instr->dst[0].index] = earlier;
            list_del(&instr->link);
            progress = true;
         }
      }
      _mesa_set_destroy(seen, NULL);
   }

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         rename_sources(phi, names);
   }

   ralloc_free(names);
   return progress;
}
