/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_GEM_H__
#define __TSR_GEM_H__

#include <linux/iosys-map.h>

#include <drm/drm_gem_shmem_helper.h>

struct tsr_vm;

/**
 * struct tsr_bo - A buffer
 * @base: Its pages.
 * @flags: DRM_TESSERA_BO_* flags, which hold in every address space.
 * @cpu_mapped: It has been mapped for user space. Guarded by its reservation.
 * @gpu_written: A job that writes it was submitted since the CPU's cache last
 *	let go of it. Guarded likewise.
 * @mappings: Its &struct tsr_mapping list. Guarded by &tsr_device.vm_lock.
 * @dma_link: In &tsr_dma.buffers.
 */
struct tsr_bo {
	struct drm_gem_shmem_object base;
	u32 flags;
	bool cpu_mapped;
	bool gpu_written;
	struct list_head mappings;
	struct list_head dma_link;
};

/**
 * struct tsr_kernel_bo - A buffer of the driver's own, which lasts as long as the device
 * @mapping: Its place in one of the driver's address spaces.
 * @address: The GPU's address of it.
 * @map: The CPU's.
 */
struct tsr_kernel_bo {
	struct tsr_mapping *mapping;
	u32 address;
	struct iosys_map map;
};

static inline struct tsr_bo *to_tsr_bo(struct drm_gem_object *obj)
{
	return container_of(obj, struct tsr_bo, base.base);
}

struct tsr_mapping *tsr_gem_lookup(struct drm_file *file, u32 handle);
struct tsr_kernel_bo *tsr_kernel_bo_create(struct tsr_vm *vm, u32 size, u32 flags);
void tsr_bo_invalidate(struct tsr_bo *bo);

struct drm_gem_object *tsr_gem_create_object(struct drm_device *drm, size_t size);
int tsr_gem_dumb_create(struct drm_file *file, struct drm_device *drm,
			struct drm_mode_create_dumb *args);

struct dma_buf *tsr_prime_export(struct drm_gem_object *obj, int flags);
struct drm_gem_object *tsr_prime_import(struct drm_device *drm, struct dma_buf *dmabuf);
struct drm_gem_object *tsr_prime_import_sg_table(struct drm_device *drm,
						 struct dma_buf_attachment *attach,
						 struct sg_table *sgt);

int tsr_ioctl_bo_create(struct drm_device *drm, void *data, struct drm_file *file);
int tsr_ioctl_bo_info(struct drm_device *drm, void *data, struct drm_file *file);
int tsr_ioctl_bo_wait(struct drm_device *drm, void *data, struct drm_file *file);

#endif
