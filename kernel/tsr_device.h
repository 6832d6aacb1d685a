/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_DEVICE_H__
#define __TSR_DEVICE_H__

#include <linux/io.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/ratelimit.h>

#include <drm/drm_device.h>
#include <drm/gpu_scheduler.h>

#include "tsr_kms.h"
#include "tsr_regs.h"
#include "tsr_ring.h"
#include "tsr_vm.h"
#include "tsr_wipe.h"

/**
 * struct tsr_device - A GPU and its display engine
 * @drm: The DRM device.
 * @regs: The register window.
 * @id: The ID register.
 * @coherent: Whether the GPU's accesses snoop the CPU's caches.
 * @fences: Held by the binding and by each fence. Holds @drm.
 * @fences_gone: Lets @drm go.
 * @dma: What is mapped on the bus.
 * @ring: The hardware's queue.
 * @sched: Feeds @ring.
 * @sched_wq: Runs all of the scheduler's work, one item at a time.
 * @wipe: Runs between the jobs of two files.
 * @display: The display engine.
 * @dump_limit: Limits how often a fault is dumped.
 * @invalidations: How often a buffer has been dropped from the CPU's cache.
 * @usage: How many of each thing exist, for debugfs.
 * @usage.jobs: Jobs.
 * @usage.mappings: Buffers, once for each address space that they are in.
 * @usage.pages: Pages of page tables, and the ring's.
 */
struct tsr_device {
	struct drm_device drm;
	void __iomem *regs;
	u32 id;
	bool coherent;
	struct kref fences;
	struct work_struct fences_gone;

	/** @vm_lock: Guards @dma, every address space, and each buffer's list of mappings. */
	struct mutex vm_lock;
	struct tsr_dma dma;
	struct tsr_ring ring;

	struct drm_gpu_scheduler sched;
	struct workqueue_struct *sched_wq;
	struct tsr_wipe wipe;

	struct tsr_display display;

	struct ratelimit_state dump_limit;
	atomic_t invalidations;
	struct {
		atomic_t jobs, mappings, pages;
	} usage;
};

/**
 * struct tsr_file - An open file, which lasts until its jobs are gone too
 * @ref: Held by the DRM file and by each job.
 * @id: Its drm-client-id, which is never 0 and never used again.
 * @vm: Its address space.
 * @entity: Its queue of jobs.
 * @faults: How many of its jobs have faulted or hung.
 * @slow: Whether its last job failed or ran for long.
 * @busy_ns: How long its jobs have run. Guarded by &tsr_ring.lock.
 * @counters: The sums for its counted jobs. Guarded likewise.
 */
struct tsr_file {
	struct kref ref;
	u64 id;
	struct tsr_vm vm;
	struct drm_sched_entity entity;
	/** @submit_lock: Keeps jobs in the order of their fences on the way to @entity. */
	struct mutex submit_lock;
	atomic_t faults;
	bool slow;
	u64 busy_ns;
	u64 counters[DRM_TESSERA_COUNTERS];
};

static inline struct tsr_device *to_tsr_device(struct drm_device *drm)
{
	return container_of(drm, struct tsr_device, drm);
}

static inline u32 tsr_read(struct tsr_device *tdev, u32 reg)
{
	return readl(tdev->regs + reg);
}

static inline void tsr_write(struct tsr_device *tdev, u32 reg, u32 value)
{
	writel(value, tdev->regs + reg);
}

void tsr_file_put(struct tsr_file *tfile);

/* For the bus glue. tsr_probe() sets the device's driver data. */
int tsr_probe(struct device *dev, void __iomem *regs, int irq);
void tsr_remove(struct device *dev);
void tsr_shutdown(struct device *dev);

extern const struct dev_pm_ops tsr_pm_ops;
extern struct platform_driver tsr_platform_driver;
extern struct pci_driver tsr_pci_driver;

#endif
