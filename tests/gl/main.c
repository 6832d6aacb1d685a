/* SPDX-License-Identifier: MIT */
/* Runs the cases whose names start with one of the arguments, or all but the sharing cases. */
#include <stdio.h>
#include <string.h>

#include "harness.h"

static const struct test_case *const es_groups[] = {
   clear_cases,  primitive_cases, clip_cases,    fragment_cases, texture_cases, target_cases,
   buffer_cases, sequence_cases,  sharing_cases, program_cases,  update_cases,  NULL,
};

static const struct test_case *const desktop_groups[] = {
   filter_cases, integer_cases, outline_cases, plane_cases, query_cases,
   raster_cases, shader4_cases, smooth_cases,  NULL,
};

static const struct test_case *const robust_groups[] = {robust_cases, NULL};

static bool
take_option(char ***arguments, const char *name)
{
   const bool given = **arguments && !strcmp(**arguments, name);

   *arguments += given;
   return given;
}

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
   char **arguments = argv + (argc > 0);

   on_desktop = take_option(&arguments, "--desktop");
   on_robust = !on_desktop && take_option(&arguments, "--robust");
   on_surface = take_option(&arguments, "--surface");
   if (!open_display())
      return 2;

   setvbuf(stdout, NULL, _IOLBF, 0);
   printf("# %s\n", (const char *)glGetString(GL_RENDERER));

   const struct test_case *const *groups = on_desktop ? desktop_groups : es_groups;
   unsigned count = 0;

   for (const struct test_case *const *group = on_robust ? robust_groups : groups; *group;
        group++) {
      for (const struct test_case *test = *group; test->name; test++) {
         if (is_selected(test->name, arguments)) {
            begin_case();
            test->run();
            count++;
         }
      }
   }

   close_display();

   if (!count) {
      fprintf(stderr, "no such case; usage: %s [--desktop|--robust] [--surface] [PREFIX...]\n",
              argv[0]);
      return 2;
   }
   return failures != 0;
}
