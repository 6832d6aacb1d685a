/* SPDX-License-Identifier: MIT */
/* Quads and polygons, polygon modes, edge flags, instances and immediate mode. */
#include "desktop.h"

static const uint32_t colours[] = {RED, GREEN, BLUE, YELLOW};

/* A box through the centres of the rectangle's corner pixels. Bit i of `flags` is edge i's. */
static void
draw_box(GLenum mode, struct rect r, bool clockwise, unsigned flags, const float depths[4])
{
   static const int orders[2][4] = {{0, 1, 2, 3}, {0, 1, 3, 2}};

   glBegin(mode);
   for (int i = 0; i < 4; i++) {
      const int corner = orders[mode == GL_QUAD_STRIP][i] ^ clockwise;
      const int x = r.x + (corner == 1 || corner == 2 ? r.width - 1 : 0);
      const int y = r.y + (corner >= 2 ? r.height - 1 : 0);

      glEdgeFlag(flags >> i & 1);
      set_colour(colours[i]);
      glVertex3f((float)x + 0.5f, (float)y + 0.5f, depths ? depths[corner] : 0.5f);
   }
   glEnd();
   glEdgeFlag(GL_TRUE);
}

/* Edge 0 is the bottom, and the others follow anticlockwise. Corners depend on the tie rule. */
static void
expect_edges(struct rect r, unsigned edges, uint32_t colour)
{
   const int right = r.x + r.width - 1, top = r.y + r.height - 1;
   const struct rect sides[] = {{r.x, r.y, r.width, 1},
                                {right, r.y, 1, r.height},
                                {r.x, top, r.width, 1},
                                {r.x, r.y, 1, r.height}};

   for (int i = 0; i < 4; i++) {
      if (edges >> i & 1)
         expect_rect(sides[i], colour);
   }
   for (int i = 0; i < 4; i++)
      expected[i & 2 ? top : r.y][i & 1 ? right : r.x].unsure = true;
}

static void
expect_filled(struct rect r, uint32_t colour)
{
   expect_rect(r, colour);
   for_each_pixel (x, y) {
      if (x >= r.x && x < r.x + r.width && y >= r.y && y < r.y + r.height)
         expected[y][x].unsure = x == r.x + r.width - 1 || y == r.y || y == r.y + r.height - 1;
   }
}

/* No diagonal shows, and a flat colour is the polygon's in every mode. */
static void
modes(void)
{
   static const GLenum kinds[] = {GL_QUADS, GL_QUAD_STRIP, GL_POLYGON};
   static const uint32_t flat[] = {YELLOW, YELLOW, RED};

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glShadeModel(GL_FLAT);

   for (int k = 0; k < 3; k++) {
      struct rect r = {2, 2 + 13 * k, 11, 10};

      glPolygonMode(GL_FRONT, GL_LINE);
      glPolygonMode(GL_BACK, GL_FILL);
      draw_box(kinds[k], r, false, 0xf, NULL);
      expect_edges(r, 0xf, flat[k]);

      r.x += 14;
      draw_box(kinds[k], r, true, 0xf, NULL);
      expect_filled(r, flat[k]);

      r.x += 14;
      draw_box(kinds[k], r, false, 0x6, NULL);
      expect_edges(r, kinds[k] == GL_QUAD_STRIP ? 0xf : 0x6, flat[k]);

      r.x += 14;
      glPolygonMode(GL_BACK, GL_POINT);
      draw_box(kinds[k], r, true, 0xf, NULL);
      for (int i = 0; i < 4; i++)
         expected[r.y + (i & 2 ? r.height - 1 : 0)][r.x + (i & 1 ? r.width - 1 : 0)].colour =
            flat[k];

      r.x += 14;
      glEnable(GL_CULL_FACE);
      draw_box(kinds[k], r, true, 0xf, NULL);
      glDisable(GL_CULL_FACE);
   }

   glPopAttrib();
   check("outline-modes", 0);
}

static uint32_t
blend(uint32_t from, uint32_t to, double t)
{
   double value[4];

   for (unsigned c = 0; c < 4; c++)
      value[c] = channel(from, c) + (channel(to, c) - channel(from, c)) * t;
   return rgba(value[0], value[1], value[2], value[3]);
}

/*
 * The box's sides have no slope of their own, so only the polygon's can bring
 * them in front of the plane that hides them.
 */
static void
offset(void)
{
   static const float depths[] = {0.3f, 0.7f, 0.7f, 0.3f};
   const struct rect r = {10, 5, 41, 31};

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glClearDepth(0.68);
   glClear(GL_DEPTH_BUFFER_BIT);
   glEnable(GL_DEPTH_TEST);
   glEnable(GL_POLYGON_OFFSET_LINE);
   glPolygonOffset(-3, 0);
   glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
   draw_box(GL_QUADS, r, false, 0xf, depths);
   glPopAttrib();

   expect_edges(r, 0, BLACK);
   for (int i = 1; i < 40; i++) {
      expected[5][10 + i].colour = blend(RED, GREEN, i / 40.0);
      expected[35][10 + i].colour = blend(YELLOW, BLUE, i / 40.0);
   }
   for (int i = 1; i < 30; i++) {
      expected[5 + i][10].colour = blend(RED, YELLOW, i / 30.0);
      expected[5 + i][50].colour = blend(GREEN, BLUE, i / 30.0);
   }
   check("outline-offset", 1);
}

