/* SPDX-License-Identifier: MIT */
/* The compiler's passes over NIR. Each returns whether it changed anything. */
#pragma once

#include "compiler/nir/nir_builder.h"

#include "tsr_compiler.h"

/* Makes a shader scalar, and optimises it until nothing changes. */
void tsr_nir_optimize(nir_shader *nir);

/* Takes a shader that ends with end_tsr to what instruction selection accepts. */
void tsr_nir_finish(nir_shader *nir, struct tsr_binary *binary);

bool tsr_nir_lower_textures(nir_shader *nir);
bool tsr_nir_lower_memory(nir_shader *nir, struct tsr_binary *binary);
bool tsr_nir_order_sums(nir_shader *nir);
bool tsr_nir_sink(nir_shader *nir);

static inline nir_def *
tsr_nir_load_param_word(nir_builder *b, unsigned offset)
{
   return nir_load_push_constant(b, 1, 32, nir_imm_int(b, (int)offset),
                                 .range = sizeof(struct tsr_draw_params));
}
