/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_DMA_H__
#define __TSR_DMA_H__

#include <linux/types.h>

struct tsr_bo;
struct tsr_device;

/**
 * struct tsr_dma - What is mapped for the device. Guarded by &tsr_device.vm_lock.
 * @pages: Each &struct tsr_page.
 * @buffers: Each &struct tsr_bo that was not imported.
 * @ended: The driver is unbound, and both lists are empty for good.
 */
struct tsr_dma {
	struct list_head pages;
	struct list_head buffers;
	bool ended;
};

/**
 * struct tsr_page - A page that the CPU writes and the GPU reads
 * @words: Its contents, until &tsr_dma.ended.
 * @dma: Its bus address.
 * @link: In &tsr_dma.pages.
 */
struct tsr_page {
	__le32 *words;
	dma_addr_t dma;
	struct list_head link;
};

int tsr_dma_init(struct tsr_device *tdev);

int tsr_page_alloc(struct tsr_device *tdev, struct tsr_page *page);
void tsr_page_free(struct tsr_device *tdev, struct tsr_page *page);
void tsr_page_publish(struct tsr_device *tdev, struct tsr_page *page, u32 first, u32 count);

int tsr_dma_map_bo(struct tsr_device *tdev, struct tsr_bo *bo);
void tsr_dma_unmap_bo(struct tsr_device *tdev, struct tsr_bo *bo);

#endif
