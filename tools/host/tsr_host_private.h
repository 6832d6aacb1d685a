/* SPDX-License-Identifier: MIT */
/* What the files of the bare-metal host share. */
#pragma once

#include "tsr_device.h"
#include "tsr_host_gpu.h"
#include "tsr_host_heap.h"

struct tsr_host_gpu {
   void *library;
   const struct tsr_device_ops *ops;
   struct tsr_device *device;
   bool irq;

   void (*watcher)(void *data);
   void *watcher_data;
   uint64_t waited_ns; /* of the GPU's time, for all jobs */

   int ram_fd;
   uint8_t *ram;
   struct tsr_host_heap heap;

   struct tsr_host_buffer ring;
   uint32_t tail, fence;
};

struct tsr_host_space {
   struct tsr_host_gpu *gpu;
   struct tsr_host_buffer root;

   /* What is freed with the space: its second-level tables, and tsr_host_map_new()'s memory. */
   struct tsr_host_buffer *owned;
   unsigned owned_count;
};
