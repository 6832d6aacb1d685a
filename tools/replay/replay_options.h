/* SPDX-License-Identifier: MIT */
/* tessera-replay's command line. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct replay_options {
   const char *path, *gpu;
   bool compare, all_counters, each_job, red_first, progress;

   const char *png, *timeline, *wave; /* each may be NULL */
   uint64_t cycles[2];                /* the waveform's first and last */
};

/* Exits after --help, or on bad input. */
struct replay_options parse_replay_options(int argc, char **argv);
