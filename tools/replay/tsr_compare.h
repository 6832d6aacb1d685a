/* SPDX-License-Identifier: MIT */
/* Finds the first difference between what a job left on the RTL and on the model. */
#pragma once

#include "tsr_jobs.h"

/* The model must be observed by `observer` while it runs each job. */
struct tsr_comparison {
   struct tsr_observer observer;
   struct tsr_player *rtl, *model;
};

void tsr_comparison_start(struct tsr_comparison *comparison, struct tsr_player *rtl,
                          struct tsr_player *model);

/* Returns false, and describes the first difference on standard error, if there is one. */
bool tsr_compare_job(const struct tsr_comparison *comparison, const struct tsr_capture_step *job);
