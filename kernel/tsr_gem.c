// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Buffers: shmem pages, mapped into a file's address space while it has a handle.
 *
 * Where DMA is not coherent the CPU's mappings are write-combined, so a job needs
 * no cache maintenance. Some CPUs (RISC-V with Sv32) have no such page attribute
 * and cache them regardless. That works if the cache is write-through, because
 * BO_WAIT invalidates it. On such a CPU that takes as long as a frame, so it is
 * done only for a buffer that the CPU has mapped and a job has written since.
 */

#include <linux/dma-mapping.h>
#include <linux/pagemap.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_managed.h>
#include <drm/drm_utils.h>
#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_gem.h"
#include "tsr_trace.h"

#define TSR_BO_FLAGS (DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY)

/* What the GPU needs of a render target, so that it can draw to a dumb buffer. */
#define TSR_DUMB_PITCH_ALIGN 64

static void tsr_gem_free(struct drm_gem_object *obj)
{
	struct tsr_device *tdev = to_tsr_device(obj->dev);

	scoped_guard(mutex, &tdev->vm_lock)
		tsr_dma_unmap_bo(tdev, to_tsr_bo(obj));
	drm_gem_shmem_object_free(obj);
}

static int tsr_gem_open(struct drm_gem_object *obj, struct drm_file *file)
{
	struct tsr_file *tfile = file->driver_priv;

	return PTR_ERR_OR_ZERO(tsr_vm_map(&tfile->vm, to_tsr_bo(obj)));
}

static void tsr_gem_close(struct drm_gem_object *obj, struct drm_file *file)
{
	struct tsr_file *tfile = file->driver_priv;
	struct tsr_mapping *mapping = tsr_vm_find(&tfile->vm, to_tsr_bo(obj));

	/* The reference just taken, and the handle's. */
	tsr_mapping_put(mapping);
	tsr_mapping_put(mapping);
}

/* Drops the CPU's cached lines of a buffer. An imported one is left to its exporter. */
void tsr_bo_invalidate(struct tsr_bo *bo)
{
	struct drm_gem_object *obj = &bo->base.base;
	int idx;

	if (obj->import_attach || !drm_dev_enter(obj->dev, &idx))
		return;

	trace_tessera_bo_invalidate(obj->size);
	atomic_inc(&to_tsr_device(obj->dev)->invalidations);
	dma_sync_sgtable_for_cpu(obj->dev->dev, bo->base.sgt, DMA_BIDIRECTIONAL);
	drm_dev_exit(idx);
}

/* Lets user space see what finished jobs wrote. @mapping says that it is mapping the buffer. */
static void tsr_bo_refresh(struct tsr_bo *bo, bool mapping)
{
	struct drm_gem_object *obj = &bo->base.base;

	dma_resv_lock(obj->resv, NULL);

	/* Once it is exported, other devices may write it too. */
	bo->cpu_mapped |= mapping;
	if (bo->cpu_mapped && (bo->gpu_written || READ_ONCE(obj->dma_buf))) {
		bo->gpu_written = !dma_resv_test_signaled(obj->resv, DMA_RESV_USAGE_WRITE);
		tsr_bo_invalidate(bo);
	}

	dma_resv_unlock(obj->resv);
}

static int tsr_gem_mmap(struct drm_gem_object *obj, struct vm_area_struct *vma)
{
	tsr_bo_refresh(to_tsr_bo(obj), true);
	return drm_gem_shmem_object_mmap(obj, vma);
}

static enum drm_gem_object_status tsr_gem_status(struct drm_gem_object *obj)
{
	return DRM_GEM_OBJECT_RESIDENT;
}

