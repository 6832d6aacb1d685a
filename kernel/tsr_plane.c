// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The primary plane, which fills the screen, and the cursor. Neither scales. An
 * update only records values, and the CRTC writes them all together.
 */

#include <linux/bitfield.h>

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_blend.h>
#include <drm/drm_fourcc.h>
#include <drm/drm_gem_atomic_helper.h>
#include <drm/drm_gem_framebuffer_helper.h>

#include "tsr_device.h"
#include "tsr_gem.h"

#define TSR_CURSOR_PITCH (TSR_DISPLAY_CURSOR_SIZE * 4)
#define TSR_CURSOR_BYTES (TSR_DISPLAY_CURSOR_SIZE * TSR_CURSOR_PITCH)

/* The bits of the address that an asynchronous flip does not latch. */
#define TSR_BEAT_MASK 7

static u32 tsr_fb_address(struct drm_framebuffer *fb)
{
	return to_tsr_framebuffer(fb)->mapping->node.start + fb->offsets[0];
}

static u32 tsr_primary_address(const struct drm_plane_state *state)
{
	struct drm_framebuffer *fb = state->fb;

	return tsr_fb_address(fb) + (state->src.y1 >> 16) * fb->pitches[0] +
	       (state->src.x1 >> 16) * fb->format->cpp[0];
}

static int tsr_plane_check(struct drm_plane_state *new_state, bool can_position)
{
	struct drm_crtc_state *crtc_state = NULL;

	if (new_state->crtc)
		crtc_state = drm_atomic_get_new_crtc_state(new_state->state, new_state->crtc);

	return drm_atomic_helper_check_plane_state(new_state, crtc_state, DRM_PLANE_NO_SCALING,
						   DRM_PLANE_NO_SCALING, can_position, true);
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

	ret = tsr_plane_check(new_state, false);
	if (ret)
		return ret;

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
		planes->primary_control = TSR_DISPLAY_CONTROL_PRIMARY_MASK;
		if (new_state->fb->format->format == DRM_FORMAT_RGB565)
			planes->primary_control |= TSR_DISPLAY_CONTROL_RGB565_MASK;
		planes->primary = tsr_primary_address(new_state);
		planes->stride = new_state->fb->pitches[0];
	}
	spin_unlock_irq(&plane->dev->event_lock);
}

static int tsr_cursor_atomic_check(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);

	if (new_state->fb && (new_state->crtc_w > TSR_DISPLAY_CURSOR_SIZE ||
			      new_state->crtc_h > TSR_DISPLAY_CURSOR_SIZE ||
			      new_state->src_w != new_state->crtc_w << 16 ||
			      new_state->src_h != new_state->crtc_h << 16))
		return -EINVAL;

	return tsr_plane_check(new_state, true);
}

/* The hardware clips the cursor to the screen, but reads only one shape, and cannot crop it. */
static bool tsr_cursor_needs_copy(const struct drm_plane_state *state)
{
	return state->fb &&
	       (state->src_x || state->src_y || state->crtc_w != TSR_DISPLAY_CURSOR_SIZE ||
		state->crtc_h != TSR_DISPLAY_CURSOR_SIZE ||
		state->fb->pitches[0] != TSR_CURSOR_PITCH ||
		!IS_ALIGNED(tsr_fb_address(state->fb), TSR_CURSOR_BYTES));
}

static int tsr_cursor_begin_fb_access(struct drm_plane *plane, struct drm_plane_state *state)
{
	return tsr_cursor_needs_copy(state) ? drm_gem_begin_shadow_fb_access(plane, state) : 0;
}

static void tsr_cursor_end_fb_access(struct drm_plane *plane, struct drm_plane_state *state)
{
	if (tsr_cursor_needs_copy(state))
		drm_gem_end_shadow_fb_access(plane, state);
}

/* The last commit has been latched, so the copy before its own is idle. Returns the address. */
static u32 tsr_cursor_copy(struct tsr_display *display, struct drm_plane_state *state)
{
	struct tsr_kernel_bo *copy = display->cursor_copies[display->cursor_turn ^= 1];
	const struct iosys_map *image = &to_drm_shadow_plane_state(state)->data[0];
	struct drm_framebuffer *fb = state->fb;
	u32 offset = (state->src_y >> 16) * fb->pitches[0] + (state->src_x >> 16) * 4;

	memset(copy->map.vaddr, 0, TSR_CURSOR_BYTES);
	if (drm_gem_fb_begin_cpu_access(fb, DMA_FROM_DEVICE))
		return copy->address;
	tsr_bo_invalidate(to_tsr_bo(fb->obj[0]));

	for (u32 y = 0; y < state->src_h >> 16; y++)
		iosys_map_memcpy_from(copy->map.vaddr + y * TSR_CURSOR_PITCH, image,
				      offset + y * fb->pitches[0], (state->src_w >> 16) * 4);

	drm_gem_fb_end_cpu_access(fb, DMA_FROM_DEVICE);
	return copy->address;
}

