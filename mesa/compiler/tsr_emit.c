/* SPDX-License-Identifier: MIT */
/*
 * Lays the tree of ifs and loops out as the warp runs it, and encodes it.
 *
 * Where threads may part, the mask instructions keep a depth for each:
 *
 *       if c, else              push 2
 *       ...                  head:
 *    else:                      ...
 *       else pop                break c, 2, loop
 *       ...                     ...
 *    pop:                    loop:
 *       pop 1, resume           loop head
 *                               pop 2, resume
 *
 * Code never runs with no thread active: an instruction that leaves none jumps
 * to the next one that can wake some. Elsewhere, plain jumps do.
 */

#include "tsr_ir.h"

/* For the statistics: how often an instruction runs, in fixed point. */
#define ONCE          256
#define TURNS_GUESSED 8
#define MOST_OFTEN    (ONCE << 12)

/* An instruction whose target is still a label. */
struct pending {
   struct tsr_isa_instr instr;
   bool wakes_all; /* a pop that leaves the outermost mask */
   bool removed;
   unsigned position, frequency;
};

struct scope {
   unsigned resume; /* the label to go to when no thread is active */
   unsigned depth;  /* the most that an inactive thread can have */

   /* The innermost loop. */
   bool masked;
   unsigned ifs; /* masks since its start */
   unsigned head, exit;
};

struct emitter {
   struct util_dynarray code;   /* struct pending */
   struct util_dynarray labels; /* the index in `code` of each */
   bool terminates;             /* some threads may stop for good */
   unsigned depth;
   unsigned frequency; /* of what is being emitted */
};

static const struct tsr_instr *const always = &(const struct tsr_instr){
   .nr_srcs = 1,
   .src = &(struct tsr_ref){.file = TSR_FILE_CONSTANT},
   .invert = true,
};

static unsigned
new_label(struct emitter *e)
{
   util_dynarray_append(&e->labels, unsigned, 0);
   return util_dynarray_num_elements(&e->labels, unsigned) - 1;
}

static void
bind(struct emitter *e, unsigned label)
{
   *util_dynarray_element(&e->labels, unsigned, label) =
      util_dynarray_num_elements(&e->code, struct pending);
}

static void
convert_source(struct tsr_isa_instr *out, unsigned s, struct tsr_ref ref)
{
   out->src[s] = (struct tsr_isa_src){TSR_SRC_ZERO, ref.neg, ref.abs};

   if (ref.file == TSR_FILE_VALUE || ref.file == TSR_FILE_LOCATION) {
      out->src[s].code = ref.location;
   } else if (ref.file == TSR_FILE_PIXEL) {
      out->src[s].code = TSR_SRC_PIXEL_X + ref.index;
   } else if (ref.file >= TSR_FILE_IMMEDIATE) {
      out->src[s].code = ref.index % 2 ? TSR_SRC_HI : TSR_SRC_LO;
      out->space = ref.file - TSR_FILE_IMMEDIATE;
      out->index = ref.index / 2;
   }
}

static struct pending *
append(struct emitter *e, struct tsr_isa_instr instr)
{
   const struct pending pending = {.instr = instr, .frequency = e->frequency};

   util_dynarray_append(&e->code, struct pending, pending);
   return util_dynarray_top_ptr(&e->code, struct pending);
}

static struct pending *
emit_flow(struct emitter *e, enum tsr_op op, unsigned levels, unsigned label)
{
   return append(e, (struct tsr_isa_instr){.op = op, .levels = levels, .target = label});
}

/* Emits a flow instruction that tests the condition of `test`, or with `negate` its opposite. */
static void
emit_test(struct emitter *e, enum tsr_op op, const struct tsr_instr *test, bool negate,
          unsigned levels, unsigned label)
{
   struct tsr_isa_instr *out = &emit_flow(e, op, levels, label)->instr;

   convert_source(out, 0, test->src[0]);
   out->invert = test->invert != negate;
}

