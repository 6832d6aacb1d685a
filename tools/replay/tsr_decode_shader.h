/* SPDX-License-Identifier: MIT */
/* Lists what a shader descriptor points to: uniforms, code and textures. */
#pragma once

#include "tsr_player.h"

struct tsr_decoder {
   struct tsr_player *player;

   /* The checksums of the programs that have been listed. Each is listed once. */
   uint32_t *programs;
   unsigned program_count;
};

/* Like tsr_player_memory(), but a range that is missing is noted in the listing. */
const void *tsr_decode_fetch(const struct tsr_decoder *decoder, uint32_t address, uint32_t size,
                             int indent);

/* Notes in the listing that a structure would fault, unless it is `valid`. Returns `valid`. */
bool tsr_decode_check(bool valid, int indent);

void tsr_decode_words(const char *prefix, unsigned first, const uint32_t *words, unsigned count,
                      int indent);

void tsr_decode_shader(struct tsr_decoder *decoder, const struct tsr_shader *shader, int indent);
