// SPDX-License-Identifier: MIT
/*
 * The model's blending, depth and stencil against OpenGL's definitions, written
 * out here with real numbers and none of the hardware's short cuts.
 */

#include <math.h>
#include <stdio.h>

#include "tb.h"
#include "tile_pixel.h"

#define ROUNDS 200000

/* How far above a tie the blender may still round down, in units of the last place. */
#define TIE_MARGIN (1.0 / 64)

static unsigned
random_byte(void)
{
   static const uint8_t edges[] = {0, 1, 254, 255};

   return tb_below(3) ? tb_below(256) : edges[tb_below(4)];
}

static uint32_t
random_bytes(void)
{
   uint32_t word = 0;

   for (unsigned i = 0; i < 4; i++)
      word = word << 8 | random_byte();
   return word;
}

static unsigned
byte(uint32_t word, unsigned index)
{
   return word >> 8 * index & 255;
}

struct blend_inputs {
   double src[4], dst[4], constant[4];
};

static double
factor(enum tsr_blend_factor which, bool invert, const struct blend_inputs *in, unsigned c)
{
   double value = 0;

   if (which == TSR_BLEND_FACTOR_SRC)
      value = in->src[c];
   else if (which == TSR_BLEND_FACTOR_SRC_ALPHA)
      value = in->src[3];
   else if (which == TSR_BLEND_FACTOR_DST)
      value = in->dst[c];
   else if (which == TSR_BLEND_FACTOR_DST_ALPHA)
      value = in->dst[3];
   else if (which == TSR_BLEND_FACTOR_CONSTANT)
      value = in->constant[c];
   else if (which == TSR_BLEND_FACTOR_CONSTANT_ALPHA)
      value = in->constant[3];
   else if (which == TSR_BLEND_FACTOR_ALPHA_SATURATE)
      value = c == 3 ? 1 : fmin(in->src[3], 1 - in->dst[3]);

   return invert ? 1 - value : value;
}

static double
blend(const struct tsr_blend_equation *equation, const struct blend_inputs *in, unsigned c)
{
   double src = in->src[c] * factor(equation->src, equation->src_invert, in, c);
   double dst = in->dst[c] * factor(equation->dst, equation->dst_invert, in, c);

   switch (equation->func) {
   case TSR_BLEND_FUNC_ADD:
      return fmin(src + dst, 1);
   case TSR_BLEND_FUNC_SUBTRACT:
      return fmax(src - dst, 0);
   case TSR_BLEND_FUNC_REVERSE_SUBTRACT:
      return fmax(dst - src, 0);
   case TSR_BLEND_FUNC_MIN:
      return fmin(in->src[c], in->dst[c]);
   default:
      return fmax(in->src[c], in->dst[c]);
   }
}

static struct tsr_blend_equation
random_equation(void)
{
   struct tsr_blend_equation equation = {.src_invert = true};

   if (tb_below(8)) {
      equation.src = tb_below(8);
      equation.src_invert = tb_below(2);
      equation.dst = tb_below(8);
      equation.dst_invert = tb_below(2);
      equation.func = tb_below(5);
   }
   return equation;
}

/* Factors of 0 and 1 give whole numbers, which are far from a tie and so must be exact. */
static void
test_blending(void)
{
   unsigned wrong = 0, low = 0, total = 0;

   for (unsigned round = 0; round < ROUNDS; round++) {
      struct tsr_blend_state state = {.write_mask = tb_below(2) ? 15 : tb_below(16)};
      uint32_t src[4], old[4], dst[4];
      unsigned mask = tb_below(16);

      state.colour = random_equation();
      state.alpha = random_equation();
      state.constant = random_bytes();
      for (unsigned p = 0; p < 4; p++) {
         src[p] = random_bytes();
         dst[p] = old[p] = random_bytes();
      }

      tsr_model_blend_quad(&state, mask, src, dst);

      for (unsigned p = 0; p < 4; p++) {
         struct blend_inputs in;

         for (unsigned c = 0; c < 4; c++) {
            in.src[c] = byte(src[p], c) / 255.0;
            in.dst[c] = byte(old[p], c) / 255.0;
            in.constant[c] = byte(state.constant, c) / 255.0;
         }
         for (unsigned c = 0; c < 4; c++) {
            double exact = 255 * blend(c == 3 ? &state.alpha : &state.colour, &in, c);
            long got = byte(dst[p], c);

            if (!(mask >> p & state.write_mask >> c & 1)) {
               wrong += got != byte(old[p], c);
               continue;
            }
            total++;
            low += got != lround(exact);
            wrong += got != lround(exact) && got != lround(exact - TIE_MARGIN);
         }
      }
   }

   printf("# %u of %u blended bytes are 1 low\n", low, total);
   tb_check(!wrong, "blending rounds correctly, but for just above a tie");
}

