/* SPDX-License-Identifier: MIT */
/* Sampling that takes shader code, with seeded state, against the specification's own formulae. */
#include <math.h>
#include <stdio.h>

#include "desktop.h"

#define CELL   14
#define LEVELS 3

/* Of level 0. */
static const int sizes[3] = {8, 6, 4};

struct texture {
   int axes, offset[3];
   bool shadow;
   GLenum wraps[3], min_filter, mag_filter, func;
   float border[4];
   uint32_t texels[LEVELS][8 * 6 * 4];
};

static int
level_size(const struct texture *t, int level, int axis)
{
   return axis < t->axes && sizes[axis] >> level ? sizes[axis] >> level : 1;
}

/* Returns -1 for the border. */
static int
wrap_texel(GLenum wrap, int i, int size, bool linear)
{
   const int phase = (i % (2 * size) + 2 * size) % (2 * size);

   if (wrap == GL_REPEAT)
      return phase % size;
   if (wrap == GL_MIRRORED_REPEAT)
      return phase < size ? phase : 2 * size - 1 - phase;
   if (i >= 0 && i < size)
      return i;
   if (wrap == GL_CLAMP_TO_BORDER || (wrap == GL_CLAMP && linear))
      return -1;
   return i < 0 ? 0 : size - 1;
}

/* The reference depth is a half. */
static double
texel_value(const struct texture *t, int level, const int at[3], unsigned c)
{
   const bool border = at[0] < 0 || at[1] < 0 || at[2] < 0;
   const int index = (at[2] * level_size(t, level, 1) + at[1]) * level_size(t, level, 0) + at[0];

   if (!t->shadow)
      return border ? t->border[c] : channel(t->texels[level][index], c);

   const double depth = border ? t->border[0] : t->texels[level][index] / 0x1p32;

   return c == 3 || (t->func == GL_LEQUAL ? 0.5 <= depth : 0.5 >= depth);
}

static double
filter_level(const struct texture *t, int level, const double coord[3], bool linear, unsigned c)
{
   double sum = 0;

   for (int corner = 0; corner < (linear ? 1 << t->axes : 1); corner++) {
      double weight = 1;
      int at[3] = {0};

      for (int axis = 0; axis < t->axes; axis++) {
         const int size = level_size(t, level, axis), next = corner >> axis & 1;
         const double s = coord[axis] * size + t->offset[axis];
         const double u =
            (t->wraps[axis] == GL_CLAMP ? fmin(fmax(s, 0), size) : s) - (linear ? 0.5 : 0);

         at[axis] = wrap_texel(t->wraps[axis], (int)floor(u) + next, size, linear);
         if (linear)
            weight *= next ? u - floor(u) : 1 - (u - floor(u));
      }
      sum += weight * texel_value(t, level, at, c);
   }
   return sum;
}

static double
filter(const struct texture *t, const double coord[3], double lod, unsigned c)
{
   const bool late = t->mag_filter == GL_LINEAR && (t->min_filter == GL_NEAREST_MIPMAP_NEAREST ||
                                                    t->min_filter == GL_NEAREST_MIPMAP_LINEAR);
   const GLenum mode = lod > (late ? 0.5 : 0) ? t->min_filter : t->mag_filter;
   const bool linear =
      mode == GL_LINEAR || mode == GL_LINEAR_MIPMAP_NEAREST || mode == GL_LINEAR_MIPMAP_LINEAR;

   if (mode == GL_NEAREST || mode == GL_LINEAR)
      return filter_level(t, 0, coord, linear, c);
   if (mode == GL_NEAREST_MIPMAP_NEAREST || mode == GL_LINEAR_MIPMAP_NEAREST)
      return filter_level(t, (int)lround(lod), coord, linear, c);

   const double fine = filter_level(t, (int)lod, coord, linear, c);

   return fine + (filter_level(t, (int)lod + 1, coord, linear, c) - fine) * (lod - floor(lod));
}

static void
randomise(struct texture *t, int index)
{
   static const GLenum wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP,
                                  GL_CLAMP_TO_BORDER};
   static const GLenum filters[] = {
      GL_NEAREST,
      GL_LINEAR,
      GL_NEAREST_MIPMAP_NEAREST,
      GL_LINEAR_MIPMAP_NEAREST,
      GL_NEAREST_MIPMAP_LINEAR,
      GL_LINEAR_MIPMAP_LINEAR,
   };

   t->min_filter = filters[index % ARRAY_SIZE(filters)];
   t->mag_filter = filters[random_word() % 2];
   t->func = random_word() % 2 ? GL_LEQUAL : GL_GEQUAL;

   for (int axis = 0; axis < 3; axis++)
      t->wraps[axis] = wraps[random_word() % ARRAY_SIZE(wraps)];
   if (t->axes < 3 && !t->shadow)
      t->wraps[random_word() % t->axes] = index % 2 ? GL_CLAMP : GL_CLAMP_TO_BORDER;

   for (unsigned c = 0; c < 4; c++)
      t->border[c] = channel(random_word(), 0);
   for (int level = 0; level < LEVELS; level++) {
      for (size_t i = 0; i < ARRAY_SIZE(t->texels[0]); i++)
         t->texels[level][i] = random_word();
   }
}

