/* SPDX-License-Identifier: MIT */
/*
 * A case draws with OpenGL ES 2.0 or OpenGL 2.1, paints what the specification says must
 * result into an expected image, and calls check(). Nothing is compared with a
 * stored picture.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* An extension's function. */
#define CALL(type, name) ((PFN##type##PROC)eglGetProcAddress(#name))

/* Two tiles each way, the second of them partial; small enough for the gateware. */
#define WIDTH  84
#define HEIGHT 42

/* Colours are words with red in the lowest byte. */
#define BLACK  0xff000000u
#define RED    0xff0000ffu
#define GREEN  0xff00ff00u
#define BLUE   0xffff0000u
#define YELLOW 0xff00ffffu
#define WHITE  0xffffffffu

struct rect {
   int x, y, width, height;
};

#define WHOLE ((struct rect){0, 0, WIDTH, HEIGHT})

/* Attributes 0 and 1 of every program. */
struct vertex {
   float position[4];
   float value[4];
};

/* Whether draws go to the EGL surface, which is stored upside down, or to a framebuffer object. */
extern bool on_surface;

/* Whether the context is of OpenGL 2.1. */
extern bool on_desktop;

/* Whether it has robust buffer access, and is lost at a reset. */
extern bool on_robust;

bool open_display(void);
void close_display(void);

/* Restores the default state and program, and clears both images to black. */
void begin_case(void);
void bind_main_target(void);

/* Compares the target with the expected image, and prints the verdict and a checksum. */
void check(const char *name, unsigned tolerance);

/* Prints the verdict on anything else. */
void verify(const char *name, bool passed);
extern unsigned failures;

/* `body` is the fragment shader's main(), which may use `value`, `image`, `cube` and `u`. */
GLuint use_fragment(const char *body);
GLuint use_program(const char *vertex, const char *fragment);

/* These last until the next case. */
GLuint new_buffer(GLenum target, const void *data, size_t size);
GLuint new_texture(GLenum target, GLenum filter);
GLuint new_image(GLenum format, GLenum type); /* a texture as large as the target */
GLuint new_framebuffer(GLuint colour, GLuint depth);

void seed_random(uint32_t seed);
uint32_t random_word(void);
float channel(uint32_t colour, unsigned index);
uint32_t rgba(double r, double g, double b, double a);

/* A vertex at a window position and depth. */
struct vertex vertex_at(float x, float y, float depth, uint32_t colour);

void clear_to(uint32_t colour);
void point_at_vertices(const struct vertex *vertices);
void draw(GLenum mode, const struct vertex *vertices, int count);
void rect_strip(struct vertex strip[4], struct rect rect, float depth, uint32_t colour);
void draw_rect(struct rect rect, float depth, uint32_t colour);

/* Its `value` goes from (s0, t0) to (s1, t1). */
void draw_mapped_rect(struct rect rect, float s0, float t0, float s1, float t1);

struct expectation {
   uint32_t colour;
   bool unsure; /* too close to an edge to tell */
};

extern struct expectation expected[HEIGHT][WIDTH];

void expect_rect(struct rect rect, uint32_t colour);

/* Finds the point of the triangle that is seen at a window position, in clip space. */
bool is_covered(const struct vertex *const v[3], double x, double y, double weights[3]);

/* Clips and interpolates as the specification does, for the whole viewport. */
void expect_triangle(const struct vertex *a, const struct vertex *b, const struct vertex *c);

#define for_each_pixel(x, y)                                                                       \
   for (int y = 0; y < HEIGHT; y++)                                                                \
      for (int x = 0; x < WIDTH; x++)

/* Each file's cases, ending with a null one. */
struct test_case {
   const char *name;
   void (*run)(void);
};

extern const struct test_case buffer_cases[], clear_cases[], clip_cases[], fragment_cases[],
   primitive_cases[], program_cases[], sequence_cases[], sharing_cases[], target_cases[],
   texture_cases[], update_cases[];

/* These need a robust context, under tessera-sim. */
extern const struct test_case robust_cases[];

/* These need OpenGL 2.1. */
extern const struct test_case filter_cases[], integer_cases[], outline_cases[], plane_cases[],
   query_cases[], raster_cases[], shader4_cases[], smooth_cases[];
