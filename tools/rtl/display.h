/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* tsr_display under Verilator, with its pixel clock and a monitor. Times are in bus clocks. */
#pragma once

#include "axi.h"
#include "tsr_device.h"

struct tsr_rtl_display;

struct tsr_rtl_display *tsr_rtl_display_create(const struct tsr_host *host);
void tsr_rtl_display_destroy(struct tsr_rtl_display *display);

/* Sets up a register access for the next clock, after which `result` has what was read. */
void tsr_rtl_display_access(struct tsr_rtl_display *display, bool write, uint32_t offset,
                            uint32_t value);
uint32_t tsr_rtl_display_result(const struct tsr_rtl_display *display);

/* Drives the inputs and samples the outputs, then clocks. `contended`: the engine is at work. */
void tsr_rtl_display_clock(struct tsr_rtl_display *display, struct tsr_axi *axi, bool contended);
bool tsr_rtl_display_irq(const struct tsr_rtl_display *display);

/* While the engine is idle: passes up to `clocks` at no cost, and returns how many. */
uint64_t tsr_rtl_display_skip(struct tsr_rtl_display *display, uint64_t clocks);

/* How long until it may interrupt or finish a watched frame, or TSR_DEVICE_IDLE. */
uint64_t tsr_rtl_display_wait(const struct tsr_rtl_display *display);
