// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The primary plane, and what it has in common with the cursor. Neither scales. An
 * update only records values, and the CRTC writes them all together.
 */

#include <linux/bitfield.h>

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_blend.h>
#include <drm/drm_fourcc.h>

#include "tsr_device.h"

/* The bits that a pitch lacks, and that an asynchronous flip does not latch of an address. */
#define TSR_BEAT_MASK 7

u32 tsr_fb_address(struct drm_framebuffer *fb)
{
	return to_tsr_framebuffer(fb)->mapping->node.start + fb->offsets[0];
}

static u32 tsr_primary_address(const struct drm_plane_state *state)
{
	struct drm_framebuffer *fb = state->fb;

	return tsr_fb_address(fb) + (state->src.y1 >> 16) * fb->pitches[0] +
	       (state->src.x1 >> 16) * fb->format->cpp[0];
}

u32 tsr_position(int x, int y)
{
	return FIELD_PREP(TSR_DISPLAY_POSITION_X_MASK, x) |
	       FIELD_PREP(TSR_DISPLAY_POSITION_Y_MASK, y);
}

int tsr_plane_check(struct drm_plane_state *new_state)
{
	struct drm_crtc_state *crtc_state = NULL;

	if (new_state->crtc)
		crtc_state = drm_atomic_get_new_crtc_state(new_state->state, new_state->crtc);

	return drm_atomic_helper_check_plane_state(new_state, crtc_state, DRM_PLANE_NO_SCALING,
						   DRM_PLANE_NO_SCALING, true, true);
}

static bool tsr_primary_can_flip_async(const struct drm_plane_state *old_state,
				       const struct drm_plane_state *new_state)
{
	return old_state->visible && new_state->visible &&
	       old_state->fb->pitches[0] == new_state->fb->pitches[0] &&
	       old_state->fb->format->cpp[0] == new_state->fb->format->cpp[0] &&
	       !((tsr_primary_address(old_state) ^ tsr_primary_address(new_state)) & TSR_BEAT_MASK);
}

static int tsr_primary_atomic_check(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *old_state = drm_atomic_get_old_plane_state(state, plane);
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);
	struct drm_crtc *crtc = &to_tsr_device(plane->dev)->display.crtc;
	struct drm_crtc_state *crtc_state = drm_atomic_get_new_crtc_state(state, crtc);
	int ret;

	ret = tsr_plane_check(new_state);
	if (ret)
		return ret;

	if (new_state->fb && new_state->fb->pitches[0] & TSR_BEAT_MASK)
		return -EINVAL;

	if (crtc_state && crtc_state->async_flip &&
	    !tsr_primary_can_flip_async(old_state, new_state))
		return -EINVAL;
	return 0;
}

static void tsr_primary_atomic_update(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);
	struct tsr_planes *planes = &to_tsr_device(plane->dev)->display.planes;

	spin_lock_irq(&plane->dev->event_lock);
	planes->primary_control = 0;
	if (new_state->visible) {
		planes->primary_control = TSR_DISPLAY_CONTROL_PRIMARY_MASK |
					  TSR_DISPLAY_CONTROL_WINDOW_MASK;
		if (new_state->fb->format->format == DRM_FORMAT_RGB565)
			planes->primary_control |= TSR_DISPLAY_CONTROL_RGB565_MASK;
		planes->primary = tsr_primary_address(new_state);
		planes->stride = new_state->fb->pitches[0];
		planes->first = tsr_position(new_state->dst.x1, new_state->dst.y1);
		planes->last = tsr_position(new_state->dst.x2 - 1, new_state->dst.y2 - 1);
	}
	spin_unlock_irq(&plane->dev->event_lock);
}

static const struct drm_plane_helper_funcs tsr_primary_helper_funcs = {
	.atomic_check = tsr_primary_atomic_check,
	.atomic_update = tsr_primary_atomic_update,
};

static const struct drm_plane_funcs tsr_primary_funcs = {
	.update_plane = drm_atomic_helper_update_plane,
	.disable_plane = drm_atomic_helper_disable_plane,
	.destroy = drm_plane_cleanup,
	.reset = drm_atomic_helper_plane_reset,
	.atomic_duplicate_state = drm_atomic_helper_plane_duplicate_state,
	.atomic_destroy_state = drm_atomic_helper_plane_destroy_state,
};

/* Premultiplied alpha over a black background is the same as no alpha. */
static const u32 tsr_primary_formats[] = {
	DRM_FORMAT_XRGB8888,
	DRM_FORMAT_ARGB8888,
	DRM_FORMAT_RGB565,
};

const u64 tsr_modifiers[] = {
	DRM_FORMAT_MOD_LINEAR,
	DRM_FORMAT_MOD_INVALID,
};

/*
 * Later kernels make this property themselves, and user space now expects it. The
 * primary plane flips asynchronously in all of its formats, and the cursor in none.
 */
static int tsr_planes_list_async_formats(struct tsr_display *display)
{
	static const struct drm_format_modifier_blob no_formats = {
		.version = FORMAT_BLOB_CURRENT,
		.formats_offset = sizeof(no_formats),
		.modifiers_offset = sizeof(no_formats),
	};
	struct drm_device *drm = display->primary.dev;
	struct drm_property_blob *none;
	struct drm_property *property;
	u64 all;

	/* The core goes on without this property if it has no memory for it. */
	if (drm_object_property_get_default_value(&display->primary.base,
						  drm->mode_config.modifiers_property, &all))
		return -ENOMEM;

	none = drm_property_create_blob(drm, sizeof(no_formats), &no_formats);
	if (IS_ERR(none))
		return PTR_ERR(none);

	property = drm_property_create(drm, DRM_MODE_PROP_IMMUTABLE | DRM_MODE_PROP_BLOB,
				       "IN_FORMATS_ASYNC", 0);
	if (!property)
		return -ENOMEM;

	drm_object_attach_property(&display->primary.base, property, all);
	drm_object_attach_property(&display->cursor.base, property, none->base.id);
	return 0;
}

int tsr_planes_init(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;
	int ret;

	ret = drm_universal_plane_init(&tdev->drm, &display->primary, 0, &tsr_primary_funcs,
				       tsr_primary_formats, ARRAY_SIZE(tsr_primary_formats),
				       tsr_modifiers, DRM_PLANE_TYPE_PRIMARY, "primary");
	if (ret)
		return ret;
	drm_plane_helper_add(&display->primary, &tsr_primary_helper_funcs);

	ret = drm_plane_create_zpos_immutable_property(&display->primary, 0);
	if (ret)
		return ret;

	ret = tsr_cursor_init(tdev);
	return ret ?: tsr_planes_list_async_formats(display);
}
