/* SPDX-License-Identifier: MIT */
/*
 * Random clears, draws, copies, uploads and flushes over targets that share a
 * depth image. Few values are used, so that clear maps are often valid.
 */
#include <stdio.h>

#include "harness.h"

#define TARGETS 3
#define ROUNDS  4
#define STEPS   40

struct scene {
   GLuint textures[TARGETS], framebuffers[TARGETS];
   uint32_t colour[TARGETS][HEIGHT][WIDTH];
   float depth[HEIGHT][WIDTH];
};

#define for_each_pixel_in(rect, i, j)                                                              \
   for (int j = (rect).y; j < (rect).y + (rect).height; j++)                                       \
      for (int i = (rect).x; i < (rect).x + (rect).width; i++)

static void
clear(struct scene *scene, int target, bool colour, bool depth)
{
   const uint32_t value = random_word() % 4 ? BLUE : RED;

   glClearColor(channel(value, 0), 0, channel(value, 2), 1);
   glClear((colour ? GL_COLOR_BUFFER_BIT : 0) | (depth ? GL_DEPTH_BUFFER_BIT : 0));

   for_each_pixel (x, y) {
      if (colour)
         scene->colour[target][y][x] = value;
      if (depth)
         scene->depth[y][x] = 1;
   }
}

static void
draw_tested(struct scene *scene, int target, struct rect rect)
{
   const float depth = (float)(1 + random_word() % 7) / 8;
   const uint32_t colour = random_word();

   glEnable(GL_DEPTH_TEST);
   draw_rect(rect, depth, colour);
   glDisable(GL_DEPTH_TEST);

   for_each_pixel_in (rect, x, y) {
      if (depth < scene->depth[y][x]) {
         scene->depth[y][x] = depth;
         scene->colour[target][y][x] = colour;
      }
   }
}

static void
copy(struct scene *scene, int from, int to, struct rect rect)
{
   glBindTexture(GL_TEXTURE_2D, scene->textures[to]);
   glCopyTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.x, rect.y, rect.width, rect.height);

   for_each_pixel_in (rect, x, y)
      scene->colour[to][y][x] = scene->colour[from][y][x];
}

static void
upload(struct scene *scene, int target, int x, int y)
{
   scene->colour[target][y][x] = random_word();
   glBindTexture(GL_TEXTURE_2D, scene->textures[target]);
   glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                   &scene->colour[target][y][x]);
}

static void
step(struct scene *scene, int target)
{
   const int x = (int)(random_word() % (WIDTH - 16)), y = (int)(random_word() % (HEIGHT - 8));
   const struct rect rect = {x, y, 16, 8};
   const unsigned choice = random_word() % 12;

   glBindFramebuffer(GL_FRAMEBUFFER, scene->framebuffers[target]);

   if (choice < 3)
      clear(scene, target, choice != 0, choice != 1);
   else if (choice == 3)
      glFlush();
   else if (choice == 4)
      upload(scene, target, x, y);
   else if (choice == 5)
      copy(scene, target, (target + 1) % TARGETS, rect);
   else
      draw_tested(scene, target, rect);
}

static void
sequences(void)
{
   static struct scene scene;
   const GLuint depth = new_image(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
   int target = 0;
   char name[32];

   for (int i = 0; i < TARGETS; i++) {
      scene.textures[i] = new_image(GL_RGBA, GL_UNSIGNED_BYTE);
      scene.framebuffers[i] = new_framebuffer(scene.textures[i], depth);
      clear(&scene, i, true, true);
   }

   for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < STEPS; i++) {
         if (random_word() % 4 == 0)
            target = (int)(random_word() % TARGETS);
         step(&scene, target);
      }

      for (int i = 0; i < TARGETS; i++) {
         for_each_pixel (x, y)
            expected[y][x].colour = scene.colour[i][y][x];

         glBindFramebuffer(GL_FRAMEBUFFER, scene.framebuffers[i]);
         snprintf(name, sizeof(name), "sequence-%d-target-%d", round, i);
         check(name, 0);
      }
   }
}

const struct test_case sequence_cases[] = {
   {"sequence", sequences},
   {0},
};
