/* SPDX-License-Identifier: MIT */
/* Runs the cases whose names start with one of the arguments, or all but the sharing cases. */
#include <stdio.h>
#include <string.h>

#include "harness.h"

static const struct test_case *const groups[] = {
   clear_cases,  primitive_cases, clip_cases,     fragment_cases, texture_cases,
   target_cases, buffer_cases,    sequence_cases, sharing_cases,
};

static bool
is_selected(const char *name, char **prefixes)
{
   for (char **prefix = prefixes; *prefix; prefix++) {
      if (!strncmp(name, *prefix, strlen(*prefix)))
         return true;
   }
   return !*prefixes && strncmp(name, "share", strlen("share")) != 0;
}

int
main(int argc, char **argv)
{
   on_surface = argc > 1 && !strcmp(argv[1], "--surface");
   if (!open_display())
      return 2;

   setvbuf(stdout, NULL, _IOLBF, 0);
   printf("# %s\n", (const char *)glGetString(GL_RENDERER));

   unsigned count = 0;
   for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
      for (const struct test_case *test = groups[i]; test->name; test++) {
         if (is_selected(test->name, argv + 1 + on_surface)) {
            begin_case();
            test->run();
            count++;
         }
      }
   }

   close_display();

   if (!count) {
      fprintf(stderr, "no such case; usage: %s [--surface] [PREFIX...]\n", argv[0]);
      return 2;
   }
   return failures != 0;
}
