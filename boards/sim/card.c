// SPDX-License-Identifier: MIT
/*
 * A write-protected SDHC card, at its pins, with four data lines. It does not
 * answer a command whose CRC is wrong, or one that it does not know.
 */

#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "sim.h"

#define SECTOR       512
#define COMMAND_BITS 48
#define RCA          0x12340000u
#define APP          64     /* added to the index of a command that follows CMD55 */
#define STATUS       0x900u /* in the transfer state, and ready for data */
#define STATUS_APP   0x20u
#define OUT_OF_RANGE 0x80000000u

/* What a group of lines will show, one item a clock. */
struct script {
   uint8_t items[2 * SECTOR + 128];
   unsigned next, count;
};

static int image = -1;
static struct script response, data;
static uint32_t next_sector;
static bool streaming;

void
sim_card_insert(const char *path)
{
   if ((image = open(path, O_RDONLY | O_CLOEXEC)) < 0)
      err(2, "cannot read %s", path);
}

static void
restart(struct script *script, unsigned idle_clocks)
{
   *script = (struct script){.count = idle_clocks};
   memset(script->items, 0xf, idle_clocks);
}

static unsigned
crc_step(unsigned crc, unsigned bit, unsigned width, unsigned polynomial)
{
   return (crc << 1 ^ ((crc >> (width - 1) ^ bit) & 1 ? polynomial : 0)) & ((1 << width) - 1);
}

static unsigned
crc7(unsigned crc, uint64_t bits, unsigned count)
{
   while (count--)
      crc = crc_step(crc, bits >> count, 7, 0x09);
   return crc;
}

static void
respond_bits(uint64_t bits, unsigned count)
{
   while (count--)
      response.items[response.count++] = bits >> count & 1;
}

static void
respond(unsigned index, uint32_t value)
{
   const uint64_t bits = (uint64_t)(index % APP) << 32 | value;

   restart(&response, 2);
   respond_bits(bits << 8 | crc7(0, bits, 40) << 1 | 1, COMMAND_BITS);
}

/* The low byte of the register is its CRC. */
static void
respond_long(uint64_t high, uint64_t low)
{
   restart(&response, 2);
   respond_bits(0x3f, 8);
   respond_bits(high, 64);
   respond_bits(low | crc7(crc7(0, high, 64), low >> 8, 56) << 1 | 1, 64);
}

static void
send_block(const uint8_t *bytes, unsigned size)
{
   unsigned crcs[4] = {0};

   restart(&data, 80);
   data.items[data.count++] = 0;
   for (unsigned i = 0; i < 2 * size; i++) {
      const unsigned nibble = bytes[i / 2] >> (i % 2 ? 0 : 4) & 0xf;

      data.items[data.count++] = nibble;
      for (unsigned line = 0; line < 4; line++)
         crcs[line] = crc_step(crcs[line], nibble >> line, 16, 0x1021);
   }
   for (unsigned bit = 16; bit--; data.count++) {
      for (unsigned line = 0; line < 4; line++)
         data.items[data.count] |= (crcs[line] >> bit & 1) << line;
   }
   data.items[data.count++] = 0xf;
}

static void
send_sector(void)
{
   uint8_t bytes[SECTOR] = {0};

   if (pread(image, bytes, SECTOR, (off_t)next_sector++ * SECTOR) < 0)
      err(2, "cannot read the card");
   send_block(bytes, SECTOR);
}

static void
execute(unsigned index, uint32_t argument)
{
   static const uint8_t zeros[64], scr[8] = {0x02, 0x05};

   switch (index) {
   case 2:
      respond_long(0x0054535445535345, 0x1000000001018100);
      return;
   case 3:
      respond(index, RCA);
      return;
   case 8:
      respond(index, argument);
      return;
   case 9: /* version 2, 4 GiB, write-protected */
      respond_long(0x400e00321b590000, 0x1fff7f800a401000);
      return;
   case APP + 41:
      respond(0x3f, 0xc0ff8000);
      return;
   case 55:
      respond(index, STATUS | STATUS_APP);
      return;
   case 6:
   case APP + 13:
      send_block(zeros, sizeof(zeros));
      break;
   case APP + 51:
      send_block(scr, sizeof(scr));
      break;
   case 12:
      streaming = false;
      restart(&data, 0);
      break;
   case 17:
   case 18:
      if (argument >= (1ull << 32) / SECTOR) {
         respond(index, STATUS | OUT_OF_RANGE);
         return;
      }
      next_sector = argument;
      streaming = index == 18;
      send_sector();
      break;
   case 10:
      execute(2, 0);
      return;
   case 7:
   case 13:
   case 16:
   case APP + 6:
      break;
   default:
      return;
   }
   respond(index, STATUS);
}

/* A rising edge. Returns what the card then shows: the data lines, and above them the command line. */
uint8_t
sim_card_clock(bool line)
{
   static uint64_t bits;
   static unsigned count;
   static bool app, responding;

   if (image >= 0 && !responding && (count || !line)) {
      bits = bits << 1 | line;
      if (++count == COMMAND_BITS) {
         const unsigned index = bits >> 40 & 63;

         if (crc7(0, bits >> 8, 40) == (bits >> 1 & 0x7f))
            execute(index + (app ? APP : 0), bits >> 8);
         app = index == 55;
         count = 0;
      }
   }

   if (streaming && data.next == data.count)
      send_sector();
   responding = response.next < response.count;
   return (responding ? response.items[response.next++] & 1 : 1) << 4 |
          (data.next < data.count ? data.items[data.next++] : 0xf);
}
