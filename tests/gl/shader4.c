/* SPDX-License-Identifier: MIT */
/* GL_EXT_gpu_shader4's ways to sample, its counters, and its varyings. */
#include <stdio.h>

#include "desktop.h"

#define RECT_SHADER4 SHADER4 "#extension GL_ARB_texture_rectangle : require\n"

/* Column `index` must be green, which it is if the condition holds in both stages. */
static void
draw_condition(int index, const char *declarations, const char *condition)
{
   const struct rect column = {4 * index, 0, 4, HEIGHT};
   char common[768], vertex[1024], fragment[1024];

   snprintf(common, sizeof(common),
            RECT_SHADER4 "%s\n"
                         "varying float vertex_fails;\n"
                         "bool near(float a, float b) { return abs(a - b) < 0.01; }\n"
                         "float fails() { return float(!(%s)); }\n",
            declarations, condition);
   snprintf(vertex, sizeof(vertex),
            "%sattribute vec4 position;\n"
            "void main() { gl_Position = position; vertex_fails = fails(); }",
            common);
   snprintf(fragment, sizeof(fragment),
            "%svoid main() { gl_FragColor = vec4(vertex_fails, 1, fails(), 1); }", common);

   use_program(vertex, fragment);
   draw_rect(column, 0.5f, BLACK);
   expect_rect(column, GREEN);
}

/* Texel (x, y) is (x + 4 * y) / 17. Magnification is linear, and minification is not. */
static void
new_ramp(GLenum target, GLenum format)
{
   float texels[16];

   for (int i = 0; i < 16; i++)
      texels[i] = (float)i / 17;

   new_texture(target, GL_NEAREST);
   glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
   glTexImage2D(target, 0, (GLint)format, 4, 4, 0, format, GL_FLOAT, texels);
   if (format == GL_DEPTH_COMPONENT)
      glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
}

/* A rectangle's gradients count texels, as its coordinates do. */
static void
rectangles(void)
{
   static const char *const colour[] = {
      "near(texture2DRectGrad(image, vec2(1.75, 0.5), vec2(0.5, 0), vec2(0)).x, 1.25 / 17.0)",
      "near(texture2DRectGrad(image, vec2(1.75, 0.5), vec2(0), vec2(0, 2)).x, 1.0 / 17.0)",
      ("near(texture2DRectProjGradOffset(image, vec3(3.5, 1, 2), vec2(0, 0.5), vec2(0),"
       "                                 ivec2(1, 2)).x, 10.25 / 17.0)"),
      "near(texelFetch2DRectOffset(image, ivec2(3, 1), ivec2(-1, 2)).x, 14.0 / 17.0)",
      "textureSize2DRect(image) == ivec2(4)",
   };

   new_ramp(GL_TEXTURE_RECTANGLE, GL_RED);
   for (int i = 0; i < (int)ARRAY_SIZE(colour); i++)
      draw_condition(i, "uniform sampler2DRect image;", colour[i]);

   new_ramp(GL_TEXTURE_RECTANGLE, GL_DEPTH_COMPONENT);
   draw_condition(ARRAY_SIZE(colour), "uniform sampler2DRectShadow image;",
                  "near(shadow2DRectGradOffset(image, vec3(1.75, 0.5, 5.5 / 17.0), vec2(0.5, 0),"
                  "                            vec2(0), ivec2(0, 1)).x, 0.25)");
   check("shader4-rectangles", 0);
}

static void
shadows(void)
{
   new_ramp(GL_TEXTURE_2D, GL_DEPTH_COMPONENT);
   draw_condition(0, "uniform sampler2DShadow image;",
                  "near(shadow2DGradOffset(image, vec3(1.75 / 4.0, 0.125, 5.5 / 17.0),"
                  "                        vec2(0.1, 0), vec2(0), ivec2(0, 1)).x, 0.25)");

   new_texture(GL_TEXTURE_CUBE_MAP, GL_NEAREST);
   glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
   for (int face = 0; face < 6; face++) {
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_DEPTH_COMPONENT, 1, 1, 0,
                   GL_DEPTH_COMPONENT, GL_FLOAT, &(float){(float)face / 8});
   }
   draw_condition(1, "uniform samplerCubeShadow image;",
                  "shadowCube(image, vec4(0, -2, 1, 0.3)).x == 1.0 &&"
                  "shadowCubeGrad(image, vec4(0, 2, 1, 0.3), vec3(1), vec3(1)).x == 0.0");
   check("shader4-shadows", 0);
}

