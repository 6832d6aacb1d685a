/* SPDX-License-Identifier: MIT */
/* tessera-dis: the disassembler's command. */

#include <err.h>
#include <stdlib.h>

#include "input.h"
#include "tsr_arguments.h"
#include "tsr_disasm.h"

static const char usage[] =
   "Usage: tessera-dis FILE\n"
   "\n"
   "Prints a shader's machine code as tessera-as reads it. FILE may be -.\n"
   "\n"
   "The exit status is 1 for an error in the file, and 2 for one in the command line.\n";

int
main(int argc, char **argv)
{
   tsr_answer_help(argc, argv, usage);

   const char *path = tsr_only_argument(argc, argv, "file");
   size_t size;
   uint64_t *code = read_input(path, &size, EXIT_FAILURE);
   size_t count = size / sizeof(*code);

   if (size % sizeof(*code)) {
      errx(EXIT_FAILURE, "%s: not machine code, or truncated at byte %zu, in instruction %zu", path,
           size, count);
   }

   /* Zeros pad a shader to a whole line. */
   while (count > 0 && code[count - 1] == 0)
      count--;
   if (!count)
      errx(EXIT_FAILURE, "%s: there are no instructions", path);

   tsr_disassemble(stdout, code, count);
   free(code);
   if (fclose(stdout) != 0)
      err(EXIT_FAILURE, "standard output");
   return EXIT_SUCCESS;
}
