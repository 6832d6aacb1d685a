/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The host's memory, behind the timing of the board's DRAM. */
#pragma once

#include "axi.h"
#include "tsr_device.h"

#define TSR_DRAM_MHZ 75

struct tsr_dram;

/* With `scanout`, it carries the reads of an 800x600 display that is not there. */
struct tsr_dram *tsr_dram_create(const struct tsr_host *host, bool scanout);
void tsr_dram_destroy(struct tsr_dram *dram);

/* A clock edge: makes the transfers that the wires show, and drives its side anew. */
void tsr_dram_clock(struct tsr_dram *dram, struct tsr_axi *engine, struct tsr_axi *display);
