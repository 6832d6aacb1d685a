/* SPDX-License-Identifier: MIT */
/* The simulated board. Functions that are not declared here are called by the SystemVerilog. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <generated/mem.h>
#include <generated/soc.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SIM_SOC_MHZ (CONFIG_CLOCK_FREQUENCY / 1000000)

/* The SoC's clocks since the start. */
extern uint64_t sim_clocks;

/* One period of the SoC's clock, with or without an edge of the pixels'. */
void sim_soc_clock(bool reset, bool pixel);

void sim_dram_preload(uint32_t address, const char *path);
void sim_card_insert(const char *path);

/* Whether the ROM has left the IT6613 sending a picture. */
bool sim_hdmi_is_on(void);
extern bool sim_monitor_unplugged;

/* Where each new picture is saved; or NULL. */
extern const char *sim_frames_folder;

/* Where the CPU's counts for each flip go, and the samples of its PC; or NULL. */
extern FILE *sim_flips, *sim_samples;

/* Whether each line from the serial port starts with the simulated time. */
extern bool sim_serial_timestamps;

/* Makes the serial port a pseudo-terminal, and not standard input and output. */
const char *sim_serial_open_port(void);

/* The text at which to stop; or NULL. */
extern const char *sim_serial_until;
extern bool sim_serial_saw_text;

#ifdef __cplusplus
}
#endif
