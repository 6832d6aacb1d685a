// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Mode setting: framebuffers, the output and the order of a commit.
 *
 * The output is parallel video with no way to ask the monitor anything, so the
 * connector offers the standard mode of each pixel clock that the system has.
 */

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_edid.h>
#include <drm/drm_fourcc.h>
#include <drm/drm_gem_framebuffer_helper.h>
#include <drm/drm_managed.h>
#include <drm/drm_probe_helper.h>
#include <drm/drm_vblank.h>

#include "tsr_device.h"
#include "tsr_gem.h"

#define TSR_MAX_FB_SIZE 8192
#define TSR_PITCH_ALIGN 8

static const struct {
	int width, height, khz;
} tsr_clocks[] = {
	[TSR_DISPLAY_CLOCK_VGA] = { 640, 480, TSR_DISPLAY_KHZ_VGA },
	[TSR_DISPLAY_CLOCK_SVGA] = { 800, 600, TSR_DISPLAY_KHZ_SVGA },
	[TSR_DISPLAY_CLOCK_HD] = { 1280, 720, TSR_DISPLAY_KHZ_HD },
};

/* Returns the pixel clock that is within VESA's 0.5% of @khz, or -EINVAL. */
int tsr_kms_find_clock(struct tsr_device *tdev, int khz)
{
	for (int i = 0; i < ARRAY_SIZE(tsr_clocks); i++) {
		if (tdev->display.clocks & BIT(i) &&
		    abs_diff(khz, tsr_clocks[i].khz) <= tsr_clocks[i].khz / 200)
			return i;
	}
	return -EINVAL;
}

static int tsr_connector_get_modes(struct drm_connector *connector)
{
	struct tsr_device *tdev = to_tsr_device(connector->dev);
	int count = 0;

	for (int i = ARRAY_SIZE(tsr_clocks) - 1; i >= 0; i--) {
		struct drm_display_mode *mode;

		if (!(tdev->display.clocks & BIT(i)))
			continue;

		mode = drm_mode_find_dmt(connector->dev, tsr_clocks[i].width, tsr_clocks[i].height,
					 60, false);
		if (!mode)
			continue;

		if (!count++)
			mode->type |= DRM_MODE_TYPE_PREFERRED;
		drm_mode_probed_add(connector, mode);
	}
	return count;
}

static const struct drm_connector_helper_funcs tsr_connector_helper_funcs = {
	.get_modes = tsr_connector_get_modes,
};

static const struct drm_connector_funcs tsr_connector_funcs = {
	.reset = drm_atomic_helper_connector_reset,
	.fill_modes = drm_helper_probe_single_connector_modes,
	.atomic_duplicate_state = drm_atomic_helper_connector_duplicate_state,
	.atomic_destroy_state = drm_atomic_helper_connector_destroy_state,
};

static int tsr_output_init(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;
	int ret;

	ret = drmm_encoder_init(&tdev->drm, &display->encoder, NULL, DRM_MODE_ENCODER_DPI, NULL);
	if (ret)
		return ret;
	display->encoder.possible_crtcs = drm_crtc_mask(&display->crtc);

	ret = drmm_connector_init(&tdev->drm, &display->connector, &tsr_connector_funcs,
				  DRM_MODE_CONNECTOR_DPI, NULL);
	if (ret)
		return ret;
	drm_connector_helper_add(&display->connector, &tsr_connector_helper_funcs);

	return drm_connector_attach_encoder(&display->connector, &display->encoder);
}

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

	if (!IS_ALIGNED(cmd->pitches[0], TSR_PITCH_ALIGN) || cmd->pitches[0] > U16_MAX ||
	    !format->cpp[0] || cmd->offsets[0] % format->cpp[0])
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

	/* A cursor update that changes the image waits, so that the old one stays mapped. */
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

static void tsr_kms_vm_fini(struct drm_device *drm, void *vm)
{
	tsr_vm_fini(vm);
}

int tsr_kms_init(struct tsr_device *tdev)
{
	struct drm_mode_config *config = &tdev->drm.mode_config;
	struct tsr_display *display = &tdev->display;
	struct drm_device *drm = &tdev->drm;
	int ret;

	display->clocks = tsr_read(tdev, TSR_REG_DISPLAY_CLOCKS);

	ret = tsr_vm_init(&display->vm, tdev);
	if (ret)
		return ret;

	ret = drmm_add_action_or_reset(drm, tsr_kms_vm_fini, &display->vm);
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
	return 0;
}
