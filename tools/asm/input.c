/* SPDX-License-Identifier: MIT */
/* Reads a command's input, which may be a pipe. */

#include "input.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

void *
read_input(const char *path, size_t *size, int status)
{
   FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
   char *bytes = NULL, buffer[BUFSIZ];

   if (!in)
      err(status, "%s", path);

   FILE *copy = open_memstream(&bytes, size);

   while (copy && !feof(in) && !ferror(in))
      fwrite(buffer, 1, fread(buffer, 1, sizeof(buffer), in), copy);

   if (!copy || ferror(in) || fclose(copy) != 0)
      err(status, "%s", path);

   fclose(in);
   return bytes;
}
