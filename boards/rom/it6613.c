// SPDX-License-Identifier: MIT
/*
 * The IT6613 HDMI transmitter, in DVI mode for pixel clocks below 80 MHz. Linux has
 * no driver for it, and the pixel clock never changes, so this is done once. The
 * monitor's DDC is behind it.
 */

#include <stdio.h>

#include "rom.h"

#ifdef CSR_IT6613_BASE

#define ADDRESS 0x4c

enum {
   REG_RESET = 0x04,
   REG_STATUS = 0x0e,
   REG_BANK = 0x0f,
   REG_DDC_MASTER = 0x10,
   REG_DDC_ADDRESS = 0x11,
   REG_DDC_OFFSET = 0x12,
   REG_DDC_COUNT = 0x13,
   REG_DDC_SEGMENT = 0x14,
   REG_DDC_COMMAND = 0x15,
   REG_DDC_STATUS = 0x16,
   REG_DDC_FIFO = 0x17,
   REG_DRIVER = 0x61,
   REG_TMDS_PLL = 0x62,
   REG_DRIVER_CURRENT = 0x63,
   REG_INPUT_PLL = 0x64,
   REG_HDMI_MODE = 0xc0,
   REG_MUTE = 0xc1,
};

#define RESET_ALL      0x3d
#define RESET_UNUSED   0x15 /* audio and HDCP */
#define STATUS_PLUGGED 0x40
#define DRIVER_RESET   0x10
#define DDC_READ_EDID  0x03
#define DDC_CLEAR      0x09
#define DDC_DONE       0x80
#define DDC_ERRORS     0x38
#define DDC_FIFO_BYTES 32

static void
drive(bool scl, bool sda)
{
   it6613_w_write(scl << CSR_IT6613_W_SCL_OFFSET | !sda << CSR_IT6613_W_OE_OFFSET);
}

/* Waits out half a bit at 100 kHz, and returns SDA. */
static bool
set_lines(bool scl, bool sda)
{
   drive(scl, sda);
   busy_wait_us(5);
   return it6613_r_read();
}

/* Clocks out eight bits and an acknowledgement, and returns the nine that were on the line. */
static unsigned
exchange(uint8_t byte, bool acknowledge)
{
   unsigned seen = 0;

   for (int i = 8; i >= 0; i--) {
      const bool bit = (byte << 1 | !acknowledge) >> i & 1;

      set_lines(false, bit);
      seen = seen << 1 | set_lines(true, bit);
      drive(false, bit);
      busy_wait_us(1);
   }
   return seen;
}

static bool
send(uint8_t byte)
{
   return !(exchange(byte, false) & 1);
}

static bool
start(bool reading)
{
   set_lines(false, true);
   set_lines(true, true);
   set_lines(true, false);
   set_lines(false, false);
   return send(ADDRESS << 1 | reading);
}

static void
stop(void)
{
   set_lines(false, false);
   set_lines(true, false);
   set_lines(true, true);
}

static bool
write_register(uint8_t reg, uint8_t value)
{
   const bool ok = start(false) && send(reg) && send(value);

   stop();
   return ok;
}

/* Returns -1 if the chip does not answer. */
static int
read_register(uint8_t reg)
{
   const int value = start(false) && send(reg) && start(true) ? exchange(0xff, false) >> 1 : -1u;

   stop();
   return value;
}

bool
hdmi_start(void)
{
   static const uint8_t steps[][2] = {
      {REG_BANK, 0},
      {REG_RESET, RESET_ALL},
      {REG_RESET, 0},
      {REG_HDMI_MODE, 0},
      {REG_RESET, RESET_UNUSED},
      {REG_DRIVER, DRIVER_RESET},
      {REG_TMDS_PLL, 0x18},
      {REG_DRIVER_CURRENT, 0x10},
      {REG_INPUT_PLL, 0x0c},
      {REG_DRIVER, 0},
      {REG_MUTE, 0},
   };
   bool ok = true;

   /* A reset may have come in the middle of a read. */
   exchange(0xff, false);
   stop();

   for (unsigned i = 0; ok && i < sizeof(steps) / sizeof(steps[0]); i++) {
      ok = write_register(steps[i][0], steps[i][1]);
      busy_wait_us(100);
   }
   if (!ok)
      printf("the HDMI transmitter does not answer\n");
   return ok;
}

static bool
run_ddc(uint8_t command)
{
   int status = 0;

   write_register(REG_DDC_COMMAND, command);
   for (unsigned tries = 0; tries < 100 && !(status & (DDC_DONE | DDC_ERRORS)); tries++)
      status = read_register(REG_DDC_STATUS);
   return (status & (DDC_DONE | DDC_ERRORS)) == DDC_DONE;
}

bool
hdmi_read_edid(uint8_t edid[EDID_BYTES])
{
   bool ok = read_register(REG_STATUS) & STATUS_PLUGGED;
   uint8_t sum = 0;

   write_register(REG_DDC_MASTER, 1);
   write_register(REG_DDC_ADDRESS, 0xa0);
   write_register(REG_DDC_COUNT, DDC_FIFO_BYTES);
   write_register(REG_DDC_SEGMENT, 0);
   for (unsigned i = 0; ok && i < EDID_BYTES; i++) {
      if (i % DDC_FIFO_BYTES == 0)
         ok = run_ddc(DDC_CLEAR) && write_register(REG_DDC_OFFSET, i) && run_ddc(DDC_READ_EDID);
      sum += edid[i] = read_register(REG_DDC_FIFO);
   }

   if (!ok || sum || edid[1] != 0xff) {
      printf("no monitor gives an EDID\n");
      return false;
   }

   /* The extensions stay behind, so their count goes into the checksum. */
   edid[127] += edid[126];
   edid[126] = 0;
   return true;
}

#else

bool
hdmi_start(void)
{
   return true;
}

bool
hdmi_read_edid(uint8_t edid[EDID_BYTES])
{
   (void)edid;
   return false;
}

#endif
