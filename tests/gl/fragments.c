/* SPDX-License-Identifier: MIT */
/* Depth, stencil, blending, discard, and what a fragment shader can read. */
#include <math.h>

#include "harness.h"

/* The cases draw a grid of these. */
static struct rect
cell(int column, int row)
{
   return (struct rect){2 + 5 * column, 2 + 3 * row, 5, 3};
}

/* GL's comparisons have a bit each for less, equal and greater. */
static bool
passes(GLenum func, int difference)
{
   return (func - GL_NEVER) & (difference < 0 ? 1 : difference == 0 ? 2 : 4);
}

static void
depth_funcs(void)
{
   glEnable(GL_DEPTH_TEST);
   draw_rect(WHOLE, 0.25f, BLACK);

   for (int i = 0; i < 8 * 3; i++) {
      const int difference = i % 3 - 1;

      glDepthFunc(GL_NEVER + i / 3);
      draw_rect(cell(i / 3, i % 3), 0.25f + (float)difference * 0x1p-20f, GREEN);
      if (passes(GL_NEVER + i / 3, difference))
         expect_rect(cell(i / 3, i % 3), GREEN);
   }
   check("depth-funcs", 0);

   glDepthFunc(GL_EQUAL);
   for (int depth = 0; depth < 2; depth++) {
      glClearDepthf((float)depth);
      glClear(GL_DEPTH_BUFFER_BIT);
      draw_rect(cell(depth, 5), (float)depth, GREEN);
      expect_rect(cell(depth, 5), GREEN);
   }
   check("depth-equals-clear", 0);
}

static void
depth_planes(void)
{
   struct vertex slope[4];

   rect_strip(slope, WHOLE, 0.25f, GREEN);
   slope[1].position[2] = slope[3].position[2] = 0.5f;

   glEnable(GL_DEPTH_TEST);
   glDepthMask(GL_FALSE);
   draw_rect(WHOLE, 0, WHITE);
   glDepthMask(GL_TRUE);
   draw_rect(WHOLE, 0.5f, RED);
   draw(GL_TRIANGLE_STRIP, slope, 4);
   expect_rect(WHOLE, RED);
   expect_rect((struct rect){0, 0, WIDTH / 2, HEIGHT}, GREEN);
   check("depth-crossing", 0);

   /* The slope's term moves the crossing by two pixels. */
   use_fragment("gl_FragColor = vec4(0, 0, 1, 1);");
   glEnable(GL_POLYGON_OFFSET_FILL);
   glPolygonOffset(-2, 0);
   draw(GL_TRIANGLE_STRIP, slope, 4);
   glPolygonOffset(0, -1);
   draw_rect((struct rect){60, 0, 10, HEIGHT}, 0.5f, BLUE);
   expect_rect((struct rect){0, 0, WIDTH / 2 + 2, HEIGHT}, BLUE);
   expect_rect((struct rect){60, 0, 10, HEIGHT}, BLUE);
   check("depth-offset", 0);
}

static void
depth_from_shader(void)
{
   glEnable(GL_DEPTH_TEST);
   draw_rect(WHOLE, 0.5f, RED);
   use_fragment("gl_FragDepthEXT = value.x; gl_FragColor = vec4(0, 1, 0, 1);");
   draw_mapped_rect(WHOLE, 1, 0, 0, 0);
   expect_rect(WHOLE, RED);
   expect_rect((struct rect){WIDTH / 2, 0, WIDTH, HEIGHT}, GREEN);
   check("depth-from-shader", 0);
}

/* A clear and a shader must round a depth to the same value. */
static void
depth_rounding(void)
{
   const GLuint program = use_fragment("gl_FragDepthEXT = u.x; gl_FragColor = value;");

   glEnable(GL_DEPTH_TEST);
   glDepthFunc(GL_EQUAL);

   for (int i = 0; i < 12; i++) {
      const float depth = i < 2 ? (float)i : (float)random_word() * 0x1p-32f / (float)(1 + i % 3);

      glClearDepthf(depth);
      glClear(GL_DEPTH_BUFFER_BIT);
      glUniform4f(glGetUniformLocation(program, "u"), depth, 0, 0, 0);
      draw_rect((struct rect){7 * i, 0, 7, 4}, 0.5f, GREEN);
      glFlush();
   }
   expect_rect((struct rect){0, 0, WIDTH, 4}, GREEN);
   check("depth-rounding", 0);
}

