// SPDX-License-Identifier: MIT
/*
 * Checks the model's sampling against OpenGL's formulas in double precision.
 * The reference shares no code with the model: it keeps its own texels, and
 * wraps integer texel coordinates as the specification does.
 */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tb.h"
#include "texture.h"

#define THREADS  TSR_WARP_THREADS
#define IMAGE    0x1000
#define LAYERS   2
#define CAPACITY (1 << 16) /* texels in a level */

/*
 * What fixed point may move. Along an axis, in texels: rounding the weight,
 * truncating the coordinate, and leaving its three low bits times the size's
 * eight out of the product. That is under 1/256 in all.
 */
#define POSITION_ERROR(size) (0.5 / 256 + ((size) + 7 * 255) * 0x1p-21)
#define LOD_ERROR            (1.0 / 256)

static struct tsr_texture texture;
static float texels[LAYERS][TSR_MAX_TEXTURE_LEVELS][CAPACITY][4];

static double
uniform(double low, double high)
{
   return low + (high - low) * tb_random() * 0x1p-32;
}

static int
size_at(unsigned max, unsigned level)
{
   return (int)fmax(1, floor(ldexp(max + 1, -(int)level)));
}

/* Stores the texture, with `texel` giving each one's bits. */
static void
upload(uint32_t (*texel)(unsigned level, unsigned x))
{
   static const struct {
      unsigned bytes, bits[4];
   } formats[] = {
      [TSR_TEXEL_FORMAT_8] = {1, {8}},         [TSR_TEXEL_FORMAT_88] = {2, {8, 8}},
      [TSR_TEXEL_FORMAT_565] = {2, {5, 6, 5}}, [TSR_TEXEL_FORMAT_8888] = {4, {8, 8, 8, 8}},
      [TSR_TEXEL_FORMAT_Z24] = {4, {24}},
   };
   unsigned bytes = formats[texture.format].bytes;
   unsigned side = texture.layout == TSR_LAYOUT_BLOCK ? 4 : 1;
   struct tsr_texture_level level = {.address = IMAGE};

   texture.layer_stride = (4 << 20) / 128;
   tsr_texture_pack(tb_model_memory, &texture);

   for (size_t l = 0; l <= texture.last_level; l++) {
      unsigned width = size_at(texture.max_x, l), height = size_at(texture.max_y, l);

      level.stride = ((width + 3) / 4 * 4 * side * bytes + 63) & -64;
      tsr_texture_level_pack(tb_model_memory + TSR_TEXTURE_BYTES + l * TSR_TEXTURE_LEVEL_BYTES,
                             &level);

      for (unsigned i = 0; i < LAYERS * width * height; i++) {
         unsigned x = i % width, y = i / width % height, layer = i / width / height;
         unsigned within = (x / side * side + y % side) * side + x % side;
         uint32_t at = level.address + (layer << 22) + y / side * level.stride + within * bytes;
         uint32_t bits = texel(l, x);

         memcpy(&tb_model_memory[at], &bits, bytes);
         for (unsigned c = 0; c < 4; c++) {
            uint32_t max = (1u << formats[texture.format].bits[c]) - 1;

            texels[layer][l][y * width + x][c] =
               max ? (float)(bits & max) / (float)max : (float)(c == 3);
            bits >>= formats[texture.format].bits[c];
         }
      }
      level.address += (height + side - 1) / side * level.stride;
   }
}

static int
wrap_texel(int i, int size, enum tsr_wrap wrap)
{
   int period = wrap == TSR_WRAP_MIRROR ? 2 * size : size;

   if (wrap == TSR_WRAP_CLAMP_TO_EDGE)
      return i < 0 ? 0 : i >= size ? size - 1 : i;
   i = (i % period + period) % period;
   return i < size ? i : period - 1 - i;
}

struct point {
   double s, t, lod;
   unsigned layer, channel;
};

