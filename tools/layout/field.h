/* SPDX-License-Identifier: MIT */
/*
 * The potential of charges on a grid with insulating edges. With cells as
 * positive charge and sites as negative, its slope pushes cells from where they
 * crowd to where there is room.
 */

#pragma once

#include "design.h"

struct field {
   int width, height;
   float *across, *across_back, *down, *down_back; /* cosine transforms */
   float *gain;                                    /* by frequency */
   float *scratch;
};

void field_init(struct field *field, int width, int height);
void field_finish(struct field *field);

/* Replaces a grid of charges with its potential. */
void field_solve(const struct field *field, float *grid);

/* Both share a point between the four tiles around it, which must exist. */
void field_add(const struct field *field, float *grid, struct point at, float charge);
struct point field_slope(const struct field *field, const float *grid, struct point at);
