// SPDX-License-Identifier: MIT

#include "scene.h"

#include <math.h>
#include <stdlib.h>

#include "tb.h"

#define STATES      0x90000000u
#define RECORDS     0x100000u
#define HEAP        0x800000u
#define STATE_ALIGN 64
#define PIXEL       16
#define ORIGIN      (TSR_GUARD_BAND * PIXEL)

struct scene {
   const struct tsr_model_pass *pass;
   struct tsr_model_binner *binner;
   uint32_t next_record;
   unsigned state, states;
   bool malformed;
};

struct shape {
   struct tsr_vertex v[TSR_MAX_POLYGON_VERTICES];
   unsigned count;
};

static uint32_t
coordinate(int subpixels)
{
   int value = ORIGIN + subpixels;

   return value < 0 ? 0 : value > 0xffff ? 0xffff : value;
}

static struct tsr_vertex
vertex(int x, int y)
{
   return (struct tsr_vertex){coordinate(x), coordinate(y)};
}

static int
within(int radius)
{
   return (int)tb_below(2 * radius + 1) - radius;
}

static float
random_float(float scale)
{
   uint32_t bits = tb_random();
   float value = tsr_bits_float(bits);

   switch (tb_below(8)) {
   case 0:
      return value;
   case 1:
      return ldexpf((float)(int32_t)bits, within(40) - 45);
   case 2:
      return (float)within(1);
   default:
      return scale * (float)(int32_t)bits / 0x1p31f;
   }
}

/* Flipping random bits for as long as it unpacks reaches every valid state. */
static void
make_state(const struct scene *scene, unsigned index, bool plain)
{
   const struct tsr_cmd_target *target = &scene->pass->target;
   uint8_t bytes[TSR_FRAGMENT_STATE_BYTES] = {0};
   struct tsr_fragment_state state;

   for (unsigned i = 0; i < 300; i++) {
      unsigned bit = tb_below(8 * sizeof(bytes));

      bytes[bit / 8] ^= 1 << bit % 8;
      if (!tsr_fragment_state_unpack(bytes, &state))
         bytes[bit / 8] ^= 1 << bit % 8;
   }

   tsr_fragment_state_unpack(bytes, &state);
   state.raster = (struct tsr_raster_state){0, 0, tb_below(2), 2047, 2047};
   if (!plain && tb_below(2)) {
      state.raster.min_x = tb_below(target->max_x / 2 + 1);
      state.raster.min_y = tb_below(target->max_y / 2 + 1);
      state.raster.max_x = (target->max_x / 3 + tb_below(target->max_x + 1)) % 2048;
      state.raster.max_y = (target->max_y / 3 + tb_below(target->max_y + 1)) % 2048;
   }
   tsr_fragment_state_pack(bytes, &state);
   if (scene->malformed && tb_below(3) == 0)
      bytes[tb_below(sizeof(bytes))] ^= 1 << tb_below(8);
   tb_store(STATES + index * STATE_ALIGN, bytes, sizeof(bytes));
}

static uint32_t
tile_of(uint32_t at, unsigned size)
{
   return at < ORIGIN ? 0 : (at - ORIGIN) / PIXEL / size;
}

static struct tsr_tile_bounds
bounds_of(const struct shape *shape)
{
   struct tsr_tile_bounds bounds = {255, 255, 0, 0};

   for (unsigned i = 0; i < shape->count; i++) {
      uint32_t x = tile_of(shape->v[i].x, TSR_TILE_WIDTH);
      uint32_t y = tile_of(shape->v[i].y, TSR_TILE_HEIGHT);

      bounds.x0 = x < bounds.x0 ? x : bounds.x0;
      bounds.y0 = y < bounds.y0 ? y : bounds.y0;
      bounds.x1 = x > bounds.x1 ? x : bounds.x1;
      bounds.y1 = y > bounds.y1 ? y : bounds.y1;
   }
   return bounds;
}

