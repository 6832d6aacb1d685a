/* SPDX-License-Identifier: MIT */
/*
 * Our passes over NIR, each on a small shader before and after. A shader is
 * shown as the names of its operations, with its ifs and loops.
 */

#include "machine.h"

static nir_builder builder, *const b = &builder;

/* Floats that differ from thread to thread. */
static nir_def *x, *y;

static void
begin(void)
{
   builder = begin_shader(MESA_SHADER_FRAGMENT);
   x = nir_load_coefficient_tsr(b, .base = 8);
   y = nir_load_coefficient_tsr(b, .base = 9);
}

static nir_def *
uniform(int word)
{
   return nir_load_ubo(b, 1, 32, nir_imm_int(b, 0), nir_imm_int(b, 4 * word), .align_mul = 4,
                       .range = 4 * USER_WORDS);
}

static nir_def *
number(float value)
{
   return nir_imm_float(b, value);
}

static void
output(nir_def *value)
{
   nir_store_global(b, nir_imm_int(b, 0), 4, value, 1);
}

static void
show_block(char **text, nir_block *block)
{
   nir_foreach_instr (instr, block) {
      if (instr->type == nir_instr_type_alu) {
         ralloc_asprintf_append(text, " %s", nir_op_infos[nir_instr_as_alu(instr)->op].name);
      } else if (instr->type == nir_instr_type_jump) {
         ralloc_strcat(text, " break");
      } else if (instr->type == nir_instr_type_intrinsic) {
         nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);

         if (intr->intrinsic == nir_intrinsic_load_global_constant)
            ralloc_strcat(text, " load");
         else if (intr->intrinsic == nir_intrinsic_ddx)
            ralloc_strcat(text, " ddx");
         else if (intr->intrinsic == nir_intrinsic_store_global && nir_src_is_const(intr->src[0]))
            ralloc_asprintf_append(text, " out=%g", nir_src_as_float(intr->src[0]));
         else if (intr->intrinsic == nir_intrinsic_store_global)
            ralloc_strcat(text, " out");
      }
   }
}

static void
show_list(char **text, struct exec_list *list)
{
   foreach_list_typed (nir_cf_node, node, node, list) {
      if (node->type == nir_cf_node_block) {
         show_block(text, nir_cf_node_as_block(node));
      } else if (node->type == nir_cf_node_loop) {
         ralloc_strcat(text, " loop {");
         show_list(text, &nir_cf_node_as_loop(node)->body);
         ralloc_strcat(text, " }");
      } else {
         ralloc_strcat(text, " if {");
         show_list(text, &nir_cf_node_as_if(node)->then_list);
         if (!nir_cf_list_is_empty_block(&nir_cf_node_as_if(node)->else_list)) {
            ralloc_strcat(text, " } else {");
            show_list(text, &nir_cf_node_as_if(node)->else_list);
         }
         ralloc_strcat(text, " }");
      }
   }
}

static const char *
tidy_and_show(void)
{
   char *text = ralloc_strdup(b->shader, "");
   bool progress;

   do {
      progress = false;
      NIR_PASS(progress, b->shader, nir_lower_vars_to_ssa);
      NIR_PASS(progress, b->shader, nir_copy_prop);
      NIR_PASS(progress, b->shader, nir_opt_remove_phis);
      NIR_PASS(progress, b->shader, nir_opt_dead_cf);
      NIR_PASS(progress, b->shader, nir_opt_dce);
   } while (progress);

   show_list(&text, &b->impl->body);
   return text + 1;
}

/* With `after` NULL, the pass must leave the shader alone. */
static void
expect(const char *name, bool (*pass)(nir_shader *), const char *before, const char *after)
{
   const char *was = tidy_and_show();
   bool progress = false;

   NIR_PASS(progress, b->shader, pass);
   report_text(ralloc_asprintf(b->shader, "%s -> %s", was, tidy_and_show()),
               ralloc_asprintf(b->shader, "%s -> %s%s", before, after ?: before,
                               after && !progress ? "!" : ""),
               name);
   ralloc_free(b->shader);
}

static void
expect_range(const char *name, nir_def *value, const char *before, const char *after)
{
   output(value);
   expect(name, tsr_nir_opt_ranges, before, after);
}

/* Opens `for (i = 0; i < limit; i++)`, and returns i. */
static nir_def *
begin_loop(nir_def *limit)
{
   nir_variable *counter = nir_local_variable_create(b->impl, glsl_int_type(), NULL);

   nir_store_var(b, counter, nir_imm_int(b, 0), 1);
   nir_push_loop(b);

   nir_def *i = nir_load_var(b, counter);

   nir_break_if(b, nir_ige(b, i, limit));
   nir_store_var(b, counter, nir_iadd_imm(b, i, 1), 1);
   return i;
}

