// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The SUBMIT ioctl. Everything that can fail comes before the job gets its
 * fence, so a call that returns an error has had no effect.
 */

#include <linux/dma-fence-chain.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include <drm/drm_exec.h>
#include <drm/drm_file.h>
#include <drm/drm_syncobj.h>
#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_gem.h"
#include "tsr_sched.h"
#include "tsr_trace.h"

/**
 * struct tsr_signal - A sync object that is to get the job's fence
 * @syncobj: The sync object.
 * @chain: For a timeline, the link that will hold the fence.
 * @point: For a timeline, its point.
 */
struct tsr_signal {
	struct drm_syncobj *syncobj;
	struct dma_fence_chain *chain;
	u64 point;
};

/**
 * struct tsr_submit - What lasts only as long as the ioctl
 * @file: The caller.
 * @job: The job, until the scheduler has it.
 * @writes: A bit for each of the job's mappings that it writes.
 * @signals: The sync objects to signal.
 * @signal_count: How many.
 */
struct tsr_submit {
	struct drm_file *file;
	struct tsr_job *job;
	unsigned long *writes;
	struct tsr_signal *signals;
	u32 signal_count;
};

static bool tsr_array_valid(u32 count, u32 max_count, u32 stride, size_t size)
{
	return !count || (count <= max_count && stride >= size && stride <= SZ_4K);
}

static bool tsr_submit_valid(const struct drm_tessera_submit *args)
{
	return !(args->flags & ~DRM_TESSERA_SUBMIT_COUNT) &&
	       IS_ALIGNED(args->commands | args->size, TSR_COMMAND_BYTES) &&
	       args->size <= DRM_TESSERA_MAX_BO_SIZE && args->commands <= SZ_4G - args->size &&
	       tsr_array_valid(args->bo_count, DRM_TESSERA_MAX_SUBMIT_BOS, args->bo_stride,
			       sizeof(struct drm_tessera_submit_bo)) &&
	       tsr_array_valid(args->sync_count, DRM_TESSERA_MAX_SUBMIT_SYNCS, args->sync_stride,
			       sizeof(struct drm_tessera_sync));
}

static int tsr_copy_element(void *dst, size_t size, u64 array, u32 stride, u32 index)
{
	return copy_struct_from_user(dst, size, u64_to_user_ptr(array) + index * stride, stride);
}

static int tsr_submit_add_bos(struct tsr_submit *submit, const struct drm_tessera_submit *args)
{
	struct tsr_job *job = submit->job;

	submit->writes = bitmap_zalloc(args->bo_count, GFP_KERNEL);
	if (!submit->writes)
		return -ENOMEM;

	for (u32 i = 0; i < args->bo_count; i++) {
		struct drm_tessera_submit_bo bo;
		int ret;

		ret = tsr_copy_element(&bo, sizeof(bo), args->bos, args->bo_stride, i);
		if (ret)
			return ret;
		if (bo.flags & ~DRM_TESSERA_SUBMIT_BO_WRITE)
			return -EINVAL;

		job->mappings[i] = tsr_gem_lookup(submit->file, bo.handle);
		if (!job->mappings[i])
			return -ENOENT;
		job->mapping_count++;
		__assign_bit(i, submit->writes, bo.flags & DRM_TESSERA_SUBMIT_BO_WRITE);
	}
	return 0;
}

static int tsr_submit_add_signal(struct tsr_submit *submit, const struct drm_tessera_sync *sync)
{
	struct tsr_signal *signal = &submit->signals[submit->signal_count];

	signal->syncobj = drm_syncobj_find(submit->file, sync->handle);
	if (!signal->syncobj)
		return -ENOENT;
	submit->signal_count++;

	if (!sync->point)
		return 0;

	signal->point = sync->point;
	signal->chain = dma_fence_chain_alloc();
	return signal->chain ? 0 : -ENOMEM;
}

static int tsr_submit_add_wait(struct tsr_submit *submit, const struct drm_tessera_sync *sync)
{
	struct dma_fence *fence;
	int ret;

	/* The scheduler's own helper cuts the point to 32 bits. */
	ret = drm_syncobj_find_fence(submit->file, sync->handle, sync->point, 0, &fence);
	return ret ?: drm_sched_job_add_dependency(&submit->job->base, fence);
}

