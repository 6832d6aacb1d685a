/* SPDX-License-Identifier: MIT */
/* tessera-as: the assembler's command. */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "source.h"
#include "tsr_arguments.h"

static const char usage[] =
   "Usage: tessera-as [OPTION...] -o OUTPUT SOURCE\n"
   "\n"
   "Assembles a shader. Either file may be -.\n"
   "\n"
   "  -o, --output FILE  the machine code\n"
   "  -k, --keep-waits   do not add the waits that the source leaves out\n"
   "  -p, --partial      accept a program that runs or jumps past its last instruction\n"
   "\n"
   "The exit status is 1 for an error in a file, and 2 for one in the command line.\n";

static void
write_output(const char *path, const struct tsr_assembly *assembly)
{
   FILE *out = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");

   if (!out || fwrite(assembly->code, assembly->size, 1, out) != 1 || fclose(out) != 0)
      err(EXIT_FAILURE, "%s", path);
}

int
main(int argc, char **argv)
{
   static const struct option options[] = {
      {"output", required_argument, NULL, 'o'},
      {"keep-waits", no_argument, NULL, 'k'},
      {"partial", no_argument, NULL, 'p'},
      TSR_LAST_OPTIONS,
   };
   enum tsr_asm_waits waits = TSR_ASM_FILL_WAITS;
   const char *output = NULL;
   bool partial = false;

   for (int option; (option = tsr_next_option(argc, argv, "o:kph", options, usage)) != -1;) {
      if (option == 'o')
         output = optarg;
      else if (option == 'k')
         waits = TSR_ASM_KEEP_WAITS;
      else
         partial = true;
   }

   const char *source = tsr_only_argument(argc, argv, "source");

   if (!output)
      errx(TSR_EXIT_INPUT, "no output file given; try --help");
   tsr_check_output(output, source);

   struct tsr_assembly assembly = assemble_file(source, waits, partial, EXIT_FAILURE);

   write_output(output, &assembly);
   free(assembly.code);
   return EXIT_SUCCESS;
}
