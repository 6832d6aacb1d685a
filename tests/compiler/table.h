/* SPDX-License-Identifier: MIT */
/* Fills in a uniform table, as the driver does. */
#pragma once

#include "tsr_compiler.h"

static inline void
fill_table(uint32_t *words, const struct tsr_uniform *uniforms, unsigned count, const void *user,
           const struct tsr_draw_params *params)
{
   for (unsigned i = 0; i < count; i++) {
      const uint8_t *from = uniforms[i].source == TSR_UNIFORM_USER ? user : (const void *)params;

      words[i] = uniforms[i].value;
      if (uniforms[i].source == TSR_UNIFORM_USER || uniforms[i].source == TSR_UNIFORM_PARAM)
         memcpy(&words[i], from + sizeof(*words) * uniforms[i].value, sizeof(*words));
   }
}
