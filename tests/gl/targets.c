/* SPDX-License-Identifier: MIT */
/* Rendering to textures, and the order of passes that depend on each other. */
#include "harness.h"

#define SAMPLE "gl_FragColor = texture2D(image, value.xy);"

static const struct rect box = {50, 20, 25, 18};

static void
show(GLuint texture, struct rect rect)
{
   bind_main_target();
   use_fragment(SAMPLE);
   glBindTexture(GL_TEXTURE_2D, texture);
   draw_mapped_rect(rect, (float)rect.x / WIDTH, (float)rect.y / HEIGHT,
                    (float)(rect.x + rect.width) / WIDTH, (float)(rect.y + rect.height) / HEIGHT);
   use_fragment("gl_FragColor = value;");
}

/* The second drawing to the texture must wait for the main pass's read of the first. */
static void
reused_texture(void)
{
   const GLuint texture = new_image(GL_RGBA, GL_UNSIGNED_BYTE);
   const GLuint framebuffer = new_framebuffer(texture, 0);

   clear_to(BLUE);
   draw_rect(box, 0.5f, RED);
   show(texture, WHOLE);

   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   draw_rect((struct rect){0, 0, WIDTH, 25}, 0.5f, GREEN);
   show(texture, (struct rect){60, 0, 10, HEIGHT});

   expect_rect(WHOLE, BLUE);
   expect_rect(box, RED);
   expect_rect((struct rect){60, 0, 10, 25}, GREEN);
   check("target-reused", 0);
}

/* A strip of the largest size each way is drawn to, and its far end is sampled. */
static void
largest(void)
{
   GLint size;

   glGetIntegerv(GL_MAX_TEXTURE_SIZE, &size);
   verify("target-largest-size", size >= 2048);

   for (int tall = 0; tall < 2; tall++) {
      const int width = tall ? 4 : size, height = tall ? size : 4;
      const GLuint texture = new_texture(GL_TEXTURE_2D, GL_NEAREST);
      const float from = (float)(size - 8) / (float)size;

      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
      new_framebuffer(texture, 0);
      clear_to(BLUE);
      glViewport(width - 4, height - 4, 4, 4);
      use_fragment("gl_FragColor = value;");
      draw_rect(WHOLE, 0.5f, GREEN);

      bind_main_target();
      use_fragment(SAMPLE);
      draw_mapped_rect((struct rect){16 * tall, 0, 8, 8}, tall ? 0 : from, tall ? from : 0, 1, 1);
      expect_rect((struct rect){16 * tall, 0, 8, 8}, BLUE);
      expect_rect(tall ? (struct rect){16, 4, 8, 4} : (struct rect){4, 0, 4, 8}, GREEN);
   }
   check("target-largest", 0);
}

/* More passes at once than the driver keeps open. */
static void
many_targets(void)
{
   GLuint textures[10], framebuffers[10];

   for (int i = 0; i < 10; i++) {
      textures[i] = new_image(GL_RGBA, GL_UNSIGNED_BYTE);
      framebuffers[i] = new_framebuffer(textures[i], 0);
      clear_to(BLUE + 20 * i);
   }

   for (int i = 9; i >= 0; i--) {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
      draw_rect((struct rect){8 * i, 4 * i, 8, 4}, 0.5f, GREEN);
   }

   for (int i = 0; i < 10; i++) {
      show(textures[i], (struct rect){8 * i, 0, 8, HEIGHT});
      expect_rect((struct rect){8 * i, 0, 8, HEIGHT}, BLUE + 20 * i);
      expect_rect((struct rect){8 * i, 4 * i, 8, 4}, GREEN);
   }
   check("target-many", 0);
}

/* Destination alpha is one in a target that has none. */
static void
without_alpha(void)
{
   static const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_5_6_5};

   for (int i = 0; i < 2; i++) {
      const GLuint texture = new_image(GL_RGB, types[i]);

      new_framebuffer(texture, 0);
      clear_to(BLUE);
      draw_rect(box, 0.5f, 0x0000ff00);
      glFinish();
      glEnable(GL_BLEND);
      glBlendFunc(GL_DST_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
      draw_rect(box, 0.5f, 0x000000ff);
      glDisable(GL_BLEND);

      show(texture, WHOLE);
      expect_rect(WHOLE, BLUE);
      expect_rect(box, YELLOW);
      check(i ? "target-565" : "target-rgb", 0);
   }
}