/* Position 0 is just off the screen. */
static u32 tsr_cursor_position(const struct drm_plane_state *state)
{
	if (!state->visible)
		return 0;

	return FIELD_PREP(TSR_DISPLAY_POSITION_X_MASK, state->crtc_x + TSR_DISPLAY_CURSOR_SIZE) |
	       FIELD_PREP(TSR_DISPLAY_POSITION_Y_MASK, state->crtc_y + TSR_DISPLAY_CURSOR_SIZE);
}

static void tsr_cursor_atomic_update(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);
	struct tsr_display *display = &to_tsr_device(plane->dev)->display;
	struct tsr_planes *planes = &display->planes;
	u32 address = 0;

	if (tsr_cursor_needs_copy(new_state))
		address = tsr_cursor_copy(display, new_state);
	else if (new_state->fb)
		address = tsr_fb_address(new_state->fb);

	spin_lock_irq(&plane->dev->event_lock);
	planes->cursor_control = new_state->fb ? TSR_DISPLAY_CONTROL_CURSOR_MASK : 0;
	planes->cursor = address;
	planes->position = tsr_cursor_position(new_state);
	spin_unlock_irq(&plane->dev->event_lock);
}

/* Moving the cursor frees nothing, so it need not wait for a flip or a vblank. */
static int tsr_cursor_atomic_async_check(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *old_state = drm_atomic_get_old_plane_state(state, plane);
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);
	struct drm_rect old_src = drm_plane_state_src(old_state);
	struct drm_rect new_src = drm_plane_state_src(new_state);

	if (new_state->fb != old_state->fb || !drm_rect_equals(&old_src, &new_src) ||
	    !drm_atomic_get_new_crtc_state(state, new_state->crtc)->active)
		return -EINVAL;
	return 0;
}

static void tsr_cursor_atomic_async_update(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);

	plane->state->crtc_x = new_state->crtc_x;
	plane->state->crtc_y = new_state->crtc_y;
	plane->state->src = new_state->src;
	plane->state->dst = new_state->dst;
	plane->state->visible = new_state->visible;
	tsr_crtc_move_cursor(to_tsr_device(plane->dev), tsr_cursor_position(new_state));
}

static const struct drm_plane_helper_funcs tsr_primary_helper_funcs = {
	.atomic_check = tsr_primary_atomic_check,
	.atomic_update = tsr_primary_atomic_update,
};

static const struct drm_plane_helper_funcs tsr_cursor_helper_funcs = {
	.begin_fb_access = tsr_cursor_begin_fb_access,
	.end_fb_access = tsr_cursor_end_fb_access,
	.atomic_check = tsr_cursor_atomic_check,
	.atomic_update = tsr_cursor_atomic_update,
	.atomic_async_check = tsr_cursor_atomic_async_check,
	.atomic_async_update = tsr_cursor_atomic_async_update,
};

static const struct drm_plane_funcs tsr_plane_funcs = {
	.update_plane = drm_atomic_helper_update_plane,
	.disable_plane = drm_atomic_helper_disable_plane,
	.destroy = drm_plane_cleanup,
	DRM_GEM_SHADOW_PLANE_FUNCS,
};

/* Premultiplied alpha over a black background is the same as no alpha. */
static const u32 tsr_primary_formats[] = {
	DRM_FORMAT_XRGB8888,
	DRM_FORMAT_ARGB8888,
	DRM_FORMAT_RGB565,
};

static const u32 tsr_cursor_formats[] = {
	DRM_FORMAT_ARGB8888,
};

static const u64 tsr_modifiers[] = {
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
	int ret;

	ret = drm_object_property_get_default_value(&display->primary.base,
						    drm->mode_config.modifiers_property, &all);
	if (ret)
		return ret;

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

	ret = drm_universal_plane_init(&tdev->drm, &display->primary, 0, &tsr_plane_funcs,
				       tsr_primary_formats, ARRAY_SIZE(tsr_primary_formats),
				       tsr_modifiers, DRM_PLANE_TYPE_PRIMARY, "primary");
	if (ret)
		return ret;
	drm_plane_helper_add(&display->primary, &tsr_primary_helper_funcs);

	ret = drm_plane_create_zpos_immutable_property(&display->primary, 0);
	if (ret)
		return ret;

	ret = drm_universal_plane_init(&tdev->drm, &display->cursor, 0, &tsr_plane_funcs,
				       tsr_cursor_formats, ARRAY_SIZE(tsr_cursor_formats),
				       tsr_modifiers, DRM_PLANE_TYPE_CURSOR, "cursor");
	if (ret)
		return ret;
	drm_plane_helper_add(&display->cursor, &tsr_cursor_helper_funcs);

	for (int i = 0; i < ARRAY_SIZE(display->cursor_copies); i++) {
		display->cursor_copies[i] = tsr_kernel_bo_create(&display->vm, TSR_CURSOR_BYTES, 0);
		if (IS_ERR(display->cursor_copies[i]))
			return PTR_ERR(display->cursor_copies[i]);
	}

	ret = drm_plane_create_zpos_immutable_property(&display->cursor, 1);
	return ret ?: tsr_planes_list_async_formats(display);
}
