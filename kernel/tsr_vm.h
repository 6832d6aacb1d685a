/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_VM_H__
#define __TSR_VM_H__

#include <linux/sizes.h>
#include <linux/xarray.h>

#include <drm/drm_mm.h>

#include "tsr_dma.h"

/* Of every mapping: what the cursor needs. */
#define TSR_VM_ALIGN SZ_16K

/**
 * struct tsr_vm - A 32-bit address space
 * @tdev: The device.
 * @mm: Its allocator.
 * @root: The first level of its page table.
 * @tables: The second level, a &struct tsr_page for each valid entry of @root.
 * @ring_jobs: How many of the ring's jobs use it.
 */
struct tsr_vm {
	struct tsr_device *tdev;
	struct drm_mm mm;
	struct tsr_page root;
	struct xarray tables;
	atomic_t ring_jobs;
};

/**
 * struct tsr_mapping - The place of a buffer in an address space
 * @vm: The address space.
 * @bo: The buffer, to which this holds a reference.
 * @link: In &tsr_bo.mappings.
 * @node: Its addresses, and a guard page after them.
 * @users: The handles, jobs and framebuffers that need it.
 */
struct tsr_mapping {
	struct tsr_vm *vm;
	struct tsr_bo *bo;
	struct list_head link;
	struct drm_mm_node node;
	unsigned int users;
};

int tsr_vm_init(struct tsr_vm *vm, struct tsr_device *tdev);
int tsr_vm_init_managed(struct tsr_vm *vm, struct tsr_device *tdev);
void tsr_vm_fini(struct tsr_vm *vm);

struct tsr_mapping *tsr_vm_map(struct tsr_vm *vm, struct tsr_bo *bo);
struct tsr_mapping *tsr_vm_find(struct tsr_vm *vm, struct tsr_bo *bo);
void tsr_mapping_put(struct tsr_mapping *mapping);

#endif
