/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a host (QEMU, the ioctl shim, a tool) sees of a GPU. libtessera-model.so
 * and libtessera-rtl.so each export one `tsr_device_ops`.
 *
 * A device is passive and has no threads: time passes, and callbacks are made,
 * only inside calls to it, which the host serialises.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TSR_DEVICE_OPS_SYMBOL "tsr_device_ops"
#define TSR_DEVICE_IDLE       UINT64_MAX

/* A frame that was scanned out, as tightly packed XRGB8888. */
struct tsr_frame {
   unsigned width, height;
   const uint32_t *pixels;
};

struct tsr_host {
   void *data;

   /*
    * Returns the 4 KiB page at this bus address, or NULL for a bus error. The
    * pointer must stay good for as long as the page is the GPU's to use.
    */
   void *(*page)(void *data, uint32_t address);

   /* The interrupt line changed. */
   void (*irq)(void *data, bool level);

   /*
    * The display finished a frame that follows a flip or a mode set. NULL if
    * nobody watches, which lets the device skip making the pixels.
    */
   void (*frame)(void *data, const struct tsr_frame *frame);

   /* The largest mode that the display offers. */
   unsigned max_width, max_height;
};

struct tsr_device;

struct tsr_device_ops {
   /* Keeps a copy of *host. The device starts out of reset, at time 0. */
   struct tsr_device *(*create)(const struct tsr_host *host);
   void (*destroy)(struct tsr_device *device);

   uint32_t (*read)(struct tsr_device *device, uint32_t offset);
   void (*write)(struct tsr_device *device, uint32_t offset, uint32_t value);

   /*
    * Lets this many nanoseconds pass (0 is allowed). Returns how long the host
    * may wait before it calls again without delaying an interrupt noticeably,
    * or TSR_DEVICE_IDLE if nothing will happen until a register is written.
    * A write can change that answer, so call run(device, 0) after one.
    *
    * The model does all queued work in the first call, however short.
    */
   uint64_t (*run)(struct tsr_device *device, uint64_t ns);
};

extern const struct tsr_device_ops tsr_device_ops;