static void
emit_instr(struct emitter *e, const struct tsr_instr *instr, const struct scope *scope)
{
   struct tsr_isa_instr out = {
      .op = instr->op,
      .dst = instr->nr_dsts ? instr->dst[0].location : 0,
      .index = instr->lanes,
      .sat = instr->sat,
      .words = instr->op == TSR_OP_STORE ? instr->nr_srcs - 1 : instr->nr_dsts,
      .offset = instr->offset,
      .helpers = instr->helpers,
      .mask = instr->mask,
      .texture = instr->texture,
      .explicit_lod = instr->explicit_lod,
      .invert = instr->invert,
   };

   for (unsigned s = 0; s < tsr_op_info(instr->op)->sources; s++)
      convert_source(&out, s, instr->src[s]);

   if (instr->op == TSR_OP_STORE)
      out.src[1].code = instr->src[1].location;

   if (instr->op == TSR_OP_MOV && instr->src[0].file == TSR_FILE_CONSTANT && instr->src[0].index) {
      out.op = TSR_OP_MOVI;
      out.imm = tsr_modified(tsr_constant(instr->src[0].index), instr->src[0]).index;
   }

   append(e, out);

   /* No pops add up to this depth, so the threads sleep until `end`. */
   if (instr->terminates)
      emit_test(e, TSR_OP_BREAK, instr, false, TSR_MAX_DEPTH, scope->resume);
}

static void
emit_jump(struct emitter *e, enum tsr_jump jump, const struct tsr_instr *test, bool negate,
          const struct scope *scope)
{
   const bool leaves = jump == TSR_JUMP_BREAK;

   if (scope->masked)
      emit_test(e, TSR_OP_BREAK, test, negate, scope->ifs + 1 + leaves, scope->resume);
   else if (test == always)
      emit_flow(e, TSR_OP_JUMP, 0, leaves ? scope->exit : scope->head);
   else
      emit_test(e, TSR_OP_JANY, test, negate, 0, leaves ? scope->exit : scope->head);
}

static void
emit_block(struct emitter *e, const struct tsr_block *block, const struct scope *scope)
{
   tsr_foreach_instr (block, instr) {
      if (instr->op != TSR_OP_IF)
         emit_instr(e, instr, scope);
   }

   if (block->jump != TSR_JUMP_NONE)
      emit_jump(e, block->jump, always, false, scope);
}

/* Whether a list has no instructions, and ends with `jump`. */
static bool
is_bare(const struct list_head *list, enum tsr_jump jump)
{
   const struct tsr_block *block = list_first_entry(list, struct tsr_node, link)->block;

   return list_is_singular(list) && list_is_empty(&block->instrs) && block->jump == jump;
}

static const struct tsr_instr *
branch_of(const struct tsr_node *node)
{
   const struct tsr_block *before = list_entry(node->link.prev, struct tsr_node, link)->block;

   return list_last_entry(&before->instrs, struct tsr_instr, link);
}

static void emit_nodes(struct emitter *e, const struct list_head *first,
                       const struct list_head *end, const struct scope *scope);

static void
emit_list(struct emitter *e, const struct list_head *list, const struct scope *scope)
{
   emit_nodes(e, list->next, list, scope);
}

static void
emit_side(struct emitter *e, const struct tsr_node *node, const struct list_head *side,
          const struct scope *scope)
{
   const unsigned frequency = e->frequency;

   if (list_first_entry(side, struct tsr_node, link)->block->cold)
      e->frequency = 0;
   else if (!node->divergent)
      e->frequency /= 2;

   emit_list(e, side, scope);
   e->frequency = frequency;
}

static void
emit_pop(struct emitter *e, unsigned levels, const struct scope *outer)
{
   emit_flow(e, TSR_OP_POP, levels, outer->resume)->wakes_all = outer->depth == 0;
}

