/* SPDX-License-Identifier: MIT */
/*
 * Each NIR operation that becomes a sequence, on edge cases and random values,
 * against NIR's own evaluation. Every second source is also tried as a
 * constant, since that selects other instructions.
 */

#include <math.h>

#include "evaluate.h"

#define ROUNDS 200

/* What a source is drawn from. */
enum domain {
   INTEGER,
   NONZERO,
   FLOAT,
   POSITIVE,
   FITS_INT,
   FITS_UINT,
   HALF,
   BYTE,
   WORD
};

struct operation {
   nir_op op;
   enum domain first, second;
   float tolerance; /* relative, or absolute below 1; 0 for equal bits */
};

static const struct operation operations[] = {
   {nir_op_ishl, INTEGER, INTEGER, 0},      {nir_op_ushr, INTEGER, INTEGER, 0},
   {nir_op_ishr, INTEGER, INTEGER, 0},      {nir_op_imul, INTEGER, INTEGER, 0},
   {nir_op_imul_high, INTEGER, INTEGER, 0}, {nir_op_umul_high, INTEGER, INTEGER, 0},
   {nir_op_udiv, INTEGER, NONZERO, 0},      {nir_op_umod, INTEGER, NONZERO, 0},
   {nir_op_idiv, INTEGER, NONZERO, 0},      {nir_op_irem, INTEGER, NONZERO, 0},
   {nir_op_imod, INTEGER, NONZERO, 0},      {nir_op_imin, INTEGER, INTEGER, 0},
   {nir_op_imax, INTEGER, INTEGER, 0},      {nir_op_umin, INTEGER, INTEGER, 0},
   {nir_op_umax, INTEGER, INTEGER, 0},      {nir_op_ult, INTEGER, INTEGER, 0},
   {nir_op_uge, INTEGER, INTEGER, 0},       {nir_op_iand, INTEGER, INTEGER, 0},
   {nir_op_ixor, INTEGER, INTEGER, 0},      {nir_op_iabs, INTEGER, INTEGER, 0},
   {nir_op_isign, INTEGER, INTEGER, 0},     {nir_op_extract_u8, INTEGER, BYTE, 0},
   {nir_op_extract_i8, INTEGER, BYTE, 0},   {nir_op_extract_u16, INTEGER, WORD, 0},
   {nir_op_extract_i16, INTEGER, WORD, 0},  {nir_op_u2f32, INTEGER, INTEGER, 0},
   {nir_op_i2f32, INTEGER, INTEGER, 0},     {nir_op_f2u32, FITS_UINT, INTEGER, 0},
   {nir_op_f2i32, FITS_INT, INTEGER, 0},    {nir_op_unpack_half_2x16_split_x, HALF, INTEGER, 0},
   {nir_op_fsat, FLOAT, FLOAT, 0},          {nir_op_fsign, FLOAT, FLOAT, 0},
   {nir_op_fceil, FLOAT, FLOAT, 0},         {nir_op_ftrunc, FLOAT, FLOAT, 0},
   {nir_op_fround_even, FLOAT, FLOAT, 0},   {nir_op_fsub, FLOAT, FLOAT, 0},
   {nir_op_sge, FLOAT, FLOAT, 0},           {nir_op_fsqrt, POSITIVE, FLOAT, 0x1p-20f},
   {nir_op_fsin, HALF, FLOAT, 0x1p-12f},    {nir_op_fcos, HALF, FLOAT, 0x1p-12f},
};

static uint32_t
random_integer(void)
{
   const uint32_t bits = (uint32_t)random() << 16 ^ random(), power = 1u << random() % 32;
   const uint32_t choices[] = {bits, bits, bits % power, power, power - 1, power + 1, bits % 34};
   const uint32_t value = choices[random() % ARRAY_SIZE(choices)];

   return random() % 4 ? value : -value;
}

