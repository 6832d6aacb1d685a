/* SPDX-License-Identifier: MIT */
/*
 * The variants of one shader must agree to the bit. Here one keeps a second
 * result that shares part of the first one's sum, as a varying may share part of
 * a position, and the other drops it, as a depth pass does.
 */

#include "machine.h"

#define SHADERS 40
#define TERMS   6

static nir_shader *
make_shader(void)
{
   nir_builder builder = begin_shader(MESA_SHADER_VERTEX), *b = &builder;
   const unsigned shared_term = 1 + random() % (TERMS - 2);
   nir_def *sum = NULL, *shared = NULL;

   for (unsigned i = 0; i < TERMS; i++) {
      nir_def *term = load_user(b, nir_imm_int(b, (int)i), 1);

      if (i < 2 || random() % 3)
         term = nir_fmul(b, term, nir_load_global_constant(b, data_address(b, i), 4, 1, 32));
      if (random() % 4 == 0)
         term = nir_fmul(b, term, load_user(b, nir_imm_int(b, TERMS), 1));

      sum = sum ? nir_fadd(b, sum, term) : term;
      if (i == shared_term)
         shared = random() % 2 ? sum : term;
   }

   nir_end_tsr(b, sum, shared);
   return b->shader;
}

static bool
drop_second_result(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (intr->intrinsic != nir_intrinsic_end_tsr)
      return false;

   b->cursor = nir_before_instr(&intr->instr);
   nir_src_rewrite(&intr->src[1], nir_imm_int(b, 0));
   return true;
}

static bool
run_variant(const nir_shader *nir, bool drop, struct machine *machine)
{
   nir_shader *variant = nir_shader_clone(NULL, nir);
   struct tsr_binary binary;

   if (drop)
      nir_shader_intrinsics_pass(variant, drop_second_result, nir_metadata_control_flow, NULL);

   const bool ran = !tsr_compile(variant, &binary) && run(&binary, machine);

   tsr_binary_finish(&binary);
   ralloc_free(variant);
   return ran;
}

static uint32_t
any_float(void)
{
   return fui((float)random() / (1 << 29) - 2);
}

int
main(void)
{
   unsigned different = 0;

   srandom(1);
   for (unsigned s = 0; s < SHADERS; s++) {
      struct machine full = {.warp = {.run = 0xffff, .live = 0xffff}};
      nir_shader *nir = make_shader();

      for (unsigned w = 0; w <= TERMS; w++) {
         full.user[w] = any_float();
         for (unsigned t = 0; t < TSR_WARP_THREADS; t++)
            full.data[t][w] = any_float();
      }

      struct machine cut = full;

      tsr_preprocess_nir(nir);
      different += !run_variant(nir, false, &full) || !run_variant(nir, true, &cut) ||
                   memcmp(full.warp.a, cut.warp.a, sizeof(cut.warp.a)) != 0;
      ralloc_free(nir);
   }

   report(different == 0, "a result does not depend on which others a variant keeps");
   return test_status();
}
