/* SPDX-License-Identifier: MIT */
/* The parts of tessera-cc. Its front ends stand in for Mesa's state tracker. */
#pragma once

#include "tsr_pipeline.h"

struct cc_source {
   const char *name;
   gl_shader_stage stage; /* of GLSL; SPIR-V names its own */
   const void *bytes;     /* followed by a zero */
   size_t size;
};

/* It is a ralloc context. */
struct cc_program {
   nir_shader *vertex, *fragment; /* as the driver would get them; either may be NULL */
   char *layout;                  /* comments that say where each uniform is */
   char *error;
};

/* What the driver would upload for a draw. */
struct cc_variant {
   struct tsr_binary geometry, fragment; /* without code if the shader is absent */
   unsigned record_units;
};

/* Each returns false and sets program->error if it fails. */
bool cc_link_glsl(struct cc_program *program, const struct cc_source *sources, unsigned count,
                  const nir_shader_compiler_options *options);
bool cc_load_spirv(struct cc_program *program, const struct cc_source *source);

/* The key's attributes are filled in: floats, as many as the shader reads. */
bool cc_compile(struct cc_program *program, struct tsr_pipeline *pipeline,
                struct tsr_geometry_key key, struct cc_variant *variant);

/* Packs a shader's loose uniforms into constant buffer 0, and returns the bytes that they take. */
unsigned cc_lower_uniforms(struct cc_program *program, nir_shader *nir);
void cc_note_uniform(struct cc_program *program, const nir_shader *nir, const char *name,
                     unsigned offset, unsigned size);

/* timing.c. Each call charges the CPU time since the one before it to a step. */
void cc_time_pass(const char *name, bool back_end);
void cc_time_front_end(void);
void cc_time_nothing(void);
void cc_print_times(FILE *out);

bool cc_fail(struct cc_program *program, const char *format, ...) PRINTFLIKE(2, 3);
