/* SPDX-License-Identifier: MIT */
/* Each kind of primitive, indices, culling and the scissor. */
#include <math.h>

#include "harness.h"

static void
triangle(void)
{
   struct vertex v[] = {vertex_at(3, 2, 0.5f, RED), vertex_at(81, 9, 0.5f, GREEN),
                        vertex_at(30, 40, 0.5f, BLUE)};

   draw(GL_TRIANGLES, v, 3);
   expect_triangle(&v[0], &v[1], &v[2]);
   check("triangle", 1);

   for (int i = 0; i < 4; i++) {
      v[1].position[i] *= 3;
      v[2].position[i] *= 0.5f;
   }
   draw(GL_TRIANGLES, v, 3);
   expect_triangle(&v[0], &v[1], &v[2]);
   check("triangle-perspective", 1);
}

static float
random_below(int limit)
{
   return (float)(random_word() % (limit * 16)) / 16;
}

/* More than a heap of the smallest size holds, so the order must survive partial renders. */
static void
many_triangles(void)
{
   static struct vertex v[400][3];
   const int count = ARRAY_SIZE(v);

   for (int i = 0; i < count; i++) {
      const float x = random_below(WIDTH) - 6, y = random_below(HEIGHT) - 6;
      const uint32_t colour = random_word();

      for (int j = 0; j < 3; j++) {
         const float dx = random_below(14), dy = random_below(14);
         v[i][j] = vertex_at(x + dx, y + dy, (float)(i % 2 + 1) / 4, colour);
      }
   }

   glEnable(GL_DEPTH_TEST);
   glDepthFunc(GL_LEQUAL);
   draw(GL_TRIANGLES, v[0], 3 * count);

   for (int near = 0; near < 2; near++) {
      for (int i = !near; i < count; i += 2)
         expect_triangle(&v[i][0], &v[i][1], &v[i][2]);
   }
   check("triangle-many", 0);
}

/* Edges through pixel centres belong to exactly one of the triangles that share them. */
static void
watertight(void)
{
   static const float rim[][2] = {{-9.5f, -9.5f}, {40.5f, -9.5f},  {90.5f, -29.5f},
                                  {99.5f, 20.5f}, {90.5f, 70.5f},  {40.5f, 60.5f},
                                  {-9.5f, 70.5f}, {-19.5f, 20.5f}, {-9.5f, -9.5f}};
   struct vertex fan[1 + ARRAY_SIZE(rim)] = {vertex_at(40.5f, 20.5f, 0.5f, 0x10)};

   for (size_t i = 0; i < ARRAY_SIZE(rim); i++)
      fan[1 + i] = vertex_at(rim[i][0], rim[i][1], 0.5f, 0x10);

   glEnable(GL_BLEND);
   glBlendFunc(GL_ONE, GL_ONE);
   draw(GL_TRIANGLE_FAN, fan, ARRAY_SIZE(fan));
   expect_rect(WHOLE, BLACK | 0x10);
   check("triangle-watertight", 0);
}

/* Culling shows whether every other triangle has had its winding put right. */
static void
strip(void)
{
   struct vertex v[21];

   for (int i = 0; i < (int)ARRAY_SIZE(v); i++)
      v[i] = vertex_at((float)(2 + 4 * i), i % 2 ? 5 : 38, 0.5f, random_word());

   glEnable(GL_CULL_FACE);
   glCullFace(GL_BACK);
   draw(GL_TRIANGLE_STRIP, v, ARRAY_SIZE(v));

   for (size_t i = 0; i + 2 < ARRAY_SIZE(v); i++)
      expect_triangle(&v[i], &v[i + 1], &v[i + 2]);
   check("strip", 1);
}

static void
fan(void)
{
   struct vertex v[20] = {vertex_at(50, 21, 0.5f, WHITE)};

   for (int i = 1; i < (int)ARRAY_SIZE(v); i++) {
      v[i] = vertex_at(50 + roundf(30 * cosf((float)i / 3)), 21 + roundf(19 * sinf((float)i / 3)),
                       0.5f, random_word());
   }

   glEnable(GL_CULL_FACE);
   glCullFace(GL_BACK);
   draw(GL_TRIANGLE_FAN, v, ARRAY_SIZE(v));

   for (size_t i = 1; i + 1 < ARRAY_SIZE(v); i++)
      expect_triangle(&v[0], &v[i], &v[i + 1]);
   check("fan", 1);
}

