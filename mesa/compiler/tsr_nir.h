/* SPDX-License-Identifier: MIT */
/* The compiler's passes over NIR. Each returns whether it changed anything. */
#pragma once

#include "compiler/nir/nir_builder.h"

#include "tsr_pipeline.h"

/* An array with at most this many elements is indexed by selects, not kept in scratch memory. */
#define TSR_SELECT_ARRAY_LIMIT 8

/* Takes a shader that ends with end_tsr to what instruction selection accepts. */
void tsr_nir_finish(struct tsr_pipeline *p, nir_shader *nir, struct tsr_binary *binary);

bool tsr_nir_lower_arrays(nir_shader *nir);
bool tsr_nir_lower_textures(nir_shader *nir);
bool tsr_nir_lower_uniforms(nir_shader *nir, struct tsr_binary *binary);
bool tsr_nir_lower_division(nir_shader *nir);
bool tsr_nir_opt_algebraic(nir_shader *nir);
bool tsr_nir_opt_ranges(nir_shader *nir);
bool tsr_nir_hoist_invariants(nir_shader *nir);
bool tsr_nir_order_sums(nir_shader *nir);
bool tsr_nir_count_down(nir_shader *nir);
bool tsr_nir_isolate_cold(nir_shader *nir);
bool tsr_nir_hoist_coordinates(nir_shader *nir);
bool tsr_nir_sink(nir_shader *nir);

/* Unswitches one loop at most, and takes the instructions that it copies from the budget. */
bool tsr_nir_unswitch(nir_shader *nir, unsigned *budget);

/* Whether it loads words of the uniform table. */
bool tsr_nir_is_uniform_operand(const nir_intrinsic_instr *intr);

/* Whether it reads other threads of the quad, which must therefore compute its sources too. */
bool tsr_nir_reads_neighbours(const nir_instr *instr);

/* NIR has no hint for an unlikely branch. This one stands for it, and applies to the first side. */
static inline bool
tsr_nir_is_cold(const nir_if *nif)
{
   return nif->control == nir_selection_control_dont_flatten;
}

static inline nir_def *
tsr_nir_load_param_word(nir_builder *b, unsigned offset)
{
   return nir_load_push_constant(b, 1, 32, nir_imm_int(b, (int)offset),
                                 .range = sizeof(struct tsr_draw_params));
}
