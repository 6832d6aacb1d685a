/* SPDX-License-Identifier: MIT */
/* GL_EXT_gpu_shader4 and GL_EXT_texture_integer: targets, textures, attributes and varyings. */
#include <stdio.h>
#include <string.h>

#include "desktop.h"

static const struct format {
   GLenum name;
   unsigned channels, bits;
   bool is_signed;
} formats[] = {
   {GL_R8I, 1, 8, true},       {GL_R16UI, 1, 16, false},    {GL_R32I, 1, 32, true},
   {GL_RG8UI, 2, 8, false},    {GL_RG16I, 2, 16, true},     {GL_RG32UI, 2, 32, false},
   {GL_RGB16UI, 3, 16, false}, {GL_RGBA8UI, 4, 8, false},   {GL_RGBA8I, 4, 8, true},
   {GL_RGBA16I, 4, 16, true},  {GL_RGBA32UI, 4, 32, false}, {GL_RGBA32I, 4, 32, true},
};

static GLenum
word_type(const struct format *format)
{
   return format->is_signed ? GL_INT : GL_UNSIGNED_INT;
}

/* Fills texels of four words. Those that the format lacks are as they read. */
static void
randomise(const struct format *format, uint32_t *words, size_t count)
{
   const unsigned spare = 32 - format->bits;

   for (size_t i = 0; i < count; i++) {
      words[i] =
         format->is_signed ? (uint32_t)((int32_t)random_word() >> spare) : random_word() >> spare;
      if (i % 4 >= format->channels)
         words[i] = i % 4 == 3;
   }
}

/* In `source`, each @ becomes the letter of the format's vectors and samplers. */
static void
use_typed_program(const struct format *format, const char *vertex, const char *source)
{
   char typed[1024];

   snprintf(typed, sizeof(typed), SHADER4 "%s", source);
   for (char *mark = typed; (mark = strchr(mark, '@'));)
      *mark = format->is_signed ? 'i' : 'u';
   use_program(vertex, typed);
}

static void
paint(uint32_t image[HEIGHT][WIDTH][4], struct rect r, const uint32_t colour[4], unsigned mask)
{
   for (int i = 0; i < r.width * r.height * 4; i++) {
      if (mask >> i % 4 & 1)
         image[r.y + i / 4 / r.width][r.x + i / 4 % r.width][i % 4] = colour[i % 4];
   }
}

/* One draw of rectangles, each with a depth and an integer colour. */
static void
draw_rects(int count, const struct rect *rects, const float *depths, uint32_t colours[][4])
{
   static const int order[] = {0, 1, 3, 2};
   struct vertex quads[2][4], strip[4];

   for (int r = 0; r < count; r++) {
      rect_strip(strip, rects[r], depths[r], BLACK);
      for (int i = 0; i < 4; i++) {
         quads[r][i] = strip[order[i]];
         memcpy(quads[r][i].value, colours[r], sizeof(colours[r]));
      }
   }

   point_at_vertices(quads[0]);
   glVertexAttribIPointer(1, 4, GL_INT, sizeof(struct vertex), quads[0][0].value);
   glDrawArrays(GL_QUADS, 0, 4 * count);
}

/* Every word of a pixel must meet the same depths, and be counted once. */
static bool
draws_to(const struct format *format)
{
   static const struct rect rects[] = {{4, 4, 40, 30}, {30, 20, 50, 16}, {0, 10, 70, 4}};
   static uint32_t wanted[HEIGHT][WIDTH][4], pixels[HEIGHT][WIDTH][4];
   const GLuint depth = new_image(GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
   const GLuint image = new_texture(GL_TEXTURE_2D, GL_NEAREST);
   uint32_t colours[4][4];
   GLuint query, samples;

   randomise(format, colours[0], sizeof(colours) / 4);
   glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format->name, WIDTH, HEIGHT, 0, GL_RGBA_INTEGER,
                word_type(format), NULL);
   new_framebuffer(image, depth);
   use_typed_program(format,
                     SHADER4 "attribute vec4 position;\n"
                             "attribute ivec4 attribute1;\n"
                             "flat varying ivec4 value;\n"
                             "void main() { gl_Position = position; value = attribute1; }",
                     "flat varying ivec4 value;\n"
                     "varying out @vec4 colour;\n"
                     "void main() { colour = @vec4(value); }");

   CALL(GLCLEARCOLORIUIEXT, glClearColorIuiEXT)
   (colours[3][0], colours[3][1], colours[3][2], colours[3][3]);
   glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
   paint(wanted, WHOLE, colours[3], 0xf);

   glEnable(GL_DEPTH_TEST);
   glGenQueries(1, &query);
   glBeginQuery(GL_SAMPLES_PASSED, query);
   draw_rects(2, rects, (const float[]){0.25f, 0.5f}, colours);
   glEndQuery(GL_SAMPLES_PASSED);
   paint(wanted, rects[1], colours[1], 0xf);
   paint(wanted, rects[0], colours[0], 0xf);

   glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_FALSE);
   draw_rects(1, &rects[2], (const float[]){0.375f}, &colours[2]);
   glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
   paint(wanted, rects[2], colours[2], 0x6);
   paint(wanted, rects[0], colours[0], 0xf);

   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA_INTEGER, word_type(format), pixels);
   glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
   glDeleteQueries(1, &query);
   return !glGetError() && !memcmp(pixels, wanted, sizeof(pixels)) &&
          samples == 40 * 30 + 50 * 16 - 14 * 14;
}

static void
targets(void)
{
   for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
      char name[64];

      snprintf(name, sizeof(name), "integer-target-%ux%u%s", formats[i].channels, formats[i].bits,
               formats[i].is_signed ? "i" : "ui");
      verify(name, draws_to(&formats[i]));
   }
}