/*
 * The value to probe next for an extreme of a function that is linear between
 * integers: an end of the range allowed, or the integer within it.
 */
static double
probe(double centre, double error, int which)
{
   return which < 2 ? centre + (2 * which - 1) * error
                    : fmin(fmax(round(centre), centre - error), centre + error);
}

/* A `side` of 0 gives the exact value; -1 and 1, the least and greatest that are allowed. */
static double
sample_level(const struct point *p, unsigned level, bool linear, int side)
{
   int width = size_at(texture.max_x, level), height = size_at(texture.max_y, level);
   double extreme = 0;

   for (int n = 0; n < (side ? 9 : 1); n++) {
      double u = probe(p->s * width - 0.5 * linear, side ? POSITION_ERROR(width) : 0, n % 3);
      double v = probe(p->t * height - 0.5 * linear, side ? POSITION_ERROR(height) : 0, n / 3);
      double a = linear ? u - floor(u) : 0, b = linear ? v - floor(v) : 0, sum = 0;

      for (int i = 0; i < 4; i++) {
         int x = wrap_texel((int)floor(u) + i % 2, width, texture.wrap_s);
         int y = wrap_texel((int)floor(v) + i / 2, height, texture.wrap_t);

         sum += (i % 2 ? a : 1 - a) * (i / 2 ? b : 1 - b) *
                texels[p->layer][level][y * width + x][p->channel];
      }
      if (!n || side * (sum - extreme) > 0)
         extreme = sum;
   }
   return extreme;
}

static double
reference(const struct point *p, int side)
{
   double lod = fmin(fmax(p->lod, texture.min_lod / 256.0), texture.max_lod / 256.0);

   if (lod <= 0)
      return sample_level(p, 0, texture.mag_linear, side);

   lod = texture.mip_filter == TSR_MIP_FILTER_NONE ? 0 : fmin(lod, texture.last_level);
   if (texture.mip_filter == TSR_MIP_FILTER_NEAREST)
      lod = ceil(lod + 0.5) - 1;
   return sample_level(p, floor(lod), texture.min_linear, side) * (1 - (lod - floor(lod))) +
          sample_level(p, ceil(lod), texture.min_linear, side) * (lod - floor(lod));
}

/* Samples with the first quad, and gives thread 0's result. */
static void
model(const float s[THREADS], const float t[THREADS], uint32_t param, bool explicit_lod,
      float rgba[4])
{
   uint32_t a[THREADS], b[THREADS], c[THREADS] = {param}, result[4][THREADS];
   struct tsr_model_sample sample = {0, explicit_lod, 1, a, b, c};

   memcpy(a, s, sizeof(a));
   memcpy(b, t, sizeof(b));
   tsr_model_sample(&tb_model_mem, &sample, result);
   for (unsigned i = 0; i < 4; i++)
      memcpy(&rgba[i], &result[i][0], sizeof(float));
}

static void
random_quad(float coords[THREADS], unsigned size, double step)
{
   double origin = uniform(-2.5, 3.5), dx = uniform(-step, step), dy = uniform(-step, step);

   for (int i = 0; i < 4; i++)
      coords[i] = (float)(origin + ((i & 1) * dx + (i >> 1) * dy) / size);
}

static double
exact_lod(const float *s, const float *t)
{
   double ds = fmax(fabs((double)s[3] - s[2]), fabs((double)s[2] - s[0]));
   double dt = fmax(fabs((double)t[3] - t[2]), fabs((double)t[2] - t[0]));

   return log2(fmax(ds * (texture.max_x + 1), dt * (texture.max_y + 1)));
}

static uint32_t
noise(unsigned level, unsigned x)
{
   (void)level, (void)x;
   return tb_random();
}

static uint32_t
by_level(unsigned level, unsigned x)
{
   (void)x;
   return level << 20;
}

static uint32_t
by_column(unsigned level, unsigned x)
{
   (void)level;
   return x * 0x01010101;
}

