// SPDX-License-Identifier: MIT
/*
 * The boot ROM: trains the DRAM, starts the HDMI transmitter, and boots from the
 * SD card or serves a PC. LiteX's BIOS would take over half of the SoC's block RAM,
 * so this keeps just its drivers for the DRAM and the card.
 */

#include <stdio.h>

#include <liblitedram/sdram.h>

#include "protocol.h"
#include "rom.h"

static uint32_t status;

_Noreturn void report_trap(uint32_t cause, uint32_t address);

void
report_trap(uint32_t cause, uint32_t address)
{
   printf("\ntrap %u at 0x%08x\n", cause, address);
   run_monitor(status);
}

static bool
start_dram(void)
{
   sdram_init();

   const uint32_t failed = test_memory(MAIN_RAM_BASE, 0x4000, 1);

   if (failed)
      printf("the DRAM does not work: bits 0x%08x fail\n", failed);
   return !failed;
}

/* Anything else is noise, or somebody's terminal. */
static bool
pc_is_calling(void)
{
   while (serial_has_byte() && uart_rxtx_read() != TSR_MONITOR_SYNC)
      uart_ev_pending_write(1 << CSR_UART_EV_PENDING_RX_OFFSET);
   return serial_has_byte();
}

int
main(void)
{
   static uint8_t edid[EDID_BYTES];

   printf("\nTessera on " CONFIG_BOARD "\n");

   const bool has_dram = start_dram(), has_hdmi = hdmi_start();
   const bool has_edid = has_hdmi && hdmi_read_edid(edid);

   if (!has_hdmi)
      status |= TSR_MONITOR_HDMI_FAILED;
   if (has_dram && !pc_is_calling())
      boot_from_card(has_edid ? edid : 0);
   printf("waiting for tessera-bringup\n");
   run_monitor(status);
}
