/* SPDX-License-Identifier: MIT */
/* tessera-as: the assembler's command. */

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "input.h"
#include "tsr_asm.h"

static const char usage[] =
   "Usage: tessera-as [--keep-waits] -o OUTPUT SOURCE\n"
   "\n"
   "Assembles a shader. Either file may be -.\n"
   "  -k, --keep-waits   do not add the waits that the source leaves out\n";

static bool
same_file(const char *first, const char *second)
{
   struct stat a, b;

   return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
          a.st_ino == b.st_ino;
}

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
      {"help", no_argument, NULL, 'h'},
      {0},
   };
   enum tsr_asm_waits waits = TSR_ASM_FILL_WAITS;
   const char *output = NULL;
   int option;

   while ((option = getopt_long(argc, argv, "o:kh", options, NULL)) == 'o' || option == 'k') {
      if (option == 'o')
         output = optarg;
      else
         waits = TSR_ASM_KEEP_WAITS;
   }

   if (option != -1 || !output || optind + 1 != argc) {
      fputs(usage, option == 'h' ? stdout : stderr);
      return option == 'h' ? EXIT_SUCCESS : 2;
   }

   const char *source = argv[optind];
   struct tsr_assembly assembly;
   size_t size;
   char *text = read_input(source, &size);

   if (strlen(text) != size)
      errx(EXIT_FAILURE, "%s: this is not ASCII or UTF-8 text", source);
   if (same_file(source, output))
      errx(EXIT_FAILURE, "%s: the output would overwrite the source", output);

   if (tsr_assemble(text, waits, &assembly))
      write_output(output, &assembly);
   else
      fprintf(stderr, "%s:%u: %s\n", source, assembly.error_line, assembly.error);

   free(text);
   free(assembly.code);
   return assembly.error_line ? EXIT_FAILURE : EXIT_SUCCESS;
}
