// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The CRTC: timing, flips, vblank and CRCs.
 *
 * The plane registers are double-buffered, and DISPLAY_COMMIT reads as one until
 * the hardware has latched them. A flip's event goes out only then, so there is
 * no race with the vblank to lose, and the old framebuffer is truly idle.
 */

#include <linux/bitfield.h>
#include <linux/iopoll.h>

#include <drm/drm_atomic.h>
#include <drm/drm_atomic_helper.h>
#include <drm/drm_drv.h>
#include <drm/drm_print.h>
#include <drm/drm_vblank.h>

#include "tsr_device.h"

#define TSR_DISPLAY_IRQS \
	(TSR_DISPLAY_IRQ_LATCH_MASK | TSR_DISPLAY_IRQ_UNDERRUN_MASK | TSR_DISPLAY_IRQ_FAULT_MASK)
#define TSR_MAX_TOTAL	    (FIELD_MAX(TSR_DISPLAY_SIZE_LAST_MASK) + 1)
#define TSR_STOP_POLL_US    USEC_PER_MSEC
#define TSR_STOP_TIMEOUT_US (2 * USEC_PER_SEC)

static bool tsr_axis_valid(int visible, int sync_start, int sync_end, int total)
{
	/* The cursor's position register must reach past the last visible one. */
	return visible + TSR_DISPLAY_CURSOR_SIZE <= TSR_MAX_TOTAL && visible < sync_start &&
	       sync_start < sync_end && sync_end < total && total <= TSR_MAX_TOTAL;
}

enum drm_mode_status tsr_crtc_mode_valid(struct drm_crtc *crtc, const struct drm_display_mode *mode)
{
	if (mode->flags & DRM_MODE_FLAG_INTERLACE)
		return MODE_NO_INTERLACE;
	if (mode->flags & DRM_MODE_FLAG_DBLSCAN)
		return MODE_NO_DBLESCAN;
	if (mode->vscan > 1)
		return MODE_NO_VSCAN;
	if (tsr_output_find_clock(to_tsr_device(crtc->dev), mode->clock) < 0)
		return MODE_NOCLOCK;
	if (mode->htotal - mode->hdisplay < TSR_DISPLAY_MIN_H_BLANK)
		return MODE_HBLANK_NARROW;
	if (!tsr_axis_valid(mode->hdisplay, mode->hsync_start, mode->hsync_end, mode->htotal))
		return MODE_H_ILLEGAL;
	if (!tsr_axis_valid(mode->vdisplay, mode->vsync_start, mode->vsync_end, mode->vtotal))
		return MODE_V_ILLEGAL;
	return MODE_OK;
}

static int tsr_crtc_atomic_check(struct drm_crtc *crtc, struct drm_atomic_state *state)
{
	struct drm_crtc_state *new_state = drm_atomic_get_new_crtc_state(state, crtc);

	if (!drm_atomic_crtc_needs_modeset(new_state))
		return 0;

	/* An ioctl that began before the unplug must not restart the display after it. */
	if (new_state->active && drm_dev_is_unplugged(crtc->dev))
		return -ENODEV;

	return new_state->async_flip ? -EINVAL : 0;
}

static u32 tsr_size_value(int visible, int total)
{
	return FIELD_PREP(TSR_DISPLAY_SIZE_LAST_VISIBLE_MASK, visible - 1) |
	       FIELD_PREP(TSR_DISPLAY_SIZE_LAST_MASK, total - 1);
}

static u32 tsr_sync_value(int start, int end)
{
	return FIELD_PREP(TSR_DISPLAY_SYNC_PREVIOUS_MASK, start - 1) |
	       FIELD_PREP(TSR_DISPLAY_SYNC_LAST_MASK, end - 1);
}

static void tsr_crtc_set_mode(struct tsr_device *tdev, const struct drm_display_mode *m)
{
	u32 mode = FIELD_PREP(TSR_DISPLAY_MODE_CLOCK_MASK, tsr_output_find_clock(tdev, m->clock));

	if (m->flags & DRM_MODE_FLAG_NHSYNC)
		mode |= TSR_DISPLAY_MODE_H_NEGATIVE_MASK;
	if (m->flags & DRM_MODE_FLAG_NVSYNC)
		mode |= TSR_DISPLAY_MODE_V_NEGATIVE_MASK;

	tsr_write(tdev, TSR_REG_DISPLAY_MODE, mode);
	tsr_write(tdev, TSR_REG_DISPLAY_H_SIZE, tsr_size_value(m->hdisplay, m->htotal));
	tsr_write(tdev, TSR_REG_DISPLAY_H_SYNC, tsr_sync_value(m->hsync_start, m->hsync_end));
	tsr_write(tdev, TSR_REG_DISPLAY_V_SIZE, tsr_size_value(m->vdisplay, m->vtotal));
	tsr_write(tdev, TSR_REG_DISPLAY_V_SYNC, tsr_sync_value(m->vsync_start, m->vsync_end));
}

