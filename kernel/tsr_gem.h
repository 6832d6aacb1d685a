/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_GEM_H__
#define __TSR_GEM_H__

#include <drm/drm_gem_shmem_helper.h>

/**
 * struct tsr_bo - A buffer
 * @base: Its pages.
 * @flags: DRM_TESSERA_BO_* flags, which hold in every address space.
 * @mappings: Its &struct tsr_mapping list. Guarded by &tsr_device.vm_lock.
 */
struct tsr_bo {
	struct drm_gem_shmem_object base;
	u32 flags;
	struct list_head mappings;
};

static inline struct tsr_bo *to_tsr_bo(struct drm_gem_object *obj)
{
	return container_of(obj, struct tsr_bo, base.base);
}

struct tsr_mapping *tsr_gem_lookup(struct drm_file *file, u32 handle);

struct drm_gem_object *tsr_gem_create_object(struct drm_device *drm, size_t size);
struct drm_gem_object *tsr_gem_import_sg_table(struct drm_device *drm,
					       struct dma_buf_attachment *attach,
					       struct sg_table *sgt);
int tsr_gem_dumb_create(struct drm_file *file, struct drm_device *drm,
			struct drm_mode_create_dumb *args);

int tsr_ioctl_bo_create(struct drm_device *drm, void *data, struct drm_file *file);
int tsr_ioctl_bo_info(struct drm_device *drm, void *data, struct drm_file *file);
int tsr_ioctl_bo_wait(struct drm_device *drm, void *data, struct drm_file *file);

#endif