/* Each size of index, from the program's memory and from an odd place in a buffer. */
static void
indices(void)
{
   static const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
   static const int order[] = {0, 1, 2, 2, 1, 3};
   static struct vertex v[320];

   for (int i = 0; i < 6; i++) {
      const struct rect rect = {2 + 13 * i, 3 + 2 * i, 11, 25};
      const size_t size = 1u << (i / 2);
      const int first = (size == 1 ? 200 : 280) + 4 * i;
      const uint32_t colour = random_word();
      uint8_t bytes[7 * 4] = {0};

      rect_strip(&v[first], rect, 0.5f, colour);
      for (size_t j = 0; j < 6 * size; j++)
         bytes[size + j] = (uint32_t)(first + order[j / size]) >> (8 * (j % size));

      glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
      if (i % 2)
         new_buffer(GL_ELEMENT_ARRAY_BUFFER, bytes, 7 * size);

      point_at_vertices(v);
      glDrawElements(GL_TRIANGLES, 6, types[i / 2], i % 2 ? (const void *)size : bytes + size);
      expect_rect(rect, colour);
   }
   check("indices", 0);
}

static void
base_vertex(void)
{
   static const uint8_t order[] = {0, 1, 2, 3};
   struct vertex v[3][4];

   for (int i = 0; i < 3; i++)
      rect_strip(v[i], (struct rect){4 + 26 * i, 4, 24, 30}, 0.5f, GREEN + i);

   new_buffer(GL_ARRAY_BUFFER, v, sizeof(v));
   point_at_vertices(NULL);
   CALL(GLDRAWELEMENTSBASEVERTEXOES, glDrawElementsBaseVertexOES)
   (GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, order, 8);
   expect_rect((struct rect){56, 4, 24, 30}, GREEN + 2);
   check("indices-base-vertex", 0);
}

static void
points(void)
{
   const struct vertex v[] = {vertex_at(0.5f, 0.5f, 0.5f, RED), vertex_at(64.3f, 31.7f, 0.5f, BLUE),
                              vertex_at(83.5f, 41.5f, 0.5f, GREEN), vertex_at(9, 9, 1.5f, WHITE)};

   draw(GL_POINTS, v, ARRAY_SIZE(v));
   expected[0][0].colour = RED;
   expected[31][64].colour = BLUE;
   expected[41][83].colour = GREEN;
   check("points", 0);

   const struct vertex sprite = vertex_at(60, 28, 0.5f, RED);

   use_program("attribute vec4 position;\n"
               "void main() { gl_Position = position; gl_PointSize = 16.0; }",
               "precision highp float;\n"
               "void main() { gl_FragColor = vec4(gl_PointCoord, 0.0, 1.0); }");
   draw(GL_POINTS, &sprite, 1);

   for (int y = 0; y < 16; y++) {
      for (int x = 0; x < 16; x++)
         expected[20 + y][52 + x].colour = rgba((x + 0.5) / 16, 1 - (y + 0.5) / 16, 0, 1);
   }
   check("points-sprite", 1);

   /* gl_PointCoord does not count against the limit on varyings. */
   use_program(
      "attribute vec4 position; varying vec4 all[16];\n"
      "void main() {\n"
      "   for (int i = 0; i < 16; i++) all[i] = position.w * vec4(i, 16 + i, 32 + i, 48 + i);\n"
      "   gl_Position = position; gl_PointSize = 16.0;\n"
      "}",
      "precision highp float; varying vec4 all[16];\n"
      "void main() {\n"
      "   float sum = 0.0;\n"
      "   for (int i = 0; i < 16; i++) sum += dot(all[i], vec4(1.0));\n"
      "   gl_FragColor = vec4(gl_PointCoord, sum / 2016.0, 1.0);\n"
      "}");
   draw(GL_POINTS, &sprite, 1);

   for (int y = 0; y < 16; y++) {
      for (int x = 0; x < 16; x++)
         expected[20 + y][52 + x].colour = rgba((x + 0.5) / 16, 1 - (y + 0.5) / 16, 1, 1);
   }
   check("points-sprite-all-varyings", 1);
}

static void
lines(void)
{
   const struct vertex v[] = {
      vertex_at(2, 3.5f, 0.5f, BLACK),     vertex_at(82, 3.5f, 0.5f, WHITE),
      vertex_at(70.5f, 40, 0.5f, GREEN),   vertex_at(70.5f, 8, 0.5f, GREEN),
      vertex_at(10.5f, 10.5f, 0.5f, RED),  vertex_at(36.5f, 36.5f, 0.5f, RED),
      vertex_at(-4000, 38.5f, 0.5f, BLUE), vertex_at(20, 38.5f, 0.5f, BLUE),
   };

   draw(GL_LINES, v, ARRAY_SIZE(v));

   for (int x = 2; x < 82; x++)
      expected[3][x].colour = rgba((x - 1.5) / 80, (x - 1.5) / 80, (x - 1.5) / 80, 1);
   for (int i = 10; i < 36; i++)
      expected[i][i].colour = RED;
   expect_rect((struct rect){70, 8, 1, 32}, GREEN);
   expect_rect((struct rect){0, 38, 20, 1}, BLUE);

   /* Either end of a line may gain or lose a pixel. */
   static const int ends[][2] = {{1, 3},   {2, 3},   {81, 3}, {82, 3},  {70, 40},
                                 {70, 39}, {70, 8},  {70, 7}, {9, 9},   {10, 10},
                                 {35, 35}, {36, 36}, {0, 38}, {19, 38}, {20, 38}};
   for (size_t i = 0; i < ARRAY_SIZE(ends); i++)
      expected[ends[i][1]][ends[i][0]].unsure = true;

   check("lines", 2);
}

