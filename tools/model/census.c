// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include "census.h"

#include <string.h>

#include "../../mesa/compiler/tsr_workload.h"
#include "memory.h"

/* A shader that the driver did not describe asks for nothing. */
static struct tsr_workload
find_workload(struct tsr_mem *mem, uint32_t code)
{
   struct tsr_workload workload = {0};

   if (code % TSR_PAGE_SIZE == TSR_WORKLOAD_BYTES)
      tsr_mem_read(mem, TSR_CLIENT_SHADER, code - TSR_WORKLOAD_BYTES, &workload, sizeof(workload));
   return workload.magic == TSR_WORKLOAD_MAGIC ? workload : (struct tsr_workload){0};
}

static void
add_work(struct tsr_census *census, struct tsr_work work, double times)
{
   census->totals.operations += times * work.operations;
   census->totals.special_functions += times * work.special_functions;
}

void
tsr_census_end_job(struct tsr_census *census)
{
   memset(census->read, 0, sizeof(census->read));
}

void
tsr_census_read(struct tsr_census *census, uint32_t address, size_t size)
{
   const uint32_t last = (address + size - 1) / TSR_CENSUS_WORD;

   for (uint32_t word = address / TSR_CENSUS_WORD; word <= last; word++) {
      uint8_t *bits = &census->read[word / 8 % sizeof(census->read)];

      if (!(*bits >> word % 8 & 1))
         census->totals.bytes += TSR_CENSUS_WORD;
      *bits |= 1 << word % 8;
   }
}

void
tsr_census_warp(struct tsr_mem *mem, uint32_t code, unsigned threads, unsigned live)
{
   const struct tsr_workload workload = find_workload(mem, code);
   const double needed = live * workload.per_two_threads / 2.0;

   /* A draw's thread shades up to three vertices, and samples for each. */
   const unsigned shaded = threads * (workload.kept_bytes ? 3 : 1);

   add_work(mem->census, workload.always, needed);
   mem->census->sample_share = shaded ? needed / shaded : 0;
}

void
tsr_census_binned(struct tsr_mem *mem, uint32_t code, unsigned threads, unsigned kept)
{
   const struct tsr_workload workload = find_workload(mem, code);
   const double vertices = kept * workload.per_two_threads / 2.0;
   struct tsr_census_totals *totals = &mem->census->totals;

   add_work(mem->census, workload.kept, vertices);
   totals->kept += kept;
   totals->culled += threads - kept;

   /* Each is written once and read once. */
   totals->bytes += 2 * (vertices * workload.kept_bytes + (double)kept * TSR_LIST_ENTRY_BYTES);
}
