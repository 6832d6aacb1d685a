// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The ring, and recovery from faults.
 *
 * The GPU runs one job at a time, in ring order, and stops at a fault. So the
 * oldest unfinished job is always the guilty one, and those behind it have not
 * begun: after the reset they go back into the ring with the fences that they
 * had, and the scheduler sees only that one fence carried an error.
 *
 * A hang is a fault too, raised by a watchdog that counts the GPU's clocks.
 *
 * Where the file changes from one job to the next, the kernel's wipe (tsr_wipe.c)
 * goes between them. It counts as the start of the second.
 */

#include <linux/bitfield.h>
#include <linux/iopoll.h>
#include <linux/moduleparam.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "tsr_device.h"
#include "tsr_report.h"
#include "tsr_sched.h"
#include "tsr_trace.h"

#define TSR_ENTRY_WORDS	    (TSR_RING_ENTRY_BYTES / 4)
#define TSR_WATCHDOG_UNIT   256
#define TSR_POLL_US	    10
#define TSR_POLL_TIMEOUT_US USEC_PER_SEC
#define TSR_SLOW_JOB_NS	    (100 * NSEC_PER_MSEC)
#define TSR_IRQS	    (TSR_IRQ_FENCE_MASK | TSR_IRQ_FAULT_MASK)

static unsigned int tsr_stall_limit = 1 << 25;
module_param_named(stall_limit, tsr_stall_limit, uint, 0644);
MODULE_PARM_DESC(stall_limit, "GPU clocks that a job may go without progress (0: no limit)");

static unsigned int tsr_job_limit = 1 << 29;
module_param_named(job_limit, tsr_job_limit, uint, 0644);
MODULE_PARM_DESC(job_limit, "GPU clocks that a job may take (0: no limit)");

/* Starts an action, and waits for its bit of STATUS to clear. */
static int tsr_ring_control(struct tsr_device *tdev, u32 action, u32 busy)
{
	u32 status;

	tsr_write(tdev, TSR_REG_CONTROL, action);
	return readl_poll_timeout(tdev->regs + TSR_REG_STATUS, status, !(status & busy),
				  TSR_POLL_US, TSR_POLL_TIMEOUT_US);
}

static int tsr_ring_reset(struct tsr_device *tdev)
{
	int ret = tsr_ring_control(tdev, TSR_CONTROL_RESET_MASK, TSR_STATUS_RESETTING_MASK);

	if (ret)
		drm_err(&tdev->drm, "the GPU did not come out of reset\n");
	tdev->ring.tail = 0;
	tdev->ring.owner = 0;
	return ret;
}

static void tsr_ring_set_limit(struct tsr_device *tdev, u32 reg, u32 *held, u32 clocks)
{
	u32 value = DIV_ROUND_UP_ULL(clocks, TSR_WATCHDOG_UNIT);

	if (value != *held)
		tsr_write(tdev, reg, value);
	*held = value;
}

/* The scheduler's credit limit keeps the ring from filling. */
static void tsr_ring_write(struct tsr_device *tdev, struct tsr_vm *vm, u32 commands, u32 size,
			   u32 seqno)
{
	struct tsr_ring *ring = &tdev->ring;
	__le32 *entry = ring->page.words + ring->tail * TSR_ENTRY_WORDS;

	lockdep_assert_held(&ring->hw_lock);

	entry[TSR_RING_ENTRY_PAGE_TABLE_WORD] = cpu_to_le32(vm->root.dma);
	entry[TSR_RING_ENTRY_COMMANDS_WORD] = cpu_to_le32(commands);
	entry[TSR_RING_ENTRY_COUNT_WORD] = cpu_to_le32(size / TSR_COMMAND_BYTES);
	entry[TSR_RING_ENTRY_FENCE_WORD] = cpu_to_le32(seqno);
	tsr_page_publish(tdev, &ring->page, ring->tail * TSR_ENTRY_WORDS, TSR_ENTRY_WORDS);

	ring->tail = (ring->tail + 1) % TSR_RING_ENTRIES;
	tsr_write(tdev, TSR_REG_RING_TAIL, ring->tail);
}

