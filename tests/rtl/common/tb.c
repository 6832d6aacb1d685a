// SPDX-License-Identifier: MIT

#include "tb.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint8_t tb_rtl_memory[TB_MEMORY_SIZE], tb_model_memory[TB_MEMORY_SIZE];

static bool failed;

static enum tsr_fault
translate(struct tsr_mem *mem, uint32_t address, struct tsr_mem_page *page)
{
   (void)mem;
   page->bytes = &tb_model_memory[address % TB_MEMORY_SIZE & ~(TSR_PAGE_SIZE - 1)];
   page->write = page->execute = true;
   return TSR_FAULT_NONE;
}

struct tsr_mem tb_model_mem = {.translate = translate};

__attribute__((constructor)) static void
start(void)
{
   const char *seed = getenv("SEED");

   srand48(seed ? strtol(seed, NULL, 0) : 1);
   setlinebuf(stdout);
}

unsigned
tb_random(void)
{
   return mrand48();
}

unsigned
tb_below(unsigned limit)
{
   return (uint64_t)tb_random() * limit >> 32;
}

void
tb_store(unsigned address, const void *bytes, unsigned size)
{
   for (unsigned i = 0; i < size; i++) {
      unsigned at = (address + i) % TB_MEMORY_SIZE;

      tb_rtl_memory[at] = tb_model_memory[at] = ((const uint8_t *)bytes)[i];
   }
}

void
tb_scramble(unsigned address, unsigned size)
{
   for (unsigned i = 0; i < size; i += 4) {
      uint32_t word = tb_random();

      tb_store(address + i, &word, size - i < 4 ? size - i : 4);
   }
}

bool
tb_same(unsigned address, unsigned size)
{
   for (unsigned i = 0; i < size; i++) {
      unsigned at = (address + i) % TB_MEMORY_SIZE;

      if (tb_rtl_memory[at] != tb_model_memory[at]) {
         printf("# at 0x%08x the RTL has 0x%02x and the model 0x%02x\n", address + i,
                tb_rtl_memory[at], tb_model_memory[at]);
         return false;
      }
   }
   return true;
}

void
tb_check(bool ok, const char *name)
{
   printf("%s %s\n", ok ? "ok" : "not ok", name);
   failed |= !ok;
}

int
tb_status(void)
{
   return failed;
}

uint64_t
tb_read_beat(unsigned address)
{
   uint64_t data;

   memcpy(&data, &tb_rtl_memory[address % TB_MEMORY_SIZE], sizeof(data));
   return data;
}

void
tb_write_beat(unsigned address, uint64_t data, unsigned strobes)
{
   for (unsigned i = 0; i < 8; i++) {
      if (strobes >> i & 1)
         tb_rtl_memory[address % TB_MEMORY_SIZE + i] = data >> 8 * i;
   }
}
