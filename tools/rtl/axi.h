/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The wires of an AXI4 port of 8-byte beats, as they stand just before a clock edge. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct tsr_axi_address {
   bool valid, ready;
   uint32_t addr;
   unsigned len; /* beats, less one */
};

struct tsr_axi {
   struct tsr_axi_address ar, aw;
   struct {
      bool valid, ready, last, error;
      uint64_t data;
   } r;
   struct {
      bool valid, ready, last;
      uint8_t strb;
      uint64_t data;
   } w;
   struct {
      bool valid, ready, error;
   } b;
};