/* Queues a wipe if another file's data will be in the core. It leaves the fence as it is. */
static void tsr_ring_claim(struct tsr_device *tdev, struct tsr_job *job)
{
	struct tsr_ring *ring = &tdev->ring;
	struct tsr_wipe *wipe = &tdev->wipe;

	if (!job->size || ring->owner == job->file->id)
		return;

	trace_tessera_job_wipe(job);
	ring->owner = job->file->id;
	ring->wipes++;
	tsr_ring_write(tdev, &wipe->vm, wipe->commands, wipe->size, job->seqno - 1);
}

static void tsr_ring_emit(struct tsr_device *tdev, struct tsr_job *job)
{
	tsr_ring_claim(tdev, job);
	trace_tessera_job_run(job);
	tsr_ring_write(tdev, &job->file->vm, job->commands, job->size, job->seqno);
}

/* The ring is empty. If the wipe fails the job fails, so a timeout needs no handling here. */
static void tsr_ring_start_counting(struct tsr_device *tdev, struct tsr_job *job)
{
	u32 head;

	tsr_ring_claim(tdev, job);
	readl_poll_timeout(tdev->regs + TSR_REG_RING_HEAD, head, head == tdev->ring.tail,
			   TSR_POLL_US, TSR_POLL_TIMEOUT_US);
	tsr_counters_read(tdev, tdev->ring.counters);
}

static void tsr_ring_stop_counting(struct tsr_device *tdev, struct tsr_job *job)
{
	u32 counters[DRM_TESSERA_COUNTERS];

	tsr_counters_read(tdev, counters);
	for (int i = 0; i < ARRAY_SIZE(counters); i++)
		job->file->counters[i] += counters[i] - tdev->ring.counters[i];
}

/**
 * tsr_ring_submit() - Gives a job to the hardware
 * @tdev: The device.
 * @job: The job, whose dependencies are all in the ring or done.
 *
 * Return: A reference to the fence that its end signals, or an error pointer.
 */
struct dma_fence *tsr_ring_submit(struct tsr_device *tdev, struct tsr_job *job)
{
	struct tsr_ring *ring = &tdev->ring;

	guard(mutex)(&ring->hw_lock);
	if (ring->stopped)
		return ERR_PTR(-ENODEV);

	tsr_ring_set_limit(tdev, TSR_REG_STALL_LIMIT, &ring->stall_limit,
			   READ_ONCE(tsr_stall_limit));
	tsr_ring_set_limit(tdev, TSR_REG_JOB_LIMIT, &ring->job_limit, READ_ONCE(tsr_job_limit));

	job->seqno = ++ring->seqno;
	if (job->counted)
		tsr_ring_start_counting(tdev, job);
	atomic_inc(&job->file->vm.ring_jobs);

	spin_lock_irq(&ring->lock);
	if (list_empty(&ring->jobs))
		ring->started = ktime_get();
	list_add_tail(&job->link, &ring->jobs);
	tsr_ring_emit(tdev, job);
	spin_unlock_irq(&ring->lock);
	return dma_fence_get(job->fence);
}

static struct tsr_job *tsr_ring_oldest(struct tsr_ring *ring)
{
	lockdep_assert_held(&ring->lock);
	return list_first_entry_or_null(&ring->jobs, struct tsr_job, link);
}

/* The scheduler may free the job as soon as this signals. */
static void tsr_ring_finish(struct tsr_ring *ring, struct tsr_job *job, int error)
{
	struct dma_fence *fence = dma_fence_get(job->fence);
	ktime_t now = ktime_get();
	s64 busy_ns = ktime_to_ns(ktime_sub(now, ring->started));

	trace_tessera_job_done(job, error);
	if (job->counted)
		tsr_ring_stop_counting(container_of(ring, struct tsr_device, ring), job);

	job->file->busy_ns += busy_ns;
	WRITE_ONCE(job->file->slow, error || busy_ns > TSR_SLOW_JOB_NS);
	ring->started = now;
	list_del(&job->link);
	atomic_dec(&job->file->vm.ring_jobs);

	if (error)
		dma_fence_set_error(fence, error);
	dma_fence_signal_timestamp_locked(fence, now);
	dma_fence_put(fence);
}

