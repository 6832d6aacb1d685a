// SPDX-License-Identifier: MIT
/* The steps that show something. They check the display's CRC of what it sent to the pins. */

#include <err.h>
#include <stdio.h>
#include <zlib.h>

#include "steps.h"
#include "tsr_target.h"

/* More than a frame, and more than its vertical blanking. */
#define FRAME_US    50000
#define BLANKING_US 1500

/* The visible size, the start and end of sync, and the total. */
struct axis {
   uint32_t visible, sync_start, sync_end, total;
};

/* VESA's and CTA's, by enum tsr_display_clock. */
static const struct mode {
   struct axis h, v;
   bool negative;
} modes[] = {
   {{640, 656, 752, 800}, {480, 490, 492, 525}, true},
   {{800, 840, 968, 1056}, {600, 601, 605, 628}, false},
   {{1280, 1390, 1430, 1650}, {720, 725, 730, 750}, false},
};

struct tsr_capture capture;

static const struct mode *mode;
static const struct tsr_capture_step *last_job;
static struct tsr_image shown;
static const uint8_t *shown_pixels;

static void
write_axis(uint32_t size_register, uint32_t sync_register, const struct axis *axis)
{
   uint32_t word;

   tsr_display_size_pack(&word, &(struct tsr_display_size){axis->visible - 1, axis->total - 1});
   gpu_write(size_register, word);
   tsr_display_sync_pack(&word,
                         &(struct tsr_display_sync){axis->sync_start - 1, axis->sync_end - 1});
   gpu_write(sync_register, word);
}

static bool
await_display(uint32_t events)
{
   return link_request(TSR_MONITOR_AWAIT, GPU_BASE + TSR_REG_DISPLAY_IRQ_STATUS, FRAME_US, events) &
          events;
}

static bool
commit(uint32_t control)
{
   gpu_write(TSR_REG_DISPLAY_CONTROL, control);
   gpu_write(TSR_REG_DISPLAY_IRQ_STATUS, TSR_DISPLAY_IRQ_LATCH_MASK);
   gpu_write(TSR_REG_DISPLAY_COMMIT, TSR_DISPLAY_COMMIT_VBLANK_MASK);
   return await_display(TSR_DISPLAY_IRQ_LATCH_MASK);
}

static bool
show(const struct tsr_image *image, const void *pixels)
{
   shown = *image;
   shown_pixels = pixels;
   gpu_write(TSR_REG_DISPLAY_PRIMARY, image->address);
   gpu_write(TSR_REG_DISPLAY_STRIDE, image->stride);
   return commit(TSR_DISPLAY_CONTROL_ENABLE_MASK | TSR_DISPLAY_CONTROL_PRIMARY_MASK);
}

static uint32_t
expected_crc(void)
{
   uint32_t crc = 0;

   for (unsigned y = 0; y < shown.height; y++) {
      const uint8_t *row = shown_pixels + y * shown.stride;

      for (unsigned x = 0; x < shown.width; x++)
         crc = crc32(crc, row + 4 * x, 3);
   }
   return crc;
}

/* Checks the frame that ends at that blank from now, and that none has gone wrong before it. */
static const char *
check_frame(unsigned blanks)
{
   while (blanks--) {
      gpu_write(TSR_REG_DISPLAY_IRQ_STATUS, TSR_DISPLAY_IRQ_VBLANK_MASK);
      if (!await_display(TSR_DISPLAY_IRQ_VBLANK_MASK))
         return "there is no vertical blank: the pixel clock's PLL is not running";
   }

   const uint32_t status = gpu_read(TSR_REG_DISPLAY_IRQ_STATUS);
   const uint32_t crc = gpu_read(TSR_REG_DISPLAY_CRC);

   if (status & TSR_DISPLAY_IRQ_FAULT_MASK)
      return "the display met an unmapped page: suspect its reads of the DRAM";
   if (status & TSR_DISPLAY_IRQ_UNDERRUN_MASK)
      return "the display ran out of data: the DRAM is too slow for this mode";
   if (crc != expected_crc())
      return cause("the frame's CRC is %08x, not %08x: a clock may be too fast", crc,
                   expected_crc());
   return NULL;
}

