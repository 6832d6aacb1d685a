// SPDX-License-Identifier: MIT
/* Runs a job, and reports its fault and its counters. */

#include "tsr_sim_job.h"

void
tsr_sim_print_counter_names(FILE *out)
{
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++) {
      if (tsr_host_counter_name(i)) {
         fputs(i ? "\t" : "", out);
         tsr_host_print_counter_name(out, i);
      }
   }
   fputc('\n', out);
}

static void
print_counters(FILE *out, const struct tsr_host_result *result)
{
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++) {
      if (tsr_host_counter_name(i))
         fprintf(out, "%s%u", i ? "\t" : "", result->counters[i]);
   }
   fputc('\n', out);
}

bool
tsr_sim_run_job(const struct tsr_sim_device *device, struct tsr_host_space *space,
                const struct tsr_sim_job *job)
{
   struct tsr_host_result result;

   if (device->twin)
      tsr_sim_run_on_both(device->twin, space, job, &result);
   else
      tsr_host_run(space, job->commands, job->size, &result);

   if (result.fault != TSR_FAULT_NONE)
      tsr_host_print_fault(stderr, &result);
   if (device->counters)
      print_counters(device->counters, &result);

   return result.fault == TSR_FAULT_NONE;
}
