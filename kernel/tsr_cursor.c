// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The cursor plane.
 *
 * The hardware reads only one shape of image, so any other is shown from a copy. So
 * is one from the legacy ioctls, which must not wait for a vblank: a copy leaves the
 * framebuffer free to go at once.
 */

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_blend.h>
#include <drm/drm_drv.h>
#include <drm/drm_fourcc.h>
#include <drm/drm_gem_atomic_helper.h>
#include <drm/drm_gem_framebuffer_helper.h>

#include "tsr_device.h"
#include "tsr_gem.h"

#define TSR_CURSOR_PITCH (TSR_DISPLAY_CURSOR_SIZE * 4)
#define TSR_CURSOR_BYTES (TSR_DISPLAY_CURSOR_SIZE * TSR_CURSOR_PITCH)

/**
 * struct tsr_cursor_state - The cursor's state
 * @shadow: The plane's state, with the image mapped if it is copied.
 * @copy: Whether the update shows a copy of the image.
 */
struct tsr_cursor_state {
	struct drm_shadow_plane_state shadow;
	bool copy;
};

static struct tsr_cursor_state *to_tsr_cursor_state(struct drm_plane_state *state)
{
	return container_of(state, struct tsr_cursor_state, shadow.base);
}

/* The hardware clips the cursor to the screen, but cannot crop it. */
static bool tsr_cursor_is_native(const struct drm_plane_state *state)
{
	return !state->src_x && !state->src_y && state->crtc_w == TSR_DISPLAY_CURSOR_SIZE &&
	       state->crtc_h == TSR_DISPLAY_CURSOR_SIZE &&
	       state->fb->pitches[0] == TSR_CURSOR_PITCH &&
	       IS_ALIGNED(tsr_fb_address(state->fb), TSR_VM_ALIGN);
}

static int tsr_cursor_atomic_check(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);

	if (new_state->fb && (new_state->crtc_w > TSR_DISPLAY_CURSOR_SIZE ||
			      new_state->crtc_h > TSR_DISPLAY_CURSOR_SIZE ||
			      new_state->src_w != new_state->crtc_w << 16 ||
			      new_state->src_h != new_state->crtc_h << 16))
		return -EINVAL;

	to_tsr_cursor_state(new_state)->copy = new_state->fb && (state->legacy_cursor_update ||
								 !tsr_cursor_is_native(new_state));
	return tsr_plane_check(new_state);
}

static int tsr_cursor_begin_fb_access(struct drm_plane *plane, struct drm_plane_state *state)
{
	return to_tsr_cursor_state(state)->copy ? drm_gem_begin_shadow_fb_access(plane, state) : 0;
}

/*
 * Returns the copy's address. Until a vblank has latched the last copy, the other one
 * is on the screen. If that vblank comes during this call, one frame has a torn cursor.
 */
static u32 tsr_cursor_copy(struct tsr_device *tdev, struct drm_plane_state *state)
{
	const struct iosys_map *image = &to_drm_shadow_plane_state(state)->data[0];
	struct tsr_display *display = &tdev->display;
	struct drm_framebuffer *fb = state->fb;
	u32 offset = (state->src_y >> 16) * fb->pitches[0] + (state->src_x >> 16) * 4;
	u32 width = state->src_w >> 16, height = state->src_h >> 16;
	struct tsr_cursor_copy *copy;
	int idx;

	/* An ioctl that began before an unplug can get here after it. */
	if (drm_dev_enter(&tdev->drm, &idx)) {
		u32 frame = tsr_read(tdev, TSR_REG_DISPLAY_FRAMES);

		display->cursor_turn ^= frame != display->cursor_frame;
		display->cursor_frame = frame;
		drm_dev_exit(idx);
	}
	copy = &display->cursor_copies[display->cursor_turn];

	if (width < copy->width || height < copy->height)
		memset(copy->bo->map.vaddr, 0, copy->height * TSR_CURSOR_PITCH);
	copy->width = width;
	copy->height = height;

	if (drm_gem_fb_begin_cpu_access(fb, DMA_FROM_DEVICE))
		return copy->bo->address;
	tsr_bo_invalidate(to_tsr_bo(fb->obj[0]));

	for (u32 y = 0; y < height; y++)
		iosys_map_memcpy_from(copy->bo->map.vaddr + y * TSR_CURSOR_PITCH, image,
				      offset + y * fb->pitches[0], width * 4);

	drm_gem_fb_end_cpu_access(fb, DMA_FROM_DEVICE);
	return copy->bo->address;
}

/* Position 0 is just off the screen. */
static u32 tsr_cursor_position(const struct drm_plane_state *state)
{
	if (!state->visible)
		return 0;

	return tsr_position(state->crtc_x + TSR_DISPLAY_CURSOR_SIZE,
			    state->crtc_y + TSR_DISPLAY_CURSOR_SIZE);
}

static void tsr_cursor_atomic_update(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);
	struct tsr_device *tdev = to_tsr_device(plane->dev);
	struct tsr_planes *planes = &tdev->display.planes;
	u32 address = 0;

	if (to_tsr_cursor_state(new_state)->copy)
		address = tsr_cursor_copy(tdev, new_state);
	else if (new_state->fb)
		address = tsr_fb_address(new_state->fb);

	spin_lock_irq(&plane->dev->event_lock);
	planes->cursor_control = new_state->fb ? TSR_DISPLAY_CONTROL_CURSOR_MASK : 0;
	planes->cursor = address;
	planes->position = tsr_cursor_position(new_state);
	spin_unlock_irq(&plane->dev->event_lock);
}