static const struct drm_gem_object_funcs tsr_gem_funcs = {
	.free = tsr_gem_free,
	.open = tsr_gem_open,
	.close = tsr_gem_close,
	.print_info = drm_gem_shmem_object_print_info,
	.export = tsr_prime_export,
	.pin = drm_gem_shmem_object_pin,
	.unpin = drm_gem_shmem_object_unpin,
	.get_sg_table = drm_gem_shmem_object_get_sg_table,
	.vmap = drm_gem_shmem_object_vmap,
	.vunmap = drm_gem_shmem_object_vunmap,
	.mmap = tsr_gem_mmap,
	.status = tsr_gem_status,
	.vm_ops = &drm_gem_shmem_vm_ops,
};

struct drm_gem_object *tsr_gem_create_object(struct drm_device *drm, size_t size)
{
	struct tsr_bo *bo = kzalloc(sizeof(*bo), GFP_KERNEL);

	if (!bo)
		return ERR_PTR(-ENOMEM);

	INIT_LIST_HEAD(&bo->mappings);
	INIT_LIST_HEAD(&bo->dma_link);
	bo->base.base.funcs = &tsr_gem_funcs;
	bo->base.map_wc = !to_tsr_device(drm)->coherent;
	return &bo->base.base;
}

/**
 * tsr_gem_lookup() - Takes a reference to the mapping behind a handle
 * @file: The file.
 * @handle: Its handle.
 *
 * Return: The mapping, or NULL if the handle is not open.
 */
struct tsr_mapping *tsr_gem_lookup(struct drm_file *file, u32 handle)
{
	struct drm_gem_object *obj = drm_gem_object_lookup(file, handle);
	struct tsr_file *tfile = file->driver_priv;
	struct tsr_mapping *mapping;

	if (!obj)
		return NULL;

	mapping = tsr_vm_find(&tfile->vm, to_tsr_bo(obj));
	drm_gem_object_put(obj);
	return mapping;
}

/* Makes a buffer of zeros, whose mapping holds the only reference to it. */
static struct tsr_mapping *tsr_bo_create(struct tsr_vm *vm, u64 size, u32 flags)
{
	struct drm_gem_shmem_object *shmem;
	struct tsr_mapping *mapping;
	struct drm_gem_object *obj;
	int ret;

	if (!size || size > DRM_TESSERA_MAX_BO_SIZE || flags & ~TSR_BO_FLAGS)
		return ERR_PTR(-EINVAL);

	shmem = drm_gem_shmem_create(&vm->tdev->drm, size);
	if (IS_ERR(shmem))
		return ERR_CAST(shmem);

	obj = &shmem->base;
	to_tsr_bo(obj)->flags = flags;
	if (dma_addressing_limited(obj->dev->dev))
		mapping_set_gfp_mask(obj->filp->f_mapping,
				     GFP_USER | __GFP_DMA32 | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);

	ret = tsr_dma_map_bo(vm->tdev, to_tsr_bo(obj));
	mapping = ret ? ERR_PTR(ret) : tsr_vm_map(vm, to_tsr_bo(obj));
	drm_gem_object_put(obj);
	return mapping;
}

/* Returns a reference to the new buffer's mapping, which is good even if the handle is closed. */
static struct tsr_mapping *tsr_gem_create(struct drm_file *file, u64 size, u32 flags, u32 *handle)
{
	struct tsr_file *tfile = file->driver_priv;
	struct tsr_mapping *mapping = tsr_bo_create(&tfile->vm, size, flags);
	int ret;

	if (IS_ERR(mapping))
		return mapping;

	ret = drm_gem_handle_create(file, &mapping->bo->base.base, handle);
	if (ret) {
		tsr_mapping_put(mapping);
		return ERR_PTR(ret);
	}
	return mapping;
}

static void tsr_kernel_bo_release(struct drm_device *drm, void *data)
{
	struct tsr_kernel_bo *kbo = data;

	drm_gem_vunmap_unlocked(&kbo->mapping->bo->base.base, &kbo->map);
	tsr_mapping_put(kbo->mapping);
}

