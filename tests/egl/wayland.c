/* SPDX-License-Identifier: MIT */
/* A top-level Wayland window. */
#include <string.h>
#include <wayland-client.h>
#include <wayland-egl.h>

#include "window.h"
#include "xdg-shell.h"

static struct wl_display *display;
static struct wl_compositor *compositor;
static struct xdg_wm_base *shell;

static void
add_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
           uint32_t version)
{
   (void)data, (void)version;

   if (!strcmp(interface, wl_compositor_interface.name))
      compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
   else if (!strcmp(interface, xdg_wm_base_interface.name))
      shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
}

static void *
connect_wayland(void)
{
   static const struct wl_registry_listener listener = {.global = add_global};

   MUST(display = wl_display_connect(NULL));

   struct wl_registry *registry = wl_display_get_registry(display);

   wl_registry_add_listener(registry, &listener, NULL);
   MUST(wl_display_roundtrip(display) >= 0 && compositor && shell);
   wl_registry_destroy(registry);
   return display;
}

static void
configure(void *configured, struct xdg_surface *window, uint32_t serial)
{
   xdg_surface_ack_configure(window, serial);
   *(bool *)configured = true;
}

static void *
create_window(EGLint visual)
{
   static const struct xdg_surface_listener listener = {.configure = configure};
   static bool configured;
   struct wl_surface *surface = wl_compositor_create_surface(compositor);
   struct xdg_surface *window = xdg_wm_base_get_xdg_surface(shell, surface);

   (void)visual;
   xdg_surface_add_listener(window, &listener, &configured);
   xdg_surface_get_toplevel(window);
   wl_surface_commit(surface);

   while (!configured)
      MUST(wl_display_dispatch(display) >= 0);

   return wl_egl_window_create(surface, WIDTH, HEIGHT);
}

/* A client cannot read its window back. tests/desktop looks at the display instead. */
static bool
present(struct picture *shown)
{
   (void)shown;
   MUST(wl_display_roundtrip(display) >= 0);
   return false;
}

const struct platform wayland_platform = {
   .name = "wayland",
   .type = EGL_PLATFORM_WAYLAND_KHR,
   .connect = connect_wayland,
   .create_window = create_window,
   .present = present,
};
