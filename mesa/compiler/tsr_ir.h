/* SPDX-License-Identifier: MIT */
/*
 * The back end's IR: machine operations on scalar SSA values.
 *
 * It keeps two views of control flow. The edges between blocks are the paths
 * that one thread can take. Registers belong to a thread and writes are
 * masked, so liveness and register allocation need no other. The tree of ifs
 * and loops says what the warp does, and becomes the mask instructions and
 * jumps only when the code is emitted.
 */
#pragma once

#include "util/bitset.h"
#include "util/list.h"
#include "util/u_dynarray.h"

#include "tsr_isa.h"
#include "tsr_pipeline.h"

#define TSR_SIGN_BIT    0x80000000u
#define TSR_MAX_VECTOR  4
#define TSR_MAX_OFFSET  4095
#define TSR_SPILL_WORDS 4 /* of the uniform table, kept free for addressing spills */

/* The program counter has 16 bits. */
#define TSR_MAX_INSTRUCTIONS 65536

enum tsr_file {
   TSR_FILE_UNDEF,
   TSR_FILE_VALUE,    /* an SSA value */
   TSR_FILE_LOCATION, /* whatever is at `location`; only in the allocator's copies */

   TSR_FILE_PIXEL, /* x or y, which need no pair */

   /* Words that need a place in the uniform table. Zero and short constants do not. */
   TSR_FILE_CONSTANT, /* `index` is the value */
   TSR_FILE_USER,
   TSR_FILE_PARAM,
   TSR_FILE_PREAMBLE, /* `index` is a value that the preamble computes */

   /* Words of a pair, in the order of enum tsr_space. `index` is 2 * pair + word. */
   TSR_FILE_IMMEDIATE,
   TSR_FILE_UNIFORM,
   TSR_FILE_COEF,
   TSR_FILE_SPECIAL,
};

/* Locations below this one are registers, and the others are spill slots. */
#define TSR_FIRST_SLOT TSR_MAX_REGISTERS

struct tsr_ref {
   uint32_t index;
   uint32_t location : 24;
   uint32_t file : 4; /* enum tsr_file */
   bool neg : 1, abs : 1;
   bool dies : 1; /* the value is not live after this instruction */
};

/* Operations that the hardware lacks. They follow enum tsr_op. */
enum tsr_pseudo_op {
   TSR_OP_PHI = 128,
   TSR_OP_COPY, /* to a location, from a location or an operand */
   TSR_OP_SWAP, /* exchanges the registers that are its sources */
   TSR_OP_KEEP, /* does nothing but keep its source live */
};

struct tsr_instr {
   struct list_head link;
   unsigned op;

   /* A store's sources are its address and its words; a phi's follow its block's predecessors. */
   unsigned nr_dsts, nr_srcs;
   struct tsr_ref *dst, *src;

   bool sat;
   bool invert;       /* if, discard: the condition is src[0] == 0 */
   bool terminates;   /* discard: the threads also stop, since a loop may follow */
   bool ordered;      /* load: stores may change what it reads */
   bool helpers;      /* store */
   bool explicit_lod; /* tex */
   uint8_t mask, texture;
   uint8_t lanes;   /* quad: the thread that each one reads */
   uint16_t offset; /* load, store */
};

enum tsr_jump {
   TSR_JUMP_NONE,
   TSR_JUMP_BREAK,
   TSR_JUMP_CONTINUE
};

struct tsr_block {
   struct list_head link; /* blocks are in source order, so dominators come first */
   unsigned index;

   /* The block before an if ends with TSR_OP_IF, which holds the condition. */
   struct list_head phis, instrs;
   enum tsr_jump jump;

   /* No edge joins a block with two successors to one with two predecessors. */
   struct tsr_block *successors[2];
   struct util_dynarray predecessors;
   struct tsr_block *loop_end; /* for a loop's header, its last block */
   unsigned edge;              /* with one successor, its place among that one's predecessors */

   bool cold; /* it rarely runs, so spilling here is better than having fewer warps */

   /* Sets of values, from tsr_compute_liveness(). live_in leaves out the block's phis. */
   struct util_dynarray live_in, live_out;
   unsigned pressure; /* the most values live at once */
};

enum tsr_node_type {
   TSR_NODE_BLOCK,
   TSR_NODE_IF,
   TSR_NODE_LOOP
};

/* A list of nodes starts and ends with a block, and has one between any two others. */
struct tsr_node {
   struct list_head link;
   enum tsr_node_type type;
   struct tsr_block *block;
   struct list_head body, else_body;
   bool divergent; /* threads of a warp may part here */
};

struct tsr_program {
   linear_ctx *memory;
   unsigned debug; /* enum tsr_debug */

   struct list_head blocks;
   struct list_head body;
   unsigned nr_blocks, nr_values;
   bool is_fragment;
   bool has_uniform_flow; /* some if needs no mask */

