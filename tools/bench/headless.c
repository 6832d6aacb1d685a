// SPDX-License-Identifier: MIT
/*
 * Lets glmark2-es2-drm run under tessera-sim, where there is no display: KMS and
 * GBM do nothing, and the window is a pbuffer. Softpipe is much faster
 * there than on the virtual PC's emulated CPU.
 *
 * Frame number TESSERA_SHOT_FRAME is saved as the PNG file TESSERA_SHOT_FILE.
 */

#include <gbm.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>

#include "tsr_png.h"
#include "tsr_preload.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define WIDTH  800
#define HEIGHT 600

static uint32_t object_id = 1;
static char handle;

/* Where glmark2 expects its own note of a buffer's framebuffer. */
static void *framebuffer[8];

#define RETURNS(type, name, value, ...)                                                            \
   TSR_PUBLIC type name(__VA_ARGS__)                                                               \
   {                                                                                               \
      return value;                                                                                \
   }

static drmModeModeInfo mode = {.hdisplay = WIDTH, .vdisplay = HEIGHT};
static drmModeEncoder encoder = {.encoder_id = 1};
static drmModeRes resources = {
   .count_connectors = 1,
   .connectors = &object_id,
   .count_encoders = 1,
   .encoders = &object_id,
};
static drmModeConnector connector = {
   .connection = DRM_MODE_CONNECTED,
   .count_modes = 1,
   .modes = &mode,
   .count_encoders = 1,
   .encoders = &object_id,
};

// clang-format off
RETURNS(drmModeResPtr, drmModeGetResources, &resources, int fd)
RETURNS(drmModeConnectorPtr, drmModeGetConnector, &connector, int fd, uint32_t id)
RETURNS(drmModeEncoderPtr, drmModeGetEncoder, &encoder, int fd, uint32_t id)
RETURNS(drmModeCrtcPtr, drmModeGetCrtc, NULL, int fd, uint32_t id)
RETURNS(void, drmModeFreeResources, , drmModeResPtr unused)
RETURNS(void, drmModeFreeConnector, , drmModeConnectorPtr unused)
RETURNS(void, drmModeFreeEncoder, , drmModeEncoderPtr unused)
RETURNS(struct gbm_device *, gbm_create_device, (void *)&handle, int fd)
RETURNS(void, gbm_device_destroy, , struct gbm_device *device)
RETURNS(struct gbm_surface *, gbm_surface_create, (void *)&handle, struct gbm_device *device,
        uint32_t width, uint32_t height, uint32_t format, uint32_t flags)
RETURNS(void, gbm_surface_destroy, , struct gbm_surface *surface)
RETURNS(struct gbm_bo *, gbm_surface_lock_front_buffer, (void *)&handle, struct gbm_surface *surface)
RETURNS(void, gbm_surface_release_buffer, , struct gbm_surface *surface, struct gbm_bo *bo)
RETURNS(void *, gbm_bo_get_user_data, framebuffer, struct gbm_bo *bo)
RETURNS(int, gbm_surface_has_free_buffers, 1, struct gbm_surface *surface)
RETURNS(int, drmSetMaster, 0, int fd)
RETURNS(int, drmModeSetCrtc, 0, int fd, uint32_t crtc, uint32_t fb, uint32_t x, uint32_t y,
        uint32_t *connectors, int count, drmModeModeInfoPtr unused)
RETURNS(int, drmModePageFlip, 0, int fd, uint32_t crtc, uint32_t fb, uint32_t flags, void *data)
// clang-format on

TSR_PUBLIC EGLDisplay eglGetPlatformDisplayEXT(EGLenum, void *, const EGLint *);

TSR_PUBLIC EGLDisplay
eglGetPlatformDisplayEXT(EGLenum platform, void *native, const EGLint *attributes)
{
   return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

TSR_PUBLIC EGLBoolean
eglChooseConfig(EGLDisplay display, const EGLint *attributes, EGLConfig *configs, EGLint size,
                EGLint *count)
{
   static const EGLint wanted[] = {
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE,
   };

   return TSR_NEXT(eglChooseConfig)(display, wanted, configs, size, count);
}

TSR_PUBLIC EGLSurface
eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                       const EGLint *attributes)
{
   static const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};

   return eglCreatePbufferSurface(display, config, size);
}

/* A display ignores alpha, and has its top row first. */
static void
save_frame(const char *path)
{
   static uint8_t rgba[HEIGHT][WIDTH][4], rgb[HEIGHT][WIDTH][3];

   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
   for (unsigned y = 0; y < HEIGHT; y++) {
      for (unsigned x = 0; x < WIDTH; x++)
         memcpy(rgb[HEIGHT - 1 - y][x], rgba[y][x], 3);
   }
   tsr_png_save(path, WIDTH, HEIGHT, PNG_FORMAT_RGB, rgb);
}

/* Swapping a pbuffer does nothing, so this does what would end a window's frame. */
TSR_PUBLIC EGLBoolean
eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
   static uint32_t frame;
   const char *path = getenv("TESSERA_SHOT_FILE");

   glFlush();
   if (path && tsr_list_has(getenv("TESSERA_SHOT_FRAME") ?: "0", frame))
      save_frame(path);
   frame++;
   return EGL_TRUE;
}
