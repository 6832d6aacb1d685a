// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Depth, stencil and blending, as tsr_tile_test.sv and tsr_tile_blend.sv do
 * them. The gateware's headers explain the arithmetic.
 */

#include "tile_pixel.h"

#define DEPTH_MASK 0xffffffu

static inline bool
compare(enum tsr_compare func, uint32_t value, uint32_t stored)
{
   return func >> ((value >= stored) + (value > stored)) & 1;
}

static uint8_t
stencil_op(enum tsr_stencil_op op, uint8_t value, uint8_t reference)
{
   switch (op) {
   case TSR_STENCIL_OP_ZERO:
      return 0;
   case TSR_STENCIL_OP_REPLACE:
      return reference;
   case TSR_STENCIL_OP_INCR:
      return value + (value != 255);
   case TSR_STENCIL_OP_DECR:
      return value - (value != 0);
   case TSR_STENCIL_OP_INCR_WRAP:
      return value + 1;
   case TSR_STENCIL_OP_DECR_WRAP:
      return value - 1;
   case TSR_STENCIL_OP_INVERT:
      return ~value;
   default:
      return value;
   }
}

/* Returns the pixels that pass the stencil test. */
static unsigned
test_stencil(const struct tsr_stencil *face, unsigned mask, unsigned depth_pass, uint32_t stored[4],
             bool *written)
{
   unsigned pass = 0;

   for (unsigned i = 0; i < 4; i++) {
      uint8_t value = stored[i] >> 24;
      enum tsr_stencil_op op = face->fail;

      if (!(mask >> i & 1))
         continue;

      if (compare(face->func, face->reference & face->test_mask, value & face->test_mask)) {
         op = depth_pass >> i & 1 ? face->pass : face->depth_fail;
         pass |= 1u << i;
      }
      if (op != TSR_STENCIL_OP_KEEP && face->write_mask) {
         stored[i] ^= ((stencil_op(op, value, face->reference) ^ value) & face->write_mask) << 24;
         *written = true;
      }
   }
   return pass;
}

unsigned
tsr_model_test_quad(const struct tsr_zs_state *state, bool back, unsigned mask, const uint32_t z[4],
                    uint32_t stored[4], bool *written)
{
   const struct tsr_stencil *face = back ? &state->back : &state->front;
   unsigned pass = 0;

   for (unsigned i = 0; i < 4; i++)
      pass |= compare(state->depth_func, z[i] & DEPTH_MASK, stored[i] & DEPTH_MASK) << i;

   if (face->func != TSR_COMPARE_ALWAYS || face->write_mask)
      mask = test_stencil(face, mask, pass, stored, written);
   pass &= mask;

   if (state->depth_write && pass) {
      for (unsigned i = 0; i < 4; i++)
         stored[i] ^= (stored[i] ^ z[i]) & (pass >> i & 1 ? DEPTH_MASK : 0);
      *written = true;
   }
   return pass;
}

/* A factor for each of a pixel's four bytes. */
static inline uint32_t
factors(enum tsr_blend_factor factor, bool invert, uint32_t src, uint32_t dst, uint32_t constant)
{
   uint32_t saturate = src >> 24 < ~dst >> 24 ? src >> 24 : ~dst >> 24;
   const uint32_t values[] = {
      [TSR_BLEND_FACTOR_ZERO] = 0,
      [TSR_BLEND_FACTOR_SRC] = src,
      [TSR_BLEND_FACTOR_SRC_ALPHA] = (src >> 24) * 0x01010101,
      [TSR_BLEND_FACTOR_DST] = dst,
      [TSR_BLEND_FACTOR_DST_ALPHA] = (dst >> 24) * 0x01010101,
      [TSR_BLEND_FACTOR_CONSTANT] = constant,
      [TSR_BLEND_FACTOR_CONSTANT_ALPHA] = (constant >> 24) * 0x01010101,
      [TSR_BLEND_FACTOR_ALPHA_SATURATE] = saturate * 0x010101 | 0xff000000,
   };

   return invert ? ~values[factor] : values[factor];
}

/* value * factor / 255, with 8 fraction bits. */
static inline int32_t
weigh(int32_t value, int32_t factor, bool negate)
{
   int32_t weight = factor * 0x202 + (factor >> 7);

   return value * (negate ? ~weight : weight) >> 9;
}

/* Blends `count` bytes of a pixel, from byte `first`. `flipped` is `src` after the logic operation. */
static inline uint32_t
blend_bytes(const struct tsr_blend_equation *equation, unsigned first, unsigned count, uint32_t src,
            uint32_t flipped, uint32_t dst, uint32_t constant)
{
   uint32_t src_factors = factors(equation->src, equation->src_invert, src, dst, constant);
   uint32_t dst_factors = factors(equation->dst, equation->dst_invert, src, dst, constant);
   enum tsr_blend_func func = equation->func;
   uint32_t result = 0;

   for (unsigned shift = 8 * first; shift < 8 * (first + count); shift += 8) {
      uint8_t s = flipped >> shift, d = dst >> shift;
      int32_t value;

      if (func == TSR_BLEND_FUNC_MIN || func == TSR_BLEND_FUNC_MAX) {
         value = ((uint8_t)(src >> shift) < d) == (func == TSR_BLEND_FUNC_MIN) ? s : d;
      } else {
         value =
            weigh(s, (uint8_t)(src_factors >> shift), func == TSR_BLEND_FUNC_REVERSE_SUBTRACT) +
            weigh(d, (uint8_t)(dst_factors >> shift), func == TSR_BLEND_FUNC_SUBTRACT);
         value = (value + 128) >> 8;
         value = value < 0 ? 0 : value > 255 ? 255 : value;
      }
      result |= (uint32_t)value << shift;
   }
   return result;
}

static inline uint32_t
logic_op(unsigned flip, uint32_t src, uint32_t dst)
{
   uint32_t result = src;

   for (unsigned i = 0; flip >> i; i++) {
      if (flip >> i & 1)
         result ^= (i & 2 ? src : ~src) & (i & 1 ? dst : ~dst);
   }
   return result;
}

static inline bool
is_off(const struct tsr_blend_equation *equation)
{
   return equation->func == TSR_BLEND_FUNC_ADD && equation->src == TSR_BLEND_FACTOR_ZERO &&
          equation->src_invert && equation->dst == TSR_BLEND_FACTOR_ZERO && !equation->dst_invert;
}

void
tsr_model_blend_quad(const struct tsr_blend_state *state, unsigned mask, const uint32_t src[4],
                     uint32_t dst[4])
{
   /* Spreads bit n of the write mask over byte n. */
   uint32_t bytes = (state->write_mask * 0x204081 & 0x01010101) * 0xff;
   bool off = is_off(&state->colour) && is_off(&state->alpha);

   for (unsigned i = 0; i < 4; i++) {
      uint32_t value = logic_op(state->logic_flip, src[i], dst[i]);

      if (!(mask >> i & 1))
         continue;

      if (!off) {
         value = blend_bytes(&state->colour, 0, 3, src[i], value, dst[i], state->constant) |
                 blend_bytes(&state->alpha, 3, 1, src[i], value, dst[i], state->constant);
      }
      dst[i] ^= (dst[i] ^ value) & bytes;
   }
}
