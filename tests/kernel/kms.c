// SPDX-License-Identifier: MIT
/* Mode setting. What is on the screen is judged by its CRC, against a picture composed here. */

#include "kms.h"

#include <drm_fourcc.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <xf86drmMode.h>
#include <zlib.h>

#include "gate.h"
#include "harness.h"
#include "system.h"

#define CRC_FILES DEBUGFS "crtc-0/crc/"
#define CURSOR    TSR_DISPLAY_CURSOR_SIZE
#define MARGIN    8

struct image {
   uint32_t fb, handle, pitch, format, width, height;
   size_t size;
   uint8_t *bytes;
};

/* What the screen should show. Either image may be NULL. */
struct scene {
   const struct image *primary, *cursor;
   int pan_x, pan_y, cursor_x, cursor_y;
};

static int fd;
static uint32_t crtc, connector, primary_plane, cursor_plane;
static drmModeModeInfo mode;
static struct image images[8];
static unsigned image_count;

static int
add_fb(struct image *image, unsigned width, unsigned height, uint32_t offset)
{
   return -drmModeAddFB2(fd, width, height, image->format, (uint32_t[4]){image->handle},
                         (uint32_t[4]){image->pitch}, (uint32_t[4]){offset}, &image->fb, 0);
}

static struct image
random_image(unsigned width, unsigned height, uint32_t format)
{
   static uint32_t state = 1;
   struct image image = {.format = format, .width = width, .height = height};
   uint64_t size, offset;

   MUST(!drmModeCreateDumbBuffer(fd, width, height, format == DRM_FORMAT_RGB565 ? 16 : 32, 0,
                                 &image.handle, &image.pitch, &size));
   MUST(!drmModeMapDumbBuffer(fd, image.handle, &offset));
   uint32_t *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);

   MUST(words != MAP_FAILED && !add_fb(&image, width, height, 0));
   for (size_t i = 0; i < size / 4; i++)
      words[i] = state = state * 1664525 + 1013904223;
   image.size = size;
   image.bytes = (uint8_t *)words;
   MUST(image_count < ARRAY_SIZE(images));
   return images[image_count++] = image;
}

static void
read_pixel(const struct image *image, size_t x, size_t y, uint8_t bgra[4])
{
   const uint8_t *row = image->bytes + y * image->pitch;

   if (image->format == DRM_FORMAT_RGB565) {
      unsigned pixel = row[2 * x] | row[2 * x + 1] << 8;

      bgra[0] = (pixel & 31) * 33 / 4;
      bgra[1] = (pixel >> 5 & 63) * 65 / 16;
      bgra[2] = (pixel >> 11) * 33 / 4;
   } else {
      memcpy(bgra, row + 4 * x, 4);
   }
}

static uint32_t
expected_crc(const struct scene *scene)
{
   uint8_t line[TSR_MAX_TARGET_SIZE][3];
   uint32_t crc = 0;

   for (int y = 0; y < mode.vdisplay; y++) {
      for (int x = 0; x < mode.hdisplay; x++) {
         unsigned u = x - scene->cursor_x, v = y - scene->cursor_y;
         unsigned s = x + scene->pan_x, t = y + scene->pan_y;
         uint8_t under[4] = {0}, over[4] = {0};

         if (scene->primary && s < scene->primary->width && t < scene->primary->height)
            read_pixel(scene->primary, s, t, under);
         if (scene->cursor && u < scene->cursor->width && v < scene->cursor->height)
            read_pixel(scene->cursor, u, v, over);
         for (int i = 0; i < 3; i++) {
            int sum = over[i] + under[i] * (256 - over[3]) / 256;

            line[x][i] = sum < 255 ? sum : 255;
         }
      }
      crc = crc32(crc, (const uint8_t *)line, mode.hdisplay * 3);
   }
   return crc;
}

static uint32_t
next_vblank(void)
{
   drmVBlank vblank = {.request = {.type = DRM_VBLANK_RELATIVE, .sequence = 1}};

   MUST(!drmWaitVBlank(fd, &vblank));
   return vblank.reply.sequence;
}

/* Checks the first frame that begins from now on. */
static void
check_screen(const struct scene *scene, const char *name)
{
   char line[64], *rest;

   next_vblank();
   FILE *crcs = fopen(find_file(CRC_FILES "data"), "r");

   MUST(crcs && fgets(line, sizeof(line), crcs));
   fclose(crcs);
   MUST(strtoul(line, &rest, 16));
   check_equal(strtoll(rest, NULL, 16), expected_crc(scene), name);
}

static bool
readable(int file, int ms)
{
   return poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, ms) == 1;
}

static struct drm_event_vblank
flip_event(void)
{
   struct drm_event_vblank event;

   MUST(readable(fd, 10000) && read(fd, &event, sizeof(event)) == sizeof(event));
   MUST(event.base.type == DRM_EVENT_FLIP_COMPLETE);
   return event;
}

