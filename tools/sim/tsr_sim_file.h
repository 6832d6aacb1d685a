/* SPDX-License-Identifier: MIT */
/* An open render node, as the kernel driver would keep it. */
#pragma once

#include "tsr_sim_job.h"

struct tsr_sim_file;

struct tsr_sim_file *tsr_sim_file_create(const struct tsr_sim_device *device);

/* Returns 0 or a negative errno. */
int tsr_sim_file_ioctl(struct tsr_sim_file *file, unsigned long request, void *arg);
