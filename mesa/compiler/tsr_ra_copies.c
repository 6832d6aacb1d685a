// SPDX-License-Identifier: MIT
/*
 * Orders copies that must happen as if at once, so that no location is written
 * while a copy still has to read it. Those that nothing waits for go first,
 * which frees others. What is then left is cycles.
 */

#include "tsr_ra.h"

struct location {
   unsigned readers; /* copies from it that are still to do */
   unsigned from;
   bool pending; /* the copy to it is still to do */
};

static struct location *
at(const struct tsr_ra *ra, unsigned location)
{
   return util_dynarray_element(&ra->locations, struct location, location);
}

void
tsr_ra_add_copy(struct tsr_ra *ra, unsigned to, unsigned from)
{
   if (to == from)
      return;

   while (util_dynarray_num_elements(&ra->locations, struct location) <= MAX2(to, from))
      util_dynarray_append(&ra->locations, struct location, (struct location){0});

   at(ra, to)->from = from;
   at(ra, to)->pending = true;
   at(ra, from)->readers++;
   util_dynarray_append(&ra->written, unsigned, to);
}

/* Counts the copy to a location as done, and returns its source. */
static unsigned
take(struct tsr_ra *ra, unsigned to)
{
   at(ra, to)->pending = false;
   at(ra, at(ra, to)->from)->readers--;
   return at(ra, to)->from;
}

static bool
is_in_registers(const struct tsr_ra *ra, unsigned first)
{
   unsigned to = first;

   while (to < TSR_FIRST_SLOT && at(ra, to)->from != first)
      to = at(ra, to)->from;
   return to < TSR_FIRST_SLOT;
}

/* Registers turn by swaps. With a slot among them, the first value waits in a spare slot. */
static void
turn_cycle(struct tsr_ra *ra, unsigned first)
{
   const bool swaps = is_in_registers(ra, first);
   const struct tsr_ref spare = tsr_location(TSR_FIRST_SLOT + ra->program->nr_slots);
   unsigned to = first;

   if (!swaps) {
      ra->program->nr_slots++;
      tsr_ra_copy(ra, spare, tsr_location(first));
   }

   for (unsigned from; (from = take(ra, to)) != first; to = from) {
      if (swaps)
         tsr_ra_swap(ra, to, from);
      else
         tsr_ra_copy(ra, tsr_location(to), tsr_location(from));
   }

   if (!swaps)
      tsr_ra_copy(ra, tsr_location(to), spare);
}

void
tsr_ra_sequence_copies(struct tsr_ra *ra)
{
   util_dynarray_foreach (&ra->written, unsigned, first) {
      for (unsigned to = *first; at(ra, to)->pending && !at(ra, to)->readers; to = take(ra, to))
         tsr_ra_copy(ra, tsr_location(to), tsr_location(at(ra, to)->from));
   }

   util_dynarray_foreach (&ra->written, unsigned, first) {
      if (at(ra, *first)->pending)
         turn_cycle(ra, *first);
   }
   util_dynarray_clear(&ra->written);
}
