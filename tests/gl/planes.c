/* SPDX-License-Identifier: MIT */
/* Images of 128 bits a pixel, which the driver splits among planes. Nothing may show that. */
#include <string.h>

#include "desktop.h"

#define SIZE 16
#define ALL  ((struct rect){0, 0, SIZE, SIZE})

#define PLAIN_VERTEX "attribute vec4 position; void main() { gl_Position = position; }"

struct image {
   uint32_t texels[SIZE][SIZE][4];
};

static struct image
random_image(void)
{
   struct image image;

   for (int i = 0; i < SIZE * SIZE * 4; i++)
      image.texels[i / 4 / SIZE][i / 4 % SIZE][i % 4] = random_word();
   return image;
}

static void
define(GLenum target, int level, int size, const struct image *image)
{
   glTexImage2D(target, level, GL_RGBA32UI, size, size, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, image);
}

static GLuint
new_wide_texture(const struct image *image)
{
   const GLuint texture = new_texture(GL_TEXTURE_2D, GL_NEAREST);

   define(GL_TEXTURE_2D, 0, SIZE, image);
   return texture;
}

static bool
target_holds(const struct image *wanted)
{
   struct image got;

   glReadPixels(0, 0, SIZE, SIZE, GL_RGBA_INTEGER, GL_UNSIGNED_INT, &got);
   return !glGetError() && !memcmp(&got, wanted, sizeof(got));
}

static void
copy_rect(struct image *to, struct rect rect, const struct image *from)
{
   for (int y = rect.y; y < rect.y + rect.height; y++)
      memcpy(to->texels[y][rect.x], from->texels[y][rect.x], rect.width * sizeof(to->texels[0][0]));
}

/* Draws each texel of the bound texture, as `t`, to its own place. */
static void
use_texel_program(bool rotated)
{
   const GLuint program = use_program(PLAIN_VERTEX, SHADER4
                                      "uniform usampler2D image;\n"
                                      "uniform bool rotated;\n"
                                      "varying out uvec4 colour;\n"
                                      "void main() {\n"
                                      "   uvec4 t = texelFetch2D(image, ivec2(gl_FragCoord), 0);\n"
                                      "   colour = rotated ? t.yzwx : t;\n"
                                      "}");

   glUniform1i(glGetUniformLocation(program, "rotated"), rotated);
}

/* A blit, a clear with a scissor and a mask, and then a draw, all to the bound framebuffer. */
static bool
is_drawn_to(GLuint target)
{
   static const struct rect cleared = {3, 2, 9, 5}, drawn = {6, 5, 7, 10};
   const struct image source = random_image();
   const uint32_t *colour = source.texels[0][0];
   struct image wanted = source;

   new_framebuffer(new_wide_texture(&source), 0);
   glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
   glBlitFramebuffer(0, 0, SIZE, SIZE, 0, SIZE, SIZE, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
   glBindFramebuffer(GL_FRAMEBUFFER, target);
   for (int y = 0; y < SIZE; y++)
      memcpy(wanted.texels[y], source.texels[SIZE - 1 - y], sizeof(wanted.texels[y]));

   glEnable(GL_SCISSOR_TEST);
   glScissor(cleared.x, cleared.y, cleared.width, cleared.height);
   glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
   CALL(GLCLEARCOLORIUIEXT, glClearColorIuiEXT)(colour[0], colour[1], colour[2], colour[3]);
   glClear(GL_COLOR_BUFFER_BIT);
   glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
   glDisable(GL_SCISSOR_TEST);
   for (int i = 0; i < cleared.width * cleared.height * 4; i++) {
      if (i % 4 != 1)
         wanted
            .texels[cleared.y + i / 4 / cleared.width][cleared.x + i / 4 % cleared.width][i % 4] =
            colour[i % 4];
   }

   use_texel_program(false);
   draw_rect(drawn, 0.5f, BLACK);
   copy_rect(&wanted, drawn, &source);
   return target_holds(&wanted);
}

/* Level 1 of a cube's face, and the last slice of the deepest volume. */
static void
layers(void)
{
   const GLuint cube = new_texture(GL_TEXTURE_CUBE_MAP, GL_NEAREST_MIPMAP_NEAREST);
   const GLuint volume = new_texture(GL_TEXTURE_3D, GL_NEAREST), target = new_framebuffer(0, 0);

   glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_RGBA32UI, 2 * SIZE, 2 * SIZE);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y,
                          cube, 1);
   verify("planes-cube-level", is_drawn_to(target));

   glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA32UI, SIZE, SIZE, 256);
   glFramebufferTexture3D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_3D, volume, 0, 255);
   verify("planes-slice", is_drawn_to(target));

   struct image slice;

   glReadPixels(0, 0, SIZE, SIZE, GL_RGBA_INTEGER, GL_UNSIGNED_INT, &slice);

   const GLuint copy = new_wide_texture(NULL);

   glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, SIZE, SIZE);
   new_framebuffer(copy, 0);
   verify("planes-copy", target_holds(&slice));
}

