/* SPDX-License-Identifier: MIT */
/* Compiles a NIR shader and runs one warp of it on the model's core. */
#pragma once

#include "core.h"
#include "report.h"
#include "tsr_ir.h"
#include "tsr_nir.h"

#define USER_WORDS 512

/* Each thread has this many words at DATA_ADDRESS, for loads and stores. */
#define DATA_ADDRESS      0x10000
#define THREAD_DATA_WORDS 64

struct machine {
   uint32_t user[USER_WORDS]; /* constant buffer 0 */
   uint32_t data[TSR_WARP_THREADS][THREAD_DATA_WORDS];
   struct tsr_model_warp warp;
};

/* Returns a builder for an empty shader. */
nir_builder begin_shader(gl_shader_stage stage);

nir_def *load_user(nir_builder *b, nir_def *word, unsigned components);

/* The address of a word of the thread's own data. */
nir_def *data_address(nir_builder *b, unsigned word);

/* The TSR_NO_ flags of the optimisations that have changed a shader. */
extern unsigned optimisations_seen;

/* Compiles a copy of the shader, with enum tsr_debug flags and those of TESSERA_DEBUG. */
bool compile(const nir_shader *nir, unsigned debug, struct tsr_binary *binary);

/* Returns false on a fault. A missing wait aborts. */
bool run(const struct tsr_binary *binary, struct machine *machine);
