// SPDX-License-Identifier: MIT
/*
 * The rate of set-up and binning, with the geometry program that the compiler
 * makes of a vertex shader that transforms unindexed positions by a matrix. It
 * runs under tessera-sim, and reads the `geometry` counter from that one's table.
 */

#include <err.h>
#include <stdint.h>

#include <EGL/egl.h>
#include <GLES2/gl2.h>

#include "verdict.h"

/* Two triangles cover each cell of 2x2 pixels. */
#define WIDTH     128
#define HEIGHT    64
#define CELL      2
#define TRIANGLES 4096

/* What one triangle adds to a pixel. */
#define INK 0x44332211

_Static_assert(2 * WIDTH * HEIGHT == TRIANGLES * CELL * CELL, "the mesh fills the target");

unsigned failures;

static void
open_context(void)
{
   static const EGLint wanted[] = {
      EGL_SURFACE_TYPE,
      EGL_PBUFFER_BIT,
      EGL_RENDERABLE_TYPE,
      EGL_OPENGL_ES2_BIT,
      EGL_RED_SIZE,
      8,
      EGL_ALPHA_SIZE,
      8,
      EGL_NONE,
   };
   static const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
   static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
   EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
   EGLConfig config;
   EGLint count;

   if (!eglInitialize(display, NULL, NULL) ||
       !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
      errx(2, "no EGL configuration");

   EGLSurface surface = eglCreatePbufferSurface(display, config, size);

   if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, version)))
      errx(2, "no EGL context");
}

static void
attach(GLuint program, GLenum type, const char *source)
{
   const GLuint shader = glCreateShader(type);

   glShaderSource(shader, 1, &source, NULL);
   glCompileShader(shader);
   glAttachShader(program, shader);
}

static void
use_program(void)
{
   static const float from_pixels[4][4] = {
      {2.0f / WIDTH, 0, 0, 0}, {0, 2.0f / HEIGHT, 0, 0}, {0, 0, 1, 0}, {-1, -1, 0, 1}};
   const GLuint program = glCreateProgram();

   attach(program, GL_VERTEX_SHADER,
          "attribute vec3 position; uniform mat4 matrix;"
          "void main() { gl_Position = matrix * vec4(position, 1.0); }");
   attach(program, GL_FRAGMENT_SHADER,
          "void main() { gl_FragColor = vec4(1.0, 2.0, 3.0, 4.0) / 15.0; }");
   glBindAttribLocation(program, 0, "position");
   glLinkProgram(program);
   glUseProgram(program);
   glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, from_pixels[0]);
}

static void
load_mesh(void)
{
   static const unsigned corners[6] = {0, 1, 3, 0, 3, 2};
   static float vertices[3 * TRIANGLES][3];
   GLuint buffer;

   for (unsigned i = 0; i < 3 * TRIANGLES; i++) {
      const unsigned cell = i / 6, corner = corners[i % 6];
      const unsigned column = cell % (WIDTH / CELL) + corner % 2;
      const unsigned row = cell / (WIDTH / CELL) + corner / 2;

      vertices[i][0] = CELL * column;
      vertices[i][1] = CELL * row;
   }

   glGenBuffers(1, &buffer);
   glBindBuffer(GL_ARRAY_BUFFER, buffer);
   glBufferData(GL_ARRAY_BUFFER, sizeof(vertices), vertices, GL_STATIC_DRAW);
   glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
   glEnableVertexAttribArray(0);
}

/* The sum of a column of the table, over all jobs so far. */
static unsigned
counter(const char *name)
{
   FILE *file = fopen(getenv("TESSERA_SIM_COUNTERS") ?: "", "re");
   unsigned column = UINT32_MAX, sum = 0;
   char line[1024];

   if (!file)
      errx(2, "run this under tessera-sim --counters");

   while (fgets(line, sizeof(line), file)) {
      char *rest = line;

      for (unsigned i = 0; rest; i++) {
         const char *field = strsep(&rest, "\t\n");

         if (!strcmp(field, name))
            column = i;
         else if (i == column)
            sum += strtoul(field, NULL, 10);
      }
   }
   fclose(file);
   return sum;
}

static void
measure(const char *name, bool culled, double peak)
{
   static uint32_t pixels[WIDTH * HEIGHT];
   const unsigned clocks = counter("geometry"), binned = counter("primitives");

   glCullFace(culled ? GL_FRONT : GL_BACK);
   glClear(GL_COLOR_BUFFER_BIT);
   glDrawArrays(GL_TRIANGLES, 0, 3 * TRIANGLES);
   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

   unsigned wrong = counter("primitives") - binned != (culled ? 0 : TRIANGLES);

   for (unsigned i = 0; i < WIDTH * HEIGHT; i++)
      wrong += pixels[i] != (culled ? 0 : INK);
   verdict(name, wrong + !!glGetError(), TRIANGLES, counter("geometry") - clocks, peak,
           "triangles");
}

int
main(void)
{
   open_context();
   use_program();
   load_mesh();
   glEnable(GL_CULL_FACE);
   glEnable(GL_BLEND);
   glBlendFunc(GL_ONE, GL_ONE);

   measure("triangles-binned", false, 1.0 / 16);
   measure("triangles-culled", true, 1.0 / 8);
   return failures != 0;
}
