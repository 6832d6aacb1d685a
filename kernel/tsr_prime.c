// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Buffers as dma-bufs. These are the DRM core's, but for one thing: access by the
 * CPU begins with cache maintenance, for CPUs that cannot map a page uncached.
 */

#include <linux/dma-buf.h>
#include <linux/dma-mapping.h>
#include <linux/module.h>

#include <drm/drm_prime.h>
#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_gem.h"

static int tsr_prime_begin_cpu_access(struct dma_buf *dmabuf, enum dma_data_direction direction)
{
	long ret;

	/* The caller waits too, but only afterwards. */
	ret = dma_resv_wait_timeout(dmabuf->resv, DMA_RESV_USAGE_WRITE, true, MAX_SCHEDULE_TIMEOUT);
	if (ret < 0)
		return ret;

	tsr_bo_invalidate(to_tsr_bo(dmabuf->priv));
	return 0;
}

static const struct dma_buf_ops tsr_dmabuf_ops = {
	.cache_sgt_mapping = true,
	.attach = drm_gem_map_attach,
	.detach = drm_gem_map_detach,
	.map_dma_buf = drm_gem_map_dma_buf,
	.unmap_dma_buf = drm_gem_unmap_dma_buf,
	.release = drm_gem_dmabuf_release,
	.mmap = drm_gem_dmabuf_mmap,
	.vmap = drm_gem_dmabuf_vmap,
	.vunmap = drm_gem_dmabuf_vunmap,
	.begin_cpu_access = tsr_prime_begin_cpu_access,
};

struct dma_buf *tsr_prime_export(struct drm_gem_object *obj, int flags)
{
	DEFINE_DMA_BUF_EXPORT_INFO(info);

	info.ops = &tsr_dmabuf_ops;
	info.size = obj->size;
	info.flags = flags;
	info.priv = obj;
	info.resv = obj->resv;
	return drm_gem_dmabuf_export(obj->dev, &info);
}

struct drm_gem_object *tsr_prime_import(struct drm_device *drm, struct dma_buf *dmabuf)
{
	struct drm_gem_object *obj = dmabuf->priv;

	if (dmabuf->ops != &tsr_dmabuf_ops || obj->dev != drm)
		return drm_gem_prime_import(drm, dmabuf);

	drm_gem_object_get(obj);
	return obj;
}

/* The MMU maps whole pages, and a bounce buffer would hide the GPU's writes. */
struct drm_gem_object *tsr_prime_import_sg_table(struct drm_device *drm,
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