/* A line between two centres has its first pixel and not its last, whichever way it runs. */
static void
line_ends(void)
{
   for (int i = 0; i < 9; i++) {
      const int x = 5 + 9 * i, dx = i % 3 - 1, dy = i / 3 - 1;
      const struct vertex v[] = {
         vertex_at((float)x + 0.5f, 20.5f, 0.5f, RED),
         vertex_at((float)(x + 3 * dx) + 0.5f, (float)(20 + 3 * dy) + 0.5f, 0.5f, RED),
      };

      draw(GL_LINES, v, 2);
      for (int step = 0; step < 3 && (dx || dy); step++)
         expected[20 + step * dy][x + step * dx].colour = RED;
   }
   check("lines-ends", 0);
}

static void
line_outlines(void)
{
   for (int loop = 0; loop < 2; loop++) {
      const int x = 6 + 40 * loop, width = 1 + 2 * loop, half = width / 2;
      const float x0 = (float)x + 0.5f, x1 = x0 + 30;
      const struct vertex v[] = {vertex_at(x0, 5.5f, 0.5f, RED), vertex_at(x1, 5.5f, 0.5f, RED),
                                 vertex_at(x1, 35.5f, 0.5f, RED), vertex_at(x0, 35.5f, 0.5f, RED)};

      glLineWidth((float)width);
      draw(loop ? GL_LINE_LOOP : GL_LINE_STRIP, v, 4);

      expect_rect((struct rect){x, 5 - half, 30, width}, RED);
      expect_rect((struct rect){x, 35 - half, 30, width}, RED);
      expect_rect((struct rect){x + 30 - half, 5, width, 30}, RED);
      if (loop)
         expect_rect((struct rect){x - half, 5, width, 30}, RED);

      for (int i = 0; i < 4 * 9; i++)
         expected[4 + (i & 1) * 30 + i / 4 / 3][x - 1 + (i & 2) * 15 + i / 4 % 3].unsure = true;
   }
   check("lines-strip-and-wide-loop", 0);
}

static void
culling(void)
{
   static const GLenum faces[] = {GL_NONE, GL_BACK, GL_FRONT, GL_FRONT_AND_BACK};

   use_fragment("gl_FragColor = gl_FrontFacing ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);");

   for (int i = 0; i < 16; i++) {
      const GLenum face = faces[i / 4];
      const bool clockwise = i & 1, front = clockwise == !!(i & 2);
      const struct rect rect = {2 + 5 * i, 10, 4, 25};

      if (face != GL_NONE) {
         glEnable(GL_CULL_FACE);
         glCullFace(face);
      }
      glFrontFace(i & 2 ? GL_CW : GL_CCW);
      draw_rect(clockwise ? (struct rect){rect.x + 4, 10, -4, 25} : rect, 0.5f, WHITE);

      if (face == GL_NONE || face == (front ? GL_BACK : GL_FRONT))
         expect_rect(rect, front ? GREEN : RED);
   }
   check("culling", 0);
}

static void
scissor_and_viewport(void)
{
   const struct rect beyond = {-WIDTH, -HEIGHT, 3 * WIDTH, 3 * HEIGHT};

   glViewport(5, 3, 30, 20);
   draw_rect(beyond, 0.5f, RED);
   expect_rect((struct rect){5, 3, 30, 20}, RED);

   glViewport(0, 0, WIDTH, HEIGHT);
   glEnable(GL_SCISSOR_TEST);
   glScissor(61, 31, 100, 3);
   draw_rect(beyond, 0.5f, GREEN);
   expect_rect((struct rect){61, 31, 100, 3}, GREEN);

   glScissor(10, 10, 0, 5);
   draw_rect(beyond, 0.5f, WHITE);
   check("scissor-and-viewport", 0);
}

const struct test_case primitive_cases[] = {
   {"triangle", triangle},
   {"triangle-many", many_triangles},
   {"triangle-watertight", watertight},
   {"strip", strip},
   {"fan", fan},
   {"indices", indices},
   {"indices-base-vertex", base_vertex},
   {"points", points},
   {"lines", lines},
   {"lines-ends", line_ends},
   {"lines-outlines", line_outlines},
   {"culling", culling},
   {"scissor-and-viewport", scissor_and_viewport},
   {0},
};
