/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* When LiteDRAM serves each burst that the board's bridge gives it. Times are in its clocks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TSR_DRAM_BANKS 8

struct tsr_dram_timing {
   /* When the bridge can take another burst, and when it last changed direction. */
   uint64_t issue_at, turned_at;
   bool writing;

   uint64_t bus_free_at, refresh_at, port_free_at[2];
   bool bus_writing;

   struct tsr_dram_route {
      unsigned port, bank;
   } route, write_route;

   struct tsr_dram_bank {
      uint64_t free_at, closable_at;
      uint32_t row;
      unsigned port;
      bool open;
   } banks[TSR_DRAM_BANKS];
};

/* Issues a burst. Returns when a read's first beat comes, or when a write is answered. */
uint64_t tsr_dram_issue(struct tsr_dram_timing *timing, uint64_t now, uint32_t address,
                        unsigned beats, bool write);
