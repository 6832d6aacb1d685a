/* SPDX-License-Identifier: MIT */
/* dma-bufs and sync files. These cases need the kernel driver, and so the virtual PC. */
#include <drm_fourcc.h>
#include <fcntl.h>
#include <gbm.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness.h"

struct plane {
   int fd, stride;
   uint64_t modifier; /* DRM_FORMAT_MOD_INVALID leaves it unsaid */
};

/* Another open file, so the driver under test does not see what is written through it. */
static struct gbm_bo *
create_buffer(uint32_t format, unsigned width, unsigned height)
{
   static const uint64_t offered[] = {DRM_FORMAT_MOD_VIVANTE_TILED, DRM_FORMAT_MOD_LINEAR};
   static struct gbm_device *device;

   if (!device)
      device = gbm_create_device(open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC));

   return gbm_bo_create_with_modifiers2(device, width, height, format, offered, 2, 0);
}

static void
write_buffer(struct gbm_bo *bo, const void *pixels)
{
   const size_t row = gbm_bo_get_width(bo) * gbm_bo_get_bpp(bo) / 8;
   void *transfer = NULL;
   uint32_t stride;
   uint8_t *map = gbm_bo_map(bo, 0, 0, gbm_bo_get_width(bo), gbm_bo_get_height(bo),
                             GBM_BO_TRANSFER_WRITE, &stride, &transfer);

   for (size_t y = 0; y < gbm_bo_get_height(bo); y++)
      memcpy(map + y * stride, (const uint8_t *)pixels + y * row, row);

   gbm_bo_unmap(bo, transfer);
}

static struct plane
export_buffer(struct gbm_bo *bo)
{
   return (struct plane){gbm_bo_get_fd(bo), (int)gbm_bo_get_stride(bo), gbm_bo_get_modifier(bo)};
}

/* Makes a new texture of the planes, and closes them. Returns 0 if they are refused. */
static GLuint
import(GLenum target, uint32_t format, const struct plane *planes, int count)
{
   EGLint attributes[40] = {EGL_WIDTH,     WIDTH, EGL_HEIGHT, HEIGHT, EGL_LINUX_DRM_FOURCC_EXT,
                            (EGLint)format};
   EGLint *next = attributes + 6;

   for (int i = 0; i < count; i++) {
      /* clang-format off */
      const EGLint plane[] = {
         EGL_DMA_BUF_PLANE0_FD_EXT + 3 * i, planes[i].fd,
         EGL_DMA_BUF_PLANE0_OFFSET_EXT + 3 * i, 0,
         EGL_DMA_BUF_PLANE0_PITCH_EXT + 3 * i, planes[i].stride,
         EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT + 2 * i, (EGLint)planes[i].modifier,
         EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT + 2 * i, (EGLint)(planes[i].modifier >> 32),
      };
      /* clang-format on */

      memcpy(next, plane, sizeof(plane));
      next += planes[i].modifier == DRM_FORMAT_MOD_INVALID ? 6 : 10;
   }
   *next = EGL_NONE;

   EGLImage image = CALL(EGLCREATEIMAGEKHR, eglCreateImageKHR)(
      eglGetCurrentDisplay(), EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, NULL, attributes);

   for (int i = 0; i < count; i++)
      close(planes[i].fd);
   if (!image)
      return 0;

   const GLuint texture = new_texture(target, GL_NEAREST);

   CALL(GLEGLIMAGETARGETTEXTURE2DOES, glEGLImageTargetTexture2DOES)(target, image);
   CALL(EGLDESTROYIMAGEKHR, eglDestroyImageKHR)(eglGetCurrentDisplay(), image);
   return texture;
}

static void
draw_external_image(void)
{
   use_program(NULL, "#extension GL_OES_EGL_image_external : require\n"
                     "precision highp float;\n"
                     "uniform samplerExternalOES image;\n"
                     "varying vec4 value;\n"
                     "void main() { gl_FragColor = texture2D(image, value.xy); }");
   draw_mapped_rect(WHOLE, 0, 0, 1, 1);
}

