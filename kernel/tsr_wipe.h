/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_WIPE_H__
#define __TSR_WIPE_H__

#include "tsr_vm.h"

/**
 * struct tsr_wipe - The kernel's job that erases what a file left in the core
 * @vm: Its address space.
 * @commands: The GPU address of its commands.
 * @size: Their size in bytes.
 */
struct tsr_wipe {
	struct tsr_vm vm;
	u32 commands;
	u32 size;
};

int tsr_wipe_init(struct tsr_device *tdev);

#endif
