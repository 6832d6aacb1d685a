// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Puts faults and counters into words, for the log and the device core dump. */

#include <linux/bitfield.h>

#include <drm/drm_print.h>

#include "tsr_device.h"
#include "tsr_report.h"
#include "tsr_sched.h"

#define TSR_SUMMARY_BYTES 192

void tsr_counters_read(struct tsr_device *tdev, u32 *counters)
{
	for (unsigned int i = 0; i < DRM_TESSERA_COUNTERS; i++)
		counters[i] = tsr_read(tdev, TSR_REG_COUNTERS + i * sizeof(*counters));
}

void tsr_counters_print(struct drm_printer *p, const u32 *counters)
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
