// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Texture sampling, in the fixed-point arithmetic of gateware/texture.
 *
 * A coordinate becomes 11.21 fixed point, modulo 2048. The level of detail is
 * the max norm of the quad's differences, worked out in logarithms. Filter
 * weights have 8 bits, and a texel whose weight is zero is never read. Every
 * format is filtered as four bytes, each with a result of 8.9 bits; the three
 * bytes of a depth are then added up again.
 *
 * There are no caches here: they change no result.
 */

#include "texture.h"

#include <math.h>
#include <string.h>

#include "rgb565.h"

#define COORD_BITS 21 /* of fraction */
#define COORD_MASK ((1u << COORD_BITS) - 1)
#define LOG_BITS   10
#define LINE_BYTES 64

typedef int32_t channels __attribute__((vector_size(16)));

struct sampler {
   struct tsr_mem *mem;
   struct tsr_texture desc;
   struct tsr_texture_level levels[TSR_MAX_TEXTURE_LEVELS];
   unsigned texel_shift;

   /* The page of the last texel read. */
   const uint8_t *page;
   uint32_t page_number;
};

/* The one or two texels that a sample covers along an axis. */
struct span {
   unsigned first, second;
   int weight; /* of the second, in 256ths */
};

static uint16_t log2_table[1 << LOG_BITS];

__attribute__((constructor)) static void
fill_log2_table(void)
{
   for (unsigned i = 0; i < 1 << LOG_BITS; i++)
      log2_table[i] = lround(ldexp(log2(1 + ldexp(i, -LOG_BITS)), LOG_BITS));
}

static bool
load_descriptor(struct sampler *sampler, uint32_t address)
{
   const uint8_t *bytes =
      tsr_mem_map(sampler->mem, TSR_CLIENT_TEXTURE, address & -TSR_TEXTURE_STRIDE);

   if (!bytes || !tsr_texture_unpack(bytes, &sampler->desc) ||
       sampler->desc.last_level >= TSR_MAX_TEXTURE_LEVELS)
      return false;

   bytes += TSR_TEXTURE_BYTES;
   for (unsigned i = 0; i <= sampler->desc.last_level; i++, bytes += TSR_TEXTURE_LEVEL_BYTES) {
      struct tsr_texture_level *level = &sampler->levels[i];

      if (!tsr_texture_level_unpack(bytes, level) || (level->address | level->stride) % LINE_BYTES)
         return false;
   }

   switch (sampler->desc.format) {
   case TSR_TEXEL_FORMAT_8:
      sampler->texel_shift = 0;
      break;
   case TSR_TEXEL_FORMAT_88:
   case TSR_TEXEL_FORMAT_565:
      sampler->texel_shift = 1;
      break;
   case TSR_TEXEL_FORMAT_8888:
   case TSR_TEXEL_FORMAT_Z24:
      sampler->texel_shift = 2;
      break;
   }
   return true;
}

/* Truncates. Infinities and NaNs are large multiples of 2048 like any other. */
static inline uint32_t
to_fixed(uint32_t bits)
{
   uint64_t mantissa = (bits & 0x7fffff) | 0x800000;
   unsigned shift = ((bits >> 23) & 0xff) - (127 - COORD_BITS - 1);
   uint32_t magnitude = shift < 56 ? (mantissa << shift) >> 24 : 0;

   return bits >> 31 ? -magnitude : magnitude;
}

/* Brings a float into [0, 1), as a fraction of COORD_BITS. */
static inline uint32_t
fold(uint32_t bits, enum tsr_wrap wrap)
{
   uint32_t fixed = to_fixed(bits);

   if (wrap == TSR_WRAP_MIRROR && (fixed >> COORD_BITS & 1))
      fixed = ~fixed;
   if (wrap == TSR_WRAP_CLAMP_TO_EDGE && bits >= 0x3f800000)
      fixed = bits >> 31 ? 0 : ~0u;
   return fixed & COORD_MASK;
}

/* Has LOG_BITS of fraction. Zero counts as one. */
static int
log2_fixed(uint32_t value)
{
   unsigned top = 31 - __builtin_clz(value | 1);

   return (top << LOG_BITS) + log2_table[((uint64_t)value << LOG_BITS >> top) % (1 << LOG_BITS)];
}

static uint32_t
distance(uint32_t a, uint32_t b)
{
   return (int32_t)(a - b) < 0 ? ~(a - b) : a - b;
}

