// SPDX-License-Identifier: MIT
/* Usage: read_fst FILE SCOPE SIGNAL. Prints the time and the bits of each of the signal's changes. */

#include <err.h>
#include <gtkwave/fstapi.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void
print_change(void *data, uint64_t time, fstHandle signal, const unsigned char *bits)
{
   (void)data;
   (void)signal;
   printf("%" PRIu64 " %s\n", time, (const char *)bits);
}

int
main(int argc, char **argv)
{
   void *file = argc == 4 ? fstReaderOpen(argv[1]) : NULL;
   const char *scope = "";

   if (!file)
      errx(2, "give an FST file, a scope and a signal");

   for (const struct fstHier *item; (item = fstReaderIterateHier(file));) {
      if (item->htyp == FST_HT_SCOPE)
         scope = fstReaderPushScope(file, item->u.scope.name, NULL);
      else if (item->htyp == FST_HT_UPSCOPE)
         scope = fstReaderPopScope(file) ?: "";
      else if (item->htyp == FST_HT_VAR && !strcmp(scope, argv[2]) &&
               !strcmp(item->u.var.name, argv[3]))
         fstReaderSetFacProcessMask(file, item->u.var.handle);
   }

   fstReaderIterBlocks(file, print_change, NULL, NULL);
   fstReaderClose(file);
   return 0;
}
