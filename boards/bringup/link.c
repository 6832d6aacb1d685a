// SPDX-License-Identifier: MIT

#include "link.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

/* The ROM looks for a PC about 10 ms after reset. A simulation, with more patience, is slower. */
#define SYNCS_IN_PATIENCE 10000

/* A request's round trip takes about as long as this many words. */
#define MIN_RUN_WORDS 64

/* So that what the driver still holds goes out well within anybody's patience. */
#define MAX_LOAD_WORDS 4096

_Static_assert(TSR_MONITOR_BAUD == 1000000, "the port is set to B1000000");

static int fd, dram_fd = -1, patience_ms;

static void
put(const void *bytes, size_t size)
{
   for (ssize_t done; size; size -= done, bytes = (const char *)bytes + done) {
      if ((done = write(fd, bytes, size)) < 0)
         err(2, "the serial port is gone; check the cable");
   }
}

/* Returns -1 if none comes in time. */
static int
get(int ms)
{
   struct pollfd waiting = {.fd = fd, .events = POLLIN};
   uint8_t byte;

   if (poll(&waiting, 1, ms) <= 0)
      return -1;
   if (read(fd, &byte, 1) != 1)
      errx(2, "the serial port is gone; check the cable");
   return byte;
}

static void
put_request(uint8_t command, uint32_t address, uint32_t size, uint32_t value)
{
   const struct __attribute__((packed)) {
      uint8_t command;
      uint32_t words[3];
   } request = {command, {address, size, value}};

   put(&request, sizeof(request));
}

static uint32_t
get_answer(void)
{
   uint32_t answer = 0;

   for (unsigned shift = 0; shift < 32; shift += 8) {
      const int byte = get(patience_ms);

      if (byte < 0)
         errx(1, "the board stopped answering: its bus may have hung, or a clock has stopped");
      answer |= (uint32_t)byte << shift;
   }
   return answer;
}

uint32_t
link_request(enum tsr_monitor_command command, uint32_t address, uint32_t size, uint32_t value)
{
   put_request(command, address, size, value);
   return get_answer();
}

static void
load(uint32_t address, const uint32_t *words, uint32_t count)
{
   uint32_t sum = 0;

   for (uint32_t i = 0; i < count; i++)
      sum += words[i];
   put_request(TSR_MONITOR_LOAD, address, 4 * count, 0);
   put(words, 4 * count);
   if (get_answer() != sum)
      errx(1, "the serial port damages data: check the cable");
}

static uint32_t
run_length(const uint32_t *words, const uint32_t *end)
{
   uint32_t length = 1;

   while (words + length < end && words[length] == *words)
      length++;
   return length;
}

void
link_open_dram(const char *path)
{
   struct stat file;

   if ((dram_fd = open(path, O_WRONLY | O_CLOEXEC)) < 0 || fstat(dram_fd, &file))
      err(2, "cannot open %s", path);
   if (!S_ISREG(file.st_mode) || file.st_nlink || file.st_size != DRAM_BYTES)
      errx(2, "%s is not the DRAM of tessera-soc-sim", path);
}

void
link_upload(uint32_t address, const void *bytes, uint32_t size)
{
   const uint32_t *words = bytes, *end = words + size / 4;

   if (dram_fd >= 0) {
      if (pwrite(dram_fd, bytes, size, address - DRAM_BASE) != size)
         err(2, "cannot write the simulation's DRAM");
      return;
   }

   for (uint32_t count; words < end; words += count, address += 4 * count) {
      count = run_length(words, end);
      if (count >= MIN_RUN_WORDS) {
         link_request(TSR_MONITOR_FILL, address, 4 * count, *words);
         continue;
      }
      while (words + count < end && count < MAX_LOAD_WORDS &&
             run_length(words + count, end) < MIN_RUN_WORDS)
         count++;
      load(address, words, count);
   }
}

static void
open_port(const char *port)
{
   struct termios settings;

   fd = open(port, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
   if (fd < 0 && errno == ENOENT)
      errx(2, "there is no %s: is the cable in? See ls /dev/serial/by-id", port);
   if (fd < 0 && errno == EACCES)
      errx(2, "you may not use %s: join the group that owns it, usually dialout", port);
   if (fd < 0)
      err(2, "cannot open %s", port);
   if (tcgetattr(fd, &settings))
      errx(2, "%s is not a serial port", port);

   cfmakeraw(&settings);
   cfsetspeed(&settings, B1000000);
   settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
   settings.c_iflag &= ~IXOFF;
   if (tcsetattr(fd, TCSANOW, &settings) || fcntl(fd, F_SETFL, 0))
      err(2, "cannot set %s to %d baud", port, TSR_MONITOR_BAUD);
}

bool
link_open(const char *port, unsigned patience)
{
   const time_t deadline = time(NULL) + patience;
   const uint32_t nonce = getpid();
   uint32_t recent = 0;

   open_port(port);
   patience_ms = 1000 * patience;

   for (int byte = -1; byte != TSR_MONITOR_SYNC; byte = get(1 + patience_ms / SYNCS_IN_PATIENCE)) {
      if (time(NULL) > deadline)
         return false;
      if (byte < 0)
         put(&(uint8_t){TSR_MONITOR_SYNC}, 1);
      else if (byte == '\n' || (byte >= ' ' && byte <= '~'))
         fputc(byte, stderr);
   }

   /* The rest of the echoes come first. */
   put_request(TSR_MONITOR_HELLO, 0, 0, nonce);
   for (int byte; recent != (TSR_MONITOR_MAGIC ^ nonce);
        recent = recent >> 8 | (uint32_t)byte << 24) {
      if (time(NULL) > deadline + patience || (byte = get(patience_ms)) < 0)
         return false;
   }
   return true;
}
