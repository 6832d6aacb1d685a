/* SPDX-License-Identifier: MIT */
/* Assembles a text: its lines and labels, and then the waits and the encoding. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parse.h"

#define MAX_INSTRUCTIONS (UINT16_MAX + 1)

struct label {
   char name[NAME_SIZE];
   unsigned line, position;
};

/* What is known of an instruction besides its fields. */
struct statement {
   unsigned line;
   char target[NAME_SIZE];
   bool is_word, is_reserved;
   uint64_t word;
};

struct assembler {
   struct scanner s;
   struct tsr_isa_instr *instrs;
   struct statement *statements;
   struct label *labels;
   unsigned count, nr_labels;
};

static const struct label *
find_label(const struct assembler *a, const char *name)
{
   for (unsigned i = 0; i < a->nr_labels; i++) {
      if (strcmp(a->labels[i].name, name) == 0)
         return &a->labels[i];
   }
   return NULL;
}

static void
add_label(struct assembler *a, const char name[NAME_SIZE])
{
   const struct label *old = find_label(a, name);
   struct label *label = &a->labels[a->nr_labels++];

   if (old)
      scan_error(&a->s, "the label '%s' is already on line %u", name, old->line);

   *label = (struct label){.line = a->s.line, .position = a->count};
   memcpy(label->name, name, NAME_SIZE);
}

/* The waits treat a raw word as the instruction that it encodes, but do not change it. */
static void
parse_directive(struct scanner *s, struct statement *statement, struct tsr_isa_instr *instr)
{
   char name[NAME_SIZE];

   if (!scan_name(s, name) || strcmp(name, "word") != 0)
      scan_error(s, "there is no directive '.%s'", name);

   statement->is_word = true;
   statement->word = scan_unsigned(s, UINT64_MAX, "a word");
   statement->is_reserved = !tsr_isa_decode(statement->word, instr);
   if (statement->is_reserved)
      *instr = (struct tsr_isa_instr){.op = TSR_OP_NOP};
}

static void
parse_line(struct assembler *a)
{
   struct scanner *s = &a->s;
   struct statement *statement = &a->statements[a->count];
   char name[NAME_SIZE];

   while (scan_name(s, name) && scan_accept(s, ':'))
      add_label(a, name);

   if (!name[0] && !scan_peek(s))
      return;

   if (name[0])
      parse_instruction(s, name, &a->instrs[a->count], statement->target);
   else if (scan_accept(s, '.'))
      parse_directive(s, statement, &a->instrs[a->count]);
   else
      scan_expected(s, "an instruction");

   if (scan_peek(s))
      scan_expected(s, "the end of the instruction");
   if (a->count == MAX_INSTRUCTIONS)
      scan_error(s, "a shader has at most %d instructions", MAX_INSTRUCTIONS);

   statement->line = s->line;
   a->count++;
}

static void
resolve_targets(struct assembler *a)
{
   for (unsigned i = 0; i < a->count; i++) {
      const struct statement *statement = &a->statements[i];

      if (!statement->target[0])
         continue;

      const struct label *label = find_label(a, statement->target);

      a->s.line = statement->line;
      if (!label)
         scan_error(&a->s, "there is no label '%s'", statement->target);
      else if (label->position == a->count)
         scan_error(&a->s, "no instruction follows the label '%s'", statement->target);
      else
         a->instrs[i].target = label->position;
   }
}

static unsigned
find_open_line(const struct assembler *a)
{
   for (unsigned i = 0; i < a->count; i++) {
      const struct tsr_isa_instr *instr = &a->instrs[i];
      const bool goes_on = instr->op != TSR_OP_END && instr->op != TSR_OP_JUMP;

      if (a->statements[i].is_reserved)
         continue;
      if ((goes_on && i + 1 == a->count) ||
          (tsr_isa_has_target(instr->op) && instr->target >= a->count))
         return a->statements[i].line;
   }
   return 0;
}

static void
encode(struct assembler *a, enum tsr_asm_waits waits, struct tsr_assembly *assembly)
{
   const size_t lines = (a->count + TSR_LINE_INSTRUCTIONS - 1) / TSR_LINE_INSTRUCTIONS;

   if (waits == TSR_ASM_KEEP_WAITS || tsr_isa_insert_waits(a->instrs, a->count))
      assembly->code = calloc(lines, TSR_LINE_INSTRUCTIONS * sizeof(*assembly->code));

   if (!assembly->code) {
      scan_error(&a->s, "out of memory");
      return;
   }

   assembly->count = a->count;
   assembly->open_line = find_open_line(a);
   assembly->size = lines * TSR_LINE_INSTRUCTIONS * sizeof(*assembly->code);
   for (unsigned i = 0; i < a->count; i++)
      assembly->code[i] =
         a->statements[i].is_word ? a->statements[i].word : tsr_isa_encode(&a->instrs[i]);
}

static size_t
count_any(const char *text, const char *characters)
{
   size_t count = 0;

   for (text = strpbrk(text, characters); text; text = strpbrk(text + 1, characters))
      count++;
   return count;
}

bool
tsr_assemble(const char *text, enum tsr_asm_waits waits, struct tsr_assembly *assembly)
{
   const size_t max_lines = count_any(text, "\r\n") + 1;
   struct assembler a = {
      .s = {.at = text, .line = 1, .assembly = assembly},
      .instrs = calloc(max_lines, sizeof(*a.instrs)),
      .statements = calloc(max_lines, sizeof(*a.statements)),
      .labels = calloc(count_any(text, ":") + 1, sizeof(*a.labels)),
   };

   *assembly = (struct tsr_assembly){0};

   if (a.instrs && a.statements && a.labels) {
      do
         parse_line(&a);
      while (!scan_failed(&a.s) && scan_next_line(&a.s));

      resolve_targets(&a);
      if (a.count == 0)
         scan_error(&a.s, "there are no instructions");
      else if (!scan_failed(&a.s))
         encode(&a, waits, assembly);
   } else {
      scan_error(&a.s, "out of memory");
   }

   free(a.instrs);
   free(a.statements);
   free(a.labels);
   return !scan_failed(&a.s);
}

struct tsr_assembly
tsr_assemble_or_exit(const char *text)
{
   struct tsr_assembly assembly;

   if (!tsr_assemble(text, TSR_ASM_FILL_WAITS, &assembly)) {
      fprintf(stderr, "line %u of a built-in shader: %s\n", assembly.error_line, assembly.error);
      exit(EXIT_FAILURE);
   }
   return assembly;
}
