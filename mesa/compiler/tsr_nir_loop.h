/* SPDX-License-Identifier: MIT */
/* What the passes over loops need beyond NIR's loop analysis. All of it needs block indices. */
#pragma once

#include "tsr_nir.h"

/* A phi in a loop's header that gains a constant in each turn. */
struct tsr_induction {
   nir_phi_src *start, *next;
   nir_scalar step;
   bool is_float;

   /* For an integer that counts up by 1, `if (phi >= limit) break`, if every turn has that. */
   nir_if *test;
   nir_scalar limit;
   bool breaks_in_else;
};

/* Needs dominance. Returns whether the phi is one. */
bool tsr_nir_find_induction(nir_loop *loop, nir_phi_instr *phi, struct tsr_induction *induction);

/* The loop that the block is the header of, or NULL. */
static inline nir_loop *
tsr_nir_loop_headed_by(nir_block *block)
{
   nir_cf_node *parent = block->cf_node.parent;

   return parent->type == nir_cf_node_loop && nir_cf_node_is_first(&block->cf_node)
             ? nir_cf_node_as_loop(parent)
             : NULL;
}

static inline nir_block *
tsr_nir_preheader(nir_loop *loop)
{
   return nir_cf_node_as_block(nir_cf_node_prev(&loop->cf_node));
}

/* For a value that is used in the loop. */
static inline bool
tsr_nir_is_invariant(nir_loop *loop, const nir_def *def)
{
   return def->parent_instr->block->index <= tsr_nir_preheader(loop)->index;
}
