/* SPDX-License-Identifier: MIT */
/*
 * The range analysis against the lanes: every value of seeded random chains of
 * arithmetic must come out of the model within its interval.
 */

#include <math.h>

#include "machine.h"
#include "tsr_nir_range.h"

#define CHAINS      150
#define INPUTS      2
#define VALUES      14
#define RUNS        8
#define pick(array) ((array)[random() % ARRAY_SIZE(array)])

/* Where functions turn or have poles, and nothing that a short chain can make overflow. */
static const float notable[] = {0, 1, -1, 0.25f, -0.25f, 0.5f, 0.75f, 2, -3, 6, 0x1.fffffep-1f};

struct chain {
   nir_builder b;
   nir_def *values[VALUES];
   bool is_integer[VALUES];
};

static nir_def *
operand(struct chain *c, unsigned count, bool integer)
{
   for (unsigned tries = random() % 4 ? 8 : 0; tries > 0; tries--) {
      const unsigned i = count - 1 - random() % MIN2(count, 4);

      if (c->is_integer[i] == integer)
         return c->values[i];
   }
   return integer ? nir_imm_int(&c->b, (int)(random() % 40) - 8)
                  : nir_imm_float(&c->b, pick(notable));
}

static void
extend(struct chain *c, unsigned count)
{
   static const nir_op ops[] = {
      nir_op_fneg,  nir_op_fabs,   nir_op_fsat,     nir_op_fadd,     nir_op_fadd,  nir_op_fmul,
      nir_op_fmul,  nir_op_fmin,   nir_op_fmax,     nir_op_ffloor,   nir_op_fceil, nir_op_ftrunc,
      nir_op_fsign, nir_op_ffract, nir_op_fsin_amd, nir_op_fcos_amd, nir_op_frcp,  nir_op_frsq,
      nir_op_fsqrt, nir_op_fexp2,  nir_op_flog2,    nir_op_f2i32,    nir_op_f2i32, nir_op_i2f32,
      nir_op_u2f32, nir_op_iadd,   nir_op_imul,     nir_op_ineg,     nir_op_imin,  nir_op_imax,
      nir_op_umin,  nir_op_iand,   nir_op_ishl,     nir_op_ishr,     nir_op_ushr,
   };
   const nir_op op = pick(ops);
   const nir_op_info *info = &nir_op_infos[op];
   nir_def *sources[2] = {NULL};

   for (unsigned s = 0; s < info->num_inputs; s++)
      sources[s] =
         operand(c, count, nir_alu_type_get_base_type(info->input_types[s]) != nir_type_float);

   c->values[count] = nir_build_alu_src_arr(&c->b, op, sources);
   c->is_integer[count] = nir_alu_type_get_base_type(info->output_type) != nir_type_float;
}

static bool
is_within(const struct chain *c, unsigned i, struct tsr_range range, uint32_t bits)
{
   const float value = uif(bits);

   if (c->is_integer[i])
      return (int32_t)bits >= range.min && (int32_t)bits <= range.max;

   /* The sign of a zero is not kept, so neither is that of the infinity that it gives. */
   if (isinf(value) && range.infinite)
      return true;
   return isnan(value) ? range.nan : value >= range.low && value <= range.high;
}

/* Returns how many of the chain's intervals have both bounds, or -1 if anything is wrong. */
static int
check_chain(unsigned seed)
{
   struct chain c = {.b = begin_shader(MESA_SHADER_VERTEX)};
   struct tsr_binary binary;
   int bounded = 0;

   srandom(seed);
   c.b.exact = true;
   for (unsigned i = 0; i < VALUES; i++) {
      if (i < INPUTS)
         c.values[i] = nir_load_global(&c.b, data_address(&c.b, i), 4, 1, 32);
      else
         extend(&c, i);
      nir_store_global(&c.b, data_address(&c.b, i), 4, c.values[i], 1);
   }
   nir_end_tsr(&c.b, c.values[0], c.values[0]);

   struct tsr_range *table = tsr_nir_analyse_ranges(c.b.shader);

   if (!compile(c.b.shader, TSR_NO_ALGEBRAIC, &binary)) {
      printf("# seed %u does not compile\n", seed);
      bounded = -1;
   }

   for (unsigned r = 0; r < RUNS && bounded >= 0; r++) {
      struct machine machine = {.warp = {.run = 0xffff, .live = 0xffff}};

      for (unsigned w = 0; w < TSR_WARP_THREADS * INPUTS; w++)
         machine.data[w / INPUTS][w % INPUTS] =
            fui(random() % 2 ? pick(notable) : (float)(random() % 8001 - 4000) / 1000);
      if (!run(&binary, &machine)) {
         printf("# seed %u faults\n", seed);
         bounded = -1;
      }

      for (unsigned w = 0; w < TSR_WARP_THREADS * VALUES && bounded >= 0; w++) {
         const unsigned i = w % VALUES;
         const struct tsr_range range = tsr_range_of(table, nir_get_scalar(c.values[i], 0));
         const uint32_t bits = machine.data[w / VALUES][i];

         bounded += r == 0 && w < VALUES && isfinite(range.high - range.low);
         if (!is_within(&c, i, range, bits)) {
            printf("# seed %u: %%%u is %#x (%a), not in [%a, %a] or [%d, %d]\n", seed,
                   c.values[i]->index, bits, uif(bits), range.low, range.high, range.min,
                   range.max);
            bounded = -1;
         }
      }
   }

   tsr_binary_finish(&binary);
   ralloc_free(table);
   ralloc_free(c.b.shader);
   return bounded;
}

int
main(int argc, char **argv)
{
   const unsigned count = argc > 1 ? strtoul(argv[1], NULL, 0) : CHAINS;
   unsigned bounded = 0, wrong = 0;

   for (unsigned seed = 1; seed <= count; seed++) {
      const int result = check_chain(seed);

      wrong += result < 0;
      bounded += MAX2(result, 0);
   }

   report(wrong == 0, "every value lies in its interval");
   report(bounded > count * VALUES / 4, "and many intervals have two bounds");
   return test_status();
}
