// SPDX-License-Identifier: MIT
/* Cases with random textures, coordinates, addresses and timing. */

#include <math.h>

#include "bench.h"

#define TEXTURES 24
#define THREADS  TSR_WARP_THREADS

static struct {
   uint32_t descriptor;
   struct tsr_texture state;
} textures[TEXTURES];

static float
uniform(float low, float high)
{
   return low + (high - low) * (float)(tb_random() >> 8) * 0x1p-24f;
}

static unsigned
random_size(void)
{
   switch (tb_below(4)) {
   case 0:
      return 1u << tb_below(12);
   case 1:
      return 1 + tb_below(9);
   case 2:
      return 1 + tb_below(100);
   default:
      return 1 + tb_below(TSR_MAX_TEXTURE_SIZE);
   }
}

static enum tsr_swizzle
random_swizzle(enum tsr_swizzle usual)
{
   return tb_below(4) ? usual : tb_below(TSR_SWIZZLE_ONE + 1);
}

/* Layers reach 2 GiB beyond an image, and must stop short of the writable window. */
static void
make_texture(unsigned index, uint32_t descriptor)
{
   struct tsr_texture state = {
      .format = tb_below(TSR_TEXEL_FORMAT_Z24 + 1),
      .layout = tb_below(2),
      .mag_linear = tb_below(3),
      .min_linear = tb_below(3),
      .mip_filter = tb_below(3),
      .wrap_s = tb_below(3),
      .wrap_t = tb_below(3),
      .swizzle_r = random_swizzle(TSR_SWIZZLE_X),
      .swizzle_g = random_swizzle(TSR_SWIZZLE_Y),
      .swizzle_b = random_swizzle(TSR_SWIZZLE_Z),
      .swizzle_a = random_swizzle(TSR_SWIZZLE_W),
      .last_level = tb_below(2) ? TSR_MAX_TEXTURE_LEVELS - 1 : tb_below(TSR_MAX_TEXTURE_LEVELS),
      .max_x = random_size() - 1,
      .max_y = random_size() - 1,
      .min_lod = tb_below(4) ? 0 : tb_below(4096) >> tb_below(4),
      .max_lod = tb_below(4) ? 4095 : tb_below(4096) >> tb_below(4),
      .lod_bias = tb_below(4) ? 0 : (int32_t)tb_random() >> (19 + tb_below(4)),
      .layer_stride = tb_below(1 << 18) >> tb_below(18),
   };

   textures[index].descriptor = descriptor;
   textures[index].state = state;
   bench_texture(descriptor, &state, (0xb0000000 + tb_below(0x60000000)) & -64);
}

static uint16_t
random_mask(void)
{
   unsigned mask = tb_below(2) ? 0xffff : tb_random();

   if (!tb_below(4)) {
      mask &= tb_random();
      mask &= tb_random();
   }
   return mask | 1 << tb_below(THREADS);
}

static float
odd_float(void)
{
   static const float values[] = {0,   -0.0f, 1,       -1,     2,     0.5f,     0x1.fffffep-1f,
                                  NAN, -NAN,  -1e-30f, 1e-40f, 1e30f, INFINITY, -INFINITY};
   float any = tsr_bits_float(tb_random());

   switch (tb_below(3)) {
   case 0:
      return values[tb_below(sizeof(values) / sizeof(values[0]))];
   case 1:
      return ldexpf(uniform(-1, 1), (int)tb_below(70) - 30);
   default:
      return any;
   }
}

static void
random_axis(float *coords, unsigned size, float step)
{
   unsigned kind = tb_below(10);
   float dx = uniform(-step, step) / (float)size, dy = uniform(-step, step) / (float)size;
   float origin = kind < 3 ? (float)tb_below(4) - 1 - 2 * dx : uniform(-0.3f, 1.3f);

   for (unsigned i = 0; i < THREADS; i++) {
      unsigned x = (i & 1) | (i >> 1 & 2), y = (i >> 1 & 1) | (i >> 2 & 2);

      coords[i] = origin + (float)x * dx + (float)y * dy;
      if (kind == 7) /* on the centres and edges of texels */
         coords[i] = roundf(coords[i] * 2 * (float)size) / (2 * (float)size);
      if (kind == 8)
         coords[i] = uniform(-3, 3);
      if (kind == 9 && tb_below(2))
         coords[i] = odd_float();
   }
}

static void
random_sample(unsigned index)
{
   const struct tsr_texture *state = &textures[index].state;
   float s[THREADS], t[THREADS], step = exp2f(uniform(-2, tb_below(2) ? 3 : 12));
   uint32_t param[THREADS];
   unsigned layers = tb_below(4) ? 1 : fmin(65536, 0x1p24 / (state->layer_stride + 1));
   unsigned lod_bits = tb_below(2) ? 0 : 8 + tb_below(9);

   random_axis(s, state->max_x + 1, step);
   random_axis(t, state->max_y + 1, step);
   for (unsigned i = 0; i < THREADS; i++) {
      uint16_t lod = lod_bits ? (int32_t)tb_random() >> (32 - lod_bits) : 0;

      param[i] = tb_below(layers) << 16 | (tb_below(8) ? lod : lod & 0xff80);
   }
   bench_sample(textures[index].descriptor, !tb_below(4), random_mask(), s, t, param);
}