/* A border is cut to the range of a texel, whichever channel it is read as. */
static void
integer_border(void)
{
   new_texture(GL_TEXTURE_2D, GL_NEAREST);
   glTexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, 1, 1, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, "");
   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
   glTexParameterIuiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (const GLuint[]){300, 2, 3, 4});
   draw_condition(0, "uniform usampler2D image;",
                  "texture2D(image, vec2(-1)) == uvec4(255, 255, 0, 1)");
   check("shader4-integer-border", 0);
}

/* Each element of an array gets the descriptor that its own use needs. */
static void
sampler_arrays(void)
{
   new_ramp(GL_TEXTURE_2D, GL_RED);
   draw_condition(0,
                  "uniform sampler2D images[3];\n"
                  "float sum() {\n"
                  "   float s = 0.0;\n"
                  "   for (int i = 1; i < 3; i++)\n"
                  "      s += texelFetch2D(images[i], ivec2(i), 0).x +\n"
                  "           texture2DOffset(images[i - 1], vec2(0.25), ivec2(1, 0)).x;\n"
                  "   return s;\n"
                  "}",
                  "near(sum(), (5.0 + 10.0 + 2.0 * 3.5) / 17.0)");
   check("shader4-sampler-arrays", 0);
}

static void
expect_point(int x, int y, int primitive, int vertex)
{
   expected[y][x].colour = 0xff000000u | (uint32_t)vertex << 8 | (uint32_t)(primitive + 1);
}

/* Drawn as points, each polygon shows its number at its corners, and its provoking vertex's. */
static void
counters(void)
{
   static const struct {
      GLenum mode;
      int step, provoking;
   } kinds[] = {
      {GL_POINTS, 1, 0}, {GL_TRIANGLES, 3, 2},  {GL_TRIANGLE_STRIP, 1, 2}, {GL_TRIANGLE_FAN, 1, 2},
      {GL_QUADS, 4, 3},  {GL_QUAD_STRIP, 2, 3}, {GL_POLYGON, 12, 0},
   };
   const int first = 2, count = 12;
   struct vertex vertices[14];

   use_program(SHADER4 "attribute vec4 position;\n"
                       "flat varying int vertex;\n"
                       "void main() { gl_Position = position; vertex = gl_VertexID; }",
               SHADER4 "flat varying int vertex;\n"
                       "void main() {\n"
                       "   gl_FragColor = vec4(gl_PrimitiveID + 1, vertex, 0, 255) / 255.0;\n"
                       "}");
   glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);

   for (int k = 0; k < (int)ARRAY_SIZE(kinds); k++) {
      const int last = (count - 1 - kinds[k].provoking) / kinds[k].step;

      for (int i = 0; i < count; i++) {
         const int x = 5 * i, y = 5 * k + i % 2 * 2;
         const int latest =
            kinds[k].mode == GL_TRIANGLE_FAN ? (i ? i - 1 : last) : i / kinds[k].step;
         const int primitive = latest < last ? latest : last;

         vertices[first + i] = vertex_at((float)x + 0.5f, (float)y + 0.5f, 0.5f, BLACK);
         expect_point(x, y, primitive, first + primitive * kinds[k].step + kinds[k].provoking);
      }
      point_at_vertices(vertices);
      glDrawArrays(kinds[k].mode, first, count);
   }

   glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
   check("shader4-counters", 0);
}

/* A line is as linear on the screen as a polygon is, and a point keeps its value. */
static void
no_perspective(void)
{
   struct vertex v[] = {vertex_at(0, 10.5f, 0.5f, BLACK), vertex_at(WIDTH, 10.5f, 0.5f, RED),
                        vertex_at(20.5f, 20.5f, 0.5f, 0x80)};

   for (int c = 0; c < 4; c++) {
      v[1].position[c] *= 7;
      v[2].position[c] *= 3;
   }

   use_program(SHADER4 "attribute vec4 position, attribute1;\n"
                       "noperspective centroid varying float red;\n"
                       "void main() { gl_Position = position; red = attribute1.x; }",
               SHADER4 "noperspective centroid varying float red;\n"
                       "void main() { gl_FragColor = vec4(red, 0, 0, 1); }");
   draw(GL_LINES, v, 2);
   draw(GL_POINTS, &v[2], 1);

   for (int x = 0; x < WIDTH; x++)
      expected[10][x].colour = rgba((x + 0.5) / WIDTH, 0, 0, 1);
   expected[20][20].colour = 0xff000080;
   check("shader4-no-perspective", 1);
}

