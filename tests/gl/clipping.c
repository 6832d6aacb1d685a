/* SPDX-License-Identifier: MIT */
/* Triangles that cross the near and far planes, the eye's plane and the guard band. */
#include <math.h>

#include "harness.h"

static void
check_triangle(const char *name, const float positions[3][4], unsigned tolerance)
{
   struct vertex v[] = {vertex_at(0, 0, 0, RED), vertex_at(0, 0, 0, GREEN),
                        vertex_at(0, 0, 0, BLUE)};

   for (int i = 0; i < 3 * 4; i++)
      v[i / 4].position[i % 4] = positions[i / 4][i % 4];

   clear_to(BLACK);
   expect_rect(WHOLE, BLACK);
   draw(GL_TRIANGLES, v, 3);
   expect_triangle(&v[0], &v[1], &v[2]);
   check(name, tolerance);
}

static void
planes(void)
{
   static const struct {
      const char *name;
      float positions[3][4];
   } triangles[] = {
      {"clip-near", {{-0.9f, -0.8f, -2, 1}, {0.9f, -0.6f, 0, 1}, {0.1f, 0.9f, 0.5f, 1}}},
      {"clip-far", {{-0.9f, -0.8f, 2, 1}, {0.9f, -0.6f, 1.5f, 1}, {0.1f, 0.9f, 0, 1}}},
      {"clip-near-and-far", {{-0.9f, -0.8f, -3, 1}, {0.9f, -0.6f, 3, 1}, {0.1f, 0.9f, 0, 1}}},
      {"clip-behind-eye", {{-1, -0.5f, 1, 2}, {1, -0.4f, 1, 2}, {0.2f, 1.5f, -3, -1}}},
      {"clip-zero-w", {{-1, -0.5f, 1, 2}, {1, -0.4f, 1, 2}, {0.2f, 1.5f, -1, 0}}},
      {"clip-all-behind-eye", {{-1, -1, 0, -1}, {1, -1, 0, -1}, {0, 1, 0, -1}}},
      {"clip-guard-band", {{-0.7f, -0.6f, 0, 1}, {900, -40, 0, 1}, {-100, 700, 0, 1}}},
      {"clip-guard-band-all", {{-300, -200, 0, 1}, {300, -200, 0, 1}, {0, 400, 0, 1}}},
      {"clip-every-plane", {{-150, -120, -1.3f, 1}, {150, -120, 0.2f, 1}, {0, 250, 1.4f, 1}}},
   };

   for (size_t i = 0; i < ARRAY_SIZE(triangles); i++)
      check_triangle(triangles[i].name, triangles[i].positions, 2);
}

/* With depth from zero to one, the near plane halves what would be wholly visible. */
static void
half_depth(void)
{
   struct vertex slope[4];

   rect_strip(slope, WHOLE, 0.25f, GREEN);
   slope[1].position[2] = slope[3].position[2] = 0.5f;

   CALL(GLCLIPCONTROLEXT, glClipControlEXT)(GL_LOWER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
   draw(GL_TRIANGLE_STRIP, slope, 4);
   CALL(GLCLIPCONTROLEXT, glClipControlEXT)(GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT);
   expect_rect((struct rect){WIDTH / 2, 0, WIDTH, HEIGHT}, GREEN);
   check("clip-half-depth", 0);
}

/* Clipped triangles keep their place among the others of their warp. */
static void
order(void)
{
   struct vertex v[20][3];

   for (size_t i = 0; i < ARRAY_SIZE(v); i++) {
      const float x = 3 * (float)i;
      const uint32_t colour = random_word();

      v[i][0] = vertex_at(x, 2, i % 3 ? 0.5f : -0.25f, colour);
      v[i][1] = vertex_at(x + 26, 10, 0.5f, colour);
      v[i][2] = vertex_at(x + 7, 40, i % 4 ? 0.5f : 1.25f, colour);
      expect_triangle(&v[i][0], &v[i][1], &v[i][2]);
   }

   draw(GL_TRIANGLES, v[0], 3 * ARRAY_SIZE(v));
   check("clip-order", 0);
}

/* What such a primitive draws is undefined, but it must stay in the scissor and harm no other. */
static void
not_finite(void)
{
   static const GLenum modes[] = {GL_TRIANGLES, GL_LINES, GL_POINTS};
   const float values[] = {NAN, INFINITY, -INFINITY, 3e38f};
   const struct rect box = {60, 28, 8, 8}, other = {4, 4, 70, 10};
   struct vertex v[16][3];

   for (int i = 0; i < 16; i++) {
      v[i][0] = vertex_at(50, 20, 0.5f, RED);
      v[i][1] = vertex_at(80, 20, 0.5f, RED);
      v[i][2] = vertex_at(64, 40, 0.5f, RED);
      v[i][i % 3].position[i % 4] = values[i / 4];
   }

   glEnable(GL_SCISSOR_TEST);
   glScissor(box.x, box.y, box.width, box.height);
   for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
      draw(modes[i], v[0], 3 * ARRAY_SIZE(v));

   glDisable(GL_SCISSOR_TEST);
   draw_rect(other, 0.5f, GREEN);
   expect_rect(other, GREEN);

   for (int i = 0; i < box.width * box.height; i++)
      expected[box.y + i / box.width][box.x + i % box.width].unsure = true;

   check("clip-not-finite", 0);
}

const struct test_case clip_cases[] = {
   {"clip-planes", planes},
   {"clip-half-depth", half_depth},
   {"clip-order", order},
   {"clip-not-finite", not_finite},
   {0},
};
