/* SPDX-License-Identifier: MIT */
/*
 * Local arrays that have variable indices. Small ones become selects. Large
 * ones go to scratch memory with their indices clamped, so that a wild one can
 * neither fault the job nor reach another thread's array.
 */

#include "tsr_nir.h"

static bool
clamp_index(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
   if (instr->type != nir_instr_type_deref)
      return false;

   nir_deref_instr *deref = nir_instr_as_deref(instr);

   if (deref->deref_type != nir_deref_type_array || deref->modes != nir_var_function_temp ||
       nir_src_is_const(deref->arr.index))
      return false;

   const struct glsl_type *array = nir_deref_instr_parent(deref)->type;
   const unsigned length =
      glsl_type_is_vector(array) ? glsl_get_vector_elements(array) : glsl_get_length(array);

   b->cursor = nir_before_instr(instr);
   nir_src_rewrite(&deref->arr.index,
                   nir_umin(b, deref->arr.index.ssa, nir_imm_int(b, (int)length - 1)));
   return true;
}

bool
tsr_nir_lower_arrays(nir_shader *nir)
{
   bool progress = nir_lower_indirect_derefs(nir, nir_var_function_temp, TSR_SELECT_ARRAY_LIMIT);

   progress |= nir_shader_instructions_pass(nir, clamp_index, nir_metadata_control_flow, NULL);
   progress |=
      nir_lower_vars_to_scratch(nir, nir_var_function_temp, 0, glsl_get_natural_size_align_bytes,
                                glsl_get_natural_size_align_bytes);
   return nir_lower_indirect_derefs(nir, nir_var_function_temp, UINT32_MAX) || progress;
}