/* A cursor update may have a request pending, which must not latch half of these. */
static void tsr_crtc_commit_planes(struct tsr_device *tdev, u32 request)
{
	const struct tsr_planes *planes = &tdev->display.planes;

	lockdep_assert_held(&tdev->drm.event_lock);

	tsr_write(tdev, TSR_REG_DISPLAY_COMMIT, TSR_DISPLAY_COMMIT_CANCEL_MASK);
	tsr_write(tdev, TSR_REG_DISPLAY_CONTROL,
		  TSR_DISPLAY_CONTROL_ENABLE_MASK | planes->primary_control |
			  planes->cursor_control);
	tsr_write(tdev, TSR_REG_DISPLAY_PRIMARY, planes->primary);
	tsr_write(tdev, TSR_REG_DISPLAY_STRIDE, planes->stride);
	tsr_write(tdev, TSR_REG_DISPLAY_WINDOW_FIRST, planes->first);
	tsr_write(tdev, TSR_REG_DISPLAY_WINDOW_LAST, planes->last);
	tsr_write(tdev, TSR_REG_DISPLAY_CURSOR, planes->cursor);
	tsr_write(tdev, TSR_REG_DISPLAY_CURSOR_POSITION, planes->position);
	tsr_write(tdev, TSR_REG_DISPLAY_COMMIT, request);
}

static void tsr_crtc_finish_flip(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;

	lockdep_assert_held(&tdev->drm.event_lock);

	if (!display->event || tsr_read(tdev, TSR_REG_DISPLAY_COMMIT) & display->request)
		return;

	drm_crtc_send_vblank_event(&display->crtc, display->event);
	display->event = NULL;
	drm_crtc_vblank_put(&display->crtc);

	if (display->cursor_waiting)
		tsr_write(tdev, TSR_REG_DISPLAY_COMMIT, TSR_DISPLAY_COMMIT_VBLANK_MASK);
	display->cursor_waiting = false;
}

/* A vblank between the two writes shows the new image in the old place, for a frame. */
void tsr_crtc_update_cursor(struct tsr_device *tdev, u32 address, u32 position)
{
	struct tsr_display *display = &tdev->display;

	spin_lock_irq(&tdev->drm.event_lock);
	display->planes.cursor = address;
	display->planes.position = position;
	tsr_write(tdev, TSR_REG_DISPLAY_CURSOR, address);
	tsr_write(tdev, TSR_REG_DISPLAY_CURSOR_POSITION, position);

	/* A new request would make a flip that has just latched seem to be pending still. */
	display->cursor_waiting = display->event;
	if (!display->cursor_waiting)
		tsr_write(tdev, TSR_REG_DISPLAY_COMMIT, TSR_DISPLAY_COMMIT_VBLANK_MASK);
	spin_unlock_irq(&tdev->drm.event_lock);
}

/* The display stops at the end of its frame. */
static void tsr_crtc_stop(struct tsr_device *tdev)
{
	u32 pending;

	tsr_write(tdev, TSR_REG_DISPLAY_CONTROL, 0);
	tsr_write(tdev, TSR_REG_DISPLAY_COMMIT, TSR_DISPLAY_COMMIT_VBLANK_MASK);
	if (readl_poll_timeout(tdev->regs + TSR_REG_DISPLAY_COMMIT, pending, !pending,
			       TSR_STOP_POLL_US, TSR_STOP_TIMEOUT_US))
		drm_err(&tdev->drm, "the display did not stop\n");
}

/* Only its interrupt can tell the time of a vblank, so that is never turned off. */
static const struct drm_vblank_crtc_config tsr_vblank_config = { .offdelay_ms = 0 };

