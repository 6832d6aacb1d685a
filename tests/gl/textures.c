/* SPDX-License-Identifier: MIT */
/* Sampling: formats, wrapping, filters, levels, cubes, and textures in a vertex shader. */
#include <math.h>
#include <stdio.h>

#include "harness.h"

#define SAMPLE "gl_FragColor = texture2D(image, value.xy);"

static void
upload(GLenum target, int level, int width, int height, const uint32_t *texels)
{
   glTexImage2D(target, level, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static void
upload_plain(GLenum target, int level, int size, uint32_t colour)
{
   static uint32_t texels[32 * 32];

   for (int i = 0; i < size * size; i++)
      texels[i] = colour;

   upload(target, level, size, size, texels);
}

static void
randomise(uint32_t *words, size_t count)
{
   for (size_t i = 0; i < count; i++)
      words[i] = random_word();
}

static uint32_t
decode(GLenum format, GLenum type, const uint8_t *bytes, size_t i)
{
   const unsigned pair = bytes[2 * i] | bytes[2 * i + 1] << 8;

   if (type == GL_UNSIGNED_SHORT_5_6_5)
      return rgba((pair >> 11) / 31.0, (pair >> 5 & 63) / 63.0, (pair & 31) / 31.0, 1);
   if (type == GL_UNSIGNED_SHORT_4_4_4_4)
      return 0x11 * (pair >> 12 | (pair & 0xf00) | (pair & 0xf0) << 12 | (pair & 0xf) << 24);

   switch (format) {
   case GL_ALPHA:
      return (uint32_t)bytes[i] << 24;
   case GL_LUMINANCE:
      return BLACK | bytes[i] * 0x10101;
   case GL_LUMINANCE_ALPHA:
      return (pair >> 8) << 24 | (pair & 0xff) * 0x10101;
   case GL_RGB:
      return BLACK | bytes[3 * i] | bytes[3 * i + 1] << 8 | bytes[3 * i + 2] << 16;
   default:
      return ((const uint32_t *)bytes)[i];
   }
}

static void
formats(void)
{
   static const GLenum kinds[][2] = {
      {GL_RGBA, GL_UNSIGNED_BYTE},          {GL_RGB, GL_UNSIGNED_BYTE},
      {GL_ALPHA, GL_UNSIGNED_BYTE},         {GL_LUMINANCE, GL_UNSIGNED_BYTE},
      {GL_RGB, GL_UNSIGNED_SHORT_5_6_5},    {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
      {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
   };
   uint32_t data[11 * 37];

   use_fragment(SAMPLE);

   for (int k = 0; k < (int)ARRAY_SIZE(kinds); k++) {
      randomise(data, ARRAY_SIZE(data));
      new_texture(GL_TEXTURE_2D, GL_NEAREST);
      glTexImage2D(GL_TEXTURE_2D, 0, (GLint)kinds[k][0], 11, 37, 0, kinds[k][0], kinds[k][1], data);
      draw_mapped_rect((struct rect){12 * k, 2, 11, 37}, 0, 0, 1, 1);

      for (int i = 0; i < 11 * 37; i++) {
         expected[2 + i / 11][12 * k + i % 11].colour =
            decode(kinds[k][0], kinds[k][1], (const uint8_t *)data, i);
      }
   }
   check("texture-formats", 1);
}

static int
wrap(GLenum mode, int i, int size)
{
   const int phase = (i % (2 * size) + 2 * size) % (2 * size);

   if (mode == GL_CLAMP_TO_EDGE)
      return i < 0 ? 0 : i < size ? i : size - 1;

   return phase < size ? phase : mode == GL_REPEAT ? phase - size : 2 * size - 1 - phase;
}

/* Four pixels to a texel, so that each weight is a multiple of an eighth. */
static void
bilinear(void)
{
   static const struct {
      const char *name;
      GLenum s, t;
   } modes[] = {
      {"texture-repeat-clamp", GL_REPEAT, GL_CLAMP_TO_EDGE},
      {"texture-mirror-repeat", GL_MIRRORED_REPEAT, GL_REPEAT},
      {"texture-clamp-mirror", GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT},
   };
   uint32_t texels[3][7];

   randomise(texels[0], sizeof(texels) / 4);
   use_fragment(SAMPLE);
   new_texture(GL_TEXTURE_2D, GL_LINEAR);
   upload(GL_TEXTURE_2D, 0, 7, 3, texels[0]);

   for (size_t m = 0; m < ARRAY_SIZE(modes); m++) {
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)modes[m].s);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)modes[m].t);
      draw_mapped_rect(WHOLE, -1, -1, WIDTH / 28.0f - 1, HEIGHT / 12.0f - 1);

      for_each_pixel (x, y) {
         const double u = (x + 0.5) / 4 - 7.5, v = (y + 0.5) / 4 - 3.5;
         double sum[4] = {0};

         for (int i = 0; i < 4 * 4; i++) {
            const int s = (int)floor(u) + (i & 1), t = (int)floor(v) + (i >> 1 & 1);
            const uint32_t texel = texels[wrap(modes[m].t, t, 3)][wrap(modes[m].s, s, 7)];

            sum[i / 4] += (1 - fabs(u - s)) * (1 - fabs(v - t)) * channel(texel, i / 4);
         }
         expected[y][x].colour = rgba(sum[0], sum[1], sum[2], sum[3]);
      }
      check(modes[m].name, 2);
   }
}

