/* SPDX-License-Identifier: MIT */
#ifndef _TESSERA_DRM_H_
#define _TESSERA_DRM_H_

#include "drm.h"

#if defined(__cplusplus)
extern "C" {
#endif

/**
 * DOC: How this interface grows
 *
 * - Ioctls, parameters and flags are only ever added, and keep their numbers.
 * - A struct grows at its end, and zero in a new field means the old behaviour.
 *   An older driver ignores the field, so it comes with a flag or a higher minor
 *   version.
 * - Arrays come with a stride of up to 4096 bytes, so that their elements can grow
 *   too. What the driver does not know of one must be zero, or it fails with E2BIG.
 * - Padding and unknown flags must be zero, or the ioctl fails with EINVAL.
 * - Every struct has one layout for 32-bit and 64-bit programs.
 *
 * Each open file has its own 32-bit GPU address space. A buffer is mapped in it,
 * at an address of the kernel's choosing, for as long as the file has a handle
 * to it or a job that lists it. Address 0 is never mapped.
 */

#define DRM_TESSERA_GET_PARAM 0x00
#define DRM_TESSERA_BO_CREATE 0x01
#define DRM_TESSERA_BO_INFO   0x02
#define DRM_TESSERA_BO_WAIT   0x03
#define DRM_TESSERA_SUBMIT    0x04

#define DRM_IOCTL_TESSERA_GET_PARAM \
	DRM_IOWR(DRM_COMMAND_BASE + DRM_TESSERA_GET_PARAM, struct drm_tessera_get_param)
#define DRM_IOCTL_TESSERA_BO_CREATE \
	DRM_IOWR(DRM_COMMAND_BASE + DRM_TESSERA_BO_CREATE, struct drm_tessera_bo_create)
#define DRM_IOCTL_TESSERA_BO_INFO \
	DRM_IOWR(DRM_COMMAND_BASE + DRM_TESSERA_BO_INFO, struct drm_tessera_bo_info)
#define DRM_IOCTL_TESSERA_BO_WAIT \
	DRM_IOW(DRM_COMMAND_BASE + DRM_TESSERA_BO_WAIT, struct drm_tessera_bo_wait)
#define DRM_IOCTL_TESSERA_SUBMIT \
	DRM_IOW(DRM_COMMAND_BASE + DRM_TESSERA_SUBMIT, struct drm_tessera_submit)

/**
 * enum drm_tessera_param - What DRM_IOCTL_TESSERA_GET_PARAM can read
 * @DRM_TESSERA_PARAM_ID: The GPU's ID register.
 * @DRM_TESSERA_PARAM_FAULTS: How many of this file's jobs have faulted or hung.
 * @DRM_TESSERA_PARAM_COUNTER: Plus a number below DRM_TESSERA_COUNTERS: that
 *	hardware counter, summed over this file's finished jobs that had
 *	DRM_TESSERA_SUBMIT_COUNT.
 */
enum drm_tessera_param {
	DRM_TESSERA_PARAM_ID = 0,
	DRM_TESSERA_PARAM_FAULTS = 1,
	DRM_TESSERA_PARAM_COUNTER = 0x100,
};

#define DRM_TESSERA_COUNTERS 32

/**
 * struct drm_tessera_get_param - Reads a parameter
 * @param: An &enum drm_tessera_param.
 * @pad: Zero.
 * @value: Returned.
 */
struct drm_tessera_get_param {
	__u32 param;
	__u32 pad;
	__u64 value;
};

/* The GPU may fetch instructions from the buffer. */
#define DRM_TESSERA_BO_EXECUTE 0x1
/* The GPU may not write to the buffer. */
#define DRM_TESSERA_BO_READ_ONLY 0x2

#define DRM_TESSERA_MAX_BO_SIZE (256 << 20)

/**
 * struct drm_tessera_bo_create - Creates a buffer of zeros
 * @size: Bytes, from 1 to DRM_TESSERA_MAX_BO_SIZE. Rounded up to whole pages.
 * @flags: DRM_TESSERA_BO_* flags.
 * @handle: Returned GEM handle.
 * @address: Returned GPU address. The buffer crosses no multiple of 1 GiB.
 * @mmap_offset: Returned offset for mmap().
 */
struct drm_tessera_bo_create {
	__u64 size;
	__u32 flags;
	__u32 handle;
	__u64 address;
	__u64 mmap_offset;
};

/**
 * struct drm_tessera_bo_info - Describes a buffer, such as an imported one
 * @handle: GEM handle.
 * @flags: Returned DRM_TESSERA_BO_* flags.
 * @size: Returned size in bytes.
 * @address: Returned GPU address.
 * @mmap_offset: Returned offset for mmap(), or 0 if another device owns the
 *	memory and it must be mapped through its dma-buf.
 */
struct drm_tessera_bo_info {
	__u32 handle;
	__u32 flags;
	__u64 size;
	__u64 address;
	__u64 mmap_offset;
};

/* Wait for the jobs that read the buffer too, so that the CPU may write it. */
#define DRM_TESSERA_WAIT_READERS 0x1

/**
 * struct drm_tessera_bo_wait - Waits until the CPU may use a buffer
 * @handle: GEM handle.
 * @flags: DRM_TESSERA_WAIT_* flags.
 * @timeout_ns: Absolute, on CLOCK_MONOTONIC. 0 polls. Fails with ETIME.
 *
 * The CPU is sure to see what the GPU wrote only after this succeeds.
 */
struct drm_tessera_bo_wait {
	__u32 handle;
	__u32 flags;
	__s64 timeout_ns;
};

/* The job writes the buffer: it waits for other readers, and they for it. */
#define DRM_TESSERA_SUBMIT_BO_WRITE 0x1

/**
 * struct drm_tessera_submit_bo - A buffer that a job uses
 * @handle: GEM handle. A job lists each once.
 * @flags: DRM_TESSERA_SUBMIT_BO_* flags.
 */
struct drm_tessera_submit_bo {
	__u32 handle;
	__u32 flags;
};

/* Signal the sync object when the job ends, instead of waiting for it first. */
#define DRM_TESSERA_SYNC_SIGNAL 0x1

/**
 * struct drm_tessera_sync - A sync object that a job waits for or signals
 * @handle: Sync object handle.
 * @flags: DRM_TESSERA_SYNC_* flags.
 * @point: Timeline point, or 0 for a binary sync object.
 */
struct drm_tessera_sync {
	__u32 handle;
	__u32 flags;
	__u64 point;
};

/* Add the job to this file's counters. The GPU idles before and after it. */
#define DRM_TESSERA_SUBMIT_COUNT 0x1

#define DRM_TESSERA_MAX_SUBMIT_BOS   16384
#define DRM_TESSERA_MAX_SUBMIT_SYNCS 256

/**
 * struct drm_tessera_submit - Queues a job
 * @commands: GPU address of the commands, a multiple of 32.
 * @size: Their size in bytes, a multiple of 32 up to DRM_TESSERA_MAX_BO_SIZE. Zero
 *        only orders the fences.
 * @flags: DRM_TESSERA_SUBMIT_COUNT, or zero.
 * @bos: Pointer to an array of &struct drm_tessera_submit_bo.
 * @bo_count: Its length.
 * @bo_stride: The size of its elements.
 * @syncs: Pointer to an array of &struct drm_tessera_sync.
 * @sync_count: Its length.
 * @sync_stride: The size of its elements.
 *
 * A file's jobs run in order, and files take turns. A job that faults or hangs gets
 * an error on its fence.
 */
struct drm_tessera_submit {
	__u64 commands;
	__u32 size;
	__u32 flags;
	__u64 bos;
	__u32 bo_count;
	__u32 bo_stride;
	__u64 syncs;
	__u32 sync_count;
	__u32 sync_stride;
};

#if defined(__cplusplus)
}
#endif

#endif /* _TESSERA_DRM_H_ */
