/* SPDX-License-Identifier: MIT */
/* tessera-dis: the disassembler's command. */

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "input.h"
#include "tsr_disasm.h"

static const char usage[] =
   "Usage: tessera-dis FILE\n"
   "\n"
   "Prints a shader's machine code as tessera-as reads it. FILE may be -.\n";

int
main(int argc, char **argv)
{
   const bool help = argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);

   if (argc != 2 || help) {
      fputs(usage, help ? stdout : stderr);
      return help ? EXIT_SUCCESS : 2;
   }

   size_t size;
   uint64_t *code = read_input(argv[1], &size);
   size_t count = size / sizeof(*code);

   if (size % sizeof(*code))
      errx(EXIT_FAILURE, "%s: %zu bytes are not a whole number of 8-byte instructions", argv[1],
           size);

   /* Zeros pad a shader to a whole line. */
   while (count > 0 && code[count - 1] == 0)
      count--;

   tsr_disassemble(stdout, code, count);
   free(code);
   if (fclose(stdout) != 0)
      err(EXIT_FAILURE, "standard output");
   return EXIT_SUCCESS;
}
