/* SPDX-License-Identifier: MIT */
/* Solves Poisson's equation by cosine transforms. The grid is small enough to multiply out. */

#include "field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static float *
cosines(int size, bool transposed)
{
   float *matrix = NEW(float, (size_t)size *size);

   for (int k = 0; k < size; k++) {
      for (int i = 0; i < size; i++) {
         matrix[transposed ? i * size + k : k * size + i] =
            sqrt((k ? 2.0 : 1.0) / size) * cos(M_PI * k * (i + 0.5) / size);
      }
   }
   return matrix;
}

void
field_init(struct field *field, int width, int height)
{
   *field = (struct field){
      .width = width,
      .height = height,
      .across = cosines(width, true),
      .across_back = cosines(width, false),
      .down = cosines(height, false),
      .down_back = cosines(height, true),
      .gain = NEW(float, (size_t)width *height),
      .scratch = NEW(float, (size_t)width *height),
   };

   for (int i = 1; i < width * height; i++) {
      int u = i % width, v = i / width;

      field->gain[i] = 1 / (4 - 2 * cos(M_PI * u / width) - 2 * cos(M_PI * v / height));
   }
}

void
field_finish(struct field *field)
{
   free(field->across);
   free(field->across_back);
   free(field->down);
   free(field->down_back);
   free(field->gain);
   free(field->scratch);
}

/* The product is as large as the grid. */
static void
multiply(const struct field *field, float *restrict product, const float *restrict left,
         const float *restrict right, int inner)
{
   int width = field->width;

   memset(product, 0, sizeof(*product) * width * field->height);
   for (int y = 0; y < field->height; y++) {
      for (int i = 0; i < inner; i++) {
         for (int x = 0; x < width; x++)
            product[y * width + x] += left[y * inner + i] * right[i * width + x];
      }
   }
}

void
field_solve(const struct field *field, float *grid)
{
   multiply(field, field->scratch, grid, field->across, field->width);
   multiply(field, grid, field->down, field->scratch, field->height);
   for (int i = 0; i < field->width * field->height; i++)
      grid[i] *= field->gain[i];
   multiply(field, field->scratch, grid, field->across_back, field->width);
   multiply(field, grid, field->down_back, field->scratch, field->height);
}

void
field_add(const struct field *field, float *grid, struct point at, float charge)
{
   int x = at.x, y = at.y;
   float right = at.x - x, lower = charge * (at.y - y), upper = charge - lower;
   float *top = &grid[y * field->width + x], *bottom = top + field->width;

   top[0] += upper * (1 - right);
   top[1] += upper * right;
   bottom[0] += lower * (1 - right);
   bottom[1] += lower * right;
}

struct point
field_slope(const struct field *field, const float *grid, struct point at)
{
   int x = at.x, y = at.y;
   float right = at.x - x, lower = at.y - y;
   const float *top = &grid[y * field->width + x], *bottom = top + field->width;

   return (struct point){
      (top[1] - top[0]) * (1 - lower) + (bottom[1] - bottom[0]) * lower,
      (bottom[0] - top[0]) * (1 - right) + (bottom[1] - top[1]) * right,
   };
}
