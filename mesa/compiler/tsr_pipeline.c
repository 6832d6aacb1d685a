/* SPDX-License-Identifier: MIT */
/* The debug flags, and what is printed for them. */

#include "tsr_pipeline.h"

#include "tsr_disasm.h"
#include "tsr_isa.h"

const struct debug_control tsr_debug_options[] = {
   {"shaders", TSR_DEBUG_SHADERS},
   {"nir", TSR_DEBUG_NIR},
   {"ir", TSR_DEBUG_IR},
   {"stats", TSR_DEBUG_STATS},
   {"spill", TSR_DEBUG_SPILL},
   {"trace", TSR_DEBUG_PASSES_RUN},
   {"nounroll", TSR_NO_UNROLL},
   {"nounswitch", TSR_NO_UNSWITCH},
   {"noinvariants", TSR_NO_INVARIANTS},
   {"noranges", TSR_NO_RANGES},
   {"noalgebraic", TSR_NO_ALGEBRAIC},
   {"nosums", TSR_NO_SUMS},
   {"nocountdown", TSR_NO_COUNTDOWN},
   {"nocold", TSR_NO_COLD},
   {"nosink", TSR_NO_SINK},
   {"nouniformflow", TSR_NO_UNIFORM_FLOW},
   {"nocse", TSR_NO_CSE},
   {"nofuse", TSR_NO_FUSE},
   {"nopreamble", TSR_NO_PREAMBLE},
   {"noemptyelse", TSR_NO_EMPTY_ELSE},
   {"nosched", TSR_NO_SCHED},
   {"noopt", TSR_NO_OPT},
   {NULL, 0},
};

struct tsr_pipeline
tsr_default_pipeline(void)
{
   return (struct tsr_pipeline){
      .debug = parse_debug_string(debug_get_option("TESSERA_DEBUG", NULL), tsr_debug_options),
      .out = stderr,
   };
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
