// SPDX-License-Identifier: MIT
/* Fuzzes the assembler with garbled and retyped programs, and the disassembler with random words. */

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../../tools/model/core_decode.h"
#include "../compiler/report.h"
#include "fuzz.h"
#include "tsr_asm.h"
#include "tsr_disasm.h"
#include "tsr_isa.h"

#define INSTRUCTIONS 12
#define PICK(array)  ((array)[below(sizeof(array) / sizeof((array)[0]))])

static char *
disassemble(const uint64_t *code, unsigned count)
{
   struct gathered text;

   gather(&text);
   tsr_disassemble(text.file, code, count);
   return gathered_text(&text);
}

/* Few bits are set, or hardly any word would be an instruction. */
static uint64_t
random_word(void)
{
   uint64_t word = below(128);

   for (size_t bits = below(24); bits; bits--)
      word |= 1ull << (7 + below(57));
   return word;
}

/* tests/rtl/core holds the RTL to the model. */
static bool
reserved_as_on_the_gpu(void)
{
   const uint64_t word = random_word();
   struct tsr_model_instr run;
   struct tsr_isa_instr listed;

   if (tsr_isa_decode(word, &listed) == tsr_model_decode(word, &run))
      return true;
   printf("# 0x%016" PRIx64 "\n", word);
   return false;
}

/* Most of the words are instructions, and the jumps among them have labels. */
static char *
random_program(void)
{
   uint64_t code[INSTRUCTIONS];

   for (unsigned i = 0; i < INSTRUCTIONS; i++) {
      struct tsr_isa_instr instr;
      bool valid;

      do {
         code[i] = random_word();
         valid = tsr_isa_decode(code[i], &instr);
      } while (!valid && below(200));

      if (valid && tsr_isa_has_target(instr.op)) {
         instr.target %= INSTRUCTIONS + 1;
         code[i] = tsr_isa_encode(&instr);
      }
   }
   return disassemble(code, INSTRUCTIONS);
}

static bool
assembles(const char *text, enum tsr_asm_waits waits, struct tsr_assembly *assembly)
{
   if (tsr_assemble(text, waits, assembly))
      return true;
   printf("# line %u: %s\n%s", assembly->error_line, assembly->error, text);
   return false;
}

static char *
retype(const char *text)
{
   static const char *const blanks[] = {" ", "\t", "  \t ", "\xc2\xa0"};
   static const char *const ends[] = {"\n", "\r\n", "\r", "\t; a: note\r\n", " // x\n\n", "#\r\n"};
   struct gathered typed;

   gather(&typed);
   for (; *text; text++) {
      if (*text == ' ' || *text == '\n')
         fputs(*text == ' ' ? PICK(blanks) : PICK(ends), typed.file);
      else
         fputc(below(2) ? toupper(*text) : *text, typed.file);
   }
   return gathered_text(&typed);
}

static bool
typing_makes_no_difference(void)
{
   char *clean = random_program(), *typed = retype(clean);
   struct tsr_assembly a = {0}, b = {0};
   const bool ok = assembles(clean, TSR_ASM_FILL_WAITS, &a) &&
                   assembles(typed, TSR_ASM_FILL_WAITS, &b) && a.count == INSTRUCTIONS &&
                   b.count == INSTRUCTIONS && !memcmp(a.code, b.code, a.size);

   free(a.code);
   free(b.code);
   free(clean);
   free(typed);
   return ok;
}

/* Replaces a few characters at `at`, or all the rest, with something awkward. */
static char *
garble(const char *text, size_t at)
{
   static const char *const pieces[] = {
      "",
      ":",
      ",",
      ".",
      "-",
      "|",
      "[",
      "(",
      "@",
      "!",
      "+",
      "0x",
      "1e39",
      "-2147483649",
      "18446744073709551616",
      "r127:r2",
      "u255",
      ".word ",
      "\xef\xbb",
      "\xc2",
      "%s%n",
      "a_name_that_is_longer_than_any_that_the_scanner_has_the_room_to_keep",
   };
   const size_t rest = strlen(text + at), removed = below(8) ? below(4) : rest;
   const char byte[] = {(char)(1 + below(255)), 0};
   char *garbled;

   if (asprintf(&garbled, "%.*s%s%s", (int)at, text, below(3) ? PICK(pieces) : byte,
                text + at + (removed < rest ? removed : rest)) < 0)
      abort();
   return garbled;
}

/* An error must be on the line that changed, unless it is about a label or the change split it. */
static bool
garbling_is_located(void)
{
   char *clean = random_program();
   const size_t at = below(strlen(clean));
   char *garbled = garble(clean, at);
   struct tsr_assembly first, second = {0};
   unsigned line = 1;
   bool ok;

   for (size_t i = 0; i < at; i++)
      line += clean[i] == '\n';

   if (tsr_assemble(garbled, TSR_ASM_FILL_WAITS, &first)) {
      char *listing = disassemble(first.code, first.count);

      ok = assembles(listing, TSR_ASM_KEEP_WAITS, &second) && second.count == first.count;
      free(listing);
   } else {
      const bool split = garbled[at] == '\n' || garbled[at] == '\r';

      ok = !first.code && *first.error &&
           (first.error_line - line <= split || strstr(first.error, "label"));
      for (const char *c = first.error; *c; c++)
         ok &= !iscntrl((unsigned char)*c);
      if (!ok)
         printf("# line %u changed, but line %u has: %s\n", line, first.error_line, first.error);
   }

   free(first.code);
   free(second.code);
   free(clean);
   free(garbled);
   return ok;
}

int
main(void)
{
   fuzz("the disassembler and the model refuse the same words", 200000, reserved_as_on_the_gpu);
   fuzz("case, blanks and line ends make no difference", 1000, typing_makes_no_difference);
   fuzz("a garbled line is named, or still assembles", 5000, garbling_is_located);
   return test_status();
}
