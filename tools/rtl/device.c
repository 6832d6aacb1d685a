// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The gateware as a device: it clocks the engine, the display and the DRAM
 * together, and stops the engine's clock while it has nothing to do.
 *
 * TESSERA_MHZ sets the engine's clock, up to the bus's 75. TESSERA_SCANOUT=1
 * loads the DRAM as a display would, for hosts that drive none.
 */

#include <stdio.h>
#include <stdlib.h>

#include "display.h"
#include "dram.h"
#include "engine.h"
#include "tsr_spec.h"

#define DISPLAY_REGISTERS (TSR_REGISTER_BYTES / 2)
#define RESET_CLOCKS      64

/* For the interrupt to cross to the bus's clock after the engine's last action. */
#define LINGER_CLOCKS 16

/* How often a busy engine is looked at. */
#define POLL_CLOCKS 512

struct tsr_device {
   struct tsr_host host;
   struct tsr_engine *engine;
   struct tsr_rtl_display *display;
   struct tsr_dram *dram;

   struct tsr_engine_pins pins;
   struct tsr_axi display_axi;
   bool irq;

   unsigned mhz, phase, linger;

   /* A register access takes clocks, so the device can be a little ahead of its host. */
   uint64_t clocks, host_ns;
};

static void
update_irq(struct tsr_device *dev)
{
   bool level = dev->pins.irq || tsr_rtl_display_irq(dev->display);

   if (level != dev->irq && dev->host.irq)
      dev->host.irq(dev->host.data, level);
   dev->irq = level;
}

/* The engine's edges fall on the bus's nearest ones, as its synchronisers would see them. */
static void
tick(struct tsr_device *dev)
{
   if (dev->linger) {
      dev->phase += dev->mhz;
      tsr_engine_clock(dev->engine, &dev->pins, dev->phase >= TSR_DRAM_MHZ);
      dev->phase %= TSR_DRAM_MHZ;
      dev->linger = dev->pins.active || dev->pins.reg.valid ? LINGER_CLOCKS : dev->linger - 1;
   }
   tsr_rtl_display_clock(dev->display, &dev->display_axi, dev->pins.active);
   tsr_dram_clock(dev->dram, &dev->pins.axi, &dev->display_axi);
   dev->clocks++;
}

static uint64_t
device_run(struct tsr_device *dev, uint64_t ns)
{
   dev->host_ns += ns;

   const uint64_t until = dev->host_ns * TSR_DRAM_MHZ / 1000;

   while (dev->clocks < until) {
      if (!dev->linger)
         dev->clocks += tsr_rtl_display_skip(dev->display, until - dev->clocks);
      if (dev->clocks < until)
         tick(dev);
   }
   update_irq(dev);

   uint64_t wait = tsr_rtl_display_wait(dev->display);

   if (dev->linger && wait > POLL_CLOCKS)
      wait = POLL_CLOCKS;
   if (wait == TSR_DEVICE_IDLE)
      return wait;
   return (dev->clocks - until + wait) * 1000 / TSR_DRAM_MHZ + 1;
}

static uint32_t
access_register(struct tsr_device *dev, bool write, uint32_t offset, uint32_t value)
{
   if (offset >= DISPLAY_REGISTERS) {
      tsr_rtl_display_access(dev->display, write, offset, value);
      tick(dev);
      value = tsr_rtl_display_result(dev->display);
   } else {
      dev->pins.reg.valid = true;
      dev->pins.reg.write = write;
      dev->pins.reg.offset = offset;
      dev->pins.reg.wdata = value;
      dev->linger = LINGER_CLOCKS;
      do {
         tick(dev);
      } while (!dev->pins.reg.ready);
      dev->pins.reg.valid = false;
      value = dev->pins.reg.rdata;
   }

   /* A write's effect on the interrupt shows before the host goes on. */
   for (unsigned i = 0; write && i < 4; i++)
      tick(dev);
   update_irq(dev);
   return value;
}

static uint32_t
device_read(struct tsr_device *dev, uint32_t offset)
{
   return access_register(dev, false, offset, 0);
}

static void
device_write(struct tsr_device *dev, uint32_t offset, uint32_t value)
{
   access_register(dev, true, offset, value);
}

static void
device_destroy(struct tsr_device *dev)
{
   tsr_engine_destroy(dev->engine);
   tsr_rtl_display_destroy(dev->display);
   tsr_dram_destroy(dev->dram);
   free(dev);
}

static void
power_on(struct tsr_device *dev)
{
   for (unsigned i = 0; i < 2 * RESET_CLOCKS; i++) {
      dev->pins.reset = i < RESET_CLOCKS;
      tsr_engine_clock(dev->engine, &dev->pins, true);
   }
}

static long
setting(const char *name, long usual)
{
   const char *text = getenv(name);

   return text && *text ? strtol(text, NULL, 10) : usual;
}

static struct tsr_device *
device_create(const struct tsr_host *host)
{
   const long mhz = setting("TESSERA_MHZ", TSR_CLOCK_MHZ);

   if (mhz < TSR_DRAM_MHZ / 3 || mhz > TSR_DRAM_MHZ) {
      fprintf(stderr, "tessera: TESSERA_MHZ must be from %d to %d\n", TSR_DRAM_MHZ / 3,
              TSR_DRAM_MHZ);
      return NULL;
   }

   struct tsr_device *dev = calloc(1, sizeof(*dev));

   if (!dev)
      return NULL;

   dev->host = *host;
   dev->mhz = mhz;
   dev->engine = tsr_engine_create();
   dev->display = tsr_rtl_display_create(&dev->host);
   dev->dram = tsr_dram_create(&dev->host, setting("TESSERA_SCANOUT", 0));
   power_on(dev);
   return dev;
}

__attribute__((visibility("default"))) const struct tsr_device_ops tsr_device_ops = {
   .create = device_create,
   .destroy = device_destroy,
   .read = device_read,
   .write = device_write,
   .run = device_run,
};
