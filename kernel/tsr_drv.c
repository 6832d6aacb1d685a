// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One DRM device, with a render node and atomic KMS.
 *
 * User space builds command buffers that the kernel never reads. What keeps
 * clients apart is the MMU: each open file has an address space (tsr_vm.c), and
 * only the kernel's ring (tsr_ring.c) can choose one.
 */

#include <linux/bitfield.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/pci.h>
#include <linux/platform_device.h>

#include <drm/drm_atomic_helper.h>
#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_modeset_helper.h>
#include <drm/drm_print.h>
#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_fence.h"
#include "tsr_gem.h"
#include "tsr_report.h"
#include "tsr_sched.h"

static int tsr_open(struct drm_device *drm, struct drm_file *file)
{
	struct tsr_device *tdev = to_tsr_device(drm);
	struct drm_gpu_scheduler *sched = &tdev->sched;
	struct tsr_file *tfile;
	int ret;

	tfile = kzalloc(sizeof(*tfile), GFP_KERNEL);
	if (!tfile)
		return -ENOMEM;

	ret = tsr_vm_init(&tfile->vm, tdev);
	if (ret)
		goto err_free;

	ret = drm_sched_entity_init(&tfile->entity, DRM_SCHED_PRIORITY_NORMAL, &sched, 1, NULL);
	if (ret)
		goto err_vm;

	kref_init(&tfile->ref);
	tfile->id = file->client_id;
	mutex_init(&tfile->submit_lock);
	file->driver_priv = tfile;
	return 0;

err_vm:
	tsr_vm_fini(&tfile->vm);
err_free:
	kfree(tfile);
	return ret;
}

static void tsr_file_release(struct kref *ref)
{
	struct tsr_file *tfile = container_of(ref, struct tsr_file, ref);

	tsr_vm_fini(&tfile->vm);
	mutex_destroy(&tfile->submit_lock);
	kfree(tfile);
}

void tsr_file_put(struct tsr_file *tfile)
{
	kref_put(&tfile->ref, tsr_file_release);
}

static void tsr_postclose(struct drm_device *drm, struct drm_file *file)
{
	struct tsr_file *tfile = file->driver_priv;

	drm_sched_entity_destroy(&tfile->entity);
	tsr_file_put(tfile);
}

static void tsr_show_fdinfo(struct drm_printer *p, struct drm_file *file)
{
	struct tsr_ring *ring = &to_tsr_device(file->minor->dev)->ring;
	struct tsr_file *tfile = file->driver_priv;
	u64 busy_ns;

	spin_lock_irq(&ring->lock);
	busy_ns = tfile->busy_ns;
	spin_unlock_irq(&ring->lock);

	drm_printf(p, "drm-engine-gpu:\t%llu ns\n", busy_ns);
	drm_show_memory_stats(p, file);
}

static int tsr_ioctl_get_param(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct tsr_device *tdev = to_tsr_device(drm);
	struct drm_tessera_get_param *args = data;
	struct tsr_file *tfile = file->driver_priv;
	u32 counter;

	if (args->pad)
		return -EINVAL;

	switch (args->param) {
	case DRM_TESSERA_PARAM_ID:
		args->value = tdev->id;
		return 0;
	case DRM_TESSERA_PARAM_FAULTS:
		args->value = atomic_read(&tfile->faults);
		return 0;
	case DRM_TESSERA_PARAM_COUNTER ... DRM_TESSERA_PARAM_COUNTER + DRM_TESSERA_COUNTERS - 1:
		counter = array_index_nospec(args->param - DRM_TESSERA_PARAM_COUNTER,
					     DRM_TESSERA_COUNTERS);
		spin_lock_irq(&tdev->ring.lock);
		args->value = tfile->counters[counter];
		spin_unlock_irq(&tdev->ring.lock);
		return 0;
	default:
		return -EINVAL;
	}
}

