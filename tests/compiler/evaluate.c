/* SPDX-License-Identifier: MIT */
/*
 * A NIR interpreter. Its arithmetic is NIR's constant folder, so it shares
 * nothing with the back end or the model.
 */

#include "evaluate.h"

#include "compiler/nir/nir_constant_expressions.h"

#define MAX_ARRAY_LENGTH 32

enum flow {
   NEXT,
   BREAK,
   CONTINUE,
   STOP
};

struct thread {
   struct machine *machine;
   unsigned id;
   nir_const_value (*values)[NIR_MAX_VEC_COMPONENTS];
   nir_const_value (*variables)[MAX_ARRAY_LENGTH];
};

static nir_const_value *
value_of(const struct thread *t, nir_src src)
{
   return t->values[src.ssa->index];
}

static void
run_alu(struct thread *t, const nir_alu_instr *alu)
{
   const nir_op_info *info = &nir_op_infos[alu->op];
   nir_const_value sources[NIR_ALU_MAX_INPUTS][NIR_MAX_VEC_COMPONENTS],
      *pointers[NIR_ALU_MAX_INPUTS];
   unsigned bit_size = nir_alu_type_get_type_size(info->output_type) ? 0 : alu->def.bit_size;

   for (unsigned s = 0; s < info->num_inputs; s++) {
      if (!bit_size && !nir_alu_type_get_type_size(info->input_types[s]))
         bit_size = alu->src[s].src.ssa->bit_size;

      pointers[s] = sources[s];
      for (unsigned c = 0; c < nir_ssa_alu_instr_src_components(alu, s); c++)
         sources[s][c] = value_of(t, alu->src[s].src)[alu->src[s].swizzle[c]];
   }

   nir_eval_const_opcode(alu->op, t->values[alu->def.index], alu->def.num_components,
                         bit_size ?: 32, pointers, FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32);
}

static nir_const_value *
variable_at(const struct thread *t, nir_src src)
{
   const nir_deref_instr *deref = nir_src_as_deref(src);
   const unsigned element =
      deref->deref_type == nir_deref_type_array ? value_of(t, deref->arr.index)->u32 : 0;

   return &t->variables[nir_deref_instr_get_variable(deref)->index][element];
}

static uint32_t *
data_at(const struct thread *t, nir_src address)
{
   return &t->machine
              ->data[t->id][(value_of(t, address)->u32 - DATA_ADDRESS) / 4 % THREAD_DATA_WORDS];
}

static void
load_words(struct thread *t, const nir_intrinsic_instr *intr, const uint32_t *words)
{
   for (unsigned c = 0; c < intr->def.num_components; c++)
      t->values[intr->def.index][c].u32 = words[c];
}

static enum flow
run_intrinsic(struct thread *t, const nir_intrinsic_instr *intr)
{
   struct tsr_model_warp *warp = &t->machine->warp;

   switch (intr->intrinsic) {
   case nir_intrinsic_load_deref:
      *t->values[intr->def.index] = *variable_at(t, intr->src[0]);
      break;
   case nir_intrinsic_store_deref:
      *variable_at(t, intr->src[0]) = *value_of(t, intr->src[1]);
      break;
   case nir_intrinsic_load_thread_id_tsr:
      load_words(t, intr, &t->id);
      break;
   case nir_intrinsic_load_record_base_tsr:
      load_words(t, intr, &(uint32_t){DATA_ADDRESS});
      break;
   case nir_intrinsic_load_ubo:
      load_words(t, intr, &t->machine->user[value_of(t, intr->src[1])->u32 / 4]);
      break;
   case nir_intrinsic_load_global:
   case nir_intrinsic_load_global_constant:
      load_words(t, intr, data_at(t, intr->src[0]));
      break;
   case nir_intrinsic_store_global:
      u_foreach_bit (c, warp->live & BITFIELD_BIT(t->id) ? nir_intrinsic_write_mask(intr) : 0)
         data_at(t, intr->src[1])[c] = value_of(t, intr->src[0])[c].u32;
      break;
   case nir_intrinsic_demote_if:
   case nir_intrinsic_terminate_if:
      if (!value_of(t, intr->src[0])->b)
         break;
      warp->live &= ~BITFIELD_BIT(t->id);
      return intr->intrinsic == nir_intrinsic_terminate_if ? STOP : NEXT;
   case nir_intrinsic_end_tsr:
      warp->a[t->id] = value_of(t, intr->src[0])->u32;
      warp->b[t->id] = value_of(t, intr->src[1])->u32;
      break;
   default:
      unreachable("the tests use no other intrinsic");
   }
   return NEXT;
}

static enum flow
run_block(struct thread *t, nir_block *block)
{
   nir_foreach_instr (instr, block) {
      if (instr->type == nir_instr_type_alu) {
         run_alu(t, nir_instr_as_alu(instr));
      } else if (instr->type == nir_instr_type_load_const) {
         const nir_load_const_instr *load = nir_instr_as_load_const(instr);

         memcpy(t->values[load->def.index], load->value,
                load->def.num_components * sizeof(*load->value));
      } else if (instr->type == nir_instr_type_jump) {
         return nir_instr_as_jump(instr)->type == nir_jump_break ? BREAK : CONTINUE;
      } else if (instr->type == nir_instr_type_intrinsic &&
                 run_intrinsic(t, nir_instr_as_intrinsic(instr)) == STOP) {
         return STOP;
      }
   }
   return NEXT;
}

static enum flow
run_list(struct thread *t, struct exec_list *list)
{
   foreach_list_typed (nir_cf_node, node, node, list) {
      enum flow flow;

      if (node->type == nir_cf_node_block) {
         flow = run_block(t, nir_cf_node_as_block(node));
      } else if (node->type == nir_cf_node_if) {
         nir_if *nif = nir_cf_node_as_if(node);

         flow = run_list(t, value_of(t, nif->condition)->b ? &nif->then_list : &nif->else_list);
      } else {
         do
            flow = run_list(t, &nir_cf_node_as_loop(node)->body);
         while (flow == NEXT || flow == CONTINUE);
         flow = flow == BREAK ? NEXT : flow;
      }

      if (flow != NEXT)
         return flow;
   }
   return NEXT;
}

void
evaluate(nir_shader *nir, struct machine *machine)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct thread t = {.machine = machine};

   nir_index_ssa_defs(impl);
   t.values = rzalloc_array_size(NULL, sizeof(*t.values), impl->ssa_alloc);
   t.variables =
      rzalloc_array_size(t.values, sizeof(*t.variables), nir_function_impl_index_vars(impl));

   u_foreach_bit (id, machine->warp.run) {
      t.id = id;
      run_list(&t, &impl->body);
   }
   ralloc_free(t.values);
}
