/* SPDX-License-Identifier: MIT */
/*
 * Walks through the selected jobs of a capture, and runs the others on the way.
 *
 *    struct tsr_jobs jobs = tsr_jobs_of(&capture, &player, selection);
 *    while (tsr_jobs_next(&jobs))
 *       tsr_jobs_run(&jobs, observer);
 */
#pragma once

#include "../model/observer.h"
#include "tsr_player.h"

/* Which of a capture's jobs a tool reports on. The earlier ones still run. */
struct tsr_selection {
   int64_t frame, job; /* each may be TSR_ANY */
};

#define TSR_ANY       (-1)
#define TSR_EVERY_JOB ((struct tsr_selection){TSR_ANY, TSR_ANY})

struct tsr_jobs {
   const struct tsr_capture *capture;
   struct tsr_player *player;
   struct tsr_selection selection;
   size_t next, end; /* steps */

   /* The job that has been reached. Jobs count from 0 through the whole capture. */
   const struct tsr_capture_step *job;
   unsigned number;
   uint32_t frame;

   /* If set, sees the steps between the jobs, while the frame is a selected one. */
   void (*on_step)(const struct tsr_capture_step *step);

   bool faulted; /* any job so far */
};

/* Takes the value of --frame or --job, whose options are 'f' and 'j'. Ignores the others. */
void tsr_parse_selection(int option, const char *text, struct tsr_selection *selection);

/* The jobs that must run to reach the last selected one. Exits if a frame or job is missing. */
unsigned tsr_jobs_count(const struct tsr_capture *capture, struct tsr_selection selection);

struct tsr_jobs tsr_jobs_of(const struct tsr_capture *capture, struct tsr_player *player,
                            struct tsr_selection selection);

/* Brings the memory to where the next selected job starts. False after the last. */
bool tsr_jobs_next(struct tsr_jobs *jobs);

/* Runs the job that has been reached, and reports a fault. An observer needs the model. */
struct tsr_host_result tsr_jobs_run(struct tsr_jobs *jobs, struct tsr_observer *observer);

/* Has the model call `observer`, or nothing if that is NULL. */
void tsr_observe(struct tsr_player *model, struct tsr_observer *observer);
