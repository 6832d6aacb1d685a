// SPDX-License-Identifier: MIT
/* The other end of the serial port, which has no baud rate here. */

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <string.h>
#include <unistd.h>

#include "sim.h"

#define POLL_CLOCKS 4096

/* Once the SoC falls quiet, a program on the port gets this long to reply before time goes on. */
#define QUIET_CLOCKS 128
#define REPLY_MS     20

const char *sim_serial_until;
bool sim_serial_saw_text, sim_serial_timestamps;

static int input = STDIN_FILENO, output = STDOUT_FILENO, reply_ms;
static uint64_t next_poll;
static bool spoke;

const char *
sim_serial_open_port(void)
{
   struct termios raw = {0};
   int port;

   cfmakeraw(&raw);
   if (openpty(&input, &port, NULL, &raw, NULL))
      err(2, "cannot make a serial port");
   output = input;
   reply_ms = REPLY_MS;
   return ttyname(port);
}

void
sim_serial_put(uint8_t byte)
{
   static char recent[256];
   const char previous = recent[sizeof(recent) - 1];

   if (sim_serial_timestamps && (previous == '\n' || !previous))
      dprintf(output, "%9.6f ", (double)sim_clocks / (SIM_SOC_MHZ * 1e6));
   if (write(output, &byte, 1) != 1)
      err(2, "cannot write the serial port's output");
   next_poll = sim_clocks + QUIET_CLOCKS;
   spoke = true;

   memmove(recent, recent + 1, sizeof(recent) - 1);
   recent[sizeof(recent) - 1] = byte;
   if (sim_serial_until &&
       memmem(recent, sizeof(recent), sim_serial_until, strlen(sim_serial_until)))
      sim_serial_saw_text = true;
}

/* Returns -1 if no byte is waiting. */
int
sim_serial_get(void)
{
   static uint8_t bytes[4096];
   static ssize_t next, count;

   if (next >= count && sim_clocks >= next_poll) {
      struct pollfd waiting = {.fd = input, .events = POLLIN};

      next = 0;
      count = poll(&waiting, 1, spoke ? reply_ms : 0) > 0 ? read(input, bytes, sizeof(bytes)) : 0;
      next_poll = count > 0 ? 0 : sim_clocks + POLL_CLOCKS;
      spoke = false;
   }
   return next < count ? bytes[next++] : -1;
}