/* Without hints, video is BT.601 of narrow range. */
static void
nv12(void)
{
   static uint8_t luma[HEIGHT][WIDTH], chroma[HEIGHT / 2][WIDTH / 2][2];
   struct gbm_bo *bos[] = {create_buffer(GBM_FORMAT_R8, WIDTH, HEIGHT),
                           create_buffer(GBM_FORMAT_GR88, WIDTH / 2, HEIGHT / 2)};

   for_each_pixel (x, y) {
      luma[y][x] = 16 + random_word() % 220;
      chroma[y / 2][x / 2][x % 2] = 16 + random_word() % 225;
   }
   write_buffer(bos[0], luma);
   write_buffer(bos[1], chroma);

   const struct plane planes[] = {export_buffer(bos[0]), export_buffer(bos[1])};

   import(GL_TEXTURE_EXTERNAL_OES, GBM_FORMAT_NV12, planes, 2);
   gbm_bo_destroy(bos[0]);
   gbm_bo_destroy(bos[1]);

   draw_external_image();

   for_each_pixel (x, y) {
      const uint8_t *uv = chroma[y / 2][x / 2];
      const double l = (luma[y][x] - 16) / 219.0;
      const double u = (uv[0] - 128) / 224.0, v = (uv[1] - 128) / 224.0;

      expected[y][x].colour = rgba(l + 1.402 * v, l - 0.3441 * u - 0.7141 * v, l + 1.772 * u, 1);
   }
   check("share-nv12", 1);
}

/* A clear map would leave what the other writer put in the tiles. */
static void
other_writer(void)
{
   static uint32_t pixels[HEIGHT][WIDTH];
   const struct rect box = {50, 20, 25, 18};
   struct gbm_bo *bo = create_buffer(GBM_FORMAT_ABGR8888, WIDTH, HEIGHT);
   struct plane plane = export_buffer(bo);

   plane.modifier = DRM_FORMAT_MOD_INVALID;
   new_framebuffer(import(GL_TEXTURE_2D, GBM_FORMAT_ABGR8888, &plane, 1), 0);
   clear_to(BLUE);
   glFlush();

   for_each_pixel (x, y)
      expected[y][x].colour = pixels[y][x] = random_word();

   write_buffer(bo, pixels);
   draw_rect(box, 0.5f, GREEN);
   expect_rect(box, GREEN);
   check("share-load", 0);

   clear_to(BLUE);
   glFlush();
   write_buffer(bo, pixels);
   clear_to(BLUE);
   expect_rect(WHOLE, BLUE);
   check("share-clear", 0);
   gbm_bo_destroy(bo);
}

static void
exported_texture(void)
{
   static uint32_t pixels[HEIGHT][WIDTH];
   const struct rect box = {50, 20, 25, 18};
   const GLuint texture = new_texture(GL_TEXTURE_2D, GL_NEAREST);
   EGLDisplay display = eglGetCurrentDisplay();
   struct plane plane = {-1, 0, DRM_FORMAT_MOD_INVALID};
   EGLint offset, format, planes;

   for_each_pixel (x, y)
      expected[y][x].colour = pixels[y][x] = random_word();

   /* It is sampled first, so that a view of it exists from before the export. */
   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
   use_fragment("gl_FragColor = texture2D(image, value.xy);");
   draw_mapped_rect(WHOLE, 0, 0, 1, 1);

   EGLImage image = eglCreateImage(display, eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                                   (EGLClientBuffer)(uintptr_t)texture, NULL);
   CALL(EGLEXPORTDMABUFIMAGEMESA, eglExportDMABUFImageMESA)
   (display, image, &plane.fd, &plane.stride, &offset);
   CALL(EGLEXPORTDMABUFIMAGEQUERYMESA, eglExportDMABUFImageQueryMESA)
   (display, image, &format, &planes, &plane.modifier);
   eglDestroyImage(display, image);
   verify("share-exported-modifier", planes == 1 && plane.modifier == DRM_FORMAT_MOD_LINEAR);

   new_framebuffer(import(GL_TEXTURE_2D, format, &plane, 1), 0);
   glEnable(GL_SCISSOR_TEST);
   glScissor(box.x, box.y, box.width, box.height);
   clear_to(GREEN);
   glDisable(GL_SCISSOR_TEST);

   bind_main_target();
   glBindTexture(GL_TEXTURE_2D, texture);
   draw_mapped_rect(WHOLE, 0, 0, 1, 1);
   expect_rect(box, GREEN);
   check("share-exported-texture", 0);
}

