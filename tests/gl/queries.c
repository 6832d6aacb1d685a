/* SPDX-License-Identifier: MIT */
/* Occlusion queries. A wrong count is reported, and spoils the expected image. */
#include <stdio.h>

#include "desktop.h"

static GLuint
begin_query(void)
{
   GLuint query;

   glGenQueries(1, &query);
   glBeginQuery(GL_SAMPLES_PASSED, query);
   return query;
}

static void
expect_count(GLuint query, unsigned wanted)
{
   GLuint count = 0;

   glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
   glDeleteQueries(1, &query);

   if (count != wanted) {
      printf("# %u samples passed, not %u\n", count, wanted);
      expect_rect(WHOLE, 0x12345678);
   }
}

/* Each draw has its left 30 columns hidden. Later clears replace all that they drew. */
static void
hidden(void)
{
   GLuint queries[2];

   glEnable(GL_DEPTH_TEST);
   draw_rect((struct rect){0, 0, 30, HEIGHT}, 0.25f, RED);

   for (int i = 0; i < 2; i++) {
      glColorMask(i, i, i, i);
      queries[i] = begin_query();
      draw_rect((struct rect){5, 3, 70, 30 + i}, i ? 0.5f : 0.75f, GREEN);

      /* This clear is drawn, but has no samples. */
      glClear(GL_STENCIL_BUFFER_BIT | (i ? GL_DEPTH_BUFFER_BIT : 0));
      glEndQuery(GL_SAMPLES_PASSED);
   }

   glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
   expect_count(queries[0], 45 * 30);
   expect_count(queries[1], 45 * 31);
   check("query-hidden", 0);
}

static void
masked(void)
{
   draw_rect(WHOLE, 0.5f, 0x80c04020);
   glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);

   const GLuint query = begin_query();

   draw_rect((struct rect){1, 1, 81, 9}, 0.5f, WHITE);
   new_framebuffer(0, new_image(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT));
   glDrawBuffer(GL_NONE);
   glReadBuffer(GL_NONE);
   draw_rect((struct rect){60, 30, 7, 5}, 0.5f, WHITE);
   glEndQuery(GL_SAMPLES_PASSED);

   bind_main_target();
   expect_rect(WHOLE, 0x80c04020);
   expect_count(query, 81 * 9 + 7 * 5);
   check("query-masked", 0);
}

/* The shader discards and depth is written, and the second quad of the draw is behind the first. */
static void
late(void)
{
   struct vertex strips[8];

   glEnable(GL_DEPTH_TEST);
   use_fragment("if (gl_FragCoord.y < 10.0) discard; gl_FragColor = value;");
   rect_strip(strips, (struct rect){0, 0, 20, 16}, 0.25f, RED);
   rect_strip(strips + 4, (struct rect){10, 0, 60, 16}, 0.5f, GREEN);
   point_at_vertices(strips);

   const GLuint query = begin_query();

   glDrawElements(GL_QUADS, 8, GL_UNSIGNED_BYTE, (const uint8_t[]){0, 1, 3, 2, 4, 5, 7, 6});
   glEndQuery(GL_SAMPLES_PASSED);

   expect_rect((struct rect){0, 10, 20, 6}, RED);
   expect_rect((struct rect){20, 10, 50, 6}, GREEN);
   expect_count(query, 70 * 6);
   check("query-late", 0);
}

/* More than a pass has counts for. The shader's depth hides the right of each row. */
static void
many(void)
{
   GLuint queries[20];

   glEnable(GL_DEPTH_TEST);
   draw_rect(WHOLE, 0.5f, BLACK);
   use_program("attribute vec4 position; void main() { gl_Position = position; }",
               "void main() { gl_FragDepth = gl_FragCoord.x / 60.0; gl_FragColor = vec4(1); }");

   for (int i = 0; i < (int)ARRAY_SIZE(queries); i++) {
      queries[i] = begin_query();
      draw_rect((struct rect){i, i, 40, 1}, 0.25f, BLACK);
      glEndQuery(GL_SAMPLES_PASSED);
      expect_rect((struct rect){i, i, 30 - i, 1}, WHITE);
   }

   for (int i = 0; i < (int)ARRAY_SIZE(queries); i++)
      expect_count(queries[i], 30 - i);
   check("query-many", 0);
}

const struct test_case query_cases[] = {
   {"query-hidden", hidden},
   {"query-masked", masked},
   {"query-late", late},
   {"query-many", many},
   {0},
};
