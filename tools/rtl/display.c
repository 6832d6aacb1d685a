// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The display's clocks, and a monitor on its pins.
 *
 * A frame takes over a million clocks, so it is simulated only if it matters: if
 * the host or the CRC register will show it, or the engine competes with it for
 * the DRAM. Until that is known the beam stays parked at the start of vertical
 * blanking while time passes. Then it either catches up, on a DRAM of its own
 * since the real one's time has gone by, or the frame ends with a pulse on skip_i.
 */

#include "display.h"

#include <stdlib.h>

#include "display_shim.h"
#include "dram.h"
#include "tsr_pixel_clocks.h"

/* Time is counted so that a bus clock is the pixel clock's kHz, and a pixel is this. */
#define PIXEL_TIME (TSR_DRAM_MHZ * 1000ll)

/* For an access, a vblank or a reset to have all its effects. */
#define SETTLE_CLOCKS 4
#define RESET_CLOCKS  16

/* How often an asynchronous flip is looked at, while it waits for the end of a line. */
#define FLIP_POLL_CLOCKS 512

#define MAX_PIXELS ((size_t)2048 * 2048)

struct tsr_rtl_display {
   struct tsr_host host;
   struct tsr_display_shim *shim;
   struct tsr_display_pins pins;

   /* Copies of write-only registers. */
   struct tsr_display_size h, v;
   bool crc_enable;

   struct tsr_dram *own_dram;
   struct tsr_axi own_axi, no_engine;
   unsigned reads, settle;

   bool running, scanning, flipping;
   int64_t now, beam; /* since vertical blanking began */

   bool unseen; /* the host has not had a frame since the last latch */
   bool torn;   /* that latch came in the middle of this frame */
   size_t pixel_count;
   uint32_t pixels[MAX_PIXELS];
};

/* 0 if the beam is not moving. */
static int64_t
bus_clock_time(const struct tsr_rtl_display *d)
{
   return d->running ? tsr_pixel_clocks[d->pins.clock_select].khz : 0;
}

static int64_t
frame_time(const struct tsr_rtl_display *d)
{
   return PIXEL_TIME * (d->h.last + 1) * (d->v.last + 1);
}

static void
end_frame(struct tsr_rtl_display *d)
{
   struct tsr_frame frame = {d->h.last_visible + 1, d->v.last_visible + 1, d->pixels};

   if (d->unseen && d->host.frame && d->pixel_count == (size_t)frame.width * frame.height)
      d->host.frame(d->host.data, &frame);

   d->unseen = d->torn;
   d->torn = d->scanning = false;
   d->pixel_count = 0;
   d->now -= frame_time(d);
   d->beam -= frame_time(d);
}

/* One clock of the bus. */
static void
step(struct tsr_rtl_display *d, struct tsr_axi *axi, bool beam_moves)
{
   struct tsr_display_pins *pins = &d->pins;
   bool pixel = !d->running; /* which holds the beam in reset */

   if (beam_moves) {
      /* The offset keeps both positive, so that they round the same way. */
      int64_t before = d->beam + frame_time(d);

      d->beam += bus_clock_time(d);
      pixel = (before + bus_clock_time(d)) / PIXEL_TIME != before / PIXEL_TIME;
   }

   tsr_display_shim_clock(d->shim, pins, axi, pixel);
   d->reads += (axi->ar.valid && axi->ar.ready) - (axi->r.valid && axi->r.last);
   d->settle -= d->settle > 0;

   if (pixel && pins->de && d->scanning && d->pixel_count < MAX_PIXELS)
      d->pixels[d->pixel_count++] = pins->rgb;
   if (pins->vblank)
      end_frame(d);
   if (pins->latch) {
      d->unseen = true;
      d->torn = d->scanning;
      d->flipping = false;
   }
   if (pins->reg.valid || pins->vblank || pins->skip || pins->latch || pins->running != d->running)
      d->settle = SETTLE_CLOCKS;
   if (pins->running != d->running)
      d->now = d->beam = 0;
   d->running = pins->running;
   pins->reg.valid = pins->skip = false;
}