static void
narrow(void)
{
   for (int i = 0; i < 2; i++) {
      const GLuint texture = new_image(i ? GL_RG_EXT : GL_RED_EXT, GL_UNSIGNED_BYTE);
      const uint32_t kept = i ? 0xffff : 0xff;

      new_framebuffer(texture, 0);
      clear_to(0x40302010);
      glFinish();
      glEnable(GL_BLEND);
      glBlendFunc(GL_ONE, GL_ONE);
      draw_rect(box, 0.5f, 0x04030201);
      glDisable(GL_BLEND);

      show(texture, WHOLE);
      expect_rect(WHOLE, BLACK | (0x2010 & kept));
      expect_rect(box, BLACK | (0x2211 & kept));
      check(i ? "target-rg" : "target-red", 0);
   }
}

static void
depth_texture(void)
{
   const GLuint texture = new_image(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);

   new_framebuffer(0, texture);
   glEnable(GL_DEPTH_TEST);
   glClearDepthf(0.8f);
   glClear(GL_DEPTH_BUFFER_BIT);
   draw_rect(box, 0.2f, WHITE);
   glDisable(GL_DEPTH_TEST);

   bind_main_target();
   use_fragment("gl_FragColor = vec4(texture2D(image, value.xy).r);");
   draw_mapped_rect(WHOLE, 0, 0, 1, 1);
   expect_rect(WHOLE, 0xcccccccc);
   expect_rect(box, 0x33333333);
   check("target-depth-texture", 0);
}

/* Discarding depth must not lose colour, nor the tests of draws that came before. */
static void
discarded_depth(void)
{
   const GLenum attachments[] = {on_surface ? GL_DEPTH_EXT : GL_DEPTH_ATTACHMENT,
                                 on_surface ? GL_STENCIL_EXT : GL_STENCIL_ATTACHMENT};

   glEnable(GL_DEPTH_TEST);
   draw_rect(box, 0.25f, RED);
   glFinish();
   draw_rect(WHOLE, 0.5f, GREEN);
   CALL(GLDISCARDFRAMEBUFFEREXT, glDiscardFramebufferEXT)(GL_FRAMEBUFFER, 2, attachments);
   expect_rect(WHOLE, GREEN);
   expect_rect(box, RED);
   check("target-discarded-depth", 0);
}

static void
cube_faces(void)
{
   const GLuint texture = new_texture(GL_TEXTURE_CUBE_MAP, GL_NEAREST_MIPMAP_NEAREST);

   for (int face = 0; face < 6; face++) {
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 4, 4, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, NULL);
   }

   new_framebuffer(0, 0);
   for (int face = 0; face < 6; face++) {
      glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                             GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, texture, 0);
      clear_to(GREEN + 40 * face);
   }
   glGenerateMipmap(GL_TEXTURE_CUBE_MAP);

   bind_main_target();
   const GLuint program =
      use_fragment("gl_FragColor = textureCube(cube, u.xyz + value.xyz, 15.0);");

   for (int face = 0; face < 6; face++) {
      const struct rect rect = {2 + 12 * face, 2, 10, 10};
      float direction[4] = {0};

      direction[face / 2] = face % 2 ? -1 : 1;
      glUniform4fv(glGetUniformLocation(program, "u"), 1, direction);
      draw_mapped_rect(rect, 0, 0, 0.25f, 0.25f);
      expect_rect(rect, GREEN + 40 * face);
   }
   check("target-cube-faces", 0);
}

static void
copy_to_texture(void)
{
   const GLuint texture = new_texture(GL_TEXTURE_2D, GL_NEAREST);

   draw_rect(box, 0.5f, RED);
   glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, WIDTH, HEIGHT, 0);
   clear_to(BLUE);
   glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 3, 5, 0, 0, 60, 20);
   show(texture, WHOLE);

   expect_rect(box, RED);
   expect_rect((struct rect){3, 5, 60, 20}, BLUE);
   check("target-copy", 0);
}

const struct test_case target_cases[] = {
   {"target-reused", reused_texture},
   {"target-many", many_targets},
   {"target-largest", largest},
   {"target-without-alpha", without_alpha},
   {"target-narrow", narrow},
   {"target-depth-texture", depth_texture},
   {"target-discarded-depth", discarded_depth},
   {"target-cube-faces", cube_faces},
   {"target-copy", copy_to_texture},
   {0},
};