/* Every bit of every channel changes this. */
#define DIGEST                                                                                     \
   "vec4 digest(uvec4 t) {\n"                                                                      \
   "   return vec4((t ^ t >> 8 ^ t >> 16 ^ t >> 24) & 255u) / 255.0;\n"                            \
   "}\n"

static uint32_t
digest(const uint32_t texel[4])
{
   uint32_t colour = 0;

   for (unsigned c = 0; c < 4; c++)
      colour |= ((texel[c] ^ texel[c] >> 8 ^ texel[c] >> 16 ^ texel[c] >> 24) & 255) << 8 * c;
   return colour;
}

/*
 * Each format has a column, with a volume whose level 1 is 3x3x2. The lowest rows fetch
 * that level. The others sample level 0, which is 7x6x4, and then its border.
 */
static void
textures(void)
{
   static uint32_t fine[4][6][7][4], coarse[2][3][3][4];

   for (int f = 0; f < (int)ARRAY_SIZE(formats); f++) {
      const struct format *format = &formats[f];
      uint32_t border[4];

      randomise(format, fine[0][0][0], sizeof(fine) / 4);
      randomise(format, coarse[0][0][0], sizeof(coarse) / 4);
      randomise(format, border, 4);

      new_texture(GL_TEXTURE_3D, GL_NEAREST_MIPMAP_NEAREST);
      glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MAX_LEVEL, 1);
      glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
      glTexParameterIuiv(GL_TEXTURE_3D, GL_TEXTURE_BORDER_COLOR, border);
      glTexImage3D(GL_TEXTURE_3D, 0, (GLint)format->name, 7, 6, 4, 0, GL_RGBA_INTEGER,
                   word_type(format), fine);
      glTexImage3D(GL_TEXTURE_3D, 1, (GLint)format->name, 3, 3, 2, 0, GL_RGBA_INTEGER,
                   word_type(format), coarse);

      randomise(format, fine[3][2][3], 3 * 4ul);
      glTexSubImage3D(GL_TEXTURE_3D, 0, 3, 2, 3, 3, 1, 1, GL_RGBA_INTEGER, word_type(format),
                      fine[3][2][3]);

      use_typed_program(format, "attribute vec4 position; void main() { gl_Position = position; }",
                        DIGEST
                        "uniform @sampler3D image;\n"
                        "void main() {\n"
                        "   ivec2 p = ivec2(gl_FragCoord.xy) % ivec2(7, 64);\n"
                        "   ivec3 at = ivec3(p.x, p.y % 7, p.y / 7 % 4);\n"
                        "   vec3 coord = (vec3(at) + 0.5) / vec3(textureSize3D(image, 0));\n"
                        "   at = ivec3(p.x % 3, p.y % 3, p.y / 3 % 2);\n"
                        "   gl_FragColor = digest(uvec4(p.y < 14 ? texelFetch3D(image, at, 1)\n"
                        "                                 : texture3DLod(image, coord, 0.0)));\n"
                        "}");
      draw_rect((struct rect){7 * f, 0, 7, HEIGHT}, 0.5f, BLACK);

      for (int i = 0; i < 7 * HEIGHT; i++) {
         const int x = i % 7, y = i / 7;
         const uint32_t *sampled = y % 7 == 6 ? border : fine[y / 7 % 4][y % 7][x];

         expected[y][7 * f + x].colour = digest(y < 14 ? coarse[y / 3 % 2][y % 3][x % 3] : sampled);
      }
   }
   check("integer-textures", 0);
}

/* The result is undefined, but a fault would lose the whole pass. */
static void
wild_fetches(void)
{
   new_texture(GL_TEXTURE_3D, GL_NEAREST);
   glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA32UI, 4, 4, 4, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, NULL);
   use_program("attribute vec4 position; void main() { gl_Position = position; }",
               SHADER4 "uniform usampler3D image;\n"
                       "void main() {\n"
                       "   ivec2 p = ivec2(gl_FragCoord.xy) - 20;\n"
                       "   uvec4 t = texelFetch3D(image, ivec3(p, p.x * p.y) << (p.x & 31), p.y);\n"
                       "   gl_FragColor = vec4(vec3(t.xyz) * 1e-20 + vec3(0, 1, 0), 1);\n"
                       "}");
   draw_rect(WHOLE, 0.5f, BLACK);
   expect_rect(WHOLE, GREEN);
   check("integer-wild-fetches", 0);
}

/* Red is linear on the screen whatever w is, and green counts quads. */
static void
varyings(void)
{
   struct vertex strip[8];

   for (int i = 0; i < 8; i++) {
      const int x = i / 2 * WIDTH / 3;

      strip[i] = vertex_at((float)x, (float)(i % 2 * HEIGHT), 0.5f, 85 * (i / 2));
      for (int c = 0; c < 4; c++)
         strip[i].position[c] *= (float)(1 + i * 3 % 5);
   }

   use_program(SHADER4 "attribute vec4 position, attribute1;\n"
                       "noperspective varying float red;\n"
                       "void main() { gl_Position = position; red = attribute1.x; }",
               SHADER4 "noperspective varying float red;\n"
                       "void main() { gl_FragColor = vec4(red, gl_PrimitiveID * 0.2, 0, 1); }");
   draw(GL_QUAD_STRIP, strip, 8);

   for_each_pixel (x, y) {
      const int quad = 3 * x / WIDTH;

      expected[y][x].colour = rgba((x + 0.5) / WIDTH, quad * 0.2, 0, 1);
   }
   check("integer-varyings", 1);
}

const struct test_case integer_cases[] = {
   {"integer-targets", targets},
   {"integer-textures", textures},
   {"integer-wild-fetches", wild_fetches},
   {"integer-varyings", varyings},
   {0},
};
