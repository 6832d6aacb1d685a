/* SPDX-License-Identifier: MIT */
/* Grows a net's tree of wires to one more sink, by the cheapest path. */

#pragma once

#include "chip.h"
#include "heap.h"
#include "lookahead.h"

/* A tree's first branch is its source, and a parent comes before its children. */
struct branch {
   uint32_t wire;
   int parent;
   float delay; /* from the source */
   uint8_t timing;
};

struct tree {
   struct branch *branches;
   int count, capacity;
};

/* A wire's part in routing. It fills half a cache line, with a copy of what a search needs. */
struct node {
   struct wire wire;
   uint8_t timing;      /* of the hop from `from` */
   uint8_t users;       /* trees that hold it */
   float history;       /* grows while it is shared */
   uint32_t mark, near; /* the searches that last reached it, and found it close to their sinks */
   uint32_t from;
   float cost;
};

struct search {
   const struct chip *chip;
   struct lookahead lookahead;
   struct node *nodes;
   struct heap heap;
   uint32_t mark;
   float pressure; /* what sharing a wire multiplies its cost by, less one */
};

void search_init(struct search *search, const struct chip *chip);
void search_finish(struct search *search);

/* Returns the sink's branch, or -1 if there is no path. With an urgency of 0 the
 * path is the one that troubles other nets least, and towards 1 the quickest.
 */
int search_connect(struct search *search, struct tree *tree, uint32_t sink, enum swaps swaps,
                   float urgency);

int tree_add(struct search *search, struct tree *tree, struct branch branch);
