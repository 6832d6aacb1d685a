/* SPDX-License-Identifier: MIT */
/* The passes over the IR, each on a block before and after, and the validators. */

#include "report.h"
#include "tsr_ir.h"

#define ZERO tsr_constant(0)

static struct tsr_binary binary;
static struct tsr_builder builder, *const b = &builder;
static struct tsr_block *block;

/* %0, %1 and %2, which begin() defines and the comparison leaves out. */
static struct tsr_ref x, y, z;

static void
begin(void)
{
   builder.program = tsr_program_create(&binary, 0);
   block = tsr_block_create(builder.program);
   builder.cursor = &block->instrs;

   struct tsr_instr *load = tsr_insert(b, TSR_OP_LOAD, 3, 1);

   load->src[0] = ZERO;
   x = load->dst[0] = tsr_new_value(b->program);
   y = load->dst[1] = tsr_new_value(b->program);
   z = load->dst[2] = tsr_new_value(b->program);
}

static void
end(struct tsr_ref first, struct tsr_ref second)
{
   struct tsr_instr *instr = tsr_insert(b, TSR_OP_END, 0, 2);

   instr->src[0] = first;
   instr->src[1] = second;
}

static void
store_pair(struct tsr_ref first, struct tsr_ref second)
{
   struct tsr_instr *store = tsr_insert(b, TSR_OP_STORE, 0, 3);

   store->src[0] = z;
   store->src[1] = first;
   store->src[2] = second;
}

static struct tsr_ref
saturate(struct tsr_ref value)
{
   struct tsr_instr *instr = tsr_alu_instr(b, FADD, value, ZERO);

   instr->sat = true;
   return instr->dst[0];
}

static struct tsr_ref
user(unsigned word)
{
   return tsr_operand(TSR_FILE_USER, word);
}

static struct tsr_ref
coef(unsigned word)
{
   return tsr_operand(TSR_FILE_COEF, word);
}

/* Runs the pass and then dead code elimination. */
static void
expect(const char *name, bool (*pass)(struct tsr_program *), const char *want)
{
   char *text;
   size_t size;
   FILE *out = open_memstream(&text, &size);

   pass(b->program);
   tsr_opt_dce(b->program);

   tsr_foreach_instr (block, instr) {
      if (instr->op != TSR_OP_LOAD)
         tsr_print_instr(out, instr, false);
   }
   fputs(tsr_validate(b->program) ?: "", out);
   fclose(out);

   report_text(text, want, name);
   free(text);
   ralloc_free(b->program);
}

static void
test_fuse(void)
{
   struct tsr_ref t;

   begin();
   end(saturate(tsr_alu(b, FADD, z, tsr_neg(tsr_abs(tsr_alu(b, FMUL, x, tsr_neg(y)))))), ZERO);
   expect("a product, its modifiers and a saturation fuse", tsr_opt_fuse,
          "%5 = fmad.sat -|%0|, |%1|, %2\nend %5, 0\n");

   begin();
   end(tsr_alu(b, IADD, tsr_alu(b, IMAD, x, y, ZERO), z), ZERO);
   expect("an integer product fuses", tsr_opt_fuse, "%4 = imad %0, %1, %2\nend %4, 0\n");

   begin();
   end(tsr_alu(b, IADD, tsr_neg(tsr_alu(b, IMAD, x, y, ZERO)), z), ZERO);
   expect("not with its top bit flipped", tsr_opt_fuse,
          "%3 = imad %0, %1, 0\n%4 = iadd -%3, %2\nend %4, 0\n");

   begin();
   t = tsr_alu(b, FMUL, x, y);
   end(tsr_alu(b, FADD, t, z), t);
   expect("a product that is needed anyway stays", tsr_opt_fuse,
          "%3 = fmul %0, %1\n%4 = fadd %3, %2\nend %4, %3\n");

   begin();
   end(tsr_alu(b, FADD, saturate(tsr_alu(b, FMUL, x, y)), z), ZERO);
   expect("a saturated product stays", tsr_opt_fuse,
          "%4 = fmul.sat %0, %1\n%5 = fadd %4, %2\nend %5, 0\n");

   begin();
   end(saturate(tsr_neg(tsr_alu(b, FADD, x, y))), ZERO);
   expect("a negation passes through to saturate", tsr_opt_fuse,
          "%4 = fadd.sat -%0, -%1\nend %4, 0\n");

   begin();
   end(saturate(tsr_alu(b, FMIN, x, y)), ZERO);
   expect("fmin cannot saturate", tsr_opt_fuse,
          "%3 = fmin %0, %1\n%4 = fadd.sat %3, 0\nend %4, 0\n");

   begin();
   store_pair(tsr_neg(tsr_alu(b, FMUL, x, y)), x);
   expect("a stored product is negated in place", tsr_opt_fuse,
          "%3 = fmul -%0, %1\nstore %2, %3, %0\n");
}

