// SPDX-License-Identifier: MIT
/* Random textures, fixed-function state and vertices. Choices that draw nothing are rare. */
#include <math.h>

#include "random.h"

#define MAX_TEXTURE_SIZE 20
#define MAX_VERTICES     48

static const GLenum targets[UNITS] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D,
                                      GL_TEXTURE_2D};

static GLenum
pick_comparison(void)
{
   return one_in(2) ? PICK(GLenum, GL_LEQUAL, GL_NOTEQUAL, GL_ALWAYS)
                    : GL_NEVER + random_word() % 8;
}

void
set_random_sampler(int unit)
{
   static const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
   const GLenum target = targets[unit];
   const bool borders = one_in(4);
   float border[4];

   glActiveTexture(GL_TEXTURE0 + unit);
   glTexParameteri(target, GL_TEXTURE_MAG_FILTER, PICK(GLint, GL_NEAREST, GL_LINEAR));
   glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                   one_in(3) ? GL_NEAREST + below(2) : GL_NEAREST_MIPMAP_NEAREST + below(4));

   for (size_t i = 0; i < ARRAY_SIZE(axes); i++) {
      glTexParameteri(target, axes[i],
                      borders ? PICK(GLint, GL_REPEAT, GL_CLAMP, GL_CLAMP_TO_BORDER)
                              : PICK(GLint, GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE));
   }

   fill_between(border, 4, 0, 1);
   glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, border);
   glTexParameterf(target, GL_TEXTURE_LOD_BIAS, between(-2, 3));
   glTexParameterf(target, GL_TEXTURE_MIN_LOD, between(-4, 1));
   glTexParameterf(target, GL_TEXTURE_MAX_LOD, between(1, 8));

   if (unit == UNIT_SHADOW) {
      glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
      glTexParameteri(target, GL_TEXTURE_COMPARE_FUNC, GL_NEVER + below(8));
   }
}

void
bind_random_texture(int unit)
{
   static uint32_t texels[MAX_TEXTURE_SIZE * MAX_TEXTURE_SIZE * 3];
   const GLint format = PICK(GLint, GL_RGBA8, GL_RGB8, GL_RGB565, GL_LUMINANCE8, GL_ALPHA8,
                             GL_LUMINANCE8_ALPHA8, GL_INTENSITY8, GL_SRGB8_ALPHA8);
   const int width = 1 + below(MAX_TEXTURE_SIZE);
   const int height = 1 + below(MAX_TEXTURE_SIZE);

   for (size_t i = 0; i < ARRAY_SIZE(texels); i++)
      texels[i] = random_word();

   glActiveTexture(GL_TEXTURE0 + unit);
   new_texture(targets[unit], GL_NEAREST);

   /* The levels are random too, and each pass that made one would cost thousands of clocks. */
   for (int level = 0, size = unit == UNIT_CUBE || width > height ? width : height;
        size >> level || (unit == UNIT_3D && level < 2); level++) {
      const int w = width >> level ? width >> level : 1, h = height >> level ? height >> level : 1;

      if (unit == UNIT_CUBE) {
         for (int face = 0; face < 6; face++)
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, format, w, w, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, &texels[below(MAX_TEXTURE_SIZE * MAX_TEXTURE_SIZE)]);
      } else if (unit == UNIT_3D) {
         glTexImage3D(GL_TEXTURE_3D, level, format, w, h, level ? 1 : 3, 0, GL_RGBA,
                      GL_UNSIGNED_BYTE, texels);
      } else if (unit == UNIT_SHADOW) {
         glTexImage2D(GL_TEXTURE_2D, level, GL_DEPTH_COMPONENT24, w, h, 0, GL_DEPTH_COMPONENT,
                      GL_UNSIGNED_INT, &texels[level]);
      } else {
         glTexImage2D(GL_TEXTURE_2D, level, format, w, h, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                      &texels[level]);
      }
   }

   if (unit == UNIT_2D && one_in(6))
      glGenerateMipmap(GL_TEXTURE_2D);
   set_random_sampler(unit);
}

