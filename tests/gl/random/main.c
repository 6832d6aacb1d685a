// SPDX-License-Identifier: MIT
/*
 * Draws seeded scenes with random targets, shaders, textures, state and vertices.
 * It has no expected picture: run it under `tessera-sim --compare`. A scene
 * depends on its seed alone.
 *
 *    random [FIRST_SEED [COUNT]]
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "random.h"

#define DEFAULT_COUNT 12
#define DRAWS         6

/* Up to three tiles each way. */
#define MAX_WIDTH  140
#define MAX_HEIGHT 70

static GLuint
new_attachment(GLint internal, GLenum format, GLenum type, int width, int height)
{
   const GLuint texture = new_texture(GL_TEXTURE_2D, GL_NEAREST);

   glTexImage2D(GL_TEXTURE_2D, 0, internal, width, height, 0, format, type, NULL);
   return texture;
}

static void
bind_random_target(int width, int height)
{
   const GLint format =
      PICK(GLint, GL_RGBA8, GL_RGBA8, GL_RGBA8, GL_RGB8, GL_RGB565, GL_RGB565, GL_R8, GL_RG8);

   new_framebuffer(new_attachment(format, GL_RGBA, GL_UNSIGNED_BYTE, width, height), 0);

   if (!one_in(5)) {
      glFramebufferTexture2D(
         GL_FRAMEBUFFER, one_in(4) ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT,
         GL_TEXTURE_2D,
         new_attachment(GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, width, height),
         0);
   }
   glViewport(0, 0, width, height);
}

static void
clear_randomly(GLbitfield buffers)
{
   const uint32_t colour = random_word();

   glClearColor(channel(colour, 0), channel(colour, 1), channel(colour, 2), channel(colour, 3));
   glClearDepth(between(0.4f, 1));
   glClearStencil(below(256));
   glClear(buffers);
}

static void
draw_scene(int width, int height)
{
   GLuint query;

   glGenQueries(1, &query);
   clear_randomly(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

   for (int i = 0; i < DRAWS; i++) {
      const bool counted = one_in(4);

      if (i == 0 || one_in(5))
         use_random_program();
      change_random_state(width, height);

      if (counted)
         glBeginQuery(GL_SAMPLES_PASSED, query);
      draw_random_primitives();
      if (counted)
         glEndQuery(GL_SAMPLES_PASSED);

      if (one_in(8))
         clear_randomly(PICK(GLbitfield, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT));
      if (one_in(6))
         glFlush();
   }
   glDeleteQueries(1, &query);
}

/* Returns whether the picture has more than the clear colour. */
static bool
run_scene(unsigned long seed)
{
   static uint32_t pixels[MAX_WIDTH * MAX_HEIGHT];

   begin_case();
   seed_random(seed);
   glPushAttrib(GL_ALL_ATTRIB_BITS & ~GL_TEXTURE_BIT);

   const int width = 8 + below(MAX_WIDTH - 7);
   const int height = 8 + below(MAX_HEIGHT - 7);
   int drawn = 0;

   bind_random_target(width, height);
   for (int unit = 0; unit < UNITS; unit++)
      bind_random_texture(unit);

   draw_scene(width, height);
   glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
   bind_main_target();
   glPopAttrib();

   for (int i = 0; i < width * height; i++)
      drawn += pixels[i] != pixels[0];

   const GLenum error = glGetError();

   failures += error != GL_NO_ERROR;
   printf("%s scene-%lu # %dx%d, %d pixels unlike the first, GL error 0x%x, %08lx\n",
          error ? "not ok" : "ok", seed, width, height, drawn, error,
          crc32(0, (const Bytef *)pixels, 4 * width * height));
   return drawn;
}

static unsigned long
parse(const char *text)
{
   if (!*text || text[strspn(text, "0123456789")]) {
      fprintf(stderr, "'%s' is not a number; usage: random [FIRST_SEED [COUNT]]\n", text);
      exit(2);
   }
   return strtoul(text, NULL, 10);
}

int
main(int argc, char **argv)
{
   const unsigned long first = argc > 1 ? parse(argv[1]) : 1;
   const unsigned long count = argc > 2 ? parse(argv[2]) : DEFAULT_COUNT;
   unsigned long drawn = 0;

   on_desktop = true;
   if (!open_display())
      return 2;

   setvbuf(stdout, NULL, _IOLBF, 0);
   verify("renderer", !strncmp((const char *)glGetString(GL_RENDERER), "Tessera", 7));

   for (unsigned long i = 0; i < count; i++)
      drawn += run_scene(first + i);

   verify("most-scenes-draw", drawn >= count * 3 / 4);
   close_display();
   return failures != 0;
}
