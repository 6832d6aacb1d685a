/* SPDX-License-Identifier: MIT */
/* Clip planes, stipples, logic ops, attachments of different sizes, and blits. */
#include <math.h>

#include "desktop.h"

static void
clip_planes(void)
{
   static const double planes[][4] = {{1, 1, 0, -20.25}, {-1, 0.5, 0, 60.1}};

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glClipPlane(GL_CLIP_PLANE0, planes[0]);
   glClipPlane(GL_CLIP_PLANE5, planes[1]);
   glEnable(GL_CLIP_PLANE0);
   glEnable(GL_CLIP_PLANE5);
   fill(WHOLE, GREEN);
   glPopAttrib();

   for_each_pixel (x, y) {
      bool inside = true;

      for (int i = 0; i < 2; i++)
         inside &= planes[i][0] * (x + 0.5) + planes[i][1] * (y + 0.5) + planes[i][3] >= 0;
      expected[y][x].colour = inside ? GREEN : BLACK;
   }
   check("raster-clip-planes", 0);
}

/* A plane through pixel centres cuts where an edge would, and its opposite leaves the rest. */
static void
clip_ties(void)
{
   static const double planes[][4] = {{1, 0, 0, -30.5}, {0, 1, 0, -20.5}};
   static const float sides[][4] = {{30.5f, 0, WIDTH, HEIGHT}, {0, 20.5f, WIDTH, HEIGHT}};

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glEnable(GL_COLOR_LOGIC_OP);
   glLogicOp(GL_XOR);

   for (int i = 0; i < 2; i++) {
      const double *p = planes[i];

      glEnable(GL_CLIP_PLANE0);
      glClipPlane(GL_CLIP_PLANE0, p);
      fill(WHOLE, 0x000303u << 2 * i);
      glClipPlane(GL_CLIP_PLANE0, (const double[]){-p[0], -p[1], 0, -p[3]});
      fill(WHOLE, 0x000003u << 2 * i);
      glDisable(GL_CLIP_PLANE0);
      set_colour(0x000300u << 2 * i);
      glRectfv(&sides[i][0], &sides[i][2]);
   }
   glPopAttrib();

   expect_rect(WHOLE, BLACK | 0x0f);
   check("raster-clip-ties", 0);
}

static void
polygon_stipple(void)
{
   uint8_t pattern[32][4];

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glEnable(GL_POLYGON_STIPPLE);

   for (int layer = 0; layer < 2; layer++) {
      for (int i = 0; i < 32 * 4; i++)
         pattern[i / 4][i % 4] = random_word();

      glPolygonStipple(pattern[0]);
      fill(WHOLE, layer ? RED : BLUE);

      for_each_pixel (x, y) {
         if (pattern[y % 32][x % 32 / 8] >> (7 - x % 8) & 1)
            expected[y][x].colour = layer ? RED : BLUE;
      }
   }
   glPopAttrib();
   check("raster-polygon-stipple", 0);
}

/* The pattern runs on through a strip, and starts again for each separate line. */
static void
line_stipple(void)
{
   const unsigned pattern = 0x1c4b;

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glEnable(GL_LINE_STIPPLE);
   set_colour(WHITE);

   for (int row = 0; row < 12; row++) {
      const bool strip = row & 1, leftwards = row & 2;
      const int factor = 1 + row / 4, y = 2 + 3 * row;

      glLineStipple(factor, pattern);
      glBegin(strip ? GL_LINE_STRIP : GL_LINES);
      for (int i = 0; i <= 12; i++) {
         for (int copy = 0; copy < (strip || i == 0 ? 1 : 2); copy++)
            glVertex2f((float)(leftwards ? WIDTH - 7 * i : 7 * i), (float)y + 0.5f);
      }
      glEnd();

      for (int i = 0; i < WIDTH; i++) {
         if (pattern >> ((strip ? i : i % 7) / factor % 16) & 1)
            expected[y][leftwards ? WIDTH - 1 - i : i].colour = WHITE;
      }
   }
   glPopAttrib();
   check("raster-line-stipple", 0);
}

/* Bit 3 - (2 * source + destination) of the op's number is its result. */
static uint32_t
combine(unsigned op, uint32_t s, uint32_t d)
{
   return (op & 1 ? s & d : 0) | (op & 2 ? s & ~d : 0) | (op & 4 ? ~s & d : 0) |
          (op & 8 ? ~s & ~d : 0);
}

/* Two quads of one draw overlap, so the second must see the first. */
static void
logic_ops(void)
{
   const uint32_t background = random_word();

   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   fill(WHOLE, background);
   expect_rect(WHOLE, background);
   glEnable(GL_COLOR_LOGIC_OP);

   for (int op = 0; op < 16; op++) {
      glLogicOp(GL_CLEAR + op);
      glBegin(GL_QUADS);
      for (int layer = 0; layer < 2; layer++) {
         const int left = 2 + 5 * op, bottom = 24 + 4 * layer;
         const uint32_t colour = random_word();

         set_colour(colour);
         for (int i = 0; i < 4; i++)
            glVertex2i(left + (i == 1 || i == 2 ? 4 : 0), bottom + (i >= 2 ? 7 : 0));

         for (int i = 0; i < 4 * 7; i++) {
            uint32_t *pixel = &expected[bottom + i / 4][left + i % 4].colour;

            *pixel = combine(op, colour, *pixel);
         }
      }
      glEnd();
   }
   glPopAttrib();
   check("raster-logic-ops", 0);
}

