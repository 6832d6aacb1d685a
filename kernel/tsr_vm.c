// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Address spaces: one for each open file, and one for the display.
 *
 * A page table has two levels of 1024 entries. A buffer is mapped whole and its
 * pages stay pinned, so the GPU never waits for the CPU. Second-level tables last
 * as long as their address space, which costs up to 4 MiB but means that a walk
 * in progress never meets a freed one.
 *
 * Every job starts with an empty TLB, so mapping needs no flush. Unmapping needs
 * one only while a job runs in that address space: it did not list the buffer,
 * but may be using it all the same.
 */

#include <linux/dma-mapping.h>
#include <linux/sizes.h>

#include <drm/drm_managed.h>
#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_gem.h"

#define TSR_TABLE_ENTRIES (TSR_PAGE_SIZE / TSR_PTE_BYTES)
#define TSR_TABLE_SPAN	  (TSR_TABLE_ENTRIES * TSR_PAGE_SIZE)

/* Small offsets from a null pointer fault. */
#define TSR_VM_START SZ_1M

int tsr_vm_init(struct tsr_vm *vm, struct tsr_device *tdev)
{
	int ret;

	guard(mutex)(&tdev->vm_lock);

	ret = tsr_page_alloc(tdev, &vm->root);
	if (ret)
		return ret;

	vm->tdev = tdev;
	xa_init(&vm->tables);
	drm_mm_init(&vm->mm, TSR_VM_START, SZ_4G - TSR_VM_START);
	return 0;
}

void tsr_vm_fini(struct tsr_vm *vm)
{
	struct tsr_page *table;
	unsigned long i;

	guard(mutex)(&vm->tdev->vm_lock);

	xa_for_each(&vm->tables, i, table) {
		tsr_page_free(vm->tdev, table);
		kfree(table);
	}
	xa_destroy(&vm->tables);
	tsr_page_free(vm->tdev, &vm->root);
	drm_mm_takedown(&vm->mm);
}

static void tsr_vm_release(struct drm_device *drm, void *vm)
{
	tsr_vm_fini(vm);
}

/* For an address space that lasts as long as the device. */
int tsr_vm_init_managed(struct tsr_vm *vm, struct tsr_device *tdev)
{
	return tsr_vm_init(vm, tdev) ?: drmm_add_action_or_reset(&tdev->drm, tsr_vm_release, vm);
}

static int tsr_vm_add_table(struct tsr_vm *vm, u32 index)
{
	struct tsr_page *table;
	int ret;

	if (xa_load(&vm->tables, index))
		return 0;

	table = kmalloc(sizeof(*table), GFP_KERNEL);
	if (!table)
		return -ENOMEM;

	ret = tsr_page_alloc(vm->tdev, table);
	if (ret)
		goto err_free;

	ret = xa_insert(&vm->tables, index, table, GFP_KERNEL);
	if (ret)
		goto err_page;

	/* A running job must not find the table before its zeros. */
	dma_wmb();
	WRITE_ONCE(vm->root.words[index], cpu_to_le32(table->dma | TSR_PTE_VALID_MASK));
	tsr_page_publish(vm->tdev, &vm->root, index, 1);
	return 0;

err_page:
	tsr_page_free(vm->tdev, table);
err_free:
	kfree(table);
	return ret;
}

/* Points a range at consecutive pages from that of @pte on, or at nothing if @pte is 0. */
static void tsr_vm_fill(struct tsr_vm *vm, u32 address, u32 size, u32 pte)
{
	u32 step = pte ? TSR_PAGE_SIZE : 0;

	while (size) {
		struct tsr_page *table = xa_load(&vm->tables, address / TSR_TABLE_SPAN);
		u32 first = address % TSR_TABLE_SPAN / TSR_PAGE_SIZE;
		u32 count = min(size / TSR_PAGE_SIZE, TSR_TABLE_ENTRIES - first);

		for (u32 i = 0; i < count; i++, pte += step)
			WRITE_ONCE(table->words[first + i], cpu_to_le32(pte));
		tsr_page_publish(vm->tdev, table, first, count);

		address += count * TSR_PAGE_SIZE;
		size -= count * TSR_PAGE_SIZE;
	}
}

