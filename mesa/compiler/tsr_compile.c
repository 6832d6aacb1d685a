/* SPDX-License-Identifier: MIT */
/* Runs the back end's passes in order. docs/compiler.md describes them. */

#include "util/u_debug.h"

#include "tsr_disasm.h"
#include "tsr_ir.h"
#include "tsr_nir.h"

static const struct debug_control debug_options[] = {
   {"shaders", TSR_DEBUG_SHADERS}, {"nir", TSR_DEBUG_NIR},
   {"ir", TSR_DEBUG_IR},           {"stats", TSR_DEBUG_STATS},
   {"spill", TSR_DEBUG_SPILL},     {"nosched", TSR_DEBUG_NOSCHED},
   {"noopt", TSR_DEBUG_NOOPT},     {NULL, 0},
};

static void
finish_stage(struct tsr_program *program, const char *name, bool allocated)
{
   const char *error = NULL;

#ifndef NDEBUG
   error = allocated ? tsr_validate_registers(program) : tsr_validate(program);
#endif

   if (error || (program->debug & TSR_DEBUG_IR)) {
      fprintf(stderr, "After %s:\n", name);
      tsr_print_program(stderr, program, allocated);
   }

   if (error) {
      fprintf(stderr, "tessera: after %s, %s\n", name, error);
      abort();
   }
}

static void
print_uniforms(const struct tsr_binary *binary)
{
   for (unsigned i = 0; i < binary->uniform_count; i++) {
      const struct tsr_uniform uniform = binary->uniforms[i];

      if (uniform.source == TSR_UNIFORM_CONSTANT)
         fprintf(stderr, "; u%u = 0x%08x (%g)\n", i, uniform.value, tsr_bits_float(uniform.value));
      else
         fprintf(stderr, "; u%u = %s word %u\n", i,
                 uniform.source == TSR_UNIFORM_USER ? "user" : "parameter", uniform.value);
   }
}

static void
print_binary(const nir_shader *nir, const struct tsr_binary *binary, unsigned debug)
{
   flockfile(stderr);
   fprintf(stderr,
           "; %s (%s): %u instructions, %u registers, %u uniform words, %u spills, %u fills\n",
           nir->info.name ?: "shader", _mesa_shader_stage_to_abbrev(nir->info.stage),
           binary->stats.instructions, 32u << binary->registers, binary->uniform_count,
           binary->stats.spills, binary->stats.fills);

   if (debug & TSR_DEBUG_SHADERS) {
      print_uniforms(binary);
      tsr_disassemble(stderr, binary->code, binary->stats.instructions);
   }
   funlockfile(stderr);
}

static bool
writes_depth(const nir_shader *nir)
{
   return nir->info.stage == MESA_SHADER_FRAGMENT &&
          (nir->info.outputs_written & BITFIELD64_BIT(FRAG_RESULT_DEPTH));
}

void
tsr_compile_with_flags(nir_shader *nir, struct tsr_binary *binary, unsigned debug)
{
   const bool optimize = !(debug & TSR_DEBUG_NOOPT), schedule = !(debug & TSR_DEBUG_NOSCHED);
   struct tsr_program *program = tsr_program_create(binary, debug);

   memset(binary, 0, sizeof(*binary));
   binary->writes_depth = writes_depth(nir);

   tsr_nir_finish(nir, binary);
   if (debug & TSR_DEBUG_NIR)
      nir_print_shader(nir, stderr);

   tsr_select_instructions(program, nir);
   if (optimize) {
      tsr_opt_cse(program);
      tsr_opt_dce(program);
      tsr_opt_fuse(program);
      tsr_opt_empty_else(program);
   }
   tsr_opt_dce(program);
   finish_stage(program, "instruction selection", false);

   tsr_lower_operands(program);
   tsr_keep_coordinates(program);
   tsr_compute_liveness(program);
   if (schedule)
      tsr_schedule_for_pressure(program);
   tsr_choose_registers(program);
   if (schedule)
      tsr_schedule_for_latency(program);
   finish_stage(program, "scheduling", false);

   tsr_allocate_registers(program);
   finish_stage(program, "register allocation", true);

   tsr_lower_copies(program);
   tsr_emit(program);

   if (debug & (TSR_DEBUG_SHADERS | TSR_DEBUG_STATS))
      print_binary(nir, binary, debug);
   ralloc_free(program);
}

unsigned
tsr_debug_flags(void)
{
   return parse_debug_string(debug_get_option("TESSERA_DEBUG", NULL), debug_options);
}

void
tsr_compile(nir_shader *nir, struct tsr_binary *binary)
{
   tsr_compile_with_flags(nir, binary, tsr_debug_flags());
}

void
tsr_binary_finish(struct tsr_binary *binary)
{
   free(binary->code);
}