/* Stencil counts once, so only the first of two draws passes. */
static void
stencil(void)
{
   static const struct rect first = {2, 2, 9, 9};
   const struct image images[] = {random_image(), random_image()};
   const GLuint zs = new_image(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
   struct image wanted = images[1];

   new_framebuffer(new_wide_texture(NULL), zs);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_TEXTURE_2D, zs, 0);
   glClear(GL_STENCIL_BUFFER_BIT);
   glEnable(GL_STENCIL_TEST);
   glStencilFunc(GL_EQUAL, 0, 0xff);
   glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
   use_texel_program(false);

   for (int i = 0; i < 2; i++) {
      new_wide_texture(&images[i]);
      draw_rect(i ? ALL : first, 0.5f, BLACK);
   }
   copy_rect(&wanted, first, &images[0]);
   verify("planes-stencil", target_holds(&wanted));
}

/* After a texture barrier, a fragment may read the texel that it is about to replace. */
static void
feedback(void)
{
   const struct image start = random_image();
   struct image wanted;

   new_framebuffer(new_wide_texture(&start), 0);
   use_texel_program(true);

   for (int i = 0; i < 2; i++) {
      glTextureBarrier();
      draw_rect(ALL, 0.5f, BLACK);
   }

   for (int i = 0; i < SIZE * SIZE * 4; i++)
      wanted.texels[i / 4 / SIZE][i / 4 % SIZE][i % 4] =
         start.texels[i / 4 / SIZE][i / 4 % SIZE][(i + 2) % 4];
   verify("planes-feedback", target_holds(&wanted));
}

static void
count_waits(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
            const char *message, const void *count)
{
   (void)source, (void)type, (void)id, (void)severity, (void)length;
   *(unsigned *)count += strstr(message, "waiting") != NULL;
}

/* An update goes behind the draw that is still to write the image. */
static void
busy(void)
{
   static const struct rect part = {5, 3, 6, 9};
   const struct image source = random_image(), update = random_image();
   const GLuint target = new_wide_texture(NULL);
   struct image wanted = source;
   unsigned waits = 0;

   new_framebuffer(target, 0);
   new_wide_texture(&source);
   use_texel_program(false);
   draw_rect(ALL, 0.5f, BLACK);

   glEnable(GL_DEBUG_OUTPUT);
   glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
   glDebugMessageCallback(count_waits, &waits);
   glBindTexture(GL_TEXTURE_2D, target);
   glPixelStorei(GL_UNPACK_ROW_LENGTH, SIZE);
   glTexSubImage2D(GL_TEXTURE_2D, 0, part.x, part.y, part.width, part.height, GL_RGBA_INTEGER,
                   GL_UNSIGNED_INT, update.texels[part.y][part.x]);
   glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
   glDebugMessageCallback(NULL, NULL);
   glDisable(GL_DEBUG_OUTPUT);

   copy_rect(&wanted, part, &update);
   verify("planes-busy", target_holds(&wanted) && !waits);
}

/* Within one process, an EGL image needs no other layout. */
static void
egl_image(void)
{
   const struct image source = random_image();
   const GLuint texture = new_wide_texture(&source);
   EGLImage image = eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(),
                                   EGL_GL_TEXTURE_2D, (EGLClientBuffer)(uintptr_t)texture, NULL);
   const GLuint other = new_texture(GL_TEXTURE_2D, GL_NEAREST);

   CALL(GLEGLIMAGETARGETTEXTURE2DOES, glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, image);
   eglDestroyImage(eglGetCurrentDisplay(), image);
   new_framebuffer(other, 0);
   verify("planes-egl-image", target_holds(&source));
}

const struct test_case plane_cases[] = {
   {"planes-layers", layers}, {"planes-stencil", stencil},     {"planes-feedback", feedback},
   {"planes-busy", busy},     {"planes-egl-image", egl_image}, {0},
};
