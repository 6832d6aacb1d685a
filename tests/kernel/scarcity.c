// SPDX-License-Identifier: MIT

#include "scarcity.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

#include "harness.h"
#include "system.h"

#define KNOBS "/sys/kernel/debug/fail"

static unsigned nth;
static int countdown;
static bool injected;

void
scarcity_begin(pid_t task)
{
   char text[32];

   snprintf(text, sizeof(text), "/proc/%d/fail-nth", task);
   countdown = open(text, O_RDWR | O_CLOEXEC);
   MUST(write(countdown, text, snprintf(text, sizeof(text), "%u", nth)) > 0);
}

/* If the count had not run out, either of these two calls may be what fails. */
void
scarcity_end(void)
{
   const int error = errno;
   char left[16] = "";

   injected = pread(countdown, left, sizeof(left) - 1, 0) > 0 && !strcmp(left, "0\n");
   MUST(write(countdown, "0", 1) == 1 || errno == EFAULT);
   close(countdown);
   errno = error;
}

static void
set_bound(const char *bound, unsigned long address)
{
   static const char *const sources[] = {"slab", "_page_alloc", "_usercopy"};
   char path[128], text[32];

   snprintf(text, sizeof(text), "%#lx", address);
   for (unsigned i = 0; i < ARRAY_SIZE(sources); i++) {
      snprintf(path, sizeof(path), KNOBS "%s/require-%s", sources[i], bound);
      MUST(write_file(path, text));
   }
}

/* The lowest address above `floor` of the kernel's symbols, or of those with this name. */
static unsigned long
find_symbol(const char *name, unsigned long floor)
{
   FILE *symbols = fopen("/proc/kallsyms", "re");
   unsigned long lowest = ULONG_MAX;
   char line[512], *rest;

   MUST(symbols);
   while (fgets(line, sizeof(line), symbols)) {
      const unsigned long address = strtoul(line, &rest, 16);

      rest += strlen(" t ");
      if (address > floor && address < lowest && (!name || !strcmp(strsep(&rest, "\t\n"), name)))
         lowest = address;
   }
   MUST(!fclose(symbols) && lowest != ULONG_MAX);
   return lowest;
}

void
scarcity_confine(const char *function)
{
   const unsigned long start = find_symbol(function, 0);

   set_bound("start", start);
   set_bound("end", find_symbol(NULL, start));
}

int
scarce_call(int fd, unsigned long request, void *arg)
{
   scarcity_begin(getpid());
   const int error = call(fd, request, arg);

   scarcity_end();
   return error;
}

bool
is_scarce_result(int error)
{
   /* shmem gives ENOSPC when it has no memory for an inode. */
   if (!error || (injected && (error == ENOMEM || error == EFAULT || error == ENOSPC)))
      return true;
   printf("allocation %u: %s\n", nth, strerror(error));
   return false;
}

void
check_scarcity(bool (*attempt)(void), const char *name)
{
   static const char *const zeros[] = {
      KNOBS "slab/verbose",
      KNOBS "slab/ignore-gfp-wait",
      KNOBS "_page_alloc/verbose",
      KNOBS "_page_alloc/ignore-gfp-wait",
      KNOBS "_page_alloc/ignore-gfp-highmem",
      KNOBS "_page_alloc/min-order",
      KNOBS "_usercopy/verbose",
   };
   unsigned unclean = 0;
   char title[128];

   for (unsigned i = 0; i < ARRAY_SIZE(zeros); i++)
      MUST(write_file(zeros[i], "0"));

   const struct usage before = settled_usage();

   nth = 0;
   do {
      nth++;
      if (!attempt()) {
         printf("allocation %u did not fail cleanly\n", nth);
         unclean++;
      }
   } while (injected);

   printf("%u allocations and copies\n", nth - 1);
   snprintf(title, sizeof(title), "out of memory: %s", name);
   check(nth > 1 && !unclean, title);
   check_usage(&before, "... and nothing is left over");
}