static const struct drm_ioctl_desc tsr_ioctls[] = {
	DRM_IOCTL_DEF_DRV(TESSERA_GET_PARAM, tsr_ioctl_get_param, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(TESSERA_BO_CREATE, tsr_ioctl_bo_create, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(TESSERA_BO_INFO, tsr_ioctl_bo_info, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(TESSERA_BO_WAIT, tsr_ioctl_bo_wait, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(TESSERA_SUBMIT, tsr_ioctl_submit, DRM_RENDER_ALLOW),
};

static const struct file_operations tsr_fops = {
	.owner = THIS_MODULE,
	DRM_GEM_FOPS,
	.show_fdinfo = drm_show_fdinfo,
};

static const struct drm_driver tsr_drm_driver = {
	.driver_features = DRIVER_GEM | DRIVER_RENDER | DRIVER_MODESET | DRIVER_ATOMIC |
			   DRIVER_SYNCOBJ | DRIVER_SYNCOBJ_TIMELINE,
	.open = tsr_open,
	.postclose = tsr_postclose,
	.show_fdinfo = tsr_show_fdinfo,
	.ioctls = tsr_ioctls,
	.num_ioctls = ARRAY_SIZE(tsr_ioctls),
	.fops = &tsr_fops,
	.gem_create_object = tsr_gem_create_object,
	.gem_prime_import = tsr_prime_import,
	.gem_prime_import_sg_table = tsr_prime_import_sg_table,
	.dumb_create = tsr_gem_dumb_create,
	.name = "tessera",
	.desc = "Tessera GPU",
	.major = 1,
	.minor = 0,
};

static irqreturn_t tsr_irq(int irq, void *data)
{
	irqreturn_t display = tsr_crtc_irq(data);

	return tsr_ring_irq(data) ?: display;
}

static irqreturn_t tsr_irq_thread(int irq, void *data)
{
	bool cookie = dma_fence_begin_signalling();

	tsr_ring_handle_fault(data);
	dma_fence_end_signalling(cookie);
	return IRQ_HANDLED;
}

static int tsr_identify(struct tsr_device *tdev)
{
	tdev->id = tsr_read(tdev, TSR_REG_ID);
	if (FIELD_GET(TSR_ID_MAGIC_MASK, tdev->id) != TSR_ID_MAGIC ||
	    FIELD_GET(TSR_ID_ARCHITECTURE_MASK, tdev->id) != TSR_ARCHITECTURE)
		return dev_err_probe(tdev->drm.dev, -ENODEV, "unsupported ID 0x%08x\n", tdev->id);

	drm_info(&tdev->drm, "architecture %u with %u lanes\n", TSR_ARCHITECTURE,
		 FIELD_GET(TSR_ID_LANES_MASK, tdev->id));
	return 0;
}

static int tsr_device_init(struct tsr_device *tdev)
{
	struct device *dev = tdev->drm.dev;
	int ret;

	ret = tsr_identify(tdev);
	if (ret)
		return ret;

	ret = tsr_dma_init(tdev);
	if (ret)
		return ret;

	ret = tsr_ring_init(tdev);
	if (ret)
		return ret;
	tdev->coherent = !dma_need_sync(dev, tdev->ring.page.dma);

	ret = tsr_fence_device_init(tdev);
	if (ret)
		return ret;

	ret = tsr_wipe_init(tdev);
	if (ret)
		return ret;

	ret = tsr_sched_init(tdev);
	if (ret)
		return ret;

	tsr_dump_init(tdev);
	tsr_debugfs_init(tdev);
	return tsr_kms_init(tdev);
}

static int tsr_start(struct tsr_device *tdev)
{
	tsr_crtc_start(tdev);
	return tsr_ring_start(tdev);
}

static void tsr_stop(struct tsr_device *tdev)
{
	tsr_ring_stop(tdev);
	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_ENABLE, 0);
}

int tsr_probe(struct device *dev, void __iomem *regs, int irq)
{
	struct tsr_device *tdev;
	int ret;

	tdev = devm_drm_dev_alloc(dev, &tsr_drm_driver, struct tsr_device, drm);
	if (IS_ERR(tdev))
		return PTR_ERR(tdev);

	tdev->regs = regs;
	dev_set_drvdata(dev, tdev);

	ret = tsr_device_init(tdev);
	if (ret)
		return ret;

	ret = tsr_start(tdev);
	if (!ret)
		ret = devm_request_threaded_irq(dev, irq, tsr_irq, tsr_irq_thread, IRQF_SHARED,
						dev_name(dev), tdev);
	if (!ret)
		ret = drm_dev_register(&tdev->drm, 0);
	if (ret) {
		tsr_stop(tdev);
		return ret;
	}

	if (IS_ENABLED(CONFIG_DRM_FBDEV_EMULATION))
		tsr_fbdev_setup(tdev);
	return 0;
}

void tsr_shutdown(struct device *dev)
{
	struct tsr_device *tdev = dev_get_drvdata(dev);

	drm_atomic_helper_shutdown(&tdev->drm);
	tsr_stop(tdev);
}

/* Files may stay open, but with the display off and the ring stopped they touch no register. */
void tsr_remove(struct device *dev)
{
	struct tsr_device *tdev = dev_get_drvdata(dev);

	drm_dev_unplug(&tdev->drm);
	tsr_shutdown(dev);
}

/* A flip may be waiting for a job, so the display goes first. Queued jobs stay queued. */
static int tsr_suspend(struct device *dev)
{
	struct tsr_device *tdev = dev_get_drvdata(dev);
	int ret = drm_mode_config_helper_suspend(&tdev->drm);

	if (ret)
		return ret;

	drm_sched_wqueue_stop(&tdev->sched);
	tsr_ring_drain(tdev);
	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_ENABLE, 0);
	return 0;
}

static int tsr_resume(struct device *dev)
{
	struct tsr_device *tdev = dev_get_drvdata(dev);
	int ret = tsr_start(tdev);

	/* If the GPU is dead, this fails the queued jobs. */
	drm_sched_wqueue_start(&tdev->sched);
	return drm_mode_config_helper_resume(&tdev->drm) ?: ret;
}

DEFINE_SIMPLE_DEV_PM_OPS(tsr_pm_ops, tsr_suspend, tsr_resume);

static int __init tsr_init(void)
{
	int ret;

	if (drm_firmware_drivers_only())
		return -ENODEV;

	ret = tsr_fence_module_init();
	if (ret)
		return ret;

	ret = platform_driver_register(&tsr_platform_driver);
	if (ret)
		goto err_fence;

	ret = IS_ENABLED(CONFIG_PCI) ? pci_register_driver(&tsr_pci_driver) : 0;
	if (ret)
		goto err_platform;
	return 0;

err_platform:
	platform_driver_unregister(&tsr_platform_driver);
err_fence:
	tsr_fence_module_exit();
	return ret;
}
module_init(tsr_init);

static void __exit tsr_exit(void)
{
	if (IS_ENABLED(CONFIG_PCI))
		pci_unregister_driver(&tsr_pci_driver);
	platform_driver_unregister(&tsr_platform_driver);
	tsr_fence_module_exit();
}
module_exit(tsr_exit);

MODULE_DESCRIPTION("DRM driver for the Tessera GPU");
MODULE_LICENSE("Dual MIT/GPL");