/* Inactive threads point anywhere. */
static void
random_access(bool store, unsigned span)
{
   unsigned offset = tb_below(2) ? tb_below(4096) : 0, stride = tb_below(80), kind = tb_below(8);
   uint32_t base[THREADS], start = tb_below(span);
   uint16_t active = random_mask();

   for (unsigned i = 0; i < THREADS; i++) {
      if (!(active >> i & 1) || (kind == 0 && !store))
         base[i] = tb_random();
      else if (kind == 1 && !store) /* about the end of a page */
         base[i] = (tb_random() | (TSR_PAGE_SIZE - 1)) - tb_below(20);
      else if (kind == 2) /* lines that compete for a few tags */
         base[i] = BENCH_WRITABLE + tb_below(16) * 0x8000 + tb_below(32) * 0x400 + tb_below(16);
      else
         base[i] = BENCH_WRITABLE + (kind == 3 ? tb_below(span) : (start + i * stride) % span);
      base[i] -= offset;
   }

   if (store)
      bench_store(active, base, offset, 1 << tb_below(3));
   else
      bench_load(active, base, offset, 1 + tb_below(4));
}

static void
random_timing(struct bench_round *round)
{
   round->rough_memory = tb_below(3);
   round->gap_percent = tb_below(2) ? 0 : tb_below(60);
   round->stall_percent = tb_below(2) ? 0 : tb_below(90);

   /* Each uses up stamps, so that the tags are swept every few rounds, busy or not. */
   round->flushes = 1 + tb_below(40);
}

static void
build_mix(struct bench_round *round, unsigned sample_percent)
{
   unsigned span = 64 << tb_below(12), in_use = tb_below(3) ? 1 + tb_below(8) : TEXTURES;
   unsigned store_percent = tb_below(60);
   uint32_t table = 0;

   random_timing(round);
   for (unsigned i = 0; i < TEXTURES; i++) {
      if (i % 8 == 0)
         table = BENCH_DESCRIPTORS + i * 0x4000 + tb_below(512) * TSR_TEXTURE_STRIDE;
      make_texture(i, table + i % 8 * TSR_TEXTURE_STRIDE);
   }

   for (unsigned i = 0; i < 100; i++) {
      if (tb_below(100) < sample_percent)
         random_sample(tb_below(in_use));
      else
         random_access(tb_below(100) < store_percent, span);
   }
}

static void
build_samples(struct bench_round *round, unsigned index)
{
   (void)index;
   build_mix(round, 100);
}

static void
build_accesses(struct bench_round *round, unsigned index)
{
   (void)index;
   build_mix(round, 0);
}

static void
build_both(struct bench_round *round, unsigned index)
{
   (void)index;
   build_mix(round, 50);
}

/* One thread's access straight after another's, in a unit that is otherwise idle. */
static void
build_neighbours(struct bench_round *round, unsigned index)
{
   uint32_t base[THREADS];

   round->rough_memory = index % 2;
   for (unsigned n = 0; n < 4; n++) {
      uint16_t active = n % 2 ? 0x0001 : 0x8000;

      for (unsigned i = 0; i < THREADS; i++)
         base[i] = BENCH_WRITABLE + 56 + 4 * tb_below(3);
      if (index / 2 >> n & 1)
         bench_store(active, base, 0, 1 << tb_below(3));
      else
         bench_load(active, base, 0, 4);
   }
}

static void
build_resets(struct bench_round *round, unsigned index)
{
   build_mix(round, 50);
   if (index % 2 == 0)
      round->reset_after = 1 + tb_below(3000);
   else
      round->flushes = 0;
}

/* Flips each bit of a descriptor in turn. */
static void
build_flips(struct bench_round *round, unsigned index)
{
   uint32_t at = bench_physical(BENCH_DESCRIPTORS + index / 8);
   const float origin[THREADS] = {0};
   const uint32_t param[THREADS] = {0};

   (void)round;
   make_texture(0, BENCH_DESCRIPTORS);
   tb_store(at, &(uint8_t){tb_model_memory[at] ^ 1 << index % 8}, 1);
   bench_sample(BENCH_DESCRIPTORS, true, 1, origin, origin, param);
}

const struct bench_case bench_random_cases[] = {
   {"samples match the model", 80, build_samples},
   {"loads see earlier stores and no later ones", 40, build_accesses},
   {"a load and a store on consecutive clocks keep their order", 128, build_neighbours},
   {"samples, loads and stores keep their order", 30, build_both},
   {"a reset at any moment leaves it usable", 12, build_resets},
   {"the same descriptors fault in both", 8 * TSR_TEXTURE_STRIDE, build_flips},
   {0},
};
