/* SPDX-License-Identifier: MIT */
/* Parses an instruction. Which operands it has follows from tsr_op_info(). */

#include "parse.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tsr_disasm.h"

#define OPCODES      128
#define MAX_OFFSET   4095
#define MAX_TEXTURES 32
#define MAX_WORDS    4

struct parser {
   struct scanner *s;
   struct tsr_isa_instr *instr;
   const struct tsr_op_info *info;
   bool has_operand, has_pair;
};

static void
begin_operand(struct parser *p)
{
   if (p->has_operand && !scan_accept(p->s, ','))
      scan_expected(p->s, scan_peek(p->s) ? "','" : "another operand");
   p->has_operand = true;
}

/* Recognises a name such as r12, and checks its number. */
static bool
numbered(struct parser *p, const char *name, char letter, unsigned count, unsigned *number)
{
   if (name[0] != letter || !name[1] || name[1 + strspn(name + 1, "0123456789")])
      return false;

   const unsigned long value = strtoul(name + 1, NULL, 10);

   if (value >= count)
      scan_error(p->s, "there is no %s; the last is %c%u", name, letter, count - 1);
   *number = value % count;
   return true;
}

static unsigned
parse_numbered(struct parser *p, char letter, unsigned count, const char *what)
{
   const char *start = p->s->at;
   char name[NAME_SIZE];
   unsigned number = 0;

   if (!scan_name(p->s, name) || !numbered(p, name, letter, count, &number)) {
      p->s->at = start;
      scan_expected(p->s, what);
   }
   return number;
}

/* r4, or r4:r7. Returns how many registers. */
static unsigned
parse_registers(struct parser *p, unsigned *first)
{
   begin_operand(p);
   *first = parse_numbered(p, 'r', TSR_MAX_REGISTERS, "a register");
   if (!scan_accept(p->s, ':'))
      return 1;

   return (parse_numbered(p, 'r', TSR_MAX_REGISTERS, "a register") - *first) % TSR_MAX_REGISTERS +
          1;
}

/* Returns the source code for a word, counted as 2 * pair + word. */
static unsigned
use_pair(struct parser *p, enum tsr_space space, unsigned word)
{
   if (p->has_pair && (p->instr->space != space || p->instr->index != word / 2))
      scan_error(p->s, "the operands are in two pairs, and an instruction reaches only one");

   p->has_pair = true;
   p->instr->space = space;
   p->instr->index = word / 2;
   return word % 2 ? TSR_SRC_HI : TSR_SRC_LO;
}

static unsigned
parse_immediate(struct parser *p, unsigned src)
{
   const uint32_t value = scan_constant(p->s, tsr_isa_reads_float(p->instr->op, src));
   unsigned index;
   bool high;

   if (value == 0)
      return TSR_SRC_ZERO;
   if (!tsr_isa_short_immediate(value, &index, &high))
      scan_error(p->s, "0x%08" PRIx32 " is not a short immediate; load it with movi", value);
   return use_pair(p, TSR_SPACE_IMM, 2 * index + high);
}

static unsigned
parse_word(struct parser *p, unsigned src)
{
   const char *start = p->s->at;
   char name[NAME_SIZE];
   unsigned number;

   if (scan_at_number(p->s))
      return parse_immediate(p, src);

   scan_name(p->s, name);
   if (numbered(p, name, 'r', TSR_MAX_REGISTERS, &number))
      return number;
   if (numbered(p, name, 'u', TSR_MAX_UNIFORM_WORDS, &number))
      return use_pair(p, TSR_SPACE_UNIFORM, number);
   if (numbered(p, name, 'c', TSR_MAX_UNIFORM_WORDS, &number))
      return use_pair(p, TSR_SPACE_COEF, number);

   if (strcmp(name, "pixel_x") == 0)
      return TSR_SRC_PIXEL_X;
   if (strcmp(name, "pixel_y") == 0)
      return TSR_SRC_PIXEL_Y;

   for (unsigned word = 0; word < TSR_SPECIAL_WORDS; word++) {
      if (tsr_special_word_names[word] && strcmp(name, tsr_special_word_names[word]) == 0)
         return use_pair(p, TSR_SPACE_SPECIAL, word);
   }

   p->s->at = start;
   scan_expected(p->s, "a source");
   return TSR_SRC_ZERO;
}

static void
parse_source(struct parser *p, unsigned n)
{
   struct tsr_isa_src *src = &p->instr->src[n];

   src->neg = !scan_at_number(p->s) && scan_accept(p->s, '-');
   src->abs = scan_accept(p->s, '|');

   const bool bracketed = scan_accept(p->s, '(');

   src->code = parse_word(p, n);
   if (bracketed)
      scan_require(p->s, ')');
   if (src->abs)
      scan_require(p->s, '|');

   if (p->info->unit == TSR_UNIT_MEM && src->code >= TSR_MAX_REGISTERS && src->code != TSR_SRC_ZERO)
      scan_error(p->s, "%s takes only registers and 0", p->info->name);
   if ((src->neg || src->abs) && p->info->format != TSR_FORMAT_ALU)
      scan_error(p->s, "%s has no source modifiers", p->info->name);
}

