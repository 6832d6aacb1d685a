/* SPDX-License-Identifier: MIT */
/*
 * The C side of a block's test bench: a seeded generator, and two copies of a
 * flat memory, one behind the block's ports and one for the model.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "memory.h"

/* Addresses are taken modulo this. */
#define TB_MEMORY_SIZE (16u << 20)

extern uint8_t tb_rtl_memory[TB_MEMORY_SIZE], tb_model_memory[TB_MEMORY_SIZE];
extern struct tsr_mem tb_model_mem;

/* The seed is 1, or the SEED environment variable. */
unsigned tb_random(void);
unsigned tb_below(unsigned limit);

/* These write both copies. */
void tb_store(unsigned address, const void *bytes, unsigned size);
void tb_scramble(unsigned address, unsigned size);

/* Whether the copies agree over a range. Prints the first difference. */
bool tb_same(unsigned address, unsigned size);

/* Prints a case's result; a failure makes the program's status 1. */
void tb_check(bool ok, const char *name);
int tb_status(void);

/* For the memory ports. */
uint64_t tb_read_beat(unsigned address);
void tb_write_beat(unsigned address, uint64_t data, unsigned strobes);