static void
add_shape(struct scene *scene, const struct shape *shape, unsigned units)
{
   const struct tsr_vertex *v = shape->v;
   int64_t area = ((int64_t)v[1].x - v[0].x) * ((int64_t)v[2].y - v[0].y) -
                  ((int64_t)v[2].x - v[0].x) * ((int64_t)v[1].y - v[0].y);
   struct tsr_record record = {
      .v0 = v[0],
      .v1 = v[1],
      .v2 = v[2],
      .v3 = v[3],
      .extra_vertices = shape->count - 3,
      .negative = (area < 0) != (scene->states > 1 && tb_below(30) == 0),
      .back = tb_below(2),
      .state = STATES / STATE_ALIGN + scene->state,
      .z = random_float(1.5f),
      .dzdx = random_float(0.002f),
      .dzdy = random_float(0.002f),
   };
   uint32_t address = scene->next_record, size = units * TSR_RECORD_UNIT, unused;
   uint8_t bytes[TSR_RECORD_BYTES];

   tb_scramble(address, size);
   for (unsigned i = 4; i < shape->count; i++) {
      tsr_vertex_pack(bytes, &v[i]);
      tb_store(address + size - 32 + (i - 4) * TSR_VERTEX_BYTES, bytes, TSR_VERTEX_BYTES);
   }
   if (scene->malformed && tb_below(100) == 0)
      record.extra_vertices = tb_below(16);
   if (scene->malformed && tb_below(200) == 0)
      units = tb_below(4);
   tsr_record_pack(bytes, &record);
   tb_store(address, bytes, sizeof(bytes));
   scene->next_record += size;

   struct tsr_list_entry entry = {.units = units, .address = address / TSR_RECORD_UNIT};
   struct tsr_tile_bounds bounds = bounds_of(shape);
   struct tsr_model_warp warp = {.live = 1};

   tsr_tile_bounds_pack(&warp.a[0], &bounds);
   tsr_list_entry_pack(&warp.b[0], &entry);
   if (tsr_model_binner_reserve(scene->binner, 0, &unused))
      tsr_model_binner_append(scene->binner, &warp);
}

static struct shape
triangle(int x0, int y0, int x1, int y1, int x2, int y2)
{
   return (struct shape){{vertex(x0, y0), vertex(x1, y1), vertex(x2, y2)}, 3};
}

/* A pixel wide, along its minor axis. */
static struct shape
line(int x0, int y0, int x1, int y1)
{
   int dx = abs(x1 - x0) < abs(y1 - y0) ? PIXEL : 0, dy = PIXEL - dx;

   return (struct shape){
      {vertex(x0, y0), vertex(x1, y1), vertex(x1 + dx, y1 + dy), vertex(x0 + dx, y0 + dy)}, 4};
}

static struct shape
random_shape(int width, int height, int largest)
{
   static const int radii[] = {8, 30, 60, 60, 60, 200, 200, 1000, 70000};
   int radius = radii[tb_below(largest)], grid = tb_below(3) ? 1 : PIXEL / 2;
   int x = (int)tb_below(width), y = (int)tb_below(height);
   struct shape shape = {.count = tb_below(4) ? 3 : 3 + tb_below(10)};
   double angle = tb_below(1000), turn = (tb_below(2) ? 6.28 : -6.28) / shape.count;

   if (tb_below(8) == 0)
      return line(x, y, x + within(4 * radius), y + within(4 * radius));

   for (unsigned i = 0; i < shape.count; i++) {
      int dx = shape.count == 3 ? within(radius) : (int)(radius * cos(angle + i * turn));
      int dy = shape.count == 3 ? within(radius) : (int)(radius * sin(angle + i * turn));

      shape.v[i] = vertex((x + dx) / grid * grid, (y + dy) / grid * grid);
      if (i && tb_below(10) == 0)
         shape.v[i].y = shape.v[i - 1].y;
      if (i && tb_below(10) == 0)
         shape.v[i].x = shape.v[i - 1].x;
   }
   return shape;
}

