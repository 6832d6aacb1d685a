/* SPDX-License-Identifier: MIT */
/* The debug flags, and what is printed for them. */

#include "tsr_pipeline.h"

#include "tsr_disasm.h"
#include "tsr_isa.h"

const struct debug_named_value tsr_debug_options[] = {
   {"shaders", TSR_DEBUG_SHADERS, "Print each shader's statistics, uniform table and disassembly"},
   {"nir", TSR_DEBUG_NIR, "Print the NIR that instruction selection gets"},
   {"ir", TSR_DEBUG_IR, "Print the IR after selection, scheduling and allocation"},
   {"stats", TSR_DEBUG_STATS, "Print a line of statistics for each shader"},
   {"spill", TSR_DEBUG_SPILL, "Allocate only a few registers, to force spills"},
   {"trace", TSR_DEBUG_PASSES_RUN, "Name each pass that changes a shader"},
   {"nounroll", TSR_NO_UNROLL, "Do not unroll loops"},
   {"nounswitch", TSR_NO_UNSWITCH, "Do not unswitch loops"},
   {"noinvariants", TSR_NO_INVARIANTS, "Leave invariants in their loops"},
   {"noranges", TSR_NO_RANGES, "Do not simplify by the ranges of values"},
   {"noalgebraic", TSR_NO_ALGEBRAIC, "Use only NIR's own algebraic rules"},
   {"nosums", TSR_NO_SUMS, "Do not reorder sums"},
   {"nocountdown", TSR_NO_COUNTDOWN, "Do not reverse loop counters"},
   {"nocold", TSR_NO_COLD, "Do not recompute the inputs of cold branches"},
   {"nosink", TSR_NO_SINK, "Do not move work into the branch that uses it"},
   {"nouniformflow", TSR_NO_UNIFORM_FLOW, "Treat every branch as divergent"},
   {"nocse", TSR_NO_CSE, "Do not merge equal instructions after selection"},
   {"nofuse", TSR_NO_FUSE, "Do not fuse multiplies, adds and saturations"},
   {"nopreamble", TSR_NO_PREAMBLE, "Leave arithmetic on uniforms in the shader"},
   {"noemptyelse", TSR_NO_EMPTY_ELSE, "Do not load a phi's constants before the branch"},
   {"nosched", TSR_NO_SCHED, "Do not schedule"},
   {"noopt", TSR_NO_OPT, "Skip every optimisation but scheduling"},
   DEBUG_NAMED_VALUE_END,
};

DEBUG_GET_ONCE_FLAGS_OPTION(compiler, "TESSERA_DEBUG", tsr_debug_options, 0)

unsigned
tsr_compiler_debug(void)
{
   return debug_get_option_compiler();
}

struct tsr_pipeline
tsr_default_pipeline(void)
{
   return (struct tsr_pipeline){.debug = tsr_compiler_debug(), .out = stderr};
}

bool
tsr_pass_ran(struct tsr_pipeline *p, unsigned flag, const char *name, bool changed)
{
   const bool named = p->print_after && strcmp(p->print_after, name) == 0;
   const bool print = p->print_after && (named || strcmp(p->print_after, "all") == 0);

   p->pass_found |= print;
   if (!changed)
      return false;

   p->effective |= flag;
   if (print || (p->debug & TSR_DEBUG_PASSES_RUN))
      fprintf(p->out, "; after %s\n", name);
   return print;
}

static void
print_uniforms(FILE *out, const struct tsr_uniform *uniforms, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      const uint32_t value = uniforms[i].value;

      if (uniforms[i].source == TSR_UNIFORM_CONSTANT)
         fprintf(out, "; u%u = 0x%08x (%g)\n", i, value, tsr_bits_float(value));
      else if (uniforms[i].source == TSR_UNIFORM_PREAMBLE)
         fprintf(out, "; u%u comes from the preamble\n", i);
      else
         fprintf(out, "; u%u = %s word %u\n", i,
                 uniforms[i].source == TSR_UNIFORM_USER ? "user" : "parameter", value);
   }
}

void
tsr_print_binary(FILE *out, const struct tsr_binary *binary)
{
   const struct tsr_preamble *preamble = &binary->preamble;

   print_uniforms(out, binary->uniforms, binary->uniform_count + preamble->input_count);
   tsr_disassemble(out, binary->code, binary->stats.instructions);

   if (preamble->instructions) {
      fprintf(out, "; its preamble: %u instructions, %u registers, reading u%u to u%u\n",
              preamble->instructions, 32u << preamble->registers, binary->uniform_count,
              binary->uniform_count + preamble->input_count - 1);
      print_uniforms(out, preamble->uniforms, preamble->uniform_count);
      tsr_disassemble(out, binary->code + preamble->offset / sizeof(*binary->code),
                      preamble->instructions);
   }
}