static void
bad_imports(void)
{
   static const int strides[] = {4 * WIDTH + 4, 64, 4096, 1 << 20};
   struct gbm_bo *bo = create_buffer(GBM_FORMAT_ABGR8888, WIDTH, HEIGHT);
   bool refused = true;

   for (size_t i = 0; i < ARRAY_SIZE(strides); i++) {
      const struct plane plane = {gbm_bo_get_fd(bo), strides[i], DRM_FORMAT_MOD_LINEAR};
      refused &= !import(GL_TEXTURE_2D, GBM_FORMAT_ABGR8888, &plane, 1);
   }

   verify("share-bad-strides", refused);

   struct plane tiled = export_buffer(bo);

   tiled.modifier = DRM_FORMAT_MOD_VIVANTE_TILED;
   verify("share-bad-modifier", !import(GL_TEXTURE_2D, GBM_FORMAT_ABGR8888, &tiled, 1));
   gbm_bo_destroy(bo);
}

/* Whether a format is offered as linear alone, and can be imported and sampled so. */
static bool
format_works(EGLint format, struct gbm_bo *ones)
{
   EGLuint64KHR modifiers[2];
   EGLint count = 0;
   GLuint texture = 0;
   uint8_t pixel[4];

   CALL(EGLQUERYDMABUFMODIFIERSEXT, eglQueryDmaBufModifiersEXT)
   (eglGetCurrentDisplay(), format, 2, modifiers, NULL, &count);
   if (count != 1 || modifiers[0] != DRM_FORMAT_MOD_LINEAR)
      return false;

   /* EGL does not say how many planes a format has, but takes no other number. */
   begin_case();
   for (count = 1; count <= 3 && !texture; count++) {
      struct plane planes[3];

      for (int i = 0; i < count; i++)
         planes[i] = export_buffer(ones);
      texture = import(GL_TEXTURE_EXTERNAL_OES, format, planes, count);
   }

   /* With every bit set, red is full in each RGB and YUV format. */
   draw_external_image();
   glReadPixels(WIDTH / 2, HEIGHT / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
   return texture && !glGetError() && pixel[0] == 255;
}

static void
offered_formats(void)
{
   static uint32_t pixels[HEIGHT][WIDTH];
   struct gbm_bo *ones = create_buffer(GBM_FORMAT_ABGR8888, WIDTH, HEIGHT);
   EGLint formats[128], count = 0, working = 0;

   write_buffer(ones, memset(pixels, 0xff, sizeof(pixels)));
   CALL(EGLQUERYDMABUFFORMATSEXT, eglQueryDmaBufFormatsEXT)
   (eglGetCurrentDisplay(), ARRAY_SIZE(formats), formats, &count);

   for (int i = 0; i < count; i++) {
      const bool works = format_works(formats[i], ones);

      printf("# %.4s %s\n", (const char *)&formats[i], works ? "works" : "fails");
      working += works;
   }

   gbm_bo_destroy(ones);
   verify("share-offered-formats", count && working == count);
}

static void
sync_files(void)
{
   EGLDisplay display = eglGetCurrentDisplay();

   clear_to(RED);

   EGLSync exported = eglCreateSync(display, EGL_SYNC_NATIVE_FENCE_ANDROID, NULL);
   glFlush();

   struct pollfd file = {
      .fd = CALL(EGLDUPNATIVEFENCEFDANDROID, eglDupNativeFenceFDANDROID)(display, exported),
      .events = POLLIN,
   };
   const EGLAttrib attributes[] = {EGL_SYNC_NATIVE_FENCE_FD_ANDROID, dup(file.fd), EGL_NONE};
   EGLSync imported = eglCreateSync(display, EGL_SYNC_NATIVE_FENCE_ANDROID, attributes);
   bool waited = true;

   /* More waits than one job takes. */
   for (int i = 0; i < 40; i++)
      waited &= eglWaitSync(display, imported, 0);

   draw_rect(WHOLE, 0.5f, GREEN);
   glFinish();
   verify("share-sync-file", waited && poll(&file, 1, 0) == 1 && file.revents == POLLIN);

   close(file.fd);
   eglDestroySync(display, exported);
   eglDestroySync(display, imported);
}

/* The kernel's software timelines are for tests alone, so no header has them. */
struct sw_sync_fence {
   uint32_t value;
   char name[32];
   int32_t fd;
};

#define SW_SYNC_CREATE_FENCE _IOWR('W', 0, struct sw_sync_fence)
#define SW_SYNC_INCREMENT    _IOW('W', 1, uint32_t)

/* Makes the context wait for the first step of a new timeline, and returns that. */
static int
wait_for_timeline(void)
{
   EGLDisplay display = eglGetCurrentDisplay();
   const int timeline = open("/sys/kernel/debug/sync/sw_sync", O_RDWR | O_CLOEXEC);
   struct sw_sync_fence fence = {.value = 1, .fd = -1};

   ioctl(timeline, SW_SYNC_CREATE_FENCE, &fence);

   const EGLAttrib attributes[] = {EGL_SYNC_NATIVE_FENCE_FD_ANDROID, fence.fd, EGL_NONE};
   EGLSync sync = eglCreateSync(display, EGL_SYNC_NATIVE_FENCE_ANDROID, attributes);

   eglWaitSync(display, sync, 0);
   eglDestroySync(display, sync);
   return timeline;
}

/* A draw waits for another driver's fence, and the program does not. */
static void
foreign_fence(void)
{
   EGLDisplay display = eglGetCurrentDisplay();
   const int timeline = wait_for_timeline();

   draw_rect(WHOLE, 0.5f, GREEN);

   EGLSync after = eglCreateSync(display, EGL_SYNC_NATIVE_FENCE_ANDROID, NULL);
   struct pollfd file = {
      .fd = CALL(EGLDUPNATIVEFENCEFDANDROID, eglDupNativeFenceFDANDROID)(display, after),
      .events = POLLIN,
   };
   const bool held = poll(&file, 1, 300) == 0;

   ioctl(timeline, SW_SYNC_INCREMENT, &(uint32_t){1});
   verify("share-foreign-fence-holds", held && poll(&file, 1, 30000) == 1);
   expect_rect(WHOLE, GREEN);
   check("share-foreign-fence", 0);

   close(file.fd);
   close(timeline);
   eglDestroySync(display, after);
}

struct late_write {
   struct gbm_bo *bo;
   int timeline;
   uint32_t pixels[HEIGHT][WIDTH];
};

static void *
write_late(void *data)
{
   const struct late_write *late = data;

   usleep(300000);
   write_buffer(late->bo, late->pixels);
   ioctl(late->timeline, SW_SYNC_INCREMENT, &(uint32_t){1});
   return NULL;
}

/* The CPU's read waits for the writer's fence too, even if a job has taken over the wait. */
static void
read_after_fence(void)
{
   static struct late_write late;

   late.bo = create_buffer(GBM_FORMAT_ABGR8888, WIDTH, HEIGHT);

   const struct plane plane = export_buffer(late.bo);

   new_framebuffer(import(GL_TEXTURE_2D, GBM_FORMAT_ABGR8888, &plane, 1), 0);

   for (int flushed = 0; flushed < 2; flushed++) {
      pthread_t writer;

      for_each_pixel (x, y)
         expected[y][x].colour = late.pixels[y][x] = random_word();

      late.timeline = wait_for_timeline();
      if (flushed)
         glFlush();

      pthread_create(&writer, NULL, write_late, &late);
      check(flushed ? "share-read-after-flushed-fence" : "share-read-after-fence", 0);
      pthread_join(writer, NULL);
      close(late.timeline);
   }
   gbm_bo_destroy(late.bo);
}

const struct test_case sharing_cases[] = {
   {"share-nv12", nv12},
   {"share-other-writer", other_writer},
   {"share-exported-texture", exported_texture},
   {"share-bad-imports", bad_imports},
   {"share-offered-formats", offered_formats},
   {"share-sync-file", sync_files},
   {"share-foreign-fence", foreign_fence},
   {"share-read-after-fence", read_after_fence},
   {0},
};
