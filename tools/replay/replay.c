// SPDX-License-Identifier: MIT
/* tessera-replay: runs a capture on one GPU, or on two side by side. */

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <png.h>
#include <stdlib.h>

#include "tsr_target.h"
#include "tsr_timeline.h"

static const char usage[] =
   "Usage: tessera-replay [OPTION...] FILE\n"
   "\n"
   "Runs a capture, and prints a table with each frame's jobs and clock cycles.\n"
   "\n"
   "  --gpu rtl|model  the gateware (default), or the C model, which has no clock\n"
   "  --compare        run the other one too, and compare the targets after each job\n"
   "  --counters       add the other counters to the table\n"
   "  --jobs           print a line for each job, not for each frame\n"
   "  --png FILE       save the last colour target\n"
   "  --rgba           its red is in the first byte, not the third as on the display\n"
   "  --timeline FILE  save the units' activity on the RTL, as a trace for Perfetto\n"
   "\n"
   "The exit status is 1 if a job faults or the GPUs differ, and 2 for bad input.\n";

struct replay {
   const char *gpu, *png, *trace, *path;
   bool compare, all_counters, each_job, red_first;

   struct tsr_player player, other;
   struct tsr_timeline timeline;

   /* The line of the table that is being added up. */
   uint32_t frame, jobs;
   uint64_t counters[TSR_HOST_COUNTERS];

   /* The last colour target, copied because its buffer may be gone by the end. */
   struct tsr_image shown;
   uint8_t *rgb;
};

static void
parse_options(struct replay *replay, int argc, char **argv)
{
   static const struct option options[] = {
      {"gpu", required_argument, NULL, 'g'},
      {"compare", no_argument, NULL, 'c'},
      {"counters", no_argument, NULL, 'C'},
      {"jobs", no_argument, NULL, 'j'},
      {"png", required_argument, NULL, 'p'},
      {"rgba", no_argument, NULL, 'r'},
      {"timeline", required_argument, NULL, 't'},
      {"help", no_argument, NULL, 'h'},
      {0},
   };

   for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
      switch (option) {
      case 'g':
         replay->gpu = optarg;
         break;
      case 'c':
         replay->compare = true;
         break;
      case 'C':
         replay->all_counters = true;
         break;
      case 'j':
         replay->each_job = true;
         break;
      case 'p':
         replay->png = optarg;
         break;
      case 'r':
         replay->red_first = true;
         break;
      case 't':
         replay->trace = optarg;
         break;
      case 'h':
         fputs(usage, stdout);
         exit(EXIT_SUCCESS);
      default:
         errx(TSR_EXIT_INPUT, "try --help");
      }
   }

   if (optind != argc - 1)
      errx(TSR_EXIT_INPUT, "give one capture; try --help");
   if (strcmp(replay->gpu, "rtl") != 0 && strcmp(replay->gpu, "model") != 0)
      errx(TSR_EXIT_INPUT, "--gpu must be rtl or model, not '%s'", replay->gpu);
   if (replay->trace && strcmp(replay->gpu, "rtl") != 0)
      errx(TSR_EXIT_INPUT, "--timeline needs --gpu rtl: the model has no clock");
   replay->path = argv[optind];
}