static void tsr_crtc_atomic_enable(struct drm_crtc *crtc, struct drm_atomic_state *state)
{
	struct drm_crtc_state *new_state = drm_atomic_get_new_crtc_state(state, crtc);
	struct tsr_device *tdev = to_tsr_device(crtc->dev);

	tsr_crtc_set_mode(tdev, &new_state->adjusted_mode);
	spin_lock_irq(&crtc->dev->event_lock);
	tsr_crtc_commit_planes(tdev, TSR_DISPLAY_COMMIT_VBLANK_MASK);
	spin_unlock_irq(&crtc->dev->event_lock);
	drm_crtc_vblank_on_config(crtc, &tsr_vblank_config);

	if (new_state->event) {
		drm_WARN_ON(crtc->dev, drm_crtc_vblank_get(crtc));
		spin_lock_irq(&crtc->dev->event_lock);
		drm_crtc_arm_vblank_event(crtc, new_state->event);
		spin_unlock_irq(&crtc->dev->event_lock);
		new_state->event = NULL;
	}
}

static void tsr_crtc_atomic_disable(struct drm_crtc *crtc, struct drm_atomic_state *state)
{
	tsr_crtc_stop(to_tsr_device(crtc->dev));
	drm_crtc_vblank_off(crtc);
}

static void tsr_crtc_atomic_flush(struct drm_crtc *crtc, struct drm_atomic_state *state)
{
	struct drm_crtc_state *new_state = drm_atomic_get_new_crtc_state(state, crtc);
	struct tsr_device *tdev = to_tsr_device(crtc->dev);
	struct tsr_display *display = &tdev->display;

	/* After a mode set the planes start together with the timing. */
	if (new_state->active && drm_atomic_crtc_needs_modeset(new_state))
		return;

	if (new_state->active && new_state->event)
		drm_WARN_ON(crtc->dev, drm_crtc_vblank_get(crtc));

	spin_lock_irq(&crtc->dev->event_lock);
	if (new_state->active) {
		display->event = new_state->event;
		display->request = new_state->async_flip ? TSR_DISPLAY_COMMIT_NOW_MASK :
							   TSR_DISPLAY_COMMIT_VBLANK_MASK;
		tsr_crtc_commit_planes(tdev, display->request | TSR_DISPLAY_COMMIT_VBLANK_MASK);
	} else if (new_state->event) {
		drm_crtc_send_vblank_event(crtc, new_state->event);
	}
	new_state->event = NULL;
	spin_unlock_irq(&crtc->dev->event_lock);
}

static void tsr_crtc_report_crc(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;
	unsigned long flags;
	bool due;
	u32 crc;

	/* The frame that was under way when the CRC came on may lack the cursor's last update. */
	spin_lock_irqsave(&tdev->drm.event_lock, flags);
	due = display->crc_enabled &&
	      tsr_read(tdev, TSR_REG_DISPLAY_FRAMES) - display->crc_start > 1;
	spin_unlock_irqrestore(&tdev->drm.event_lock, flags);
	if (!due)
		return;

	crc = tsr_read(tdev, TSR_REG_DISPLAY_CRC);
	drm_crtc_add_crc_entry(&display->crtc, true, drm_crtc_vblank_count(&display->crtc), &crc);
}

irqreturn_t tsr_crtc_irq(struct tsr_device *tdev)
{
	u32 status = tsr_read(tdev, TSR_REG_DISPLAY_IRQ_STATUS);
	struct tsr_display *display = &tdev->display;
	struct drm_crtc *crtc = &display->crtc;
	unsigned long flags;

	if (!status)
		return IRQ_NONE;
	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_STATUS, status);

	if (status & TSR_DISPLAY_IRQ_VBLANK_MASK && drm_crtc_handle_vblank(crtc))
		tsr_crtc_report_crc(tdev);

	if (status & TSR_DISPLAY_IRQ_LATCH_MASK) {
		spin_lock_irqsave(&tdev->drm.event_lock, flags);
		tsr_crtc_finish_flip(tdev);
		spin_unlock_irqrestore(&tdev->drm.event_lock, flags);
	}

	if (status & TSR_DISPLAY_IRQ_FAULT_MASK)
		drm_err_ratelimited(&tdev->drm, "display: unmapped page or bus error\n");
	if (status & TSR_DISPLAY_IRQ_UNDERRUN_MASK) {
		atomic_inc(&display->underruns);
		drm_err_ratelimited(&tdev->drm, "display: a frame ran out of data\n");
	}
	return IRQ_HANDLED;
}

static int tsr_crtc_enable_vblank(struct drm_crtc *crtc)
{
	struct tsr_device *tdev = to_tsr_device(crtc->dev);

	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_STATUS, TSR_DISPLAY_IRQ_VBLANK_MASK);
	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_ENABLE, TSR_DISPLAY_IRQS | TSR_DISPLAY_IRQ_VBLANK_MASK);
	return 0;
}