static void
switch_on(GLenum feature, bool on)
{
   if (on)
      glEnable(feature);
   else
      glDisable(feature);
}

static void
set_blend(void)
{
   GLenum factors[4], equations[2];
   float colour[4];

   for (int i = 0; i < 4; i++)
      factors[i] = one_in(3) ? PICK(GLenum, GL_ZERO, GL_ONE, GL_CONSTANT_COLOR, GL_CONSTANT_ALPHA,
                                    GL_ONE_MINUS_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_ALPHA)
                             : (GLenum)(GL_SRC_COLOR + below(i % 2 ? 8 : 9));
   for (int i = 0; i < 2; i++)
      equations[i] =
         PICK(GLenum, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX);
   fill_between(colour, 4, 0, 1);

   switch_on(GL_BLEND, !one_in(4));
   glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
   glBlendEquationSeparate(equations[0], equations[1]);
   glBlendColor(colour[0], colour[1], colour[2], colour[3]);
}

static void
set_colour_ops(void)
{
   const int mask = one_in(2) ? 15 : below(16);

   glColorMask(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3);
   switch_on(GL_COLOR_LOGIC_OP, one_in(3));
   glLogicOp(GL_CLEAR + below(16));
   switch_on(GL_ALPHA_TEST, one_in(3));
   glAlphaFunc(pick_comparison(), 0.5f);
}

static void
set_depth(void)
{
   float values[4];

   switch_on(GL_DEPTH_TEST, !one_in(4));
   glDepthFunc(pick_comparison());
   glDepthMask(!one_in(4));
   fill_between(values, 4, 0, 1);
   glDepthRange(values[0], values[1]);
   glPolygonOffset(8 * values[2] - 4, 2e6f * values[3] - 1e6f);
   switch_on(PICK(GLenum, GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE), true);
}

static void
set_stencil(void)
{
   switch_on(GL_STENCIL_TEST, !one_in(4));

   for (GLenum face = GL_FRONT; face <= GL_BACK; face++) {
      const uint32_t bytes = random_word();
      GLenum ops[3];

      for (int i = 0; i < 3; i++)
         ops[i] = PICK(GLenum, GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT,
                       GL_INCR_WRAP, GL_DECR_WRAP);

      glStencilFuncSeparate(face, pick_comparison(), (GLint)(bytes & 255), bytes >> 8 & 255);
      glStencilOpSeparate(face, ops[0], ops[1], ops[2]);
      glStencilMaskSeparate(face, bytes >> 16 | bytes >> 24);
   }
}

static void
set_faces(void)
{
   switch_on(GL_CULL_FACE, one_in(2));
   glCullFace(GL_FRONT + below(2));
   glFrontFace(GL_CW + below(2));
   glShadeModel(GL_FLAT + below(2));
   switch_on(GL_VERTEX_PROGRAM_TWO_SIDE, one_in(2));
   glPolygonMode(GL_FRONT, PICK(GLenum, GL_FILL, GL_FILL, GL_FILL, GL_LINE, GL_POINT));
   glPolygonMode(GL_BACK, PICK(GLenum, GL_FILL, GL_FILL, GL_FILL, GL_LINE, GL_POINT));
}

