/* SPDX-License-Identifier: MIT */
/* The placer's steps, in order. */

#pragma once

#include "design.h"
#include "slots.h"

/* Finds each group a point, and the room that it should have there: 1 for a cell
 * among few wires, and more among many. Block RAMs and multipliers end on sites.
 */
void spread(const struct design *design, uint64_t seed, struct point *points, float *room);

/* Moves the blocks of one plane to sites of their own, as little as it can. */
void assign_sites(const struct design *design, enum plane plane, struct point *points);

/* Gives each group legal slots near its point. */
void legalise(struct slots *slots, const struct point *points);

/* Improves a legal placement, for length of wire and for time. */
void anneal(struct slots *slots, uint64_t seed);
