/* SPDX-License-Identifier: MIT */
/*
 * Makes a program of the instructions that tsr_opt_preamble() took out of a
 * shader. It loads their inputs from the words after a uniform table, and stores
 * their results in the table.
 *
 * A dispatch is allowed only between passes, so each thread takes one draw's
 * table, and one dispatch serves all the draws of a pass that use the shader.
 */

#include "util/hash_table.h"

#include "tsr_ir.h"

struct building {
   struct tsr_builder b;
   struct tsr_binary *shader;
   struct tsr_ref table; /* the address of the thread's */

   struct tsr_ref *names; /* of the shader's values */
   struct hash_table_u64 *inputs;
   struct tsr_instr *load; /* the last */
};

/* Inputs follow the table in memory, in the order of their first use, so they load in fours. */
static struct tsr_ref
load_input(struct building *p, struct tsr_ref input)
{
   const struct tsr_ref *loaded = _mesa_hash_table_u64_search(p->inputs, tsr_word_key(input));

   if (loaded)
      return *loaded;

   const unsigned word = p->shader->uniform_count + p->shader->preamble.input_count++;

   if (!p->load || p->load->nr_dsts == TSR_MAX_VECTOR) {
      p->load = tsr_insert(&p->b, TSR_OP_LOAD, TSR_MAX_VECTOR, 1);
      p->load->nr_dsts = 0;
      p->load->src[0] = p->table;
      p->load->offset = 4 * word;
   }

   struct tsr_ref *dst = &p->load->dst[p->load->nr_dsts++];

   *dst = tsr_new_value(p->b.program);
   p->shader->uniforms[word] = (struct tsr_uniform){
      input.file == TSR_FILE_USER ? TSR_UNIFORM_USER : TSR_UNIFORM_PARAM, input.index};
   _mesa_hash_table_u64_insert(p->inputs, tsr_word_key(input), dst);
   return *dst;
}

static void
copy_instr(struct building *p, const struct tsr_instr *instr)
{
   struct tsr_ref srcs[3];

   for (unsigned s = 0; s < instr->nr_srcs; s++) {
      const struct tsr_ref src = instr->src[s];

      srcs[s] = tsr_is_draw_input(src)       ? tsr_modified(load_input(p, src), src)
                : src.file == TSR_FILE_VALUE ? tsr_modified(p->names[src.index], src)
                                             : src;
   }

   p->names[instr->dst[0].index] = tsr_new_value(p->b.program);
   tsr_insert_alu(&p->b, instr->op, p->names[instr->dst[0].index], srcs)->sat = instr->sat;
}

/* How many words from `first` are results that one store can write. */
static unsigned
storable_words(const struct tsr_binary *shader, unsigned first)
{
   unsigned count = 0;

   while (count < TSR_MAX_VECTOR && first + count < shader->uniform_count &&
          shader->uniforms[first + count].source == TSR_UNIFORM_PREAMBLE)
      count++;
   while (count > 1 && (count == 3 || first % count))
      count--;
   return count;
}

static void
store_results(struct building *p)
{
   for (unsigned first = 0, count; first < p->shader->uniform_count; first += MAX2(count, 1)) {
      count = storable_words(p->shader, first);
      if (count == 0)
         continue;

      struct tsr_instr *store = tsr_insert(&p->b, TSR_OP_STORE, 0, 1 + count);

      store->src[0] = p->table;
      store->offset = 4 * first;
      for (unsigned w = 0; w < count; w++)
         store->src[1 + w] = p->names[p->shader->uniforms[first + w].value];
   }
}

struct tsr_program *
tsr_build_preamble(struct tsr_program *shader, struct tsr_binary *binary)
{
   struct tsr_program *program = tsr_program_create(binary, shader->debug);
   struct tsr_block *block = tsr_block_create(program);
   struct building p = {
      .b = {program, &block->instrs},
      .shader = shader->binary,
      .table = tsr_new_value(program),
      .names = ralloc_array(program, struct tsr_ref, shader->nr_values),
      .inputs = _mesa_hash_table_u64_create(program),
   };

   program->table_capacity = TSR_PREAMBLE_WORDS - TSR_SPILL_WORDS;
   tsr_node_create(program, &program->body, TSR_NODE_BLOCK)->block = block;

   const struct tsr_ref entry = tsr_alu(&p.b, IMAD, tsr_special(TSR_SPECIAL_THREAD, 0),
                                        tsr_constant(4), tsr_param(preamble_list));
   struct tsr_instr *load = tsr_insert(&p.b, TSR_OP_LOAD, 1, 1);

   load->dst[0] = p.table;
   load->src[0] = entry;

   list_for_each_entry (struct tsr_instr, instr, &shader->preamble, link)
      copy_instr(&p, instr);
   store_results(&p);

   struct tsr_instr *end = tsr_insert(&p.b, TSR_OP_END, 0, 2);

   end->src[0] = end->src[1] = tsr_constant(0);
   return program;
}
