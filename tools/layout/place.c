/* SPDX-License-Identifier: MIT */
/* tessera-place: the placer's command. */

#include "place.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
   "Usage: tessera-place DESIGN SEED\n"
   "\n"
   "Places a design that nextpnr_hook.py wrote, and prints each group's x, y and slot.\n";

int
main(int argc, char **argv)
{
   static struct design design;
   static struct slots slots;

   if (argc != 3) {
      fputs(usage, stderr);
      return 2;
   }

   design_read(&design, argv[1]);

   uint64_t seed = strtoull(argv[2], NULL, 0);
   struct point *points = NEW(struct point, design.group_count);
   float *room = NEW(float, design.group_count);

   spread(&design, seed, points, room);
   slots_init(&slots, &design, room);
   legalise(&slots, points);
   anneal(&slots, seed);

   for (int g = 0; g < design.group_count; g++)
      printf("%d %d %d\n", design.groups[g].x, design.groups[g].y, design.groups[g].z);
   free(points);
   free(room);
   return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