static void
set_raster(void)
{
   static const GLenum features[] = {
      GL_LINE_SMOOTH,  GL_POINT_SMOOTH, GL_LINE_STIPPLE,   GL_POLYGON_STIPPLE,
      GL_POINT_SPRITE, GL_CLIP_PLANE2,  GL_POLYGON_SMOOTH, GL_VERTEX_PROGRAM_POINT_SIZE};
   uint32_t pattern[32];
   double plane[4];

   for (size_t i = 0; i < ARRAY_SIZE(features); i++)
      switch_on(features[i], one_in(3));
   for (size_t i = 0; i < ARRAY_SIZE(pattern); i++)
      pattern[i] = random_word();
   for (int i = 0; i < 4; i++)
      plane[i] = between(i < 3 ? -1 : 0, 1);

   glPolygonStipple((const GLubyte *)pattern);
   glLineStipple(1 + below(4), (GLushort)pattern[0]);
   glClipPlane(GL_CLIP_PLANE2, plane);
   glLineWidth(between(1, 7));
   glPointSize(between(1, 12));
}

static struct rect
pick_rect(int width, int height, int margin)
{
   struct rect rect;

   rect.x = below(width / 2 + margin + 1) - margin;
   rect.y = below(height / 2 + margin + 1) - margin;
   rect.width = width / 2 + margin + below(width);
   rect.height = height / 2 + margin + below(height);
   return rect;
}

void
change_random_state(int width, int height)
{
   static void (*const setters[])(void) = {set_blend,   set_colour_ops, set_depth,
                                           set_stencil, set_faces,      set_raster};

   for (size_t i = 0; i < ARRAY_SIZE(setters); i++) {
      if (one_in(4))
         setters[i]();
   }

   if (one_in(4))
      set_random_sampler(below(UNITS));

   if (one_in(4)) {
      const struct rect scissor = pick_rect(width, height, 4);
      const struct rect viewport = pick_rect(width, height, one_in(8) ? 600 : 10);

      switch_on(GL_SCISSOR_TEST, one_in(2));
      glScissor(scissor.x, scissor.y, scissor.width, scissor.height);
      glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
   }
}

/* The more there are, the closer together, which bounds a draw's pixels. */
static void
make_vertices(struct vertex *vertices, int count)
{
   const float step = 6.0f / (float)count + 0.1f;
   float at[3];

   fill_between(at, 3, -0.7f, 0.7f);

   for (int i = 0; i < count; i++) {
      float *position = vertices[i].position;

      position[3] = one_in(16) ? between(-1, 0.1f) : between(0.5f, 2);
      for (int c = 0; c < 3; c++) {
         at[c] = 0.9f * at[c] + between(-step, step) * (c < 2 ? 1 : 0.5f);
         position[c] = at[c] * position[3];
      }
      fill_between(vertices[i].value, 4, -0.25f, 1.25f);

      if (one_in(40)) {
         const int c = below(4);

         position[c] = PICK(float, NAN, INFINITY, -INFINITY, 3e38f, -1e12f, 5e4f, 1e-40f, 0);
      }
   }
}

void
draw_random_primitives(void)
{
   const GLenum mode = one_in(3) ? GL_TRIANGLES : GL_POINTS + below(10);
   const int count = 4 + below(one_in(2) ? 6 : MAX_VERTICES - 3);
   struct vertex vertices[MAX_VERTICES];

   make_vertices(vertices, count);
   new_buffer(GL_ARRAY_BUFFER, vertices, count * sizeof(vertices[0]));
   point_at_vertices(NULL);

   /* The same bytes as another type, at any alignment. */
   if (one_in(3)) {
      const GLenum type = GL_BYTE + below(6);
      const int size = 1 + below(4);

      glVertexAttribPointer(1, size, type, GL_TRUE, 29, (const void *)(uintptr_t)below(4));
   }

   if (one_in(2)) {
      glDrawArraysInstancedARB(mode, 0, count, one_in(8) ? 2 : 1);
      return;
   }

   const int size = 1 << below(3);
   uint8_t indices[4 * MAX_VERTICES] = {0};

   /* Some are beyond the buffer. */
   for (int i = 0; i < count; i++)
      indices[(size_t)i * size] = one_in(4) ? below(count + 2) : i;

   new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, (size_t)count * size);
   glDrawElements(mode, count, GL_UNSIGNED_BYTE + (size & ~1), NULL);
}
