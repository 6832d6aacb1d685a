/* SPDX-License-Identifier: MIT */
/* The harness, for cases that use OpenGL 2.1. Each puts back the state that ES does not have. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include "harness.h"

#define SHADER4 "#version 120\n#extension GL_EXT_gpu_shader4 : require\n"

/* Switches to fixed function, with window coordinates. */
static inline void
use_fixed_function(void)
{
   glUseProgram(0);
   glDisableVertexAttribArray(0);
   glDisableVertexAttribArray(1);
   glLoadIdentity();
   glOrtho(0, WIDTH, 0, HEIGHT, 0, -1);
}

static inline void
set_colour(uint32_t colour)
{
   glColor4ubv((const GLubyte *)&colour);
}

static inline void
fill(struct rect rect, uint32_t colour)
{
   set_colour(colour);
   glRecti(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height);
}