static void
emit_if(struct emitter *e, const struct tsr_node *node, const struct scope *scope)
{
   const struct list_head *sides[] = {&node->body, &node->else_body};
   const struct tsr_instr *branch = branch_of(node);

   /* A side that only jumps is a conditional jump, and the other side then needs no mask. */
   for (unsigned side = 0; side < 2; side++) {
      for (enum tsr_jump jump = TSR_JUMP_BREAK; jump <= TSR_JUMP_CONTINUE; jump++) {
         if (is_bare(sides[side], jump)) {
            emit_jump(e, jump, branch, side, scope);
            emit_list(e, sides[!side], scope);
            return;
         }
      }
   }

   const bool negate = is_bare(sides[0], TSR_JUMP_NONE);
   const bool has_else = !is_bare(sides[!negate], TSR_JUMP_NONE);
   const unsigned done = new_label(e), otherwise = has_else ? new_label(e) : done;
   struct scope inner = *scope;

   if (node->divergent) {
      inner.resume = otherwise;
      inner.depth++;
      inner.ifs++;
   }

   emit_test(e, node->divergent ? TSR_OP_IF : TSR_OP_JNONE, branch, negate, 0, otherwise);
   emit_side(e, node, sides[negate], &inner);

   if (has_else && node->divergent) {
      bind(e, otherwise);
      emit_flow(e, TSR_OP_ELSE, 0, done);
      inner.resume = done;
   } else if (has_else) {
      emit_flow(e, TSR_OP_JUMP, 0, done);
      bind(e, otherwise);
   }

   emit_side(e, node, sides[!negate], &inner);
   bind(e, done);
   if (node->divergent)
      emit_pop(e, 1, scope);
}

static void
emit_masked_loop(struct emitter *e, const struct tsr_node *node, const struct scope *scope)
{
   const struct scope inner = {
      .resume = new_label(e),
      .depth = scope->depth + 2,
      .masked = true,
      .head = new_label(e),
   };

   if (scope->depth > 0 || e->terminates)
      emit_flow(e, TSR_OP_PUSH, 2, 0);

   bind(e, inner.head);
   emit_list(e, &node->body, &inner);
   bind(e, inner.resume);
   emit_flow(e, TSR_OP_LOOP, 0, inner.head);
   emit_pop(e, 2, scope);
}

/* Returns the last `if (c) break;` directly in a loop, or NULL. */
static const struct tsr_node *
find_exit(const struct tsr_node *loop, bool *negate)
{
   list_for_each_entry_rev (struct tsr_node, node, &loop->body, link) {
      if (node->type != TSR_NODE_IF)
         continue;

      *negate = is_bare(&node->else_body, TSR_JUMP_BREAK);
      if (is_bare(*negate ? &node->body : &node->else_body, TSR_JUMP_NONE) &&
          is_bare(*negate ? &node->else_body : &node->body, TSR_JUMP_BREAK))
         return node;
   }
   return NULL;
}

/* The body is rotated to end with its test, which then doubles as the jump back. */
static void
emit_uniform_loop(struct emitter *e, const struct tsr_node *node, const struct scope *scope)
{
   const struct scope inner = {
      .resume = scope->resume,
      .depth = scope->depth,
      .head = new_label(e),
      .exit = new_label(e),
   };
   bool negate = false;
   const struct tsr_node *exit = find_exit(node, &negate);

   if (exit) {
      const unsigned top = new_label(e);

      /* If the test is all that comes first, a copy of it saves the jump there. */
      if (exit->link.prev == node->body.next &&
          list_is_singular(&list_first_entry(&node->body, struct tsr_node, link)->block->instrs))
         emit_test(e, TSR_OP_JANY, branch_of(exit), negate, 0, inner.exit);
      else
         emit_flow(e, TSR_OP_JUMP, 0, inner.head);

      bind(e, top);
      emit_nodes(e, exit->link.next, &node->body, &inner);
      bind(e, inner.head);
      emit_nodes(e, node->body.next, &exit->link, &inner);
      emit_test(e, TSR_OP_JNONE, branch_of(exit), negate, 0, top);
   } else {
      bind(e, inner.head);
      emit_list(e, &node->body, &inner);
      emit_flow(e, TSR_OP_JUMP, 0, inner.head);
   }
   bind(e, inner.exit);
}

static void
emit_loop(struct emitter *e, const struct tsr_node *node, const struct scope *scope)
{
   const unsigned frequency = e->frequency;

   e->frequency = MIN2(frequency * TURNS_GUESSED, MOST_OFTEN);
   if (node->divergent)
      emit_masked_loop(e, node, scope);
   else
      emit_uniform_loop(e, node, scope);
   e->frequency = frequency;
}

static void
emit_nodes(struct emitter *e, const struct list_head *first, const struct list_head *end,
           const struct scope *scope)
{
   e->depth = MAX2(e->depth, scope->depth);

   for (const struct list_head *link = first; link != end; link = link->next) {
      const struct tsr_node *node = list_entry(link, struct tsr_node, link);

      if (node->type == TSR_NODE_BLOCK)
         emit_block(e, node->block, scope);
      else if (node->type == TSR_NODE_IF)
         emit_if(e, node, scope);
      else
         emit_loop(e, node, scope);
   }
}

