// SPDX-License-Identifier: MIT

#include "tsr_progress.h"

#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

/* Seconds. A log keeps every line, so it gets fewer. */
#define QUIET_START     1.0
#define TERMINAL_PERIOD 0.2
#define LOG_PERIOD      5.0

static struct {
   bool enabled, terminal, showing;
   double start, due;
   unsigned job, jobs;
   const struct tsr_host_gpu *gpu;
} progress;

static double
seconds(void)
{
   struct timespec now;

   clock_gettime(CLOCK_MONOTONIC, &now);
   return now.tv_sec + now.tv_nsec * 1e-9;
}

void
tsr_progress_start(unsigned jobs, bool forced)
{
   progress.terminal = isatty(STDERR_FILENO);
   progress.enabled = forced || progress.terminal;
   progress.start = seconds();
   progress.due = progress.start + (forced ? 0 : QUIET_START);
   progress.jobs = jobs;
}

void
tsr_progress_job(unsigned job, const struct tsr_host_gpu *gpu)
{
   progress.job = job;
   progress.gpu = gpu;
   tsr_progress_poll(NULL);
}

void
tsr_progress_poll(void *unused)
{
   (void)unused;
   if (!progress.enabled || seconds() < progress.due)
      return;

   tsr_progress_hide();
   fprintf(stderr, "%u of %u jobs done in %.0f s", progress.job, progress.jobs,
           seconds() - progress.start);
   if (tsr_host_waited_ns(progress.gpu))
      fprintf(stderr, "; %.2f ms simulated", tsr_host_waited_ns(progress.gpu) * 1e-6);
   if (!progress.terminal)
      fputc('\n', stderr);

   progress.showing = progress.terminal;
   progress.due = seconds() + (progress.terminal ? TERMINAL_PERIOD : LOG_PERIOD);
}

void
tsr_progress_hide(void)
{
   if (progress.showing)
      fputs(CLEAR_LINE, stderr);
   progress.showing = false;
}
