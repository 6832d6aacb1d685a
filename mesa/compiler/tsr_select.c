/* SPDX-License-Identifier: MIT */
/* Instruction selection: the walk over NIR's control flow. */

#include "tsr_select.h"

struct walk {
   struct tsr_select sel;
   struct tsr_program *program;

   /* By NIR's block index. */
   struct tsr_block **blocks;
   BITSET_WORD *reachable;

   unsigned end_of_loops; /* the index of the first NIR block after the last loop */

   struct tsr_node *loop;
   bool under_divergent_if; /* one inside `loop` */
   bool cold;
};

static void
select_alu(struct tsr_select *sel, nir_alu_instr *alu)
{
   for (unsigned c = 0; c < alu->def.num_components; c++) {
      const nir_scalar result = nir_get_scalar(&alu->def, c);

      sel->refs[alu->def.index][c] = nir_op_is_vec_or_mov(alu->op)
                                        ? tsr_select_ref(sel, nir_scalar_chase_movs(result))
                                        : tsr_select_alu(sel, result);
   }
}

static void
select_constant(struct tsr_select *sel, const nir_load_const_instr *load)
{
   for (unsigned c = 0; c < load->def.num_components; c++) {
      const uint32_t bits = nir_const_value_as_uint(load->value[c], load->def.bit_size);

      sel->refs[load->def.index][c] = tsr_constant(load->def.bit_size == 1 ? -bits : bits);
   }
}

static void
select_instr(struct walk *walk, struct tsr_block *block, nir_instr *instr)
{
   struct tsr_select *sel = &walk->sel;

   switch (instr->type) {
   case nir_instr_type_alu:
      select_alu(sel, nir_instr_as_alu(instr));
      break;
   case nir_instr_type_load_const:
      select_constant(sel, nir_instr_as_load_const(instr));
      break;
   case nir_instr_type_intrinsic:
      tsr_select_intrinsic(sel, nir_instr_as_intrinsic(instr),
                           instr->block->index < walk->end_of_loops);
      break;
   case nir_instr_type_tex:
      tsr_select_tex(sel, nir_instr_as_tex(instr));
      break;
   case nir_instr_type_phi:
      /* select_phis() makes the instruction, once its sources exist. */
      sel->refs[nir_instr_as_phi(instr)->def.index][0] = tsr_new_value(walk->program);
      break;
   case nir_instr_type_jump:
      assert(walk->loop && "returns are lowered");
      block->jump =
         nir_instr_as_jump(instr)->type == nir_jump_break ? TSR_JUMP_BREAK : TSR_JUMP_CONTINUE;
      walk->loop->divergent |= walk->under_divergent_if;
      break;
   case nir_instr_type_undef:
      break;
   default:
      unreachable("unexpected NIR instruction");
   }
}

static void
select_block(struct walk *walk, nir_block *source, struct list_head *list)
{
   struct tsr_block *block = tsr_block_create(walk->program);

   tsr_node_create(walk->program, list, TSR_NODE_BLOCK)->block = block;
   walk->blocks[source->index] = block;
   walk->sel.b.cursor = &block->instrs;
   block->cold = walk->cold;

   /* NIR keeps a block after an if whose sides both jump. It stays empty and has no edges. */
   if (!BITSET_TEST(walk->reachable, source->index))
      return;

   nir_foreach_instr (instr, source)
      select_instr(walk, block, instr);

   for (unsigned s = 0; s < 2 && source->successors[s]; s++)
      BITSET_SET(walk->reachable, source->successors[s]->index);
}

static void select_list(struct walk *walk, struct exec_list *source, struct list_head *list);

static void
select_if(struct walk *walk, nir_if *nif, struct list_head *list)
{
   struct tsr_node *node = tsr_node_create(walk->program, list, TSR_NODE_IF);
   const struct tsr_condition condition =
      tsr_select_condition(&walk->sel, nir_scalar_resolved(nif->condition.ssa, 0));
   struct tsr_instr *branch = tsr_insert(&walk->sel.b, TSR_OP_IF, 0, 1);
   const bool was_cold = walk->cold, was_divergent = walk->under_divergent_if;

   branch->src[0] = condition.ref;
   branch->invert = condition.invert;
   node->divergent =
      nir_src_is_divergent(&nif->condition) || (walk->program->debug & TSR_NO_UNIFORM_FLOW);
   walk->program->has_uniform_flow |= !node->divergent;

   walk->under_divergent_if |= node->divergent;
   walk->cold |= tsr_nir_is_cold(nif);
   select_list(walk, &nif->then_list, &node->body);
   walk->cold = was_cold;
   select_list(walk, &nif->else_list, &node->else_body);
   walk->under_divergent_if = was_divergent;
}