/* The operands are the pixels that the image holds, whether they were cleared, drawn or loaded. */
static void
logic_ops_565(void)
{
   const GLuint image = new_texture(GL_TEXTURE_2D, GL_NEAREST);
   const uint32_t background = random_word();
   uint32_t colours[WIDTH][2];
   uint16_t pixels[4][WIDTH];

   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565, WIDTH, 4, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
   new_framebuffer(image, 0);
   use_fixed_function();
   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glLogicOp(GL_XOR);
   clear_to(background);

   /* Row 0 has the first colour, row 1 the second, row 2 both, and row 3 the second on the clear. */
   for (int layer = 0; layer < 3; layer++) {
      for (int x = 0; x < WIDTH; x++) {
         if (layer < 2) {
            colours[x][layer] = random_word();
            fill((struct rect){x, layer, 1, 1}, colours[x][layer]);
         }
         if (layer != 1)
            fill((struct rect){x, 2, 1, layer ? 2 : 1}, colours[x][layer / 2]);
      }
      if (layer == 1)
         glEnable(GL_COLOR_LOGIC_OP);
   }
   glReadPixels(0, 0, WIDTH, 4, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, pixels);
   glPopAttrib();

   const long cleared = lroundf(channel(background, 0) * 31) << 11 |
                        lroundf(channel(background, 1) * 63) << 5 |
                        lroundf(channel(background, 2) * 31);
   int wrong = 0;

   for (int x = 0; x < WIDTH; x++)
      wrong +=
         (pixels[0][x] ^ pixels[1][x]) != pixels[2][x] || (cleared ^ pixels[1][x]) != pixels[3][x];
   verify("raster-logic-ops-565", !wrong);
}

/* A pass that is smaller than its image must not claim to have cleared whole tiles of it. */
static void
mixed_sizes(void)
{
   const GLuint colour = new_image(GL_RGBA, GL_UNSIGNED_BYTE);
   const GLuint depth = new_texture(GL_TEXTURE_2D, GL_NEAREST);

   glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 20, 10, 0, GL_DEPTH_COMPONENT,
                GL_UNSIGNED_INT, NULL);

   for (int i = 0; i < 3; i++) {
      new_framebuffer(colour, i == 1 ? depth : 0);
      clear_to(i ? GREEN : RED);
      glFlush();
   }

   expect_rect(WHOLE, GREEN);
   check("raster-mixed-sizes", 0);
}

/* Depth and stencil are blitted apart, upside down and magnified, and each leaves the other alone. */
static void
blit_depth_stencil(void)
{
   const GLuint image = new_texture(GL_TEXTURE_2D, GL_NEAREST);
   uint32_t pixels[6][12];

   for (int i = 0; i < 6 * 12; i++)
      pixels[i / 12][i % 12] = random_word();

   glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 12, 6, 0, GL_DEPTH_STENCIL,
                GL_UNSIGNED_INT_24_8, pixels);

   const GLuint source = new_framebuffer(0, image);

   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_TEXTURE_2D, image, 0);
   glDrawBuffer(GL_NONE);
   glReadBuffer(GL_NONE);
   bind_main_target();
   glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
   glBlitFramebuffer(0, 0, 12, 6, 0, HEIGHT, WIDTH, 0, GL_STENCIL_BUFFER_BIT, GL_NEAREST);
   glBlitFramebuffer(0, 0, 12, 6, WIDTH, 0, 0, HEIGHT, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
   bind_main_target();

   glEnable(GL_DEPTH_TEST);
   glEnable(GL_STENCIL_TEST);
   glStencilFunc(GL_LESS, 0x60, 0xff);
   draw_rect(WHOLE, 0.375f, GREEN);

   for_each_pixel (x, y) {
      if ((pixels[5 - y / 7][x / 7] & 0xff) > 0x60 && pixels[y / 7][11 - x / 7] > 0x60000000)
         expected[y][x].colour = GREEN;
   }
   check("raster-blit-depth-stencil", 0);
}

const struct test_case raster_cases[] = {
   {"raster-clip-planes", clip_planes},
   {"raster-clip-ties", clip_ties},
   {"raster-polygon-stipple", polygon_stipple},
   {"raster-line-stipple", line_stipple},
   {"raster-logic-ops", logic_ops},
   {"raster-logic-ops-565", logic_ops_565},
   {"raster-mixed-sizes", mixed_sizes},
   {"raster-blit-depth-stencil", blit_depth_stencil},
   {0},
};
