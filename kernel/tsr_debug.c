// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Puts faults and counters into words: in the log, a device core dump and debugfs. */

#include <linux/bitfield.h>
#include <linux/devcoredump.h>
#include <linux/vmalloc.h>

#include <drm/drm_debugfs.h>
#include <drm/drm_print.h>

#include "tsr_debug.h"
#include "tsr_device.h"
#include "tsr_sched.h"

static void tsr_counters_read(struct tsr_device *tdev, u32 *counters)
{
	for (unsigned int i = 0; i < TSR_COUNTERS; i++)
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
	for (; i < TSR_COUNTERS; i++) {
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

void tsr_report_blame(struct tsr_report *report, const struct tsr_job *job)
{
	report->commands = job->commands;
	report->size = job->size;
	report->pid = job->pid;
	strscpy(report->comm, job->comm);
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

static void tsr_report_dump(struct tsr_device *tdev, const struct tsr_report *report,
			    const char *summary)
{
	struct drm_print_iterator iter = { .data = vmalloc(PAGE_SIZE), .remain = PAGE_SIZE };
	struct drm_printer p = drm_coredump_printer(&iter);

	if (!iter.data)
		return;

	drm_printf(&p, "%s\n", summary);
	drm_printf(&p, "id: 0x%08x\nfault_status: 0x%08x\n", tdev->id, report->status);
	drm_printf(&p, "commands: 0x%08x\nsize: %u\n", report->commands, report->size);
	tsr_counters_print(&p, report->counters);
	dev_coredumpv(tdev->drm.dev, iter.data, PAGE_SIZE - iter.remain, GFP_KERNEL);
}

void tsr_report_publish(struct tsr_device *tdev, const struct tsr_report *report)
{
	char summary[192];

	tsr_report_describe(report, summary, sizeof(summary));
	drm_err_ratelimited(&tdev->drm, "%s\n", summary);
	tsr_report_dump(tdev, report, summary);
}

static int tsr_counters_show(struct seq_file *m, void *data)
{
	struct drm_debugfs_entry *entry = m->private;
	struct tsr_device *tdev = to_tsr_device(entry->dev);
	struct drm_printer p = drm_seq_file_printer(m);
	u32 counters[TSR_COUNTERS];

	tsr_counters_read(tdev, counters);
	tsr_counters_print(&p, counters);
	drm_printf(&p, "display_underruns: %u\n", atomic_read(&tdev->display.underruns));
	return 0;
}

void tsr_debugfs_init(struct tsr_device *tdev)
{
	if (IS_ENABLED(CONFIG_DEBUG_FS))
		drm_debugfs_add_file(&tdev->drm, "counters", tsr_counters_show, NULL);
}