static int
flip(const struct image *image, uint32_t flags)
{
   return -drmModePageFlip(fd, crtc, image->fb, DRM_MODE_PAGE_FLIP_EVENT | flags, NULL);
}

static int
set_crtc(const struct scene *scene, drmModeModeInfo *timing)
{
   return -drmModeSetCrtc(fd, crtc, scene->primary->fb, scene->pan_x, scene->pan_y, &connector, 1,
                          timing);
}

static void
set_property(drmModeAtomicReq *request, uint32_t object, const char *name, uint64_t value)
{
   drmModeObjectProperties *list = drmModeObjectGetProperties(fd, object, DRM_MODE_OBJECT_ANY);

   for (unsigned i = 0; i < list->count_props; i++) {
      drmModePropertyRes *property = drmModeGetProperty(fd, list->props[i]);

      if (!strcmp(property->name, name))
         drmModeAtomicAddProperty(request, object, property->prop_id, value);
      drmModeFreeProperty(property);
   }
   drmModeFreeObjectProperties(list);
}

static void
open_pipeline(void)
{
   fd = open_node(DRM_NODE_PRIMARY);
   MUST(write_file(find_file(CRC_FILES "control"), "auto"));
   MUST(!drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1));
   drmModeRes *resources = drmModeGetResources(fd);
   drmModePlaneRes *planes = drmModeGetPlaneResources(fd);

   MUST(resources && planes);
   crtc = resources->crtcs[0];
   connector = resources->connectors[0];
   primary_plane = planes->planes[0];
   cursor_plane = planes->planes[1];

   drmModeConnector *output = drmModeGetConnector(fd, connector);

   /* The smallest. */
   MUST(output && output->count_modes);
   mode = output->modes[output->count_modes - 1];
   drmModeFreeConnector(output);
   drmModeFreePlaneResources(planes);
   drmModeFreeResources(resources);
}

/* Whether the connector's modes are these, each as its width. */
static bool
offers(const char *widths)
{
   drmModeConnector *output = drmModeGetConnector(fd, connector);
   char list[256] = "";

   for (int i = 0; i < output->count_modes && i < 32; i++)
      sprintf(list + strlen(list), i ? " %u" : "%u", output->modes[i].hdisplay);
   drmModeFreeConnector(output);
   if (strcmp(list, widths) != 0)
      printf("the widths are '%s', not '%s'\n", list, widths);
   return !strcmp(list, widths);
}

/* An EDID with nothing in it but one of the first sixteen established timings. */
static void
override_edid(unsigned timing)
{
   uint8_t edid[128] = {0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0, [18] = 1, 3, 0x80};
   const int file = open(find_file(DEBUGFS "*/edid_override"), O_WRONLY);

   edid[35 + timing / 8] = 1 << timing % 8;
   for (unsigned i = 0; i < sizeof(edid) - 1; i++)
      edid[sizeof(edid) - 1] -= edid[i];
   MUST(write(file, edid, sizeof(edid)) == sizeof(edid) && !close(file));
}

static void
test_modes(void)
{
   enum {
      EDID_800X600 = 0,
      EDID_1024X768 = 11
   };
   /* The virtual PC has both pixel clocks, and a board has one. */
   const char *standard = mode.hdisplay == 640 ? "800 640" : "800";

   check(offers(standard), "each pixel clock has its standard mode");
   override_edid(EDID_800X600);
   check(offers("800"), "an EDID chooses the modes");
   override_edid(EDID_1024X768);
   check(offers(standard), "... unless none of them has our pixel clocks");
   MUST(write_file(find_file(DEBUGFS "*/edid_override"), "reset"));
}

static void
test_refusals(const struct image *good)
{
   struct scene scene = {.primary = good};
   struct image image = *good;
   drmModeModeInfo timing = mode;

   check_equal(add_fb(&image, 64, 64, 2), EINVAL, "framebuffer: offset inside a pixel");
   check_equal(add_fb(&image, 64, 2000, 0), EINVAL, "framebuffer: larger than its buffer");
   image.pitch = 258;
   check_equal(add_fb(&image, 64, 64, 0), EINVAL, "framebuffer: pitch inside a pixel");
   image.pitch = good->pitch - 4;
   MUST(!add_fb(&image, mode.hdisplay, mode.vdisplay, 0));
   check_equal(set_crtc(&(struct scene){.primary = &image}, &mode), EINVAL,
               "primary plane: misaligned pitch");
   image.pitch = 65536;
   check_equal(add_fb(&image, 64, 2, 0), EINVAL, "framebuffer: pitch too large");
   image = *good, image.format = DRM_FORMAT_XBGR8888;
   check_equal(add_fb(&image, 64, 64, 0), EINVAL, "framebuffer: unknown format");
   image = *good, image.handle = BAD_HANDLE;
   check_equal(add_fb(&image, 64, 64, 0), ENOENT, "framebuffer: unknown buffer");

   timing.clock = TSR_DISPLAY_KHZ_HD;
   check_equal(set_crtc(&scene, &timing), EINVAL, "mode: a pixel clock that is not offered");
   timing = mode, timing.htotal = 4000;
   check_equal(set_crtc(&scene, &timing), EINVAL, "mode: a line too long");
   check_equal(-drmModeSetCursor(fd, crtc, good->handle, CURSOR + 1, CURSOR), EINVAL,
               "cursor: too wide");
}

