// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Memory as the bus sees it.
 *
 * Open files, fences and dma-bufs outlive the binding, but a DMA mapping must not:
 * the IOMMU may be gone, or another driver's. So unbinding frees the page tables and
 * unmaps the buffers, whose pages stay for the CPU. An imported buffer's mapping is its
 * exporter's, and lasts until the buffer is closed.
 */

#include <linux/dma-mapping.h>

#include <drm/drm_drv.h>
#include <drm/drm_managed.h>

#include "tsr_device.h"
#include "tsr_gem.h"

int tsr_page_alloc(struct tsr_device *tdev, struct tsr_page *page)
{
	lockdep_assert_held(&tdev->vm_lock);

	if (tdev->dma.ended)
		return -ENODEV;

	page->words = dma_alloc_noncoherent(tdev->drm.dev, TSR_PAGE_SIZE, &page->dma, DMA_TO_DEVICE,
					    GFP_KERNEL);
	if (!page->words)
		return -ENOMEM;

	list_add(&page->link, &tdev->dma.pages);
	atomic_inc(&tdev->usage.pages);
	memset(page->words, 0, TSR_PAGE_SIZE);
	tsr_page_publish(tdev, page, 0, TSR_PAGE_SIZE / sizeof(*page->words));
	return 0;
}

void tsr_page_free(struct tsr_device *tdev, struct tsr_page *page)
{
	lockdep_assert_held(&tdev->vm_lock);

	if (!page->words)
		return;

	list_del(&page->link);
	atomic_dec(&tdev->usage.pages);
	dma_free_noncoherent(tdev->drm.dev, TSR_PAGE_SIZE, page->words, page->dma, DMA_TO_DEVICE);
	page->words = NULL;
}

/* Lets the GPU see what the CPU wrote to a range of words. */
void tsr_page_publish(struct tsr_device *tdev, struct tsr_page *page, u32 first, u32 count)
{
	dma_sync_single_range_for_device(tdev->drm.dev, page->dma, first * sizeof(*page->words),
					 count * sizeof(*page->words), DMA_TO_DEVICE);
}

/* Gives a new buffer its pages. Unbinding waits for this, as vm_lock is not held that long. */
int tsr_dma_map_bo(struct tsr_device *tdev, struct tsr_bo *bo)
{
	int ret, idx;

	if (!drm_dev_enter(&tdev->drm, &idx))
		return -ENODEV;

	ret = PTR_ERR_OR_ZERO(drm_gem_shmem_get_pages_sgt(&bo->base));
	if (!ret) {
		guard(mutex)(&tdev->vm_lock);
		list_add(&bo->dma_link, &tdev->dma.buffers);
	}

	drm_dev_exit(idx);
	return ret;
}

void tsr_dma_unmap_bo(struct tsr_device *tdev, struct tsr_bo *bo)
{
	struct sg_table *sgt = bo->base.sgt;

	lockdep_assert_held(&tdev->vm_lock);

	if (list_empty(&bo->dma_link))
		return;

	list_del_init(&bo->dma_link);
	dma_unmap_sgtable(tdev->drm.dev, sgt, DMA_BIDIRECTIONAL, 0);
	sg_free_table(sgt);
	kfree(sgt);
	bo->base.sgt = NULL;
}

/* The GPU and the display have stopped. */
static void tsr_dma_end(void *data)
{
	struct tsr_device *tdev = data;
	struct tsr_page *page, *next_page;
	struct tsr_bo *bo, *next_bo;

	guard(mutex)(&tdev->vm_lock);
	tdev->dma.ended = true;

	list_for_each_entry_safe(page, next_page, &tdev->dma.pages, link)
		tsr_page_free(tdev, page);
	list_for_each_entry_safe(bo, next_bo, &tdev->dma.buffers, dma_link)
		tsr_dma_unmap_bo(tdev, bo);
}

int tsr_dma_init(struct tsr_device *tdev)
{
	struct device *dev = tdev->drm.dev;
	int ret;

	ret = dma_set_mask_and_coherent(dev, DMA_BIT_MASK(32));
	if (ret)
		return ret;
	dma_set_max_seg_size(dev, UINT_MAX);

	INIT_LIST_HEAD(&tdev->dma.pages);
	INIT_LIST_HEAD(&tdev->dma.buffers);

	ret = drmm_mutex_init(&tdev->drm, &tdev->vm_lock);
	return ret ?: devm_add_action_or_reset(dev, tsr_dma_end, tdev);
}
