/* SPDX-License-Identifier: MIT */
/* The expected image, and its comparison with what was drawn. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "harness.h"

/* Snapping moves a vertex by up to 1/32 of a pixel each way, and clipping may again. */
#define EDGE_MARGIN (1.0 / 12)

struct expectation expected[HEIGHT][WIDTH];
unsigned failures;

void
expect_rect(struct rect rect, uint32_t colour)
{
   for_each_pixel (x, y) {
      if (x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height)
         expected[y][x] = (struct expectation){colour, false};
   }
}

/* The determinant of the x, y and w of two vertices and of a point on the screen. */
static double
edge(const float *a, const float *b, double x, double y)
{
   return x * ((double)a[1] * b[3] - (double)a[3] * b[1]) +
          y * ((double)a[3] * b[0] - (double)a[0] * b[3]) + (double)a[0] * b[1] -
          (double)a[1] * b[0];
}

bool
is_covered(const struct vertex *const v[3], double x, double y, double weights[3])
{
   double sum = 0, z = 0, w = 0;

   for (int i = 0; i < 3; i++) {
      weights[i] = edge(v[(i + 1) % 3]->position, v[(i + 2) % 3]->position, 2 * x / WIDTH - 1,
                        2 * y / HEIGHT - 1);
      sum += weights[i];
   }

   for (int i = 0; i < 3; i++) {
      weights[i] /= sum;
      z += weights[i] * v[i]->position[2];
      w += weights[i] * v[i]->position[3];
   }

   return weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 && w > 0 && z >= -w && z <= w;
}

void
expect_triangle(const struct vertex *a, const struct vertex *b, const struct vertex *c)
{
   const struct vertex *const v[] = {a, b, c};

   for_each_pixel (x, y) {
      double weights[3], value[4];
      unsigned corners = 0;

      for (int i = 0; i < 4; i++) {
         corners += is_covered(v, x + 0.5 + (i & 1 ? EDGE_MARGIN : -EDGE_MARGIN),
                               y + 0.5 + (i & 2 ? EDGE_MARGIN : -EDGE_MARGIN), weights);
      }

      if (!is_covered(v, x + 0.5, y + 0.5, weights) && !corners)
         continue;

      for (int i = 0; i < 4; i++)
         value[i] = weights[0] * a->value[i] + weights[1] * b->value[i] + weights[2] * c->value[i];

      expected[y][x].colour = rgba(value[0], value[1], value[2], value[3]);
      expected[y][x].unsure = corners < 4;
   }
}

static bool
is_close(uint32_t a, uint32_t b, unsigned tolerance)
{
   for (unsigned shift = 0; shift < 32; shift += 8) {
      if ((unsigned)abs((int)((a >> shift) & 0xff) - (int)((b >> shift) & 0xff)) > tolerance)
         return false;
   }
   return true;
}

void
check(const char *name, unsigned tolerance)
{
   static uint32_t pixels[HEIGHT][WIDTH];
   unsigned wrong = 0, unsure = 0;

   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

   for_each_pixel (x, y) {
      if (expected[y][x].unsure)
         unsure++;
      else if (!is_close(pixels[y][x], expected[y][x].colour, tolerance) && wrong++ < 3)
         printf("# (%d, %d) is %08x, not %08x\n", x, y, pixels[y][x], expected[y][x].colour);
   }

   const GLenum error = glGetError();
   const bool passed = !wrong && !error && unsure < WIDTH * HEIGHT / 4;

   if (!passed) {
      printf("# %u pixels wrong, %u unsure, GL error 0x%x\n", wrong, unsure, error);
      failures++;
   }

   printf("%s %s # %08lx\n", passed ? "ok" : "not ok", name,
          crc32(0, (const Bytef *)pixels, sizeof(pixels)));
}

void
verify(const char *name, bool passed)
{
   failures += !passed;
   printf("%s %s\n", passed ? "ok" : "not ok", name);
}
