// SPDX-License-Identifier: MIT

#include "fuzz.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "../compiler/report.h"

static char repeat[64];
static int repeat_length;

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
on_abort(int number)
{
   (void)number;
   (void)!write(STDOUT_FILENO, repeat, repeat_length);
}

/* The sanitizers call these. They then abort at a finding, so that its seed is printed. */
const char *
__asan_default_options(void)
{
   return "abort_on_error=1";
}

const char *
__ubsan_default_options(void)
{
   return "abort_on_error=1:print_stacktrace=1";
}

void
fuzz(const char *name, unsigned usual, bool (*round)(void))
{
   const unsigned first = setting("SEED", 1), rounds = setting("ROUNDS", usual);
   bool ok = true;

   signal(SIGABRT, on_abort);
   for (unsigned i = 0; ok && i < rounds; i++) {
      repeat_length = sprintf(repeat, "# SEED=%u ROUNDS=1 repeats this\n", first + i);
      srandom(first + i);
      ok = round();
   }
   if (!ok)
      fputs(repeat, stdout);
   report(ok, name);
   fflush(stdout);
}

size_t
below(size_t limit)
{
   return (size_t)random() % limit;
}