/* Whatever else the rasteriser's state adds to a record must fit beside the most varyings. */
static void
all_varyings(void)
{
   const struct vertex v[] = {
      vertex_at(-900, 20, 0.5f, WHITE),   vertex_at(40, -900, 0.5f, WHITE),
      vertex_at(900, 20, 0.5f, WHITE),    vertex_at(100, 30.5f, 0.5f, WHITE),
      vertex_at(-20, 30.5f, 0.5f, WHITE), vertex_at(40, 900, 0.5f, WHITE),
   };

   use_program(SHADER4 "attribute vec4 position, attribute1;\n"
                       "varying vec4 all[16];\n"
                       "void main() {\n"
                       "   gl_Position = gl_ClipVertex = position;\n"
                       "   for (int i = 0; i < 16; i++)\n"
                       "      all[i] = attribute1 * float(i + 1);\n"
                       "}",
               SHADER4 "varying vec4 all[16];\n"
                       "void main() {\n"
                       "   bool good = gl_PointCoord.x * gl_PointCoord.y < 1e9;\n"
                       "   for (int i = 0; i < 16; i++)\n"
                       "      good = good && all[i] == vec4(i + 1);\n"
                       "   gl_FragColor = vec4(!good, good, 0, 1);\n"
                       "}");

   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glLoadIdentity();
   for (int i = 0; i < 6; i++) {
      glClipPlane(GL_CLIP_PLANE0 + i, (const double[]){i ? 0 : -1, 0, 0, i});
      glEnable(GL_CLIP_PLANE0 + i);
   }
   glEnable(GL_POLYGON_SMOOTH);
   glEnable(GL_LINE_SMOOTH);
   glEnable(GL_LINE_STIPPLE);
   glPolygonMode(GL_BACK, GL_LINE);
   draw(GL_TRIANGLES, v, ARRAY_SIZE(v));
   glPopAttrib();

   expect_rect((struct rect){0, 0, WIDTH / 2, 20}, GREEN);
   expect_rect((struct rect){0, 30, WIDTH / 2, 1}, GREEN);
   check("shader4-all-varyings", 0);
}

/* Only odd columns take the branch. Level 1, which is green, has a texel for each pixel. */
static void
neighbours_in_branch(void)
{
   static const char *const greens[] = {
      "texture1D(image, gl_FragCoord.x / 2.0)",
      "texture1D(image, same).yxzw",
      "vec4(abs(dFdx(same)), 1, abs(dFdy(same)), 1)",
   };
   const uint32_t texels[3][4] = {{RED, RED, RED, RED}, {GREEN, GREEN}, {BLUE}};

   new_texture(GL_TEXTURE_1D, GL_NEAREST_MIPMAP_NEAREST);
   for (int level = 0; level < 3; level++) {
      glTexImage1D(GL_TEXTURE_1D, level, GL_RGBA, 4 >> level, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   texels[level]);
   }

   for (int i = 0; i < (int)ARRAY_SIZE(greens); i++) {
      char fragment[512];

      snprintf(fragment, sizeof(fragment),
               SHADER4 "uniform sampler1D image;\n"
                       "flat varying float same;\n"
                       "void main() {\n"
                       "   gl_FragColor = vec4(0, 0, 0, 1);\n"
                       "   if (fract(gl_FragCoord.x / 2.0) > 0.5) gl_FragColor = %s;\n"
                       "}",
               greens[i]);
      use_program(SHADER4 "attribute vec4 position, attribute1;\n"
                          "flat varying float same;\n"
                          "void main() { gl_Position = position; same = attribute1.x; }",
                  fragment);
      draw_rect((struct rect){0, 10 * i, 16, 8}, 0.5f, rgba(0.3 + 0.2 * i, 0, 0, 1));
      for (int x = 1; x < 16; x += 2)
         expect_rect((struct rect){x, 10 * i, 1, 8}, GREEN);
   }
   check("shader4-neighbours-in-branch", 0);
}

const struct test_case shader4_cases[] = {
   {"shader4-rectangles", rectangles},
   {"shader4-shadows", shadows},
   {"shader4-integer-border", integer_border},
   {"shader4-sampler-arrays", sampler_arrays},
   {"shader4-counters", counters},
   {"shader4-no-perspective", no_perspective},
   {"shader4-all-varyings", all_varyings},
   {"shader4-neighbours-in-branch", neighbours_in_branch},
   {0},
};