   struct list_head preamble; /* the instructions that tsr_opt_preamble() took out */
   unsigned table_capacity;   /* uniform words, besides those for spills */

   BITSET_WORD *live; /* for tsr_liveness.c alone */

   /* From tsr_choose_registers(). Spilling takes the two after the usable ones. */
   unsigned usable_registers;
   bool may_spill;

   bool allocated;
   unsigned nr_slots;
   struct tsr_binary *binary;

   const char *unsupported; /* what selection found no instruction for, or NULL */
};

#define tsr_foreach_block(p, b) list_for_each_entry (struct tsr_block, b, &(p)->blocks, link)
#define tsr_foreach_block_rev(p, b)                                                                \
   list_for_each_entry_rev (struct tsr_block, b, &(p)->blocks, link)
#define tsr_foreach_node(list, n) list_for_each_entry (struct tsr_node, n, list, link)
#define tsr_foreach_phi(b, i)     list_for_each_entry_safe (struct tsr_instr, i, &(b)->phis, link)
#define tsr_foreach_instr(b, i)   list_for_each_entry_safe (struct tsr_instr, i, &(b)->instrs, link)
#define tsr_foreach_instr_rev(b, i)                                                                \
   list_for_each_entry_safe_rev (struct tsr_instr, i, &(b)->instrs, link)

#define tsr_foreach_dst(i, d) for (struct tsr_ref *d = (i)->dst; d < (i)->dst + (i)->nr_dsts; d++)
#define tsr_foreach_src(i, s) for (struct tsr_ref *s = (i)->src; s < (i)->src + (i)->nr_srcs; s++)
#define tsr_foreach_value_src(i, s)                                                                \
   tsr_foreach_src (i, s)                                                                          \
      if (s->file == TSR_FILE_VALUE)

static inline struct tsr_ref
tsr_operand(enum tsr_file file, uint32_t index)
{
   return (struct tsr_ref){.file = file, .index = index};
}

static inline struct tsr_ref
tsr_constant(uint32_t bits)
{
   return tsr_operand(TSR_FILE_CONSTANT, bits);
}

static inline struct tsr_ref
tsr_float(float value)
{
   return tsr_constant(tsr_float_bits(value));
}

static inline struct tsr_ref
tsr_special(enum tsr_special pair, unsigned word)
{
   return tsr_operand(TSR_FILE_SPECIAL, 2 * pair + word);
}

static inline struct tsr_ref
tsr_location(unsigned location)
{
   return (struct tsr_ref){.file = TSR_FILE_LOCATION, .location = location};
}

#define tsr_param(field) tsr_operand(TSR_FILE_PARAM, offsetof(struct tsr_draw_params, field) / 4)

/* The modifiers act on bit 31 alone, so they mean something for integers too. */
static inline struct tsr_ref
tsr_neg(struct tsr_ref ref)
{
   if (ref.file == TSR_FILE_CONSTANT)
      ref.index ^= TSR_SIGN_BIT;
   else
      ref.neg = !ref.neg;
   return ref;
}

static inline struct tsr_ref
tsr_abs(struct tsr_ref ref)
{
   if (ref.file == TSR_FILE_CONSTANT)
      ref.index &= ~TSR_SIGN_BIT;
   else
      ref.abs = true;
   ref.neg = false;
   return ref;
}

/* Returns `ref` under the modifiers of `use`. */
static inline struct tsr_ref
tsr_modified(struct tsr_ref ref, struct tsr_ref use)
{
   if (use.abs)
      ref = tsr_abs(ref);
   return use.neg ? tsr_neg(ref) : ref;
}

/* Whether they name the same word, modifiers aside. */
static inline bool
tsr_same_word(struct tsr_ref a, struct tsr_ref b)
{
   return a.file == b.file && a.index == b.index;
}

/* Equal for the same word, for a hash table. */
static inline uint64_t
tsr_word_key(struct tsr_ref ref)
{
   return (uint64_t)ref.index << 8 | ref.file;
}

static inline bool
tsr_is_zero(struct tsr_ref ref)
{
   return ref.file == TSR_FILE_CONSTANT && ref.index == 0;
}

/* Whether the hardware supplies it, so that it takes no register. */
static inline bool
tsr_is_operand(struct tsr_ref ref)
{
   return ref.file >= TSR_FILE_PIXEL;
}

/* Whether it is a word that the driver gives each draw. */
static inline bool
tsr_is_draw_input(struct tsr_ref ref)
{
   return ref.file == TSR_FILE_USER || ref.file == TSR_FILE_PARAM;
}

/* Whether an instruction reaches it through its one pair. */
static inline bool
tsr_needs_pair(struct tsr_ref ref)
{
   return ref.file >= TSR_FILE_CONSTANT && !tsr_is_zero(ref);
}

