/* SPDX-License-Identifier: MIT */
/* What the binner, the rasteriser and the tile unit pass each other. */
#pragma once

/* As the gateware's token_e. */
enum token_kind {
   TOKEN_QUAD,
   TOKEN_BEGIN,
   TOKEN_END,
   TOKEN_EMPTY,
   TOKEN_FLUSH,
   TOKEN_DONE,
};
