/* SPDX-License-Identifier: MIT */
/*
 * Reads a design. The file is numbers and white space:
 *
 *   width height period groups cells nets pins
 *   for each plane, for each tile: slots
 *   for each group: cells freedom x y z, then for each cell:
 *      plane swaps dx dz tile_set slice_set
 *   for each net: pins, then for each pin: cell role time direct
 */

#include "design.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct reader {
   FILE *file;
   const char *path;
};

void *
allocate(size_t count, size_t size)
{
   void *memory = calloc(count + 1, size);

   if (!memory)
      err(EXIT_FAILURE, "cannot allocate %zu items", count);
   return memory;
}

static double
number(struct reader *in, double least, double most)
{
   double value;

   if (fscanf(in->file, "%lf", &value) != 1 || !(value >= least && value <= most)) {
      errx(EXIT_FAILURE, "%s: expected a number from %g to %g before byte %ld", in->path, least,
           most, ftell(in->file));
   }
   return value;
}

static void
read_groups(struct design *design, struct reader *in)
{
   int next = 0;

   for (int g = 0; g < design->group_count; g++) {
      struct group *group = &design->groups[g];

      group->first = next;
      group->count = number(in, 1, design->cell_count - next);
      group->freedom = number(in, FREE, FIXED);
      group->x = number(in, 0, design->width - 1);
      group->y = number(in, 0, design->height - 1);
      group->z = number(in, 0, TILE_SLOTS - 1);

      for (; next < group->first + group->count; next++) {
         struct cell *cell = &design->cells[next];

         cell->group = g;
         cell->plane = number(in, 0, PLANE_NONE);
         cell->swaps = number(in, SWAPS_NONE, SWAPS_ANY);
         cell->dx = number(in, 0, design->width - 1);
         cell->dz = number(in, 0, TILE_SLOTS - 1);
         cell->tile_set = number(in, 0, UINT16_MAX);
         cell->slice_set = number(in, 0, UINT16_MAX);
      }
   }
   design->cell_count = next;
}

static void
read_nets(struct design *design, struct reader *in)
{
   int next = 0;

   for (int n = 0; n < design->net_count; n++) {
      struct net *net = &design->nets[n];

      net->first = next;
      net->count = number(in, 2, design->pin_count - next);

      for (; next < net->first + net->count; next++) {
         struct pin *pin = &design->pins[next];

         pin->net = n;
         pin->cell = number(in, 0, design->cell_count - 1);
         pin->role = number(in, ROLE_NONE, ROLE_CLOCKED);
         pin->time = number(in, -1e6, 1e6);
         pin->direct = number(in, 0, 1) != 0;
      }
   }
   design->pin_count = next;
}

void
design_read(struct design *design, const char *path)
{
   struct reader in = {fopen(path, "r"), path};

   if (!in.file)
      err(EXIT_FAILURE, "%s", path);

   design->width = number(&in, 2, UINT8_MAX);
   design->height = number(&in, 2, UINT8_MAX);
   design->period = number(&in, 0.1, 1e6);
   design->group_count = number(&in, 1, INT_MAX);
   design->cell_count = number(&in, 1, INT_MAX);
   design->net_count = number(&in, 0, INT_MAX);
   design->pin_count = number(&in, 0, INT_MAX);

   for (int plane = 0; plane < PLANES; plane++) {
      design->slots[plane] = NEW(uint8_t, design->width * design->height);
      for (int tile = 0; tile < design->width * design->height; tile++)
         design->slots[plane][tile] = number(&in, 0, is_block(plane) ? 1 : TILE_SLOTS);
   }

   design->groups = NEW(struct group, design->group_count);
   design->cells = NEW(struct cell, design->cell_count);
   design->nets = NEW(struct net, design->net_count);
   design->pins = NEW(struct pin, design->pin_count);
   read_groups(design, &in);
   read_nets(design, &in);
   fclose(in.file);
}
