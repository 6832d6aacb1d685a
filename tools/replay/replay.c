// SPDX-License-Identifier: MIT
/* tessera-replay: runs a capture on one GPU, or on two side by side. */

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "../rtl/wave/tsr_wave.h"
#include "replay_options.h"
#include "tsr_arguments.h"
#include "tsr_compare.h"
#include "tsr_png.h"
#include "tsr_progress.h"
#include "tsr_target.h"
#include "tsr_timeline.h"

struct replay {
   struct replay_options options;

   struct tsr_player player, other;
   struct tsr_comparison comparison;
   struct tsr_timeline timeline;
   uint64_t cycles; /* of all jobs so far */

   /* The line of the table that is being added up. */
   uint32_t frame, jobs;
   uint64_t counters[TSR_HOST_COUNTERS];

   /* The last colour target, copied because its buffer may be gone by the end. */
   struct tsr_image shown;
   uint8_t rgb[3 * TSR_MAX_TARGET_SIZE * TSR_MAX_TARGET_SIZE];
};

static bool
has_column(const struct replay *replay, unsigned counter)
{
   return replay->options.all_counters && counter != TSR_COUNTER_BUSY &&
          tsr_host_counter_name(counter);
}

static void
print_header(const struct replay *replay)
{
   printf("frame\tjobs\tcycles");
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++) {
      if (has_column(replay, i)) {
         putchar('\t');
         tsr_host_print_counter_name(stdout, i);
      }
   }
   putchar('\n');
}

static void
end_line(struct replay *replay)
{
   if (!replay->jobs)
      return;

   tsr_progress_hide();
   printf("%u\t%u\t%" PRIu64, replay->frame, replay->jobs, replay->counters[TSR_COUNTER_BUSY]);
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++) {
      if (has_column(replay, i))
         printf("\t%" PRIu64, replay->counters[i]);
   }
   putchar('\n');
   fflush(stdout);

   replay->jobs = 0;
   memset(replay->counters, 0, sizeof(replay->counters));
}

static void
watch(void *data)
{
   struct replay *replay = data;

   if (replay->options.timeline)
      tsr_timeline_poll(&replay->timeline);
   tsr_progress_poll(NULL);
}

static void
run_on(struct tsr_player *player, const struct tsr_capture_step *job, unsigned number,
       struct tsr_host_result *result)
{
   tsr_progress_job(number, player->gpu);
   tsr_host_run(player->space, job->address, job->size, result);
   tsr_progress_hide();

   if (result->fault) {
      fprintf(stderr, "%s: %s: ", program_invocation_short_name, player->name);
      tsr_host_describe_fault(stderr, result);
   }
}

static void
keep_picture(struct replay *replay, const struct tsr_capture_step *job)
{
   struct tsr_cmd_target target;
   struct tsr_image image;

   for (uint32_t offset = 0; tsr_target_next(&replay->player, job, &offset, &target);) {
      if (tsr_target_colour(&target, &image)) {
         tsr_image_read_rgb(&image, &replay->player, replay->options.red_first, replay->rgb);
         replay->shown = image;
      }
   }
}

/* Returns what went wrong, or NULL. */
static const char *
run_job(struct replay *replay, const struct tsr_capture_step *job, unsigned number)
{
   const struct replay_options *options = &replay->options;
   struct tsr_host_result result, other_result;

   run_on(&replay->player, job, number, &result);
   if (options->timeline)
      tsr_timeline_end_job(&replay->timeline, replay->frame);
   if (options->compare)
      run_on(&replay->other, job, number, &other_result);

   replay->jobs++;
   replay->cycles += result.counters[TSR_COUNTER_BUSY];
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++)
      replay->counters[i] += result.counters[i];
   if (options->each_job)
      end_line(replay);

   if (options->compare && result.fault != other_result.fault)
      return "does not fault alike on the two GPUs";
   if (result.fault)
      return "faulted";
   if (options->png)
      keep_picture(replay, job);
   if (options->compare && !tsr_compare_job(&replay->comparison, job))
      return "gives different results on the two GPUs";
   return NULL;
}

/* Stops at the first job that goes wrong, since later ones may only repeat its error. */
static bool
run_capture(struct replay *replay, const struct tsr_capture *capture)
{
   const struct replay_options *options = &replay->options;
   const char *problem = NULL;
   uint64_t start = 0;
   unsigned jobs = 0;

   for (size_t i = 0; i < capture->count && !problem; i++) {
      const struct tsr_capture_step *step = &capture->steps[i];

      tsr_player_apply(&replay->player, step);
      if (options->compare)
         tsr_player_apply(&replay->other, step);

      if (step->type == TSR_CAPTURE_FRAME) {
         if (options->wave && replay->cycles > options->cycles[1])
            break;
         end_line(replay);
         replay->frame = step->value;
      } else if (step->type == TSR_CAPTURE_JOB) {
         start = replay->cycles;
         problem = run_job(replay, step, jobs++);
      }
   }

   end_line(replay);
   if (problem)
      warnx("%s: job %u, in frame %u, %s", options->path, jobs - 1, replay->frame, problem);
   if (problem && replay->cycles > start)
      warnx("that job took cycles %" PRIu64 "-%" PRIu64, start, replay->cycles - 1);
   return !problem;
}

static void
open_gpus(struct replay *replay)
{
   const struct replay_options *options = &replay->options;
   const bool on_rtl = strcmp(options->gpu, "rtl") == 0;
   struct tsr_player *rtl = on_rtl ? &replay->player : &replay->other;
   struct tsr_player *model = on_rtl ? &replay->other : &replay->player;

   if (on_rtl || options->compare) {
      tsr_player_open(rtl, options->wave ? "rtl-wave" : "rtl");
      tsr_host_watch(rtl->gpu, watch, replay);
      rtl->name = "rtl";
   }
   if (!on_rtl || options->compare)
      tsr_player_open(model, "model");

   if (options->compare)
      tsr_comparison_start(&replay->comparison, rtl, model);
   if (options->timeline)
      tsr_timeline_open(&replay->timeline, rtl->gpu, options->timeline);
   if (options->wave) {
      TSR_PLAYER_EXPORT(rtl, tsr_wave_record)(options->wave, TSR_COUNTER_BUSY, options->cycles[0],
                                              options->cycles[1]);
   }
}

int
main(int argc, char **argv)
{
   static struct replay replay;
   const struct replay_options *options = &replay.options;
   struct tsr_capture capture;

   replay.options = parse_replay_options(argc, argv);
   if (!tsr_capture_load(options->path, &capture))
      return TSR_EXIT_INPUT;

   open_gpus(&replay);
   print_header(&replay);
   tsr_progress_start(tsr_jobs_count(&capture, TSR_EVERY_JOB), options->progress);

   const bool ok = run_capture(&replay, &capture);

   if (options->timeline)
      tsr_timeline_close(&replay.timeline);
   tsr_player_close(&replay.player);
   if (options->compare)
      tsr_player_close(&replay.other);
   tsr_capture_free(&capture);
   tsr_finish_output();

   if (replay.shown.width)
      tsr_png_save(options->png, replay.shown.width, replay.shown.height, PNG_FORMAT_RGB,
                   replay.rgb);
   else if (options->png && ok)
      errx(TSR_EXIT_INPUT, "%s has no colour target to save", options->path);

   if (options->wave && replay.cycles <= options->cycles[0]) {
      errx(ok ? TSR_EXIT_INPUT : TSR_EXIT_GPU,
           "%s is empty: the replay took only %" PRIu64 " cycles", options->wave, replay.cycles);
   }
   return ok ? EXIT_SUCCESS : TSR_EXIT_GPU;
}
