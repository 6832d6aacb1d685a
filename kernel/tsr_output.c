// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The encoder and the connector.
 *
 * The output is parallel video. On a board it reaches a socket through an encoder
 * that needs no driver. The device tree's graph says what socket that is, and
 * firmware leaves the monitor's EDID there. Nothing senses a plug, so the connector
 * is always connected. Without an EDID that has a mode for one of our pixel
 * clocks, it offers the standard mode of each.
 */

#include <linux/of.h>
#include <linux/of_graph.h>

#include <drm/drm_atomic_state_helper.h>
#include <drm/drm_edid.h>
#include <drm/drm_modeset_helper_vtables.h>
#include <drm/drm_probe_helper.h>

#include "tsr_device.h"

static const struct {
	int width, height, khz;
} tsr_clocks[] = {
	[TSR_DISPLAY_CLOCK_VGA] = { 640, 480, TSR_DISPLAY_KHZ_VGA },
	[TSR_DISPLAY_CLOCK_SVGA] = { 800, 600, TSR_DISPLAY_KHZ_SVGA },
	[TSR_DISPLAY_CLOCK_HD] = { 1280, 720, TSR_DISPLAY_KHZ_HD },
};

/* Returns the pixel clock that is within VESA's 0.5% of @khz, or -EINVAL. */
int tsr_output_find_clock(struct tsr_device *tdev, int khz)
{
	for (int i = 0; i < ARRAY_SIZE(tsr_clocks); i++) {
		if (tdev->display.clocks & BIT(i) &&
		    abs_diff(khz, tsr_clocks[i].khz) <= tsr_clocks[i].khz / 200)
			return i;
	}
	return -EINVAL;
}

static int tsr_connector_add_standard_modes(struct drm_connector *connector)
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

/* The property holds no valid EDID if no monitor answered. */
static int tsr_connector_add_firmware_modes(struct drm_connector *connector)
{
	const struct drm_edid *edid = NULL;
	const void *bytes;
	int size;

	bytes = of_get_property(connector->dev->dev->of_node, "edid", &size);
	if (bytes)
		edid = drm_edid_alloc(bytes, size);

	drm_edid_connector_update(connector, drm_edid_valid(edid) ? edid : NULL);
	drm_edid_free(edid);
	return drm_edid_connector_add_modes(connector);
}

static int tsr_connector_get_modes(struct drm_connector *connector)
{
	struct tsr_device *tdev = to_tsr_device(connector->dev);
	struct drm_display_mode *mode;
	int count;

	count = drm_edid_override_connector_update(connector);
	if (!count)
		count = tsr_connector_add_firmware_modes(connector);

	list_for_each_entry(mode, &connector->probed_modes, head) {
		if (tsr_crtc_mode_valid(&tdev->display.crtc, mode) == MODE_OK)
			return count;
	}
	return count + tsr_connector_add_standard_modes(connector);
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

/* Returns a DRM_MODE_CONNECTOR_* or an error. */
static int tsr_output_type(struct device *dev)
{
	struct device_node *socket __free(device_node) = NULL;

	if (!dev->of_node || !of_graph_is_present(dev->of_node))
		return DRM_MODE_CONNECTOR_DPI;

	socket = of_graph_get_remote_node(dev->of_node, 0, -1);
	if (!socket || !of_device_is_compatible(socket, "hdmi-connector"))
		return dev_err_probe(dev, -ENODEV, "the port does not lead to an hdmi-connector\n");
	return DRM_MODE_CONNECTOR_HDMIA;
}

int tsr_output_init(struct tsr_device *tdev)
{
	struct tsr_display *display = &tdev->display;
	int type = tsr_output_type(tdev->drm.dev);
	int ret;

	if (type < 0)
		return type;

	ret = drmm_encoder_init(&tdev->drm, &display->encoder, NULL, DRM_MODE_ENCODER_DPI, NULL);
	if (ret)
		return ret;
	display->encoder.possible_crtcs = drm_crtc_mask(&display->crtc);

	ret = drmm_connector_init(&tdev->drm, &display->connector, &tsr_connector_funcs, type,
				  NULL);
	if (ret)
		return ret;
	drm_connector_helper_add(&display->connector, &tsr_connector_helper_funcs);

	return drm_connector_attach_encoder(&display->connector, &display->encoder);
}
