/* SPDX-License-Identifier: MIT */

#include "source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "input.h"

static _Noreturn void
fail(int status, const char *path, unsigned line, const char *cause)
{
   fprintf(stderr, "%s:%u: %s\n", path, line, cause);
   exit(status);
}

static unsigned
count_lines(const char *text)
{
   unsigned lines = 1;

   for (; *text; text++)
      lines += *text == '\n' || (*text == '\r' && text[1] != '\n');
   return lines;
}

struct tsr_assembly
assemble_file(const char *path, enum tsr_asm_waits waits, bool partial, int status)
{
   struct tsr_assembly assembly;
   size_t size;
   char *text = read_input(path, &size, status);

   if (strlen(text) != size)
      fail(status, path, count_lines(text), "a zero byte; this is not ASCII or UTF-8 text");
   if (!tsr_assemble(text, waits, &assembly))
      fail(status, path, assembly.error_line, assembly.error);
   if (!partial && assembly.open_line)
      fail(status, path, assembly.open_line,
           "from here the program runs past its last instruction");

   free(text);
   return assembly;
}