static void tsr_crtc_disable_vblank(struct drm_crtc *crtc)
{
	tsr_write(to_tsr_device(crtc->dev), TSR_REG_DISPLAY_IRQ_ENABLE, TSR_DISPLAY_IRQS);
}

static u32 tsr_crtc_get_vblank_counter(struct drm_crtc *crtc)
{
	return tsr_read(to_tsr_device(crtc->dev), TSR_REG_DISPLAY_FRAMES);
}

static const char *const tsr_crc_sources[] = { "auto" };

static const char *const *tsr_crtc_get_crc_sources(struct drm_crtc *crtc, size_t *count)
{
	*count = ARRAY_SIZE(tsr_crc_sources);
	return tsr_crc_sources;
}

static int tsr_crtc_verify_crc_source(struct drm_crtc *crtc, const char *source, size_t *count)
{
	*count = 1;
	return source && strcmp(source, tsr_crc_sources[0]) ? -EINVAL : 0;
}

static int tsr_crtc_set_crc_source(struct drm_crtc *crtc, const char *source)
{
	struct tsr_device *tdev = to_tsr_device(crtc->dev);
	bool enable = source;
	int ret, idx;

	if (enable == tdev->display.crc_enabled)
		return 0;

	if (enable) {
		ret = drm_crtc_vblank_get(crtc);
		if (ret)
			return ret;
	} else {
		drm_crtc_vblank_put(crtc);
	}

	spin_lock_irq(&crtc->dev->event_lock);
	tdev->display.crc_enabled = enable;

	/* The file of CRCs can be closed after the device has gone. */
	if (drm_dev_enter(crtc->dev, &idx)) {
		tsr_write(tdev, TSR_REG_DISPLAY_CRC_ENABLE, enable);
		tdev->display.crc_start = tsr_read(tdev, TSR_REG_DISPLAY_FRAMES);
		drm_dev_exit(idx);
	}
	spin_unlock_irq(&crtc->dev->event_lock);
	return 0;
}

static const struct drm_crtc_helper_funcs tsr_crtc_helper_funcs = {
	.mode_valid = tsr_crtc_mode_valid,
	.atomic_check = tsr_crtc_atomic_check,
	.atomic_enable = tsr_crtc_atomic_enable,
	.atomic_disable = tsr_crtc_atomic_disable,
	.atomic_flush = tsr_crtc_atomic_flush,
};

static const struct drm_crtc_funcs tsr_crtc_funcs = {
	.reset = drm_atomic_helper_crtc_reset,
	.destroy = drm_crtc_cleanup,
	.set_config = drm_atomic_helper_set_config,
	.page_flip = drm_atomic_helper_page_flip,
	.atomic_duplicate_state = drm_atomic_helper_crtc_duplicate_state,
	.atomic_destroy_state = drm_atomic_helper_crtc_destroy_state,
	.enable_vblank = tsr_crtc_enable_vblank,
	.disable_vblank = tsr_crtc_disable_vblank,
	.get_vblank_counter = tsr_crtc_get_vblank_counter,
	.get_crc_sources = tsr_crtc_get_crc_sources,
	.verify_crc_source = tsr_crtc_verify_crc_source,
	.set_crc_source = tsr_crtc_set_crc_source,
};

int tsr_crtc_init(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;
	int ret;

	/* If this fails the CRTC may stay on the device's list, so it needs a destroy(). */
	ret = drm_crtc_init_with_planes(&tdev->drm, &display->crtc, &display->primary,
					&display->cursor, &tsr_crtc_funcs, NULL);
	if (ret)
		return ret;
	drm_crtc_helper_add(&display->crtc, &tsr_crtc_helper_funcs);
	tdev->drm.max_vblank_count = U32_MAX;
	return 0;
}

/* Sets the display engine up, switched off, whatever firmware or a loss of power left in it. */
void tsr_crtc_start(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;

	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_ENABLE, 0);
	tsr_crtc_stop(tdev);

	tsr_write(tdev, TSR_REG_DISPLAY_PAGE_TABLE, display->vm.root.dma);
	tsr_write(tdev, TSR_REG_DISPLAY_CRC_ENABLE, display->crc_enabled);
	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_STATUS, ~0);
	tsr_write(tdev, TSR_REG_DISPLAY_IRQ_ENABLE, TSR_DISPLAY_IRQS);
}
