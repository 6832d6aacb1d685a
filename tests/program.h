/* SPDX-License-Identifier: MIT */
/* The shaders and textures of a test that has a context from pbuffer.h. */
#pragma once

#include <stddef.h>

#include <GLES2/gl2.h>

/* Makes a program of two shaders current, and enables its one attribute. */
static inline GLuint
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
   return program;
}

static inline GLuint
bind_new_texture(GLenum kind, GLint filter)
{
   GLuint texture;

   glGenTextures(1, &texture);
   glBindTexture(kind, texture);
   glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, filter);
   return texture;
}