static void tsr_ring_retire(struct tsr_device *tdev)
{
	u32 done = tsr_read(tdev, TSR_REG_FENCE);
	struct tsr_job *job;

	while ((job = tsr_ring_oldest(&tdev->ring)) && (s32)(done - job->seqno) >= 0)
		tsr_ring_finish(&tdev->ring, job, 0);
}

irqreturn_t tsr_ring_irq(struct tsr_device *tdev)
{
	struct tsr_ring *ring = &tdev->ring;
	unsigned long flags;
	u32 status;

	spin_lock_irqsave(&ring->lock, flags);
	status = ring->faulted ? 0 : tsr_read(tdev, TSR_REG_IRQ_STATUS);
	if (status & TSR_IRQ_FENCE_MASK) {
		tsr_write(tdev, TSR_REG_IRQ_STATUS, TSR_IRQ_FENCE_MASK);
		tsr_ring_retire(tdev);
	}
	if (status & TSR_IRQ_FAULT_MASK) {
		tsr_write(tdev, TSR_REG_IRQ_ENABLE, 0);
		ring->faulted = true;
	}
	spin_unlock_irqrestore(&ring->lock, flags);

	return status & TSR_IRQ_FAULT_MASK ? IRQ_WAKE_THREAD : IRQ_RETVAL(status);
}

static void tsr_ring_mask(struct tsr_device *tdev)
{
	spin_lock_irq(&tdev->ring.lock);
	tsr_write(tdev, TSR_REG_IRQ_ENABLE, 0);
	tdev->ring.faulted = true;
	spin_unlock_irq(&tdev->ring.lock);
}

static void tsr_ring_unmask(struct tsr_device *tdev)
{
	lockdep_assert_held(&tdev->ring.lock);
	tdev->ring.faulted = false;
	tsr_write(tdev, TSR_REG_IRQ_ENABLE, TSR_IRQS);
}

static void tsr_ring_abandon(struct tsr_ring *ring)
{
	struct tsr_job *job;

	ring->stopped = true;
	while ((job = tsr_ring_oldest(ring)))
		tsr_ring_finish(ring, job, -ENODEV);
}

/*
 * Resets the GPU, fails the job that it was running and restarts the others.
 * Returns whether there was such a job, which @report then describes.
 */
static bool tsr_ring_recover(struct tsr_device *tdev, struct tsr_report *report)
{
	struct tsr_ring *ring = &tdev->ring;
	struct tsr_job *guilty, *job;
	int ret;

	lockdep_assert_held(&ring->hw_lock);

	tsr_ring_mask(tdev);
	tsr_report_capture(tdev, report);
	ret = tsr_ring_reset(tdev);
	ring->resets++;

	/* With the interrupts masked and hw_lock held, nothing else can finish a job. */
	spin_lock_irq(&ring->lock);
	tsr_ring_retire(tdev);
	guilty = tsr_ring_oldest(ring);
	spin_unlock_irq(&ring->lock);
	if (guilty)
		tsr_report_blame(tdev, report, guilty);

	spin_lock_irq(&ring->lock);
	if (guilty) {
		atomic_inc(&guilty->file->faults);
		tsr_ring_finish(ring, guilty, tsr_report_errno(report));
	}

	if (ret) {
		tsr_ring_abandon(ring);
	} else {
		tsr_ring_unmask(tdev);
		list_for_each_entry(job, &ring->jobs, link)
			tsr_ring_emit(tdev, job);
	}
	spin_unlock_irq(&ring->lock);
	return guilty;
}

/* Runs in the interrupt's thread. */
void tsr_ring_handle_fault(struct tsr_device *tdev)
{
	struct tsr_ring *ring = &tdev->ring;
	struct tsr_report report;

	scoped_guard(mutex, &ring->hw_lock) {
		/* A timeout may have got here first. */
		if (ring->stopped || !READ_ONCE(ring->faulted) || !tsr_ring_recover(tdev, &report))
			return;
	}
	tsr_report_publish(tdev, &report);
}

