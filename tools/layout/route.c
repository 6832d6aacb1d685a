/* SPDX-License-Identifier: MIT */
/* tessera-route: the router's command. */

#include <err.h>

#include "../replay/tsr_arguments.h"
#include "negotiate.h"

static const char usage[] =
   "Usage: tessera-route DESIGN WIRES CHIPDB\n"
   "\n"
   "Routes a design that nextpnr_hook.py wrote, given the name of each pin's wire and\n"
   "nextpnr's database for the device. Prints a line of switches for each net.\n"
   "\n"
   "The exit status is 1 if a file is bad or routing fails, and 2 for a bad command line.\n";

static uint32_t *
read_wires(const struct design *design, const struct chip *chip, const char *path)
{
   uint32_t *wires = NEW(uint32_t, design->pin_count);
   FILE *file = fopen(path, "r");
   char name[128];

   if (!file)
      err(EXIT_FAILURE, "%s", path);

   for (int p = 0; p < design->pin_count; p++) {
      if (fscanf(file, "%127s", name) != 1 || (wires[p] = chip_find_wire(chip, name)) == NO_WIRE)
         errx(EXIT_FAILURE, "%s:%d: expected the name of a wire", path, p + 1);
   }
   fclose(file);
   return wires;
}

int
main(int argc, char **argv)
{
   static struct design design;
   static struct chip chip;

   tsr_answer_help(argc, argv, usage);
   if (argc - optind != 3)
      errx(TSR_EXIT_INPUT, "give a design, its wires and a database; try --help");

   design_read(&design, argv[optind]);
   chip_load(&chip, argv[optind + 2]);

   uint32_t *wires = read_wires(&design, &chip, argv[optind + 1]);
   struct tree *trees = NEW(struct tree, design.net_count);

   if (!negotiate(&design, &chip, wires, trees))
      errx(EXIT_FAILURE, "the design is too congested to route: try another seed");

   int abandoned = 0;

   for (const struct tree *tree = trees; tree < &trees[design.net_count]; tree++) {
      abandoned += tree->count == 0;
      for (int i = 1; i < tree->count; i++) {
         const struct branch *branch = &tree->branches[i];

         chip_print_switch(&chip, tree->branches[branch->parent].wire, branch->wire, stdout);
         putchar(' ');
      }
      putchar('\n');
   }
   fprintf(stderr, "route: %d nets left to nextpnr\n", abandoned);
   return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
