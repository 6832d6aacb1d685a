/* SPDX-License-Identifier: MIT */
/*
 * The parts of nextpnr's ECP5 database file that describe routing. Tiles that
 * look alike share one record, so a wire or switch is named by an offset to its
 * tile and an index in that tile's record.
 */

#pragma once

#include <stdint.h>

/* An offset counts from its own address. */
struct db_list {
   int32_t offset;
   uint32_t count;
};

#define DB_AT(type, field)  ((const type *)((const char *)&(field) + (field)))
#define DB_LIST(type, list) DB_AT(type, (list).offset)

struct db_offset {
   int16_t x, y;
};

struct db_switch {
   struct db_offset from_tile, to_tile;
   int16_t from, to;
   int16_t timing;
   int16_t unused0;
   int16_t swap; /* of a LUT's inputs: bit 14 is set, and bits 3:2 and 1:0 are the two inputs */
   int16_t unused1;
};

struct db_switch_ref {
   struct db_offset tile;
   int32_t index;
};

struct db_wire {
   int32_t name;
   int32_t unused;
   struct db_list drivers, loads; /* db_switch_ref */
   struct db_list pins;
};

struct db_tile {
   struct db_list sites, wires, switches;
};

/* Picoseconds. */
struct db_timing {
   int32_t least, most, least_per_load, most_per_load;
};

struct db_grade {
   struct db_list cells, timings;
};

enum {
   DB_GRADE_6,
   DB_GRADE_7,
   DB_GRADE_8,
   DB_GRADE_8_5G,
   DB_GRADES
};

/* The file starts with the offset of this. */
struct db_chip {
   int32_t width, height, tile_count, name_count;
   struct db_list records;   /* db_tile */
   struct db_list record_of; /* int32_t, by tile */
   struct db_list unused[5];
   struct db_list grades;
};
