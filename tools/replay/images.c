// SPDX-License-Identifier: MIT
/* tessera-images: saves a capture's targets and textures. */

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tsr_arguments.h"
#include "tsr_pictures.h"
#include "tsr_png.h"
#include "tsr_progress.h"

#define MAX_LAYERS 65536

static const char usage[] =
   "Usage: tessera-images [OPTION...] -o FOLDER FILE\n"
   "\n"
   "Runs a capture on the model. Saves as PNG the colour, alpha, depth and stencil that\n"
   "each pass leaves, and each level of each texture that it samples. Prints a table of them.\n"
   "\n"
   "  -o, --output FOLDER  where to; it is made if need be\n"
   "  --frame N, --job N   only that frame's or that job's\n"
   "  --rgba               red is in the first byte of the targets that are never sampled,\n"
   "                       not in the third as on the display\n"
   "  --layers N           save N layers, such as a cube's 6, even if fewer are sampled\n"
   "  --progress           show progress even if standard error is not a terminal\n"
   "\n"
   "The exit status is 1 if a job faults, and 2 for bad input.\n";

static void
save(const struct tsr_picture *picture, void *folder)
{
   char *path;

   if (asprintf(&path, "%s/%s.png", (const char *)folder, picture->name) < 0)
      err(TSR_EXIT_INPUT, NULL);

   tsr_progress_hide();
   tsr_png_save(path, picture->width, picture->height, picture->format, picture->pixels);
   printf("%u\t0x%08x\t%ux%u\t%s\n", picture->frame, picture->address, picture->width,
          picture->height, path);
   free(path);
}

int
main(int argc, char **argv)
{
   static const struct option options[] = {
      {"output", required_argument, NULL, 'o'},
      {"frame", required_argument, NULL, 'f'},
      {"job", required_argument, NULL, 'j'},
      {"rgba", no_argument, NULL, 'r'},
      {"layers", required_argument, NULL, 'l'},
      {"progress", no_argument, NULL, 'P'},
      TSR_LAST_OPTIONS,
   };
   struct tsr_picture_options wanted = {.take = save};
   struct tsr_selection selection = TSR_EVERY_JOB;
   bool progress = false;

   for (int option; (option = tsr_next_option(argc, argv, "o:h", options, usage)) != -1;) {
      if (option == 'o')
         wanted.data = optarg;
      else if (option == 'l')
         wanted.layers = tsr_parse_number(optarg, MAX_LAYERS, "--layers");
      wanted.red_first |= option == 'r';
      progress |= option == 'P';
      tsr_parse_selection(option, optarg, &selection);
   }

   const char *path = tsr_only_argument(argc, argv, "capture");
   struct tsr_capture capture;
   struct tsr_player model;

   if (!wanted.data)
      errx(TSR_EXIT_INPUT, "no output folder given; try --help");
   if (!tsr_capture_load(path, &capture))
      return TSR_EXIT_INPUT;

   /* A selection that matches nothing ends the program here, and leaves no folder. */
   tsr_jobs_count(&capture, selection);
   if (mkdir(wanted.data, 0777) && errno != EEXIST)
      err(TSR_EXIT_INPUT, "cannot make %s", (const char *)wanted.data);

   tsr_player_open(&model, "model");
   tsr_progress_start(tsr_jobs_count(&capture, TSR_EVERY_JOB), progress);
   printf("frame\taddress\tsize\tfile\n");

   const bool ok = tsr_make_pictures(&capture, &model, selection, &wanted);

   tsr_finish_output();
   tsr_player_close(&model);
   tsr_capture_free(&capture);
   return ok ? EXIT_SUCCESS : TSR_EXIT_GPU;
}
