/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_REPORT_H__
#define __TSR_REPORT_H__

#include <linux/sched.h>

#include <drm/tessera_drm.h>

struct drm_printer;
struct tsr_device;
struct tsr_dump;
struct tsr_job;

/**
 * struct tsr_report - A fault, recorded so that it can be told once the GPU runs again
 * @status: The FAULT_STATUS register. It names no cause if the kernel gave up first.
 * @address: The FAULT_ADDRESS register.
 * @command: The FAULT_COMMAND register.
 * @counters: The counters.
 * @commands: The GPU address of the job's commands.
 * @size: Their size.
 * @pid: The process that submitted it.
 * @comm: That process's name.
 * @dump: The job's buffers, or NULL.
 */
struct tsr_report {
	u32 status;
	u32 address;
	u32 command;
	u32 counters[DRM_TESSERA_COUNTERS];
	u32 commands;
	u32 size;
	pid_t pid;
	char comm[TASK_COMM_LEN];
	struct tsr_dump *dump;
};

void tsr_counters_read(struct tsr_device *tdev, u32 *counters);
void tsr_counters_print(struct drm_printer *p, const u32 *counters);

void tsr_report_capture(struct tsr_device *tdev, struct tsr_report *report);
void tsr_report_blame(struct tsr_device *tdev, struct tsr_report *report,
		      const struct tsr_job *job);
int tsr_report_errno(const struct tsr_report *report);
void tsr_report_print(struct drm_printer *p, const struct tsr_report *report);
void tsr_report_publish(struct tsr_device *tdev, const struct tsr_report *report);

void tsr_dump_init(struct tsr_device *tdev);
struct tsr_dump *tsr_dump_capture(struct tsr_device *tdev, const struct tsr_job *job);
void tsr_dump_publish(struct tsr_device *tdev, const struct tsr_report *report);

void tsr_debugfs_init(struct tsr_device *tdev);

#endif