static void
random_texture(void)
{
   unsigned width = 1 + (tb_below(2048) >> tb_below(12));
   unsigned height = 1 + (tb_below(fmin(2048, (double)CAPACITY / width)) >> tb_below(8));
   bool tall = tb_below(2);

   texture = (struct tsr_texture){
      .format = tb_below(TSR_TEXEL_FORMAT_Z24 + 1),
      .layout = tb_below(2),
      .mag_linear = tb_below(2),
      .min_linear = tb_below(2),
      .mip_filter = tb_below(3),
      .wrap_s = tb_below(3),
      .wrap_t = tb_below(3),
      .swizzle_r = tb_below(6),
      .swizzle_g = tb_below(6),
      .swizzle_b = tb_below(6),
      .swizzle_a = tb_below(6),
      .last_level = tb_below(TSR_MAX_TEXTURE_LEVELS),
      .max_x = (tall ? height : width) - 1,
      .max_y = (tall ? width : height) - 1,
      .min_lod = tb_below(4) ? 0 : tb_below(512),
      .max_lod = tb_below(4) ? 4095 : 512 + tb_below(1024),
      .lod_bias = tb_below(2) ? 0 : (int)tb_below(512) - 256,
   };
   upload(noise);
}

/* How far a value is outside what the reference gives within the errors allowed. */
static double
excess(struct point p, double lod_error, double value)
{
   double low = INFINITY, high = -INFINITY, lod = p.lod;

   /* The filter changes at 0, so a fourth probe goes just above the third. */
   for (int i = 0; i < (lod_error ? 4 : 3); i++) {
      p.lod = probe(lod, lod_error, i) + (i == 3) * 1e-9;
      low = fmin(low, reference(&p, -1));
      high = fmax(high, reference(&p, 1));
   }
   return fmax(0, fmax(low - value, value - high));
}

static void
check_samples(void)
{
   double worst[2] = {0}, total = 0;
   unsigned count = 0;

   for (unsigned round = 0; round < 400; round++) {
      random_texture();

      for (unsigned n = 0; n < 60; n++) {
         const unsigned swizzle[] = {texture.swizzle_r, texture.swizzle_g, texture.swizzle_b,
                                     texture.swizzle_a};
         float s[THREADS] = {0}, t[THREADS] = {0}, rgba[4];
         double step = exp2(uniform(0, 7));
         int param = tb_below(2) ? 0 : (int)tb_below(2048) - 1024;
         bool explicit_lod = !tb_below(4);

         random_quad(s, texture.max_x + 1, step);
         random_quad(t, texture.max_y + 1, step);

         struct point p = {s[0], t[0], (param + texture.lod_bias) / 256.0,
                           .layer = tb_below(LAYERS)};

         p.lod += explicit_lod ? 0 : exact_lod(s, t);
         model(s, t, p.layer << 16 | (uint16_t)param, explicit_lod, rgba);

         for (unsigned c = 0; c < 4; c++) {
            double *most = &worst[texture.format == TSR_TEXEL_FORMAT_565];

            p.channel = swizzle[c];
            if (p.channel >= TSR_SWIZZLE_ZERO) {
               *most = fmax(*most, rgba[c] != (float)(p.channel == TSR_SWIZZLE_ONE));
               continue;
            }
            *most = fmax(*most, excess(p, explicit_lod ? 0 : LOD_ERROR, rgba[c]));
            total += fabs(rgba[c] - reference(&p, 0));
            count++;
         }
      }
   }

   printf("# in 255ths: mean error %.3f; worst beyond the allowance %.3f, or %.3f for 565\n",
          255 * total / count, 255 * worst[0], 255 * worst[1]);
   tb_check(255 * worst[0] < 0.02, "samples of noise are within the weights' error");
   tb_check(255 * worst[1] < 0.75, "565 adds only the error of widening to bytes");
}

