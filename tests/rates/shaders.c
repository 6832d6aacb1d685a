// SPDX-License-Identifier: MIT
/*
 * The rates of the lanes, the special functions and the texture filter. Each is
 * a whole dispatch job: only the operations under test count as work, but every
 * clock counts, and every thread's result is checked.
 */

#include <math.h>

#include "rig.h"
#include "verdict.h"

#define CHAINS      4
#define CHAIN_STEPS 64
#define ALU_THREADS (192 * TSR_WARP_THREADS)

#define SFU_CALLS   32
#define SFU_BATCH   8
#define SFU_THREADS (192 * TSR_WARP_THREADS)

#define SAMPLES      32
#define SAMPLE_BATCH 4
#define TEX_THREADS  (128 * TSR_WARP_THREADS)
#define TEXTURE_SIZE 16

static void
from_thread(struct tsr_isa_instr *instr)
{
   with_pair(instr, TSR_SPACE_SPECIAL, TSR_SPECIAL_THREAD);
}

static void
from_uniforms(struct tsr_isa_instr *instr, unsigned pair)
{
   with_pair(instr, TSR_SPACE_UNIFORM, pair);
}

/* r0 becomes the sum of the bits of the chains. */
static void
add_chains(struct program *p)
{
   for (unsigned chain = 1; chain < CHAINS; chain++)
      emit(p, TSR_OP_IADD, 0, 0, chain, 0);
}

static void
alu_verdict(const char *name, unsigned wrong, uint32_t clocks)
{
   verdict(name, wrong, ALU_THREADS * CHAINS * CHAIN_STEPS, clocks, lanes, "lanes");
}

static void
multiply_add(void)
{
   const float terms[CHAINS][2] = {{0.99f, 1.1f}, {1.01f, -0.7f}, {-0.98f, 3.3f}, {1.02f, 0.1f}};
   struct program p = {0};
   unsigned wrong = 0;
   uint32_t clocks;

   for (unsigned chain = 0; chain < CHAINS; chain++)
      from_thread(emit(&p, TSR_OP_U2F, chain, TSR_SRC_LO, 0, 0));
   for (unsigned i = 0; i < CHAINS * CHAIN_STEPS; i++)
      from_uniforms(emit(&p, TSR_OP_FMAD, i % CHAINS, i % CHAINS, TSR_SRC_LO, TSR_SRC_HI),
                    i % CHAINS);
   add_chains(&p);

   const uint32_t *results = dispatch(&p, ALU_THREADS, 1, terms, 2 * CHAINS, 0, &clocks);

   for (unsigned thread = 0; thread < ALU_THREADS; thread++) {
      uint32_t sum = 0;

      for (unsigned chain = 0; chain < CHAINS; chain++) {
         float value = thread;

         for (unsigned i = 0; i < CHAIN_STEPS; i++)
            value = value * terms[chain][0] + terms[chain][1];
         sum += tsr_float_bits(value);
      }
      wrong += results[thread] != sum;
   }
   alu_verdict("multiply-add", wrong, clocks);
}

static void
integer(void)
{
   static const enum tsr_op ops[] = {TSR_OP_IMAD, TSR_OP_XOR, TSR_OP_IADD, TSR_OP_ISUB};
   const uint32_t terms[CHAINS][2] = {
      {1664525, 1013904223}, {22695477, 1}, {0x9e3779b1, 12345}, {214013, 2531011}};
   struct program p = {0};
   unsigned wrong = 0;
   uint32_t clocks;

   for (unsigned chain = 0; chain < CHAINS; chain++)
      from_thread(emit(&p, TSR_OP_MOV, chain, TSR_SRC_LO, 0, 0));
   for (unsigned i = 0; i < CHAINS * CHAIN_STEPS; i++) {
      const enum tsr_op op = ops[i / CHAINS % 4];

      from_uniforms(emit(&p, op, i % CHAINS, i % CHAINS,
                         op == TSR_OP_ISUB ? TSR_SRC_HI : TSR_SRC_LO,
                         op == TSR_OP_IMAD ? TSR_SRC_HI : 0),
                    i % CHAINS);
   }
   add_chains(&p);

   const uint32_t *results = dispatch(&p, ALU_THREADS, 1, terms, 2 * CHAINS, 0, &clocks);

   for (unsigned thread = 0; thread < ALU_THREADS; thread++) {
      uint32_t sum = 0;

      for (unsigned chain = 0; chain < CHAINS; chain++) {
         const uint32_t low = terms[chain][0], high = terms[chain][1];
         uint32_t value = thread;

         for (unsigned i = 0; i < CHAIN_STEPS; i += 4)
            value = ((value * low + high) ^ low) + low - high;
         sum += value;
      }
      wrong += results[thread] != sum;
   }
   alu_verdict("integer", wrong, clocks);
}

static double
special_function(enum tsr_op op, double x)
{
   switch (op) {
   case TSR_OP_RCP:
      return 1 / x;
   case TSR_OP_RSQ:
      return 1 / sqrt(x);
   case TSR_OP_EXP2:
      return exp2(x);
   case TSR_OP_LOG2:
      return log2(x);
   case TSR_OP_SIN:
      return sin(2 * M_PI * x);
   default:
      return cos(2 * M_PI * x);
   }
}

