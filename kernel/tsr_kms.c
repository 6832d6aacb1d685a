// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Mode setting: framebuffers, and the order of a commit. */

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_fourcc.h>
#include <drm/drm_gem_framebuffer_helper.h>
#include <drm/drm_vblank.h>

#include "tsr_device.h"
#include "tsr_gem.h"

#define TSR_MAX_FB_SIZE 8192

static void tsr_fb_destroy(struct drm_framebuffer *fb)
{
	tsr_mapping_put(to_tsr_framebuffer(fb)->mapping);
	drm_gem_fb_destroy(fb);
}

static const struct drm_framebuffer_funcs tsr_fb_funcs = {
	.destroy = tsr_fb_destroy,
	.create_handle = drm_gem_fb_create_handle,
};

/* The framebuffer is visible to other threads once initialised, so it is mapped first. */
static struct drm_framebuffer *tsr_fb_create(struct drm_device *drm, struct drm_file *file,
					     const struct drm_mode_fb_cmd2 *cmd)
{
	const struct drm_format_info *format = drm_get_format_info(drm, cmd);
	struct tsr_mapping *mapping;
	struct tsr_framebuffer *fb;
	struct drm_gem_object *obj;
	int ret = -ENOMEM;

	if (cmd->pitches[0] > U16_MAX || !format->cpp[0] ||
	    (cmd->pitches[0] | cmd->offsets[0]) % format->cpp[0])
		return ERR_PTR(-EINVAL);

	obj = drm_gem_object_lookup(file, cmd->handles[0]);
	if (!obj)
		return ERR_PTR(-ENOENT);

	mapping = tsr_vm_map(&to_tsr_device(drm)->display.vm, to_tsr_bo(obj));
	drm_gem_object_put(obj);
	if (IS_ERR(mapping))
		return ERR_CAST(mapping);

	fb = kzalloc(sizeof(*fb), GFP_KERNEL);
	if (fb) {
		fb->mapping = mapping;
		ret = drm_gem_fb_init_with_funcs(drm, &fb->base, file, cmd, &tsr_fb_funcs);
	}
	if (ret) {
		kfree(fb);
		tsr_mapping_put(mapping);
		return ERR_PTR(ret);
	}

	/* Another thread may have given the handle to a different buffer meanwhile. */
	if (fb->base.obj[0] != obj) {
		drm_framebuffer_put(&fb->base);
		return ERR_PTR(-ENOENT);
	}
	return &fb->base;
}

static int tsr_atomic_check(struct drm_device *drm, struct drm_atomic_state *state)
{
	int ret = drm_atomic_helper_check(drm, state);

	/* Any other update of the cursor waits, so that its old image stays mapped. */
	if (!state->async_update)
		state->legacy_cursor_update = false;
	return ret;
}

/* As the default, but an asynchronous flip is over before the next vblank. */
static void tsr_atomic_commit_tail(struct drm_atomic_state *state)
{
	struct drm_device *drm = state->dev;

	drm_atomic_helper_commit_modeset_disables(drm, state);
	drm_atomic_helper_commit_planes(drm, state, 0);
	drm_atomic_helper_commit_modeset_enables(drm, state);
	drm_atomic_helper_commit_hw_done(state);
	drm_atomic_helper_wait_for_flip_done(drm, state);
	drm_atomic_helper_cleanup_planes(drm, state);
}

static const struct drm_mode_config_funcs tsr_mode_config_funcs = {
	.fb_create = tsr_fb_create,
	.atomic_check = tsr_atomic_check,
	.atomic_commit = drm_atomic_helper_commit,
};

static const struct drm_mode_config_helper_funcs tsr_mode_config_helper_funcs = {
	.atomic_commit_tail = tsr_atomic_commit_tail,
};

int tsr_kms_init(struct tsr_device *tdev)
{
	struct drm_mode_config *config = &tdev->drm.mode_config;
	struct tsr_display *display = &tdev->display;
	struct drm_device *drm = &tdev->drm;
	int ret;

	display->clocks = tsr_read(tdev, TSR_REG_DISPLAY_CLOCKS);

	ret = tsr_vm_init_managed(&display->vm, tdev);
	if (ret)
		return ret;

	ret = drmm_mode_config_init(drm);
	if (ret)
		return ret;

	config->min_width = 1;
	config->min_height = 1;
	config->max_width = TSR_MAX_FB_SIZE;
	config->max_height = TSR_MAX_FB_SIZE;
	config->cursor_width = TSR_DISPLAY_CURSOR_SIZE;
	config->cursor_height = TSR_DISPLAY_CURSOR_SIZE;
	config->preferred_depth = 24;
	config->async_page_flip = true;
	config->funcs = &tsr_mode_config_funcs;
	config->helper_private = &tsr_mode_config_helper_funcs;

	ret = drm_vblank_init(drm, 1);
	if (ret)
		return ret;

	ret = tsr_planes_init(tdev);
	if (ret)
		return ret;

	ret = tsr_crtc_init(tdev);
	if (ret)
		return ret;

	ret = tsr_output_init(tdev);
	if (ret)
		return ret;

	drm_mode_config_reset(drm);
	if (!display->primary.state || !display->cursor.state || !display->crtc.state ||
	    !display->connector.state)
		return -ENOMEM;
	return 0;
}
