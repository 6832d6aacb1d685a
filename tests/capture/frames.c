// SPDX-License-Identifier: MIT
/*
 * A program to capture. Each frame adds a textured triangle to an off-screen
 * image, which a second job then shows, so it depends on the CPU's latest
 * writes, on an earlier job and on earlier frames.
 *
 * Usage: frames PREFIX. The red, green and blue bytes of frame N go to PREFIXN.
 */

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <EGL/egl.h>
#include <GLES2/gl2.h>

#include "../pbuffer.h"
#include "../program.h"

#define WIDTH  72
#define HEIGHT 40
#define FRAMES 4

static GLuint
new_texture(int width, int height)
{
   const GLuint texture = bind_new_texture(GL_TEXTURE_2D, GL_LINEAR);

   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
   return texture;
}

static void
draw(GLuint framebuffer, GLuint texture, float extent, float shift)
{
   const float corners[] = {-1, -1, extent, -1, -1, extent};
   GLint program;

   glGetIntegerv(GL_CURRENT_PROGRAM, &program);
   glUniform1f(glGetUniformLocation(program, "shift"), shift);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glBindTexture(GL_TEXTURE_2D, texture);
   glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
   glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void
save(const char *prefix, unsigned frame)
{
   static uint8_t pixels[HEIGHT][WIDTH][4];
   char *path;
   FILE *file;

   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
   if (asprintf(&path, "%s%u", prefix, frame) < 0 || !(file = fopen(path, "we")))
      err(2, "%s", prefix);

   for (int y = HEIGHT - 1; y >= 0; y--) {
      for (int x = 0; x < WIDTH; x++)
         fwrite(pixels[y][x], 1, 3, file);
   }
   fclose(file);
   free(path);
}

int
main(int argc, char **argv)
{
   if (argc != 2)
      errx(2, "give a prefix for the frames");

   open_pbuffer(WIDTH, HEIGHT);
   use_program(
      "attribute vec2 corner; varying vec2 at; uniform float shift;"
      "void main() { at = corner * 0.5 + 0.5; gl_Position = vec4(corner + shift, 0.0, 1.0); }",
      "varying highp vec2 at; uniform sampler2D image;"
      "void main() { gl_FragColor = texture2D(image, at); }");

   const GLuint pattern = new_texture(4, 4), canvas = new_texture(WIDTH, HEIGHT);
   GLuint framebuffer;

   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, canvas, 0);
   glClear(GL_COLOR_BUFFER_BIT);

   srandom(1);
   for (unsigned frame = 0; frame < FRAMES; frame++) {
      uint32_t texels[16];

      for (unsigned i = 0; i < 16; i++)
         texels[i] = random();
      glBindTexture(GL_TEXTURE_2D, pattern);
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, texels);

      draw(framebuffer, pattern, 0, 0.25f * frame);
      draw(0, canvas, 3, 0);
      save(argv[1], frame);
      eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
   }
   return glGetError() != GL_NO_ERROR;
}
