// SPDX-License-Identifier: MIT
/* Serves the requests of protocol.h. */

#include "protocol.h"
#include "rom.h"

/* The PLIC's registers for machine mode. */
#define PLIC_PRIORITY(source) WORD(PLIC_BASE + 4 * (source))
#define PLIC_ENABLE           WORD(PLIC_BASE + 0x2000)
#define PLIC_CLAIM            WORD(PLIC_BASE + 0x200004)
#define MIP_EXTERNAL          (1 << 11)

#define LINE_BYTES 64

static inline __attribute__((always_inline)) uint32_t
get_byte(void)
{
   while (!serial_has_byte())
      ;

   const uint32_t byte = uart_rxtx_read();

   uart_ev_pending_write(1 << CSR_UART_EV_PENDING_RX_OFFSET);
   return byte;
}

static uint32_t
get_word(void)
{
   uint32_t word = 0;

   for (unsigned shift = 0; shift < 32; shift += 8)
      word |= get_byte() << shift;
   return word;
}

/* Successive words differ in most bits, and none repeats. */
static uint32_t
pattern(uint32_t address, uint32_t seed)
{
   return (address + seed) * 0x9e3779b1;
}

uint32_t
test_memory(uint32_t address, uint32_t size, uint32_t seed)
{
   uint32_t failed = 0;

   for (uint32_t at = address; at < address + size; at += 4)
      WORD(at) = pattern(at, seed);
   flush_cpu_dcache();
   for (uint32_t at = address; at < address + size; at += 4)
      failed |= WORD(at) ^ pattern(at, seed);
   return failed;
}

/* The two worst things that a CPU can do: miss on every load, and store to one bank without rest. */
static void
stress_memory(void)
{
   const uint32_t start = MAIN_RAM_BASE + MAIN_RAM_SIZE - TSR_MONITOR_STRESS_BYTES;

   for (uint32_t at = start; at < start + TSR_MONITOR_STRESS_BYTES; at += LINE_BYTES)
      (void)WORD(at);
#pragma clang loop unroll_count(16)
   for (unsigned i = 0; i < 8192; i++)
      WORD(start) = 0;
}

static uint32_t
await(uint32_t address, uint32_t us, uint32_t mask, bool stress)
{
   for (const uint32_t start = clocks();;) {
      const uint32_t word = WORD(address);

      if (word & mask || clocks() - start >= us * CLOCKS_PER_US)
         return word;
      if (stress)
         stress_memory();
      else
         busy_wait_us(10);
   }
}

static uint32_t
take_interrupt(void)
{
   uint32_t pending, source = 0;

   PLIC_PRIORITY(GPU_INTERRUPT) = 1;
   PLIC_ENABLE = 1 << GPU_INTERRUPT;
   busy_wait_us(1);
   __asm__ volatile("csrr %0, mip" : "=r"(pending));
   if (pending & MIP_EXTERNAL) {
      source = PLIC_CLAIM;
      PLIC_CLAIM = source;
   }
   PLIC_ENABLE = 0;
   return source;
}

static uint32_t
load(uint32_t address, uint32_t size)
{
   uint32_t sum = 0;

   for (uint32_t at = address; at < address + size; at += 4) {
      const uint32_t word = get_word();

      WORD(at) = word;
      sum += word;
   }
   return sum;
}

static uint32_t
serve(unsigned command, uint32_t address, uint32_t size, uint32_t value, uint32_t status)
{
   switch (command) {
   case TSR_MONITOR_HELLO:
      return TSR_MONITOR_MAGIC ^ value;
   case TSR_MONITOR_STATUS:
      return status;
   case TSR_MONITOR_READ:
      return WORD(address);
   case TSR_MONITOR_WRITE:
      WORD(address) = value;
      break;
   case TSR_MONITOR_INVALIDATE:
      flush_cpu_dcache();
      break;
   case TSR_MONITOR_LOAD:
      return load(address, size);
   case TSR_MONITOR_FILL:
#pragma clang loop unroll_count(4)
      for (uint32_t at = address; at < address + size; at += 4)
         WORD(at) = value;
      break;
   case TSR_MONITOR_CRC:
      return crc32((const void *)(uintptr_t)address, size);
   case TSR_MONITOR_TEST:
      return test_memory(address, size, value);
   case TSR_MONITOR_AWAIT:
   case TSR_MONITOR_STRESS:
      return await(address, size, value, command == TSR_MONITOR_STRESS);
   case TSR_MONITOR_INTERRUPT:
      return take_interrupt();
   case TSR_MONITOR_WRITE_BYTE:
      *(volatile uint8_t *)(uintptr_t)address = value;
      break;
   }
   return 0;
}

void
run_monitor(uint32_t status)
{
   for (;;) {
      const unsigned command = get_byte();

      if (command == TSR_MONITOR_SYNC)
         serial_put(command);
      if (command <= TSR_MONITOR_SYNC || command >= TSR_MONITOR_END)
         continue;

      const uint32_t address = get_word(), size = get_word(), value = get_word();
      const uint32_t answer = serve(command, address, size, value, status);

      for (unsigned shift = 0; shift < 32; shift += 8)
         serial_put(answer >> shift);
   }
}
