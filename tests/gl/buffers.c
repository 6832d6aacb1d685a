/* SPDX-License-Identifier: MIT */
/* Vertex formats, and buffers that change while draws that read them are queued. */
#include <string.h>
#include <sys/mman.h>

#include "harness.h"

static void
formats(void)
{
   /* Each holds (1, 0.2, 0), as nearly as it can, before its scale is applied. */
   static const struct {
      GLenum type;
      bool normalised;
      size_t size;
      uint32_t words[3];
      float scale;
   } kinds[] = {
      {GL_UNSIGNED_BYTE, true, 1, {255, 51}, 1},
      {GL_UNSIGNED_BYTE, false, 1, {200, 40}, 1.0f / 200},
      {GL_BYTE, true, 1, {-127, -25}, -1},
      {GL_BYTE, false, 1, {-100, -20}, -0.01f},
      {GL_UNSIGNED_SHORT, true, 2, {65535, 13107}, 1},
      {GL_UNSIGNED_SHORT, false, 2, {50000, 10000}, 1.0f / 50000},
      {GL_SHORT, true, 2, {-32767, -6553}, -1},
      {GL_SHORT, false, 2, {-30000, -6000}, -1.0f / 30000},
      {GL_FIXED, false, 4, {-5 * 65536, -65536}, -0.2f},
      {GL_FLOAT, false, 4, {0x40a00000, 0x3f800000}, 0.2f},
      {GL_HALF_FLOAT_OES, false, 2, {0xc500, 0xbc00}, -0.2f},
   };
   const GLuint program = use_fragment("gl_FragColor = vec4(value.xyz * u.x, value.w);");

   for (int k = 0; k < (int)ARRAY_SIZE(kinds); k++) {
      for (int offset = 0; offset < 2; offset++) {
         const struct rect rect = {2 + 7 * k, 2 + 20 * offset, 6, 18};
         const size_t size = kinds[k].size, stride = offset ? 13 : 16;
         struct vertex strip[4];
         uint8_t bytes[4 * 16];

         memset(bytes, 0xee, sizeof(bytes));
         for (size_t i = 0; i < 12; i++)
            memcpy(bytes + offset + i / 3 * stride + i % 3 * size, &kinds[k].words[i % 3], size);

         rect_strip(strip, rect, 0.5f, 0);
         glBindBuffer(GL_ARRAY_BUFFER, 0);
         point_at_vertices(strip);
         new_buffer(GL_ARRAY_BUFFER, bytes, offset + 3 * stride + 3 * size);
         glVertexAttribPointer(1, 3, kinds[k].type, kinds[k].normalised, (GLsizei)stride,
                               (const void *)(uintptr_t)offset);
         glUniform4f(glGetUniformLocation(program, "u"), kinds[k].scale, 0, 0, 0);
         glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
         expect_rect(rect, rgba(1, 0.2, 0, 1));
      }
   }
   check("buffer-formats", 1);
}

static void
constant_attribute(void)
{
   glDisableVertexAttribArray(1);

   for (int i = 0; i < 3; i++) {
      const struct rect rect = {5 + 25 * i, 5, 20, 30};

      glVertexAttrib3f(1, i == 0, i == 1, i == 2);
      draw_rect(rect, 0.5f, WHITE);
      expect_rect(rect, BLACK | 0xffu << (8 * i));
   }
   check("buffer-constant-attribute", 0);
}

static void
replace_all(size_t size, const struct vertex *strip)
{
   glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_DRAW);
   glBufferSubData(GL_ARRAY_BUFFER, 0, 4 * sizeof(*strip), strip);
}

static void
replace_part(size_t size, const struct vertex *strip)
{
   (void)size;
   glBufferSubData(GL_ARRAY_BUFFER, 0, 4 * sizeof(*strip), strip);
}

