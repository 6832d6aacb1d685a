// SPDX-License-Identifier: MIT
/*
 * Updates of buffers and textures that draws still use. Each draw must see its own
 * contents, and the driver must not report that it waited.
 */
#include <string.h>

#include "harness.h"

#define CELL 8

static unsigned waits;

static void
note_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
             const GLchar *text, const void *data)
{
   (void)source, (void)id, (void)severity, (void)length, (void)data;
   waits += type == GL_DEBUG_TYPE_PERFORMANCE_KHR && strstr(text, "waiting");
}

static void
count_waits(void)
{
   waits = 0;
   CALL(GLDEBUGMESSAGECALLBACKKHR, glDebugMessageCallbackKHR)(note_message, NULL);
   glEnable(GL_DEBUG_OUTPUT_KHR);
}

static void
check_waits(const char *name, bool wanted)
{
   glDisable(GL_DEBUG_OUTPUT_KHR);
   verify(name, (waits > 0) == wanted);
}

static struct rect
cell(int column, int row)
{
   return (struct rect){CELL * column, CELL * row, CELL, CELL};
}

/* The small one is copied by the CPU. The large one is not, so the GPU writes it. */
static void
update_texture(int row, int size, GLenum format, GLenum type)
{
   const int x = size - 7, y = size / 2 + 1;

   new_texture(GL_TEXTURE_2D, GL_NEAREST);
   glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, size, size, 0, format, type, NULL);

   for (int i = 0; i < 4; i++) {
      const uint32_t colour = i % 2 ? GREEN : BLUE;
      const uint32_t texel = type != GL_UNSIGNED_BYTE ? (i % 2 ? 0x07e0 : 0x001f) : colour;

      /* The second texel is written once, and must outlast the first one's updates. */
      if (i == 0)
         glTexSubImage2D(GL_TEXTURE_2D, 0, x + 1, y, 1, 1, format, type, &texel);
      glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, 1, 1, format, type, &texel);

      for (int j = 0; j < 2; j++) {
         const float s = ((float)(x + j) + 0.5f) / (float)size, t = ((float)y + 0.5f) / (float)size;

         draw_mapped_rect(cell(2 * i + j, row), s, t, s, t);
         expect_rect(cell(2 * i + j, row), j ? BLUE : colour);
      }
      if (i == 1)
         glFlush();
   }
}

static void
textures(void)
{
   use_fragment("gl_FragColor = texture2D(image, value.xy);");
   count_waits();
   update_texture(0, 16, GL_RGBA, GL_UNSIGNED_BYTE);
   update_texture(1, 200, GL_RGB, GL_UNSIGNED_BYTE);
   update_texture(2, 200, GL_RGB, GL_UNSIGNED_SHORT_5_6_5);
   update_texture(3, 800, GL_RGBA, GL_UNSIGNED_BYTE);
   check_waits("update-textures-waits", false);
   check("update-textures", 0);
}

static void
draw_cell(int column, int row, int first)
{
   const uint32_t colour = random_word();
   struct vertex strip[4];

   rect_strip(strip, cell(column, row), 0.5f, colour);
   glBufferSubData(GL_ARRAY_BUFFER, first * (GLintptr)sizeof(strip[0]), sizeof(strip), strip);
   glDrawArrays(GL_TRIANGLE_STRIP, first, 4);
   expect_rect(cell(column, row), colour);

   if (column % 2)
      glFlush();
}

static void
buffers(void)
{
   const size_t size = 3 << 20;
   const int last = size / sizeof(struct vertex) - 4;

   count_waits();
   new_buffer(GL_ARRAY_BUFFER, NULL, size);
   point_at_vertices(NULL);

   /* Appending, rewriting the little that it holds, and orphaning. */
   for (int i = 0; i < 8; i++)
      draw_cell(i, 0, 4 * i);
   for (int i = 0; i < 8; i++)
      draw_cell(i, 1, 4);
   for (int i = 0; i < 8; i++) {
      glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_DRAW);
      draw_cell(i, 2, i % 2 ? 0 : last);
   }
   check_waits("update-buffers-waits", false);

   /* Copying megabytes would take longer than the job. */
   count_waits();
   draw_cell(0, 3, last);
   draw_cell(2, 3, last);
   check_waits("update-large-buffer-waits", true);
   check("update-buffers", 0);
}

/* The mapped range has never been written, but the queued draw still needs the rest. */
static void
invalidated_buffer(void)
{
   const GLsizeiptr strip = 4 * sizeof(struct vertex);

   new_buffer(GL_ARRAY_BUFFER, NULL, 2 * strip);
   point_at_vertices(NULL);
   draw_cell(0, 0, 0);
   CALL(GLMAPBUFFERRANGEEXT, glMapBufferRangeEXT)
   (GL_ARRAY_BUFFER, strip, strip, GL_MAP_WRITE_BIT_EXT | GL_MAP_INVALIDATE_BUFFER_BIT_EXT);
   CALL(GLUNMAPBUFFEROES, glUnmapBufferOES)(GL_ARRAY_BUFFER);
   draw_cell(2, 0, 0);
   check("update-invalidated-buffer", 0);
}

const struct test_case update_cases[] = {
   {"update-textures", textures},
   {"update-buffers", buffers},
   {"update-invalidated-buffer", invalidated_buffer},
   {0},
};