/* A depth texture whose levels hold their own numbers shows the level of detail. */
static void
check_lod(void)
{
   double worst = 0;
   bool exact = true;

   for (unsigned round = 0; round < 400; round++) {
      unsigned width = 1 + (tb_below(2048) >> tb_below(8));
      float s[THREADS] = {0}, t[THREADS] = {0}, rgba[4];

      texture = (struct tsr_texture){
         .format = TSR_TEXEL_FORMAT_Z24,
         .mip_filter = TSR_MIP_FILTER_LINEAR,
         .last_level = 11,
         .max_x = width - 1,
         .max_y = tb_below(8),
         .max_lod = 4095,
      };
      upload(by_level);

      for (unsigned n = 0; n < 200; n++) {
         double step = exp2(uniform(0, 8));

         random_quad(s, width, step);
         random_quad(t, texture.max_y + 1, step);
         model(s, t, 0, false, rgba);
         worst = fmax(worst, fabs(16 * rgba[0] - fmax(exact_lod(s, t), 0)));
      }

      memset(t, 0, sizeof(t));
      for (unsigned i = 0; i < 4; i++)
         s[i] = ((float)(width >> 1) + (float)(i % 2) + 0.5f) / (float)width;
      model(s, t, 0, false, rgba);
      exact &= rgba[0] == 0;
   }

   printf("# the worst level of detail is off by %.5f\n", worst);
   tb_check(worst <= LOD_ERROR, "the level of detail is within 1/256");
   tb_check(exact, "a 1:1 mapping magnifies");
}

static void
check_bytes(void)
{
   static const unsigned widths[] = {256, 800, 1366, 1920, 2047, 2048};
   float s[THREADS] = {0}, t[THREADS] = {0}, rgba[4];
   bool ok = true;

   for (unsigned i = 0; i < 2 * sizeof(widths) / sizeof(widths[0]); i++) {
      unsigned width = widths[i / 2];

      texture = (struct tsr_texture){.mag_linear = i % 2, .max_x = width - 1};
      upload(by_column);
      for (unsigned x = 0; x < width; x++) {
         s[0] = ((float)x + 0.5f) / (float)width;
         model(s, t, 0, true, rgba);
         ok &= fabs(rgba[0] - x % 256 / 255.0) <= (x % 256 % 255 ? 0x1p-17 : 0);
      }
   }
   tb_check(ok, "a texel's centre gives its byte to 16 bits, and 0 and 1 exactly");
}

static void
check_depth(void)
{
   float s[THREADS] = {0}, t[THREADS] = {0}, rgba[4];
   double nearest = 0, filtered = 0;

   texture = (struct tsr_texture){
      .format = TSR_TEXEL_FORMAT_Z24,
      .min_linear = true,
      .mip_filter = TSR_MIP_FILTER_LINEAR,
      .last_level = 1,
      .max_x = 63,
      .max_y = 63,
      .max_lod = 4095,
   };
   upload(noise);

   /* These coordinates give both levels exact weights. */
   for (unsigned n = 0; n < 20000; n++) {
      unsigned lod = n % 2 ? tb_below(256) : 0;

      s[0] = (float)tb_below(1 << 13) * 0x1p-13f;
      t[0] = (float)tb_below(1 << 13) * 0x1p-13f;
      model(s, t, lod, true, rgba);

      double *worst = lod ? &filtered : &nearest;
      struct point p = {.s = s[0], .t = t[0], .lod = lod / 256.0};

      *worst = fmax(*worst, fabs(rgba[0] - reference(&p, 0)));
   }
   tb_check(nearest <= 0x1p-25, "an unfiltered depth keeps 24 bits");
   tb_check(filtered < 0x1p-16, "a filtered depth keeps 16 bits");
}

int
main(void)
{
   check_samples();
   check_lod();
   check_bytes();
   check_depth();
   tb_check(!tb_model_mem.fault, "nothing faulted");
   return tb_status();
}
