// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The life of a job, and the scheduler that holds it until its dependencies are met. */

#include <drm/drm_file.h>
#include <drm/drm_managed.h>
#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_fence.h"
#include "tsr_sched.h"

/* Enough to hide a slow CPU's latency, and few enough that clients take turns. */
#define TSR_JOBS_IN_RING 4

/* Each may have a wipe before it. */
static_assert(2 * TSR_JOBS_IN_RING < TSR_RING_ENTRIES);

static struct tsr_job *to_tsr_job(struct drm_sched_job *base)
{
	return container_of(base, struct tsr_job, base);
}

struct tsr_job *tsr_job_create(struct drm_file *file, const struct drm_tessera_submit *args)
{
	struct tsr_device *tdev = to_tsr_device(file->minor->dev);
	struct tsr_file *tfile = file->driver_priv;
	struct tsr_job *job;
	int ret;

	job = kvzalloc(struct_size(job, mappings, args->bo_count), GFP_KERNEL_ACCOUNT);
	if (!job)
		return ERR_PTR(-ENOMEM);

	job->commands = args->commands;
	job->size = args->size;
	job->counted = args->flags & DRM_TESSERA_SUBMIT_COUNT;

	job->fence = tsr_fence_create(tdev);
	if (IS_ERR(job->fence)) {
		ret = PTR_ERR(job->fence);
		goto err_free;
	}

	ret = drm_sched_job_init(&job->base, &tfile->entity, 1, NULL, tfile->id);
	if (ret)
		goto err_fence;

	kref_get(&tfile->ref);
	job->file = tfile;
	job->pid = task_tgid_nr(current);
	get_task_comm(job->comm, current->group_leader);
	atomic_inc(&tdev->usage.jobs);
	return job;

err_fence:
	dma_fence_put(job->fence);
err_free:
	kvfree(job);
	return ERR_PTR(ret);
}

void tsr_job_free(struct tsr_job *job)
{
	struct tsr_device *tdev = job->file->vm.tdev;
	struct dma_fence *fence = job->fence;

	drm_sched_job_cleanup(&job->base);
	for (u32 i = 0; i < job->mapping_count; i++)
		tsr_mapping_put(job->mappings[i]);
	tsr_file_put(job->file);
	atomic_dec(&tdev->usage.jobs);
	kvfree(job);

	/* This may be all that holds the device. */
	dma_fence_put(fence);
}

/*
 * The scheduler picks the file whose next job is the oldest, so one that queued
 * many would keep the GPU for all of them. Counting a job's age from when the one
 * before it left the queue makes files take turns.
 */
static struct dma_fence *tsr_sched_prepare_job(struct drm_sched_job *base,
					       struct drm_sched_entity *entity)
{
	struct spsc_node *next = READ_ONCE(base->queue_node.next);

	if (next)
		container_of(next, struct drm_sched_job, queue_node)->submit_ts = ktime_get();
	return NULL;
}

/*
 * A counted job takes the whole ring, since the counters are shared. So does one of a
 * slow file, so that others wait for only one of its jobs.
 */
static u32 tsr_sched_job_credits(struct drm_sched_job *base)
{
	struct tsr_job *job = to_tsr_job(base);

	return job->counted || READ_ONCE(job->file->slow) ? TSR_JOBS_IN_RING : 1;
}

static struct dma_fence *tsr_sched_run_job(struct drm_sched_job *base)
{
	bool cookie = dma_fence_begin_signalling();
	struct tsr_job *job = to_tsr_job(base);
	struct dma_fence *fence = tsr_ring_submit(job->file->vm.tdev, job);

	dma_fence_end_signalling(cookie);
	return fence;
}

static enum drm_gpu_sched_stat tsr_sched_timedout_job(struct drm_sched_job *base)
{
	bool cookie = dma_fence_begin_signalling();
	struct tsr_job *job = to_tsr_job(base);

	/*
	 * The ring recovers by itself and signals the job, so hand it back to be
	 * freed in the usual way. That work is on this queue, and cannot race.
	 */
	spin_lock(&base->sched->job_list_lock);
	list_add(&base->list, &base->sched->pending_list);
	spin_unlock(&base->sched->job_list_lock);

	tsr_ring_handle_timeout(job->file->vm.tdev, job);
	dma_fence_end_signalling(cookie);
	return DRM_GPU_SCHED_STAT_NOMINAL;
}

static void tsr_job_free_work(struct work_struct *work)
{
	tsr_job_free(container_of(work, struct tsr_job, free_work));
}

static void tsr_sched_free_job(struct drm_sched_job *base)
{
	struct tsr_job *job = to_tsr_job(base);

	/* The fence of a job that never ran points to the scheduler too, so it must hold ours. */
	if (!base->s_fence->parent) {
		dma_fence_signal(job->fence);
		WRITE_ONCE(base->s_fence->parent, dma_fence_get(job->fence));
	}

	INIT_WORK(&job->free_work, tsr_job_free_work);
	tsr_defer(&job->free_work);
}

static const struct drm_sched_backend_ops tsr_sched_ops = {
	.prepare_job = tsr_sched_prepare_job,
	.update_job_credits = tsr_sched_job_credits,
	.run_job = tsr_sched_run_job,
	.timedout_job = tsr_sched_timedout_job,
	.free_job = tsr_sched_free_job,
};

static void tsr_sched_fini(struct drm_device *drm, void *data)
{
	struct tsr_device *tdev = to_tsr_device(drm);

	drm_sched_fini(&tdev->sched);
	destroy_workqueue(tdev->sched_wq);
}

int tsr_sched_init(struct tsr_device *tdev)
{
	struct drm_sched_init_args args = {
		.ops = &tsr_sched_ops,
		.num_rqs = DRM_SCHED_PRIORITY_COUNT,
		.credit_limit = TSR_JOBS_IN_RING,
		.timeout = TSR_JOB_TIMEOUT,
		.name = KBUILD_MODNAME,
		.dev = tdev->drm.dev,
	};
	int ret;

	tdev->sched_wq = alloc_ordered_workqueue(KBUILD_MODNAME, WQ_MEM_RECLAIM | WQ_HIGHPRI);
	if (!tdev->sched_wq)
		return -ENOMEM;

	args.submit_wq = tdev->sched_wq;
	args.timeout_wq = tdev->sched_wq;
	ret = drm_sched_init(&tdev->sched, &args);
	if (ret) {
		destroy_workqueue(tdev->sched_wq);
		return ret;
	}

	return drmm_add_action_or_reset(&tdev->drm, tsr_sched_fini, NULL);
}
