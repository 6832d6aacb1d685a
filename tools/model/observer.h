/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Lets a tool watch the model work. The tool embeds this, and leaves NULL the
 * calls that it does not want. Watching changes no result.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tsr_spec.h"

struct tsr_device;
struct tsr_model_context;
struct tsr_model_image;
struct tsr_model_quad;
struct tsr_model_warp;

/* An instruction that has just run. */
struct tsr_observed_step {
   const struct tsr_model_context *context;
   const struct tsr_model_warp *warp;
   unsigned position;
   uint64_t bits;
   uint16_t active_before, active;

   const uint32_t (*registers)[TSR_WARP_THREADS];
   unsigned register_mask;
};

/* A pixel's words in the tile buffers. */
struct tsr_observed_pixel {
   uint32_t colour, zs;
};

struct tsr_observer {
   /* A well-formed command has run, perhaps into a fault. */
   void (*command)(struct tsr_observer *observer, uint32_t address, const uint8_t *bytes);

   /* A thread sampled this layer of the texture whose descriptor is at `address`. */
   void (*sample)(struct tsr_observer *observer, uint32_t address, unsigned layer);

   /* A thread ran `store.helpers`, which is how scratch memory is written. */
   void (*scratch)(struct tsr_observer *observer, uint32_t address);

   /* A tile that was drawn to is finished. Its depth may never reach memory. */
   void (*tile)(struct tsr_observer *observer, unsigned x, unsigned y, struct tsr_model_image *zs);

   /*
    * These three go together, and follow each quad that covers pixel (x, y). It is
    * shaded as quad 0 of a warp of its own. `passed` is the depth and stencil test's verdict.
    */
   unsigned x, y;
   void (*fragment)(struct tsr_observer *observer, const struct tsr_model_quad *quad,
                    struct tsr_observed_pixel before);
   void (*step)(struct tsr_observer *observer, const struct tsr_observed_step *step);
   void (*outcome)(struct tsr_observer *observer, bool passed, struct tsr_observed_pixel after);
};

/* Which of its quad's threads has the pixel. */
static inline unsigned
tsr_observer_thread(const struct tsr_observer *observer)
{
   return observer->y % 2 * 2 + observer->x % 2;
}

/* The model's library exports this by name. NULL ends the watch. */
void tsr_model_observe(struct tsr_device *dev, struct tsr_observer *observer);