static int
axis_lod(const uint32_t quad[4], unsigned size)
{
   uint32_t corner = to_fixed(quad[2]);
   uint32_t dy = distance(corner, to_fixed(quad[0])), dx = distance(to_fixed(quad[3]), corner);

   return log2_fixed(dx > dy ? dx : dy) + log2_fixed(size);
}

/* Has 8 bits of fraction. */
static int
quad_lod(const struct tsr_texture *desc, const uint32_t s[4], const uint32_t t[4])
{
   int along_s = axis_lod(s, desc->max_x + 1), along_t = axis_lod(t, desc->max_y + 1);

   return (((along_s > along_t ? along_s : along_t) + 2) >> 2) - (COORD_BITS << 8);
}

static inline struct span
find_span(uint32_t fraction, unsigned size, bool linear, bool repeat)
{
   /* The multiplier takes 18 bits of the fraction; the other three meet the top of the size. */
   int position = (fraction >> 3) * size + ((fraction & 7) * (size >> 8) << 5);

   if (!linear)
      return (struct span){position >> 18, position >> 18, 0};

   position += (1 << 9) - (1 << 17);

   int first = position >> 18, weight = position >> 10 & 0xff;
   bool seam = first < 0 || first == (int)size - 1;

   if (first < 0)
      first = repeat ? size - 1 : 0;
   if (!weight || (seam && !repeat))
      return (struct span){first, first, 0};
   return (struct span){first, seam ? 0 : first + 1, weight};
}

static inline channels
read_texel(struct sampler *sampler, uint32_t base, uint32_t stride, unsigned x, unsigned y)
{
   uint32_t address = base;

   if (sampler->desc.layout == TSR_LAYOUT_BLOCK)
      address += y / 4 * stride + ((x / 4 * 16 + y % 4 * 4 + x % 4) << sampler->texel_shift);
   else
      address += y * stride + (x << sampler->texel_shift);

   if (sampler->mem->census)
      tsr_census_read(sampler->mem->census, address, 1);
   if (address / TSR_PAGE_SIZE != sampler->page_number) {
      const uint8_t *line = tsr_mem_map(sampler->mem, TSR_CLIENT_TEXTURE, address & -LINE_BYTES);

      if (!line)
         return (channels){0};
      sampler->page = line - (address & -LINE_BYTES) % TSR_PAGE_SIZE;
      sampler->page_number = address / TSR_PAGE_SIZE;
   }

   uint32_t word;

   memcpy(&word, sampler->page + (address & -4) % TSR_PAGE_SIZE, sizeof(word));
   word >>= address % 4 * 8;

   if (sampler->desc.format == TSR_TEXEL_FORMAT_565)
      word = tsr_expand_565(word);
   return (channels){word & 0xff, word >> 8 & 0xff, word >> 16 & 0xff, word >> 24};
}

/* Gains 8 bits of fraction. */
static inline channels
lerp(channels a, channels b, int weight)
{
   return (a << 8) + (b - a) * weight;
}

static inline unsigned
level_size(unsigned max, unsigned level)
{
   unsigned size = (max + 1) >> level;

   return size ? size : 1;
}

/* One pass through the filter. */
static channels
filter_level(struct sampler *sampler, unsigned level, uint32_t s, uint32_t t, unsigned layer,
             bool linear)
{
   const struct tsr_texture *desc = &sampler->desc;
   uint32_t base = sampler->levels[level].address + layer * desc->layer_stride * 128;
   uint32_t stride = sampler->levels[level].stride;
   struct span x =
      find_span(s, level_size(desc->max_x, level), linear, desc->wrap_s == TSR_WRAP_REPEAT);
   struct span y =
      find_span(t, level_size(desc->max_y, level), linear, desc->wrap_t == TSR_WRAP_REPEAT);
   channels corner = read_texel(sampler, base, stride, x.first, y.first);

   sampler->mem->counters[TSR_COUNTER_SAMPLES]++;
   if (sampler->mem->census)
      sampler->mem->census->totals.samples += sampler->mem->census->sample_share;
   if (!x.weight && !y.weight)
      return corner << 9;

   channels top = lerp(corner, read_texel(sampler, base, stride, x.second, y.first), x.weight);
   channels left = read_texel(sampler, base, stride, x.first, y.second);
   channels bottom = lerp(left, read_texel(sampler, base, stride, x.second, y.second), x.weight);

   return (lerp(top, bottom, y.weight) + 64) >> 7;
}

