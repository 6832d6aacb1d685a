/* SPDX-License-Identifier: MIT */

#include "chip.h"

#include <assert.h>
#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A switch, with the tile that it is in. */
struct located {
   const struct db_switch *info;
   int x, y;
};

static const struct db_tile *
record(const struct chip *chip, int x, int y)
{
   int index = DB_LIST(int32_t, chip->db->record_of)[y * chip->width + x];

   return &DB_LIST(struct db_tile, chip->db->records)[index];
}

static const struct db_wire *
wire_info(const struct chip *chip, uint32_t wire)
{
   int x = chip->wires[wire].x, y = chip->wires[wire].y;
   uint32_t index = wire - chip->first_wire[y * chip->width + x];

   return &DB_LIST(struct db_wire, record(chip, x, y)->wires)[index];
}

static const char *
wire_name(const struct chip *chip, uint32_t wire)
{
   return DB_AT(char, wire_info(chip, wire)->name);
}

static struct located
find_switch(const struct chip *chip, uint32_t wire, const struct db_list *list, uint32_t i)
{
   const struct db_switch_ref *ref = &DB_LIST(struct db_switch_ref, *list)[i];
   int x = chip->wires[wire].x + ref->tile.x, y = chip->wires[wire].y + ref->tile.y;

   return (struct located){&DB_LIST(struct db_switch, record(chip, x, y)->switches)[ref->index], x,
                           y};
}

static struct hop
hop_across(const struct chip *chip, struct located at, bool forwards)
{
   struct db_offset tile = forwards ? at.info->to_tile : at.info->from_tile;
   uint32_t first = chip->first_wire[(at.y + tile.y) * chip->width + at.x + tile.x];
   int swap = at.info->swap;

   return (struct hop){
      .wire = first + (forwards ? at.info->to : at.info->from),
      .timing = chip->timing_of[at.info->timing],
      .swaps = !(swap & 0x4000)           ? SWAPS_NONE
               : (swap ^ swap >> 2) & 0x2 ? SWAPS_ANY
                                          : SWAPS_IN_PAIRS,
   };
}

int
chip_drivers(const struct chip *chip, uint32_t wire, struct hop drivers[MOST_DRIVERS])
{
   const struct db_list *list = &wire_info(chip, wire)->drivers;

   assert(list->count <= MOST_DRIVERS);
   for (uint32_t i = 0; i < list->count; i++)
      drivers[i] = hop_across(chip, find_switch(chip, wire, list, i), false);
   return list->count;
}

static void
map_file(struct chip *chip, const char *path)
{
   int fd = open(path, O_RDONLY);
   struct stat status;

   if (fd < 0 || fstat(fd, &status) != 0)
      err(EXIT_FAILURE, "%s", path);

   const int32_t *start = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

   close(fd);
   if (start != MAP_FAILED && *start > 0 && *start + (off_t)sizeof(*chip->db) <= status.st_size)
      chip->db = DB_AT(struct db_chip, *start);
   if (!chip->db || chip->db->width > UINT8_MAX || chip->db->height > UINT8_MAX ||
       chip->db->record_of.count != (uint32_t)chip->db->width * chip->db->height ||
       chip->db->grades.count != DB_GRADES)
      errx(EXIT_FAILURE, "%s is not an ECP5 database of nextpnr's", path);
}

/* Many of the database's timings are within a picosecond or two of another. Merged, their number fits a hop. */
static void
read_timings(struct chip *chip)
{
   const struct db_list *list = &DB_LIST(struct db_grade, chip->db->grades)[DB_GRADE_8].timings;
   int count = 0;

   chip->timing_of = NEW(uint8_t, list->count);
   for (uint32_t i = 0; i < list->count; i++) {
      float delay = DB_LIST(struct db_timing, *list)[i].most / 1000.0f;
      float per_load = DB_LIST(struct db_timing, *list)[i].most_per_load / 1000.0f;
      int same = 0;

      while (same < count && (fabsf(chip->delays[same] - delay) > 0.0025f ||
                              fabsf(chip->delays_per_load[same] - per_load) > 0.0015f))
         same++;
      assert(same < MOST_TIMINGS);
      if (same == count) {
         chip->delays[count] = delay;
         chip->delays_per_load[count++] = per_load;
      }
      chip->timing_of[i] = same;
   }
}