/* Each thread adds up the function of x, x + step, x + 2 * step... */
static void
special(enum tsr_op op)
{
   enum {
      SUM,
      X,
      VALUES
   };
   const float scale = 1.0f / 4096, start = 0.5f, step = 3.0f / 256;
   const float uniforms[] = {scale, start, step};
   struct program p = {0};
   unsigned wrong = 0;
   uint32_t clocks;

   from_thread(emit(&p, TSR_OP_U2F, X, TSR_SRC_LO, 0, 0));
   emit(&p, TSR_OP_MOV, SUM, TSR_SRC_ZERO, 0, 0);
   from_uniforms(emit(&p, TSR_OP_FMAD, X, X, TSR_SRC_LO, TSR_SRC_HI), 0);

   for (unsigned done = 0; done < SFU_CALLS; done += SFU_BATCH) {
      for (unsigned i = 0; i < SFU_BATCH; i++) {
         emit(&p, op, VALUES + i, X, 0, 0);
         from_uniforms(emit(&p, TSR_OP_FADD, X, X, TSR_SRC_LO, 0), 1);
      }
      for (unsigned i = 0; i < SFU_BATCH; i++)
         emit(&p, TSR_OP_FADD, SUM, SUM, VALUES + i, 0);
   }

   const float *results = dispatch(&p, SFU_THREADS, 1, uniforms, 3, 0, &clocks);

   for (unsigned thread = 0; thread < SFU_THREADS; thread++) {
      double sum = 0;

      for (unsigned i = 0; i < SFU_CALLS; i++)
         sum += special_function(op, thread * scale + start + i * step);
      wrong += !(fabs(results[thread] - sum) <= SFU_CALLS * 1e-4);
   }
   verdict(tsr_op_name(op), wrong, SFU_THREADS * SFU_CALLS, clocks, 2, "lanes");
}

static double
bilinear(const uint8_t *texels, double s, double t, unsigned channel)
{
   const double x = (s + 1) * TEXTURE_SIZE - 0.5, y = (t + 1) * TEXTURE_SIZE - 0.5;
   double value = 0;

   for (unsigned corner = 0; corner < 4; corner++) {
      const unsigned i = (unsigned)x + corner % 2, j = (unsigned)y + corner / 2;
      const unsigned texel = j % TEXTURE_SIZE * TEXTURE_SIZE + i % TEXTURE_SIZE;

      value += (1 - fabs(x - i)) * (1 - fabs(y - j)) * texels[4 * texel + channel];
   }
   return value / 255;
}

/* A random texture that is small enough to stay in the cache. Returns its table. */
static uint32_t
make_texture(const uint8_t **texels)
{
   const struct buffer table = new_buffer(TSR_TEXTURE_STRIDE);
   const struct buffer image = new_buffer(4 * TEXTURE_SIZE * TEXTURE_SIZE);
   const struct tsr_texture texture = {
      .format = TSR_TEXEL_FORMAT_8888,
      .mag_linear = true,
      .min_linear = true,
      .swizzle_g = TSR_SWIZZLE_Y,
      .swizzle_b = TSR_SWIZZLE_Z,
      .swizzle_a = TSR_SWIZZLE_W,
      .max_x = TEXTURE_SIZE - 1,
      .max_y = TEXTURE_SIZE - 1,
   };

   srandom(1);
   for (unsigned i = 0; i < 4 * TEXTURE_SIZE * TEXTURE_SIZE; i++)
      ((uint8_t *)image.bytes)[i] = random();
   tsr_texture_pack(table.bytes, &texture);
   tsr_texture_level_pack((uint8_t *)table.bytes + TSR_TEXTURE_BYTES,
                          &(struct tsr_texture_level){image.address, 4 * TEXTURE_SIZE});
   *texels = image.bytes;
   return table.address;
}

/* Each thread adds up all four channels of samples along a row. */
static void
sampling(void)
{
   enum {
      SUMS,
      S = 4,
      T,
      VALUES
   };
   const float s_scale = 3.0f / 256, t_scale = 5.0f / 256, step = 1.0f / 64;
   const float uniforms[] = {s_scale, t_scale, step};
   const uint8_t *texels;
   const uint32_t table = make_texture(&texels);
   struct program p = {0};
   unsigned wrong = 0;
   uint32_t clocks;

   from_thread(emit(&p, TSR_OP_U2F, T, TSR_SRC_LO, 0, 0));
   for (unsigned c = 0; c < 4; c++)
      emit(&p, TSR_OP_MOV, SUMS + c, TSR_SRC_ZERO, 0, 0);
   from_uniforms(emit(&p, TSR_OP_FMUL, S, T, TSR_SRC_LO, 0), 0);
   from_uniforms(emit(&p, TSR_OP_FMUL, T, T, TSR_SRC_HI, 0), 0);

   for (unsigned done = 0; done < SAMPLES; done += SAMPLE_BATCH) {
      for (unsigned i = 0; i < SAMPLE_BATCH; i++) {
         emit(&p, TSR_OP_TEX, VALUES + 4 * i, S, T, TSR_SRC_ZERO)->mask = 0xf;
         from_uniforms(emit(&p, TSR_OP_FADD, S, S, TSR_SRC_LO, 0), 1);
      }
      for (unsigned i = 0; i < 4 * SAMPLE_BATCH; i++)
         emit(&p, TSR_OP_FADD, SUMS + i % 4, SUMS + i % 4, VALUES + i, 0);
   }

   const float *results = dispatch(&p, TEX_THREADS, 4, uniforms, 3, table, &clocks);

   for (unsigned i = 0; i < 4 * TEX_THREADS; i++) {
      const unsigned thread = i / 4;
      double sum = 0;

      for (unsigned j = 0; j < SAMPLES; j++)
         sum += bilinear(texels, thread * s_scale + j * step, thread * t_scale, i % 4);
      wrong += !(fabs(results[i] - sum) <= SAMPLES * 0.5 / 255);
   }
   verdict("bilinear", wrong, TEX_THREADS * SAMPLES, clocks, 1, "samples");
}

void
shader_rates(void)
{
   multiply_add();
   integer();
   for (enum tsr_op op = TSR_OP_RCP; op <= TSR_OP_COS; op++)
      special(op);
   sampling();
}
