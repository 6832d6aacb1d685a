// SPDX-License-Identifier: MIT
/*
 * Usage: frame DRAWS TRIANGLES. Draws a frame of so many draws, each of so many
 * triangles and with its own matrix. Prints the GPU's cycles, the microseconds
 * of this process, which runs the GPU too, and the kilobytes by which it grew.
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "mesh.h"

static long
peak_kilobytes(void)
{
   struct rusage usage;

   getrusage(RUSAGE_SELF, &usage);
   return usage.ru_maxrss;
}

static void
draw_frame(long draws, long triangles)
{
   glClear(GL_COLOR_BUFFER_BIT);
   for (long i = 0; i < draws; i++) {
      move_mesh(i % (WIDTH / 2));
      glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
   }
   glFinish();
}

int
main(int argc, char **argv)
{
   if (argc != 3)
      errx(2, "give the draws and the triangles of each");

   const long draws = strtol(argv[1], NULL, 10), triangles = strtol(argv[2], NULL, 10);

   open_mesh(triangles);
   draw_frame(1, 1);

   const unsigned cycles = counter("busy"), binned = counter("primitives");
   const long kilobytes = peak_kilobytes();
   const clock_t start = clock();

   draw_frame(draws, triangles);

   const clock_t end = clock();

   if (glGetError() || counter("primitives") - binned != draws * triangles)
      errx(1, "not every triangle was drawn");
   printf("%u %ld %ld\n", counter("busy") - cycles, (long)(end - start),
          peak_kilobytes() - kilobytes);
   return 0;
}
