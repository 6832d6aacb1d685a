/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the blocks of a pass share: the C twin of the gateware's pass_t. */
#pragma once

#include "tsr_spec.h"

struct tsr_model_pass {
   struct tsr_cmd_target target;
   struct tsr_cmd_begin setup;
};

static inline unsigned
tsr_model_tiles_x(const struct tsr_model_pass *pass)
{
   return pass->target.max_x / TSR_TILE_WIDTH + 1;
}

static inline unsigned
tsr_model_tiles_y(const struct tsr_model_pass *pass)
{
   return pass->target.max_y / TSR_TILE_HEIGHT + 1;
}
