// SPDX-License-Identifier: MIT

#include "mesh.h"

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../pbuffer.h"
#include "../program.h"

static GLint matrix;

void
move_mesh(float pixels)
{
   const float from_pixels[4][4] = {
      {2.0f / WIDTH, 0, 0, 0},
      {0, 2.0f / HEIGHT, 0, 0},
      {0, 0, 1, 0},
      {2 * pixels / WIDTH - 1, -1, 0, 1},
   };

   glUniformMatrix4fv(matrix, 1, GL_FALSE, from_pixels[0]);
}

static void
load_mesh(unsigned triangles)
{
   static const unsigned corners[6] = {0, 1, 3, 0, 3, 2};
   const size_t count = (size_t)3 * triangles;
   float(*vertices)[3] = calloc(count, sizeof(*vertices));
   GLuint buffer;

   if (!vertices)
      err(2, "no room for the mesh");

   for (unsigned i = 0; i < count; i++) {
      const unsigned cell = i / 3 % TRIANGLES / 2, corner = corners[i % 6];
      const unsigned column = cell % (WIDTH / CELL) + corner % 2;
      const unsigned row = cell / (WIDTH / CELL) + corner / 2;

      vertices[i][0] = CELL * column;
      vertices[i][1] = CELL * row;
   }

   glGenBuffers(1, &buffer);
   glBindBuffer(GL_ARRAY_BUFFER, buffer);
   glBufferData(GL_ARRAY_BUFFER, count * sizeof(*vertices), vertices, GL_STATIC_DRAW);
   free(vertices);
   glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
}

void
open_mesh(unsigned triangles)
{
   open_pbuffer(WIDTH, HEIGHT);

   const GLuint program =
      use_program("attribute vec3 position; uniform mat4 matrix;"
                  "void main() { gl_Position = matrix * vec4(position, 1.0); }",
                  "void main() { gl_FragColor = vec4(1.0, 2.0, 3.0, 4.0) / 15.0; }");

   matrix = glGetUniformLocation(program, "matrix");
   move_mesh(0);
   load_mesh(triangles);
}

unsigned
counter(const char *name)
{
   FILE *file = fopen(getenv("TESSERA_SIM_COUNTERS") ?: "", "re");
   unsigned column = UINT32_MAX, sum = 0;
   char line[1024];

   if (!file)
      errx(2, "run this under tessera-sim --save-counters");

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
