/* SPDX-License-Identifier: MIT */
/*
 * Makes every operand encodable, and lays out the uniform table.
 *
 * An instruction reaches one pair of words besides its registers. The driver
 * fills the uniform table as we ask, so two uniforms or constants that meet in
 * an instruction get a pair of their own, even if that repeats them:
 *
 *    %1 = fmad %0, param55, param58    ->    %1 = fmad %0, u0, u1
 *
 * What still does not fit goes through a move, which instructions close after it
 * share. Words that are only used alone are placed last, if no pair has them.
 */

#include "util/hash_table.h"

#include "tsr_ir.h"

/* A move that has gone unused for more instructions than this is not worth its register. */
#define MAX_IDLE 32

struct word {
   struct tsr_ref ref;
   bool promised; /* room is kept for it */
   bool placed;
   unsigned position;

   /* These are about `block` alone. */
   const struct tsr_block *block;
   unsigned conflicts;  /* instructions in which it meets another pair */
   struct tsr_ref copy; /* a value that holds it, or undefined */
   unsigned last_use;   /* of that value */
};

struct lowering {
   struct tsr_builder b;
   const struct tsr_block *block;
   unsigned clock; /* counts instructions */
   struct hash_table_u64 *words;

   struct word *table[TSR_MAX_UNIFORM_WORDS];
   unsigned count;
   unsigned promised; /* words that have room kept but no place yet */
};

static bool
in_table(struct tsr_ref ref)
{
   return ref.file >= TSR_FILE_CONSTANT && ref.file <= TSR_FILE_PREAMBLE && !tsr_is_zero(ref);
}

static struct word *
find_word(struct lowering *l, struct tsr_ref ref)
{
   const uint64_t key = tsr_word_key(ref);
   struct word *word = _mesa_hash_table_u64_search(l->words, key);

   if (!word) {
      word = linear_zalloc(l->b.program->memory, struct word);
      word->ref = tsr_operand(ref.file, ref.index);
      _mesa_hash_table_u64_insert(l->words, key, word);
   }

   if (word->block != l->block || l->clock - word->last_use > MAX_IDLE)
      word->copy.file = TSR_FILE_UNDEF;
   if (word->block != l->block)
      word->conflicts = 0;
   word->block = l->block;
   return word;
}

static bool
promise(struct lowering *l, struct word *word)
{
   if (!word->placed && !word->promised && l->count + l->promised < l->b.program->table_capacity) {
      word->promised = true;
      l->promised++;
   }
   return word->placed || word->promised;
}

static void
place(struct lowering *l, struct word *word)
{
   l->promised -= word->promised;
   word->promised = false;
   word->placed = true;
   word->position = l->count;
   l->table[l->count++] = word;
}

/* Returns where the pair starts, with the words in either order, or -1 if the table is full. */
static int
find_pair(struct lowering *l, struct word *a, struct word *b)
{
   for (unsigned i = 0; i < l->count && a->placed && b->placed; i++) {
      if (l->table[i] == a && l->table[i ^ 1] == b)
         return (int)(i & ~1u);
   }

   if (l->count + l->promised + !a->promised + !b->promised > l->b.program->table_capacity)
      return -1;

   place(l, a);
   place(l, b);
   return (int)l->count - 2;
}

static void
rebind(struct tsr_ref *ref, enum tsr_file file, unsigned index)
{
   ref->file = file;
   ref->index = index;
}

/* Uses a short immediate for the constant, or in arithmetic for its negation. */
static bool
bind_immediate(struct tsr_ref *ref, bool modifiers)
{
   unsigned index;
   bool high;

   for (unsigned neg = 0; neg <= modifiers && ref->file == TSR_FILE_CONSTANT; neg++) {
      if (tsr_isa_short_immediate(ref->index ^ (neg ? TSR_SIGN_BIT : 0), &index, &high)) {
         rebind(ref, TSR_FILE_IMMEDIATE, 2 * index + high);
         ref->neg ^= neg;
         return true;
      }
   }
   return false;
}

static bool
has_modifiers(const struct tsr_instr *instr)
{
   return tsr_op_info(instr->op)->format == TSR_FORMAT_ALU;
}