static void
test_cse(void)
{
   struct tsr_ref t;

   begin();
   t = tsr_alu(b, RSQ, x);
   end(t, tsr_neg(tsr_alu(b, RSQ, x)));
   expect("equal operations merge", tsr_opt_cse, "%3 = rsq %0\nend %3, -%3\n");

   begin();
   t = tsr_alu(b, RSQ, x);
   end(t, tsr_alu(b, RSQ, tsr_abs(x)));
   expect("a modifier keeps them apart", tsr_opt_cse, "%3 = rsq %0\n%4 = rsq |%0|\nend %3, %4\n");

   begin();
   t = tsr_alu(b, FADD, x, tsr_neg(y));
   end(t, tsr_alu(b, FADD, tsr_neg(x), y));
   expect("a sum merges with its negation", tsr_opt_cse, "%3 = fadd %0, -%1\nend %3, -%3\n");
}

static void
test_preamble(void)
{
   struct tsr_ref t;

   begin();
   b->program->is_fragment = true;
   t = tsr_alu(b, RSQ, tsr_alu(b, FMUL, user(0), user(4)));
   end(tsr_alu(b, FMAD, x, tsr_neg(t), user(0)), ZERO);
   expect("work on uniforms alone leaves the shader", tsr_opt_preamble,
          "%5 = fmad %0, -preamble4, user0\nend %5, 0\n");

   begin();
   t = tsr_alu(b, FMUL, user(0), user(4));
   end(tsr_alu(b, FADD, x, t), ZERO);
   expect("not if it is too little to pay for a dispatch", tsr_opt_preamble,
          "%3 = fmul user0, user4\n%4 = fadd %0, %3\nend %4, 0\n");

   begin();
   b->program->is_fragment = true;
   end(tsr_alu(b, RSQ, tsr_alu(b, FMUL, user(0), coef(8))), ZERO);
   expect("a coefficient is not uniform", tsr_opt_preamble,
          "%3 = fmul user0, c8\n%4 = rsq %3\nend %4, 0\n");
}

static bool
schedule_for_pressure(struct tsr_program *program)
{
   tsr_compute_liveness(program);
   return tsr_schedule_for_pressure(program);
}

static bool
schedule_for_latency(struct tsr_program *program)
{
   tsr_compute_liveness(program);
   tsr_choose_registers(program);
   return tsr_schedule_for_latency(program);
}

static void
test_schedule(void)
{
   struct tsr_ref t[3];

   begin();
   for (unsigned i = 0; i < ARRAY_SIZE(t); i++)
      t[i] = tsr_alu(b, IADD, x, tsr_constant(i + 1));
   end(tsr_alu(b, XOR, tsr_alu(b, XOR, t[0], t[1]), t[2]), x);
   expect("values are used as soon as they can be", schedule_for_pressure,
          "%3 = iadd %0, 0x1\n%4 = iadd %0, 0x2\n%6 = xor %3, %4\n"
          "%5 = iadd %0, 0x3\n%7 = xor %6, %5\nend %7, %0\n");

   begin();
   t[0] = tsr_alu(b, FLOOR, tsr_alu(b, RCP, x));
   end(t[0], tsr_alu(b, FRACT, y));
   expect("other work fills the wait for a special function", schedule_for_latency,
          "%3 = rcp %0\n%5 = fract %1\n%4 = floor %3\nend %4, %5\n");
}

