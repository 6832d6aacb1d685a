// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Puts faults and counters into words: in the log, a device core dump and debugfs. */

#include <linux/bitfield.h>

#include <drm/drm_debugfs.h>
#include <drm/drm_print.h>

#include "tsr_debug.h"
#include "tsr_device.h"
#include "tsr_sched.h"

#define TSR_SUMMARY_BYTES 192
#define TSR_DUMP_INTERVAL (10 * HZ)
#define TSR_DUMP_BURST	  3

void tsr_counters_read(struct tsr_device *tdev, u32 *counters)
{
	for (unsigned int i = 0; i < DRM_TESSERA_COUNTERS; i++)
		counters[i] = tsr_read(tdev, TSR_REG_COUNTERS + i * sizeof(*counters));
}

static void tsr_counters_print(struct drm_printer *p, const u32 *counters)
{
	unsigned int i;

	for (i = 0; i < TSR_COUNTER_BEATS; i++) {
		const char *name = tsr_counter_name(i);

		if (name)
			drm_printf(p, "%s: %u\n", name, counters[i]);
	}
	for (; i < DRM_TESSERA_COUNTERS; i++) {
		const char *name = tsr_client_name(i - TSR_COUNTER_BEATS);

		if (name)
			drm_printf(p, "%s_beats: %u\n", name, counters[i]);
	}
}

void tsr_report_capture(struct tsr_device *tdev, struct tsr_report *report)
{
	report->status = tsr_read(tdev, TSR_REG_FAULT_STATUS);
	report->address = tsr_read(tdev, TSR_REG_FAULT_ADDRESS);
	report->command = tsr_read(tdev, TSR_REG_FAULT_COMMAND);
	tsr_counters_read(tdev, report->counters);
}

void tsr_report_blame(struct tsr_device *tdev, struct tsr_report *report, const struct tsr_job *job)
{
	report->commands = job->commands;
	report->size = job->size;
	report->pid = job->pid;
	strscpy(report->comm, job->comm);
	report->dump = tsr_dump_capture(tdev, job);
}

/* The error for the job's fence. */
int tsr_report_errno(const struct tsr_report *report)
{
	switch (FIELD_GET(TSR_FAULT_STATUS_CAUSE_MASK, report->status)) {
	case TSR_FAULT_UNMAPPED:
	case TSR_FAULT_READ_ONLY:
	case TSR_FAULT_NO_EXECUTE:
		return -EFAULT;
	case TSR_FAULT_BUS:
		return -EIO;
	case TSR_FAULT_NONE:
	case TSR_FAULT_STALL:
	case TSR_FAULT_TIMEOUT:
		return -ETIMEDOUT;
	default:
		return -EINVAL;
	}
}

static void tsr_report_describe(const struct tsr_report *report, char *text, size_t size)
{
	u32 cause = FIELD_GET(TSR_FAULT_STATUS_CAUSE_MASK, report->status);
	u32 client = FIELD_GET(TSR_FAULT_STATUS_CLIENT_MASK, report->status);
	int n;

	n = scnprintf(text, size, "job of %s[%d] failed: ", report->comm, report->pid);
	if (cause == TSR_FAULT_NONE) {
		scnprintf(text + n, size - n, "the GPU stopped responding");
		return;
	}

	n += scnprintf(text + n, size - n, "%s", tsr_fault_text(cause) ?: "unknown fault");
	if (tsr_report_errno(report) == -EFAULT)
		n += scnprintf(text + n, size - n, " at 0x%08x by the %s", report->address,
			       tsr_client_text(client) ?: "unknown client");
	scnprintf(text + n, size - n, ", in the command at 0x%08x", report->command);
}

void tsr_report_print(struct drm_printer *p, const struct tsr_report *report)
{
	char summary[TSR_SUMMARY_BYTES];

	tsr_report_describe(report, summary, sizeof(summary));
	drm_printf(p, "%s\nfault_status: 0x%08x\n", summary, report->status);
	tsr_counters_print(p, report->counters);
}

void tsr_report_publish(struct tsr_device *tdev, const struct tsr_report *report)
{
	char summary[TSR_SUMMARY_BYTES];

	tsr_report_describe(report, summary, sizeof(summary));
	drm_err_ratelimited(&tdev->drm, "%s\n", summary);
	tsr_dump_publish(tdev, report);
}

static int tsr_counters_show(struct seq_file *m, void *data)
{
	struct drm_debugfs_entry *entry = m->private;
	struct tsr_device *tdev = to_tsr_device(entry->dev);
	struct drm_printer p = drm_seq_file_printer(m);
	u32 counters[DRM_TESSERA_COUNTERS];

	tsr_counters_read(tdev, counters);
	tsr_counters_print(&p, counters);
	drm_printf(&p, "display_underruns: %u\n", atomic_read(&tdev->display.underruns));
	drm_printf(&p, "cpu_invalidations: %u\n", atomic_read(&tdev->invalidations));
	return 0;
}

static int tsr_ring_show(struct seq_file *m, void *data)
{
	struct drm_debugfs_entry *entry = m->private;
	struct tsr_device *tdev = to_tsr_device(entry->dev);
	struct tsr_ring *ring = &tdev->ring;
	struct tsr_job *job;

	guard(mutex)(&ring->hw_lock);
	seq_printf(m, "submitted: %u\nfinished: %u\n", ring->seqno, tsr_read(tdev, TSR_REG_FENCE));
	seq_printf(m, "wipes: %u\nresets: %u\n", ring->wipes, ring->resets);
	seq_printf(m, "stopped: %d\n", ring->stopped);

	spin_lock_irq(&ring->lock);
	list_for_each_entry(job, &ring->jobs, link)
		seq_printf(m, "job %u of %s[%d]: %u bytes at 0x%08x\n", job->seqno, job->comm,
			   job->pid, job->size, job->commands);
	spin_unlock_irq(&ring->lock);
	return 0;
}

static int tsr_usage_show(struct seq_file *m, void *data)
{
	struct drm_debugfs_entry *entry = m->private;
	struct tsr_device *tdev = to_tsr_device(entry->dev);

	seq_printf(m, "jobs: %d\n", atomic_read(&tdev->usage.jobs));
	seq_printf(m, "fences: %u\n", kref_read(&tdev->fences) - 1);
	seq_printf(m, "mappings: %d\n", atomic_read(&tdev->usage.mappings));
	seq_printf(m, "pages: %d\n", atomic_read(&tdev->usage.pages));
	return 0;
}

static const struct drm_debugfs_info tsr_debugfs_files[] = {
	{ "counters", tsr_counters_show },
	{ "ring", tsr_ring_show },
	{ "usage", tsr_usage_show },
};

void tsr_debug_init(struct tsr_device *tdev)
{
	ratelimit_state_init(&tdev->dump_limit, TSR_DUMP_INTERVAL, TSR_DUMP_BURST);
	ratelimit_set_flags(&tdev->dump_limit, RATELIMIT_MSG_ON_RELEASE);

	if (IS_ENABLED(CONFIG_DEBUG_FS))
		drm_debugfs_add_files(&tdev->drm, tsr_debugfs_files, ARRAY_SIZE(tsr_debugfs_files));
}
