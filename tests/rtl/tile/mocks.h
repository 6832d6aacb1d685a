/* SPDX-License-Identifier: MIT */
/* The rasteriser and the core that surround the tile unit in its bench. */
#pragma once

#include "scene.h"

struct mock_counts {
   unsigned model_quads, rtl_quads, warps;
   unsigned errors;
};

extern struct mock_counts mock_counts;

/* Runs the scene on the model, and readies the mocks to give it to the RTL. */
void mock_start(const struct scene *scene);

/* Whether every token was sent, and done_pos has caught up. */
bool mock_finished(void);

/* For tb_tile.sv, once a clock. Wide values are arrays of words, as DPI passes them. */
void mock_progress(unsigned done_pos, bool hungry);
bool mock_token(unsigned *kind, unsigned *coef, unsigned *x, unsigned *y, unsigned *ctx,
                unsigned *back, unsigned *mask, uint32_t z[4]);
bool mock_state(unsigned *ctx, unsigned *word, uint32_t data[2]);
bool mock_can_launch(void);
void mock_launch_quad(unsigned index, unsigned x, unsigned y, unsigned coef);
void mock_launch(unsigned ctx, unsigned run, unsigned live);
bool mock_retire(unsigned *last, unsigned *live, uint32_t a[2], uint32_t b[2]);