static void
add_random(struct scene *scene, int width, int height)
{
   bool big = width * height > 400 * 400 * PIXEL * PIXEL;
   unsigned longest = tb_below(2) ? 62 : 6, changes = 1 + tb_below(20);
   int largest = big ? 8 : 1 + (int)tb_below(12);

   for (unsigned count = tb_below(largest > 8 ? 60 : 300); count--;) {
      struct shape shape = random_shape(width, height, largest > 9 ? 9 : largest);
      unsigned units = 2 + tb_below(longest);

      if (big && count % 32 == 0)
         shape = line(within(70000), within(70000), (int)tb_below(width), (int)tb_below(height));
      if (tb_below(changes) == 0)
         scene->state = tb_below(scene->states);
      add_shape(scene, &shape, shape.count > 4 && units < 4 ? 4 : units);
   }
}

/* A jittered grid of triangles of 10 pixels each. */
static void
add_mesh(struct scene *scene, unsigned units)
{
   enum {
      CELLS = 32,
      CELL = 72
   };
   int x[CELLS + 1][CELLS + 1], y[CELLS + 1][CELLS + 1];

   for (int j = 0; j <= CELLS; j++) {
      for (int i = 0; i <= CELLS; i++) {
         x[j][i] = (i + 1) * CELL + within(CELL / 4);
         y[j][i] = (j + 1) * CELL + within(CELL / 4);
      }
   }
   for (int j = 0; j < CELLS; j++) {
      for (int i = 0; i < 2 * CELLS; i++) {
         int k = i / 2, far = i % 2;
         struct shape shape = triangle(x[j + far][k + far], y[j + far][k + far], x[j][k + 1],
                                       y[j][k + 1], x[j + 1][k], y[j + 1][k]);

         add_shape(scene, &shape, units);
      }
   }
}

static struct shape
rate_shape(enum scene_kind kind, int size)
{
   int a = (int)tb_below(size), b = (int)tb_below(size);

   if (kind == SCENE_LARGE)
      return triangle(0, a, size, b, a, b < size / 2 ? size : 0);
   if (kind == SCENE_LINES)
      return tb_below(2) ? line(0, a, size, b) : line(a, 0, b, size);

   /* Its box holds the whole target, but it passes by a corner. */
   return triangle(-size - a - 200, size, size, -size - b - 200, -2 * size, -2 * size);
}

struct tsr_model_binner *
scene_make(enum scene_kind kind, struct tsr_model_pass *pass)
{
   *pass = (struct tsr_model_pass){
      .target = {.max_x = 191, .max_y = 191},
      .setup = {.heap = tb_below(4) << 30 | HEAP, .heap_pages = 1024},
   };

   struct scene scene = {.pass = pass, .next_record = RECORDS, .states = 1};

   if (kind == SCENE_RANDOM) {
      unsigned size = tb_below(15) ? 1 + tb_below(200) : TSR_MAX_TARGET_SIZE;

      pass->target.max_x = size - 1 - tb_below(size / 2);
      pass->target.max_y = size - 1 - tb_below(size / 2);
      scene.states = 1 + tb_below(tb_below(2) ? 5 : 24);
      scene.malformed = tb_below(4) == 0;
   }

   scene.binner = tsr_model_binner_create(&tb_model_mem, pass);
   for (unsigned i = 0; i < scene.states; i++)
      make_state(&scene, i, kind != SCENE_RANDOM);

   int width = (int)(pass->target.max_x + 1) * PIXEL,
       height = (int)(pass->target.max_y + 1) * PIXEL;

   if (kind == SCENE_RANDOM) {
      add_random(&scene, width, height);
   } else if (kind == SCENE_SMALL || kind == SCENE_LONG_RECORDS) {
      add_mesh(&scene, kind == SCENE_SMALL ? 4 : 16);
   } else {
      for (unsigned i = 0; i < (kind == SCENE_LARGE ? 12 : 60); i++) {
         struct shape shape = rate_shape(kind, width);

         add_shape(&scene, &shape, 4);
      }
   }
   return scene.binner;
}
