// SPDX-License-Identifier: MIT
/*
 * The rate of set-up and binning, with the geometry program that the compiler
 * makes of a vertex shader that transforms unindexed positions by a matrix. It
 * runs under tessera-sim, and reads the `geometry` counter from that one's table.
 */

#include <err.h>
#include <stdint.h>

#include "mesh.h"
#include "verdict.h"

unsigned failures;

static void
measure(const char *name, bool culled, double peak)
{
   static uint32_t pixels[WIDTH * HEIGHT];
   const unsigned clocks = counter("geometry"), binned = counter("primitives");

   glCullFace(culled ? GL_FRONT : GL_BACK);
   glClear(GL_COLOR_BUFFER_BIT);
   glDrawArrays(GL_TRIANGLES, 0, 3 * TRIANGLES);
   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

   unsigned wrong = counter("primitives") - binned != (culled ? 0 : TRIANGLES);

   for (unsigned i = 0; i < WIDTH * HEIGHT; i++)
      wrong += pixels[i] != (culled ? 0 : INK);
   verdict(name, wrong + !!glGetError(), TRIANGLES, counter("geometry") - clocks, peak,
           "triangles");
}

int
main(void)
{
   open_mesh(TRIANGLES);
   glEnable(GL_CULL_FACE);
   glEnable(GL_BLEND);
   glBlendFunc(GL_ONE, GL_ONE);

   /* The lanes do this work. Their count is in the renderer's name: "Tessera 1 (16 lanes)". */
   const char *count = strchr((const char *)glGetString(GL_RENDERER), '(');
   const double share = count ? strtod(count + 1, NULL) / 16 : 0;

   if (share <= 0)
      errx(2, "the renderer's name gives no lanes");
   measure("triangles-binned", false, share / 16);
   measure("triangles-culled", true, share / 8);
   return failures != 0;
}
