/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_DEBUG_H__
#define __TSR_DEBUG_H__

#include <linux/sched.h>

#define TSR_COUNTERS 32

struct tsr_device;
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
 */
struct tsr_report {
	u32 status;
	u32 address;
	u32 command;
	u32 counters[TSR_COUNTERS];
	u32 commands;
	u32 size;
	pid_t pid;
	char comm[TASK_COMM_LEN];
};

void tsr_report_capture(struct tsr_device *tdev, struct tsr_report *report);
void tsr_report_blame(struct tsr_report *report, const struct tsr_job *job);
int tsr_report_errno(const struct tsr_report *report);
void tsr_report_publish(struct tsr_device *tdev, const struct tsr_report *report);

void tsr_debugfs_init(struct tsr_device *tdev);

#endif