/* A move of any other constant is a movi, which costs the table nothing. */
static struct tsr_ref
insert_move(struct lowering *l, struct tsr_ref ref)
{
   bind_immediate(&ref, false);
   return tsr_alu(&l->b, MOV, ref);
}

/* Replaces a source by a register that holds it, keeping its modifiers. */
static void
use_register(struct lowering *l, struct tsr_ref *src)
{
   struct word *word = find_word(l, *src);

   if (word->copy.file == TSR_FILE_UNDEF)
      word->copy = insert_move(l, word->ref);
   word->last_use = l->clock;
   rebind(src, TSR_FILE_VALUE, word->copy.index);
}

static bool
may_share_pair(struct tsr_ref a, struct tsr_ref b)
{
   if (in_table(a) || in_table(b))
      return in_table(a) && in_table(b);

   return a.file == b.file && a.index / 2 == b.index / 2;
}

/* Returns false if the sources need more than one pair, or room that the table lacks. */
static bool
bind_pair(struct lowering *l, struct tsr_instr *instr)
{
   struct tsr_ref words[3];
   unsigned count = 0;

   tsr_foreach_src (instr, src) {
      bool repeated = false;

      for (unsigned w = 0; w < count; w++)
         repeated |= tsr_same_word(words[w], *src);
      if (tsr_needs_pair(*src) && !repeated)
         words[count++] = *src;
   }

   if (count > 2 || (count == 2 && !may_share_pair(words[0], words[1])))
      return false;
   if (count == 0 || !in_table(words[0]))
      return true;

   if (count == 1) {
      bool is_short = false;

      tsr_foreach_src (instr, src)
         is_short |= in_table(*src) && bind_immediate(src, has_modifiers(instr));
      return is_short || promise(l, find_word(l, words[0]));
   }

   const int pair = find_pair(l, find_word(l, words[0]), find_word(l, words[1]));

   tsr_foreach_src (instr, src) {
      if (pair >= 0 && in_table(*src))
         rebind(src, TSR_FILE_UNIFORM, pair + !tsr_same_word(l->table[pair]->ref, *src));
   }
   return pair >= 0;
}

static void
count_conflicts(struct lowering *l, const struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      tsr_foreach_src (instr, other) {
         if (tsr_needs_pair(*src) && tsr_needs_pair(*other) && !may_share_pair(*src, *other))
            find_word(l, *src)->conflicts++;
      }
   }
}

/* Prefers a word that is in a register already, then one without a partner, then the most contested. */
static struct tsr_ref *
source_to_move(struct lowering *l, struct tsr_instr *instr)
{
   struct tsr_ref *best = NULL;
   unsigned best_score = 0;

   tsr_foreach_src (instr, src) {
      if (!tsr_needs_pair(*src))
         continue;

      const struct word *word = find_word(l, *src);
      bool alone = true;

      tsr_foreach_src (instr, other)
         alone &= tsr_same_word(*src, *other) || !may_share_pair(*src, *other);

      const unsigned score =
         (word->copy.file == TSR_FILE_VALUE) << 30 | alone << 29 | word->conflicts;

      if (!best || score > best_score) {
         best = src;
         best_score = score;
      }
   }
   return best;
}

/* Makes c and -c one word, and -0 the zero source. */
static void
share_magnitudes(struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      if (src->file != TSR_FILE_CONSTANT || !(src->index & TSR_SIGN_BIT))
         continue;

      const struct tsr_ref magnitude = tsr_abs(*src);
      bool shared = tsr_is_zero(magnitude);

      tsr_foreach_src (instr, other)
         shared |= tsr_same_word(*other, magnitude);
      if (shared) {
         src->index = magnitude.index;
         src->neg = true;
      }
   }
}

/* Each word of a store needs a register to itself. */
static void
lower_store_words(struct lowering *l, struct tsr_instr *store)
{
   for (unsigned s = 1; s < store->nr_srcs; s++) {
      struct tsr_ref *src = &store->src[s];
      bool move = src->file != TSR_FILE_VALUE && src->file != TSR_FILE_UNDEF;

      for (unsigned earlier = 1; earlier < s; earlier++)
         move |= src->file == TSR_FILE_VALUE && tsr_same_word(*src, store->src[earlier]);
      if (move)
         *src = insert_move(l, *src);
   }
}

