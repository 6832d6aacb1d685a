/* SPDX-License-Identifier: MIT */
/* Drawing in window coordinates. */
#include <math.h>

#include "harness.h"

float
channel(uint32_t colour, unsigned index)
{
   return (float)((colour >> (8 * index)) & 0xff) / 255;
}

uint32_t
rgba(double r, double g, double b, double a)
{
   const double channels[] = {r, g, b, a};
   uint32_t colour = 0;

   for (unsigned i = 0; i < 4; i++)
      colour |= (uint32_t)lround(fmin(fmax(channels[i], 0), 1) * 255) << (8 * i);

   return colour;
}

struct vertex
vertex_at(float x, float y, float depth, uint32_t colour)
{
   return (struct vertex){
      {2 * x / WIDTH - 1, 2 * y / HEIGHT - 1, 2 * depth - 1, 1},
      {channel(colour, 0), channel(colour, 1), channel(colour, 2), channel(colour, 3)},
   };
}

void
clear_to(uint32_t colour)
{
   glClearColor(channel(colour, 0), channel(colour, 1), channel(colour, 2), channel(colour, 3));
   glClear(GL_COLOR_BUFFER_BIT);
}

void
point_at_vertices(const struct vertex *vertices)
{
   const uintptr_t base = (uintptr_t)vertices;

   glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(*vertices), (const void *)base);
   glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(*vertices),
                         (const void *)(base + offsetof(struct vertex, value)));
}

void
draw(GLenum mode, const struct vertex *vertices, int count)
{
   point_at_vertices(vertices);
   glDrawArrays(mode, 0, count);
}

void
rect_strip(struct vertex strip[4], struct rect rect, float depth, uint32_t colour)
{
   for (int i = 0; i < 4; i++) {
      strip[i] = vertex_at((float)(rect.x + (i & 1 ? rect.width : 0)),
                           (float)(rect.y + (i & 2 ? rect.height : 0)), depth, colour);
   }
}

void
draw_rect(struct rect rect, float depth, uint32_t colour)
{
   struct vertex strip[4];

   rect_strip(strip, rect, depth, colour);
   draw(GL_TRIANGLE_STRIP, strip, 4);
}

void
draw_mapped_rect(struct rect rect, float s0, float t0, float s1, float t1)
{
   struct vertex strip[4];

   rect_strip(strip, rect, 0.5f, BLACK);
   for (int i = 0; i < 4; i++) {
      strip[i].value[0] = i & 1 ? s1 : s0;
      strip[i].value[1] = i & 2 ? t1 : t0;
   }
   draw(GL_TRIANGLE_STRIP, strip, 4);
}