static void
upload(const struct texture *t)
{
   static const GLenum targets[] = {0, GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D};
   const GLenum target = targets[t->axes], format = t->shadow ? GL_DEPTH_COMPONENT : GL_RGBA;
   const GLenum type = t->shadow ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE;

   new_texture(target, t->min_filter);
   glTexParameteri(target, GL_TEXTURE_MAG_FILTER, (GLint)t->mag_filter);
   glTexParameteri(target, GL_TEXTURE_WRAP_S, (GLint)t->wraps[0]);
   glTexParameteri(target, GL_TEXTURE_WRAP_T, (GLint)t->wraps[1]);
   glTexParameteri(target, GL_TEXTURE_WRAP_R, (GLint)t->wraps[2]);
   glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, LEVELS - 1);
   glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, t->shadow ? GL_COMPARE_R_TO_TEXTURE : GL_NONE);
   glTexParameteri(target, GL_TEXTURE_COMPARE_FUNC, (GLint)t->func);
   glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, t->border);

   for (int level = 0; level < LEVELS; level++) {
      const int w = level_size(t, level, 0), h = level_size(t, level, 1);

      if (t->axes == 1)
         glTexImage1D(target, level, (GLint)format, w, 0, format, type, t->texels[level]);
      else if (t->axes == 2)
         glTexImage2D(target, level, (GLint)format, w, h, 0, format, type, t->texels[level]);
      else
         glTexImage3D(target, level, (GLint)format, w, h, level_size(t, level, 2), 0, format, type,
                      t->texels[level]);
   }
}

/*
 * A pixel is `step` texels of level 0 along s, and less along t and r. No
 * sample falls on the side of a texel, and each cell runs off both ends.
 */
static void
draw_cell(const struct texture *t, int left, int bottom, double step)
{
   const double start = 0.5 - step * CELL / 16 + 1.0 / 1024;

   glUniform4f(0, (float)left, (float)bottom, (float)step / 8, (float)start);
   draw_rect((struct rect){left, bottom, CELL, CELL}, 0.5f, BLACK);

   for (int y = 0; y < CELL; y++) {
      for (int x = 0; x < CELL; x++) {
         const double s = start + (x + 0.5) * step / 8, rising = start + (y + 0.5) * step / 8;
         const double coord[] = {s, rising, 1 - rising};
         double value[4];

         for (unsigned c = 0; c < 4; c++)
            value[c] = filter(t, coord, log2(step), c);
         expected[bottom + y][left + x].colour = rgba(value[0], value[1], value[2], value[3]);
      }
   }
}

static void
sample_cells(const char *name, struct texture t, const char *sampler, const char *call)
{
   static const double steps[] = {0.75, 1.25, 3};
   char source[512];

   snprintf(source, sizeof(source),
            "#version 120\n"
            "#extension GL_EXT_gpu_shader4 : require\n"
            "uniform vec4 cell;\n"
            "uniform %s image;\n"
            "void main() {\n"
            "   vec2 p = (gl_FragCoord.xy - cell.xy) * cell.z + cell.w;\n"
            "   gl_FragColor = %s;\n"
            "}\n",
            sampler, call);
   use_program("attribute vec4 position; void main() { gl_Position = position; }", source);

   for (int column = 0; column < WIDTH / CELL; column++) {
      randomise(&t, column);
      upload(&t);
      for (int row = 0; row < HEIGHT / CELL; row++)
         draw_cell(&t, column * CELL, row * CELL, steps[row]);
   }
   check(name, 2);
}

static void
border_1d(void)
{
   sample_cells("filter-border-1d", (struct texture){.axes = 1}, "sampler1D",
                "texture1D(image, p.x)");
}

static void
border_2d(void)
{
   sample_cells("filter-border-2d", (struct texture){.axes = 2}, "sampler2D",
                "texture2D(image, p)");
}

static void
volume(void)
{
   sample_cells("filter-3d", (struct texture){.axes = 3}, "sampler3D",
                "texture3D(image, vec3(p, 1.0 - p.y))");
}

static void
shadow(void)
{
   sample_cells("filter-shadow", (struct texture){.axes = 2, .shadow = true}, "sampler2DShadow",
                "shadow2D(image, vec3(p, 0.5))");
}

static void
offsets(void)
{
   sample_cells("filter-offset-2d", (struct texture){.axes = 2, .offset = {2, -1}}, "sampler2D",
                "texture2DOffset(image, p, ivec2(2, -1))");
   sample_cells("filter-offset-3d", (struct texture){.axes = 3, .offset = {-8, 1, 7}}, "sampler3D",
                "texture3DOffset(image, vec3(p, 1.0 - p.y), ivec3(-8, 1, 7))");
}

