/* SPDX-License-Identifier: MIT */
/* Results, in the form that tests/run reads. */

#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool failed;

void
report(bool passed, const char *name)
{
   printf("%s %s\n", passed ? "ok" : "not ok", name);
   fflush(stdout);
   failed |= !passed;
}

void
report_text(const char *got, const char *want, const char *name)
{
   const bool same = strcmp(got, want) == 0;

   if (!same)
      printf("# expected:\n%s\n# but got:\n%s\n", want, got);
   report(same, name);
}

int
test_status(void)
{
   return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
