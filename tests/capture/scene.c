// SPDX-License-Identifier: MIT
/*
 * A program to look inside. Frame 0 draws three layers in a corner of a target
 * with depth and stencil. Frame 1 samples a texture of each kind, whose byte i is
 * 37 * i + 11 * n, where n counts the images from 0 in the order of upload.
 */

#include <stdint.h>

#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#include "../pbuffer.h"
#include "../program.h"

#define WIDTH  80
#define HEIGHT 40

static const char vertex[] = "attribute vec4 corner; void main() { gl_Position = corner; }";

static void
cover(float z)
{
   const float corners[] = {-1, -1, z, 3, -1, z, -1, 3, z};

   glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, corners);
   glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void
draw_layers(void)
{
   const GLuint colour = bind_new_texture(GL_TEXTURE_2D, GL_NEAREST);
   GLuint framebuffer, zs;

   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
   glGenRenderbuffers(1, &zs);
   glBindRenderbuffer(GL_RENDERBUFFER, zs);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8_OES, WIDTH, HEIGHT);
   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour, 0);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, zs);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, zs);

   glClearColor(0, 0, 1, 1);
   glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
   glScissor(0, 0, 32, 16);
   glEnable(GL_SCISSOR_TEST);
   glEnable(GL_DEPTH_TEST);
   glEnable(GL_STENCIL_TEST);
   glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);

   use_program(vertex, "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }");
   cover(0.25f);
   cover(0.5f);
   use_program(vertex, "void main() {"
                       "   if (gl_FragCoord.x < 9.0) discard;"
                       "   mediump float n = 0.0;"
                       "   for (int i = 0; float(i) < gl_FragCoord.y - 1.0; i++) n += 3.0;"
                       "   gl_FragColor = vec4(floor(gl_FragCoord.x), n, 0.0, 51.0) / 255.0;"
                       "}");
   cover(-0.25f);

   glDisable(GL_SCISSOR_TEST);
   glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void
upload(GLenum image, int level, int width, int height, GLenum format, GLenum type)
{
   static unsigned images;
   uint8_t bytes[8 * 8 * 4];

   for (unsigned i = 0; i < sizeof(bytes); i++)
      bytes[i] = 37 * i + 11 * images;
   images++;
   glTexImage2D(image, level, format, width, height, 0, format, type, bytes);
}

static void
sample_textures(void)
{
   static const GLenum formats[][2] = {
      {GL_LUMINANCE, GL_UNSIGNED_BYTE},      {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
      {GL_RGB, GL_UNSIGNED_SHORT_5_6_5},     {GL_BGRA_EXT, GL_UNSIGNED_BYTE},
      {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
   };

   /* The work on the uniform is enough for a preamble. */
   const GLuint program =
      use_program("attribute vec4 corner; uniform float side;"
                  "void main() { gl_Position = corner * inversesqrt(pow(side, side - 1.0)); }",
                  "uniform sampler2D image;"
                  "void main() { gl_FragColor = texture2D(image, gl_FragCoord.xy / 8.0); }");

   glUniform1f(glGetUniformLocation(program, "side"), 4);
   for (unsigned i = 0; i < sizeof(formats) / sizeof(formats[0]); i++) {
      bind_new_texture(GL_TEXTURE_2D, GL_NEAREST);
      upload(GL_TEXTURE_2D, 0, 8, 6, formats[i][0], formats[i][1]);
      cover(0);
   }

   bind_new_texture(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
   for (int level = 0; level < 4; level++)
      upload(GL_TEXTURE_2D, level, 8 >> level, level < 2 ? 2 >> level : 1, GL_RGBA,
             GL_UNSIGNED_BYTE);
   cover(0);

   use_program(vertex, "uniform samplerCube image;"
                       "void main() { gl_FragColor = textureCube(image, vec3(-1.0, 0.0, 0.0)); }");
   bind_new_texture(GL_TEXTURE_CUBE_MAP, GL_NEAREST);
   for (unsigned face = 0; face < 6; face++)
      upload(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE);
   cover(0);
}

static void
end_frame(void)
{
   glFinish();
   eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
}

int
main(void)
{
   open_pbuffer(WIDTH, HEIGHT);
   draw_layers();
   end_frame();
   sample_textures();
   end_frame();
   return glGetError() != GL_NO_ERROR;
}