static void
test_ranges(void)
{
   nir_def *t;

   begin();
   expect_range("max(sin(x), 6.0) is 6.0", nir_fmax(b, nir_fsin_amd(b, x), number(6)),
                "fsin_amd fmax out", "out=6");

   begin();
   expect_range("abs(exp(x)) is exp(x)", nir_fabs(b, nir_fexp2(b, x)), "fexp2 fabs out",
                "fexp2 out");

   begin();
   t = nir_fadd_imm(b, nir_fmul_imm(b, nir_fcos_amd(b, x), 0.5), 0.5);
   expect_range("a clamp that cannot act goes", nir_fsat(b, t), "fcos_amd fmul fadd fsat out",
                "fcos_amd fmul fadd out");

   begin();
   t = nir_fadd_imm(b, nir_fmul_imm(b, nir_fcos_amd(b, x), 0.51), 0.5);
   expect_range("one that just can stays", nir_fsat(b, t), "fcos_amd fmul fadd fsat out", NULL);

   begin();
   expect_range("so does one that hides a NaN", nir_fmax(b, nir_fsqrt(b, x), number(0)),
                "fsqrt fmax out", NULL);

   begin();
   t = nir_fsqrt(b, nir_fmul(b, x, x));
   expect_range("but a square has a root", nir_fmax(b, t, number(0)), "fmul fsqrt fmax out",
                "fmul fsqrt out");

   begin();
   expect_range("half a clamp is a saturation", nir_fmax(b, nir_fsin_amd(b, x), number(0)),
                "fsin_amd fmax out", "fsin_amd fsat out");

   begin();
   t = nir_flt(b, x, y);
   expect_range("0 and -0 may be integers", nir_bcsel(b, t, number(0), number(-0.0f)),
                "flt bcsel out", NULL);

   begin();
   b->exact = true;
   expect_range("exact arithmetic stays", nir_fsat(b, nir_ffract(b, x)), "ffract fsat out", NULL);

   begin();
   nir_push_if(b, nir_flt_imm(b, nir_ffract(b, x), 2));
   output(x);
   nir_push_else(b, NULL);
   output(number(1));
   nir_pop_if(b, NULL);
   expect("a branch is decided", tsr_nir_opt_ranges, "ffract flt if { out } else { out=1 }", "out");

   begin();
   output(nir_imax(b, begin_loop(uniform(0)), nir_imm_int(b, 0)));
   nir_pop_loop(b, NULL);
   expect("a loop's counter is not negative", tsr_nir_opt_ranges,
          "loop { ige if { break } iadd imax out }", "loop { ige if { break } iadd out }");

   for (int limit = 99; limit <= 100; limit++) {
      begin();
      output(nir_imin(b, begin_loop(nir_imm_int(b, 100)), nir_imm_int(b, limit == 99 ? 98 : 100)));
      nir_pop_loop(b, NULL);
      expect(limit == 99 ? "it reaches its last turn" : "and does not pass its limit",
             tsr_nir_opt_ranges, "loop { ige if { break } iadd imin out }",
             limit == 99 ? NULL : "loop { ige if { break } iadd out }");
   }
}

static void
test_invariants(void)
{
   nir_def *i;

   begin();
   i = begin_loop(uniform(0));
   output(nir_ixor(b, i, nir_frsq(b, nir_fmul(b, x, y))));
   nir_pop_loop(b, NULL);
   expect("an invariant leaves a top-tested loop", tsr_nir_hoist_invariants,
          "loop { ige if { break } iadd fmul frsq ixor out }",
          "fmul frsq loop { ige if { break } iadd ixor out }");

   begin();
   i = begin_loop(uniform(0));
   begin_loop(uniform(1));
   output(nir_ixor(b, i, nir_frsq(b, x)));
   nir_pop_loop(b, NULL);
   nir_pop_loop(b, NULL);
   expect("each leaves as many loops as it can", tsr_nir_hoist_invariants,
          "loop { ige if { break } iadd loop { ige if { break } iadd frsq ixor out } }",
          "frsq loop { ige if { break } iadd ixor loop { ige if { break } iadd out } }");

   begin();
   begin_loop(uniform(0));
   output(nir_load_global_constant(b, x, 4, 1, 32));
   nir_pop_loop(b, NULL);
   expect("a load that may fault stays behind the test", tsr_nir_hoist_invariants,
          "loop { ige if { break } iadd load out }", NULL);
}

static bool
unswitch(nir_shader *nir)
{
   return tsr_nir_unswitch(nir, &(unsigned){100});
}

static bool
unswitch_without_budget(nir_shader *nir)
{
   return tsr_nir_unswitch(nir, &(unsigned){10});
}

/* The loop's counter is used after it. */
static void
switch_in_loop(nir_def *value)
{
   nir_def *condition = nir_ine_imm(b, value, 0), *i = begin_loop(uniform(0));

   nir_push_if(b, condition);
   output(number(1));
   nir_push_else(b, NULL);
   output(number(2));
   nir_pop_if(b, NULL);
   nir_pop_loop(b, NULL);
   output(i);
}

