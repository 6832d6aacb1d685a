// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Buffers: shmem pages, mapped into a file's address space while it has a handle.
 *
 * Where DMA is not coherent the CPU's mappings are write-combined, so a job needs
 * no cache maintenance. Some CPUs (RISC-V with Sv32) have no such page attribute
 * and cache them regardless. That works if the cache is write-through, because
 * BO_WAIT invalidates it.
 */

#include <linux/dma-buf.h>
#include <linux/dma-mapping.h>
#include <linux/pagemap.h>

#include <drm/drm_file.h>
#include <drm/drm_utils.h>
#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_gem.h"

#define TSR_BO_FLAGS (DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY)

/* What the GPU needs of a render target, so that it can draw to a dumb buffer. */
#define TSR_DUMB_PITCH_ALIGN 64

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

static enum drm_gem_object_status tsr_gem_status(struct drm_gem_object *obj)
{
	return DRM_GEM_OBJECT_RESIDENT;
}

static const struct drm_gem_object_funcs tsr_gem_funcs = {
	.free = drm_gem_shmem_object_free,
	.open = tsr_gem_open,
	.close = tsr_gem_close,
	.print_info = drm_gem_shmem_object_print_info,
	.pin = drm_gem_shmem_object_pin,
	.unpin = drm_gem_shmem_object_unpin,
	.get_sg_table = drm_gem_shmem_object_get_sg_table,
	.vmap = drm_gem_shmem_object_vmap,
	.vunmap = drm_gem_shmem_object_vunmap,
	.mmap = drm_gem_shmem_object_mmap,
	.status = tsr_gem_status,
	.vm_ops = &drm_gem_shmem_vm_ops,
};

struct drm_gem_object *tsr_gem_create_object(struct drm_device *drm, size_t size)
{
	struct tsr_bo *bo = kzalloc(sizeof(*bo), GFP_KERNEL);

	if (!bo)
		return ERR_PTR(-ENOMEM);

	INIT_LIST_HEAD(&bo->mappings);
	bo->base.base.funcs = &tsr_gem_funcs;
	bo->base.map_wc = !to_tsr_device(drm)->coherent;
	return &bo->base.base;
}

/* The MMU maps whole pages, and a bounce buffer would hide the GPU's writes. */
struct drm_gem_object *tsr_gem_import_sg_table(struct drm_device *drm,
					       struct dma_buf_attachment *attach,
					       struct sg_table *sgt)
{
	struct scatterlist *sg;
	unsigned int i;
	u64 size = 0;

	for_each_sgtable_dma_sg(sgt, sg, i) {
		if (!IS_ALIGNED(sg_dma_address(sg) | sg_dma_len(sg), TSR_PAGE_SIZE) ||
		    (to_tsr_device(drm)->coherent && dma_need_sync(drm->dev, sg_dma_address(sg))))
			return ERR_PTR(-EINVAL);
		size += sg_dma_len(sg);
	}
	if (size != PAGE_ALIGN(attach->dmabuf->size) || size > DRM_TESSERA_MAX_BO_SIZE)
		return ERR_PTR(-EINVAL);

	return drm_gem_shmem_prime_import_sg_table(drm, attach, sgt);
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

/* Returns a reference to the new buffer's mapping, which is good even if the handle is closed. */
static struct tsr_mapping *tsr_gem_create(struct drm_file *file, u64 size, u32 flags, u32 *handle)
{
	struct tsr_file *tfile = file->driver_priv;
	struct drm_gem_shmem_object *shmem;
	struct tsr_mapping *mapping;
	struct drm_gem_object *obj;
	int ret;

	if (!size || size > DRM_TESSERA_MAX_BO_SIZE || flags & ~TSR_BO_FLAGS)
		return ERR_PTR(-EINVAL);

	shmem = drm_gem_shmem_create(file->minor->dev, size);
	if (IS_ERR(shmem))
		return ERR_CAST(shmem);

	obj = &shmem->base;
	to_tsr_bo(obj)->flags = flags;
	if (dma_addressing_limited(obj->dev->dev))
		mapping_set_gfp_mask(obj->filp->f_mapping,
				     GFP_USER | __GFP_DMA32 | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);

	mapping = tsr_vm_map(&tfile->vm, to_tsr_bo(obj));
	drm_gem_object_put(obj);
	if (IS_ERR(mapping))
		return mapping;

	ret = drm_gem_handle_create(file, obj, handle);
	if (ret) {
		tsr_mapping_put(mapping);
		return ERR_PTR(ret);
	}
	return mapping;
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
	struct tsr_bo *bo;
	long ret;

	if (args->flags & ~DRM_TESSERA_WAIT_READERS)
		return -EINVAL;

	obj = drm_gem_object_lookup(file, args->handle);
	if (!obj)
		return -ENOENT;
	bo = to_tsr_bo(obj);

	if (timeout)
		ret = dma_resv_wait_timeout(obj->resv, usage, true, timeout);
	else
		ret = dma_resv_test_signaled(obj->resv, usage);

	if (ret > 0 && !obj->import_attach && !(bo->flags & DRM_TESSERA_BO_READ_ONLY))
		dma_sync_sgtable_for_cpu(drm->dev, bo->base.sgt, DMA_BIDIRECTIONAL);

	drm_gem_object_put(obj);
	return ret > 0 ? 0 : ret ?: -ETIME;
}
