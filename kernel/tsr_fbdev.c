// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The console's framebuffer, which the display scans as it is drawn.
 *
 * drm_fbdev_shmem would track writes through deferred I/O, which we do not need.
 * In Linux 6.12 that also overwrites the owner of each page that user space maps,
 * and shmem then loops for ever when it frees the buffer.
 */

#include <linux/fb.h>
#include <linux/module.h>

#include <drm/drm_fb_helper.h>
#include <drm/drm_fourcc.h>
#include <drm/drm_prime.h>
#include <drm/drm_print.h>

#include "tsr_device.h"

#define TSR_FBDEV_BPP 32

static int tsr_fbdev_mmap(struct fb_info *info, struct vm_area_struct *vma)
{
	struct drm_fb_helper *helper = info->par;

	/* shmem would ignore the offset, and map the first page there. */
	if (vma->vm_pgoff)
		return -EINVAL;

	return drm_gem_prime_mmap(helper->buffer->gem, vma);
}

static void tsr_fbdev_fini(struct drm_fb_helper *helper)
{
	drm_fb_helper_fini(helper);
	if (!helper->buffer)
		return;

	drm_client_buffer_vunmap(helper->buffer);
	drm_client_framebuffer_delete(helper->buffer);
	helper->buffer = NULL;
	helper->fb = NULL;
}

static void tsr_fbdev_free(struct drm_fb_helper *helper)
{
	drm_client_release(&helper->client);
	drm_fb_helper_unprepare(helper);
	kfree(helper);
}

static void tsr_fbdev_destroy(struct fb_info *info)
{
	struct drm_fb_helper *helper = info->par;

	tsr_fbdev_fini(helper);
	tsr_fbdev_free(helper);
}

static const struct fb_ops tsr_fbdev_ops = {
	.owner = THIS_MODULE,
	__FB_DEFAULT_SYSMEM_OPS_RDWR,
	__FB_DEFAULT_SYSMEM_OPS_DRAW,
	DRM_FB_HELPER_DEFAULT_OPS,
	.fb_mmap = tsr_fbdev_mmap,
	.fb_destroy = tsr_fbdev_destroy,
};

static int tsr_fbdev_probe(struct drm_fb_helper *helper, struct drm_fb_helper_surface_size *sizes)
{
	u32 format = drm_mode_legacy_fb_format(sizes->surface_bpp, sizes->surface_depth);
	struct fb_info *info = helper->info;
	struct drm_client_buffer *buffer;
	struct iosys_map map;
	int ret;

	buffer = drm_client_framebuffer_create(&helper->client, sizes->surface_width,
					       sizes->surface_height, format);
	if (IS_ERR(buffer))
		return PTR_ERR(buffer);

	ret = drm_client_buffer_vmap(buffer, &map);
	if (ret) {
		drm_client_framebuffer_delete(buffer);
		return ret;
	}

	helper->buffer = buffer;
	helper->fb = buffer->fb;
	drm_fb_helper_fill_info(info, helper, sizes);

	info->fbops = &tsr_fbdev_ops;
	info->flags |= FBINFO_VIRTFB;
	info->screen_buffer = map.vaddr;
	info->screen_size = sizes->surface_height * buffer->fb->pitches[0];
	info->fix.smem_len = info->screen_size;
	return 0;
}

static const struct drm_fb_helper_funcs tsr_fbdev_helper_funcs = {
	.fb_probe = tsr_fbdev_probe,
};

static void tsr_fbdev_unregister(struct drm_client_dev *client)
{
	struct drm_fb_helper *helper = drm_fb_helper_from_client(client);

	/* A registered framebuffer is destroyed when its last user closes it. */
	if (helper->info)
		drm_fb_helper_unregister_info(helper);
	else
		tsr_fbdev_free(helper);
}

static int tsr_fbdev_restore(struct drm_client_dev *client, bool force)
{
	drm_fb_helper_restore_fbdev_mode_unlocked(drm_fb_helper_from_client(client), force);
	return 0;
}

/* The first call comes from drm_client_register(). */
static int tsr_fbdev_hotplug(struct drm_client_dev *client)
{
	struct drm_fb_helper *helper = drm_fb_helper_from_client(client);
	int ret;

	if (client->dev->fb_helper)
		return drm_fb_helper_hotplug_event(helper);

	ret = drm_fb_helper_init(client->dev, helper);
	if (ret)
		return ret;

	ret = drm_fb_helper_initial_config(helper);
	if (ret) {
		drm_err(client->dev, "cannot set up the console: %d\n", ret);
		tsr_fbdev_fini(helper);
	}
	return ret;
}

static const struct drm_client_funcs tsr_fbdev_client_funcs = {
	.owner = THIS_MODULE,
	.unregister = tsr_fbdev_unregister,
	.restore = tsr_fbdev_restore,
	.hotplug = tsr_fbdev_hotplug,
};

/* The device works without a console, so a failure is not passed on. */
void tsr_fbdev_setup(struct tsr_device *tdev)
{
	struct drm_fb_helper *helper = kzalloc(sizeof(*helper), GFP_KERNEL);

	if (!helper)
		return;

	drm_fb_helper_prepare(&tdev->drm, helper, TSR_FBDEV_BPP, &tsr_fbdev_helper_funcs);
	if (drm_client_init(&tdev->drm, &helper->client, "fbdev", &tsr_fbdev_client_funcs)) {
		drm_fb_helper_unprepare(helper);
		kfree(helper);
		return;
	}
	drm_client_register(&helper->client);
}
