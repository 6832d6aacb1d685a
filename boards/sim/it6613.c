// SPDX-License-Identifier: MIT
/*
 * The IT6613 at its I2C pins, with a monitor's EDID behind it. It holds the bus to
 * standard-mode timing. It is built on the meanings of the register bits, so it shows
 * that the set-up is complete and in order, not that the analogue values are right.
 */

#include <err.h>
#include <string.h>

#include "sim.h"

#define ADDRESS 0x4c

#define MIN_LOW_NS  4700
#define MIN_HIGH_NS 4000

enum {
   RESET = 0x04,
   STATUS = 0x0e,
   BANK = 0x0f,
   DDC_MASTER = 0x10,
   DDC_ADDRESS = 0x11,
   DDC_OFFSET = 0x12,
   DDC_COUNT = 0x13,
   DDC_COMMAND = 0x15,
   DDC_STATUS = 0x16,
   DDC_FIFO = 0x17,
   DRIVER = 0x61,
   TMDS_PLL = 0x62,
   INPUT_PLL = 0x64,
   HDMI_MODE = 0xc0,
   MUTE = 0xc1,
};

bool sim_monitor_unplugged;

static uint8_t registers[256] = {[RESET] = 0x1c, [DRIVER] = 0x10, [MUTE] = 1, [HDMI_MODE] = 1};
static uint8_t fifo[32];
static unsigned fifo_next, fifo_count;
static bool driving;

/* Version 1.3, for 640x480 and 800x600 at 60 Hz, with one extension. */
static uint8_t
edid_byte(unsigned offset)
{
   static uint8_t edid[128] = {
      0, 255, 255, 255, 255, 255, 255, 0, 0x52, 0x72, [18] = 1, 3, 0x80, [35] = 0x21, [126] = 1,
   };
   uint8_t sum = 0;

   memset(edid + 38, 1, 16);
   for (unsigned i = 0; i < 127; i++)
      sum += edid[i];
   return offset == 127 ? -sum : edid[offset % 128];
}

static void
run_ddc(unsigned command)
{
   const bool answered = !sim_monitor_unplugged && registers[DDC_ADDRESS] == 0xa0;

   if (registers[DDC_MASTER] != 1)
      errx(1, "the IT6613's DDC was used while its HDCP core owns it");

   if (command == 9)
      fifo_next = fifo_count = 0;
   for (unsigned i = 0; command == 3 && answered && i < registers[DDC_COUNT]; i++) {
      if (fifo_count == sizeof(fifo))
         errx(1, "the IT6613's DDC FIFO overflowed");
      fifo[fifo_count++] = edid_byte(registers[DDC_OFFSET] + i);
   }
   registers[DDC_STATUS] = command == 9 || answered ? 0x80 : 0x20;
}

static void
write_register(uint8_t index, uint8_t value)
{
   registers[index] = value;
   if (index == DDC_COMMAND)
      run_ddc(value);

   /* The driver must leave its reset last: after the video core, and both PLLs at low gain. */
   const bool ready = !(registers[RESET] & 0x28) && (registers[TMDS_PLL] & 0xcc) == 0x08 &&
                      (registers[INPUT_PLL] & 0xc4) == 0x04;

   driving = ready && (index == DRIVER ? !(value & 0x30) : driving);
}

static uint8_t
read_register(uint8_t index)
{
   if (index == DDC_FIFO)
      return fifo_next < fifo_count ? fifo[fifo_next++] : 0;
   if (index == STATUS)
      return sim_monitor_unplugged ? 0 : 0x60;
   return registers[index];
}

bool
sim_hdmi_is_on(void)
{
   return driving && !registers[BANK] && !(registers[MUTE] & 1) && !(registers[HDMI_MODE] & 1);
}

static struct {
   bool selected, reading, scl, sda;
   unsigned bits, bytes;
   uint8_t shift, index;
   uint64_t edge;
} bus = {.scl = true, .sda = true};

/* Returns whether to acknowledge it. */
static bool
take_byte(void)
{
   if (bus.bytes == 0) {
      bus.selected = bus.shift >> 1 == ADDRESS;
      bus.reading = bus.shift & 1;
   } else if (bus.reading) {
      return false;
   } else if (bus.bytes == 1) {
      bus.index = bus.shift;
   } else {
      write_register(bus.index++, bus.shift);
   }
   return bus.selected;
}

/* Returns the level to leave SDA at, after SCL has fallen. */
static bool
next_bit(void)
{
   if (bus.bits == 8)
      return !take_byte();
   if (bus.bits == 9) {
      bus.bits = 0;
      bus.bytes++;
      bus.selected &= !(bus.shift & 1);
      if (bus.selected && bus.reading)
         bus.shift = read_register(bus.index++);
   }
   return !bus.selected || !bus.reading || bus.shift >> 7;
}

/* A line has changed. Returns false to pull SDA low. */
bool
sim_i2c_lines(bool scl, bool sda)
{
   static bool out = true;

   if (scl != bus.scl) {
      if ((sim_clocks - bus.edge) * 1000 / SIM_SOC_MHZ < (scl ? MIN_LOW_NS : MIN_HIGH_NS))
         errx(1, "the IT6613's SCL is too fast");
      bus.edge = sim_clocks;

      if (scl) {
         bus.shift = bus.shift << 1 | sda;
         bus.bits++;
      } else if (bus.selected) {
         out = next_bit();
      }
   } else if (scl && sda != bus.sda) {
      bus.selected = !sda;
      bus.reading = false;
      bus.bits = bus.bytes = 0;
   }

   bus.scl = scl;
   bus.sda = sda;
   return out;
}
