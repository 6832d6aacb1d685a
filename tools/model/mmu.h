/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The page walk. */
#pragma once

#include "memory.h"
#include "tsr_device.h"

/* `root` is the bus address of the page table. */
enum tsr_fault tsr_model_walk(const struct tsr_host *host, uint32_t root, uint32_t address,
                              struct tsr_mem_page *page);
