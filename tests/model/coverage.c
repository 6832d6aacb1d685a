// SPDX-License-Identifier: MIT
/*
 * Properties of the model's coverage and depth, over one tile placed anywhere in
 * the largest target. The reference shares no method with it: it counts the
 * crossings of a ray, and works out depth in floating point.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "raster.h"

#define PIXEL     16
#define ORIGIN    (TSR_GUARD_BAND * PIXEL)
#define DEPTH_MAX 0xffffff

#define foreach_pixel(x, y)                                                                        \
   for (int y = 0; y < TSR_TILE_HEIGHT; y++)                                                       \
      for (int x = 0; x < TSR_TILE_WIDTH; x++)

struct tsr_model_tile {
   struct tsr_model_box box;
   unsigned hits[TSR_TILE_HEIGHT][TSR_TILE_WIDTH];
   uint32_t z[TSR_TILE_HEIGHT][TSR_TILE_WIDTH];
};

void
tsr_model_tile_quad(struct tsr_model_tile *tile, const struct tsr_model_quad *quad)
{
   for (unsigned i = 0; i < 4; i++) {
      unsigned x = 2 * quad->x + i % 2 - tile->box.x0, y = 2 * quad->y + i / 2 - tile->box.y0;

      if (!quad->mask || x >= TSR_TILE_WIDTH || y >= TSR_TILE_HEIGHT)
         abort();
      tile->hits[y][x] += quad->mask >> i & 1;
      tile->z[y][x] = quad->z[i];
   }
}

static int
below(int limit)
{
   return (int)(lrand48() % limit);
}

static double
within(double radius)
{
   return radius * (2 * drand48() - 1);
}

static int64_t
centre(int pixel)
{
   return ORIGIN + (int64_t)pixel * PIXEL + PIXEL / 2;
}

static void
place_tile(struct tsr_model_tile *tile)
{
   int x = below(TSR_MAX_TARGET_SIZE) & -TSR_TILE_WIDTH;
   int y = below(TSR_MAX_TARGET_SIZE) & -TSR_TILE_HEIGHT;

   *tile = (struct tsr_model_tile){.box = {x, y, x + TSR_TILE_WIDTH - 1, y + TSR_TILE_HEIGHT - 1}};
}

static int64_t
area(const struct tsr_vertex v[3])
{
   return ((int64_t)v[1].x - v[0].x) * ((int64_t)v[2].y - v[0].y) -
          ((int64_t)v[2].x - v[0].x) * ((int64_t)v[1].y - v[0].y);
}

static void
draw(struct tsr_model_tile *tile, struct tsr_model_polygon *polygon, struct tsr_model_box window)
{
   polygon->negative = area(polygon->vertices) < 0;
   tsr_model_rasterise(tile, polygon, window, &(struct tsr_model_quad){0});
}

/*
 * The fill rule says to sample a hair to the right of the centre, and far less
 * than that below it (or above), so that no sample is on an edge.
 */
static bool
reference(const struct tsr_model_polygon *polygon, int pixel_x, int pixel_y)
{
   const __int128 one = (__int128)1 << 40;
   __int128 x = centre(pixel_x) * one + (1 << 20);
   __int128 y = centre(pixel_y) * one + (polygon->bottom_edge ? -1 : 1);
   bool inside = false;

   for (unsigned i = 0; i < polygon->count; i++) {
      struct tsr_vertex a = polygon->vertices[i], b = polygon->vertices[(i + 1) % polygon->count];
      __int128 ax = a.x * one, ay = a.y * one, bx = b.x * one, by = b.y * one;

      if ((ay < y) != (by < y))
         inside ^= ((x - ax) * (by - ay) < (bx - ax) * (y - ay)) == (ay < by);
   }
   return inside;
}

/* Often on a grid of half pixels, which puts many centres exactly on edges. */
static uint32_t
coordinate(double value, int grid)
{
   return (uint32_t)fmin(fmax(value, 0), 0xffff) / grid * grid;
}

static bool
triangle_matches_reference(void)
{
   struct tsr_model_polygon polygon = {.count = 3, .bottom_edge = below(2)};
   struct tsr_model_tile tile;
   int grid = below(2) ? 1 : PIXEL / 2 << below(4);
   bool ok = true;

   place_tile(&tile);
   for (unsigned i = 0; i < 3; i++) {
      double radius = 8 << below(15);

      polygon.vertices[i].x = coordinate((double)centre(tile.box.x0 + 32) + within(radius), grid);
      polygon.vertices[i].y = coordinate((double)centre(tile.box.y0 + 16) + within(radius), grid);
   }

   struct tsr_model_box window = tile.box;

   if (below(2)) {
      window = (struct tsr_model_box){window.x0 + below(40), window.y0 + below(20),
                                      window.x1 - below(40), window.y1 - below(20)};
   }
   draw(&tile, &polygon, window);

   foreach_pixel (x, y) {
      int px = tile.box.x0 + x, py = tile.box.y0 + y;
      bool visible = px >= window.x0 && px <= window.x1 && py >= window.y0 && py <= window.y1;

      ok &= tile.hits[y][x] == (visible && reference(&polygon, px, py));
   }
   return ok;
}

/* A coordinate on line `index` of a grid around `start`, with the outer lines far away. */
static uint32_t
grid_line(int start, int index, int lines, int pitch, int grid)
{
   if (index == 0 || index == lines - 1)
      return index ? 0xffff : 0;
   return coordinate((double)centre(start) + index * pitch + within(pitch / 8.0), grid);
}