static void
parse_memory_operands(struct parser *p)
{
   struct tsr_isa_instr *instr = p->instr;

   if (instr->op == TSR_OP_LOAD)
      instr->words = parse_registers(p, &instr->dst);

   begin_operand(p);
   scan_require(p->s, '[');
   parse_source(p, 0);
   if (scan_accept(p->s, '+'))
      instr->offset = scan_unsigned(p->s, MAX_OFFSET, "an offset");
   scan_require(p->s, ']');

   if (instr->op == TSR_OP_STORE)
      instr->words = parse_registers(p, &instr->src[1].code);

   if (instr->op == TSR_OP_STORE && (instr->words == 3 || instr->words > MAX_WORDS))
      scan_error(p->s, "store writes 1, 2 or 4 registers, not %u", instr->words);
   if (instr->words > MAX_WORDS)
      scan_error(p->s, "load reads 1 to 4 registers, not %u", instr->words);
}

/* Four digits: the thread that each thread of the quad reads. */
static void
parse_lanes(struct parser *p)
{
   unsigned lanes = 0;

   begin_operand(p);
   if (!scan_peek(p->s) || strspn(p->s->at, "0123") != 4) {
      scan_expected(p->s, "four digits from 0 to 3");
      return;
   }

   for (unsigned thread = 0; thread < 4; thread++)
      lanes |= (unsigned)(*p->s->at++ - '0') << 2 * thread;

   /* An immediate source may share the index, since only its low bits choose the threads. */
   const bool shared = p->has_pair && p->instr->index % 256 == lanes;

   use_pair(p, TSR_SPACE_IMM, 2 * (shared ? p->instr->index : lanes));
}

static void
parse_operands(struct parser *p)
{
   struct tsr_isa_instr *instr = p->instr;
   const unsigned results = tsr_isa_results(instr);

   if (results > 0 && parse_registers(p, &instr->dst) != results)
      scan_error(p->s, "this %s writes %u register%s", p->info->name, results,
                 results > 1 ? "s" : "");

   if (p->info->format == TSR_FORMAT_IMM) {
      begin_operand(p);
      instr->imm = scan_constant(p->s, false);
   } else if (p->info->format == TSR_FORMAT_TEX) {
      begin_operand(p);
      instr->texture = parse_numbered(p, 't', MAX_TEXTURES, "a texture");
   }

   for (unsigned n = 0; n < p->info->sources; n++) {
      begin_operand(p);
      instr->invert = p->info->format == TSR_FORMAT_FLOW && scan_accept(p->s, '!');
      parse_source(p, n);
   }

   if (instr->op == TSR_OP_QUAD)
      parse_lanes(p);

   if (tsr_isa_has_levels(instr->op)) {
      begin_operand(p);
      instr->levels = scan_unsigned(p->s, TSR_MAX_DEPTH, "a number of levels");
   }
}

/* Returns 0 unless `name` is some of r, g, b and a, in that order. */
static unsigned
channel_mask(const char *name)
{
   unsigned mask = 0;

   for (unsigned c = 0; c < 4; c++) {
      if (*name == "rgba"[c]) {
         mask |= 1u << c;
         name++;
      }
   }
   return *name ? 0 : mask;
}

static void
parse_suffixes(struct parser *p)
{
   struct tsr_isa_instr *instr = p->instr;
   const bool tex = instr->op == TSR_OP_TEX;
   char name[NAME_SIZE];

   while (*p->s->at == '.' && scan_accept(p->s, '.')) {
      scan_name(p->s, name);

      if (strcmp(name, "sat") == 0 && p->info->saturates)
         instr->sat = true;
      else if (strcmp(name, "helpers") == 0 && p->info->format == TSR_FORMAT_MEM)
         instr->helpers = true;
      else if (strcmp(name, "lod") == 0 && tex)
         instr->explicit_lod = true;
      else if (!channel_mask(name) || !tex)
         scan_error(p->s, "%s has no suffix '.%s'", p->info->name, name);
      else if (instr->mask)
         scan_error(p->s, "the channels go in one suffix, such as '.rg'");
      else
         instr->mask = channel_mask(name);
   }
   if (tex && !instr->mask)
      instr->mask = 0xf;
}

static void
parse_waits(struct parser *p)
{
   char name[NAME_SIZE];

   while (scan_accept(p->s, '@')) {
      scan_name(p->s, name);

      if (strcmp(name, "sfu") == 0)
         p->instr->wait_sfu = true;
      else if (strcmp(name, "mem") == 0)
         p->instr->wait_mem = true;
      else if (strlen(name) != 5 || strncmp(name, "dist", 4) != 0 || !strchr("123", name[4]))
         scan_error(p->s, "'@%s' is not @dist1, @dist2, @dist3, @sfu or @mem", name);
      else if (p->instr->dist)
         scan_error(p->s, "an instruction has only one @dist");
      else
         p->instr->dist = name[4] - '0';
   }
}

void
parse_instruction(struct scanner *s, const char *mnemonic, struct tsr_isa_instr *instr,
                  char label[NAME_SIZE])
{
   struct parser p = {.s = s, .instr = instr};

   label[0] = 0;
   for (unsigned op = 0; op < OPCODES && !p.info; op++) {
      if (tsr_op_info(op) && strcmp(tsr_op_info(op)->name, mnemonic) == 0) {
         *instr = (struct tsr_isa_instr){.op = op};
         p.info = tsr_op_info(op);
      }
   }

   if (!p.info) {
      scan_error(s, "there is no instruction '%s'", mnemonic);
      return;
   }

   parse_suffixes(&p);
   if (p.info->format == TSR_FORMAT_MEM)
      parse_memory_operands(&p);
   else
      parse_operands(&p);

   if (tsr_isa_has_target(instr->op)) {
      begin_operand(&p);
      if (!scan_name(s, label))
         instr->target = scan_unsigned(s, UINT16_MAX, "a target");
   }
   parse_waits(&p);
}