static void
test_flips(const struct image *a, const struct image *b, const struct image *narrow)
{
   uint32_t before = next_vblank();

   MUST(!flip(b, 0));
   check(flip_event().sequence > before, "a flip ends at a later vblank");
   check_screen(&(struct scene){.primary = b}, "... and shows the new image");

   /* Several tries, since a busy machine can lose a frame at any moment. */
   bool within_a_frame = false;

   for (int i = 0; i < 10 && !within_a_frame; i++) {
      MUST(!flip(b, DRM_MODE_PAGE_FLIP_ASYNC));
      before = flip_event().sequence;
      MUST(!flip(a, DRM_MODE_PAGE_FLIP_ASYNC));
      within_a_frame = flip_event().sequence == before;
   }
   check(within_a_frame, "asynchronous flips do not wait for a vblank");
   check_screen(&(struct scene){.primary = a}, "... and show the new image");
   check_equal(flip(narrow, DRM_MODE_PAGE_FLIP_ASYNC), EINVAL, "... but cannot change the pitch");
}

static void
test_fences(const struct image *shown, const struct image *next)
{
   drmModeAtomicReq *request = drmModeAtomicAlloc();
   struct gate gate = gate_create();
   int32_t out_fence = -1;

   set_property(request, primary_plane, "FB_ID", next->fb);
   set_property(request, primary_plane, "IN_FENCE_FD", gate.fence);
   set_property(request, crtc, "OUT_FENCE_PTR", (uintptr_t)&out_fence);
   MUST(!drmModeAtomicCommit(fd, request, DRM_MODE_ATOMIC_NONBLOCK, NULL));
   drmModeAtomicFree(request);

   next_vblank();
   check(!readable(out_fence, 50), "an atomic flip waits for its in-fence");
   gate_open(&gate);
   check(readable(out_fence, 10000), "... then signals its out-fence");
   check_screen(&(struct scene){.primary = next}, "... and shows the new image");
   close(out_fence);

   struct drm_tessera_bo_info info = {.handle = shown->handle};

   MUST(!call(fd, DRM_IOCTL_TESSERA_BO_INFO, &info));
   struct bo job = store_job(fd, info.address, 0x102030);

   gate = gate_create();
   MUST(!submit(&job, &(struct bo){.handle = shown->handle},
                &(struct drm_tessera_sync){.handle = gate_syncobj(&gate, fd)}, 1));
   MUST(!flip(shown, 0));
   check(!readable(fd, 50), "a flip waits for the job that draws its image");
   gate_open(&gate);
   flip_event();
   check(!bo_wait(&(struct bo){.fd = fd, .handle = shown->handle}, 0, 0) &&
            stored((const uint32_t *)shown->bytes, 0x102030),
         "... which has then finished");
   bo_destroy(&job);
}

/* A move has no event, and the next vblank that is reported may have begun before it. */
static void
move_cursor(int x, int y)
{
   MUST(!drmModeMoveCursor(fd, crtc, x, y));
   next_vblank();
}

/* The legacy calls show a copy, but an atomic commit shows a whole cursor where it is. */
static void
test_cursor_in_place(struct scene *scene)
{
   drmModeAtomicReq *request = drmModeAtomicAlloc();

   set_property(request, cursor_plane, "FB_ID", scene->cursor->fb);
   MUST(!drmModeAtomicCommit(fd, request, 0, NULL));
   drmModeAtomicFree(request);
   memset(scene->cursor->bytes, 0x40, scene->cursor->size / 8);
   check_screen(scene, "cursor: an atomic one is read in place");
}

static void
test_cursor_changes(struct scene *scene, const struct image *other)
{
   const struct image *first = scene->cursor;
   const uint32_t before = next_vblank();
   const unsigned changes = 41;

   for (unsigned i = 0; i < changes; i++) {
      scene->cursor = i % 2 ? first : other;
      MUST(!drmModeSetCursor(fd, crtc, scene->cursor->handle, scene->cursor->width,
                             scene->cursor->height));
   }
   check(next_vblank() - before < changes, "cursor: a new image does not wait for a vblank");
   check_screen(scene, "... and the last shows, though smaller than the hardware's");
}