/* Often a whole number or a half, and below 2^max_exponent. */
static float
random_float(int max_exponent)
{
   const float fraction = (float)(random_integer() >> 8) * 0x1p-24f;
   const float value = ldexpf(fraction, max_exponent - (int)(random() % 40));

   return (random() % 2 ? value : floorf(2 * value) / 2) * (random() % 2 ? 1.0f : -1.0f);
}

static uint32_t
draw(const struct operation *operation, enum domain domain)
{
   switch (domain) {
   case NONZERO: {
      const uint32_t value = random_integer();

      /* INT_MIN / -1 is undefined too. */
      return value == 0 || value == UINT32_MAX ? 1 : value;
   }
   case FLOAT:
      return fui(random_float(34));
   case POSITIVE:
      return fui(fabsf(random_float(34)));
   case FITS_INT:
      return fui(random_float(31));
   case FITS_UINT:
      return fui(fabsf(random_float(32)));
   case HALF:
      return operation->tolerance ? fui(random_float(6)) : random() % 0x7c01 | (random() & ~0x7fff);
   case BYTE:
      return random() % 4;
   case WORD:
      return random() % 2;
   default:
      return random_integer();
   }
}

/* The second source is `constant`, or if that is NULL it is loaded like the first. */
static nir_shader *
build(nir_op op, const uint32_t *constant)
{
   nir_builder b = begin_shader(MESA_SHADER_VERTEX);
   nir_def *loaded = nir_load_global_constant(&b, data_address(&b, 0), 4, 2, 32);
   nir_def *x = nir_channel(&b, loaded, 0);
   nir_def *y = constant ? nir_imm_int(&b, (int)*constant) : nir_channel(&b, loaded, 1);
   nir_def *result =
      nir_build_alu(&b, op, x, nir_op_infos[op].num_inputs > 1 ? y : NULL, NULL, NULL);

   nir_end_tsr(&b, result->bit_size == 1 ? nir_b2i32(&b, result) : result, nir_imm_int(&b, 0));
   return b.shader;
}

static bool
close_enough(const struct operation *operation, uint32_t got, uint32_t want)
{
   if (nir_alu_type_get_base_type(nir_op_infos[operation->op].output_type) != nir_type_float)
      return got == want;

   return uif(got) == uif(want) ||
          fabsf(uif(got) - uif(want)) <= operation->tolerance * fmaxf(fabsf(uif(want)), 1);
}

static bool
agrees(const struct operation *operation, const uint32_t *constant, unsigned rounds)
{
   nir_shader *nir = build(operation->op, constant);
   struct tsr_binary binary;
   bool passed = compile(nir, 0, &binary);

   for (unsigned round = 0; round < rounds && passed; round++) {
      struct machine got = {.warp = {.run = 0xffff, .live = 0xffff}};

      for (unsigned t = 0; t < TSR_WARP_THREADS; t++) {
         got.data[t][0] = draw(operation, operation->first);
         got.data[t][1] = constant ? *constant : draw(operation, operation->second);
      }

      struct machine want = got;

      evaluate(nir, &want);
      passed = run(&binary, &got);

      for (unsigned t = 0; t < TSR_WARP_THREADS && passed; t++) {
         passed = close_enough(operation, got.warp.a[t], want.warp.a[t]);
         if (!passed)
            printf("# %#x and %#x give %#x, not %#x\n", got.data[t][0], got.data[t][1],
                   got.warp.a[t], want.warp.a[t]);
      }
   }

   tsr_binary_finish(&binary);
   ralloc_free(nir);
   return passed;
}

int
main(void)
{
   srandom(1);

   for (unsigned i = 0; i < ARRAY_SIZE(operations); i++) {
      const struct operation *operation = &operations[i];
      const bool only_constant = operation->second == BYTE || operation->second == WORD;
      bool passed = only_constant || agrees(operation, NULL, ROUNDS);

      for (unsigned n = 0; n < ROUNDS / 4 && passed && nir_op_infos[operation->op].num_inputs > 1;
           n++)
         passed = agrees(operation, &(uint32_t){draw(operation, operation->second)}, 4);

      report(passed, nir_op_infos[operation->op].name);
   }
   return test_status();
}
