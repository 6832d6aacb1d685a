/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The command processor. */
#pragma once

#include "core.h"

/*
 * Runs `count` commands, or up to a fault in core->mem. Returns the address of
 * the last one that it reached.
 */
uint32_t tsr_model_run_commands(struct tsr_model_core *core, uint32_t address, uint32_t count);
