/* SPDX-License-Identifier: MIT */
/*
 * Takes arithmetic on uniforms alone out of a shader, into a preamble that runs
 * once for each draw and leaves its results in the draw's uniform table:
 *
 *    %1 = fmul user0, user4                 preamble:  %1 = fmul user0, user4
 *    %2 = rsq %1                    ->                 %2 = rsq %1
 *    %3 = fmul %0, %2                       shader:    %3 = fmul %0, preamble2
 *
 * The preamble runs on the GPU. The board's CPU has no floating point, so each
 * operation would cost it more than a hundred warps save; and the lanes give the
 * same bits in the preamble as in the shader, so hoisting changes no result.
 *
 * A dispatch is allowed only between passes, so each thread takes one draw's
 * table, and one dispatch serves all the draws of a pass that use the shader.
 */

#include "util/hash_table.h"

#include "tsr_ir.h"

/*
 * The clocks that a warp must save. A dispatch costs some hundreds, and a pass
 * has many more fragment warps than geometry warps.
 */
#define MIN_FRAGMENT_GAIN 2
#define MIN_GEOMETRY_GAIN 8

#define SFU_COST  4
#define LOOP_COST 8

struct value {
   unsigned uses; /* by instructions that stay */
   bool hoisted;
   bool needs_move; /* one of those cannot read it from the table */
};

struct hoisting {
   struct value *values;
   int room; /* in the table, for results */
   int gain;
};

static bool
is_input(struct tsr_ref ref)
{
   return ref.file == TSR_FILE_USER || ref.file == TSR_FILE_PARAM;
}

static void
count_sources(struct hoisting *h, struct hash_table_u64 *inputs, const struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      if (src->file == TSR_FILE_VALUE) {
         h->values[src->index].uses++;
      } else if (is_input(*src) && !_mesa_hash_table_u64_search(inputs, tsr_word_key(*src))) {
         _mesa_hash_table_u64_insert(inputs, tsr_word_key(*src), h);
         h->room--;
      }
   }
}

static bool
is_hoisted(const struct hoisting *h, struct tsr_ref ref)
{
   return ref.file == TSR_FILE_VALUE && h->values[ref.index].hoisted;
}

static bool
can_hoist(const struct hoisting *h, const struct tsr_instr *instr)
{
   if (instr->nr_dsts != 1 || !tsr_has_pair(instr))
      return false;

   tsr_foreach_src (instr, src) {
      if (src->file != TSR_FILE_CONSTANT && !is_input(*src) && !is_hoisted(h, *src))
         return false;
   }
   return h->room > 0;
}

static void
note_moves(struct hoisting *h, const struct tsr_instr *instr)
{
   bool has_pair = tsr_has_pair(instr) && instr->op != TSR_OP_PHI;

   tsr_foreach_src (instr, src)
      has_pair &= src->file < TSR_FILE_COEF;

   tsr_foreach_value_src (instr, src) {
      struct value *value = &h->values[src->index];

      if (value->hoisted && !has_pair && !value->needs_move) {
         value->needs_move = true;
         h->gain--;
      }
   }
}

/* Arithmetic cannot fault, so it is hoisted from under any branch that is not cold. */
static void
choose(struct hoisting *h, struct tsr_program *program)
{
   unsigned end_of_loop = 0;

   tsr_foreach_block (program, block) {
      if (block->loop_end)
         end_of_loop = MAX2(end_of_loop, block->loop_end->index + 1);
      if (block->cold)
         continue;

      tsr_foreach_phi (block, phi)
         note_moves(h, phi);

      tsr_foreach_instr (block, instr) {
         if (!can_hoist(h, instr)) {
            note_moves(h, instr);
            continue;
         }

         h->values[instr->dst[0].index].hoisted = true;
         h->gain += (tsr_instr_unit(instr) == TSR_UNIT_SFU ? SFU_COST : 1) *
                    (block->index < end_of_loop ? LOOP_COST : 1);
         h->room--;
         tsr_foreach_value_src (instr, src)
            h->room += --h->values[src->index].uses == 0;
      }
   }
}

static void
read_from_table(const struct hoisting *h, struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      if (is_hoisted(h, *src))
         src->file = TSR_FILE_PREAMBLE;
   }
}

bool
tsr_opt_preamble(struct tsr_program *program)
{
   struct hoisting h = {
      .values = rzalloc_array(NULL, struct value, program->nr_values),
      .room = TSR_MAX_UNIFORM_WORDS - TSR_SPILL_WORDS,
   };
   struct hash_table_u64 *inputs = _mesa_hash_table_u64_create(h.values);

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         count_sources(&h, inputs, phi);
      tsr_foreach_instr (block, instr)
         count_sources(&h, inputs, instr);
   }

   choose(&h, program);

   const bool worthwhile = h.gain >= (program->is_fragment ? MIN_FRAGMENT_GAIN : MIN_GEOMETRY_GAIN);

   tsr_foreach_block (program, block) {
      if (!worthwhile)
         break;

      tsr_foreach_phi (block, phi)
         read_from_table(&h, phi);

      tsr_foreach_instr (block, instr) {
         if (instr->nr_dsts == 1 && is_hoisted(&h, instr->dst[0])) {
            list_del(&instr->link);
            list_addtail(&instr->link, &program->preamble);
         } else {
            read_from_table(&h, instr);
         }
      }
   }

   ralloc_free(h.values);
   return worthwhile;
}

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

      srcs[s] = is_input(src)                ? tsr_modified(load_input(p, src), src)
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
