// SPDX-License-Identifier: MIT
/* What a robust context promises. These fill the simulator's memory and hang its GPU. */
#include "harness.h"

#define MAX_HOARD 4096

static GLenum
reset_status(void)
{
   glFinish();
   return CALL(GLGETGRAPHICSRESETSTATUSKHR, glGetGraphicsResetStatusKHR)();
}

/* Only the first vertex has a colour, which is all that the others can be given. */
static void
short_buffer(void)
{
   const uint32_t colour = GREEN, indices[] = {0, 1, 2, 3, ~0u, ~0u - 1, 1u << 31};
   const struct rect rects[] = {{4, 4, 30, 30}, {44, 4, 30, 30}};

   new_buffer(GL_ARRAY_BUFFER, &colour, sizeof(colour));
   glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
   new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof(indices));

   for (int i = 0; i < 2; i++) {
      struct vertex strip[4];

      rect_strip(strip, rects[i], 0.5f, RED);
      new_buffer(GL_ARRAY_BUFFER, strip, sizeof(strip));
      glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(strip[0]), NULL);
      if (i)
         glDrawElements(GL_TRIANGLE_STRIP, ARRAY_SIZE(indices), GL_UNSIGNED_INT, NULL);
      else
         glDrawArrays(GL_TRIANGLE_STRIP, 0, 1 << 30);
      expect_rect(rects[i], GREEN);
   }
   check("robust-short-buffer", 0);
}

/* What such an index reads is undefined, but the pass must not be lost. */
static void
wild_indices(void)
{
   static const float wild[] = {-1, 40, 1e6f, -2e9f};
   const GLuint program =
      use_program(NULL, "precision highp float; uniform vec4 u, table[40];"
                        "void main() {"
                        "   vec4 local[40];"
                        "   for (int i = 0; i < int(u.y); i++) local[i] = table[i];"
                        "   local[int(u.x)] = table[0];"
                        "   gl_FragColor = local[int(u.x)] * table[int(u.x)];"
                        "}");
   const int count = ARRAY_SIZE(wild);

   clear_to(GREEN);
   expect_rect(WHOLE, GREEN);

   for (int i = 0; i < count; i++) {
      glUniform4f(glGetUniformLocation(program, "u"), wild[i], 40, 0, 0);
      draw_rect((struct rect){8 * i, 0, 8, 8}, 0.5f, RED);
   }
   for_each_pixel (x, y)
      expected[y][x].unsure = x < 8 * count && y < 8;

   check("robust-wild-indices", 0);
   verify("robust-no-reset", reset_status() == GL_NO_ERROR);
}

/* Takes buffers until not even a page is left. Returns how many. */
static int
hoard_memory(GLuint *names)
{
   int count = 0;

   for (GLsizeiptr size = 128 << 20; size >= 2048 && count < MAX_HOARD;) {
      glGenBuffers(1, &names[count]);
      glBindBuffer(GL_ARRAY_BUFFER, names[count++]);
      glBufferData(GL_ARRAY_BUFFER, size, NULL, GL_STATIC_DRAW);
      if (glGetError() == GL_OUT_OF_MEMORY)
         size /= 2;
   }
   glBindBuffer(GL_ARRAY_BUFFER, 0);
   return count;
}

/* Each step needs memory of another kind. What it draws is lost, and that is all. */
static void
use_everything(GLuint texture)
{
   uint32_t pixel = RED;

   draw_rect(WHOLE, 0.5f, RED);
   glBindTexture(GL_TEXTURE_2D, texture);
   use_fragment("gl_FragColor = texture2D(image, value.xy) * sqrt(u);");
   draw_mapped_rect(WHOLE, 0, 0, 1, 1);
   glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
   glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 8, 8);
   glGenerateMipmap(GL_TEXTURE_2D);
   draw_mapped_rect(WHOLE, 0, 0, 1, 1);
   glEnable(GL_SCISSOR_TEST);
   glScissor(1, 1, 9, 9);
   clear_to(RED);
   glDisable(GL_SCISSOR_TEST);
   glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
   glFinish();

   while (glGetError())
      ;
}

static void
out_of_memory(void)
{
   static GLuint hoard[MAX_HOARD];
   const GLuint texture = new_image(GL_RGBA, GL_UNSIGNED_BYTE);

   glFinish();

   const int count = hoard_memory(hoard);

   verify("memory-runs-out", count < MAX_HOARD);
   new_image(GL_RGBA, GL_UNSIGNED_BYTE);
   verify("memory-texture-error", glGetError() == GL_OUT_OF_MEMORY);
   use_everything(texture);

   /* And again with each step getting a little further. */
   for (int i = count - 1; i >= 0; i--) {
      glDeleteBuffers(1, &hoard[i]);
      use_everything(texture);
   }

   begin_case();
   draw_rect((struct rect){5, 5, 70, 30}, 0.5f, GREEN);
   expect_rect((struct rect){5, 5, 70, 30}, GREEN);
   check("memory-recovers", 0);
   verify("memory-loss-is-reported", reset_status() == GL_UNKNOWN_CONTEXT_RESET_KHR);
}

static void
hang(void)
{
   use_fragment("vec4 x = value; while (x.x >= u.x) x.x = abs(x.x - x.y); gl_FragColor = x;");
   draw_rect((struct rect){0, 0, 2, 2}, 0.5f, RED);
   verify("hang-is-reported", reset_status() == GL_GUILTY_CONTEXT_RESET_KHR);

   glClear(GL_COLOR_BUFFER_BIT);
   verify("hang-loses-the-context", glGetError() == GL_CONTEXT_LOST_KHR);
}

/* A reset ends the context, so the case after one has another. */
static void
with_new_context(void (*run)(void))
{
   run();
   close_display();
   verify("new-context", open_display());
   begin_case();
   draw_rect(WHOLE, 0.5f, BLUE);
   expect_rect(WHOLE, BLUE);
   check("new-context-draws", 0);
}

static void
memory_case(void)
{
   with_new_context(out_of_memory);
}

static void
hang_case(void)
{
   with_new_context(hang);
}

const struct test_case robust_cases[] = {
   {"robust-short-buffer", short_buffer},
   {"robust-wild-indices", wild_indices},
   {"memory", memory_case},
   {"hang", hang_case},
   {0},
};
