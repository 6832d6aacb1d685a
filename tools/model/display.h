/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The display engine, which has the upper half of the register window. */
#pragma once

#include "tsr_device.h"

struct tsr_model_display;

struct tsr_model_display *tsr_model_display_create(const struct tsr_host *host);
void tsr_model_display_destroy(struct tsr_model_display *display);

uint32_t tsr_model_display_read(struct tsr_model_display *display, uint32_t offset);
void tsr_model_display_write(struct tsr_model_display *display, uint32_t offset, uint32_t value);

/* As tsr_device_ops.run. It does not call host->irq: the line is shared. */
uint64_t tsr_model_display_run(struct tsr_model_display *display, uint64_t ns);
bool tsr_model_display_irq(const struct tsr_model_display *display);
