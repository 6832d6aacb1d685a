/* SPDX-License-Identifier: MIT */
/* The assembler, the disassembler and the pass that fills in waits. */

#include <stdlib.h>
#include <string.h>

#include "report.h"
#include "tsr_asm.h"
#include "tsr_disasm.h"
#include "tsr_isa.h"

#define LENGTH(array)    (sizeof(array) / sizeof((array)[0]))
#define ROUND_TRIP_WORDS 20000

static char *
disassemble(const uint64_t *code, unsigned count)
{
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);

   tsr_disassemble(out, code, count);
   fclose(out);
   return text;
}

/* `want` is the disassembly of the source, or its error as "LINE: CAUSE". */
static void
check(const char *name, enum tsr_asm_waits waits, const char *source, const char *want)
{
   struct tsr_assembly assembly;
   char *got = NULL;

   if (tsr_assemble(source, waits, &assembly))
      got = disassemble(assembly.code, assembly.count);
   else if (asprintf(&got, "%u: %s", assembly.error_line, assembly.error) < 0)
      abort();

   report_text(got, want, name);
   free(got);
   free(assembly.code);
}

static void
test_encoding(void)
{
   struct tsr_assembly assembly = tsr_assemble_or_exit("fadd.sat r3, -|r1|, u5 @sfu");
   struct tsr_instr_alu f;

   report(tsr_instr_alu_unpack(assembly.code, &f) && f.op == TSR_OP_FADD && f.sat && f.dst == 3 &&
             f.a == 1 && f.a_neg && f.a_abs && f.c == TSR_SRC_HI && f.space == TSR_SPACE_UNIFORM &&
             f.index == 2 && f.wait_sfu && assembly.size == 64,
          "fields land where the specification has them");
   free(assembly.code);
}

static void
test_syntax(void)
{
   static const char clean[] = "L0:\n"
                               "   fmad.sat r0, -|r1|, u4, u5 @dist2 @sfu @mem\n"
                               "   fmul r0, pixel_x, -records\n"
                               "   fadd r0, r0, -0.5\n"
                               "   ilt r0, -r1, -(5)\n"
                               "   movi r2, 0xdeadbeef\n"
                               "   quad r0, r1, 0022\n"
                               "   load r4:r6, [r1 + 16]\n"
                               "   store.helpers [r1], r4:r7\n"
                               "   tex.rga.lod r0:r2, t3, r1, r2, 0\n"
                               "   break !c7, 2, L10\n"
                               "L10:\n"
                               "   loop L0\n"
                               "   end r0, 0\n";

   check("every kind of operand", TSR_ASM_KEEP_WAITS, clean, clean);
   check("the same, typed carelessly", TSR_ASM_KEEP_WAITS,
         "\xef\xbb\xbf; a comment: with a colon\r\n\r\n"
         "Top:\tFMAD.SAT\tR0 ,- | R1 |,U4,U5@MEM @DIST2 @Sfu\r\n"
         "fmul r0,PIXEL_X,-Records  // two\r\n"
         "  fadd r00, r0, -.5f # three\r"
         "ilt\xc2\xa0r0, -r1, -( +5 )\n"
         "movi r2, 0XDEADBEEF   \n"
         "quad r0,r1,0022\n"
         "load r4 : r6, [ r1+0x10 ]\n"
         "store.helpers [r1 + 0], r4:r7\n"
         "tex.LOD.RGA r0:r2, T3, r1, r2, 0.0\n"
         "break ! c7, 02, NEXT\n"
         "next : also:\n\n"
         "loop top\n"
         "end r0, 0",
         clean);
   check("quad's threads and its immediate share an index", TSR_ASM_KEEP_WAITS,
         "quad r0, 320.0, 2230", "   quad r0, 320.0, 2230\n");
   check("a whole number is a float where the operation reads one", TSR_ASM_KEEP_WAITS,
         "fmul r0, r0, 2\npack r0, r0, 2", "   fmul r0, r0, 2.0\n   pack r0, r0, 2\n");
}

static void
test_errors(void)
{
   static const char *const cases[][2] = {
      {"", "1: there are no instructions"},
      {"nop\r\nfrob r0", "2: there is no instruction 'frob'"},
      {"mov r128, r0", "1: there is no r128; the last is r127"},
      {"mov u0, r0", "1: expected a register, not 'u0'"},
      {"mov r0, q1", "1: expected a source, not 'q1'"},
      {"mov r0 r1", "1: expected ',', not 'r1'"},
      {"fadd r0, r1", "1: expected another operand before the end of the line"},
      {"mov r0, r1, r2", "1: expected the end of the instruction, not ','"},
      {"mov r0, |r1", "1: expected '|' before the end of the line"},
      {"fadd r0, u1, u2", "1: the operands are in two pairs, and an instruction reaches only one"},
      {"fadd r0, r0, 0.1", "1: 0x3dcccccd is not a short immediate; load it with movi"},
      {"movi r0, 4294967296", "1: 4294967296 is too large for a constant; the most is 4294967295"},
      {"movi r0, 1e99", "1: 1e99 is too large for a float"},
      {"movi r0, 1.2.3", "1: expected a constant, not '1.2.3'"},
      {"movi r0, 1e-50", "1: 1e-50 is too small for a float"},
      {"fmul r0, r1, -0x3f800000",
       "1: the bits of a float take no sign; write -(0x...) to negate it"},
      {"iadd r0, r0, #1", "1: expected a source, but '#' starts a comment"},
      {"tex.r.g r0, t0, r0, r1, 0", "1: the channels go in one suffix, such as '.rg'"},
      {"nop @dist1 @dist3", "1: an instruction has only one @dist"},
      {"mov.sat r0, r1", "1: mov has no suffix '.sat'"},
      {"load r0, [u0]", "1: load takes only registers and 0"},
      {"load r0, [r0 + 4096]", "1: 4096 is too large for an offset; the most is 4095"},
      {"load r0:r4, [r0]", "1: load reads 1 to 4 registers, not 5"},
      {"store [r0], r0:r2", "1: store writes 1, 2 or 4 registers, not 3"},
      {"tex.rg r0, t0, r0, r1, 0", "1: this tex writes 2 registers"},
      {"discard -r0", "1: discard has no source modifiers"},
      {"quad r0, r0, 0124", "1: expected four digits from 0 to 3, not '0124'"},
      {"nop @dist4", "1: '@dist4' is not @dist1, @dist2, @dist3, @sfu or @mem"},
      {"nop\njump away\nnop", "2: there is no label 'away'"},
      {"a: nop\nA: nop", "2: the label 'a' is already on line 1"},
      {"jump out\nout:", "1: no instruction follows the label 'out'"},
      {".byte 1", "1: there is no directive '.byte'"},
   };

   for (unsigned i = 0; i < LENGTH(cases); i++)
      check(cases[i][1], TSR_ASM_FILL_WAITS, cases[i][0], cases[i][1]);
}