/* Eight bars, from white to black, each a ramp. Every line is the same one, which loads quickly. */
const char *
step_pattern(void)
{
   const unsigned clock = __builtin_ctz(gpu_read(TSR_REG_DISPLAY_CLOCKS) | 8);

   if (clock >= sizeof(modes) / sizeof(modes[0]))
      return "the display has no pixel clock";
   mode = &modes[clock];

   const unsigned width = mode->h.visible, bar_width = width / 8;
   const struct buffer line = new_buffer(4 * width);
   uint32_t word;

   for (unsigned x = 0; x < width; x++) {
      const unsigned bar = 7 - x / bar_width, level = 255 - x % bar_width * 255 / bar_width;

      ((uint32_t *)line.bytes)[x] = level * ((bar & 2) << 15 | (bar & 4) << 6 | (bar & 1));
   }
   mirror_sync();

   if (!commit(0))
      return "the display does not stop: the pixel clock's PLL is not running";
   gpu_write(TSR_REG_DISPLAY_PAGE_TABLE, mirror_page_table());
   tsr_display_mode_pack(&word, &(struct tsr_display_mode){clock, mode->negative, mode->negative});
   gpu_write(TSR_REG_DISPLAY_MODE, word);
   write_axis(TSR_REG_DISPLAY_H_SIZE, TSR_REG_DISPLAY_H_SYNC, &mode->h);
   write_axis(TSR_REG_DISPLAY_V_SIZE, TSR_REG_DISPLAY_V_SYNC, &mode->v);
   gpu_write(TSR_REG_DISPLAY_CRC_ENABLE, 1);
   gpu_write(TSR_REG_DISPLAY_IRQ_STATUS, UINT32_MAX);
   show(&(struct tsr_image){.address = line.address, .width = width, .height = mode->v.visible},
        line.bytes);

   /* It starts at a vertical blank, with no frame behind it. */
   await_display(TSR_DISPLAY_IRQ_VBLANK_MASK);

   const char *problem = check_frame(1);

   if (!problem && link_request(TSR_MONITOR_STATUS, 0, 0, 0) & TSR_MONITOR_HDMI_FAILED)
      return "the picture reaches the pins, but the HDMI transmitter does not answer on I2C";
   return problem;
}

/* Finds the job's last colour target that the display can show, and returns its pixels or NULL. */
static const void *
find_picture(const struct tsr_capture_step *job, struct tsr_image *picture)
{
   const void *found = NULL;

   for (uint32_t offset = 0; offset < job->size; offset += TSR_CMD_TARGET_BYTES) {
      const uint8_t *bytes =
         tsr_player_memory(&mirror, job->address + offset, TSR_CMD_TARGET_BYTES);
      struct tsr_cmd_target target;
      struct tsr_image image;

      if (bytes && bytes[0] == TSR_COMMAND_TARGET && tsr_cmd_target_unpack(bytes, &target) &&
          tsr_target_colour(&target, &image) && image.layout == TSR_LAYOUT_LINEAR &&
          image.pixel_bytes == 4 && image.width == mode->h.visible &&
          image.height == mode->v.visible) {
         *picture = image;
         found = tsr_player_memory(&mirror, image.address, image.stride * image.height);
      }
   }
   return found;
}

/* Each picture is on the screen while it is drawn, so that its job competes with scan-out. */
const char *
step_replay(void)
{
   uint32_t frame = 0, cycles;
   struct tsr_image picture;

   for (const struct tsr_capture_step *step = capture.steps; step < capture.steps + capture.count;
        step++) {
      tsr_player_apply(&mirror, step);
      if (step->type == TSR_CAPTURE_FRAME)
         frame = step->value;
      if (step->type != TSR_CAPTURE_JOB)
         continue;

      const void *pixels = find_picture(step, &picture);

      if (pixels) {
         last_job = step;
         mirror_sync();
         show(&picture, pixels);
         link_request(TSR_MONITOR_AWAIT, GPU_BASE + TSR_REG_ID, BLANKING_US, 0);
      }

      const char *problem = mirror_run(step->address, step->size, TSR_MONITOR_AWAIT, &cycles);

      if (problem)
         return cause("%s, in frame %u: a clock may be too fast", problem, frame);
      printf("# frame %u: a job of %u cycles\n", frame, cycles);
   }

   if (!last_job)
      errx(2, "the capture draws no %ux%u picture to show", mode->h.visible, mode->v.visible);
   return check_frame(2);
}

/* Draws the picture again and again, for two of the display's frames, against the CPU's worst. */
const char *
step_load(void)
{
   const uint32_t start = gpu_read(TSR_REG_DISPLAY_FRAMES);
   uint32_t cycles;

   do {
      const char *problem =
         mirror_run(last_job->address, last_job->size, TSR_MONITOR_STRESS, &cycles);

      if (problem)
         return cause("%s: the GPU and the CPU do not share the DRAM properly", problem);
   } while (gpu_read(TSR_REG_DISPLAY_FRAMES) - start < 2);

   printf("# against the CPU, the last job takes %u cycles\n", cycles);
   return check_frame(1);
}
