// SPDX-License-Identifier: MIT

#include "fuzz.h"

#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <unistd.h>

#include "../compiler/report.h"

static unsigned seed;

void
gather(struct gathered *gathered)
{
   gathered->file = open_memstream(&gathered->text, &gathered->size);
   if (!gathered->file)
      abort();
}

char *
gathered_text(struct gathered *gathered)
{
   if (fclose(gathered->file))
      abort();
   return gathered->text;
}

static unsigned
setting(const char *name, unsigned usual)
{
   return getenv(name) ? strtoul(getenv(name), NULL, 10) : usual;
}

static void
print_seed(void)
{
   dprintf(STDERR_FILENO, "# SEED=%u ROUNDS=1 repeats this\n", seed);
}

void
fuzz(const char *name, unsigned usual, bool (*round)(void))
{
   const unsigned first = setting("SEED", 1), rounds = setting("ROUNDS", usual);
   bool ok = true;

   __sanitizer_set_death_callback(print_seed);
   for (unsigned i = 0; ok && i < rounds; i++) {
      srandom(seed = first + i);
      ok = round();
   }
   if (!ok)
      print_seed();
   report(ok, name);
   fflush(stdout);
}

size_t
below(size_t limit)
{
   return (size_t)random() % limit;
}