/* Brings the beam up to the present, or a little beyond so that no read is left in flight. */
static void
start_scanning(struct tsr_rtl_display *d)
{
   d->scanning = true;
   while ((d->scanning && d->beam < d->now) || d->reads || d->own_axi.ar.valid) {
      step(d, &d->own_axi, d->scanning);
      tsr_dram_clock(d->own_dram, &d->no_engine, &d->own_axi);
   }
}

static bool
parked(const struct tsr_rtl_display *d)
{
   return !d->scanning && !d->settle && !d->reads && !d->pins.reg.valid && !d->pins.skip;
}

void
tsr_rtl_display_clock(struct tsr_rtl_display *d, struct tsr_axi *axi, bool contended)
{
   d->now += bus_clock_time(d);

   if (parked(d) && bus_clock_time(d)) {
      bool over = d->now >= frame_time(d);

      if (contended || (over && (d->crc_enable || (d->unseen && d->host.frame)))) {
         start_scanning(d);
      } else if (over) {
         d->now -= frame_time(d);
         d->pins.skip = true;
      }
   }

   if (!parked(d) || axi->ar.valid)
      step(d, axi, d->scanning && d->beam < d->now);
}

uint64_t
tsr_rtl_display_skip(struct tsr_rtl_display *d, uint64_t clocks)
{
   if (!parked(d))
      return 0;

   uint64_t wait = tsr_rtl_display_wait(d);

   if (clocks >= wait)
      clocks = wait - 1;
   d->now += (int64_t)clocks * bus_clock_time(d);
   return clocks;
}

uint64_t
tsr_rtl_display_wait(const struct tsr_rtl_display *d)
{
   const int64_t left = frame_time(d) - d->now;

   if (d->settle)
      return d->settle;
   if (!bus_clock_time(d))
      return TSR_DEVICE_IDLE;

   uint64_t clocks = left > 0 ? 1 + left / bus_clock_time(d) : 1;

   return d->flipping && clocks > FLIP_POLL_CLOCKS ? FLIP_POLL_CLOCKS : clocks;
}

void
tsr_rtl_display_access(struct tsr_rtl_display *d, bool write, uint32_t offset, uint32_t value)
{
   d->pins.reg.valid = true;
   d->pins.reg.write = write;
   d->pins.reg.offset = offset;
   d->pins.reg.wdata = value;

   if (write && offset == TSR_REG_DISPLAY_H_SIZE)
      tsr_display_size_unpack(&value, &d->h);
   if (write && offset == TSR_REG_DISPLAY_V_SIZE)
      tsr_display_size_unpack(&value, &d->v);
   if (write && offset == TSR_REG_DISPLAY_CRC_ENABLE)
      d->crc_enable = value & 1;
   if (write && offset == TSR_REG_DISPLAY_COMMIT && value & TSR_DISPLAY_COMMIT_NOW_MASK)
      d->flipping = true;
}

uint32_t
tsr_rtl_display_result(const struct tsr_rtl_display *d)
{
   return d->pins.rdata;
}

bool
tsr_rtl_display_irq(const struct tsr_rtl_display *d)
{
   return d->pins.irq;
}

struct tsr_rtl_display *
tsr_rtl_display_create(const struct tsr_host *host)
{
   struct tsr_rtl_display *d = calloc(1, sizeof(*d));

   if (!d)
      abort();

   d->host = *host;
   d->shim = tsr_display_shim_create();
   d->own_dram = tsr_dram_create(host, false);
   d->pins.clocks = tsr_offered_clocks(host);

   for (unsigned i = 0; i <= RESET_CLOCKS; i++) {
      d->pins.reset = i < RESET_CLOCKS;
      tsr_display_shim_clock(d->shim, &d->pins, &d->own_axi, true);
   }
   return d;
}

void
tsr_rtl_display_destroy(struct tsr_rtl_display *d)
{
   tsr_display_shim_destroy(d->shim);
   tsr_dram_destroy(d->own_dram);
   free(d);
}