/*
 * The inner cells are convex, so a fan of either winding from any corner fills
 * one. The outer ones reach the ends of the coordinate range.
 */
static bool
mesh_is_watertight(void)
{
   enum {
      LINES = 12
   };
   static const int corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
   struct tsr_vertex points[LINES][LINES];
   struct tsr_model_tile tile;
   int pitch = 64 + below(200), grid = below(2) ? 1 : PIXEL / 2;
   bool bottom_edge = below(2), ok = true;

   place_tile(&tile);
   for (int j = 0; j < LINES; j++) {
      for (int i = 0; i < LINES; i++) {
         points[j][i].x = grid_line(tile.box.x0, i, LINES, pitch, grid);
         points[j][i].y = grid_line(tile.box.y0, j, LINES, pitch, grid);
      }
   }

   for (int cell = 0; cell < (LINES - 1) * (LINES - 1); cell++) {
      struct tsr_model_polygon polygon = {.count = 4, .bottom_edge = bottom_edge};
      int first = below(4), turn = below(2) ? 1 : 3;

      for (int k = 0; k < 4; k++) {
         const int *corner = corners[(first + k * turn) % 4];

         polygon.vertices[k] =
            points[cell / (LINES - 1) + corner[1]][cell % (LINES - 1) + corner[0]];
      }
      draw(&tile, &polygon, tile.box);
   }

   foreach_pixel (x, y)
      ok &= tile.hits[y][x] == 1;
   return ok;
}

/* Covers the whole tile, from a first vertex up to 2048 pixels away. */
static struct tsr_model_polygon
big_polygon(const struct tsr_model_tile *tile)
{
   uint32_t x = coordinate((double)centre(tile->box.x0) - 1 - below(1984 * PIXEL), 1);
   uint32_t y = coordinate((double)centre(tile->box.y0) - 1 - below(1984 * PIXEL), 1);

   return (struct tsr_model_polygon){{{x, y}, {0xffff, y}, {0xffff, 0xffff}, {x, 0xffff}},
                                     .count = 4};
}

static bool
depth_is_accurate(void)
{
   struct tsr_model_tile tile;
   bool ok = true;

   place_tile(&tile);

   struct tsr_model_polygon polygon = big_polygon(&tile);
   double from_x = (double)(centre(tile.box.x0) - polygon.vertices[0].x) / PIXEL;
   double from_y = (double)(centre(tile.box.y0) - polygon.vertices[0].y) / PIXEL;
   float z = (float)(0.5 + within(1)), dzdx = (float)ldexp(within(1), -10 - below(30));
   float dzdy = (float)ldexp(within(1), -10 - below(30));

   /* A steep plane, which comes back into range at the tile's corner. */
   if (below(4) == 0 && from_y > 1) {
      dzdx = (float)ldexp(within(1), below(16) - 10);
      dzdy = (float)(-dzdx * from_x / from_y);
   }
   polygon.z = tsr_float_bits(z), polygon.dzdx = tsr_float_bits(dzdx),
   polygon.dzdy = tsr_float_bits(dzdy);
   draw(&tile, &polygon, tile.box);

   foreach_pixel (x, y) {
      double exact = z + dzdx * (from_x + x) + dzdy * (from_y + y);

      if (fabs(exact) < 7.9)
         ok &= fabs(tile.z[y][x] - fmin(fmax(exact, 0), 1) * DEPTH_MAX) <= 3;
   }
   return ok;
}

/* So that it equals the same depth as a clear value. Useless slopes count as none. */
static bool
flat_depth_is_rounded(void)
{
   static const float depths[] = {0, 1, 0.5f, 0.75f, -1, 2, 17, 1e30f, -1e30f, INFINITY};
   static const float slopes[] = {0, -0.0f, 1e-40f, -1e-20f, 1e10f, -INFINITY, NAN};
   float z = below(2) ? depths[below(10)] : (float)below(4096) / 4096;
   struct tsr_model_tile tile;
   bool ok = true;

   place_tile(&tile);

   struct tsr_model_polygon polygon = big_polygon(&tile);

   polygon.z = tsr_float_bits(z);
   polygon.dzdx = tsr_float_bits(slopes[below(7)]);
   polygon.dzdy = tsr_float_bits(slopes[below(7)]);
   draw(&tile, &polygon, tile.box);

   foreach_pixel (x, y)
      ok &= tile.z[y][x] == lround(fmin(fmax(z, 0), 1) * DEPTH_MAX);
   return ok;
}

static bool
holds(bool (*property)(void), unsigned trials, const char *name)
{
   unsigned trial = 0;

   while (trial < trials && property())
      trial++;
   if (trial < trials)
      printf("# trial %u fails\n", trial);
   printf("%s %s\n", trial == trials ? "ok" : "not ok", name);
   return trial == trials;
}

int
main(void)
{
   const char *seed = getenv("SEED");
   bool ok = true;

   srand48(seed ? strtol(seed, NULL, 0) : 1);
   ok &= holds(triangle_matches_reference, 10000, "triangles cover what the fill rule says");
   ok &= holds(mesh_is_watertight, 2000, "meshes hit every pixel once");
   ok &= holds(depth_is_accurate, 3000, "depth is within 3 units across 2048 pixels");
   ok &= holds(flat_depth_is_rounded, 1000, "a flat depth is rounded to nearest");
   return !ok;
}
