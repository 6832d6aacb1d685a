/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The binner, which owns the heap: record space and the tiles' lists. */
#pragma once

#include "core.h"
#include "pass.h"

struct tsr_model_binner;

/* Starts with an empty heap. *pass must outlive it. */
struct tsr_model_binner *tsr_model_binner_create(struct tsr_mem *mem,
                                                 const struct tsr_model_pass *pass);
void tsr_model_binner_destroy(struct tsr_model_binner *binner);

/*
 * Reserves one warp's record space, and list space for its worst case. Returns
 * false if the heap is too full.
 */
bool tsr_model_binner_reserve(struct tsr_model_binner *binner, unsigned record_units,
                              uint32_t *records);

/* Appends the primitives of a geometry warp that has ended. */
void tsr_model_binner_append(struct tsr_model_binner *binner, const struct tsr_model_warp *warp);

/* A place in a tile's list. Both are in words from the start of the heap. */
struct tsr_model_list {
   uint32_t next, tail;
};

/* A chunk's last word links to the next chunk. */
#define TSR_LIST_CHUNK_ENTRIES (TSR_LIST_CHUNK_BYTES / TSR_LIST_ENTRY_BYTES - 1)

struct tsr_model_list tsr_model_binner_list(const struct tsr_model_binner *binner, unsigned tile_x,
                                            unsigned tile_y);

/* Reads a list's next chunk, and returns how many entries it has: 0 at the end or on a fault. */
unsigned tsr_model_binner_read(const struct tsr_model_binner *binner, struct tsr_model_list *list,
                               uint32_t entries[TSR_LIST_CHUNK_ENTRIES]);

/* Rasterises and shades every tile from its list. */
void tsr_model_render_tiles(struct tsr_model_core *core, const struct tsr_model_pass *pass,
                            const struct tsr_model_binner *binner);