static void
select_loop(struct walk *walk, nir_loop *loop, struct list_head *list)
{
   struct tsr_node *outer = walk->loop;
   const bool was_divergent = walk->under_divergent_if;

   assert(!nir_loop_has_continue_construct(loop));
   walk->loop = tsr_node_create(walk->program, list, TSR_NODE_LOOP);
   walk->under_divergent_if = false;
   select_list(walk, &loop->body, &walk->loop->body);
   walk->loop = outer;
   walk->under_divergent_if = was_divergent;

   walk->blocks[nir_loop_first_block(loop)->index]->loop_end =
      walk->blocks[nir_loop_last_block(loop)->index];
}

static void
select_list(struct walk *walk, struct exec_list *source, struct list_head *list)
{
   foreach_list_typed (nir_cf_node, node, node, source) {
      if (node->type == nir_cf_node_if)
         select_if(walk, nir_cf_node_as_if(node), list);
      else if (node->type == nir_cf_node_loop)
         select_loop(walk, nir_cf_node_as_loop(node), list);
      else
         select_block(walk, nir_cf_node_as_block(node), list);
   }
}

static void
select_phis(struct walk *walk, nir_block *source)
{
   struct tsr_block *block = walk->blocks[source->index];
   struct tsr_builder b = {walk->program, &block->phis};

   nir_foreach_phi (phi, source) {
      struct tsr_instr *instr = tsr_insert(&b, TSR_OP_PHI, 1, tsr_nr_predecessors(block));

      assert(phi->def.num_components == 1);
      instr->dst[0] = walk->sel.refs[phi->def.index][0];

      nir_foreach_phi_src (src, phi) {
         if (BITSET_TEST(walk->reachable, src->pred->index))
            instr->src[walk->blocks[src->pred->index]->edge] =
               walk->sel.refs[src->src.ssa->index][0];
      }
   }
}

static unsigned
find_end_of_loops(nir_function_impl *impl)
{
   unsigned end = 0;

   nir_foreach_block (block, impl) {
      const nir_cf_node *previous = nir_cf_node_prev(&block->cf_node);

      if (previous && previous->type == nir_cf_node_loop)
         end = block->index;
   }
   return end;
}

void
tsr_select_instructions(struct tsr_program *program, nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   void *memory = ralloc_context(program);

   nir_index_ssa_defs(impl);
   nir_metadata_require(impl, nir_metadata_control_flow);

   struct walk walk = {
      .sel.b.program = program,
      .sel.nir = nir,
      .sel.refs = rzalloc_array_size(memory, sizeof(*walk.sel.refs), impl->ssa_alloc),
      .sel.ranges = _mesa_pointer_hash_table_create(memory),
      .sel.intervals = tsr_nir_analyse_ranges(nir),
      .program = program,
      .blocks = rzalloc_array(memory, struct tsr_block *, impl->num_blocks + 1),
      .reachable = rzalloc_array(memory, BITSET_WORD, BITSET_WORDS(impl->num_blocks + 1)),
      .end_of_loops = find_end_of_loops(impl),
   };

   ralloc_steal(memory, walk.sel.intervals);
   program->is_fragment = nir->info.stage == MESA_SHADER_FRAGMENT;
   program->binary->scratch_size = ALIGN_POT(nir->scratch_size, 4 * TSR_MAX_VECTOR);
   BITSET_SET(walk.reachable, 0);
   select_list(&walk, &impl->body, &program->body);

   nir_foreach_block (block, impl) {
      for (unsigned s = 0; s < 2 && BITSET_TEST(walk.reachable, block->index); s++) {
         if (block->successors[s] && block->successors[s] != impl->end_block)
            tsr_link_blocks(walk.blocks[block->index], walk.blocks[block->successors[s]->index]);
      }
   }

   nir_foreach_block (block, impl) {
      if (BITSET_TEST(walk.reachable, block->index))
         select_phis(&walk, block);
   }

   ralloc_free(memory);
}
