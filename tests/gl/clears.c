/* SPDX-License-Identifier: MIT */
/* Clears, and the passes in a row that a clear map must stay true across. */
#include "harness.h"

static const struct rect left = {4, 4, 20, 20}, right = {68, 34, 10, 6};

static void
clear_colour(void)
{
   clear_to(0x80402010);
   expect_rect(WHOLE, 0x80402010);
   check("clear-colour", 0);
}

static void
clear_partial(void)
{
   const struct rect box = {60, 29, 9, 7};

   glEnable(GL_SCISSOR_TEST);
   glScissor(box.x, box.y, box.width, box.height);
   clear_to(RED);
   glDisable(GL_SCISSOR_TEST);
   glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
   clear_to(WHITE);

   expect_rect(WHOLE, GREEN);
   expect_rect(box, YELLOW);
   check("clear-partial", 0);
}

static void
clear_in_pass(void)
{
   glEnable(GL_DEPTH_TEST);
   draw_rect(left, 0.25f, RED);
   clear_to(BLUE);
   draw_rect(WHOLE, 0.5f, GREEN);
   expect_rect(WHOLE, GREEN);
   expect_rect(left, BLUE);
   check("clear-colour-keeps-depth", 0);

   draw_rect(left, 0.125f, RED);
   glClear(GL_DEPTH_BUFFER_BIT);
   draw_rect(right, 0.75f, WHITE);
   expect_rect(left, RED);
   expect_rect(right, WHITE);
   check("clear-depth-keeps-colour", 0);

   draw_rect(WHOLE, 0, RED);
   glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
   draw_rect(right, 0.5f, WHITE);
   expect_rect(WHOLE, BLUE);
   expect_rect(right, WHITE);
   check("clear-all-in-pass", 0);
}

static void
clear_keeps_stencil(void)
{
   glEnable(GL_STENCIL_TEST);
   glStencilFunc(GL_ALWAYS, 5, 0xff);
   glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
   draw_rect(left, 0.5f, RED);
   glFinish();

   glClear(GL_DEPTH_BUFFER_BIT);
   glStencilFunc(GL_EQUAL, 5, 0xff);
   draw_rect(WHOLE, 0.5f, GREEN);
   expect_rect(left, GREEN);
   check("clear-depth-keeps-stencil", 0);
}

static void
clear_sequence(void)
{
   static const struct {
      const char *name;
      uint32_t clear; /* or 0 to load */
      const struct rect *drawn;
   } frames[] = {
      {"clear-map-first", BLUE, &left},      {"clear-map-moved", BLUE, &right},
      {"clear-map-loaded", 0, &left},        {"clear-map-after-load", BLUE, NULL},
      {"clear-map-new-colour", RED, &right}, {"clear-map-old-colour", BLUE, NULL},
   };

   for (size_t i = 0; i < ARRAY_SIZE(frames); i++) {
      if (frames[i].clear) {
         clear_to(frames[i].clear);
         expect_rect(WHOLE, frames[i].clear);
      }
      if (frames[i].drawn) {
         draw_rect(*frames[i].drawn, 0.5f, GREEN);
         expect_rect(*frames[i].drawn, GREEN);
      }
      check(frames[i].name, 0);
   }
}

static void
clear_depth_sequence(void)
{
   glEnable(GL_DEPTH_TEST);

   for (int frame = 0; frame < 3; frame++) {
      glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
      draw_rect(frame == 1 ? left : right, 0.25f, RED);
      glFinish();
   }

   draw_rect(WHOLE, 0.5f, GREEN);
   expect_rect(WHOLE, GREEN);
   expect_rect(right, RED);
   check("clear-map-depth", 0);
}

static void
clear_after_upload(void)
{
   const uint32_t texel = RED;
   const GLuint texture = new_texture(GL_TEXTURE_2D, GL_NEAREST);

   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
   new_framebuffer(texture, 0);
   clear_to(BLUE);
   glFinish();
   glTexSubImage2D(GL_TEXTURE_2D, 0, 70, 3, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
   clear_to(BLUE);
   expect_rect(WHOLE, BLUE);
   check("clear-map-after-upload", 0);
}

const struct test_case clear_cases[] = {
   {"clear-colour", clear_colour},
   {"clear-partial", clear_partial},
   {"clear-in-pass", clear_in_pass},
   {"clear-keeps-stencil", clear_keeps_stencil},
   {"clear-map", clear_sequence},
   {"clear-map-depth", clear_depth_sequence},
   {"clear-map-after-upload", clear_after_upload},
   {0},
};