static void
stencil(void)
{
   static const struct {
      GLenum op;
      int from, to;
   } ops[] = {
      {GL_KEEP, 7, 7},        {GL_ZERO, 7, 0},        {GL_REPLACE, 7, 0x55}, {GL_INCR, 7, 8},
      {GL_INCR, 255, 255},    {GL_DECR, 7, 6},        {GL_DECR, 0, 0},       {GL_INVERT, 7, 248},
      {GL_INCR_WRAP, 255, 0}, {GL_DECR_WRAP, 0, 255},
   };

   glEnable(GL_STENCIL_TEST);
   glEnable(GL_DEPTH_TEST);
   glDepthMask(GL_FALSE);

   /* An operation in each column, as the stencil test fails, the depth test fails or both pass. */
   for (int i = 0; i < (int)ARRAY_SIZE(ops); i++) {
      const struct rect rect = cell(i, i % 3);
      const GLenum op = ops[i].op;

      glDepthFunc(GL_ALWAYS);
      glStencilFunc(GL_ALWAYS, ops[i].from, 0xff);
      glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
      draw_rect(rect, 0.5f, RED);

      glDepthFunc(i % 3 == 1 ? GL_NEVER : GL_ALWAYS);
      glStencilFunc(i % 3 == 0 ? GL_NEVER : GL_ALWAYS, 0x55, 0xff);
      glStencilOp(i % 3 == 0 ? op : GL_INVERT, i % 3 == 1 ? op : GL_INVERT,
                  i % 3 == 2 ? op : GL_INVERT);
      draw_rect(rect, 0.5f, RED);

      glDepthFunc(GL_ALWAYS);
      glStencilFunc(GL_EQUAL, ops[i].to, 0xff);
      glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
      draw_rect(rect, 0.5f, GREEN);
      expect_rect(rect, GREEN);
   }
   check("stencil-ops", 0);
}

static void
stencil_faces(void)
{
   const struct rect front = {4, 4, 30, 30}, back = {80, 4, -30, 30};

   glClearStencil(0x30);
   glClear(GL_STENCIL_BUFFER_BIT);
   glEnable(GL_STENCIL_TEST);
   glStencilMask(0x0f);
   glStencilFuncSeparate(GL_FRONT, GL_ALWAYS, 0xc1, 0xff);
   glStencilFuncSeparate(GL_BACK, GL_LESS, 0xc2, 0x3f);
   glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
   draw_rect(front, 0.5f, RED);
   draw_rect(back, 0.5f, RED);

   glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
   glStencilFunc(GL_EQUAL, 0x31, 0xff);
   draw_rect(WHOLE, 0.5f, GREEN);
   glStencilFunc(GL_EQUAL, 0x32, 0xff);
   draw_rect(WHOLE, 0.5f, BLUE);
   expect_rect(front, GREEN);
   expect_rect((struct rect){50, 4, 30, 30}, BLUE);
   check("stencil-faces-and-masks", 0);
}

static double
blend_factor(GLenum factor, unsigned c, uint32_t src, uint32_t dst, uint32_t constant)
{
   switch (factor) {
   case GL_ZERO:
      return 0;
   case GL_SRC_COLOR:
      return channel(src, c);
   case GL_SRC_ALPHA:
      return channel(src, 3);
   case GL_DST_COLOR:
      return channel(dst, c);
   case GL_DST_ALPHA:
      return channel(dst, 3);
   case GL_CONSTANT_COLOR:
      return channel(constant, c);
   case GL_CONSTANT_ALPHA:
      return channel(constant, 3);
   case GL_SRC_ALPHA_SATURATE:
      return c == 3 ? 1 : fminf(channel(src, 3), 1 - channel(dst, 3));
   default:
      return 1 - blend_factor(factor - 1, c, src, dst, constant);
   }
}

static void
blending(void)
{
   static const GLenum funcs[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT};
   static const GLenum factors[] = {
      GL_ZERO,
      GL_ONE,
      GL_SRC_COLOR,
      GL_ONE_MINUS_SRC_COLOR,
      GL_SRC_ALPHA,
      GL_ONE_MINUS_SRC_ALPHA,
      GL_DST_COLOR,
      GL_ONE_MINUS_DST_COLOR,
      GL_DST_ALPHA,
      GL_ONE_MINUS_DST_ALPHA,
      GL_CONSTANT_COLOR,
      GL_ONE_MINUS_CONSTANT_COLOR,
      GL_CONSTANT_ALPHA,
      GL_ONE_MINUS_CONSTANT_ALPHA,
      GL_SRC_ALPHA_SATURATE,
   };
   const int count = ARRAY_SIZE(factors);
   const uint32_t dst = 0x9c30d860;

   clear_to(dst);
   expect_rect(WHOLE, dst);
   glEnable(GL_BLEND);

   for (int i = 0; i < 4 * count; i++) {
      const uint32_t src = random_word(), constant = random_word();
      GLenum src_factor[2], dst_factor[2], func[2];
      double result[4];

      for (int alpha = 0; alpha < 2; alpha++) {
         src_factor[alpha] = factors[(i + 4 * alpha) % count];
         dst_factor[alpha] = factors[(3 * i + 5 * alpha) % (count - 1)];
         func[alpha] = funcs[random_word() % ARRAY_SIZE(funcs)];
      }

      glBlendColor(channel(constant, 0), channel(constant, 1), channel(constant, 2),
                   channel(constant, 3));
      glBlendFuncSeparate(src_factor[0], dst_factor[0], src_factor[1], dst_factor[1]);
      glBlendEquationSeparate(func[0], func[1]);
      draw_rect(cell(i % count, 8 + i / count), 0.5f, src);

      for (unsigned c = 0; c < 4; c++) {
         const double s = channel(src, c) * blend_factor(src_factor[c / 3], c, src, dst, constant);
         const double d = channel(dst, c) * blend_factor(dst_factor[c / 3], c, src, dst, constant);

         result[c] = func[c / 3] == GL_FUNC_ADD        ? s + d
                     : func[c / 3] == GL_FUNC_SUBTRACT ? s - d
                                                       : d - s;
      }
      expect_rect(cell(i % count, 8 + i / count), rgba(result[0], result[1], result[2], result[3]));
   }
   check("blend", 1);
}