/**
 * tsr_kernel_bo_create() - Makes a buffer of zeros for the driver
 * @vm: The address space to put it in, from tsr_vm_init_managed().
 * @size: Bytes.
 * @flags: DRM_TESSERA_BO_* flags.
 *
 * Return: The buffer, which is freed with the device, or an error pointer.
 */
struct tsr_kernel_bo *tsr_kernel_bo_create(struct tsr_vm *vm, u32 size, u32 flags)
{
	struct drm_device *drm = &vm->tdev->drm;
	struct tsr_kernel_bo *kbo = drmm_kzalloc(drm, sizeof(*kbo), GFP_KERNEL);
	int ret;

	if (!kbo)
		return ERR_PTR(-ENOMEM);

	kbo->mapping = tsr_bo_create(vm, size, flags);
	if (IS_ERR(kbo->mapping))
		return ERR_CAST(kbo->mapping);
	kbo->address = kbo->mapping->node.start;

	ret = drm_gem_vmap_unlocked(&kbo->mapping->bo->base.base, &kbo->map);
	if (ret) {
		tsr_mapping_put(kbo->mapping);
		return ERR_PTR(ret);
	}

	ret = drmm_add_action_or_reset(drm, tsr_kernel_bo_release, kbo);
	return ret ? ERR_PTR(ret) : kbo;
}

int tsr_gem_dumb_create(struct drm_file *file, struct drm_device *drm,
			struct drm_mode_create_dumb *args)
{
	u64 pitch = ALIGN(DIV_ROUND_UP_ULL((u64)args->width * args->bpp, 8), TSR_DUMB_PITCH_ALIGN);
	struct tsr_mapping *mapping;

	mapping = tsr_gem_create(file, pitch * args->height, 0, &args->handle);
	if (IS_ERR(mapping))
		return PTR_ERR(mapping);

	args->pitch = pitch;
	args->size = mapping->bo->base.base.size;
	tsr_mapping_put(mapping);
	return 0;
}

int tsr_ioctl_bo_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_tessera_bo_create *args = data;
	struct tsr_mapping *mapping;

	mapping = tsr_gem_create(file, args->size, args->flags, &args->handle);
	if (IS_ERR(mapping))
		return PTR_ERR(mapping);

	args->address = mapping->node.start;
	args->mmap_offset = drm_vma_node_offset_addr(&mapping->bo->base.base.vma_node);
	tsr_mapping_put(mapping);
	return 0;
}

int tsr_ioctl_bo_info(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_tessera_bo_info *args = data;
	struct tsr_mapping *mapping = tsr_gem_lookup(file, args->handle);
	struct drm_gem_object *obj;

	if (!mapping)
		return -ENOENT;

	obj = &mapping->bo->base.base;
	args->flags = mapping->bo->flags;
	args->size = obj->size;
	args->address = mapping->node.start;
	args->mmap_offset = obj->import_attach ? 0 : drm_vma_node_offset_addr(&obj->vma_node);
	tsr_mapping_put(mapping);
	return 0;
}

int tsr_ioctl_bo_wait(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_tessera_bo_wait *args = data;
	enum dma_resv_usage usage = dma_resv_usage_rw(args->flags & DRM_TESSERA_WAIT_READERS);
	long timeout = drm_timeout_abs_to_jiffies(args->timeout_ns);
	struct drm_gem_object *obj;
	long ret;

	if (args->flags & ~DRM_TESSERA_WAIT_READERS)
		return -EINVAL;

	obj = drm_gem_object_lookup(file, args->handle);
	if (!obj)
		return -ENOENT;

	if (timeout)
		ret = dma_resv_wait_timeout(obj->resv, usage, true, timeout);
	else
		ret = dma_resv_test_signaled(obj->resv, usage);

	if (ret > 0)
		tsr_bo_refresh(to_tsr_bo(obj), false);

	drm_gem_object_put(obj);
	return ret > 0 ? 0 : ret ?: -ETIME;
}
