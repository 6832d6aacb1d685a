// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * LiteDRAM on 16-bit DDR3 at 75 MHz, behind boards/soc/tsr_dram_bridge.sv. It
 * moves a 16-byte word every two clocks, and its eight banks change every 2 KiB.
 * Each of the bridge's two ports can use one bank at a time, so one burst's row
 * opens while the one before it moves.
 *
 * The controller mixes the words of two bursts, and this keeps them whole, which
 * takes as long. `make soc-sim` holds it to the real thing.
 */

#include "dram_timing.h"

#include <sys/param.h>

#define WORD_TIME      2
#define QUEUE_TIME     4 /* from a port to the chip, when the bank has nothing else to do */
#define QUEUE_WORDS    9 /* that a bank can have waiting */
#define CLOSE_TIME     4
#define OPEN_TIME      5
#define WRITE_RECOVERY 5 /* before the row can close */
#define READ_TO_WRITE  12
#define WRITE_TO_READ  6
#define TURN_EARLY     6 /* how soon the bridge lets the other direction ask */
#define READ_LATENCY   16
#define WRITE_LATENCY  2
#define REFRESH_PERIOD 586
#define REFRESH_TIME   30

#define BANK_BYTES 2048

/* A refresh closes every row, and leaves the controller ready to read. */
static void
refresh(struct tsr_dram_timing *t, uint64_t now)
{
   while (t->refresh_at <= MAX(now, t->bus_free_at)) {
      t->bus_free_at = MAX(t->bus_free_at, t->refresh_at) + REFRESH_TIME;
      t->refresh_at += REFRESH_PERIOD;
      t->bus_writing = false;
      for (unsigned i = 0; i < TSR_DRAM_BANKS; i++) {
         t->banks[i].open = false;
         t->banks[i].closable_at = t->bus_free_at;
      }
   }
}

/* Writes are given their ports as they arrive, and reads as they are issued. */
static unsigned
choose_port(struct tsr_dram_timing *t, unsigned bank, bool write)
{
   const struct tsr_dram_route last = write ? t->write_route : t->route;

   t->route = (struct tsr_dram_route){last.port ^ (bank != last.bank), bank};
   if (write)
      t->write_route = t->route;
   return t->route.port;
}

/* Some words of one row. Returns when the first of them moves. */
static uint64_t
move_words(struct tsr_dram_timing *t, unsigned port, uint32_t address, unsigned words)
{
   struct tsr_dram_bank *bank = &t->banks[address / BANK_BYTES % TSR_DRAM_BANKS];
   const uint32_t row = address / BANK_BYTES / TSR_DRAM_BANKS;

   /* Unless the port has this bank already, both must finish what they are doing. */
   if (bank->port != port || bank->free_at != t->port_free_at[port])
      t->issue_at = MAX(t->issue_at, MAX(bank->free_at, t->port_free_at[port]) - 1);

   uint64_t at = MAX(t->issue_at + QUEUE_TIME, bank->free_at);

   if (!bank->open || bank->row != row)
      at = MAX(at, bank->closable_at) + (bank->open ? CLOSE_TIME : 0) + OPEN_TIME;
   if (t->writing == t->bus_writing)
      at = MAX(at, t->bus_free_at);
   else if (t->writing)
      at = MAX(at, t->bus_free_at) + READ_TO_WRITE;
   else
      at = MAX(at + WORD_TIME, t->bus_free_at + WRITE_TO_READ);

   t->bus_writing = t->writing;
   t->bus_free_at = t->port_free_at[port] = at + (uint64_t)WORD_TIME * words;
   *bank = (struct tsr_dram_bank){
      .free_at = t->bus_free_at,
      .closable_at = t->bus_free_at + (t->writing ? WRITE_RECOVERY : 0),
      .row = row,
      .port = port,
      .open = true,
   };

   t->issue_at += words;
   if (words > QUEUE_WORDS)
      t->issue_at = MAX(t->issue_at, at + (uint64_t)WORD_TIME * (words - QUEUE_WORDS));
   return at;
}

uint64_t
tsr_dram_issue(struct tsr_dram_timing *t, uint64_t now, uint32_t address, unsigned beats,
               bool write)
{
   const unsigned port = choose_port(t, address / BANK_BYTES % TSR_DRAM_BANKS, write);
   const unsigned words = (address % 16 / 8 + beats + 1) / 2;
   const unsigned in_first_bank = MIN(words, BANK_BYTES / 16 - address % BANK_BYTES / 16);

   refresh(t, now);
   t->issue_at = now + 1;
   if (write != t->writing) {
      t->issue_at = MAX(t->issue_at + TURN_EARLY, t->bus_free_at) - TURN_EARLY;
      t->turned_at = t->issue_at;
      t->writing = write;
   }

   const uint64_t first = move_words(t, port, address, in_first_bank);

   if (in_first_bank < words)
      move_words(t, port, address + 16 * in_first_bank, words - in_first_bank);
   return write ? t->issue_at + WRITE_LATENCY : first + READ_LATENCY;
}