static void
lower_instr(struct lowering *l, struct tsr_instr *instr)
{
   if (instr->op == TSR_OP_KEEP)
      return;

   l->b.cursor = &instr->link;
   l->clock++;

   if (has_modifiers(instr))
      share_magnitudes(instr);

   tsr_foreach_src (instr, src) {
      if ((src->neg || src->abs) && !has_modifiers(instr))
         *src = insert_move(l, *src);
   }

   if (instr->op == TSR_OP_STORE)
      lower_store_words(l, instr);

   tsr_foreach_src (instr, src) {
      if (tsr_is_operand(*src) && !tsr_is_zero(*src) && !tsr_has_pair(instr))
         use_register(l, src);
   }

   while (!bind_pair(l, instr))
      use_register(l, source_to_move(l, instr));
}

/* A phi's operand becomes a move on the edge, but a value can be coalesced only if it is plain. */
static void
lower_phi(struct lowering *l, const struct tsr_block *block, struct tsr_instr *phi)
{
   for (unsigned p = 0; p < phi->nr_srcs; p++) {
      struct tsr_ref *src = &phi->src[p];

      l->b.cursor = &tsr_predecessor(block, p)->instrs;
      if (src->file == TSR_FILE_VALUE && (src->neg || src->abs))
         *src = insert_move(l, *src);
      else if (!tsr_is_zero(*src))
         bind_immediate(src, false);
   }
}

/* Uniforms have no other way in, so they get their room first. */
static void
promise_uniforms(struct lowering *l, struct tsr_instr *instr)
{
   tsr_foreach_src (instr, src) {
      if (in_table(*src) && src->file != TSR_FILE_CONSTANT) {
         ASSERTED const bool fits = promise(l, find_word(l, *src));

         assert(fits && "tsr_nir_lower_uniforms() sends the excess to memory");
      }
   }
}

static void
bind_single_words(struct lowering *l, struct tsr_instr *instr)
{
   const bool is_move = instr->op == TSR_OP_MOV || instr->op == TSR_OP_PHI;

   tsr_foreach_src (instr, src) {
      if (!in_table(*src) || (is_move && src->file == TSR_FILE_CONSTANT))
         continue;

      struct word *word = find_word(l, *src);

      if (!word->placed)
         place(l, word);
      rebind(src, TSR_FILE_UNIFORM, word->position);
   }
}

static void
visit_all(struct lowering *l, void (*visit)(struct lowering *, struct tsr_instr *))
{
   tsr_foreach_block (l->b.program, block) {
      tsr_foreach_phi (block, phi)
         visit(l, phi);
      tsr_foreach_instr (block, instr)
         visit(l, instr);
   }
}

static void
write_table(const struct lowering *l, struct tsr_binary *binary)
{
   static const enum tsr_uniform_source sources[] = {
      [TSR_FILE_CONSTANT] = TSR_UNIFORM_CONSTANT,
      [TSR_FILE_USER] = TSR_UNIFORM_USER,
      [TSR_FILE_PARAM] = TSR_UNIFORM_PARAM,
      [TSR_FILE_PREAMBLE] = TSR_UNIFORM_PREAMBLE,
   };

   binary->uniform_count = ALIGN_POT(l->count, 2);
   for (unsigned i = 0; i < binary->uniform_count; i++) {
      const struct tsr_ref ref = i < l->count ? l->table[i]->ref : tsr_constant(0);

      binary->uniforms[i] = (struct tsr_uniform){sources[ref.file], ref.index};
   }
}

void
tsr_lower_operands(struct tsr_program *program)
{
   struct lowering l = {.b.program = program, .words = _mesa_hash_table_u64_create(NULL)};

   visit_all(&l, promise_uniforms);

   tsr_foreach_block (program, block) {
      l.block = block;
      tsr_foreach_instr (block, instr)
         count_conflicts(&l, instr);
      tsr_foreach_instr (block, instr)
         lower_instr(&l, instr);
   }

   tsr_foreach_block (program, block) {
      tsr_foreach_phi (block, phi)
         lower_phi(&l, block, phi);
   }

   visit_all(&l, bind_single_words);
   write_table(&l, program->binary);
   _mesa_hash_table_u64_destroy(l.words);
}