static int tsr_cursor_atomic_async_check(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *old_state = drm_atomic_get_old_plane_state(state, plane);
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);
	struct drm_rect old_src = drm_plane_state_src(old_state);
	struct drm_rect new_src = drm_plane_state_src(new_state);

	if (!drm_atomic_get_new_crtc_state(state, new_state->crtc)->active)
		return -EINVAL;

	if (new_state->fb == old_state->fb && drm_rect_equals(&old_src, &new_src)) {
		to_tsr_cursor_state(new_state)->copy = false;
		return 0;
	}

	/* Nothing will wait for the new image to be drawn, or for the old to leave the screen. */
	if (!dma_resv_test_signaled(new_state->fb->obj[0]->resv, DMA_RESV_USAGE_WRITE) ||
	    !to_tsr_cursor_state(old_state)->copy)
		return -EINVAL;
	return 0;
}

static void tsr_cursor_atomic_async_update(struct drm_plane *plane, struct drm_atomic_state *state)
{
	struct drm_plane_state *new_state = drm_atomic_get_new_plane_state(state, plane);
	struct tsr_device *tdev = to_tsr_device(plane->dev);
	struct drm_plane_state *shown = plane->state;
	u32 address = tdev->display.planes.cursor;

	if (to_tsr_cursor_state(new_state)->copy) {
		struct drm_shadow_plane_state *shown_shadow = to_drm_shadow_plane_state(shown);
		struct drm_shadow_plane_state *new_shadow = to_drm_shadow_plane_state(new_state);

		address = tsr_cursor_copy(tdev, new_state);

		/* The helper unmaps and releases what is left in the new state. */
		swap(shown->fb, new_state->fb);
		swap(shown_shadow->map[0], new_shadow->map[0]);
		swap(shown_shadow->data[0], new_shadow->data[0]);
	}
	tsr_crtc_update_cursor(tdev, address, tsr_cursor_position(new_state));

	shown->crtc_x = new_state->crtc_x;
	shown->crtc_y = new_state->crtc_y;
	shown->crtc_w = new_state->crtc_w;
	shown->crtc_h = new_state->crtc_h;
	shown->src_x = new_state->src_x;
	shown->src_y = new_state->src_y;
	shown->src_w = new_state->src_w;
	shown->src_h = new_state->src_h;
	shown->src = new_state->src;
	shown->dst = new_state->dst;
	shown->visible = new_state->visible;
}

static struct drm_plane_state *tsr_cursor_duplicate_state(struct drm_plane *plane)
{
	struct tsr_cursor_state *state = kzalloc(sizeof(*state), GFP_KERNEL);

	if (!state)
		return NULL;

	__drm_gem_duplicate_shadow_plane_state(plane, &state->shadow);
	return &state->shadow.base;
}

static void tsr_cursor_destroy_state(struct drm_plane *plane, struct drm_plane_state *state)
{
	__drm_gem_destroy_shadow_plane_state(to_drm_shadow_plane_state(state));
	kfree(to_tsr_cursor_state(state));
}

static void tsr_cursor_reset(struct drm_plane *plane)
{
	struct tsr_cursor_state *state = kzalloc(sizeof(*state), GFP_KERNEL);

	if (plane->state)
		tsr_cursor_destroy_state(plane, plane->state);

	plane->state = NULL;
	if (state)
		__drm_gem_reset_shadow_plane(plane, &state->shadow);
}

static const struct drm_plane_helper_funcs tsr_cursor_helper_funcs = {
	.begin_fb_access = tsr_cursor_begin_fb_access,
	.end_fb_access = drm_gem_end_shadow_fb_access,
	.atomic_check = tsr_cursor_atomic_check,
	.atomic_update = tsr_cursor_atomic_update,
	.atomic_async_check = tsr_cursor_atomic_async_check,
	.atomic_async_update = tsr_cursor_atomic_async_update,
};

static const struct drm_plane_funcs tsr_cursor_funcs = {
	.update_plane = drm_atomic_helper_update_plane,
	.disable_plane = drm_atomic_helper_disable_plane,
	.destroy = drm_plane_cleanup,
	.reset = tsr_cursor_reset,
	.atomic_duplicate_state = tsr_cursor_duplicate_state,
	.atomic_destroy_state = tsr_cursor_destroy_state,
};

static const u32 tsr_cursor_formats[] = {
	DRM_FORMAT_ARGB8888,
};

int tsr_cursor_init(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;
	int ret;

	for (int i = 0; i < ARRAY_SIZE(display->cursor_copies); i++) {
		struct tsr_cursor_copy *copy = &display->cursor_copies[i];

		copy->bo = tsr_kernel_bo_create(&display->vm, TSR_CURSOR_BYTES, 0);
		if (IS_ERR(copy->bo))
			return PTR_ERR(copy->bo);
	}

	ret = drm_universal_plane_init(&tdev->drm, &display->cursor, 0, &tsr_cursor_funcs,
				       tsr_cursor_formats, ARRAY_SIZE(tsr_cursor_formats),
				       tsr_modifiers, DRM_PLANE_TYPE_CURSOR, "cursor");
	if (ret)
		return ret;

	drm_plane_helper_add(&display->cursor, &tsr_cursor_helper_funcs);
	return drm_plane_create_zpos_immutable_property(&display->cursor, 1);
}