/* A track's name is its direction, then its span: H02W0701. */
static int
track_kind(struct chip *chip, const char *name, const char *names[MOST_KINDS])
{
   int kind = KIND_TRACK;

   if ((name[0] != 'H' && name[0] != 'V') || name[1] != '0')
      return KIND_INLET;

   while (kind < chip->kind_count && name != names[kind] && strcmp(name, names[kind]) != 0)
      kind++;
   if (kind == chip->kind_count) {
      assert(kind < MOST_KINDS);
      names[chip->kind_count++] = name;
      chip->spans[kind] = name[2] - '0';
   }
   return kind;
}

static void
list_wires(struct chip *chip)
{
   const char *names[MOST_KINDS];
   int tiles = chip->width * chip->height;

   chip->first_wire = NEW(uint32_t, tiles + 1);
   for (int tile = 0; tile < tiles; tile++) {
      chip->wire_count += record(chip, tile % chip->width, tile / chip->width)->wires.count;
      chip->first_wire[tile + 1] = chip->wire_count;
   }
   assert(chip->wire_count < 1 << 22);

   chip->wires = NEW(struct wire, chip->wire_count);
   chip->kind_count = KIND_TRACK;
   for (int tile = 0; tile < tiles; tile++) {
      for (uint32_t w = chip->first_wire[tile]; w < chip->first_wire[tile + 1]; w++) {
         chip->wires[w].x = tile % chip->width;
         chip->wires[w].y = tile / chip->width;
         chip->wires[w].kind = track_kind(chip, wire_name(chip, w), names);
      }
   }
}

static bool
is_clock_tree(const char *name)
{
   return strchr("GLR", name[0]) && name[1] == '_';
}

static void
mark_outlets(struct chip *chip, uint32_t wire)
{
   struct hop drivers[MOST_DRIVERS];

   for (int i = chip_drivers(chip, wire, drivers); i-- > 0;) {
      uint32_t driver = drivers[i].wire;

      if (chip->wires[driver].kind == KIND_INLET && !is_clock_tree(wire_name(chip, driver))) {
         chip->wires[driver].kind = KIND_OUTLET;
         mark_outlets(chip, driver);
      }
   }
}

static void
list_hops(struct chip *chip)
{
   size_t count = 0;

   for (uint32_t w = 0; w < chip->wire_count; w++)
      count += wire_info(chip, w)->loads.count;
   chip->hops = NEW(struct hop, count);
   count = 0;

   for (uint32_t w = 0; w < chip->wire_count; w++) {
      const struct db_list *loads = &wire_info(chip, w)->loads;
      struct wire *wire = &chip->wires[w];
      struct hop *hops = &chip->hops[count];

      if (is_clock_tree(wire_name(chip, w)))
         continue;

      assert(loads->count <= UINT8_MAX);
      wire->first_hop = count;
      wire->hops = loads->count;
      count += loads->count;

      for (uint32_t i = 0, last = loads->count; i < loads->count; i++) {
         struct hop hop = hop_across(chip, find_switch(chip, w, loads, i), true);

         hops[chip->wires[hop.wire].kind == KIND_INLET ? --last : wire->onward++] = hop;
      }
   }
}

void
chip_load(struct chip *chip, const char *path)
{
   *chip = (struct chip){0};
   map_file(chip, path);
   chip->width = chip->db->width;
   chip->height = chip->db->height;

   read_timings(chip);
   list_wires(chip);
   for (uint32_t w = 0; w < chip->wire_count; w++) {
      if (chip->wires[w].kind >= KIND_TRACK)
         mark_outlets(chip, w);
   }
   list_hops(chip);
}

uint32_t
chip_find_wire(const struct chip *chip, const char *name)
{
   int x, y, start = 0;

   if (sscanf(name, "X%d/Y%d/%n", &x, &y, &start) != 2 || !start || x < 0 || x >= chip->width ||
       y < 0 || y >= chip->height)
      return NO_WIRE;

   const uint32_t *first = &chip->first_wire[y * chip->width + x];

   for (uint32_t w = first[0]; w < first[1]; w++) {
      if (strcmp(wire_name(chip, w), name + start) == 0)
         return w;
   }
   return NO_WIRE;
}

void
chip_print_switch(const struct chip *chip, uint32_t from, uint32_t to, FILE *out)
{
   const struct db_list *drivers = &wire_info(chip, to)->drivers;

   for (uint32_t i = 0; i < drivers->count; i++) {
      struct located at = find_switch(chip, to, drivers, i);

      if (hop_across(chip, at, false).wire == from) {
         fprintf(out, "X%d/Y%d/%d_%d_%s->%d_%d_%s", at.x, at.y, at.info->from_tile.x,
                 at.info->from_tile.y, wire_name(chip, from), at.info->to_tile.x,
                 at.info->to_tile.y, wire_name(chip, to));
         return;
      }
   }
}
