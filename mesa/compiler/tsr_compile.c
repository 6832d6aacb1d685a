/* SPDX-License-Identifier: MIT */
/* Runs the back end's passes in order. docs/compiler.md describes them. */

#include "tsr_ir.h"
#include "tsr_nir.h"

static void
after_pass(struct tsr_pipeline *p, struct tsr_program *program, unsigned flag, const char *name,
           bool changed)
{
   tsr_observe(p, name, true);
   if (tsr_pass_ran(p, flag, name, changed))
      tsr_print_program(p->out, program, program->allocated);
}

#define PASS(p, program, pass, ...)                                                                \
   (pass(program, ##__VA_ARGS__), after_pass(p, program, 0, #pass, true))

/* A pass that says whether it changed anything. `flag` switches it off, unless that is 0. */
#define OPT(p, flag, program, pass)                                                                \
   ((p)->debug & (flag) ? (void)0 : after_pass(p, program, flag, #pass, pass(program)))

static void
finish_stage(struct tsr_pipeline *p, struct tsr_program *program, const char *name)
{
   const char *error = NULL;

#ifndef NDEBUG
   error = program->allocated ? tsr_validate_registers(program) : tsr_validate(program);
   tsr_observe(p, "tsr_validate", true);
#endif

   if (error || (p->debug & TSR_DEBUG_IR)) {
      fprintf(p->out, "; after %s\n", name);
      tsr_print_program(p->out, program, program->allocated);
   }

   if (error) {
      fflush(p->out);
      fprintf(stderr, "tessera: after %s, %s\n", name, error);
      abort();
   }
}

static void
report(struct tsr_pipeline *p, const nir_shader *nir, const struct tsr_binary *binary)
{
   flockfile(p->out);
   fprintf(p->out,
           "; %s (%s): %u instructions, %u registers, %u uniform words, %u spills, %u fills\n",
           nir->info.name ?: "shader", _mesa_shader_stage_to_abbrev(nir->info.stage),
           binary->stats.instructions, 32u << binary->registers, binary->uniform_count,
           binary->stats.spills, binary->stats.fills);

   if (p->debug & TSR_DEBUG_SHADERS)
      tsr_print_binary(p->out, binary);
   funlockfile(p->out);
}

static bool
writes_depth(const nir_shader *nir)
{
   return nir->info.stage == MESA_SHADER_FRAGMENT &&
          (nir->info.outputs_written & BITFIELD64_BIT(FRAG_RESULT_DEPTH));
}

/* Takes a program whose operands are lowered to machine code. Returns NULL, or why it cannot. */
static const char *
generate_code(struct tsr_pipeline *p, struct tsr_program *program)
{
   tsr_compute_liveness(program);
   tsr_observe(p, "tsr_compute_liveness", true);
   OPT(p, TSR_NO_SCHED, program, tsr_schedule_for_pressure);
   tsr_choose_registers(program);
   OPT(p, TSR_NO_SCHED, program, tsr_schedule_for_latency);
   finish_stage(p, program, "scheduling");

   PASS(p, program, tsr_allocate_registers);
   finish_stage(p, program, "register allocation");

   PASS(p, program, tsr_lower_copies);

   const char *error = tsr_emit(program);

   tsr_observe(p, "tsr_emit", true);
   return error;
}

/* Compiles the preamble, and puts it after the shader's code. */
static const char *
add_preamble(struct tsr_pipeline *p, struct tsr_program *shader)
{
   struct tsr_binary *binary = shader->binary, *own = rzalloc(shader, struct tsr_binary);
   struct tsr_program *program = tsr_build_preamble(shader, own);

   ralloc_steal(shader, program);
   after_pass(p, program, 0, "tsr_build_preamble", true);
   PASS(p, program, tsr_lower_operands);

   const char *error = generate_code(p, program);
   uint64_t *code = error ? NULL : realloc(binary->code, binary->code_size + own->code_size);

   if (code) {
      binary->preamble.offset = binary->code_size;
      binary->preamble.instructions = own->stats.instructions;
      binary->preamble.registers = own->registers;
      binary->preamble.uniform_count = own->uniform_count;
      memcpy(binary->preamble.uniforms, own->uniforms, sizeof(binary->preamble.uniforms));

      memcpy((uint8_t *)code + binary->code_size, own->code, own->code_size);
      binary->code = code;
      binary->code_size += own->code_size;
      binary->scratch_size = MAX2(binary->scratch_size, own->scratch_size);
   } else {
      free(binary->code);
      binary->code = NULL;
   }

   tsr_binary_finish(own);
   return code ? NULL : error ?: "there is no memory for its code";
}

const char *
tsr_pipeline_compile(struct tsr_pipeline *p, nir_shader *nir, struct tsr_binary *binary)
{
   struct tsr_program *program = tsr_program_create(binary, p->debug);

   memset(binary, 0, sizeof(*binary));
   binary->writes_depth = writes_depth(nir);

   tsr_nir_finish(p, nir, binary);
   if (p->debug & TSR_DEBUG_NIR)
      nir_print_shader(nir, p->out);

   PASS(p, program, tsr_select_instructions, nir);
   if (program->unsupported) {
      const char *error =
         ralloc_asprintf(nir, "there is no instruction for %s", program->unsupported);

      ralloc_free(program);
      return error;
   }
   p->effective |= program->has_uniform_flow ? TSR_NO_UNIFORM_FLOW : 0;

   OPT(p, TSR_NO_CSE, program, tsr_opt_cse);
   OPT(p, 0, program, tsr_opt_dce);
   OPT(p, TSR_NO_FUSE, program, tsr_opt_fuse);
   OPT(p, 0, program, tsr_opt_dce);
   OPT(p, TSR_NO_PREAMBLE, program, tsr_opt_preamble);
   OPT(p, TSR_NO_EMPTY_ELSE, program, tsr_opt_empty_else);
   finish_stage(p, program, "instruction selection");

   OPT(p, 0, program, tsr_keep_coordinates);
   PASS(p, program, tsr_lower_operands);

   const char *error = generate_code(p, program);

   if (!error && !list_is_empty(&program->preamble))
      error = add_preamble(p, program);
   if (!error && (p->debug & (TSR_DEBUG_SHADERS | TSR_DEBUG_STATS)))
      report(p, nir, binary);
   ralloc_free(program);
   return error;
}

const char *
tsr_compile(nir_shader *nir, struct tsr_binary *binary)
{
   struct tsr_pipeline p = tsr_default_pipeline();

   return tsr_pipeline_compile(&p, nir, binary);
}

void
tsr_binary_finish(struct tsr_binary *binary)
{
   free(binary->code);
}
