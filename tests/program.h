/* SPDX-License-Identifier: MIT */
#pragma once

#include <stddef.h>

#include <GLES2/gl2.h>

/* Makes a program of two shaders current. */
static inline void
use_program(const char *vertex, const char *fragment)
{
   const GLuint program = glCreateProgram();

   for (unsigned i = 0; i < 2; i++) {
      const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);

      glShaderSource(shader, 1, i ? &fragment : &vertex, NULL);
      glCompileShader(shader);
      glAttachShader(program, shader);
   }
   glLinkProgram(program);
   glUseProgram(program);
   glEnableVertexAttribArray(0);
}