static bool
holds(enum tsr_compare func, unsigned a, unsigned b)
{
   const bool results[] = {
      [TSR_COMPARE_NEVER] = false,   [TSR_COMPARE_LESS] = (a < b),  [TSR_COMPARE_EQUAL] = a == b,
      [TSR_COMPARE_LEQUAL] = a <= b, [TSR_COMPARE_GREATER] = a > b, [TSR_COMPARE_NOTEQUAL] = a != b,
      [TSR_COMPARE_GEQUAL] = a >= b, [TSR_COMPARE_ALWAYS] = true,
   };

   return results[func];
}

static unsigned
operate(enum tsr_stencil_op op, unsigned value, unsigned reference)
{
   const unsigned results[] = {
      [TSR_STENCIL_OP_KEEP] = value,
      [TSR_STENCIL_OP_ZERO] = 0,
      [TSR_STENCIL_OP_REPLACE] = reference,
      [TSR_STENCIL_OP_INCR] = value < 255 ? value + 1 : 255,
      [TSR_STENCIL_OP_DECR] = value > 0 ? value - 1 : 0,
      [TSR_STENCIL_OP_INCR_WRAP] = (value + 1) % 256,
      [TSR_STENCIL_OP_DECR_WRAP] = (value + 255) % 256,
      [TSR_STENCIL_OP_INVERT] = 255 - value,
   };

   return results[op];
}

static bool
test_pixel(const struct tsr_zs_state *state, const struct tsr_stencil *face, uint32_t z,
           uint32_t *pixel)
{
   unsigned stencil = *pixel >> 24, depth = *pixel % (1 << 24);
   enum tsr_stencil_op op = face->pass;
   bool pass = false;

   if (!holds(face->func, face->reference & face->test_mask, stencil & face->test_mask))
      op = face->fail;
   else if (!holds(state->depth_func, z, depth))
      op = face->depth_fail;
   else
      pass = true;

   stencil =
      (stencil & ~face->write_mask) | (operate(op, stencil, face->reference) & face->write_mask);
   *pixel = stencil << 24 | (pass && state->depth_write ? z : depth);
   return pass;
}

static void
random_face(struct tsr_stencil *face)
{
   face->reference = random_byte();
   face->test_mask = random_byte();
   face->write_mask = random_byte();
   face->func = tb_below(8);
   face->fail = tb_below(8);
   face->depth_fail = tb_below(8);
   face->pass = tb_below(8);
}

static void
test_depth_stencil(void)
{
   unsigned wrong = 0;

   for (unsigned round = 0; round < ROUNDS; round++) {
      struct tsr_zs_state state = {.depth_func = tb_below(8)};
      unsigned mask = tb_below(16), back = tb_below(2);
      uint32_t z[4], old[4], stored[4];
      bool written = false;

      state.depth_write = tb_below(2);
      random_face(&state.front);
      random_face(&state.back);
      for (unsigned p = 0; p < 4; p++) {
         stored[p] = old[p] = random_bytes();
         z[p] = (tb_below(2) ? old[p] + tb_below(3) - 1 : tb_random()) % (1 << 24);
      }

      unsigned passed = tsr_model_test_quad(&state, back, mask, z, stored, &written);

      for (unsigned p = 0; p < 4; p++) {
         uint32_t expected = old[p];
         bool pass =
            mask >> p & 1 && test_pixel(&state, back ? &state.back : &state.front, z[p], &expected);

         wrong += pass != (passed >> p & 1) || stored[p] != expected;
         wrong += expected != old[p] && !written;
      }
   }
   tb_check(!wrong, "depth and stencil follow OpenGL");
}

int
main(void)
{
   test_blending();
   test_depth_stencil();
   return tb_status();
}
