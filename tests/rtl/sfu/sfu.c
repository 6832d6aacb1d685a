// SPDX-License-Identifier: MIT
/* The special functions' accuracy against the C library, and sources for their bench. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "../core/values.h"
#include "alu.h"

unsigned sfu_source(void);
unsigned sfu_expected(unsigned op, unsigned a);
void sfu_check_model(void);

unsigned
sfu_source(void)
{
   return random_value();
}

unsigned
sfu_expected(unsigned op, unsigned a)
{
   return tsr_model_sfu(op, a);
}

static double
run(enum tsr_op op, float x)
{
   return tsr_bits_float(tsr_model_sfu(op, tsr_float_bits(x)));
}

/* Relative, or absolute where the function crosses zero. Leaving its range counts as 1. */
static double
error(enum tsr_op op, float source)
{
   double x = source, y = run(op, source);

   switch (op) {
   case TSR_OP_RCP:
      return fabs(y * x - 1);
   case TSR_OP_RSQ:
      return fabs(y * sqrt(x) - 1);
   case TSR_OP_EXP2:
      return fabs(y / exp2(x) - 1);
   case TSR_OP_LOG2:
      return y * (x - 1) < 0 ? 1 : fabs(y - log2(x)) / fmax(1, fabs(y));
   default:
      return fabs(y) > 1 ? 1 : fabs(y - (op == TSR_OP_SIN ? sin : cos)(2 * M_PI * x));
   }
}

/* Covers every segment at a stride, and the neighbours of its ends one by one. */
static void
check_accuracy(enum tsr_op op, float from, float to, double bits)
{
   double worst = 0;
   char name[80];

   for (unsigned i = 0; i < 1 << 20; i++)
      worst = fmax(worst, error(op, from + (to - from) * (float)(drand48())));
   for (int quarter = (int)(from * 4) + 1; quarter < (int)(to * 4); quarter++) {
      float above = (float)quarter / 4, below = above;

      for (unsigned i = 0; i < 256; i++) {
         worst = fmax(worst, fmax(error(op, above), error(op, below)));
         above = nextafterf(above, INFINITY);
         below = nextafterf(below, -INFINITY);
      }
   }
   printf("# %s: %.1f bits\n", tsr_op_name(op), -log2(worst));
   snprintf(name, sizeof(name), "%s is good to %g bits", tsr_op_name(op), bits);
   tb_check(worst <= exp2(-bits), name);
}

void
sfu_check_model(void)
{
   bool exact = true;

   check_accuracy(TSR_OP_RCP, 0.25f, 4, 21.5);
   check_accuracy(TSR_OP_RSQ, 0.25f, 4, 21.5);
   check_accuracy(TSR_OP_EXP2, -4, 4, 21.5);
   check_accuracy(TSR_OP_LOG2, 0.125f, 8, 21.5);
   check_accuracy(TSR_OP_SIN, -4, 4, 21);
   check_accuracy(TSR_OP_COS, -4, 4, 21);

   for (int n = -126; n <= 126; n++) {
      float power = ldexpf(1, n);

      exact &= run(TSR_OP_RCP, power) == 1 / power && run(TSR_OP_LOG2, power) == n;
      exact &= run(TSR_OP_EXP2, (float)n) == power;
      exact &= n % 2 || run(TSR_OP_RSQ, power) == ldexpf(1, -n / 2);
      exact &= run(TSR_OP_SIN, (float)n / 2) == 0 && run(TSR_OP_COS, (float)n) == 1;
   }
   tb_check(exact, "powers of two and whole turns are exact");

   tb_check(run(TSR_OP_RCP, 0) == INFINITY && run(TSR_OP_RCP, -INFINITY) == 0 &&
               run(TSR_OP_RSQ, 0) == INFINITY && isnan(run(TSR_OP_RSQ, -1)) &&
               run(TSR_OP_LOG2, 0) == -INFINITY && isnan(run(TSR_OP_LOG2, -1)) &&
               run(TSR_OP_EXP2, -INFINITY) == 0 && run(TSR_OP_EXP2, 128) == INFINITY &&
               isnan(run(TSR_OP_SIN, INFINITY)) && isnan(run(TSR_OP_EXP2, NAN)),
            "special values are IEEE's");
}
