// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The rasteriser's arithmetic. Edges and the depth plane are exact integer
 * functions of the pixel, so the order of the walk cannot show: the gateware
 * snakes through a triangle's quads, and this solves for each row's span.
 */

#include "raster.h"

#define SUBPIXELS (1 << TSR_SUBPIXEL_BITS)

/* The plane has 4 integer bits, the 24 of a depth, and 12 more. */
#define DEPTH_BITS       24
#define DEPTH_MAX        ((1 << DEPTH_BITS) - 1)
#define PLANE_GUARD_BITS 12
#define PLANE_BITS       (4 + DEPTH_BITS + PLANE_GUARD_BITS)

/* A pixel is inside where at + x * dx + y * dy is not negative. */
struct edge {
   int64_t at, dx, dy;
};

/* Likewise a function of the pixel, modulo 2^PLANE_BITS. */
struct plane {
   uint64_t at, dx, dy;
};

static int
min(int a, int b)
{
   return a < b ? a : b;
}

static int
max(int a, int b)
{
   return a > b ? a : b;
}

/* From a vertex coordinate to the centre of pixel 0. */
static int
to_origin(uint32_t coordinate)
{
   return TSR_GUARD_BAND * SUBPIXELS + SUBPIXELS / 2 - (int)coordinate;
}

/* Rounds down. Magnitudes below 2^-47 or from 2^17 up, and NaNs, give zero. */
static int64_t
to_fixed(uint32_t bits)
{
   int exponent = (int)(bits >> 23 & 0xff) - 127;
   int shift = exponent - 23 + DEPTH_BITS + PLANE_GUARD_BITS;
   int64_t mantissa = (bits & 0x7fffff) | 0x800000;

   if (exponent < -47 || exponent >= 17)
      return 0;
   if (bits >> 31)
      mantissa = -mantissa;
   return shift < 0 ? mantissa >> -shift : mantissa * (INT64_C(1) << shift);
}

static struct plane
make_plane(const struct tsr_model_polygon *polygon)
{
   uint32_t bits = polygon->z;

   /* Keep a depth far out of range from wrapping back into it. */
   if ((bits >> 23 & 0xff) > 128)
      bits = (bits & 0x807fffff) | 128 << 23;

   int64_t z = to_fixed(bits);
   struct plane plane = {.dx = to_fixed(polygon->dzdx), .dy = to_fixed(polygon->dzdy)};
   uint64_t rise =
      plane.dx * to_origin(polygon->vertices[0].x) + plane.dy * to_origin(polygon->vertices[0].y);

   /* Scale by 2^24 - 1, not 2^24, and add a half to round. */
   z += (1 << (PLANE_GUARD_BITS - 1)) - (z >> DEPTH_BITS);
   plane.at = z + (rise >> TSR_SUBPIXEL_BITS);
   return plane;
}

static uint32_t
depth_at(const struct plane *plane, unsigned x, unsigned y)
{
   uint64_t sum = plane->at + x * plane->dx + y * plane->dy;
   int64_t depth = (int64_t)(sum << (64 - PLANE_BITS)) >> (64 - PLANE_BITS + PLANE_GUARD_BITS);

   return min(max((int)depth, 0), DEPTH_MAX);
}

static struct edge
make_edge(const struct tsr_model_polygon *polygon, struct tsr_vertex from, struct tsr_vertex to)
{
   int sign = polygon->negative ? -1 : 1;
   int64_t a = sign * ((int64_t)from.y - to.y), b = sign * ((int64_t)to.x - from.x);
   bool owns_centres = a > 0 || (a == 0 && (polygon->bottom_edge ? b < 0 : b > 0));

   return (struct edge){
      .at = a * to_origin(from.x) + b * to_origin(from.y) - !owns_centres,
      .dx = a * SUBPIXELS,
      .dy = b * SUBPIXELS,
   };
}

/* The covered pixels of row y of the box, as bits counted from the tile's left. */
static uint64_t
cover_row(const struct edge edges[3], struct tsr_model_box box, int y)
{
   int first = box.x0, last = box.x1;

   if (y < box.y0 || y > box.y1)
      return 0;

   for (const struct edge *edge = edges; edge < edges + 3; edge++) {
      int64_t at = edge->at + y * edge->dy;
      int64_t at_first = at + first * edge->dx, at_last = at + last * edge->dx;

      if (at_first < 0 && at_last < 0)
         return 0;
      if (at_first < 0)
         first = last - (int)(at_last / edge->dx);
      else if (at_last < 0)
         last = first + (int)(at_first / -edge->dx);
   }
   return UINT64_MAX >> (63 - (last - first)) << first % TSR_TILE_WIDTH;
}

/* Cuts a range of pixels to those whose centres lie among three coordinates. */
static void
cut_range(int *first, int *last, uint32_t a, uint32_t b, uint32_t c)
{
   int from_a = -to_origin(a), from_b = -to_origin(b), from_c = -to_origin(c);

   *first = max(*first, (min(from_a, min(from_b, from_c)) + SUBPIXELS - 1) >> TSR_SUBPIXEL_BITS);
   *last = min(*last, max(from_a, max(from_b, from_c)) >> TSR_SUBPIXEL_BITS);
}

static unsigned
walk(struct tsr_model_tile *tile, const struct edge edges[3], const struct plane *plane,
     struct tsr_model_box box, struct tsr_model_quad *quad)
{
   unsigned left = box.x0 - box.x0 % TSR_TILE_WIDTH, quads = 0;

   for (int y = box.y0 & ~1; y <= box.y1; y += 2) {
      uint64_t top = cover_row(edges, box, y), bottom = cover_row(edges, box, y + 1);

      for (uint64_t rest = top | bottom; rest; quads++) {
         unsigned x = __builtin_ctzll(rest) & ~1;

         quad->x = (left + x) / 2;
         quad->y = y / 2;
         quad->mask = (top >> x & 3) | (bottom >> x & 3) << 2;
         for (unsigned i = 0; i < 4; i++)
            quad->z[i] = depth_at(plane, left + x + i % 2, y + i / 2);
         tsr_model_tile_quad(tile, quad);
         rest &= ~(UINT64_C(3) << x);
      }
   }
   return quads;
}

unsigned
tsr_model_rasterise(struct tsr_model_tile *tile, const struct tsr_model_polygon *polygon,
                    struct tsr_model_box window, struct tsr_model_quad *quad)
{
   struct plane plane = make_plane(polygon);
   unsigned quads = 0;

   for (unsigned i = 2; i < polygon->count; i++) {
      struct tsr_vertex a = polygon->vertices[0], b = polygon->vertices[i - 1],
                        c = polygon->vertices[i];
      struct edge edges[3] = {
         make_edge(polygon, a, b),
         make_edge(polygon, b, c),
         make_edge(polygon, c, a),
      };
      struct tsr_model_box box = window;

      cut_range(&box.x0, &box.x1, a.x, b.x, c.x);
      cut_range(&box.y0, &box.y1, a.y, b.y, c.y);
      if (box.x0 <= box.x1)
         quads += walk(tile, edges, &plane, box, quad);
   }
   return quads;
}