static int tsr_submit_add_syncs(struct tsr_submit *submit, const struct drm_tessera_submit *args)
{
	submit->signals = kcalloc(args->sync_count, sizeof(*submit->signals), GFP_KERNEL);
	if (!submit->signals)
		return -ENOMEM;

	for (u32 i = 0; i < args->sync_count; i++) {
		struct drm_tessera_sync sync;
		int ret;

		ret = tsr_copy_element(&sync, sizeof(sync), args->syncs, args->sync_stride, i);
		if (ret)
			return ret;
		if (sync.flags & ~DRM_TESSERA_SYNC_SIGNAL)
			return -EINVAL;

		if (sync.flags & DRM_TESSERA_SYNC_SIGNAL)
			ret = tsr_submit_add_signal(submit, &sync);
		else
			ret = tsr_submit_add_wait(submit, &sync);
		if (ret)
			return ret;
	}
	return 0;
}

static struct drm_gem_object *tsr_job_object(struct tsr_job *job, u32 index)
{
	return &job->mappings[index]->bo->base.base;
}

/* Locks the buffers, and makes the job wait for their other users. */
static int tsr_submit_reserve(struct tsr_submit *submit, struct drm_exec *exec)
{
	struct tsr_job *job = submit->job;
	int ret = 0;
	u32 i;

	drm_exec_until_all_locked(exec) {
		for (i = 0; i < job->mapping_count; i++) {
			ret = drm_exec_prepare_obj(exec, tsr_job_object(job, i), 1);
			drm_exec_retry_on_contention(exec);
			if (ret)
				return ret == -EALREADY ? -EINVAL : ret;
		}
	}

	for (i = 0; !ret && i < job->mapping_count; i++)
		ret = drm_sched_job_add_implicit_dependencies(&job->base, tsr_job_object(job, i),
							      test_bit(i, submit->writes));
	return ret;
}

static void tsr_submit_push(struct tsr_submit *submit)
{
	struct tsr_file *tfile = submit->file->driver_priv;
	struct tsr_job *job = submit->job;
	struct dma_fence *fence;
	u32 i;

	guard(mutex)(&tfile->submit_lock);

	drm_sched_job_arm(&job->base);
	fence = &job->base.s_fence->finished;

	for (i = 0; i < job->mapping_count; i++) {
		bool write = test_bit(i, submit->writes);

		job->mappings[i]->bo->gpu_written |= write;
		dma_resv_add_fence(tsr_job_object(job, i)->resv, fence,
				   write ? DMA_RESV_USAGE_WRITE : DMA_RESV_USAGE_READ);
	}

	for (i = 0; i < submit->signal_count; i++) {
		struct tsr_signal *signal = &submit->signals[i];

		if (signal->chain)
			drm_syncobj_add_point(signal->syncobj, signal->chain, fence, signal->point);
		else
			drm_syncobj_replace_fence(signal->syncobj, fence);
		signal->chain = NULL;
	}

	trace_tessera_job_submit(job);
	submit->job = NULL;
	drm_sched_entity_push_job(&job->base);
}

static void tsr_submit_release(struct tsr_submit *submit)
{
	for (u32 i = 0; i < submit->signal_count; i++) {
		dma_fence_chain_free(submit->signals[i].chain);
		drm_syncobj_put(submit->signals[i].syncobj);
	}
	kfree(submit->signals);
	bitmap_free(submit->writes);
	if (submit->job)
		tsr_job_free(submit->job);
}

int tsr_ioctl_submit(struct drm_device *drm, void *data, struct drm_file *file)
{
	const struct drm_tessera_submit *args = data;
	struct tsr_submit submit = { .file = file };
	struct drm_exec exec;
	int ret;

	if (!tsr_submit_valid(args))
		return -EINVAL;

	submit.job = tsr_job_create(file, args);
	if (IS_ERR(submit.job))
		return PTR_ERR(submit.job);

	ret = tsr_submit_add_bos(&submit, args);
	if (ret)
		goto out;

	ret = tsr_submit_add_syncs(&submit, args);
	if (ret)
		goto out;

	drm_exec_init(&exec, DRM_EXEC_INTERRUPTIBLE_WAIT, args->bo_count);
	ret = tsr_submit_reserve(&submit, &exec);
	if (!ret)
		tsr_submit_push(&submit);
	drm_exec_fini(&exec);
out:
	tsr_submit_release(&submit);
	return ret;
}
