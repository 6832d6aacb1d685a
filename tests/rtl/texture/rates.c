// SPDX-License-Identifier: MIT
/*
 * Cases that measure a rate. Each starts with an empty cache, against memory
 * that answers after 48 clocks with 8 bytes a clock.
 */

#include <stdio.h>

#include "bench.h"

#define THREADS TSR_WARP_THREADS
#define ALL     0xffff
#define IMAGE   0x10000000u

static struct tsr_texture
plain_texture(enum tsr_layout layout, unsigned width, unsigned height)
{
   return (struct tsr_texture){
      .format = TSR_TEXEL_FORMAT_8888,
      .layout = layout,
      .mag_linear = true,
      .min_linear = true,
      .swizzle_g = TSR_SWIZZLE_Y,
      .swizzle_b = TSR_SWIZZLE_Z,
      .swizzle_a = TSR_SWIZZLE_W,
      .max_x = width - 1,
      .max_y = height - 1,
      .max_lod = 4095,
   };
}

static void
expect(struct bench_round *round, unsigned units, double clocks, unsigned max_read_bytes)
{
   round->units = units;
   round->clocks_per_unit = clocks;
   round->max_read_bytes = max_read_bytes;
}

/* Anywhere in the textures of a table, and across their edges. */
static void
sample_at_random(unsigned warps, unsigned textures, unsigned lod)
{
   for (unsigned warp = 0; warp < warps; warp++) {
      float s[THREADS], t[THREADS];
      uint32_t param[THREADS];

      for (unsigned i = 0; i < THREADS; i++) {
         s[i] = (float)tb_below(1 << 16) * 0x1p-15f;
         t[i] = (float)tb_below(1 << 16) * 0x1p-15f;
         param[i] = lod;
      }
      bench_sample(BENCH_DESCRIPTORS + (12 + warp % textures) * TSR_TEXTURE_STRIDE, true, ALL, s, t,
                   param);
   }
}

static void
build_bilinear(struct bench_round *round, unsigned index)
{
   struct tsr_texture texture = plain_texture(index % 2, 32, 32);

   texture.format = index / 2;
   bench_texture(BENCH_DESCRIPTORS + 12 * TSR_TEXTURE_STRIDE, &texture, IMAGE);
   sample_at_random(800, 1, 0);
   snprintf(round->label, sizeof(round->label), "bilinear %s %s",
            tsr_texel_format_name(texture.format), tsr_layout_name(texture.layout));
   expect(round, 800 * THREADS, 1, 4608);
}

static void
build_trilinear(struct bench_round *round, unsigned index)
{
   struct tsr_texture texture = plain_texture(TSR_LAYOUT_BLOCK, 64, 64);

   texture.mip_filter = TSR_MIP_FILTER_LINEAR;
   texture.last_level = 6;
   bench_texture(BENCH_DESCRIPTORS + 12 * TSR_TEXTURE_STRIDE, &texture, IMAGE);
   sample_at_random(800, 1, index ? 0x140 : 0x100);
   snprintf(round->label, sizeof(round->label), "trilinear, %u levels", index + 1);
   expect(round, 800 * THREADS, index + 1, 5632);
}

static void
build_alternating(struct bench_round *round, unsigned index)
{
   struct tsr_texture texture = plain_texture(TSR_LAYOUT_BLOCK, 8, 8);

   (void)index;
   for (unsigned i = 0; i < 8; i++)
      bench_texture(BENCH_DESCRIPTORS + (12 + i) * TSR_TEXTURE_STRIDE, &texture, IMAGE + (i << 20));
   sample_at_random(1600, 8, 0);
   snprintf(round->label, sizeof(round->label), "eight textures in turn");
   expect(round, 1600 * THREADS, 1, 8 * (256 + TSR_TEXTURE_STRIDE));
}

