/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_RING_H__
#define __TSR_RING_H__

#include <linux/irqreturn.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>

#include <drm/tessera_drm.h>

#include "tsr_regs.h"
#include "tsr_vm.h"

/* Every command has this size. */
#define TSR_COMMAND_BYTES TSR_CMD_END_BYTES

struct dma_fence;
struct tsr_job;

/**
 * struct tsr_ring - The queue of jobs that the hardware reads
 * @page: Its entries.
 * @tail: The next entry to fill.
 * @seqno: That of the newest job.
 * @stall_limit: What the watchdog's register holds.
 * @job_limit: Likewise.
 * @owner: The file whose data the newest job leaves in the core, or 0 if unknown.
 * @wipes: How many wipes have been queued.
 * @resets: How many resets faults have needed.
 * @stopped: The device is gone or asleep, or did not come out of a reset. Every job fails.
 * @jobs: The unfinished jobs, oldest first.
 * @started: When the oldest of them began to run.
 * @faulted: The interrupts are masked until the next reset.
 * @counters: What the counters held when the counted job began.
 */
struct tsr_ring {
	struct tsr_page page;

	/** @hw_lock: Orders ring writes, TLB flushes and resets, and guards the next eight. */
	struct mutex hw_lock;
	u32 tail;
	u32 seqno;
	u32 stall_limit;
	u32 job_limit;
	u64 owner;
	u32 wipes;
	u32 resets;
	bool stopped;

	/** @lock: Guards the rest, and is the fences' lock. */
	spinlock_t lock;
	struct list_head jobs;
	ktime_t started;
	bool faulted;
	u32 counters[DRM_TESSERA_COUNTERS];
};

int tsr_ring_init(struct tsr_device *tdev);
int tsr_ring_start(struct tsr_device *tdev);
void tsr_ring_drain(struct tsr_device *tdev);
void tsr_ring_stop(struct tsr_device *tdev);

struct dma_fence *tsr_ring_submit(struct tsr_device *tdev, struct tsr_job *job);
void tsr_ring_flush_tlb(struct tsr_device *tdev, struct tsr_vm *vm);

irqreturn_t tsr_ring_irq(struct tsr_device *tdev);
void tsr_ring_handle_fault(struct tsr_device *tdev);
void tsr_ring_handle_timeout(struct tsr_device *tdev, struct tsr_job *job);

#endif
