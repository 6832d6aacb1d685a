// SPDX-License-Identifier: MIT
/*
 * A first OpenGL ES program. It draws a triangle off screen, and prints it as text.
 *
 *    make example
 *
 * docs/image.md shows how to build it for a board.
 */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <stdbool.h>
#include <stdio.h>

#define WIDTH  32
#define HEIGHT 8

static bool
start_gl(void)
{
   static const EGLint wanted[] = {
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE,
   };
   static const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
   static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
   EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
   EGLConfig config;
   EGLint count;

   if (!eglInitialize(display, NULL, NULL) ||
       !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
      return false;

   EGLSurface surface = eglCreatePbufferSurface(display, config, size);
   return eglMakeCurrent(display, surface, surface,
                         eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

static void
attach(GLuint program, GLenum stage, const char *source)
{
   GLuint shader = glCreateShader(stage);

   glShaderSource(shader, 1, &source, NULL);
   glCompileShader(shader);
   glAttachShader(program, shader);
}

int
main(void)
{
   static const GLfloat corners[] = {-1, -1, 1, -1, 0, 1};
   GLubyte pixels[HEIGHT][WIDTH][4];

   if (!start_gl()) {
      fprintf(stderr, "EGL failed with error 0x%x\n", eglGetError());
      return 1;
   }
   puts((const char *)glGetString(GL_RENDERER));

   GLuint program = glCreateProgram();
   attach(program, GL_VERTEX_SHADER, "attribute vec4 p; void main() { gl_Position = p; }");
   attach(program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1.0); }");
   glBindAttribLocation(program, 0, "p");
   glLinkProgram(program);
   glUseProgram(program);

   glClear(GL_COLOR_BUFFER_BIT);
   glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
   glEnableVertexAttribArray(0);
   glDrawArrays(GL_TRIANGLES, 0, 3);
   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

   for (int y = HEIGHT - 1; y >= 0; y--) {
      for (int x = 0; x < WIDTH; x++)
         putchar(pixels[y][x][0] ? '#' : '.');
      putchar('\n');
   }
   return 0;
}