/* A 5x3 convolution of an 800x600 image, over two tiles. */
static void
build_convolution(struct bench_round *round, unsigned index)
{
   struct tsr_texture texture = plain_texture(index, 800, 600);
   const uint32_t param[THREADS] = {0};

   bench_texture(BENCH_DESCRIPTORS, &texture, IMAGE);
   for (unsigned warp = 0; warp < 256; warp++) {
      unsigned left = 320 + warp / 128 * 64 + warp % 16 * 4, top = 96 + warp / 16 % 8 * 4;

      for (unsigned tap = 0; tap < 15; tap++) {
         float s[THREADS], t[THREADS];

         for (unsigned i = 0; i < THREADS; i++) {
            unsigned x = left + (i & 1) + (i >> 1 & 2) + tap % 5 - 2;
            unsigned y = top + (i >> 1 & 1) + (i >> 2 & 2) + tap / 5 - 1;

            s[i] = ((float)x + 0.5f) / 800;
            t[i] = ((float)y + 0.5f) / 600;
         }
         bench_sample(BENCH_DESCRIPTORS, false, ALL, s, t, param);
      }
   }
   snprintf(round->label, sizeof(round->label), "convolution, %s", index ? "block" : "linear");

   /* The lines that the tiles and their aprons touch, and a quarter more. */
   expect(round, 256 * 15 * THREADS, 1, 2 * (index == TSR_LAYOUT_BLOCK ? 18 * 10 : 6 * 34) * 80);
}

static void
build_loads(struct bench_round *round, unsigned index)
{
   (void)index;
   for (unsigned warp = 0; warp < 800; warp++) {
      uint32_t base[THREADS];

      for (unsigned i = 0; i < THREADS; i++)
         base[i] = IMAGE + 4 * tb_below(1020);
      bench_load(ALL, base, 0, 4);
   }
   snprintf(round->label, sizeof(round->label), "four-word loads");
   expect(round, 800 * THREADS, 1, 4096);
}

static void
store_records(unsigned warp, unsigned units)
{
   uint32_t base[THREADS];

   for (unsigned i = 0; i < THREADS; i++)
      base[i] = BENCH_WRITABLE + (warp * THREADS + i) * units * 16;
   for (unsigned unit = 0; unit < units; unit++)
      bench_store(ALL, base, 16 * unit, 4);
}

static void
build_stores(struct bench_round *round, unsigned index)
{
   (void)index;
   for (unsigned warp = 0; warp < 100; warp++)
      store_records(warp, 4);
   snprintf(round->label, sizeof(round->label), "four-word stores");
   expect(round, 400 * THREADS, 3, 0);
}

/*
 * A triangle a thread from three arrays of vec3, which are aligned alike and lie
 * on both sides of the heap. `together` warps take turns at each load.
 */
static void
fetch_triangles(struct bench_round *round, unsigned spacing, unsigned together, bool store)
{
   const uint32_t arrays[] = {IMAGE, IMAGE + spacing, 0xc0000000};
   const unsigned warps = 48, bytes = 3 * 36;

   for (unsigned group = 0; group < warps; group += together) {
      for (unsigned load = 0; load < 9; load++) {
         for (unsigned warp = group; warp < group + together; warp++) {
            uint32_t base[THREADS];

            for (unsigned i = 0; i < THREADS; i++)
               base[i] = arrays[load % 3] + (warp * THREADS + i) * 36;
            bench_load(ALL, base, load / 3 * 12, 3);
         }
      }
      for (unsigned warp = group; warp < group + together && store; warp++)
         store_records(warp, 1);
   }
   snprintf(round->label, sizeof(round->label), "triangles, warps %u at a time%s", together,
            store ? ", with stores" : "");

   /* Memory would be busy for two clocks with each store. */
   expect(round, warps * THREADS, bytes / 8.0 + 2 * store, warps * THREADS * bytes * 21 / 20);
}

static void
build_vertices(struct bench_round *round, unsigned index)
{
   fetch_triangles(round, 0x8000 << index / 2 * 2, 1, index % 2);
}

static void
build_lockstep(struct bench_round *round, unsigned index)
{
   fetch_triangles(round, 0x8000 << index, 2 << index % 3, false);

   /* In lockstep the six loads that hit come in runs too long to overlap with misses. */
   round->clocks_per_unit += 6;
}

const struct bench_case bench_rate_cases[] = {
   {"a bilinear sample a clock", 10, build_bilinear},
   {"a trilinear sample takes a clock for each level", 2, build_trilinear},
   {"eight descriptors stay cached", 1, build_alternating},
   {"a convolution runs at full rate", 2, build_convolution},
   {"a load a clock at any alignment", 1, build_loads},
   {"a four-word store in three clocks", 1, build_stores},
   {"vertices stream at the rate of memory", 6, build_vertices},
   {"arrays aligned alike do not thrash", 6, build_lockstep},
   {0},
};