/* The backstop, for a lost interrupt or a watchdog that is off or broken. */
void tsr_ring_handle_timeout(struct tsr_device *tdev, struct tsr_job *job)
{
	struct tsr_ring *ring = &tdev->ring;
	struct tsr_report report;

	scoped_guard(mutex, &ring->hw_lock) {
		if (ring->stopped)
			return;

		spin_lock_irq(&ring->lock);
		tsr_ring_retire(tdev);
		spin_unlock_irq(&ring->lock);
		if (dma_fence_is_signaled(job->fence) || !tsr_ring_recover(tdev, &report))
			return;
	}
	tsr_report_publish(tdev, &report);
}

/**
 * tsr_ring_flush_tlb() - Waits until the GPU can no longer reach what was unmapped
 * @tdev: The device.
 * @vm: The address space that it was in.
 */
void tsr_ring_flush_tlb(struct tsr_device *tdev, struct tsr_vm *vm)
{
	struct tsr_report report;

	scoped_guard(mutex, &tdev->ring.hw_lock) {
		if (!atomic_read(&vm->ring_jobs) ||
		    !tsr_ring_control(tdev, TSR_CONTROL_FLUSH_TLB_MASK, TSR_STATUS_FLUSHING_MASK) ||
		    !tsr_ring_recover(tdev, &report))
			return;
	}
	tsr_report_publish(tdev, &report);
}

/* Fails every job, now and from now on. */
void tsr_ring_stop(struct tsr_device *tdev)
{
	struct tsr_ring *ring = &tdev->ring;

	guard(mutex)(&ring->hw_lock);
	tsr_ring_mask(tdev);
	tsr_ring_reset(tdev);

	spin_lock_irq(&ring->lock);
	tsr_ring_abandon(ring);
	spin_unlock_irq(&ring->lock);
}

/*
 * Lets the jobs in the ring finish, and stops it. The scheduler must be paused. It
 * then frees no job, and so its own timeout never gets past the first.
 */
void tsr_ring_drain(struct tsr_device *tdev)
{
	struct tsr_ring *ring = &tdev->ring;
	struct tsr_job *job;

	spin_lock_irq(&ring->lock);
	while ((job = tsr_ring_oldest(ring))) {
		spin_unlock_irq(&ring->lock);
		if (!dma_fence_wait_timeout(job->fence, false, TSR_JOB_TIMEOUT))
			tsr_ring_handle_timeout(tdev, job);
		spin_lock_irq(&ring->lock);
	}
	spin_unlock_irq(&ring->lock);

	tsr_ring_stop(tdev);
}

/* Sets the GPU up, whatever firmware, an earlier driver or a loss of power left in it. */
int tsr_ring_start(struct tsr_device *tdev)
{
	struct tsr_ring *ring = &tdev->ring;
	int ret;

	guard(mutex)(&ring->hw_lock);

	tsr_ring_mask(tdev);
	ret = tsr_ring_reset(tdev);
	if (ret)
		return ret;

	/* These survive a reset. */
	ring->seqno = tsr_read(tdev, TSR_REG_FENCE);
	ring->stall_limit = tsr_read(tdev, TSR_REG_STALL_LIMIT);
	ring->job_limit = tsr_read(tdev, TSR_REG_JOB_LIMIT);
	tsr_write(tdev, TSR_REG_RING_BASE, ring->page.dma);
	ring->stopped = false;

	spin_lock_irq(&ring->lock);
	tsr_ring_unmask(tdev);
	spin_unlock_irq(&ring->lock);
	return 0;
}

int tsr_ring_init(struct tsr_device *tdev)
{
	struct tsr_ring *ring = &tdev->ring;
	int ret;

	spin_lock_init(&ring->lock);
	INIT_LIST_HEAD(&ring->jobs);
	ring->stopped = true;

	ret = drmm_mutex_init(&tdev->drm, &ring->hw_lock);
	if (ret)
		return ret;

	/* Unbinding frees it. */
	guard(mutex)(&tdev->vm_lock);
	return tsr_page_alloc(tdev, &ring->page);
}
