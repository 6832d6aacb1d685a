/* SPDX-License-Identifier: MIT */
/*
 * Fuses multiplies into adds, and saturation into what it saturates.
 *
 *    %2 = fmul %0, %1
 *    %4 = fadd -%2, %3       ->    %5 = fmad.sat -%0, %1, %3
 *    %5 = fadd.sat %4, 0
 *
 * fmad rounds twice, so no result changes. A product is fused only if that
 * leaves it dead, since otherwise its factors just live longer.
 */

#include "tsr_ir.h"

struct value {
   struct tsr_instr *def;
   const struct tsr_block *block;
   unsigned uses;
   unsigned adds; /* the uses that could absorb it */
};

static bool
is_saturate(const struct tsr_instr *instr)
{
   return instr->op == TSR_OP_FADD && instr->sat && tsr_is_zero(instr->src[1]);
}

/* Returns the multiply behind source `s` of an add, if the two make one instruction. */
static const struct tsr_instr *
product(const struct value *values, const struct tsr_block *block, const struct tsr_instr *add,
        unsigned s)
{
   if (add->op != TSR_OP_FADD && add->op != TSR_OP_IADD)
      return NULL;

   const struct tsr_ref src = add->src[s];

   if (src.file != TSR_FILE_VALUE || values[src.index].block != block)
      return NULL;

   const struct tsr_instr *def = values[src.index].def;

   if (add->op == TSR_OP_FADD)
      return def->op == TSR_OP_FMUL && !def->sat && !is_saturate(add) ? def : NULL;

   return def->op == TSR_OP_IMAD && tsr_is_zero(def->src[2]) && !src.neg && !src.abs ? def : NULL;
}

/* Of two products, takes the one with fewer uses, or else the later: it ends a chain. */
static int
best_product(const struct value *values, const struct tsr_block *block, const struct tsr_instr *add)
{
   const bool first = product(values, block, add, 0), second = product(values, block, add, 1);

   if (first && second)
      return values[add->src[1].index].uses <= values[add->src[0].index].uses;

   return first ? 0 : second ? 1 : -1;
}

static bool
fuse_product(const struct value *values, const struct tsr_block *block, struct tsr_instr *add)
{
   const int s = best_product(values, block, add);

   if (s < 0)
      return false;

   const struct tsr_ref use = add->src[s];
   const struct value *value = &values[use.index];

   if (value->adds != value->uses)
      return false;

   add->op = add->op == TSR_OP_FADD ? TSR_OP_FMAD : TSR_OP_IMAD;
   add->nr_srcs = 3;
   add->src[2] = add->src[!s];
   add->src[0] = tsr_modified(value->def->src[0], use);
   add->src[1] = use.abs ? tsr_abs(value->def->src[1]) : value->def->src[1];
   return true;
}

static bool
fuse_saturate(const struct value *values, const struct tsr_block *block, struct tsr_instr *instr)
{
   const struct tsr_ref use = instr->src[0];

   if (use.file != TSR_FILE_VALUE || values[use.index].uses != 1 ||
       values[use.index].block != block)
      return false;

   const struct tsr_instr *def = values[use.index].def;

   if (!tsr_op_info(def->op)->saturates || use.abs || (use.neg && def->sat))
      return false;

   instr->op = def->op;
   instr->nr_srcs = def->nr_srcs;
   memcpy(instr->src, def->src, def->nr_srcs * sizeof(*def->src));

   if (use.neg) {
      instr->src[0] = tsr_neg(instr->src[0]);
      if (def->op != TSR_OP_FMUL)
         instr->src[def->nr_srcs - 1] = tsr_neg(instr->src[def->nr_srcs - 1]);
   }
   return true;
}

/* Memory instructions and phis have no modifiers, so the product itself is negated. */
static bool
fuse_negations(const struct value *values, struct tsr_instr *instr)
{
   bool progress = false;

   tsr_foreach_value_src (instr, src) {
      struct tsr_instr *def = values[src->index].def;

      if (src->neg && !src->abs && values[src->index].uses == 1 && def && def->op == TSR_OP_FMUL &&
          !def->sat) {
         def->src[0] = tsr_neg(def->src[0]);
         src->neg = false;
         progress = true;
      }
   }
   return progress;
}

static void
count_uses(struct tsr_program *program, struct value *values)
{
   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi) {
         tsr_foreach_value_src (phi, src)
            values[src->index].uses++;
      }

      tsr_foreach_instr (block, instr) {
         tsr_foreach_value_src (instr, src)
            values[src->index].uses++;

         tsr_foreach_dst (instr, dst) {
            values[dst->index].def = instr;
            values[dst->index].block = block;
         }
      }
   }

   tsr_foreach_block (program, block) {
      tsr_foreach_instr (block, instr) {
         const int s = best_product(values, block, instr);

         if (s >= 0)
            values[instr->src[s].index].adds++;
      }
   }
}

bool
tsr_opt_fuse(struct tsr_program *program)
{
   struct value *values = rzalloc_array(program, struct value, program->nr_values);
   bool progress = false;

   count_uses(program, values);

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         progress |= fuse_negations(values, phi);

      tsr_foreach_instr (block, instr) {
         if (is_saturate(instr))
            progress |= fuse_saturate(values, block, instr);
         else if (tsr_instr_unit(instr) == TSR_UNIT_MEM)
            progress |= fuse_negations(values, instr);
         else
            progress |= fuse_product(values, block, instr);
      }
   }

   ralloc_free(values);
   return progress;
}