static bool
has_column(const struct replay *replay, unsigned counter)
{
   return replay->all_counters && counter != TSR_COUNTER_BUSY && tsr_host_counter_name(counter);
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

static bool
run_on(struct tsr_player *player, const struct tsr_capture_step *job,
       struct tsr_host_result *result)
{
   if (tsr_host_run(player->space, job->address, job->size, result))
      return true;

   fprintf(stderr, "%s: ", player->name);
   tsr_host_print_fault(stderr, result);
   return false;
}

/* Keeps the job's last picture, and returns false if the GPUs disagree about any. */
static bool
inspect_targets(struct replay *replay, const struct tsr_capture_step *job)
{
   bool same = true;

   for (uint32_t offset = 0; offset < job->size; offset += TSR_CMD_TARGET_BYTES) {
      const uint8_t *bytes =
         tsr_player_memory(&replay->player, job->address + offset, TSR_CMD_TARGET_BYTES);
      struct tsr_cmd_target target;
      struct tsr_image image;

      if (!bytes || bytes[0] != TSR_COMMAND_TARGET || !tsr_cmd_target_unpack(bytes, &target))
         continue;

      if (replay->compare && tsr_target_zs(&target, &image))
         same &= tsr_image_same(&image, &replay->player, &replay->other);
      if (!tsr_target_colour(&target, &image))
         continue;
      if (replay->compare)
         same &= tsr_image_same(&image, &replay->player, &replay->other);
      if (replay->png) {
         free(replay->rgb);
         replay->rgb = tsr_image_read_rgb(&image, &replay->player, replay->red_first);
         replay->shown = image;
      }
   }
   return same;
}

/* Returns what went wrong, or NULL. */
static const char *
run_job(struct replay *replay, const struct tsr_capture_step *job)
{
   struct tsr_host_result result, other_result;
   bool ran = run_on(&replay->player, job, &result);

   if (replay->trace)
      tsr_timeline_end_job(&replay->timeline, replay->frame);
   if (replay->compare)
      ran &= run_on(&replay->other, job, &other_result);

   replay->jobs++;
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++)
      replay->counters[i] += result.counters[i];
   if (replay->each_job)
      end_line(replay);

   if (!ran)
      return "faulted";
   return inspect_targets(replay, job) ? NULL : "gives different results on the two GPUs";
}

/* Stops at the first job that goes wrong, since later ones may only repeat its error. */
static bool
run_capture(struct replay *replay, const struct tsr_capture *capture)
{
   const char *problem = NULL;
   unsigned jobs = 0;

   for (size_t i = 0; i < capture->count && !problem; i++) {
      const struct tsr_capture_step *step = &capture->steps[i];

      tsr_player_apply(&replay->player, step);
      if (replay->compare)
         tsr_player_apply(&replay->other, step);

      if (step->type == TSR_CAPTURE_FRAME) {
         end_line(replay);
         replay->frame = step->value;
      } else if (step->type == TSR_CAPTURE_JOB) {
         problem = run_job(replay, step);
         jobs++;
      }
   }

   end_line(replay);
   if (problem)
      warnx("%s: job %u, in frame %u, %s", replay->path, jobs - 1, replay->frame, problem);
   return !problem;
}

static void
save_png(const struct replay *replay)
{
   png_image png = {
      .version = PNG_IMAGE_VERSION,
      .width = replay->shown.width,
      .height = replay->shown.height,
      .format = PNG_FORMAT_RGB,
      .flags = PNG_IMAGE_FLAG_FAST,
   };

   if (!replay->rgb)
      errx(TSR_EXIT_INPUT, "%s has no colour target to save", replay->path);
   if (!png_image_write_to_file(&png, replay->png, false, replay->rgb, 0, NULL))
      errx(TSR_EXIT_INPUT, "cannot write %s: %s", replay->png, png.message);
}

int
main(int argc, char **argv)
{
   struct replay replay = {.gpu = "rtl"};
   struct tsr_capture capture;

   parse_options(&replay, argc, argv);
   if (!tsr_capture_load(replay.path, &capture))
      return TSR_EXIT_INPUT;

   tsr_player_open(&replay.player, replay.gpu);
   if (replay.compare)
      tsr_player_open(&replay.other, strcmp(replay.gpu, "rtl") != 0 ? "rtl" : "model");
   if (replay.trace)
      tsr_timeline_open(&replay.timeline, replay.player.gpu, replay.trace);

   print_header(&replay);
   const bool ok = run_capture(&replay, &capture);

   if (replay.trace)
      tsr_timeline_close(&replay.timeline);
   if (replay.png && (ok || replay.rgb))
      save_png(&replay);
   if (fflush(stdout) || ferror(stdout))
      errx(TSR_EXIT_INPUT, "cannot write the table");

   tsr_player_close(&replay.player);
   if (replay.compare)
      tsr_player_close(&replay.other);
   tsr_capture_free(&capture);
   free(replay.rgb);
   return ok ? EXIT_SUCCESS : TSR_EXIT_GPU;
}
