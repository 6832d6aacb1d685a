// SPDX-License-Identifier: MIT
/* Puts counters and faults into words. */

#include "tsr_host_gpu.h"

const char *
tsr_host_counter_name(unsigned counter)
{
   return counter < TSR_COUNTER_BEATS ? tsr_counter_name(counter)
                                      : tsr_client_name(counter - TSR_COUNTER_BEATS);
}

void
tsr_host_print_counter_name(FILE *out, unsigned counter)
{
   fprintf(out, "%s%s", tsr_host_counter_name(counter),
           counter < TSR_COUNTER_BEATS ? "" : "_beats");
}

void
tsr_host_describe_fault(FILE *out, const struct tsr_host_result *result)
{
   fprintf(out, "GPU fault: %s", tsr_fault_text(result->fault));
   if (result->fault >= TSR_FAULT_UNMAPPED && result->fault <= TSR_FAULT_NO_EXECUTE)
      fprintf(out, " at 0x%08x by the %s", result->address, tsr_client_text(result->client));
   fprintf(out, ", in the command at 0x%08x\n", result->command);
}

void
tsr_host_print_fault(FILE *out, const struct tsr_host_result *result)
{
   fputs("tessera: ", out);
   tsr_host_describe_fault(out, result);
}