static struct pending *
pending_at(const struct emitter *e, unsigned label)
{
   return util_dynarray_element(&e->code, struct pending,
                                *util_dynarray_element(&e->labels, unsigned, label));
}

/*
 * `end` takes inactive threads too, so no pop need come before it. Depths stop
 * at zero, so a pop that wakes every thread can do the work of those before it.
 */
static void
remove_needless_flow(struct emitter *e)
{
   struct pending *next = NULL;

   util_dynarray_foreach_reverse (&e->code, struct pending, p) {
      if (next && p->instr.op == TSR_OP_JUMP) {
         p->removed = pending_at(e, p->instr.target) == p + 1;
      } else if (next && p->instr.op == TSR_OP_POP) {
         p->removed = next->instr.op == TSR_OP_END || (next->wakes_all && !e->terminates);
         if (p->removed && next->wakes_all)
            next->instr.levels += p->instr.levels;
      }

      if (!p->removed)
         next = p;
   }
}

static void
estimate_work(const struct emitter *e, struct tsr_binary *binary)
{
   uint64_t all = 0, special = 0;

   util_dynarray_foreach (&e->code, struct pending, p) {
      all += p->removed ? 0 : p->frequency;
      special += tsr_op_info(p->instr.op)->unit == TSR_UNIT_SFU ? p->frequency : 0;
   }

   binary->stats.executed = DIV_ROUND_UP(all, ONCE);
   binary->stats.special_functions = DIV_ROUND_UP(special, ONCE);
}

static const char *
encode(struct emitter *e, struct tsr_binary *binary)
{
   unsigned count = 0;

   util_dynarray_foreach (&e->code, struct pending, p) {
      p->position = count;
      count += !p->removed;
   }

   if (count > TSR_MAX_INSTRUCTIONS)
      return "it is too long: the limit is 65536 instructions";

   struct tsr_isa_instr *code = ralloc_array(e->code.mem_ctx, struct tsr_isa_instr, count);

   util_dynarray_foreach (&e->code, struct pending, p) {
      if (tsr_isa_has_target(p->instr.op))
         p->instr.target = pending_at(e, p->instr.target)->position;
      if (!p->removed)
         code[p->position] = p->instr;
      if (tsr_isa_results(&p->instr))
         binary->stats.registers =
            MAX2(binary->stats.registers, p->instr.dst + tsr_isa_results(&p->instr));
   }

   binary->stats.instructions = count;
   binary->code_size = ALIGN_POT(count, TSR_LINE_INSTRUCTIONS) * sizeof(*binary->code);
   binary->code = calloc(1, binary->code_size);

   if (!binary->code || !tsr_isa_insert_waits(code, count)) {
      free(binary->code);
      binary->code = NULL;
      return "there is no memory for its code";
   }

   for (unsigned i = 0; i < count; i++)
      binary->code[i] = tsr_isa_encode(&code[i]);
   return NULL;
}

const char *
tsr_emit(struct tsr_program *program)
{
   const struct tsr_isa_src zero = {.code = TSR_SRC_ZERO};
   struct emitter e = {.frequency = ONCE};

   util_dynarray_init(&e.code, program);
   util_dynarray_init(&e.labels, program);

   tsr_foreach_block (program, block) {
      tsr_foreach_instr (block, instr)
         e.terminates |= instr->terminates;
   }

   const struct scope scope = {.resume = new_label(&e)};

   emit_list(&e, &program->body, &scope);

   /* NIR drops the end of a shader that loops for ever. */
   if (e.code.size == 0 || (util_dynarray_top(&e.code, struct pending)).instr.op != TSR_OP_END)
      append(&e, (struct tsr_isa_instr){.op = TSR_OP_END, .src = {zero, zero}});

   *util_dynarray_element(&e.labels, unsigned, scope.resume) =
      util_dynarray_num_elements(&e.code, struct pending) - 1;

   if (e.depth >= TSR_MAX_DEPTH - 1)
      return "its branches nest too deeply: the limit is 61, where a loop counts twice";

   remove_needless_flow(&e);
   estimate_work(&e, program->binary);
   return encode(&e, program->binary);
}
