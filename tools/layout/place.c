/* SPDX-License-Identifier: MIT */
/* tessera-place: the placer's command. */

#include "place.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "../replay/tsr_arguments.h"

static const char usage[] =
   "Usage: tessera-place DESIGN SEED\n"
   "\n"
   "Places a design that nextpnr_hook.py wrote, and prints each group's x, y and slot.\n"
   "\n"
   "The exit status is 1 if the design is bad or does not fit, and 2 for a bad command line.\n";

int
main(int argc, char **argv)
{
   static struct design design;
   static struct slots slots;

   tsr_answer_help(argc, argv, usage);
   if (argc - optind != 2)
      errx(TSR_EXIT_INPUT, "give a design and a seed; try --help");

   const uint64_t seed = tsr_parse_number(argv[optind + 1], UINT64_MAX, "the seed");

   design_read(&design, argv[optind]);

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