static bool
lower_operands(struct tsr_program *program)
{
   tsr_lower_operands(program);
   return true;
}

static void
test_operands(void)
{
   struct tsr_ref t;

   begin();
   t = tsr_alu(b, FMAD, x, user(3), user(40));
   end(tsr_alu(b, FMAD, t, user(9), user(3)), user(40));
   expect("uniforms that meet share a pair", lower_operands,
          "%3 = fmad %0, u0, u1\n%4 = fmad %3, u2, u3\nend %4, u1\n");
   report(binary.uniform_count == 4 && binary.uniforms[0].value == 3 &&
             binary.uniforms[1].value == 40 && binary.uniforms[2].value == 9 &&
             binary.uniforms[3].value == 3,
          "the table repeats a word for that");

   begin();
   t = tsr_alu(b, FMAD, x, tsr_float(0.5f), tsr_float(-0.5f));
   end(tsr_alu(b, IADD, t, tsr_constant(-7)), ZERO);
   expect("short constants are immediates", lower_operands,
          "%3 = fmad %0, #0x3f000000, -#0x3f000000\n%4 = iadd %3, #0xfffffff9\nend %4, 0\n");
   report(binary.uniform_count == 0, "they take no room in the table");

   begin();
   t = tsr_alu(b, FMAD, coef(4), user(0), coef(5));
   end(tsr_alu(b, FMUL, coef(7), tsr_neg(user(0))), t);
   expect("a second pair takes one shared move", lower_operands,
          "%5 = mov u0\n%3 = fmad c4, %5, c5\n%4 = fmul c7, -%5\nend %4, %3\n");

   begin();
   store_pair(x, x);
   store_pair(tsr_constant(0x12345), tsr_neg(y));
   expect("a store's words get registers of their own", lower_operands,
          "%3 = mov %0\nstore %2, %0, %3\n%4 = mov -%1\n%5 = mov 0x12345\nstore %2, %5, %4\n");
}

static struct tsr_block *
add_block(struct list_head *list)
{
   struct tsr_block *added = tsr_block_create(b->program);

   tsr_node_create(b->program, list, TSR_NODE_BLOCK)->block = added;
   return added;
}

/* Ends the block with a divergent if, and goes on in its first side. Returns the block after it. */
static struct tsr_block *
begin_if(struct tsr_ref condition)
{
   tsr_insert(b, TSR_OP_IF, 0, 1)->src[0] = condition;
   tsr_node_create(b->program, &b->program->body, TSR_NODE_BLOCK)->block = block;

   struct tsr_node *node = tsr_node_create(b->program, &b->program->body, TSR_NODE_IF);
   struct tsr_block *first = add_block(&node->body), *second = add_block(&node->else_body);
   struct tsr_block *join = add_block(&b->program->body);

   node->divergent = true;
   tsr_link_blocks(block, first);
   tsr_link_blocks(block, second);
   tsr_link_blocks(first, join);
   tsr_link_blocks(second, join);
   builder.cursor = &first->instrs;
   return join;
}

/* Ends the shader with the value of the first side, or a constant. */
static void
end_if(struct tsr_block *join, struct tsr_ref value)
{
   builder.cursor = &join->phis;

   struct tsr_instr *phi = tsr_insert(b, TSR_OP_PHI, 1, 2);

   phi->dst[0] = tsr_new_value(b->program);
   phi->src[0] = value;
   phi->src[1] = tsr_constant(7);
   builder.cursor = &join->instrs;
   end(phi->dst[0], ZERO);
}

static struct tsr_ref
sample(struct tsr_ref s, struct tsr_ref t)
{
   struct tsr_instr *tex = tsr_insert(b, TSR_OP_TEX, 1, 3);

   tex->src[0] = s;
   tex->src[1] = t;
   tex->src[2] = ZERO;
   tex->mask = 1;
   tex->dst[0] = tsr_new_value(b->program);
   return tex->dst[0];
}

