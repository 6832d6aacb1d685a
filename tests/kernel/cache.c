// SPDX-License-Identifier: MIT
/*
 * The CPU reads a buffer, the GPU overwrites it, and the CPU must then read the new words.
 *
 * A small cache forgets by itself, and that would hide a missing invalidation. So
 * the old words are read again and again until the job ends, and at a real-time
 * priority, which keeps the scheduler's clean-up from running before the last read.
 */

#include <pthread.h>

#include "harness.h"

#define ROUNDS 3

/* The job writes the watched page last, some milliseconds after it starts. */
#define WORDS         (1 << 18)
#define WATCHED_WORDS (TSR_PAGE_SIZE / 4)
#define LINE_WORDS    16

/* For the scheduler to start the job. If it has not, polling gives way to a real wait. */
#define START_US 1000
#define POLLS    400

/* Returns how many of the watched lines are not those of the job that stores `value`. */
static unsigned
count_other_lines(const struct bo *target, uint32_t value)
{
   const volatile uint32_t *words = target->words;
   unsigned count = 0;

   for (unsigned i = WORDS - WATCHED_WORDS; i < WORDS; i += LINE_WORDS)
      count += words[i] != value + i;
   return count;
}

static unsigned
count_stale_lines(const struct bo *target, uint32_t value)
{
   struct bo job = store_job(target->fd, target->address, value);
   struct tsr_cmd_run run;
   bool done = false;

   tsr_cmd_run_unpack(job.words, &run);
   run.threads = WORDS;
   tsr_cmd_run_pack(job.words, &run);

   MUST(count_other_lines(target, value) == WATCHED_WORDS / LINE_WORDS);
   MUST(!submit(&job, target, NULL, 0));
   usleep(START_US);
   for (unsigned i = 0; i < POLLS && !done; i++) {
      count_other_lines(target, value);
      done = !bo_wait(target, 0, 0);
   }
   if (!done)
      bo_read(target);

   const unsigned stale = count_other_lines(target, value);

   bo_destroy(&job);
   return stale;
}

static void
set_policy(int policy, int priority)
{
   MUST(!pthread_setschedparam(pthread_self(), policy,
                               &(struct sched_param){.sched_priority = priority}));
}

void
test_cache(void)
{
   int fd = open_node(DRM_NODE_RENDER);
   struct bo target = bo_create(fd, WORDS * 4, 0);
   unsigned stale = 0;

   set_policy(SCHED_FIFO, 1);
   for (unsigned round = 1; round <= ROUNDS; round++)
      stale += count_stale_lines(&target, round << 24);
   set_policy(SCHED_OTHER, 0);

   check_equal(stale, 0, "no line is stale after the GPU overwrites what the CPU has read");
   check_equal((int64_t)get_param(fd, DRM_TESSERA_PARAM_FAULTS), 0, "the overwriting jobs ran");
   bo_destroy(&target);
   close(fd);
}
