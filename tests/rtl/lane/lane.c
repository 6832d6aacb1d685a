// SPDX-License-Identifier: MIT
/* Operands for the lane's bench, and the model's result for them. */

#include <stdbool.h>

#include "../core/values.h"
#include "alu.h"

void lane_case(unsigned op, bool saturate, unsigned *a, unsigned *b, unsigned *c, unsigned *result);
bool lane_known_answers(void);

static uint32_t
evaluate(enum tsr_op op, bool saturate, uint32_t a, uint32_t b, uint32_t c)
{
   uint32_t rows[4][TSR_WARP_THREADS] = {{a}, {b}, {c}};

   tsr_model_alu(op, saturate, rows[0], rows[1], rows[2], rows[3]);
   return rows[3][0];
}

/* A value within a few steps, or a few doublings, of plus or minus x. */
static uint32_t
near(uint32_t x)
{
   x ^= tb_below(2) << 31;
   return tb_below(2) ? x + tb_below(5) - 2 : x + ((tb_below(55) - 27) << 23) + tb_below(2);
}

void
lane_case(unsigned op, bool saturate, unsigned *a, unsigned *b, unsigned *c, unsigned *result)
{
   *a = random_value();
   *b = tb_below(6) ? random_value() : near(*a);
   if (tb_below(2))
      *c = random_value();
   else
      *c = near(op == TSR_OP_FADD ? *a : evaluate(TSR_OP_FMUL, false, *a, *b, 0));
   *result = evaluate(op, saturate, *a, *b, *c);
}

/* Pins the model to the instruction set, where agreeing with the gateware would not. */
bool
lane_known_answers(void)
{
   static const struct {
      enum tsr_op op;
      uint32_t a, b, c, result;
   } cases[] = {
      {TSR_OP_FMAD, 0x3f800001, 0x3f800001, 0xbf800002, 0}, /* fused, it would be 2^-46 */
      {TSR_OP_FMUL, 0x7f000000, 0x40000000, 0, TSR_FLOAT_INF},
      {TSR_OP_FMUL, 0x80800000, 0x3f7fffff, 0, TSR_FLOAT_SIGN},
      {TSR_OP_FMUL, TSR_FLOAT_INF, 1, 0, TSR_FLOAT_NAN},
      {TSR_OP_FADD, TSR_FLOAT_ONE, 0, 0x33800000, TSR_FLOAT_ONE},
      {TSR_OP_FLOOR, 0xbfc00000, 0, 0, 0xc0000000},
      {TSR_OP_FRACT, 0xbfa00000, 0, 0, 0x3f400000},
      {TSR_OP_U2F, 0xff000003, 0, 0, 0x40400000},
      {TSR_OP_F2U, 0xc0700000, 0, 0, 3},
      {TSR_OP_PACK, 0x3f000000, 0x12345678, 0, 0x34567880},
      {TSR_OP_PACK, TSR_FLOAT_NAN, 1, 0, 0x100},
      {TSR_OP_FMIN, TSR_FLOAT_NAN, TSR_FLOAT_ONE, 0, TSR_FLOAT_ONE},
      {TSR_OP_FEQ, TSR_FLOAT_SIGN, 1, 0, ~0u},
      {TSR_OP_FGE, TSR_FLOAT_NAN, 0, 0, 0},
   };
   bool ok = true;

   for (unsigned i = 0; i < sizeof(cases) / sizeof(cases[0]); i++)
      ok &= evaluate(cases[i].op, false, cases[i].a, cases[i].b, cases[i].c) == cases[i].result;
   return ok;
}
