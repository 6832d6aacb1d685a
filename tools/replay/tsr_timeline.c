// SPDX-License-Identifier: MIT
/*
 * The trace is in the JSON Trace Event format, with a clock shown as a
 * nanosecond. Each counter is a track of its events per clock.
 */

#include "tsr_timeline.h"

#include <err.h>

#include "tsr_exit.h"

/* Reading all the counters takes about half of this. */
#define SAMPLE_CLOCKS 2000

static uint32_t
gained(const struct tsr_timeline *timeline, unsigned counter)
{
   return tsr_host_read(timeline->gpu, TSR_REG_COUNTERS + 4 * counter) -
          timeline->counters[counter];
}

static void
sample(struct tsr_timeline *timeline, uint32_t least_clocks)
{
   uint32_t clocks = gained(timeline, TSR_COUNTER_BUSY);

   if (clocks < least_clocks)
      return;
   timeline->counters[TSR_COUNTER_BUSY] += clocks;

   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++) {
      if (i == TSR_COUNTER_BUSY || !tsr_host_counter_name(i))
         continue;

      uint32_t events = gained(timeline, i);

      timeline->counters[i] += events;
      fputs(",\n{\"ph\":\"C\",\"pid\":1,\"name\":\"", timeline->file);
      tsr_host_print_counter_name(timeline->file, i);
      fprintf(timeline->file, "\",\"ts\":%.3f,\"args\":{\"per clock\":%.6g}}",
              timeline->clocks / 1000.0, (double)events / clocks);
   }
   timeline->clocks += clocks;
}

void
tsr_timeline_poll(struct tsr_timeline *timeline)
{
   sample(timeline, SAMPLE_CLOCKS);
}

void
tsr_timeline_open(struct tsr_timeline *timeline, struct tsr_host_gpu *gpu, const char *path)
{
   *timeline = (struct tsr_timeline){.path = path, .file = fopen(path, "w"), .gpu = gpu};
   if (!timeline->file)
      err(TSR_EXIT_INPUT, "cannot write %s", path);

   fputs("[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Tessera\"}}",
         timeline->file);
}

void
tsr_timeline_end_job(struct tsr_timeline *timeline, uint32_t frame)
{
   sample(timeline, 1);
   fprintf(timeline->file,
           ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"frame %u\",\"ts\":%.3f,\"dur\":%.3f}",
           frame, timeline->job_start / 1000.0, (timeline->clocks - timeline->job_start) / 1000.0);
   timeline->job_start = timeline->clocks;
}

void
tsr_timeline_close(struct tsr_timeline *timeline)
{
   fputs("]\n", timeline->file);
   if (ferror(timeline->file) | fclose(timeline->file))
      errx(TSR_EXIT_INPUT, "cannot write %s", timeline->path);
}
