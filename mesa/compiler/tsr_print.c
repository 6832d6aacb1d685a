/* SPDX-License-Identifier: MIT */
/* Prints the IR, for debugging and for the tests of passes. */

#include "tsr_ir.h"

static void
print_location(FILE *out, unsigned location)
{
   if (location < TSR_FIRST_SLOT)
      fprintf(out, "r%u", location);
   else
      fprintf(out, "slot%u", location - TSR_FIRST_SLOT);
}

static void
print_ref(FILE *out, struct tsr_ref ref, bool locations)
{
   static const char *const prefixes[] = {
      [TSR_FILE_VALUE] = "%",     [TSR_FILE_USER] = "user",
      [TSR_FILE_PARAM] = "param", [TSR_FILE_UNIFORM] = "u",
      [TSR_FILE_COEF] = "c",      [TSR_FILE_SPECIAL] = "special",
      [TSR_FILE_PIXEL] = "pixel", [TSR_FILE_PREAMBLE] = "preamble",
   };

   fprintf(out, "%s%s", ref.neg ? "-" : "", ref.abs ? "|" : "");

   if (ref.file == TSR_FILE_UNDEF)
      fputs("undef", out);
   else if (ref.file == TSR_FILE_LOCATION)
      print_location(out, ref.location);
   else if (ref.file == TSR_FILE_CONSTANT)
      fprintf(out, "%#x", ref.index);
   else if (ref.file == TSR_FILE_IMMEDIATE)
      fprintf(out, "#%#x", tsr_isa_immediate_value(ref.index / 2, ref.index % 2));
   else
      fprintf(out, "%s%u", prefixes[ref.file], ref.index);

   if (ref.file == TSR_FILE_VALUE && locations) {
      fputc(':', out);
      print_location(out, ref.location);
   }
   fputs(ref.abs ? "|" : "", out);
}

void
tsr_print_instr(FILE *out, const struct tsr_instr *instr, bool locations)
{
   static const char *const pseudo_names[] = {"phi", "copy", "swap", "keep"};

   for (unsigned d = 0; d < instr->nr_dsts; d++) {
      print_ref(out, instr->dst[d], locations);
      fputs(d + 1 < instr->nr_dsts ? ", " : " = ", out);
   }

   fputs(instr->op >= TSR_OP_PHI ? pseudo_names[instr->op - TSR_OP_PHI]
                                 : tsr_op_info(instr->op)->name,
         out);
   fputs(instr->sat ? ".sat" : instr->invert ? ".not" : "", out);

   for (unsigned s = 0; s < instr->nr_srcs; s++) {
      fputs(s ? ", " : " ", out);
      print_ref(out, instr->src[s], locations);
   }

   if (instr->offset)
      fprintf(out, " +%u", instr->offset);
   if (instr->op == TSR_OP_TEX)
      fprintf(out, " t%u", instr->texture);
   fputc('\n', out);
}

static void
print_block(FILE *out, const struct tsr_block *block, bool locations)
{
   fprintf(out, "block%u%s:", block->index, block->cold ? " (cold)" : "");
   for (unsigned p = 0; p < tsr_nr_predecessors(block); p++)
      fprintf(out, "%s block%u", p ? "," : " from", tsr_predecessor(block, p)->index);
   fprintf(out, " pressure %u\n", block->pressure);

   tsr_foreach_phi (block, phi) {
      fputs("   ", out);
      tsr_print_instr(out, phi, locations);
   }
   tsr_foreach_instr (block, instr) {
      fputs("   ", out);
      tsr_print_instr(out, instr, locations);
   }

   if (block->jump != TSR_JUMP_NONE)
      fputs(block->jump == TSR_JUMP_BREAK ? "   break\n" : "   continue\n", out);
}

void
tsr_print_program(FILE *out, struct tsr_program *program, bool locations)
{
   tsr_foreach_block (program, block)
      print_block(out, block, locations);
}
