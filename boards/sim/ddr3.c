// SPDX-License-Identifier: MIT
/* A 16-bit DDR3 chip of 512 MiB. It checks the state of its banks, but not their timing. */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim.h"

/* The levels of CS, RAS, CAS and WE. */
enum {
   REFRESH = 1,
   PRECHARGE = 2,
   ACTIVATE = 3,
   WRITE = 4,
   READ = 5,
};

#define BANKS   8
#define COLUMNS 1024
#define A10     1024

/* In the order of the SoC's addresses: row, bank, column. */
static uint8_t *memory;
static unsigned open_banks, rows[BANKS];

/* It is a file that the simulation's command inherits, and finds by $TESSERA_DRAM. */
__attribute__((constructor)) static void
create_memory(void)
{
   const int fd = memfd_create("tessera-dram", 0);
   char path[32];

   if (fd < 0 || ftruncate(fd, MAIN_RAM_SIZE) ||
       (memory = mmap(NULL, MAIN_RAM_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)) ==
          MAP_FAILED)
      err(2, "cannot make the DRAM");
   snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
   setenv("TESSERA_DRAM", path, true);
}

/* Returns the offset of a read's or a write's first byte. */
uint32_t
sim_dram_command(uint32_t command, uint32_t bank, uint32_t address)
{
   const bool open = open_banks >> bank & 1, transfer = command == READ || command == WRITE;

   if ((command == ACTIVATE && open) || (transfer && !open) || (command == REFRESH && open_banks))
      errx(1, "DRAM command %u to bank %u while banks 0x%02x are open", command, bank, open_banks);

   if (command == ACTIVATE) {
      open_banks |= 1 << bank;
      rows[bank] = address;
   } else if (command == PRECHARGE && address & A10) {
      open_banks = 0;
   } else if (command == PRECHARGE || (transfer && address & A10)) {
      open_banks &= ~(1 << bank);
   }
   return 2 * ((rows[bank] * BANKS + bank) * COLUMNS + address % COLUMNS);
}

uint64_t
sim_dram_read(uint32_t offset)
{
   uint64_t data;

   memcpy(&data, memory + offset, sizeof(data));
   return data;
}

void
sim_dram_write(uint32_t offset, uint64_t data, uint8_t mask)
{
   for (unsigned i = 0; i < 8; i++) {
      if (!(mask >> i & 1))
         memory[offset + i] = data >> 8 * i;
   }
}

void
sim_dram_preload(uint32_t address, const char *path)
{
   const uint32_t offset = address - MAIN_RAM_BASE;
   FILE *file = fopen(path, "re");

   if (!file)
      err(2, "cannot read %s", path);
   if (offset >= MAIN_RAM_SIZE ||
       fread(memory + offset, 1, MAIN_RAM_SIZE - offset, file) == MAIN_RAM_SIZE - offset)
      errx(2, "%s does not fit in the DRAM at 0x%08x", path, address);
   if (ferror(file))
      err(2, "cannot read %s", path);
   fclose(file);
}
