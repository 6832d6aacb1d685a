// SPDX-License-Identifier: MIT
/*
 * Boots from the card, as OpenSBI would, and checks what that and Linux need of the
 * CPU. It reports on the serial port, from supervisor mode with paging on.
 */

#include <stdio.h>
#include <string.h>

#include <liblitesdcard/sdcard.h>

#include "rom.h"

#define READ_CSR(name)                                                                             \
   ({                                                                                              \
      uint32_t value_;                                                                             \
      __asm__ volatile("csrr %0, " #name : "=r"(value_));                                          \
      value_;                                                                                      \
   })
#define WRITE_CSR(name, value) __asm__ volatile("csrw " #name ", %0" ::"r"(value) : "memory")

#define PAGE         4096
#define LINE         64
#define PTE_TABLE    0x01
#define PTE_LEAF     0xcf
#define ALIAS        0x20000000u
#define INTERRUPT    (1u << 31)
#define TIMER        7
#define EXTERNAL     9
#define MTIMECMP(i)  WORD(CLINT_BASE + 0x4000 + 4 * (i))
#define PLIC_S_CLAIM WORD(PLIC_BASE + 0x201004)

#define ROOT   ((volatile uint32_t *)0x40100000)
#define LEAVES ((volatile uint32_t *)0x40101000)
#define BUFFER 0x40102000u

static const uint8_t *dtb;
static volatile uint32_t machine_cause, claimed;

__asm__(".section .start, \"ax\"\n"
        ".globl start\n"
        "start: li sp, 0x40100000\n"
        "       j machine_main\n");

static void
check(const char *name, bool ok)
{
   printf("%s %s\n", ok ? "ok" : "not ok", name);
}

static __attribute__((interrupt("machine"), aligned(4))) void
machine_trap(void)
{
   machine_cause = READ_CSR(mcause);
   if (machine_cause & INTERRUPT)
      MTIMECMP(1) = UINT32_MAX;
   else
      WRITE_CSR(mepc, READ_CSR(mepc) + 4);
   busy_wait_us(1);
}

static __attribute__((interrupt("supervisor"), aligned(4))) void
supervisor_trap(void)
{
   claimed = PLIC_S_CLAIM;
   uart_ev_enable_write(0);
   PLIC_S_CLAIM = claimed;
}

/* The card's first page goes behind the cache's back. */
static void
overwrite_buffer(void)
{
   sdcard_block2mem_dma_enable_write(0);
   sdcard_block2mem_dma_base_write(BUFFER);
   sdcard_block2mem_dma_length_write(PAGE);
   sdcard_block2mem_dma_enable_write(1);
   sdcard_read_multiple_block(0, PAGE / 512);
   while (!sdcard_block2mem_dma_done_read())
      ;
   sdcard_stop_transmission();
}

static unsigned
marked_lines(void)
{
   unsigned count = 0;

   for (uint32_t at = ALIAS; at < ALIAS + PAGE; at += LINE)
      count += WORD(at) == at;
   return count;
}

static void
check_cache(void)
{
   for (uint32_t at = ALIAS; at < ALIAS + PAGE; at += LINE)
      WORD(at) = at;
   check("paging", marked_lines() == PAGE / LINE && WORD(BUFFER) == ALIAS);

   overwrite_buffer();
   __asm__ volatile("cbo.clean (%0)" ::"r"(ALIAS) : "memory");
   check("stale-without-invalidation", marked_lines() > PAGE / LINE / 2);

   /* VexRiscv as packaged fails when the address before a cbo.inval is one that the TLB lacks. */
   for (uint32_t at = ALIAS; at < ALIAS + PAGE; at += LINE)
      __asm__ volatile("addi zero, zero, 0\n cbo.inval (%0)" ::"r"(at) : "memory");
   check("fresh-after-invalidation", marked_lines() == 0);
}

static void
check_interrupts(void)
{
   const uint32_t deadline = clocks() + 1000;

   MTIMECMP(0) = deadline;
   MTIMECMP(1) = 0;
   __asm__ volatile("wfi");
   busy_wait_us(1);
   check("timer", machine_cause == (INTERRUPT | TIMER) && clocks() > deadline);

   WRITE_CSR(stvec, supervisor_trap);
   WORD(PLIC_BASE + 4 * UART_INTERRUPT) = 1;
   WORD(PLIC_BASE + 0x2080) = 1 << UART_INTERRUPT;
   WRITE_CSR(sie, 1 << EXTERNAL);
   __asm__ volatile("csrsi sstatus, 2");
   uart_ev_enable_write(1 << CSR_UART_EV_ENABLE_TX_OFFSET);
   busy_wait_us(10);
   check("plic", claimed == UART_INTERRUPT);
}

static bool
has_edid(void)
{
   static const uint8_t header[] = {0, 255, 255, 255, 255, 255, 255, 0};
   const uint32_t size = __builtin_bswap32(WORD(dtb + 4));
   uint8_t sum = 0;

   for (const uint8_t *at = dtb; at < dtb + size; at += 4) {
      if (memcmp(at, header, sizeof(header)) != 0)
         continue;
      for (unsigned i = 0; i < EDID_BYTES; i++)
         sum += at[i];
      return !sum && !at[126];
   }
   return false;
}

static void
supervisor_main(void)
{
   check_cache();
   check_interrupts();

   __asm__ volatile("ebreak");
   check("breakpoint", machine_cause == 3);
   __asm__ volatile("lw zero, 1(%0)" ::"r"(ALIAS));
   check("misaligned", machine_cause == 4);
   __asm__ volatile("lw zero, 0(%0)" ::"r"(ALIAS + PAGE));
   check("page-fault", machine_cause == 13);
   check("edid", has_edid());
   printf("finished\n");
   for (;;)
      ;
}

void
machine_main(uint32_t hart, const uint8_t *tree)
{
   dtb = tree;
   WRITE_CSR(mtvec, machine_trap);
   check("arguments", hart == 0 && __builtin_bswap32(WORD(dtb)) == 0xd00dfeed);

   WRITE_CSR(mcounteren, 0);
   WRITE_CSR(scounteren, 0);
   WRITE_CSR(mstatush, 0);
   check("registers", READ_CSR(misa) == 0x40141101 && READ_CSR(mcounteren) == 7 && !machine_cause);

   for (unsigned i = 0; i < PAGE / 4; i++) {
      ROOT[i] = i << 20 | PTE_LEAF;
      LEAVES[i] = i ? 0 : BUFFER >> 2 | PTE_LEAF;
   }
   ROOT[ALIAS >> 22] = (uint32_t)LEAVES >> 2 | PTE_TABLE;
   WRITE_CSR(satp, 1u << 31 | (uint32_t)ROOT / PAGE);

   WRITE_CSR(mideleg, 1 << EXTERNAL);
   WRITE_CSR(mie, 1 << TIMER);
   WRITE_CSR(mstatus, 1 << 11);
   WRITE_CSR(mepc, supervisor_main);
   __asm__ volatile("mret");
}