static void
colour_mask(void)
{
   clear_to(0);
   expect_rect(WHOLE, 0);

   for (int mask = 0; mask < 16; mask++) {
      glColorMask(mask & 1, !!(mask & 2), !!(mask & 4), !!(mask & 8));
      draw_rect(cell(mask, 1), 0.5f, WHITE);
      expect_rect(cell(mask, 1), rgba(mask & 1, mask & 2, mask & 4, mask & 8));
   }
   check("colour-mask", 0);
}

/* A discarded fragment must not write depth, even when no colour is written. */
static void
discard(void)
{
   glEnable(GL_DEPTH_TEST);
   glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
   use_fragment("if (mod(gl_FragCoord.x, 3.0) > 1.0) discard; gl_FragColor = value;");
   draw_rect(WHOLE, 0.25f, RED);

   glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
   use_fragment("if (mod(gl_FragCoord.y, 2.0) > 1.0) discard; gl_FragColor = value;");
   draw_rect(WHOLE, 0.5f, GREEN);
   use_fragment("gl_FragColor = value;");
   draw_rect(WHOLE, 0.75f, BLUE);

   for_each_pixel (x, y)
      expected[y][x].colour = x % 3 == 0 ? BLACK : y % 2 == 0 ? GREEN : BLUE;
   check("discard", 0);
}

static void
built_in_inputs(void)
{
   struct vertex v[4];

   rect_strip(v, WHOLE, 0.25f, WHITE);
   for (int i = 0; i < 4 * 4; i++)
      v[i / 4].position[i % 4] *= 5;

   use_fragment("gl_FragColor = vec4((gl_FragCoord.xy - 0.5) / 255.0, gl_FragCoord.zw);");
   draw(GL_TRIANGLE_STRIP, v, 4);
   for_each_pixel (x, y)
      expected[y][x].colour = rgba(x / 255.0, y / 255.0, 0.25, 0.2);
   check("inputs-frag-coord", 0);

   use_fragment("gl_FragColor = vec4(dFdx(value.xy), dFdy(value.xy));");
   draw_mapped_rect(WHOLE, 0, 0, 0.2f * WIDTH, 0.6f * HEIGHT);
   expect_rect(WHOLE, rgba(0.2, 0, 0, 0.6));
   check("inputs-derivatives", 0);
}

/* Each draw keeps the uniforms that it was made with, indexed or not. */
static void
uniforms(void)
{
   const GLuint program = use_program("attribute vec4 position, attribute1;\n"
                                      "uniform vec4 table[100];\n"
                                      "varying vec4 value;\n"
                                      "void main() {\n"
                                      "   gl_Position = position;\n"
                                      "   value = table[int(attribute1.x * 255.0 + 0.5)];\n"
                                      "}",
                                      "precision highp float;\n"
                                      "uniform float u;\n"
                                      "varying vec4 value;\n"
                                      "void main() { gl_FragColor = vec4(value.xyz, u); }");
   float table[100][4];

   for (int i = 0; i < 12; i++) {
      const uint32_t colour = random_word();
      const int index = 9 * i;

      for (int j = 0; j < 400; j++)
         table[j / 4][j % 4] = j / 4 == index ? channel(colour, j % 4) : 1;

      glUniform4fv(glGetUniformLocation(program, "table"), 100, table[0]);
      glUniform1f(glGetUniformLocation(program, "u"), channel(colour, 3));
      draw_rect(cell(i, i), 0.5f, index);
      expect_rect(cell(i, i), colour);
   }
   check("uniforms", 0);
}

const struct test_case fragment_cases[] = {
   {"depth-funcs", depth_funcs},
   {"depth-planes", depth_planes},
   {"depth-from-shader", depth_from_shader},
   {"depth-rounding", depth_rounding},
   {"stencil-ops", stencil},
   {"stencil-faces", stencil_faces},
   {"blend", blending},
   {"colour-mask", colour_mask},
   {"discard", discard},
   {"inputs", built_in_inputs},
   {"uniforms", uniforms},
   {0},
};
