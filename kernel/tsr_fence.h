/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_FENCE_H__
#define __TSR_FENCE_H__

struct dma_fence;
struct tsr_device;
struct work_struct;

int tsr_fence_module_init(void);
void tsr_fence_module_exit(void);
int tsr_fence_device_init(struct tsr_device *tdev);

void tsr_defer(struct work_struct *work);
struct dma_fence *tsr_fence_create(struct tsr_device *tdev);

#endif
