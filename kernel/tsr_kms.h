/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef __TSR_KMS_H__
#define __TSR_KMS_H__

#include <linux/irqreturn.h>

#include <drm/drm_connector.h>
#include <drm/drm_crtc.h>
#include <drm/drm_encoder.h>
#include <drm/drm_framebuffer.h>
#include <drm/drm_plane.h>

#include "tsr_vm.h"

struct tsr_kernel_bo;

/**
 * struct tsr_framebuffer - A framebuffer, which the display can reach all its life
 * @base: The DRM framebuffer.
 * @mapping: Its buffer in the display's address space.
 */
struct tsr_framebuffer {
	struct drm_framebuffer base;
	struct tsr_mapping *mapping;
};

/**
 * struct tsr_planes - Values for the double-buffered registers
 * @primary_control: The primary plane's bits of DISPLAY_CONTROL.
 * @primary: DISPLAY_PRIMARY.
 * @stride: DISPLAY_STRIDE.
 * @first: DISPLAY_WINDOW_FIRST.
 * @last: DISPLAY_WINDOW_LAST.
 * @cursor_control: The cursor's bits of DISPLAY_CONTROL.
 * @cursor: DISPLAY_CURSOR.
 * @position: DISPLAY_CURSOR_POSITION.
 */
struct tsr_planes {
	u32 primary_control;
	u32 primary;
	u32 stride;
	u32 first;
	u32 last;
	u32 cursor_control;
	u32 cursor;
	u32 position;
};

/**
 * struct tsr_cursor_copy - Holds a cursor that the hardware does not read in place
 * @bo: The buffer.
 * @width: Of the image in it. The rest is zeros.
 * @height: Likewise.
 */
struct tsr_cursor_copy {
	struct tsr_kernel_bo *bo;
	u32 width, height;
};

/**
 * struct tsr_display - The one display pipeline
 * @vm: Where the framebuffers are mapped.
 * @clocks: A bit for each pixel clock that the system has.
 * @primary: The primary plane.
 * @cursor: The cursor plane.
 * @cursor_copies: They take turns.
 * @cursor_turn: Which was used last.
 * @cursor_frame: The frame counter at that time.
 * @crtc: The CRTC.
 * @encoder: The encoder.
 * @connector: The connector.
 * @planes: What the next flush will write. This and the next five are guarded
 *	by &drm_device.event_lock.
 * @event: To be sent once the hardware has latched the last flush.
 * @request: The bit of DISPLAY_COMMIT that @event waits for.
 * @cursor_waiting: The cursor changed meanwhile, and may have missed that latch.
 * @crc_enabled: Whether each frame's CRC is reported.
 * @crc_start: The frame counter when that began.
 * @underruns: How many frames have run out of data.
 */
struct tsr_display {
	struct tsr_vm vm;
	u32 clocks;

	struct drm_plane primary;
	struct drm_plane cursor;
	struct tsr_cursor_copy cursor_copies[2];
	unsigned int cursor_turn;
	u32 cursor_frame;
	struct drm_crtc crtc;
	struct drm_encoder encoder;
	struct drm_connector connector;

	struct tsr_planes planes;
	struct drm_pending_vblank_event *event;
	u32 request;
	bool cursor_waiting;
	bool crc_enabled;
	u32 crc_start;

	atomic_t underruns;
};

static inline struct tsr_framebuffer *to_tsr_framebuffer(struct drm_framebuffer *fb)
{
	return container_of(fb, struct tsr_framebuffer, base);
}

int tsr_kms_init(struct tsr_device *tdev);

int tsr_output_init(struct tsr_device *tdev);
int tsr_output_find_clock(struct tsr_device *tdev, int khz);

void tsr_fbdev_setup(struct tsr_device *tdev);

extern const u64 tsr_modifiers[];
int tsr_planes_init(struct tsr_device *tdev);
int tsr_plane_check(struct drm_plane_state *new_state);
u32 tsr_position(int x, int y);
u32 tsr_fb_address(struct drm_framebuffer *fb);

int tsr_cursor_init(struct tsr_device *tdev);

int tsr_crtc_init(struct tsr_device *tdev);
void tsr_crtc_start(struct tsr_device *tdev);
enum drm_mode_status tsr_crtc_mode_valid(struct drm_crtc *crtc,
					 const struct drm_display_mode *mode);
void tsr_crtc_update_cursor(struct tsr_device *tdev, u32 address, u32 position);
irqreturn_t tsr_crtc_irq(struct tsr_device *tdev);

#endif
