/* SPDX-License-Identifier: MIT */
/* What a placement will ask of the router, estimated from each net's spanning tree. */

#pragma once

#include "design.h"

/* Gives each sink pin the pin that it hangs from in its net's shortest spanning
 * tree, with the cells at these points.
 */
void wiring_trees(const struct design *design, const struct point *cells, int *parents);

/* Gives each tile the length of wire that crosses it in the busier direction,
 * smoothed over its neighbours. Returns the total length.
 */
float wiring_demand(const struct design *design, const struct point *cells, const int *parents,
                    float *demand);

/* The delay that a sink pin is likely to get at this distance from its driver. */
float wiring_delay(const struct design *design, int pin, float dx, float dy);