static void
write_mapped(size_t size, const struct vertex *strip)
{
   (void)size;
   memcpy(CALL(GLMAPBUFFEROES, glMapBufferOES)(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES), strip,
          4 * sizeof(*strip));
   CALL(GLUNMAPBUFFEROES, glUnmapBufferOES)(GL_ARRAY_BUFFER);
}

/* A small buffer is copied to be changed, and a large one waited for. */
static void
updates(void)
{
   static void (*const methods[])(size_t, const struct vertex *) = {replace_part, write_mapped,
                                                                    replace_all};
   static const size_t sizes[] = {4096, 3 << 20};

   for (int s = 0; s < 2; s++) {
      const struct rect kept = {70, 2 + 20 * s, 10, 18};
      struct vertex strip[4];

      new_buffer(GL_ARRAY_BUFFER, NULL, sizes[s]);
      point_at_vertices(NULL);
      rect_strip(strip, kept, 0.5f, WHITE);
      glBufferSubData(GL_ARRAY_BUFFER, sizeof(strip), sizeof(strip), strip);

      for (int i = 0; i < 6; i++) {
         const struct rect rect = {2 + 11 * i, 2 + 20 * s, 10, 18};
         const uint32_t colour = random_word();

         /* The part that the updates leave alone must have moved with them. */
         if (i == 4)
            glDrawArrays(GL_TRIANGLE_STRIP, 4, 4);

         rect_strip(strip, rect, 0.5f, colour);
         methods[i / 2](sizes[s], strip);
         glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
         expect_rect(rect, colour);
      }
      expect_rect(kept, WHITE);
   }
   check("buffer-updates", 0);
}

/* What is drawn from beyond a buffer is undefined, but the rest of the pass must not be lost. */
static void
out_of_range(void)
{
   const struct rect rect = {10, 10, 60, 25};
   const uint32_t indices[] = {0, 1, 2, 1 << 20, 1 << 24, 1 << 26};
   struct vertex strip[4];

   draw_rect(rect, 0.5f, GREEN);
   glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);

   rect_strip(strip, rect, 0.5f, RED);
   new_buffer(GL_ARRAY_BUFFER, strip, sizeof(strip));
   new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof(indices));
   point_at_vertices(NULL);
   glDrawArrays(GL_TRIANGLES, 0, 3000);
   glDrawArrays(GL_TRIANGLES, 30000, 3);
   glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, NULL);
   glDrawElements(GL_TRIANGLES, 3000, GL_UNSIGNED_INT, NULL);

   expect_rect(rect, GREEN);
   check("buffer-out-of-range", 0);
}

/* Makes a buffer and deletes it. Returns where it was mapped. */
static void *
map_and_delete(GLsizeiptr size)
{
   GLuint buffer;

   glGenBuffers(1, &buffer);
   glBindBuffer(GL_ARRAY_BUFFER, buffer);
   glBufferData(GL_ARRAY_BUFFER, size, NULL, GL_STATIC_DRAW);

   void *map = CALL(GLMAPBUFFEROES, glMapBufferOES)(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES);

   CALL(GLUNMAPBUFFEROES, glUnmapBufferOES)(GL_ARRAY_BUFFER);
   glDeleteBuffers(1, &buffer);
   return map;
}

static bool
is_mapped(void *page)
{
   return msync(page, 1, MS_ASYNC) == 0;
}

/* The driver's cache, of 32 MiB, keeps its buffers mapped. */
static void
larger_than_cache(void)
{
   void *small = map_and_delete(1 << 20), *large = map_and_delete(33 << 20);

   verify("buffer-larger-than-cache", is_mapped(small) && large && !is_mapped(large));
}

const struct test_case buffer_cases[] = {
   {"buffer-formats", formats},
   {"buffer-constant-attribute", constant_attribute},
   {"buffer-updates", updates},
   {"buffer-out-of-range", out_of_range},
   {"buffer-larger-than-cache", larger_than_cache},
   {0},
};