static channels
filter(struct sampler *sampler, uint32_t s, uint32_t t, unsigned layer, int lod)
{
   const struct tsr_texture *desc = &sampler->desc;
   unsigned level = 0, weight = 0;

   if (lod < (int)desc->min_lod)
      lod = (int)desc->min_lod;
   else if (lod > (int)desc->max_lod)
      lod = (int)desc->max_lod;

   if (desc->mip_filter == TSR_MIP_FILTER_NEAREST) {
      level = (lod + 127) >> 8;
   } else if (desc->mip_filter == TSR_MIP_FILTER_LINEAR) {
      level = lod >> 8;
      weight = lod & 0xff;
   }
   if (level >= desc->last_level) {
      level = desc->last_level;
      weight = 0;
   }

   bool linear = lod ? desc->min_linear : desc->mag_linear;

   s = fold(s, desc->wrap_s);
   t = fold(t, desc->wrap_t);
   if (!weight)
      return filter_level(sampler, level, s, t, layer, linear);

   channels coarse = filter_level(sampler, level + 1, s, t, layer, linear);
   channels fine = filter_level(sampler, level, s, t, layer, linear);

   return (lerp(fine, coarse, (int)weight) + 128) >> 8;
}

/* Gives the floats that the swizzles x to w stand for. */
static inline void
to_floats(enum tsr_texel_format format, channels filtered, float values[4])
{
   unsigned count = 1;

   if (format == TSR_TEXEL_FORMAT_Z24) {
      int32_t z = (filtered[2] << 7) + (filtered[1] >> 1) + (filtered[0] >> 9);

      values[0] = (float)(z + (z >> 23)) * 0x1p-24f;
   } else {
      /* Times 256 / 255, so that 255 becomes 1. */
      channels unorm = (filtered >> 1) + (filtered >> 9) + (filtered >> 16);

      for (unsigned c = 0; c < 4; c++)
         values[c] = (float)unorm[c] * 0x1p-16f;
      count = format - TSR_TEXEL_FORMAT_8 + 1;
   }

   for (unsigned c = count; c < 4; c++)
      values[c] = c == TSR_SWIZZLE_W;
}

void
tsr_model_sample(struct tsr_mem *mem, const struct tsr_model_sample *sample,
                 uint32_t result[4][TSR_WARP_THREADS])
{
   struct sampler sampler;
   const struct tsr_texture *desc = &sampler.desc;

   if (!sample->active)
      return;

   sampler.mem = mem;
   sampler.page = NULL;
   sampler.page_number = UINT32_MAX;
   if (!load_descriptor(&sampler, sample->descriptor)) {
      tsr_mem_fault(mem, TSR_FAULT_TEXTURE);
      return;
   }

   for (unsigned i = 0; mem->observer && mem->observer->sample && i < TSR_WARP_THREADS; i++) {
      if (sample->active >> i & 1)
         mem->observer->sample(mem->observer, sample->descriptor, sample->param[i] >> 16);
   }

   const enum tsr_swizzle swizzle[4] = {desc->swizzle_r, desc->swizzle_g, desc->swizzle_b,
                                        desc->swizzle_a};
   bool lod_matters = desc->min_linear != desc->mag_linear ||
                      (desc->mip_filter != TSR_MIP_FILTER_NONE && desc->last_level);
   float values[TSR_SWIZZLE_ONE + 1] = {[TSR_SWIZZLE_ONE] = 1};

   for (unsigned quad = 0; quad < TSR_WARP_THREADS; quad += 4) {
      int lod = desc->lod_bias;

      if (!(sample->active >> quad & 0xf))
         continue;
      if (lod_matters && !sample->explicit_lod)
         lod += quad_lod(desc, sample->s + quad, sample->t + quad);

      for (unsigned i = quad; i < quad + 4; i++) {
         if (!(sample->active >> i & 1))
            continue;

         uint32_t param = sample->param[i];
         channels filtered =
            filter(&sampler, sample->s[i], sample->t[i], param >> 16, lod + (int16_t)param);

         to_floats(desc->format, filtered, values);
         for (unsigned c = 0; c < 4; c++)
            memcpy(&result[c][i], &values[swizzle[c]], sizeof(float));
      }
   }
}