static void
test_cursor(const struct image *primary)
{
   struct image cursor = random_image(CURSOR, CURSOR, DRM_FORMAT_ARGB8888);
   struct scene scene = {
      .primary = primary, .cursor = &cursor, .cursor_x = -13, .cursor_y = 1 - CURSOR};

   move_cursor(scene.cursor_x, scene.cursor_y);
   MUST(!drmModeSetCursor(fd, crtc, cursor.handle, CURSOR, CURSOR));
   check_screen(&scene, "cursor: over the top left corner");

   move_cursor(2048 + 100, 100);
   check_screen(&(struct scene){.primary = primary}, "cursor: far off the screen");

   scene.cursor_x = mode.hdisplay - 5, scene.cursor_y = mode.vdisplay - 20;
   move_cursor(scene.cursor_x, scene.cursor_y);
   check_screen(&scene, "cursor: over the bottom right corner");

   scene.cursor_x = scene.cursor_y = 100;
   move_cursor(scene.cursor_x, scene.cursor_y);
   test_cursor_in_place(&scene);

   struct image small = random_image(16, 21, DRM_FORMAT_ARGB8888);

   test_cursor_changes(&scene, &small);

   small.width = 15, small.pitch = 4 * small.width;
   MUST(!drmModeSetCursor(fd, crtc, small.handle, small.width, small.height));
   check_screen(&scene, "cursor: of an odd width");

   scene.primary = NULL;
   MUST(!drmModeSetPlane(fd, primary_plane, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
   check_screen(&scene, "cursor: alone, on black");
   MUST(!drmModeSetCursor(fd, crtc, 0, 0, 0));
}

static void
check_window(const struct image *image, int x, int y, const char *name)
{
   MUST(!drmModeSetPlane(fd, primary_plane, crtc, image->fb, 0, x, y, image->width, image->height,
                         0, 0, image->width << 16, image->height << 16));
   check_screen(&(struct scene){.primary = image, .pan_x = -x, .pan_y = -y}, name);
}

static void
test_window(void)
{
   const struct image small = random_image(101, 37, DRM_FORMAT_RGB565);

   check_window(&small, 33, 50, "the primary plane as a window");
   check_window(&small, -7, -9, "... over the top left corner");
   check_window(&small, mode.hdisplay - 1, mode.vdisplay - 2, "... and the bottom right");
}

/* A mapping would keep the file open, and with it the master's role. */
void
hide_picture(void)
{
   for (; image_count; image_count--)
      munmap(images[image_count - 1].bytes, images[image_count - 1].size);
   close(fd);
}

void
test_kms(void)
{
   open_pipeline();
   test_modes();

   unsigned width = mode.hdisplay + MARGIN, height = mode.vdisplay + MARGIN;
   struct image a = random_image(width, height, DRM_FORMAT_XRGB8888);
   struct image b = random_image(width, height, DRM_FORMAT_XRGB8888);
   struct image narrow = random_image(mode.hdisplay, height, DRM_FORMAT_XRGB8888);
   struct image packed = random_image(width, height, DRM_FORMAT_RGB565);
   struct scene scene = {.primary = &a};

   MUST(!set_crtc(&scene, &mode));
   check_screen(&scene, "a mode set shows its image");
   test_refusals(&a);
   test_flips(&a, &b, &narrow);
   test_fences(&a, &b);
   test_cursor(&a);
   test_window();

   MUST(!drmModeSetCrtc(fd, crtc, 0, 0, 0, NULL, 0, NULL));
   scene = (struct scene){.primary = &packed, .pan_x = 3, .pan_y = 5};
   MUST(!set_crtc(&scene, &mode));
   check_screen(&scene, "RGB565, panned, after the display was off");
   hide_picture();
}

void
test_720p(void)
{
   open_pipeline();
   drmModeConnector *output = drmModeGetConnector(fd, connector);

   mode = output->modes[0];
   drmModeFreeConnector(output);
   check(offers("1280 800 640"), "1280x720 is offered where there is its pixel clock");

   const struct image image = random_image(1280, 720, DRM_FORMAT_ARGB8888);

   MUST(!set_crtc(&(struct scene){.primary = &image}, &mode));
   check_screen(&(struct scene){.primary = &image}, "... and shows an ARGB8888 image");
   hide_picture();
}

static struct image picture;

int
show_picture(void)
{
   open_pipeline();
   picture = random_image(mode.hdisplay, mode.vdisplay, DRM_FORMAT_XRGB8888);
   MUST(!set_crtc(&(struct scene){.primary = &picture}, &mode));
   return fd;
}

void
show_cursor(void)
{
   MUST(!drmModeSetCursor(fd, crtc, picture.handle, 32, 32));
}

void
check_picture(const char *name)
{
   check_screen(&(struct scene){.primary = &picture}, name);
}