static void tsr_vm_fill_buffer(struct tsr_mapping *mapping, struct sg_table *sgt)
{
	u32 address = mapping->node.start, bits = TSR_PTE_VALID_MASK;
	struct scatterlist *sg;
	unsigned int i;

	if (!(mapping->bo->flags & DRM_TESSERA_BO_READ_ONLY))
		bits |= TSR_PTE_WRITE_MASK;
	if (mapping->bo->flags & DRM_TESSERA_BO_EXECUTE)
		bits |= TSR_PTE_EXECUTE_MASK;

	for_each_sgtable_dma_sg(sgt, sg, i) {
		tsr_vm_fill(mapping->vm, address, sg_dma_len(sg), sg_dma_address(sg) | bits);
		address += sg_dma_len(sg);
	}
}

/* A bin heap must not cross a multiple of 1 GiB, and any buffer might be one. */
static int tsr_vm_reserve(struct tsr_vm *vm, struct drm_mm_node *node, u32 size)
{
	int ret = -ENOSPC;

	for (u64 start = 0; ret && start < SZ_4G; start += SZ_1G)
		ret = drm_mm_insert_node_in_range(&vm->mm, node, size + TSR_PAGE_SIZE, TSR_VM_ALIGN,
						  0, start, start + SZ_1G, DRM_MM_INSERT_LOW);
	if (ret)
		return ret;

	for (u32 i = (u32)node->start / TSR_TABLE_SPAN;
	     !ret && i <= ((u32)node->start + size - 1) / TSR_TABLE_SPAN; i++)
		ret = tsr_vm_add_table(vm, i);
	if (ret)
		drm_mm_remove_node(node);
	return ret;
}

static struct tsr_mapping *tsr_vm_find_locked(struct tsr_vm *vm, struct tsr_bo *bo)
{
	struct tsr_mapping *mapping;

	lockdep_assert_held(&vm->tdev->vm_lock);

	list_for_each_entry(mapping, &bo->mappings, link) {
		if (mapping->vm == vm) {
			mapping->users++;
			return mapping;
		}
	}
	return NULL;
}

/**
 * tsr_vm_find() - Takes a reference to a buffer's mapping
 * @vm: The address space.
 * @bo: The buffer.
 *
 * Return: The mapping, or NULL if there is none.
 */
struct tsr_mapping *tsr_vm_find(struct tsr_vm *vm, struct tsr_bo *bo)
{
	guard(mutex)(&vm->tdev->vm_lock);
	return tsr_vm_find_locked(vm, bo);
}

/**
 * tsr_vm_map() - Takes a reference to a buffer's mapping, making it if need be
 * @vm: The address space.
 * @bo: The buffer.
 *
 * Return: The mapping, or an error pointer.
 */
struct tsr_mapping *tsr_vm_map(struct tsr_vm *vm, struct tsr_bo *bo)
{
	struct tsr_mapping *mapping;
	int ret;

	guard(mutex)(&vm->tdev->vm_lock);

	if (vm->tdev->dma.ended)
		return ERR_PTR(-ENODEV);

	mapping = tsr_vm_find_locked(vm, bo);
	if (mapping)
		return mapping;

	mapping = kzalloc(sizeof(*mapping), GFP_KERNEL);
	if (!mapping)
		return ERR_PTR(-ENOMEM);

	ret = tsr_vm_reserve(vm, &mapping->node, bo->base.base.size);
	if (ret) {
		kfree(mapping);
		return ERR_PTR(ret);
	}

	drm_gem_object_get(&bo->base.base);
	atomic_inc(&vm->tdev->usage.mappings);
	mapping->vm = vm;
	mapping->bo = bo;
	mapping->users = 1;
	list_add(&mapping->link, &bo->mappings);
	tsr_vm_fill_buffer(mapping, bo->base.sgt);
	return mapping;
}

/**
 * tsr_mapping_put() - Drops a reference, and unmaps the buffer if it was the last
 * @mapping: The mapping.
 */
void tsr_mapping_put(struct tsr_mapping *mapping)
{
	struct drm_gem_object *obj = &mapping->bo->base.base;
	struct tsr_vm *vm = mapping->vm;

	scoped_guard(mutex, &vm->tdev->vm_lock) {
		if (--mapping->users)
			return;

		if (!vm->tdev->dma.ended)
			tsr_vm_fill(vm, mapping->node.start, obj->size, 0);
		drm_mm_remove_node(&mapping->node);
		list_del(&mapping->link);
	}

	tsr_ring_flush_tlb(vm->tdev, vm);
	atomic_dec(&vm->tdev->usage.mappings);
	drm_gem_object_put(obj);
	kfree(mapping);
}