static void
test_waits(void)
{
   check("a wait gives the distance to the result", TSR_ASM_FILL_WAITS,
         "mov r0, 1\nmov r1, 2\nmov r2, r0\nmov r3, r2\nnop\nnop\nnop\nend r3, r1",
         "   mov r0, 1\n   mov r1, 2 @dist2\n   mov r2, r0 @dist1\n   mov r3, r2\n"
         "   nop\n   nop\n   nop\n   end r3, r1\n");
   check("one wait covers a batch of loads", TSR_ASM_FILL_WAITS,
         "load r0:r1, [0]\nload r2, [0]\nmov r4, r1\nend r2, 0",
         "   load r0:r1, [0]\n   load r2, [0] @mem\n   mov r4, r1\n   end r2, 0\n");
   check("overwriting another unit's result waits", TSR_ASM_FILL_WAITS,
         "rcp r0, r1\nrsq r0, r1\nmov r0, 1", "   rcp r0, r1\n   rsq r0, r1 @sfu\n   mov r0, 1\n");
   check("a branch waits for what its target reads", TSR_ASM_FILL_WAITS,
         "rcp r0, r1\njany r1, x\nend 0, 0\nx: end r0, 0",
         "   rcp r0, r1\n   jany r1, L3 @sfu\n   end 0, 0\nL3:\n   end r0, 0\n");
   check("a load in one turn of a loop is waited for in the next", TSR_ASM_FILL_WAITS,
         "x: nop\nstore [0], r0:r1\nload r1, [0]\njump x",
         "L0:\n   nop @mem\n   store [0], r0:r1\n   load r1, [0]\n   jump L0\n");
}

static uint64_t
random_word(void)
{
   return (uint64_t)random() << 42 ^ (uint64_t)random() << 21 ^ (uint64_t)random();
}

/* Random bits, with the fields that the instruction does not use made canonical. */
static uint64_t
random_instruction(void)
{
   for (;;) {
      struct tsr_isa_instr instr;
      uint64_t bits = random_word();
      bool has_pair = false, zero_immediate = false;

      if (!tsr_isa_decode(random() % 2 ? bits & random_word() : bits, &instr))
         continue;

      for (unsigned s = 0; s < tsr_op_info(instr.op)->sources; s++) {
         if (random() % 4 == 0 && tsr_op_info(instr.op)->unit != TSR_UNIT_MEM)
            instr.src[s].code = TSR_SRC_LO + random() % 5;
         has_pair |= instr.src[s].code == TSR_SRC_LO || instr.src[s].code == TSR_SRC_HI;
      }

      if (instr.op == TSR_OP_QUAD) {
         instr.space = TSR_SPACE_IMM;
         instr.index %= 256;
      } else if (!has_pair) {
         instr.space = instr.index = 0;
      }

      zero_immediate = has_pair && instr.space == TSR_SPACE_IMM && instr.index == 0;
      instr.dst *= tsr_isa_results(&instr) > 0;
      instr.levels *= tsr_isa_has_levels(instr.op);
      instr.target *= tsr_isa_has_target(instr.op);
      instr.invert &= tsr_op_info(instr.op)->sources > 0;

      if (!zero_immediate)
         return tsr_isa_encode(&instr);
   }
}

static void
test_round_trip(void)
{
   static uint64_t code[ROUND_TRIP_WORDS];
   struct tsr_assembly assembly;
   unsigned wrong = 0;

   srandom(1);
   for (unsigned i = 0; i < LENGTH(code); i++)
      code[i] = random_instruction();

   char *text = disassemble(code, LENGTH(code));

   if (!tsr_assemble(text, TSR_ASM_KEEP_WAITS, &assembly))
      printf("# line %u: %s\n", assembly.error_line, assembly.error);

   for (unsigned i = 0; i < assembly.count; i++) {
      if (assembly.code[i] != code[i] && wrong++ < 5)
         tsr_disassemble(stdout, (const uint64_t[]){code[i], assembly.code[i]}, 2);
   }

   report(assembly.count == LENGTH(code) && wrong == 0, "random instructions survive a round trip");
   free(assembly.code);
   free(text);
}

int
main(void)
{
   test_encoding();
   test_syntax();
   test_errors();
   test_waits();
   test_round_trip();
   return test_status();
}
