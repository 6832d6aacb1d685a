/* SPDX-License-Identifier: MIT */
/* What the compiler needs from the driver: preambles, link failures, and variants that agree. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

#define CELL 4

/* Each draw has its own uniforms, and the two programs' draws alternate within one pass. */
static void
preambles(void)
{
   static const char vertex[] = "attribute vec4 position; uniform mat4 first, second;"
                                "void main() { gl_Position = first * second * position; }";
   static const char *const fragments[] = {
      "precision highp float; uniform vec4 u; void main() { gl_FragColor = sqrt(u); }",
      "precision highp float; uniform vec4 u; void main() { gl_FragColor = u * u; }",
   };

   for (int run = 0; run < 4; run++) {
      const GLuint program = use_program(vertex, fragments[run % 2]);

      for (int i = 0; i < WIDTH / CELL; i++) {
         const float dx = 2.0f * CELL * i / WIDTH, dy = 2.0f * CELL * run / HEIGHT;
         const float first[16] = {[0] = 0.5f, [5] = 0.5f, [10] = 1, [12] = dx, [15] = 1};
         const float second[16] = {[0] = 2, [5] = 2, [10] = 1, [13] = 2 * dy, [15] = 1};
         const uint32_t colour = random_word() | BLACK;
         float u[4];

         for (unsigned c = 0; c < 4; c++)
            u[c] = powf(channel(colour, c), run % 2 ? 0.5f : 2);

         glUniformMatrix4fv(glGetUniformLocation(program, "first"), 1, false, first);
         glUniformMatrix4fv(glGetUniformLocation(program, "second"), 1, false, second);
         glUniform4fv(glGetUniformLocation(program, "u"), 1, u);
         draw_rect((struct rect){0, 0, CELL, CELL}, 0.5f, 0);
         expect_rect((struct rect){CELL * i, CELL * run, CELL, CELL}, colour);
      }
   }
   check("program-preambles", 0);
}

/* The varying shares part of the depth's sum, and is dead while the colour mask is off. */
static void
depth_pass(void)
{
   use_program("attribute vec4 position, attribute1; varying float part;"
               "void main() {"
               "   vec4 a = attribute1;"
               "   part = a.x * 0.123 + a.y * 0.234;"
               "   float z = part + a.z * 0.345 + a.x * a.y * 0.1 + position.z;"
               "   gl_Position = vec4(position.xy, z, 1.0);"
               "}",
               "precision highp float; varying float part;"
               "void main() { gl_FragColor = vec4(0.0, 1.0 + part, 0.0, 1.0); }");
   glEnable(GL_DEPTH_TEST);

   for (int pass = 0; pass < 2; pass++) {
      glColorMask(pass, pass, pass, pass);
      glDepthFunc(pass ? GL_EQUAL : GL_ALWAYS);
      for (int x = 0; x < WIDTH; x++)
         draw_rect((struct rect){x, 0, 1, HEIGHT}, 0.1f, (x + 1) * 0x9e3779b9u);
   }

   expect_rect(WHOLE, GREEN);
   check("program-depth-pass", 0);
}

static bool
links_when_nested(GLenum stage, int depth)
{
   const bool vertex = stage == GL_VERTEX_SHADER;
   char *source;
   size_t size;
   FILE *text = open_memstream(&source, &size);
   GLint linked;

   fprintf(text, "precision highp float; %s void main() { vec4 x = %s;",
           vertex ? "attribute vec4 position;" : "", vertex ? "position" : "gl_FragCoord");
   for (int i = 0; i < depth; i++)
      fprintf(text, "for (int i = 0; i < int(x.x); i++) { x.x = sin(x.x);");
   for (int i = 0; i < depth; i++)
      fputs("}", text);
   fprintf(text, "%s = x; }", vertex ? "gl_Position" : "gl_FragColor");
   fclose(text);

   const char *const sources[] = {
      vertex ? source : "void main() { gl_Position = vec4(0.0); }",
      vertex ? "void main() { gl_FragColor = vec4(0.0); }" : source,
   };
   const GLuint program = glCreateProgram();

   for (int i = 0; i < 2; i++) {
      const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);

      glShaderSource(shader, 1, &sources[i], NULL);
      glCompileShader(shader);
      glAttachShader(program, shader);
      glDeleteShader(shader);
   }

   glLinkProgram(program);
   glGetProgramiv(program, GL_LINK_STATUS, &linked);
   glDeleteProgram(program);
   free(source);
   return linked;
}

static void
limits(void)
{
   for (int i = 0; i < 2; i++) {
      const GLenum stage = i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER;
      const bool right = links_when_nested(stage, 24) && !links_when_nested(stage, 31);

      draw_rect((struct rect){CELL * i, 0, CELL, CELL}, 0.5f, right ? GREEN : RED);
   }

   expect_rect((struct rect){0, 0, 2 * CELL, CELL}, GREEN);
   check("program-limits", 0);
}

/* GLSL leaves the value open. Ours must not depend on which warps ran before. */
static void
unset_variable(void)
{
   use_fragment("gl_FragColor = sqrt(value);");
   draw_rect(WHOLE, 0.5f, WHITE);
   use_fragment("vec4 c; if (value.x > 0.5) c = texture2D(image, value.xy);"
                "gl_FragColor = vec4(c.rgb, 1.0);");
   draw_rect(WHOLE, 0.5f, BLUE);
   expect_rect(WHOLE, BLACK);
   check("program-unset-variable", 0);
}

const struct test_case program_cases[] = {
   {"program-preambles", preambles},
   {"program-depth-pass", depth_pass},
   {"program-limits", limits},
   {"program-unset-variable", unset_variable},
   {0},
};
