/* SPDX-License-Identifier: MIT */
/* Smooth points, lines and polygons, against the areas that they cover. */
#include <math.h>

#include "desktop.h"

/* The driver has 16 samples for a triangle, and an edge can miscount two. */
#define SAMPLING_ERROR (2 * 255 / 16)

/* Saves the state, which the caller must restore. */
static void
add_up_coverage(void)
{
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glEnable(GL_BLEND);
   glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE);
}

static double
overlap(int pixel, double from, double to)
{
   return fmax(fmin(pixel + 1, to) - fmax(pixel, from), 0);
}

static double
disc_coverage(int x, int y, double centre_x, double centre_y, double radius)
{
   int inside = 0;

   for (int i = 0; i < 32; i++) {
      for (int j = 0; j < 32; j++)
         inside += hypot(x + (i + 0.5) / 32 - centre_x, y + (j + 0.5) / 32 - centre_y) < radius;
   }
   return inside / 1024.0;
}

/* Coverage is the share of a pixel's area. For a disc, the driver's is within 0.06 of that. */
static void
lines_and_points(void)
{
   use_fixed_function();
   add_up_coverage();
   glEnable(GL_LINE_SMOOTH);
   glEnable(GL_POINT_SMOOTH);
   glLineWidth(2.5f);
   glPointSize(21);
   set_colour(WHITE);

   glBegin(GL_LINES);
   glVertex2f(3.25f, 4.5f);
   glVertex2f(30.5f, 4.5f);
   glVertex2f(10, 38.75f);
   glVertex2f(10, 12);
   glEnd();

   for_each_pixel (x, y) {
      const double area = overlap(x, 3.25, 30.5) * overlap(y, 3.25, 5.75) +
                          overlap(x, 8.75, 11.25) * overlap(y, 12, 38.75);

      expected[y][x].colour = rgba(area, area, area, 1);
   }
   check("smooth-lines", 1);

   clear_to(BLACK);
   glBegin(GL_POINTS);
   glVertex2f(60.25f, 25);
   glEnd();
   glPopAttrib();

   for_each_pixel (x, y) {
      const double area = disc_coverage(x, y, 60.25, 25, 10.5);

      expected[y][x].colour = rgba(area, area, area, 1);
   }
   check("smooth-points", 15);
}

static void
expect_coverage(const struct vertex v[3])
{
   for_each_pixel (x, y) {
      double area = channel(expected[y][x].colour, 0), weights[3];

      for (int i = 0; i < 16; i++) {
         for (int j = 0; j < 16; j++) {
            area += is_covered((const struct vertex *const[]){v, v + 1, v + 2}, x + (i + 0.5) / 16,
                               y + (j + 0.5) / 16, weights) /
                    256.0;
         }
      }
      expected[y][x].colour = rgba(area, area, area, 1);
   }
}

static struct vertex
corner(float x, float y, float w)
{
   struct vertex vertex = vertex_at(x, y, 0.5f, WHITE);

   for (int i = 0; i < 4; i++)
      vertex.position[i] *= w;
   return vertex;
}

static void
check_triangles(const char *name, const struct vertex *vertices, size_t count)
{
   add_up_coverage();
   glEnable(GL_POLYGON_SMOOTH);
   for (size_t i = 0; i < count; i++) {
      draw(GL_TRIANGLES, vertices + 3 * i, 3);
      expect_coverage(vertices + 3 * i);
   }
   glPopAttrib();
   check(name, SAMPLING_ERROR);
}

/* Both windings, perspective, a sliver, one with no area, and one that leaves the guard band. */
static void
triangles(void)
{
   const struct vertex shapes[][3] = {
      {corner(2.3f, 2.1f, 1), corner(25.7f, 6.4f, 1), corner(9.2f, 20.9f, 1)},
      {corner(30.1f, 3.3f, 1), corner(34.8f, 22.6f, 9), corner(52.4f, 3.3f, 3)},
      {corner(3, 25.2f, 1), corner(50, 30.1f, 1), corner(50, 30.7f, 1)},
      {corner(5, 35, 1), corner(15, 35, 1), corner(25, 35, 1)},
      {corner(58.4f, 12.7f, 1), corner(9000, 900, 1), corner(3000, 7000, 1)},
   };

   check_triangles("smooth-triangles", shapes[0], ARRAY_SIZE(shapes));
}

/* Cut by the near plane at a vertex, behind the eye, cut by the far plane at one, and lying in it. */
static void
clipped(void)
{
   struct vertex shapes[][3] = {
      {corner(14.3f, 16.2f, 1), corner(2.7f, 21.4f, 2), corner(29.2f, 1.9f, 1)},
      {corner(64.1f, 3.3f, 1), corner(66.8f, 22.6f, 1), corner(20.4f, 9.3f, -1)},
      {corner(5.8f, 40.7f, 1), corner(34, 22.8f, 1), corner(3.2f, 29.2f, 1)},
      {corner(35.2f, 5.1f, 1), corner(55.6f, 15, 7), corner(40, 35.3f, 3)},
   };

   shapes[0][0].position[2] = -1;
   shapes[0][1].position[2] = -4;
   shapes[1][2].position[2] = -3;
   shapes[2][0].position[2] = 2;
   shapes[2][2].position[2] = 1;
   for (int i = 0; i < 3; i++)
      shapes[3][i].position[2] = shapes[3][i].position[3];

   check_triangles("smooth-clipped", shapes[0], ARRAY_SIZE(shapes));
}

/* Triangles that share edges and a vertex leave no seam, but for the rounding of their sum. */
static void
mesh(void)
{
   struct vertex fan[14] = {corner(40.3f, 20.6f, 1)};

   for (int i = 0; i < 13; i++) {
      const float angle = (float)(i % 12 * M_PI / 6 + 0.1);

      fan[i + 1] = corner(40 + 90 * cosf(angle), 20 + 90 * sinf(angle), (float)(1 + i % 3));
   }

   add_up_coverage();
   glEnable(GL_POLYGON_SMOOTH);
   draw(GL_TRIANGLE_FAN, fan, ARRAY_SIZE(fan));
   glPopAttrib();

   expect_rect(WHOLE, WHITE);
   check("smooth-mesh", 2);
}

/* Each face is smooth in its own mode. */
static void
faces(void)
{
   const struct vertex front[] = {corner(2.3f, 2.1f, 1), corner(25.7f, 6.4f, 1),
                                  corner(9.2f, 30.9f, 1)};
   const struct vertex back[] = {corner(40.25f, 10, 1), corner(55.5f, 30.75f, 1), corner(70, 9, 1)};

   add_up_coverage();
   glEnable(GL_POLYGON_SMOOTH);
   glEnable(GL_POINT_SMOOTH);
   glPointSize(11);
   glPolygonMode(GL_BACK, GL_POINT);
   draw(GL_TRIANGLES, front, 3);
   draw(GL_TRIANGLES, back, 3);
   glPopAttrib();

   for_each_pixel (x, y) {
      const double area = disc_coverage(x, y, 40.25, 10, 5.5) +
                          disc_coverage(x, y, 55.5, 30.75, 5.5) + disc_coverage(x, y, 70, 9, 5.5);

      expected[y][x].colour = rgba(area, area, area, 1);
   }
   expect_coverage(front);
   check("smooth-faces", SAMPLING_ERROR);
}

const struct test_case smooth_cases[] = {
   {"smooth-lines-points", lines_and_points},
   {"smooth-triangles", triangles},
   {"smooth-clipped", clipped},
   {"smooth-mesh", mesh},
   {"smooth-faces", faces},
   {0},
};