static const uint32_t level_colours[] = {RED, GREEN, BLUE, YELLOW, WHITE, 0x80808080};

static void
new_coloured_levels(void)
{
   new_texture(GL_TEXTURE_2D, GL_NEAREST_MIPMAP_NEAREST);
   for (int level = 0; level < 6; level++)
      upload_plain(GL_TEXTURE_2D, level, 32 >> level, level_colours[level]);
}

static void
levels(void)
{
   const GLuint program = use_fragment("gl_FragColor = texture2D(image, value.xy, u.x);");

   new_coloured_levels();

   for (int level = 0; level < 7; level++) {
      const struct rect rect = {2 + 10 * level, 2, 8, 8};
      const float extent = (float)(1 << level) / 4;

      draw_mapped_rect(rect, 0, 0, extent, extent);
      expect_rect(rect, level_colours[level < 6 ? level : 5]);
   }

   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
   glUniform4f(glGetUniformLocation(program, "u"), 0.25f, 0, 0, 0);
   draw_mapped_rect((struct rect){2, 20, 8, 8}, 0, 0, 0.5f, 0.5f);
   expect_rect((struct rect){2, 20, 8, 8}, rgba(0, 0.75, 0.25, 1));
   check("texture-levels", 3);
}

/* Every other column samples, but the level depends on the columns between them too. */
static void
levels_in_branch(void)
{
   static const char *const greens[] = {
      "texture2D(image, vec2(value.x, 0.5))",
      "texture2D(image, vec2(u.y, value.y))",
      "texture2D(image, vec2(value.x, u.y * u.z + sqrt(u.y)))",
      "texture2D(image, -value.xy)",
      "texture2D(image, abs(value.xy))",
      "texture2D(image, value.xy) + vec4(abs(dFdx(u.y)), 0, abs(dFdy(u.z)), 0)",
   };

   new_coloured_levels();

   for (int i = 0; i < (int)ARRAY_SIZE(greens); i++) {
      char body[256];

      snprintf(body, sizeof(body),
               "gl_FragColor = vec4(0, 0, 0, 1);"
               "if (floor(mod(gl_FragCoord.x, 2.0)) == u.x) gl_FragColor = %s;",
               greens[i]);

      const GLuint program = use_fragment(body);

      for (int odd = 0; odd < 2; odd++) {
         const struct rect rect = {2 + 10 * i, 2 + 10 * odd, 8, 8};

         glUniform4f(glGetUniformLocation(program, "u"), (float)odd, 0.3f + (float)odd, 0.7f, 0);
         draw_mapped_rect(rect, 0.25f, 0.25f, 0.75f, 0.75f);
         for (int x = odd; x < rect.width; x += 2)
            expect_rect((struct rect){rect.x + x, rect.y, 1, rect.height}, GREEN);
      }
   }
   check("texture-levels-in-branch", 0);
}

static void
generated_levels(void)
{
   static uint32_t texels[32][32];

   randomise(texels[0], sizeof(texels) / 4);
   use_fragment(SAMPLE);
   new_texture(GL_TEXTURE_2D, GL_NEAREST_MIPMAP_NEAREST);
   upload(GL_TEXTURE_2D, 0, 32, 32, texels[0]);
   glGenerateMipmap(GL_TEXTURE_2D);

   for (int level = 1, x = 0; level < 6; x += 40 >> level++) {
      const int size = 32 >> level, span = 1 << level;

      draw_mapped_rect((struct rect){x, 0, size, size}, 0, 0, 1, 1);

      for (int i = 0; i < size * size; i++) {
         double sum[4] = {0};

         for (int j = 0; j < 4 * span * span; j++) {
            const uint32_t texel =
               texels[i / size * span + j / 4 / span][i % size * span + j / 4 % span];
            sum[j % 4] += channel(texel, j % 4) / (double)(span * span);
         }
         expected[i / size][x + i % size].colour = rgba(sum[0], sum[1], sum[2], sum[3]);
      }
   }
   check("texture-generated-levels", 2);
}

