/* SPDX-License-Identifier: MIT */

#include "source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "input.h"
#include "tsr_isa.h"

static _Noreturn void
fail(const char *path, unsigned line, const char *cause)
{
   fprintf(stderr, "%s:%u: %s\n", path, line, cause);
   exit(EXIT_FAILURE);
}

static unsigned
count_lines(const char *text)
{
   unsigned lines = 1;

   for (; *text; text++)
      lines += *text == '\n' || (*text == '\r' && text[1] != '\n');
   return lines;
}

static bool
falls_through(uint64_t word)
{
   struct tsr_isa_instr instr;

   return tsr_isa_decode(word, &instr) && instr.op != TSR_OP_END && instr.op != TSR_OP_JUMP;
}

struct tsr_assembly
assemble_file(const char *path, enum tsr_asm_waits waits, bool partial)
{
   struct tsr_assembly assembly;
   size_t size;
   char *text = read_input(path, &size);

   if (strlen(text) != size)
      fail(path, count_lines(text), "a zero byte; this is not ASCII or UTF-8 text");
   if (!tsr_assemble(text, waits, &assembly))
      fail(path, assembly.error_line, assembly.error);
   if (!partial && falls_through(assembly.code[assembly.count - 1]))
      fail(path, assembly.last_line, "the program stops here without an 'end'");

   free(text);
   return assembly;
}