static void
test_branches(void)
{
   struct tsr_block *join;

   begin();
   join = begin_if(x);
   end_if(join, tsr_alu(b, FLOOR, y));
   expect("an empty side's constant is loaded before the branch", tsr_opt_empty_else,
          "%5 = mov 0x7\nif %0\n");

   begin();
   block = join = begin_if(x);
   end_if(join, tsr_alu(b, QUAD, y));
   expect("what neighbours read lives until the warp is whole", tsr_keep_coordinates,
          "keep %1\nend %4, 0\n");

   begin();
   join = begin_if(x);
   end_if(join, sample(tsr_neg(y), tsr_float(0.5f)));
   expect("and is put in a register before the branch", tsr_keep_coordinates,
          "%5 = mov -%1\n%6 = mov 0x3f000000\nif %0\n");

   begin();
   join = begin_if(x);
   end_if(join, sample(user(2), user(2)));
   expect("by one move", tsr_keep_coordinates, "%5 = mov user2\nif %0\n");

   begin();
   join = begin_if(x);
   end_if(join, sample(tsr_neg(tsr_alu(b, FLOOR, y)), ZERO));
   expect("unless it is zero, or is made in the branch", tsr_keep_coordinates, "if %0\n");

   begin();
   join = begin_if(x);
   end_if(join, tsr_neg(tsr_alu(b, FMUL, y, z)));
   block = block->successors[0];
   expect("a phi's negation goes into the product", tsr_opt_fuse, "%3 = fmul -%1, %2\n");
}

/* Of seven registers, any four in a row hold either `y` or `other`. */
static void
test_kept_value_stays(void)
{
   begin();
   b->program->debug = TSR_DEBUG_SPILL;

   const struct tsr_ref first = tsr_alu(b, FLOOR, x), second = tsr_alu(b, FRACT, x);
   const struct tsr_ref other = tsr_alu(b, RCP, x);
   struct tsr_block *join = begin_if(tsr_alu(b, FADD, first, second));
   struct tsr_instr *load = tsr_insert(b, TSR_OP_LOAD, 4, 1);

   load->src[0] = ZERO;
   tsr_foreach_dst (load, dst)
      *dst = tsr_new_value(b->program);

   const struct tsr_instr *quad = tsr_alu_instr(b, QUAD, y);
   const struct tsr_instr *inputs = list_first_entry(&block->instrs, struct tsr_instr, link);

   end_if(join, tsr_alu(b, FADD, quad->dst[0], other));
   tsr_keep_coordinates(b->program);
   tsr_compute_liveness(b->program);
   tsr_choose_registers(b->program);
   tsr_allocate_registers(b->program);
   report(quad->src[0].location == inputs->dst[1].location,
          "a vector does not displace what neighbours read");
   ralloc_free(b->program);
}

static void
test_validators(void)
{
   begin();
   end(tsr_new_value(b->program), ZERO);
   report_text(tsr_validate(b->program) ?: "", "a value is used before it is defined",
               "an undefined value is caught");
   ralloc_free(b->program);

   begin();
   end(tsr_operand(TSR_FILE_UNIFORM, 1), tsr_operand(TSR_FILE_UNIFORM, 2));
   report_text(tsr_validate(b->program) ?: "", "an instruction reads two pairs",
               "two pairs are caught");
   ralloc_free(b->program);

   begin();

   struct tsr_instr *add = tsr_alu_instr(b, FADD, x, y);

   end(add->dst[0], z);
   tsr_compute_liveness(b->program);
   tsr_choose_registers(b->program);
   tsr_allocate_registers(b->program);
   report(!tsr_validate_registers(b->program), "a good allocation passes");

   add->dst[0].location = list_last_entry(&block->instrs, struct tsr_instr, link)->src[1].location;
   report_text(tsr_validate_registers(b->program) ?: "",
               "a source is not in the register that is read", "an overwritten register is caught");
   ralloc_free(b->program);
}

int
main(void)
{
   test_fuse();
   test_cse();
   test_preamble();
   test_schedule();
   test_operands();
   test_branches();
   test_kept_value_stays();
   test_validators();
   return test_status();
}
