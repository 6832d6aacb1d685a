/* SPDX-License-Identifier: MIT */

#include "timing.h"

#include <math.h>
#include <stdlib.h>

#define NEVER 1e9f

/* A net that is driven through a cell waits for every net that enters the cell.
 * Nets in a loop are left out.
 */
static void
order_nets(struct timing *timing)
{
   const struct design *design = timing->design;
   int *waiting = NEW(int, design->cell_count);
   int *driven = NEW(int, design->cell_count); /* lists of nets, counted from 1 */
   int *next = NEW(int, design->net_count);

   for (int p = 0; p < design->pin_count; p++) {
      const struct pin *pin = &design->pins[p];

      waiting[pin->cell] += pin->role == ROLE_THROUGH && p != design->nets[pin->net].first;
   }

   for (int n = 0; n < design->net_count; n++) {
      const struct pin *driver = &design->pins[design->nets[n].first];

      if (driver->role == ROLE_THROUGH && waiting[driver->cell]) {
         next[n] = driven[driver->cell];
         driven[driver->cell] = n + 1;
      } else {
         timing->order[timing->order_count++] = n;
      }
   }

   for (int i = 0; i < timing->order_count; i++) {
      const struct net *net = &design->nets[timing->order[i]];

      for (int p = net->first + 1; p < net->first + net->count; p++) {
         const struct pin *pin = &design->pins[p];

         if (pin->role == ROLE_THROUGH && --waiting[pin->cell] == 0) {
            for (int n = driven[pin->cell]; n; n = next[n - 1])
               timing->order[timing->order_count++] = n - 1;
         }
      }
   }

   free(waiting);
   free(driven);
   free(next);
}

void
timing_init(struct timing *timing, const struct design *design)
{
   *timing = (struct timing){
      .design = design,
      .delay = NEW(float, design->pin_count),
      .slack = NEW(float, design->pin_count),
      .order = NEW(int, design->net_count),
      .cell_time = NEW(float, design->cell_count),
      .net_time = NEW(float, design->net_count),
   };
   for (int p = 0; p < design->pin_count; p++)
      timing->slack[p] = NEVER;
   order_nets(timing);
}

void
timing_finish(struct timing *timing)
{
   free(timing->delay);
   free(timing->slack);
   free(timing->order);
   free(timing->cell_time);
   free(timing->net_time);
}

static void
find_arrivals(struct timing *timing)
{
   const struct design *design = timing->design;

   for (int c = 0; c < design->cell_count; c++)
      timing->cell_time[c] = -NEVER;

   for (int i = 0; i < timing->order_count; i++) {
      const struct net *net = &design->nets[timing->order[i]];
      const struct pin *driver = &design->pins[net->first];
      float leaves = driver->time;

      if (driver->role != ROLE_CLOCKED)
         leaves += timing->cell_time[driver->cell];
      timing->net_time[timing->order[i]] = leaves;

      for (int p = net->first + 1; p < net->first + net->count; p++) {
         const struct pin *pin = &design->pins[p];
         float *time = &timing->cell_time[pin->cell];

         if (pin->role == ROLE_THROUGH)
            *time = fmaxf(*time, leaves + timing->delay[p] + pin->time);
      }
   }
}

static void
find_slacks(struct timing *timing)
{
   const struct design *design = timing->design;

   for (int c = 0; c < design->cell_count; c++)
      timing->cell_time[c] = NEVER;
   timing->worst = NEVER;

   for (int i = timing->order_count; i-- > 0;) {
      const struct net *net = &design->nets[timing->order[i]];
      const struct pin *driver = &design->pins[net->first];
      float due = NEVER;

      for (int p = net->first + 1; p < net->first + net->count; p++) {
         const struct pin *pin = &design->pins[p];
         float pin_due = NEVER;

         if (pin->role == ROLE_CLOCKED)
            pin_due = pin->time;
         else if (pin->role == ROLE_THROUGH)
            pin_due = timing->cell_time[pin->cell] - pin->time;

         pin_due -= timing->delay[p];
         due = fminf(due, pin_due);
         timing->slack[p] = pin_due - timing->net_time[timing->order[i]];
         timing->worst = fminf(timing->worst, timing->slack[p]);
      }

      if (driver->role == ROLE_THROUGH) {
         float *time = &timing->cell_time[driver->cell];

         *time = fminf(*time, due - driver->time);
      }
   }
}

void
timing_update(struct timing *timing)
{
   find_arrivals(timing);
   find_slacks(timing);
}

float
timing_criticality(const struct timing *timing, int pin)
{
   /* One hopeless path must not make all the others look easy. */
   float period = timing->design->period, late = fmaxf(fminf(timing->worst, 0), -0.05f * period);

   return fminf(fmaxf(0, 1 - (timing->slack[pin] - late) / (period - late)), 1);
}

float
timing_mhz(const struct timing *timing)
{
   return 1000 / (timing->design->period - timing->worst);
}
