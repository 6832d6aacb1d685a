// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The hardware's fences, and what they keep alive.
 *
 * A sync file or a shared buffer can hold a job's fence long after every file
 * of this device is closed, and the fence points to the ring's lock, to the
 * scheduler and into this module. So each fence holds the module, and together
 * they hold the DRM device. A fence may die in an interrupt, where the device
 * cannot, so the device is let go from a work item.
 */

#include <linux/dma-fence.h>
#include <linux/module.h>

#include <drm/drm_drv.h>

#include "tsr_device.h"
#include "tsr_fence.h"

static struct workqueue_struct *tsr_release_wq;

/* For work that may wait for memory, which nothing on the way to signalling a fence may do. */
void tsr_defer(struct work_struct *work)
{
	queue_work(tsr_release_wq, work);
}

static void tsr_fences_gone_work(struct work_struct *work)
{
	drm_dev_put(&container_of(work, struct tsr_device, fences_gone)->drm);
}

static void tsr_fences_gone(struct kref *ref)
{
	tsr_defer(&container_of(ref, struct tsr_device, fences)->fences_gone);
}

static void tsr_fences_put(void *data)
{
	struct tsr_device *tdev = data;

	kref_put(&tdev->fences, tsr_fences_gone);
}

static const char *tsr_fence_driver_name(struct dma_fence *fence)
{
	return KBUILD_MODNAME;
}

static const char *tsr_fence_timeline_name(struct dma_fence *fence)
{
	return "ring";
}

static void tsr_fence_release(struct dma_fence *fence)
{
	tsr_fences_put(container_of(fence->lock, struct tsr_device, ring.lock));
	dma_fence_free(fence);
	module_put(THIS_MODULE);
}

static const struct dma_fence_ops tsr_fence_ops = {
	.get_driver_name = tsr_fence_driver_name,
	.get_timeline_name = tsr_fence_timeline_name,
	.release = tsr_fence_release,
};

/**
 * tsr_fence_create() - Makes the fence that the end of a job will signal
 * @tdev: The device.
 *
 * It is made with the job, since the way to the ring must not wait for memory.
 * The job's place in the ring is not known yet, so it has a context of its own.
 *
 * Return: The fence, or an error pointer.
 */
struct dma_fence *tsr_fence_create(struct tsr_device *tdev)
{
	struct dma_fence *fence = kzalloc(sizeof(*fence), GFP_KERNEL_ACCOUNT);

	if (!fence)
		return ERR_PTR(-ENOMEM);

	if (!kref_get_unless_zero(&tdev->fences)) {
		kfree(fence);
		return ERR_PTR(-ENODEV);
	}

	__module_get(THIS_MODULE);
	dma_fence_init(fence, &tsr_fence_ops, &tdev->ring.lock, dma_fence_context_alloc(1), 1);
	return fence;
}

int tsr_fence_device_init(struct tsr_device *tdev)
{
	drm_dev_get(&tdev->drm);
	kref_init(&tdev->fences);
	INIT_WORK(&tdev->fences_gone, tsr_fences_gone_work);
	return devm_add_action_or_reset(tdev->drm.dev, tsr_fences_put, tdev);
}

int tsr_fence_module_init(void)
{
	tsr_release_wq = alloc_workqueue(KBUILD_MODNAME "-release", 0, 0);
	return tsr_release_wq ? 0 : -ENOMEM;
}

void tsr_fence_module_exit(void)
{
	destroy_workqueue(tsr_release_wq);
}
