// SPDX-License-Identifier: MIT

#include "tsr_jobs.h"

#include <err.h>
#include <errno.h>

#include "tsr_arguments.h"
#include "tsr_progress.h"

void
tsr_parse_selection(int option, const char *text, struct tsr_selection *selection)
{
   if (option == 'f')
      selection->frame = tsr_parse_number(text, UINT32_MAX, "--frame");
   else if (option == 'j')
      selection->job = tsr_parse_number(text, UINT32_MAX, "--job");
}

static bool
selects(struct tsr_selection selection, uint32_t frame, unsigned job)
{
   return (selection.frame == TSR_ANY || selection.frame == frame) &&
          (selection.job == TSR_ANY || selection.job == job);
}

/* The step after the last one that matters. `*jobs` gets how many jobs come before it. */
static size_t
find_end(const struct tsr_capture *capture, struct tsr_selection selection, unsigned *jobs)
{
   uint32_t frame = 0, first_frame = 0, last_frame = 0;
   unsigned all = 0;
   size_t end = 0;

   *jobs = 0;
   for (size_t i = 0; i < capture->count; i++) {
      if (capture->steps[i].type == TSR_CAPTURE_FRAME)
         frame = capture->steps[i].value;
      if (capture->steps[i].type != TSR_CAPTURE_JOB)
         continue;

      first_frame = all ? first_frame : frame;
      last_frame = frame;
      if (selects(selection, frame, all++)) {
         end = i + 1;
         *jobs = all;
      }
   }

   if (selection.frame == TSR_ANY && selection.job == TSR_ANY)
      return capture->count;
   if (!all)
      errx(TSR_EXIT_INPUT, "the capture has no jobs");
   if (!end)
      errx(TSR_EXIT_INPUT, "no job matches; the capture has jobs 0 to %u, in frames %u to %u",
           all - 1, first_frame, last_frame);
   return end;
}

unsigned
tsr_jobs_count(const struct tsr_capture *capture, struct tsr_selection selection)
{
   unsigned jobs;

   find_end(capture, selection, &jobs);
   return jobs;
}

struct tsr_jobs
tsr_jobs_of(const struct tsr_capture *capture, struct tsr_player *player,
            struct tsr_selection selection)
{
   unsigned jobs;

   return (struct tsr_jobs){capture, player, selection, .end = find_end(capture, selection, &jobs)};
}

bool
tsr_jobs_next(struct tsr_jobs *jobs)
{
   while (jobs->next < jobs->end) {
      const struct tsr_capture_step *step = &jobs->capture->steps[jobs->next++];
      const unsigned number = jobs->job ? jobs->number + 1 : 0;

      if (step->type == TSR_CAPTURE_FRAME)
         jobs->frame = step->value;
      tsr_player_apply(jobs->player, step);

      const bool selected = selects(jobs->selection, jobs->frame, number);

      if (step->type == TSR_CAPTURE_JOB) {
         jobs->job = step;
         jobs->number = number;
         tsr_progress_job(number, jobs->player->gpu);
         if (selected)
            return true;
         tsr_jobs_run(jobs, NULL);
      } else if (selected && jobs->on_step) {
         tsr_progress_hide();
         jobs->on_step(step);
      }
   }
   tsr_progress_hide();
   return false;
}

struct tsr_host_result
tsr_jobs_run(struct tsr_jobs *jobs, struct tsr_observer *observer)
{
   struct tsr_host_result result;

   tsr_observe(jobs->player, observer);
   if (!tsr_host_run(jobs->player->space, jobs->job->address, jobs->job->size, &result)) {
      tsr_progress_hide();
      fflush(stdout);
      fprintf(stderr, "%s: job %u, in frame %u: ", program_invocation_short_name, jobs->number,
              jobs->frame);
      tsr_host_describe_fault(stderr, &result);
      jobs->faulted = true;
   }
   tsr_observe(jobs->player, NULL);
   return result;
}

void
tsr_observe(struct tsr_player *model, struct tsr_observer *observer)
{
   TSR_PLAYER_EXPORT(model, tsr_model_observe)(tsr_host_device(model->gpu), observer);
}
