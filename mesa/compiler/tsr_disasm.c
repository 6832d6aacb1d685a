/* SPDX-License-Identifier: MIT */
/* The disassembler. docs/assembler.md gives the syntax. */

#include "tsr_disasm.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "tsr_isa.h"

const char *const tsr_special_word_names[TSR_SPECIAL_WORDS] = {
   [2 * TSR_SPECIAL_THREAD] = "thread",
   "records",
   [2 * TSR_SPECIAL_SLOT] = "slot",
   "slot_hi",
};

/* A line being printed, which puts the commas between its operands. */
struct line {
   FILE *out;
   bool has_operand;
};

static FILE *
operand(struct line *line)
{
   fputs(line->has_operand ? ", " : " ", line->out);
   line->has_operand = true;
   return line->out;
}

/* Prints a float if the bits look like one. The decimal point is a dot in every locale. */
static void
print_constant(FILE *out, uint32_t bits, bool is_float)
{
   const float value = tsr_bits_float(bits);
   const double scaled = fabsf(value) * 1e6;

   if (bits == 0 || (!is_float && (int32_t)bits >= INT16_MIN && (int32_t)bits <= UINT16_MAX)) {
      fprintf(out, "%" PRId32, (int32_t)bits);
   } else if (scaled >= 1 && scaled < 1e14 && scaled == floor(scaled)) {
      uint64_t fraction = (uint64_t)scaled % 1000000;
      int digits = 6;

      for (; digits > 1 && fraction % 10 == 0; digits--)
         fraction /= 10;
      fprintf(out, "%s%" PRIu64 ".%0*" PRIu64, value < 0 ? "-" : "", (uint64_t)scaled / 1000000,
              digits, fraction);
   } else {
      fprintf(out, "0x%08" PRIx32, bits);
   }
}

static void
print_source(FILE *out, const struct tsr_isa_instr *instr, unsigned s)
{
   const struct tsr_isa_src src = instr->src[s];
   const bool high = src.code == TSR_SRC_HI, pair = high || src.code == TSR_SRC_LO;
   const bool number = src.code == TSR_SRC_ZERO || (pair && instr->space == TSR_SPACE_IMM);
   const unsigned word = 2 * instr->index + high;

   /* -(5) flips bit 31 of five, which is not -5. */
   const char *brackets = src.abs ? "||" : src.neg && number ? "()" : "";

   fprintf(out, "%s%.1s", src.neg ? "-" : "", brackets);
   if (number)
      print_constant(out, pair ? tsr_isa_immediate_value(instr->index, high) : 0,
                     tsr_isa_reads_float(instr->op, s));
   else if (src.code >= TSR_SRC_PIXEL_X)
      fputs(src.code == TSR_SRC_PIXEL_X ? "pixel_x" : "pixel_y", out);
   else if (!pair)
      fprintf(out, "r%u", src.code);
   else if (instr->space == TSR_SPACE_SPECIAL)
      fputs(tsr_special_word_names[word], out);
   else
      fprintf(out, "%c%u", instr->space == TSR_SPACE_UNIFORM ? 'u' : 'c', word);
   if (*brackets)
      fputc(brackets[1], out);
}

static void
print_registers(FILE *out, unsigned first, unsigned count)
{
   fprintf(out, "r%u", first);
   if (count > 1)
      fprintf(out, ":r%u", (first + count - 1) % TSR_MAX_REGISTERS);
}

static void
print_address(FILE *out, const struct tsr_isa_instr *instr)
{
   fputc('[', out);
   print_source(out, instr, 0);
   if (instr->offset)
      fprintf(out, " + %u", instr->offset);
   fputc(']', out);
}

static void
print_mnemonic(FILE *out, const struct tsr_isa_instr *instr)
{
   fprintf(out, "%s%s%s", tsr_op_info(instr->op)->name, instr->sat ? ".sat" : "",
           instr->mask ? "." : "");
   for (unsigned c = 0; c < 4; c++) {
      if (instr->mask & (1u << c))
         fputc("rgba"[c], out);
   }
   fprintf(out, "%s%s", instr->explicit_lod ? ".lod" : "", instr->helpers ? ".helpers" : "");
}

static void
print_operands(struct line *line, const struct tsr_isa_instr *instr)
{
   const struct tsr_op_info *info = tsr_op_info(instr->op);

   if (tsr_isa_results(instr))
      print_registers(operand(line), instr->dst, tsr_isa_results(instr));

   if (info->format == TSR_FORMAT_MEM) {
      print_address(operand(line), instr);
      if (instr->op == TSR_OP_STORE)
         print_registers(operand(line), instr->src[1].code, instr->words);
      return;
   }

   if (info->format == TSR_FORMAT_IMM)
      print_constant(operand(line), instr->imm, false);
   if (info->format == TSR_FORMAT_TEX)
      fprintf(operand(line), "t%u", instr->texture);

   for (unsigned s = 0; s < info->sources; s++) {
      fputs(instr->invert ? "!" : "", operand(line));
      print_source(line->out, instr, s);
   }

   if (instr->op == TSR_OP_QUAD) {
      fprintf(operand(line), "%u%u%u%u", instr->index & 3, (instr->index >> 2) & 3,
              (instr->index >> 4) & 3, (instr->index >> 6) & 3);
   }
   if (tsr_isa_has_levels(instr->op))
      fprintf(operand(line), "%u", instr->levels);
}

/* A target below `labelled` is printed as a label. */
static void
print_word(FILE *out, uint64_t word, unsigned labelled)
{
   struct line line = {.out = out};
   struct tsr_isa_instr instr;

   if (!tsr_isa_decode(word, &instr)) {
      fprintf(out, ".word 0x%016" PRIx64, word);
      return;
   }

   print_mnemonic(out, &instr);
   print_operands(&line, &instr);
   if (tsr_isa_has_target(instr.op))
      fprintf(operand(&line), "%s%u", instr.target < labelled ? "L" : "", instr.target);

   if (instr.dist)
      fprintf(out, " @dist%u", instr.dist);
   fprintf(out, "%s%s", instr.wait_sfu ? " @sfu" : "", instr.wait_mem ? " @mem" : "");
}

void
tsr_disassemble_word(FILE *out, uint64_t word)
{
   print_word(out, word, 0);
}

void
tsr_disassemble(FILE *out, const uint64_t *code, unsigned count)
{
   /* Without memory for the labels, targets are printed as numbers. */
   bool *is_target = calloc(count + 1, sizeof(*is_target));
   const unsigned labelled = is_target ? count : 0;
   struct tsr_isa_instr instr;

   for (unsigned i = 0; i < labelled; i++) {
      if (tsr_isa_decode(code[i], &instr) && tsr_isa_has_target(instr.op) && instr.target < count)
         is_target[instr.target] = true;
   }

   for (unsigned i = 0; i < count; i++) {
      if (i < labelled && is_target[i])
         fprintf(out, "L%u:\n", i);

      fputs("   ", out);
      print_word(out, code[i], labelled);
      fputc('\n', out);
   }
   free(is_target);
}
