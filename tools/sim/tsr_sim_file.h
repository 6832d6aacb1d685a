/* SPDX-License-Identifier: MIT */
/* An open render node, as the kernel driver would keep it. */
#pragma once

#include "tsr_host_gpu.h"

struct tsr_sim_file;

/* If `counters` is not NULL, each job adds a line to it. */
struct tsr_sim_file *tsr_sim_file_create(struct tsr_host_gpu *gpu, FILE *counters);

/* Returns 0 or a negative errno. */
int tsr_sim_file_ioctl(struct tsr_sim_file *file, unsigned long request, void *arg);

void tsr_sim_print_counter_names(FILE *out);
