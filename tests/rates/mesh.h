/* SPDX-License-Identifier: MIT */
/* A mesh of small triangles, unindexed and transformed by a matrix, under tessera-sim. */
#pragma once

#include <GLES2/gl2.h>

/* Two triangles cover each cell of 2x2 pixels, and so many fill the target once. */
#define WIDTH     128
#define HEIGHT    64
#define CELL      2
#define TRIANGLES 4096

_Static_assert(2 * WIDTH * HEIGHT == TRIANGLES * CELL * CELL, "the mesh fills the target");

/* What one triangle adds to a pixel. */
#define INK 0x44332211

/* Makes a context that is ready to draw so many triangles. */
void open_mesh(unsigned triangles);

/* Sets the matrix, which moves the mesh right by so many pixels. */
void move_mesh(float pixels);

/* The sum of a column of tessera-sim's table of counters, over all jobs so far. */
unsigned counter(const char *name);