/* A fetch turns the unit's filter off, and samples of the same texture must not change. */
static void
beside_fetch(void)
{
   sample_cells("filter-beside-fetch", (struct texture){.axes = 2}, "sampler2D",
                "texture2D(image, p) + texelFetch2D(image, ivec2(0), 0) * 1e-6");
}

/* Level 0 is a black and a white texel, and level 1 is red. Each column has its own level of detail. */
static void
vertex_lod(void)
{
   static const uint32_t colours[] = {0xff404040, 0xff404040, 0xff404040, 0xff0000bf};

   new_texture(GL_TEXTURE_2D, GL_NEAREST_MIPMAP_LINEAR);
   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                (const uint32_t[]){BLACK, WHITE});
   glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                (const uint32_t[]){RED});
   use_program("attribute vec4 position, attribute1;\n"
               "uniform sampler2D image;\n"
               "void main() {\n"
               "   gl_Position = position;\n"
               "   gl_FrontColor = texture2DLod(image, vec2(0.375), attribute1.x);\n"
               "}\n",
               "void main() { gl_FragColor = gl_Color; }");

   for (int i = 0; i < 4; i++) {
      const struct rect rect = {20 * i, 0, 20, 8};

      draw_mapped_rect(rect, (float)i / 4, 0, (float)i / 4, 0);
      expect_rect(rect, colours[i]);
   }
   check("filter-vertex-lod", 1);
}

static double
to_linear(double value)
{
   return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void
srgb(void)
{
   static uint32_t texels[HEIGHT][WIDTH];

   for_each_pixel (x, y) {
      const uint32_t texel = texels[y][x] = random_word();

      expected[y][x].colour = rgba(to_linear(channel(texel, 0)), to_linear(channel(texel, 1)),
                                   to_linear(channel(texel, 2)), channel(texel, 3));
   }

   new_texture(GL_TEXTURE_2D, GL_NEAREST);
   glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                texels);
   use_fragment("gl_FragColor = texture2D(image, value.xy);");
   draw_mapped_rect(WHOLE, 0, 0, 1, 1);
   check("filter-srgb", 1);
}

/* Level 1 of a volume in each size of texel. Each of its texels is the mean of eight. */
static void
mipmaps(void)
{
   static const struct {
      GLenum format;
      int size, colour, alpha; /* bytes: -1 for none */
   } kinds[] = {{GL_ALPHA, 1, -1, 0}, {GL_LUMINANCE, 1, 0, -1}, {GL_LUMINANCE_ALPHA, 2, 0, 1}};
   uint8_t texels[2][20][44][2];

   use_program(
      "attribute vec4 position; void main() { gl_Position = position; }",
      "uniform sampler3D image;\n"
      "void main() { gl_FragColor = texture3D(image, gl_FragCoord.xyz / vec3(22, 10, 1)); }");

   for (int k = 0; k < (int)ARRAY_SIZE(kinds); k++) {
      uint8_t *bytes = (uint8_t *)texels;

      for (size_t i = 0; i < sizeof(texels); i++)
         bytes[i] = random_word();

      new_texture(GL_TEXTURE_3D, GL_NEAREST_MIPMAP_NEAREST);
      glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_S, GL_REPEAT);
      glTexImage3D(GL_TEXTURE_3D, 0, (GLint)kinds[k].format, 44, 20, 2, 0, kinds[k].format,
                   GL_UNSIGNED_BYTE, texels);
      glGenerateMipmap(GL_TEXTURE_3D);
      draw_rect((struct rect){22 * k, 0, 22, 10}, 0.5f, BLACK);

      for (int i = 0; i < 22 * 10; i++) {
         double mean[2] = {0};

         for (int corner = 0; corner < 8; corner++) {
            const int x = i % 22 * 2 + corner % 2, y = i / 22 * 2 + corner / 2 % 2;
            const int texel = (corner / 4 * 20 + y) * 44 + x;

            for (int byte = 0; byte < kinds[k].size; byte++)
               mean[byte] += bytes[texel * kinds[k].size + byte] / (8 * 255.0);
         }

         const double grey = kinds[k].colour < 0 ? 0 : mean[kinds[k].colour];

         expected[i / 22][22 * k + i % 22].colour =
            rgba(grey, grey, grey, kinds[k].alpha < 0 ? 1 : mean[kinds[k].alpha]);
      }
   }
   check("filter-mipmaps", 1);
}

const struct test_case filter_cases[] = {
   {"filter-border-1d", border_1d},
   {"filter-border-2d", border_2d},
   {"filter-3d", volume},
   {"filter-shadow", shadow},
   {"filter-offset", offsets},
   {"filter-beside-fetch", beside_fetch},
   {"filter-vertex-lod", vertex_lod},
   {"filter-srgb", srgb},
   {"filter-mipmaps", mipmaps},
   {0},
};
