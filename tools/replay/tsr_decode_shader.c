// SPDX-License-Identifier: MIT

#include "tsr_decode_shader.h"

#include <err.h>
#include <stdlib.h>

#include "tsr_disasm.h"
#include "tsr_isa.h"
#include "tsr_spec_print.h"
#include "tsr_word.h"

#define MAX_INSTRUCTIONS (1u << 16)

const void *
tsr_decode_fetch(const struct tsr_decoder *decoder, uint32_t address, uint32_t size, int indent)
{
   const void *bytes = tsr_player_memory(decoder->player, address, size);

   if (!bytes)
      printf("%*s(no buffer holds the %u bytes at 0x%08x)\n", indent, "", size, address);
   return bytes;
}

bool
tsr_decode_check(bool valid, int indent)
{
   if (!valid)
      printf("%*s(a reserved bit or value is used)\n", indent, "");
   return valid;
}

void
tsr_decode_words(const char *prefix, unsigned first, const uint32_t *words, unsigned count,
                 int indent)
{
   for (unsigned i = 0; i < count; i++) {
      printf("%*s%s%-3u 0x%08x  ", indent, "", prefix, first + i, words[i]);
      tsr_print_value(words[i]);
      putchar('\n');
   }
}

/*
 * Nothing gives a program's length. It ends at the first `end` that no jump
 * passes. Also finds the textures that it samples, a bit for each.
 */
static unsigned
measure_program(const struct tsr_decoder *decoder, uint32_t address, uint32_t *textures)
{
   unsigned count = 0, furthest = 0;

   while (count < MAX_INSTRUCTIONS) {
      const uint64_t *code = tsr_player_memory(decoder->player, address, 8 * (count + 1));
      struct tsr_isa_instr instr;

      if (!code)
         break;
      if (!tsr_isa_decode(code[count++], &instr))
         instr = (struct tsr_isa_instr){.op = TSR_OP_END};

      if (instr.op == TSR_OP_TEX)
         *textures |= 1u << instr.texture;
      if (tsr_isa_has_target(instr.op) && instr.target > furthest)
         furthest = instr.target;
      if (instr.op == TSR_OP_END && count > furthest)
         break;
   }
   return count;
}

static void
decode_program(struct tsr_decoder *decoder, const uint64_t *code, unsigned count, int indent)
{
   const uint32_t checksum = crc32(0, (const Bytef *)code, count * sizeof(*code));
   unsigned number = 0;

   while (number < decoder->program_count && decoder->programs[number] != checksum)
      number++;

   const bool listed = number < decoder->program_count;

   printf("%*sprogram %u: %u instructions%s\n", indent, "", number, count,
          listed ? ", listed above" : "");
   if (listed)
      return;

   uint32_t *programs = reallocarray(decoder->programs, number + 1, sizeof(checksum));

   if (!programs)
      err(TSR_EXIT_INPUT, NULL);
   decoder->programs = programs;
   programs[decoder->program_count++] = checksum;
   tsr_disassemble(stdout, code, count);
}

static void
decode_texture(const struct tsr_decoder *decoder, uint32_t address, int indent)
{
   const uint8_t *bytes = tsr_decode_fetch(decoder, address, TSR_TEXTURE_STRIDE, indent);
   struct tsr_texture texture;

   if (!bytes)
      return;
   tsr_decode_check(tsr_texture_unpack(bytes, &texture), indent);
   tsr_texture_print(stdout, &texture, indent);

   for (unsigned i = 0; i <= texture.last_level && i < TSR_MAX_TEXTURE_LEVELS; i++) {
      struct tsr_texture_level level;

      printf("%*slevel %u:\n", indent, "", i);
      tsr_decode_check(
         tsr_texture_level_unpack(bytes + TSR_TEXTURE_BYTES + i * TSR_TEXTURE_LEVEL_BYTES, &level),
         indent + 2);
      tsr_texture_level_print(stdout, &level, indent + 2);
   }
}

void
tsr_decode_shader(struct tsr_decoder *decoder, const struct tsr_shader *shader, int indent)
{
   const uint32_t code_address = shader->code & ~63u;
   uint32_t textures = 0;
   const unsigned count = measure_program(decoder, code_address, &textures);

   if (shader->uniform_pairs) {
      printf("%*suniforms:\n", indent, "");

      const uint32_t *words =
         tsr_decode_fetch(decoder, shader->uniforms & ~15u, 8 * shader->uniform_pairs, indent + 2);

      if (words)
         tsr_decode_words("u", 0, words, 2 * shader->uniform_pairs, indent + 2);
   }

   for (unsigned i = 0; i < 32; i++) {
      if (textures >> i & 1) {
         printf("%*stexture t%u:\n", indent, "", i);
         decode_texture(decoder, (shader->textures & -TSR_TEXTURE_STRIDE) + i * TSR_TEXTURE_STRIDE,
                        indent + 2);
      }
   }

   const uint64_t *code = tsr_decode_fetch(decoder, code_address, 8 * (count ?: 1), indent);

   if (code)
      decode_program(decoder, code, count, indent);
}
