/* SPDX-License-Identifier: MIT */
/*
 * Draws in a window on each platform that is named. A box moves, and each frame
 * repairs only what the buffer's age says is stale, so a wrong age, or a buffer that
 * did not keep its pixels, leaves a trail.
 */
#include <string.h>

#include <GLES2/gl2.h>

#include "window.h"

#define FRAMES 24
#define BOX    30

/*
 * At this interval each buffer is cleared whole, so that clear maps take part: first
 * to the colour that it had, and then to a new one.
 */
#define FRAMES_PER_BACKGROUND 8

static unsigned failures;

void
check(bool passed, const char *platform, const char *name)
{
   printf("%s %s: %s\n", passed ? "ok" : "not ok", platform, name);
   failures += !passed;
}

struct scene {
   uint32_t background, colour;
   int x, y;
};

static struct scene
scene_of(int frame)
{
   return (struct scene){
      .background = frame / FRAMES_PER_BACKGROUND < 2 ? 0x204060 : 0x603010,
      .colour = 0xf08000 + frame,
      .x = frame * 37 % (WIDTH - BOX),
      .y = frame * 23 % (HEIGHT - BOX),
   };
}

static void
fill(int x, int y, int width, int height, uint32_t colour)
{
   glScissor(x, HEIGHT - y - height, width, height);
   glClearColor((float)(colour >> 16) / 255, (float)(colour >> 8 & 255) / 255,
                (float)(colour & 255) / 255, 1);
   glClear(GL_COLOR_BUFFER_BIT);
}

/* Returns whether it relied on what the buffer held. */
static bool
draw(int frame, int age)
{
   const struct scene now = scene_of(frame), then = scene_of(frame - age);
   const bool repair = age && age <= frame % FRAMES_PER_BACKGROUND;

   if (repair)
      fill(then.x, then.y, BOX, BOX, now.background);
   else
      fill(0, 0, WIDTH, HEIGHT, now.background);

   fill(now.x, now.y, BOX, BOX, now.colour);
   return repair;
}

static bool
shows(const struct picture *picture, int frame)
{
   const struct scene scene = scene_of(frame);

   for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++) {
         const bool inside = x >= scene.x && x < scene.x + BOX && y >= scene.y && y < scene.y + BOX;
         const uint32_t pixel = picture->pixels[y][x] & 0xffffff;

         if (pixel != (inside ? scene.colour : scene.background)) {
            printf("# frame %d has %06x at %d, %d\n", frame, pixel, x, y);
            return false;
         }
      }
   }
   return true;
}

static void
read_back_buffer(struct picture *picture)
{
   static uint8_t rows[HEIGHT][WIDTH][4];

   glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, rows);
   for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++) {
         const uint8_t *pixel = rows[HEIGHT - 1 - y][x];
         picture->pixels[y][x] = pixel[0] << 16 | pixel[1] << 8 | pixel[2];
      }
   }
}

static EGLSurface
create_surface(EGLDisplay display, const struct platform *platform)
{
   /* clang-format off */
   static const EGLint wanted[] = {
      EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_NONE,
   };
   /* clang-format on */
   static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
   EGLConfig configs[64];
   EGLint count, visual, i = 0;

   MUST(eglChooseConfig(display, wanted, configs, 64, &count));
   for (;; i++) {
      MUST(i < count && eglGetConfigAttrib(display, configs[i], EGL_NATIVE_VISUAL_ID, &visual));
      if (!platform->visual || visual == platform->visual)
         break;
   }

   EGLContext context = eglCreateContext(display, configs[i], EGL_NO_CONTEXT, version);
   EGLSurface surface =
      eglCreatePlatformWindowSurface(display, configs[i], platform->create_window(visual), NULL);

   MUST(context && surface && eglMakeCurrent(display, surface, surface, context));
   return surface;
}

static void
test_platform(const struct platform *platform)
{
   static struct picture picture;
   EGLDisplay display = eglGetPlatformDisplay(platform->type, platform->connect(), NULL);

   MUST(eglInitialize(display, NULL, NULL));

   EGLSurface surface = create_surface(display, platform);
   const char *extensions = eglQueryString(display, EGL_EXTENSIONS);

   /* EGL falls back to a software renderer if the driver does not load. */
   check(strstr((const char *)glGetString(GL_RENDERER), "Tessera"), platform->name,
         "the renderer is Tessera");
   check(strstr(extensions, "EGL_EXT_buffer_age") &&
            strstr(extensions, "EGL_ANDROID_native_fence_sync") &&
            strstr(extensions, "EGL_EXT_image_dma_buf_import_modifiers") &&
            strstr(extensions, "EGL_MESA_image_dma_buf_export"),
         platform->name, "buffer age, native fences and dma-bufs are offered");

   unsigned repaired = 0, wrong = 0;

   glEnable(GL_SCISSOR_TEST);
   for (int frame = 0; frame < FRAMES; frame++) {
      EGLint age;

      MUST(eglQuerySurface(display, surface, EGL_BUFFER_AGE_EXT, &age) && age <= frame);
      repaired += draw(frame, age);

      /* In the other frames, it is the swap that must flush. */
      if (frame % 3 == 0) {
         read_back_buffer(&picture);
         wrong += !shows(&picture, frame);
      }

      MUST(eglSwapBuffers(display, surface));
      if (platform->present(&picture))
         wrong += !shows(&picture, frame);
   }

   check(repaired >= FRAMES / 3, platform->name, "buffers come back with an age");
   check(!wrong && !glGetError(), platform->name, "frames repaired by age are right");

   eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   eglTerminate(display);
}

static int
usage(const char *program)
{
   fprintf(stderr, "usage: %s gbm|wayland|x11|glx...\n", program);
   return 2;
}

int
main(int argc, char **argv)
{
   if (argc < 2)
      return usage(argv[0]);

   setvbuf(stdout, NULL, _IOLBF, 0);

   for (int i = 1; i < argc; i++) {
      if (!strcmp(argv[i], gbm_platform.name)) {
         test_platform(&gbm_platform);
      } else if (!strcmp(argv[i], wayland_platform.name)) {
         test_platform(&wayland_platform);
      } else if (!strcmp(argv[i], x11_platform.name)) {
         test_platform(&x11_platform);
      } else if (!strcmp(argv[i], "glx")) {
         test_glx();
      } else {
         return usage(argv[0]);
      }
   }
   return failures != 0;
}