/* Each face has a marked corner, where both of its coordinates are least. */
static void
cube(void)
{
   static const float corners[6][3] = {{2, 1, 1},   {-2, 1, -1}, {-1, 2, -1},
                                       {-1, -2, 1}, {-1, 1, 2},  {1, 1, -2}};
   const GLuint program = use_fragment("gl_FragColor = textureCube(cube, u.xyz);");
   uint32_t texels[6][4];

   randomise(texels[0], sizeof(texels) / 4);
   new_texture(GL_TEXTURE_CUBE_MAP, GL_NEAREST);
   for (int face = 0; face < 6; face++)
      upload(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 2, 2, texels[face]);

   for (int face = 0; face < 6; face++) {
      const struct rect rect = {2 + 12 * face, 2, 10, 10};

      glUniform4f(glGetUniformLocation(program, "u"), corners[face][0], corners[face][1],
                  corners[face][2], 0);
      draw_rect(rect, 0.5f, WHITE);
      expect_rect(rect, texels[face][0]);
   }
   check("texture-cube", 0);
}

static void
in_vertex_shader(void)
{
   const uint32_t texels[] = {RED, GREEN}, half = 0xff808080;
   const GLuint program = use_program(
      "attribute vec4 position, attribute1;\n"
      "uniform sampler2D first;\n"
      "varying vec4 value;\n"
      "void main() { gl_Position = position; value = texture2D(first, attribute1.xy); }",
      "precision highp float;\n"
      "uniform sampler2D second;\n"
      "varying vec4 value;\n"
      "void main() { gl_FragColor = value * texture2D(second, value.xy); }");

   new_texture(GL_TEXTURE_2D, GL_NEAREST);
   upload(GL_TEXTURE_2D, 0, 2, 1, texels);
   glActiveTexture(GL_TEXTURE3);
   new_texture(GL_TEXTURE_2D, GL_NEAREST);
   upload(GL_TEXTURE_2D, 0, 1, 1, &half);
   glUniform1i(glGetUniformLocation(program, "second"), 3);

   draw_mapped_rect(WHOLE, 0.25f, 0, 0.75f, 0);
   for_each_pixel (x, y) {
      const double along = (x + 0.5) / WIDTH;
      expected[y][x].colour = rgba((1 - along) * channel(half, 0), along * channel(half, 0), 0, 1);
   }
   check("texture-in-vertex-shader", 1);
}

/* A queued draw keeps the texels that it was made with. */
static void
updates(void)
{
   uint32_t texels[9][13], patch[3][6];

   randomise(texels[0], sizeof(texels) / 4);
   use_fragment(SAMPLE);
   new_texture(GL_TEXTURE_2D, GL_NEAREST);
   upload(GL_TEXTURE_2D, 0, 13, 9, texels[0]);

   for (int step = 0; step < 6; step++) {
      draw_mapped_rect((struct rect){14 * step, 28, 13, 9}, 0, 0, 1, 1);
      for (int i = 0; i < 13 * 9; i++)
         expected[28 + i / 13][14 * step + i % 13].colour = texels[i / 13][i % 13];

      if (step == 3) {
         randomise(texels[0], sizeof(texels) / 4);
         upload(GL_TEXTURE_2D, 0, 13, 9, texels[0]);
         continue;
      }

      randomise(patch[0], sizeof(patch) / 4);
      glTexSubImage2D(GL_TEXTURE_2D, 0, step + 1, step, 6, 3, GL_RGBA, GL_UNSIGNED_BYTE, patch);
      for (int i = 0; i < 6 * 3; i++)
         texels[step + i / 6][step + 1 + i % 6] = patch[i / 6][i % 6];
   }
   check("texture-updates", 0);
}

/* No image, a missing level, levels that disagree and a missing face each sample as black. */
static void
incomplete(void)
{
   const uint32_t texels[] = {RED, RED, RED, RED};

   clear_to(WHITE);
   expect_rect(WHOLE, WHITE);

   for (int i = 0; i < 4; i++) {
      const struct rect rect = {2 + 12 * i, 2, 10, 10};

      use_fragment(i < 3 ? SAMPLE : "gl_FragColor = textureCube(cube, vec3(1.0, value.xy));");
      new_texture(i < 3 ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP,
                  i == 1 || i == 2 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
      if (i > 0)
         upload(i < 3 ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, 2, 2, texels);
      if (i == 2)
         upload(GL_TEXTURE_2D, 1, 2, 2, texels);

      draw_mapped_rect(rect, 0, 0, 1, 1);
      expect_rect(rect, BLACK);
   }
   check("texture-incomplete", 0);
}

const struct test_case texture_cases[] = {
   {"texture-formats", formats},
   {"texture-bilinear", bilinear},
   {"texture-levels", levels},
   {"texture-levels-in-branch", levels_in_branch},
   {"texture-generated-levels", generated_levels},
   {"texture-cube", cube},
   {"texture-in-vertex-shader", in_vertex_shader},
   {"texture-updates", updates},
   {"texture-incomplete", incomplete},
   {0},
};
