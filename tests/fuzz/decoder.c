// SPDX-License-Identifier: MIT
/*
 * Changes words of the commands, descriptors and code in a capture, and has the
 * decoder, the pictures and the pixel trace go through it. Beside surviving, they
 * must agree on whether it faults: watching the model changes nothing.
 */

#include <png.h>
#include <stdlib.h>

#include "../compiler/report.h"
#include "fuzz.h"
#include "tsr_decode.h"
#include "tsr_pictures.h"
#include "tsr_pixel_trace.h"

#define MAX_WORDS   65536
#define MAX_CHANGES 4

/* In instructions. The scene needs about half of this. */
#define JOB_LIMIT 40000

static struct tsr_capture capture;

/* The words that are not zero, and those beside them: all, and those outside the code. */
static struct {
   uint32_t *words[MAX_WORDS];
   size_t count;
} places[2];

static unsigned rounds, faults;

static void
find_places(void)
{
   uint32_t flags = 0;

   for (size_t i = 0; i < capture.count; i++) {
      const struct tsr_capture_step *step = &capture.steps[i];
      uint32_t *words = (uint32_t *)step->data;

      flags = step->type == TSR_CAPTURE_BUFFER ? step->value : flags;
      for (uint32_t w = 0; step->type == TSR_CAPTURE_DATA && w < step->size / 4; w++) {
         for (unsigned p = 0; p < (flags ? 1 : 2) && (words[w] || words[w ^ 1]); p++) {
            if (places[p].count < MAX_WORDS)
               places[p].words[places[p].count++] = &words[w];
         }
      }
   }
}

static uint32_t *
pick_word(void)
{
   const unsigned p = below(4) != 0;

   return places[p].words[below(places[p].count)];
}

/* The sanitizer checks that all of a picture can be read. */
static void
read_picture(const struct tsr_picture *picture, void *sum)
{
   const size_t size = PNG_IMAGE_PIXEL_SIZE(picture->format) * picture->width * picture->height;

   *(int *)sum += !memchr(picture->pixels, 0, size);
}

static bool
decodes(struct tsr_player *model)
{
   return tsr_decode_capture(&capture, model, TSR_EVERY_JOB, below(8) == 0);
}

static bool
makes_pictures(struct tsr_player *model)
{
   int sum = 0;

   return tsr_make_pictures(&capture, model, TSR_EVERY_JOB,
                            &(struct tsr_picture_options){.take = read_picture, .data = &sum});
}

static bool
traces(struct tsr_player *model)
{
   struct tsr_jobs jobs = tsr_jobs_of(&capture, model, TSR_EVERY_JOB);

   tsr_trace_pixel(&jobs, below(40), below(20));
   return !jobs.faulted;
}

static bool
quietly(bool (*tool)(struct tsr_player *model))
{
   FILE *const real_out = stdout, *const real_err = stderr;
   struct tsr_player model;
   struct gathered output;

   tsr_player_open(&model, "model");
   tsr_host_set_limits(model.gpu, JOB_LIMIT, JOB_LIMIT);
   gather(&output);

   stdout = stderr = output.file;
   const bool ok = tool(&model);
   stdout = real_out;
   stderr = real_err;

   free(gathered_text(&output));
   tsr_player_close(&model);
   return ok;
}

static bool
tools_agree(void)
{
   uint32_t *words[MAX_CHANGES], old[MAX_CHANGES];
   size_t changes = 1 + below(MAX_CHANGES);

   for (size_t i = 0; i < changes; i++) {
      words[i] = pick_word();
      old[i] = *words[i];

      const uint32_t values[] = {old[i] ^ 1u << below(32), old[i] ^ 1u << below(12), *pick_word(),
                                 random()};

      *words[i] = values[below(4)];
   }

   const bool decoded = quietly(decodes), pictured = quietly(makes_pictures),
              traced = quietly(traces);

   while (changes--)
      *words[changes] = old[changes];

   if (decoded != traced || pictured != traced)
      printf("# ran without a fault: decoder %d, pictures %d, trace %d\n", decoded, pictured,
             traced);
   rounds++;
   faults += !traced;
   return decoded == traced && pictured == traced;
}

int
main(int argc, char **argv)
{
   if (!tsr_capture_load(argc == 2 ? argv[1] : "-", &capture))
      return EXIT_FAILURE;

   find_places();
   report(quietly(decodes), "the capture runs before it is changed");
   fuzz("the tools survive a changed capture, and agree about it", 100, tools_agree);
   printf("# %u of %u faulted\n", faults, rounds);
   tsr_capture_free(&capture);
   return test_status();
}