/* The pattern runs on round an outline, as it does along a strip through the edges that show. */
static void
stipple(void)
{
   static const int corners[5][2] = {{0, 0}, {13, 1}, {15, 11}, {6, 17}, {1, 10}};
   static const struct {
      GLenum mode;
      int count;
   } shapes[] = {{GL_TRIANGLES, 3}, {GL_QUADS, 4}, {GL_QUAD_STRIP, 4}, {GL_POLYGON, 5}};
   static uint32_t strips[HEIGHT][WIDTH];

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glEnable(GL_LINE_STIPPLE);
   glLineStipple(1, 0x1c4b);
   glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
   set_colour(WHITE);

   for (int outlined = 0; outlined < 2; outlined++) {
      glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, strips);
      clear_to(BLACK);

      /* The upper row hides each first edge, except in a quad strip, which has no flags. */
      for (int i = 0; i < 8; i++) {
         const GLenum mode = outlined ? shapes[i % 4].mode : GL_LINE_STRIP;
         const int count = shapes[i % 4].count, x = 2 + 20 * (i % 4), y = 2 + 20 * (i / 4);
         const bool hidden = i >= 4 && shapes[i % 4].mode != GL_QUAD_STRIP;

         glBegin(mode);
         for (int k = !outlined && hidden; k < count + !outlined; k++) {
            const int *corner = corners[(mode == GL_QUAD_STRIP ? k ^ k >> 1 : k) % count];

            glEdgeFlag(k > 0 || i < 4);
            glVertex2f((float)(x + corner[0]) + 0.25f, (float)(y + corner[1]) + 0.25f);
         }
         glEnd();
      }
   }
   glPopAttrib();

   for_each_pixel (x, y)
      expected[y][x].colour = strips[y][x];
   check("outline-stipple", 0);
}

static void
instances(void)
{
   struct vertex strip[4];

   use_program("#extension GL_ARB_draw_instanced : require\n"
               "attribute vec4 position, attribute1;\n"
               "void main() {\n"
               "   gl_Position = position + vec4(float(gl_InstanceIDARB) * 20.0 / 84.0, 0, 0, 0);\n"
               "   gl_FrontColor = attribute1;\n"
               "}\n",
               "void main() { gl_FragColor = gl_Color; }");
   rect_strip(strip, (struct rect){1, 4, 8, 30}, 0.5f, BLACK);
   point_at_vertices(strip);
   glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, colours);
   glVertexAttribDivisorARB(1, 2);
   glDrawArraysInstancedARB(GL_TRIANGLE_STRIP, 0, 4, 7);
   glVertexAttribDivisorARB(1, 0);

   for (int i = 0; i < 7; i++)
      expect_rect((struct rect){1 + 10 * i, 4, 8, 30}, colours[i / 2]);
   check("outline-instances", 0);
}

/* The back is drawn as sprites, and the front keeps its own coordinates. */
static void
sprites(void)
{
   const struct vertex back[] = {vertex_at(10, 10, 0.5f, RED), vertex_at(20, 30, 0.5f, RED),
                                 vertex_at(30, 10, 0.5f, RED)};
   const struct rect front = {50, 5, 20, 20};

   use_program("attribute vec4 position, attribute1;\n"
               "void main() { gl_Position = position; gl_TexCoord[1] = attribute1; }",
               "void main() { gl_FragColor = gl_TexCoord[1]; }");
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glPolygonMode(GL_BACK, GL_POINT);
   glPointSize(8);
   glEnable(GL_POINT_SPRITE);
   glActiveTexture(GL_TEXTURE1);
   glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE);
   draw(GL_TRIANGLES, back, 3);
   draw_rect(front, 0.5f, BLUE);
   glPopAttrib();

   expect_rect(front, BLUE);
   for (int i = 0; i < 3 * 8 * 8; i++) {
      const int point = i / 64, x = i % 8, y = i / 8 % 8;

      expected[(point == 1 ? 26 : 6) + y][6 + 10 * point + x].colour =
         rgba((x + 0.5) / 8, (7.5 - y) / 8, 0, 1);
   }
   check("outline-sprites", 1);
}

/* Mesa fills a mapped buffer with vertices, and then asks for the same one again. */
static void
immediate(void)
{
   use_fixed_function();

   for (int i = 0; i < 4; i++) {
      const struct rect r = {2 + 20 * i, 10, 18, 20};

      fill(r, colours[i]);
      expect_rect(r, colours[i]);

      glBegin(GL_POINTS);
      for (int j = 0; j < 6000; j++) {
         set_colour(WHITE);
         glVertex4f(-5, -5, 0, 1);
      }
      glEnd();
   }
   check("outline-immediate", 0);
}

const struct test_case outline_cases[] = {
   {"outline-modes", modes},
   {"outline-offset", offset},
   {"outline-stipple", stipple},
   {"outline-instances", instances},
   {"outline-immediate", immediate},
   {"outline-sprites", sprites},
   {0},
};
