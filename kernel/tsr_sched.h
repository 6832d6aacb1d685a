/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_SCHED_H__
#define __TSR_SCHED_H__

#include <linux/sched.h>

#include <drm/gpu_scheduler.h>

/* Well beyond the hardware's watchdog. */
#define TSR_JOB_TIMEOUT (60 * HZ)

struct drm_device;
struct drm_tessera_submit;
struct tsr_device;
struct tsr_file;

/**
 * struct tsr_job - One submission
 * @base: The scheduler's part.
 * @file: Its owner, to which it holds a reference.
 * @commands: The GPU address of its commands.
 * @size: Their size in bytes.
 * @counted: It runs alone, and adds to its file's counters.
 * @fence: The hardware's fence.
 * @seqno: What the FENCE register holds once it is done.
 * @link: In &tsr_ring.jobs.
 * @free_work: Frees it once the scheduler has let it go.
 * @pid: The process that submitted it.
 * @comm: That process's name.
 * @mapping_count: How many of @mappings hold a reference.
 * @mappings: The buffers that it listed.
 */
struct tsr_job {
	struct drm_sched_job base;
	struct tsr_file *file;
	u32 commands;
	u32 size;
	bool counted;
	struct dma_fence *fence;
	u32 seqno;
	struct list_head link;
	struct work_struct free_work;
	pid_t pid;
	char comm[TASK_COMM_LEN];
	u32 mapping_count;
	struct tsr_mapping *mappings[];
};

int tsr_sched_init(struct tsr_device *tdev);

struct tsr_job *tsr_job_create(struct drm_file *file, const struct drm_tessera_submit *args);
void tsr_job_free(struct tsr_job *job);

int tsr_ioctl_submit(struct drm_device *drm, void *data, struct drm_file *file);

#endif