static inline enum tsr_unit
tsr_instr_unit(const struct tsr_instr *instr)
{
   return instr->op >= TSR_OP_PHI ? TSR_UNIT_ALU : tsr_op_info(instr->op)->unit;
}

static inline bool
tsr_ends_block(const struct tsr_instr *instr)
{
   return instr->op == TSR_OP_IF || instr->op == TSR_OP_END;
}

/* Whether its encoding can name a pair of words. */
static inline bool
tsr_has_pair(const struct tsr_instr *instr)
{
   return tsr_instr_unit(instr) != TSR_UNIT_MEM && instr->op != TSR_OP_QUAD;
}

static inline unsigned
tsr_nr_predecessors(const struct tsr_block *block)
{
   return util_dynarray_num_elements(&block->predecessors, struct tsr_block *);
}

static inline struct tsr_block *
tsr_predecessor(const struct tsr_block *block, unsigned i)
{
   return *util_dynarray_element(&block->predecessors, struct tsr_block *, i);
}

/* A set of values is a sorted array of their indices. */
#define tsr_foreach_in_set(set, v) util_dynarray_foreach (set, uint32_t, v)

bool tsr_set_has(const struct util_dynarray *set, uint32_t value);

static inline unsigned
tsr_set_size(const struct util_dynarray *set)
{
   return util_dynarray_num_elements(set, uint32_t);
}

/* tsr_ir.c */

/* The program is a ralloc context, and owns all that is made for it. */
struct tsr_program *tsr_program_create(struct tsr_binary *binary, unsigned debug);
struct tsr_block *tsr_block_create(struct tsr_program *program);
struct tsr_node *tsr_node_create(struct tsr_program *program, struct list_head *list,
                                 enum tsr_node_type type);
void tsr_link_blocks(struct tsr_block *from, struct tsr_block *to);
struct tsr_ref tsr_new_value(struct tsr_program *program);

/* The instruction that defines each value. The caller frees it with ralloc_free(). */
struct tsr_instr **tsr_find_definitions(struct tsr_program *program);

/* New instructions go before `cursor`: an instruction's link, or a list's head for its end. */
struct tsr_builder {
   struct tsr_program *program;
   struct list_head *cursor;
};

/* Inserts an instruction whose sources and destinations are undefined. */
struct tsr_instr *tsr_insert(struct tsr_builder *b, unsigned op, unsigned nr_dsts,
                             unsigned nr_srcs);

/* Inserts a machine operation with one result, taking as many sources as it has. */
struct tsr_instr *tsr_insert_alu(struct tsr_builder *b, enum tsr_op op, struct tsr_ref dst,
                                 const struct tsr_ref *srcs);

#define tsr_alu_to(b, op, dst, ...)                                                                \
   tsr_insert_alu(b, TSR_OP_##op, dst, (const struct tsr_ref[3]){__VA_ARGS__})
#define tsr_alu_instr(b, op, ...) tsr_alu_to(b, op, tsr_new_value((b)->program), __VA_ARGS__)
#define tsr_alu(b, op, ...)       (tsr_alu_instr(b, op, __VA_ARGS__)->dst[0])

/* The passes, in order. Those that may have nothing to do return whether they changed anything. */

void tsr_select_instructions(struct tsr_program *program, nir_shader *nir);
bool tsr_opt_cse(struct tsr_program *program);
bool tsr_opt_dce(struct tsr_program *program);
bool tsr_opt_fuse(struct tsr_program *program);
bool tsr_opt_preamble(struct tsr_program *program);
bool tsr_opt_empty_else(struct tsr_program *program);
bool tsr_keep_coordinates(struct tsr_program *program);
void tsr_lower_operands(struct tsr_program *program);
bool tsr_schedule_for_pressure(struct tsr_program *program);
void tsr_choose_registers(struct tsr_program *program);
bool tsr_schedule_for_latency(struct tsr_program *program);
void tsr_allocate_registers(struct tsr_program *program);
void tsr_lower_copies(struct tsr_program *program);

/* Returns NULL, or the limit of the hardware that the program exceeds. */
const char *tsr_emit(struct tsr_program *program);

/*
 * Once a shader is emitted, makes a program of its hoisted instructions, and
 * adds their inputs to the shader's binary.
 */
struct tsr_program *tsr_build_preamble(struct tsr_program *shader, struct tsr_binary *binary);

/* Analysis and debugging. */

void tsr_compute_liveness(struct tsr_program *program);

/* Sets `dies` and the block's pressure, which reordering its instructions makes stale. */
void tsr_mark_deaths(struct tsr_program *program, struct tsr_block *block);

void tsr_print_instr(FILE *out, const struct tsr_instr *instr, bool locations);
void tsr_print_program(FILE *out, struct tsr_program *program, bool locations);

/* Each returns NULL, or what is wrong. */
const char *tsr_validate(struct tsr_program *program);
const char *tsr_validate_registers(struct tsr_program *program);
