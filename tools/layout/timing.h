/* SPDX-License-Identifier: MIT */
/*
 * Static timing, rough and quick, to steer placement and routing. It knows no
 * clock domains but by their deadlines. The figures that count are nextpnr's.
 */

#pragma once

#include "design.h"

struct timing {
   const struct design *design;

   float *delay; /* by sink pin: the caller's figure for the wire that reaches it */
   float *slack; /* by sink pin */
   float worst;  /* the least slack */

   int *order, order_count; /* nets, each after those that it depends on */
   float *cell_time, *net_time;
};

void timing_init(struct timing *timing, const struct design *design);
void timing_update(struct timing *timing);
void timing_finish(struct timing *timing);

/* 1 on the worst path, or on one that only just meets its deadline, down to 0. */
float timing_criticality(const struct timing *timing, int pin);

/* The main clock, if the worst path is in its domain. */
float timing_mhz(const struct timing *timing);
