/* SPDX-License-Identifier: MIT */
/* What the boot ROM's files share. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <generated/csr.h>
#include <generated/mem.h>

#define EDID_BYTES    128
#define CLOCKS_PER_US (CONFIG_CLOCK_FREQUENCY / 1000000)

#define WORD(address) (*(volatile uint32_t *)(address))

static inline uint32_t
clocks(void)
{
   uint32_t now;

   __asm__ volatile("rdtime %0" : "=r"(now));
   return now;
}

static inline bool
serial_has_byte(void)
{
   return !uart_rxempty_read();
}

void serial_put(uint8_t byte);
uint32_t crc32(const void *bytes, uint32_t size);

/* Returns the bits of a word that failed. */
uint32_t test_memory(uint32_t address, uint32_t size, uint32_t seed);

/* These say why they fail. A board without an IT6613 needs no set-up, and has no EDID. */
bool hdmi_start(void);
bool hdmi_read_edid(uint8_t edid[EDID_BYTES]);

/* Returns only if it cannot boot, having said why. `edid` may be NULL. */
void boot_from_card(const uint8_t *edid);

_Noreturn void run_monitor(uint32_t status);
