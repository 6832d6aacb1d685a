/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the GPU is in QEMU on any bus: a register window, a bus master and an interrupt. */
#pragma once

#include "exec/memory.h"
#include "hw/qdev-properties.h"

typedef struct TesseraGpu {
   /* Properties */
   char *library;
   char *frames_dir;
   char *cycles_path;
   char *instructions_path;
   uint32_t width, height;
   uint32_t dilation; /* virtual nanoseconds in one of the GPU's, for a CPU above 1000 MIPS */

   /* The bus sets these before it realizes the GPU, and maps the registers after. */
   AddressSpace *dma;
   qemu_irq irq;
   MemoryRegion registers;

   const struct tsr_device_ops *ops;
   struct tsr_device *gpu;
   QEMUTimer *timer;
   Notifier exit;
   int64_t gpu_time; /* how far the GPU has run, in its own time */

   unsigned frames;
   FILE *cycles, *instructions;
   uint32_t busy_at_flip;
   int64_t instructions_at_flip;
} TesseraGpu;

/* The properties of a device that holds a TesseraGpu called gpu. */
#define TESSERA_GPU_PROPERTIES(type)                                                               \
   DEFINE_PROP_STRING("library", type, gpu.library),                                               \
      DEFINE_PROP_STRING("frames", type, gpu.frames_dir),                                          \
      DEFINE_PROP_STRING("cycles", type, gpu.cycles_path),                                         \
      DEFINE_PROP_STRING("instructions", type, gpu.instructions_path),                             \
      DEFINE_PROP_UINT32("width", type, gpu.width, 800),                                           \
      DEFINE_PROP_UINT32("height", type, gpu.height, 600),                                         \
      DEFINE_PROP_UINT32("dilation", type, gpu.dilation, 1)

extern const VMStateDescription tessera_gpu_vmstate;

void tessera_gpu_realize(TesseraGpu *s, Object *owner, Error **errp);

/* The GPU forgets everything, as it does without power. */
void tessera_gpu_reset(TesseraGpu *s);
