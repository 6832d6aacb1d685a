/* SPDX-License-Identifier: MIT */

#include "wiring.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SMOOTHING_PASSES 4

struct outsider {
   struct point at;
   float distance;
   int pin;
};

/* Prim's algorithm. */
static void
span(const struct design *design, const struct net *net, const struct point *cells,
     struct outsider *outside, int *parents)
{
   int left = net->count - 1, joined = net->first;

   for (int i = 0; i < left; i++) {
      int pin = net->first + 1 + i;

      outside[i] = (struct outsider){cells[design->pins[pin].cell], FLT_MAX, pin};
   }
   parents[joined] = joined;

   while (left) {
      struct point at = cells[design->pins[joined].cell];
      int nearest = 0;

      for (int i = 0; i < left; i++) {
         float distance = fabsf(outside[i].at.x - at.x) + fabsf(outside[i].at.y - at.y);

         if (distance < outside[i].distance) {
            outside[i].distance = distance;
            parents[outside[i].pin] = joined;
         }
         if (outside[i].distance < outside[nearest].distance)
            nearest = i;
      }
      joined = outside[nearest].pin;
      outside[nearest] = outside[--left];
   }
}

void
wiring_trees(const struct design *design, const struct point *cells, int *parents)
{
   struct outsider *outside = NEW(struct outsider, design->pin_count);

   for (int n = 0; n < design->net_count; n++)
      span(design, &design->nets[n], cells, outside, parents);
   free(outside);
}

static void
smooth(const struct design *design, float *map)
{
   int width = design->width, height = design->height;
   float *old = NEW(float, (size_t)width *height);

   for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
      memcpy(old, map, sizeof(*old) * width * height);
      for (int y = 0; y < height; y++) {
         for (int x = 0; x < width; x++) {
            const float *at = &old[tile_at(design, x, y)];
            float beside = at[x > 0 ? -1 : 0] + at[x < width - 1 ? 1 : 0];
            float across = at[y > 0 ? -width : 0] + at[y < height - 1 ? width : 0];

            map[tile_at(design, x, y)] = (*at + beside + across) / 5;
         }
      }
   }
   free(old);
}

/* Each connection is spread evenly over its box, by marking the box's corners
 * and summing the marks.
 */
static void
demand_along(const struct design *design, const struct point *cells, const int *parents,
             bool vertical, float *map)
{
   int stride = design->width + 1;
   double *marks = NEW(double, (size_t)stride *(design->height + 1));

   for (int p = 0; p < design->pin_count; p++) {
      struct point a = cells[design->pins[p].cell], b = cells[design->pins[parents[p]].cell];
      int x0 = lrintf(fminf(a.x, b.x)), x1 = lrintf(fmaxf(a.x, b.x)) + 1;
      int y0 = lrintf(fminf(a.y, b.y)), y1 = lrintf(fmaxf(a.y, b.y)) + 1;
      double share = fabsf(vertical ? a.y - b.y : a.x - b.x) / (float)((x1 - x0) * (y1 - y0));

      marks[y0 * stride + x0] += share;
      marks[y0 * stride + x1] -= share;
      marks[y1 * stride + x0] -= share;
      marks[y1 * stride + x1] += share;
   }

   for (int y = 0; y < design->height; y++) {
      double row = 0;

      for (int x = 0; x < design->width; x++) {
         row += marks[y * stride + x];
         map[tile_at(design, x, y)] = row + (y ? map[tile_at(design, x, y - 1)] : 0);
      }
   }
   smooth(design, map);
   free(marks);
}

float
wiring_demand(const struct design *design, const struct point *cells, const int *parents,
              float *demand)
{
   int tiles = design->width * design->height;
   float *vertical = NEW(float, tiles);
   double total = 0;

   demand_along(design, cells, parents, false, demand);
   demand_along(design, cells, parents, true, vertical);
   for (int tile = 0; tile < tiles; tile++) {
      total += demand[tile] + vertical[tile];
      demand[tile] = fmaxf(demand[tile], vertical[tile]);
   }
   free(vertical);
   return total;
}

float
wiring_delay(const struct design *design, int pin, float dx, float dy)
{
   float distance = fabsf(dx) + fabsf(dy);

   if (design->pins[pin].direct)
      return 0;
   return 0.25f + 0.2f * fminf(distance, 1) + 0.06f * fminf(distance, 8) + 0.042f * distance;
}