static void
test_unswitch(void)
{
   const char *const before = "ine loop { ige if { break } iadd if { out=1 } else { out=2 } } out";

   begin();
   switch_in_loop(uniform(1));
   expect("a loop is unswitched", unswitch, before,
          "ine if { loop { ige if { break } iadd out=1 } } "
          "else { loop { ige if { break } iadd out=2 } } out");

   begin();
   switch_in_loop(x);
   expect("not where a warp would run both loops", unswitch, before, NULL);

   begin();
   switch_in_loop(uniform(1));
   expect("nor beyond the budget", unswitch_without_budget, before, NULL);
}

static void
test_count_down(void)
{
   begin();
   begin_loop(uniform(0));
   output(x);
   nir_pop_loop(b, NULL);
   expect("a counter that only ends its loop counts down", tsr_nir_count_down,
          "loop { ige if { break } iadd out }", "ilt bcsel loop { ieq if { break } iadd out }");

   begin();
   output(begin_loop(uniform(0)));
   nir_pop_loop(b, NULL);
   expect("one that is read does not", tsr_nir_count_down, "loop { ige if { break } iadd out }",
          NULL);
}

static void
test_arithmetic(void)
{
   nir_def *t;

   for (int exact = 0; exact < 2; exact++) {
      begin();
      b->exact = exact;
      t = nir_fmul(b, x, uniform(0));
      t = nir_fadd(b, t, nir_fmul(b, y, uniform(1)));
      t = nir_fadd(b, t, uniform(2));
      output(nir_fadd(b, t, nir_ffloor(b, x)));
      expect(exact ? "an exact sum keeps its order" : "a sum starts with a plain term",
             tsr_nir_order_sums, "fmul fmul fadd fadd ffloor fadd out",
             exact ? NULL : "fmul fmul ffloor fadd fadd fadd out");
   }

   begin();
   t = nir_ffract(b, x);

   nir_def *other = nir_ffract(b, y);

   output(nir_bcsel(b, nir_flt(b, x, y), t, other));
   expect("like sides of a select merge", tsr_nir_opt_algebraic, "ffract ffract flt bcsel out",
          "flt bcsel ffract out");

   begin();
   b->exact = true;
   output(nir_fadd(b, x, nir_fmul(b, y, number(0))));
   expect("a missing attribute's term goes, even if exact", tsr_nir_opt_algebraic, "fmul fadd out",
          "out");
}

/* Returns the if, in which `value` is the first thing to be stored. */
static nir_if *
output_if(nir_def *value)
{
   nir_if *nif = nir_push_if(b, nir_flt(b, x, y));

   output(value);
   nir_pop_if(b, nif);
   return nif;
}

static void
test_motion(void)
{
   nir_def *t;

   begin();
   output_if(nir_frcp(b, x));
   expect("work sinks into the branch that uses it", tsr_nir_sink, "frcp flt if { out }",
          "flt if { frcp out }");

   begin();
   t = nir_frcp(b, x);
   begin_loop(uniform(0));
   output(t);
   nir_pop_loop(b, NULL);
   expect("but not into a loop", tsr_nir_sink, "frcp loop { ige if { break } iadd out }", NULL);

   begin();
   t = nir_frcp(b, x);
   output(t);
   output_if(t)->control = nir_selection_control_dont_flatten;
   expect("a cold branch recomputes its input", tsr_nir_isolate_cold, "frcp out flt if { out }",
          "frcp out flt if { frcp out }");

   begin();
   nir_push_if(b, nir_flt(b, x, y));
   output(nir_ddx(b, nir_frcp(b, x)));
   nir_pop_if(b, NULL);
   expect("a derivative's source is computed by the whole quad", tsr_nir_hoist_coordinates,
          "flt if { frcp ddx out }", "flt frcp if { ddx out }");
}

static struct tsr_binary binary;

static bool
lower_uniforms(nir_shader *nir)
{
   return tsr_nir_lower_uniforms(nir, &binary);
}

static void
output_element(unsigned length)
{
   nir_variable *array =
      nir_local_variable_create(b->impl, glsl_array_type(glsl_float_type(), length, 0), NULL);

   nir_store_array_var_imm(b, array, 0, x, 1);
   nir_store_array_var_imm(b, array, 1, y, 1);
   output(nir_load_array_var(b, array, x));
}

static void
test_lowering(void)
{
   begin();
   output(nir_load_ubo(b, 1, 32, nir_imm_int(b, 0), x, .align_mul = 4, .range = 64));
   expect("a uniform with a variable index is a clamped load", lower_uniforms, "out",
          "umin iadd load out");

   begin();
   output(uniform(3));
   expect("one with a constant index stays", lower_uniforms, "out", NULL);

   begin();
   output_element(2);
   expect("a small array is indexed by a choice", tsr_nir_lower_arrays, "out", "ilt if { } out");

   begin();
   output_element(TSR_SELECT_ARRAY_LIMIT + 1);
   expect("a large one by a clamped address", tsr_nir_lower_arrays, "out",
          "ishl iadd ishl iadd umin ishl iadd out");
}

int
main(void)
{
   test_ranges();
   test_invariants();
   test_unswitch();
   test_count_down();
   test_arithmetic();
   test_motion();
   test_lowering();
   return test_status();
}
