// SPDX-License-Identifier: MIT
/* The gateware and the model get the same register writes, and must show the same frames. */

#include <stdio.h>
#include <string.h>

#include "bench.h"
#include "display.h"
#include "tsr_spec.h"

/* The pages of two tables' worth of addresses are scattered over memory that holds noise. */
#define BASE        0x7fc00000u
#define SPAN        (8u << 20)
#define ROOT        0x1000u
#define TABLES      0x2000u
#define FIRST_DATA  0x4000u
#define IRQ_TROUBLE (TSR_DISPLAY_IRQ_UNDERRUN_MASK | TSR_DISPLAY_IRQ_FAULT_MASK)
#define AT_VBLANK   TSR_DISPLAY_COMMIT_VBLANK_MASK

struct axis {
   unsigned visible, sync_start, sync_end, total;
   bool negative;
};

struct mode {
   struct axis h, v;
};

static struct tsr_model_display *model;
static uint32_t expected[BENCH_MAX_PIXELS], stride;
static struct mode mode;

static struct {
   bool locked, wrong;
   unsigned position;
} monitor;

static void
keep_frame(void *data, const struct tsr_frame *frame)
{
   (void)data;
   memcpy(expected, frame->pixels, sizeof(*expected) * frame->width * frame->height);
}

static void
write_both(uint32_t offset, uint32_t value)
{
   bench_write(offset, value);
   tsr_model_display_write(model, offset, value);
}

/* Follows the beam from the first visible pixel, and notes any pin that is wrong. */
static void
watch_timing(bool de, bool hsync, bool vsync)
{
   const struct axis *h = &mode.h, *v = &mode.v;

   monitor.locked |= de;
   if (!monitor.locked)
      return;

   unsigned x = monitor.position % h->total, y = monitor.position / h->total % v->total;
   unsigned line = x >= h->sync_start ? y + 1 : y;

   monitor.position++;
   monitor.wrong |= de != (x < h->visible && y < v->visible) ||
                    (hsync ^ h->negative) != (x >= h->sync_start && x < h->sync_end) ||
                    (vsync ^ v->negative) != (line >= v->sync_start && line < v->sync_end);
}

static uint32_t *
entry_of(uint32_t address)
{
   return (uint32_t *)(tb_rtl_memory + TABLES) + (address - BASE) / TSR_PAGE_SIZE;
}

static void
scatter_pages(void)
{
   uint32_t *root = (uint32_t *)(tb_rtl_memory + ROOT);

   memset(root, 0, TSR_PAGE_SIZE);
   root[BASE >> 22] = TABLES | TSR_PTE_VALID_MASK;
   root[(BASE >> 22) + 1] = (TABLES + TSR_PAGE_SIZE) | TSR_PTE_VALID_MASK;
   for (uint32_t offset = 0; offset < SPAN; offset += TSR_PAGE_SIZE)
      *entry_of(BASE + offset) = (FIRST_DATA + tb_below(SPAN)) | TSR_PTE_VALID_MASK;
}

static uint32_t
pair(unsigned low, unsigned high)
{
   return high << 16 | low;
}

/* The image straddles the boundary between the two tables. */
static uint32_t
random_primary(void)
{
   return (BASE + SPAN / 2 - tb_below(stride * mode.v.visible + 1)) & ~1u;
}

static uint32_t
set_planes(uint32_t control)
{
   stride = (mode.h.visible * 4 + tb_below(2) * tb_below(1000) + 7) & ~7u;
   uint32_t primary = random_primary();

   write_both(TSR_REG_DISPLAY_CONTROL, control | TSR_DISPLAY_CONTROL_ENABLE_MASK);
   write_both(TSR_REG_DISPLAY_PRIMARY, primary);
   write_both(TSR_REG_DISPLAY_STRIDE, stride);
   write_both(TSR_REG_DISPLAY_CURSOR, BASE + tb_below(SPAN));
   write_both(TSR_REG_DISPLAY_CURSOR_POSITION,
              pair(tb_below(mode.h.visible + TSR_DISPLAY_CURSOR_SIZE + 2),
                   tb_below(mode.v.visible + TSR_DISPLAY_CURSOR_SIZE + 2)));

   const unsigned x = tb_below(mode.h.visible), y = tb_below(mode.v.visible);

   write_both(TSR_REG_DISPLAY_WINDOW_FIRST, pair(x, y));
   write_both(TSR_REG_DISPLAY_WINDOW_LAST,
              pair(x + tb_below(mode.h.visible - x), y + tb_below(mode.v.visible - y)));
   return primary;
}

static uint32_t
random_control(void)
{
   return (tb_random() & 31) | (tb_below(3) ? TSR_DISPLAY_CONTROL_PRIMARY_MASK : 0);
}

static uint32_t
start(const struct mode *m, uint32_t control)
{
   mode = *m;
   write_both(TSR_REG_DISPLAY_PAGE_TABLE, ROOT);
   write_both(TSR_REG_DISPLAY_MODE, m->h.negative << TSR_DISPLAY_MODE_H_NEGATIVE_SHIFT |
                                       m->v.negative << TSR_DISPLAY_MODE_V_NEGATIVE_SHIFT);
   write_both(TSR_REG_DISPLAY_H_SIZE, pair(m->h.visible - 1, m->h.total - 1));
   write_both(TSR_REG_DISPLAY_H_SYNC, pair(m->h.sync_start - 1, m->h.sync_end - 1));
   write_both(TSR_REG_DISPLAY_V_SIZE, pair(m->v.visible - 1, m->v.total - 1));
   write_both(TSR_REG_DISPLAY_V_SYNC, pair(m->v.sync_start - 1, m->v.sync_end - 1));
   write_both(TSR_REG_DISPLAY_CRC_ENABLE, 1);
   write_both(TSR_REG_DISPLAY_IRQ_ENABLE, TSR_DISPLAY_IRQ_VBLANK_MASK);
   bench_clocks(16);

   uint32_t primary = set_planes(control);

   write_both(TSR_REG_DISPLAY_COMMIT, AT_VBLANK);
   monitor.locked = false;
   monitor.position = bench.pixel_count = 0;
   bench.watch = watch_timing;
   return primary;
}

static void
end_model_frame(void)
{
   tsr_model_display_run(model, tsr_model_display_run(model, 0));
}

/* Runs both to the next vblank, and returns the gateware's interrupts. */
static uint32_t
run_frame(void)
{
   for (unsigned n = 0; !bench.irq && n < mode.h.total * mode.v.total; n++)
      bench_clocks(8);
   end_model_frame();
   return bench_read(TSR_REG_DISPLAY_IRQ_STATUS);
}

static bool
same_registers(void)
{
   bool same = bench.irq == tsr_model_display_irq(model);

   for (uint32_t offset = TSR_REG_DISPLAY_CLOCKS; offset <= TSR_REG_DISPLAY_WINDOW_LAST;
        offset += 4) {
      uint32_t got = bench_read(offset), wanted = tsr_model_display_read(model, offset);

      if (got != wanted)
         printf("register 0x%x is 0x%08x, and 0x%08x in the model\n", offset, got, wanted);
      same &= got == wanted;
   }
   return same;
}

static void
acknowledge(void)
{
   write_both(TSR_REG_DISPLAY_IRQ_STATUS, ~0u);
   bench_clocks(2);
   bench.pixel_count = 0;
}

static unsigned
pixels_agreeing(const uint32_t *with, unsigned from)
{
   while (from < bench.pixel_count && bench.pixels[from] == with[from])
      from++;
   return from;
}

static bool
same_results(void)
{
   unsigned good = pixels_agreeing(expected, 0);
   bool same = good == mode.h.visible * mode.v.visible && good == bench.pixel_count;

   if (!same)
      printf("%ux%u: pixel %u of %u is %06x, and %06x in the model\n", mode.h.visible,
             mode.v.visible, good, bench.pixel_count, bench.pixels[good], expected[good]);
   same &= same_registers();
   acknowledge();
   return same;
}

static bool
same_frame(void)
{
   run_frame();
   return same_results();
}

/* The beam stops at this frame's end, so the monitor does too. */
static bool
last_frame(void)
{
   write_both(TSR_REG_DISPLAY_CONTROL, 0);
   write_both(TSR_REG_DISPLAY_COMMIT, AT_VBLANK);
   run_frame();
   bench.watch = NULL;
   return same_results();
}

static struct axis
random_axis(unsigned visible, unsigned min_blank, unsigned min_porch)
{
   struct axis a = {.visible = visible, .negative = tb_below(2)};

   a.sync_start = visible + 1 + tb_below(2) * tb_below(min_blank / 2 + 1);
   a.sync_end = a.sync_start + 1 + tb_below(2) * tb_below(min_blank / 3 + 1);
   a.total = a.sync_end + min_porch + tb_below(2);
   if (a.total < visible + min_blank)
      a.total = visible + min_blank;
   return a;
}

static struct mode
random_mode(void)
{
   bool wide = !tb_below(8);

   bench.bus_khz = 75000;
   bench.pixel_khz = 25000 + tb_below(60000);
   bench.max_latency = 1 + tb_below(20);
   bench.beat_percent = 85 + tb_below(16);
   return (struct mode){
      .h = random_axis(wide ? 1000 + tb_below(900) : 40 + tb_below(90), TSR_DISPLAY_MIN_H_BLANK, 1),
      .v = random_axis(1 + tb_below(wide          ? 4
                                    : tb_below(4) ? 12
                                                  : 80),
                       4, 4),
   };
}

static void
test_random_frames(void)
{
   bool same = true;

   for (unsigned round = 0; round < 80 && same; round++) {
      struct mode m = random_mode();

      start(&m, random_control());
      for (unsigned frame = 0; frame < 3; frame++) {
         /* Writes in mid-frame must not show, and a cancelled request must not latch. */
         bench_clocks(tb_below(m.h.total * m.v.visible / 2));
         set_planes(random_control());
         write_both(TSR_REG_DISPLAY_COMMIT, AT_VBLANK);
         if (!tb_below(4))
            write_both(TSR_REG_DISPLAY_COMMIT, TSR_DISPLAY_COMMIT_CANCEL_MASK);
         same &= same_frame();
      }
      same &= last_frame();
   }
   tb_check(same, "random modes, planes and flips match the model: pixels, CRC and registers");
   tb_check(!monitor.wrong, "their syncs are where the mode puts them");
}

static void
test_faults(void)
{
   bool same = true;
   unsigned faults = 0;

   for (unsigned round = 0; round < 30 && same; round++) {
      struct mode m = random_mode();
      uint32_t primary = start(&m, random_control());
      uint32_t *entry = entry_of(primary + tb_below(m.v.visible) * stride);
      uint32_t *victim = round % 3 ? entry : (uint32_t *)(tb_rtl_memory + ROOT) + (BASE >> 22) + 1;
      uint32_t saved = *victim;

      *victim = round % 2 ? saved & ~TSR_PTE_VALID_MASK : saved | TB_MEMORY_SIZE;
      bench_clocks(1);
      write_both(TSR_REG_DISPLAY_COMMIT, AT_VBLANK);
      same &= same_frame();
      faults += expected[m.h.visible * m.v.visible - 1] == 0;

      *victim = saved;
      same &= last_frame();
   }
   tb_check(same && faults >= 10,
            "an unmapped page or a bus error spoils one frame, as in the model");
}

static void
test_underruns(void)
{
   static const uint32_t black[BENCH_MAX_PIXELS];
   bool ok = true;

   for (unsigned round = 0; round < 10; round++) {
      struct mode m = random_mode();

      m.h = random_axis(128, TSR_DISPLAY_MIN_H_BLANK, 1);
      m.v = random_axis(40, 4, 4);
      start(&m, TSR_DISPLAY_CONTROL_PRIMARY_MASK | (tb_random() & TSR_DISPLAY_CONTROL_CURSOR_MASK));
      while (bench.pixel_count < 128 * round)
         bench_clocks(8);

      /* The old reads come back only after the vblank. */
      bench.memory_stalled = true;
      ok &= (run_frame() & IRQ_TROUBLE) == TSR_DISPLAY_IRQ_UNDERRUN_MASK;
      ok &= pixels_agreeing(black, pixels_agreeing(expected, 0)) == 128 * 40;
      bench.memory_stalled = false;
      acknowledge();
      ok &= last_frame();
   }
   tb_check(ok, "an underrun is flagged, blacks out the rest of its frame, and spares the next");
}

static void
test_async_flips(void)
{
   static uint32_t before[BENCH_MAX_PIXELS];
   bool ok = true;

   for (unsigned round = 0; round < 10; round++) {
      struct mode m = random_mode();

      m.h = random_axis(128, TSR_DISPLAY_MIN_H_BLANK, 1);
      m.v = random_axis(60, 4, 4);
      start(&m, (random_control() & ~TSR_DISPLAY_CONTROL_WINDOW_MASK) |
                   TSR_DISPLAY_CONTROL_PRIMARY_MASK);
      ok &= same_frame();
      memcpy(before, expected, sizeof(*before) * 128 * 60);

      unsigned asked_at = 1 + tb_below(128 * 30);

      while (bench.pixel_count < asked_at)
         bench_clocks(8);
      write_both(TSR_REG_DISPLAY_PRIMARY, random_primary());
      write_both(TSR_REG_DISPLAY_COMMIT, TSR_DISPLAY_COMMIT_NOW_MASK);
      ok &= run_frame() == (TSR_DISPLAY_IRQ_VBLANK_MASK | TSR_DISPLAY_IRQ_LATCH_MASK);

      /* The queue holds up to 16 of these lines. */
      unsigned tear = pixels_agreeing(before, 0) / 128 * 128;

      ok &= tear >= asked_at && tear <= asked_at + 18 * 128;
      ok &= pixels_agreeing(expected, tear) == 128 * 60;
      acknowledge();
      ok &= last_frame();
   }
   tb_check(ok, "an asynchronous flip changes the image between two lines");
}

static void
test_skipping(void)
{
   struct mode m = random_mode();
   unsigned pixel_khz = bench.pixel_khz;

   start(&m, random_control());
   bool ok = same_frame();

   bench.pixel_khz = 0;
   write_both(TSR_REG_DISPLAY_CRC_ENABLE, 0);
   for (unsigned frame = 0; frame < 4; frame++) {
      set_planes(random_control());
      write_both(TSR_REG_DISPLAY_COMMIT, frame % 2 ? AT_VBLANK : 0);
      bench_skip_frame();
      bench_clocks(2);
      end_model_frame();
      ok &= same_registers();
      write_both(TSR_REG_DISPLAY_IRQ_STATUS, ~0u);
      bench_clocks(2);
   }
   write_both(TSR_REG_DISPLAY_CRC_ENABLE, 1);
   bench.pixel_khz = pixel_khz;
   tb_check(ok && last_frame(), "a skipped frame counts, latches and interrupts like a real one");
}

static void
test_full_size(const struct mode *m, unsigned pixel_khz, unsigned max_latency, const char *name)
{
   uint64_t beats = bench.beats;

   bench.pixel_khz = pixel_khz;
   bench.max_latency = max_latency;
   bench.beat_percent = 75;
   start(m, TSR_DISPLAY_CONTROL_PRIMARY_MASK | TSR_DISPLAY_CONTROL_CURSOR_MASK);
   tb_check(last_frame() && !monitor.wrong, name);
   printf("# it read %.3f bytes a pixel\n",
          8.0 * (double)(bench.beats - beats) / (m->h.visible * m->v.visible));
}

void
bench_main(void)
{
   static const struct mode svga = {{800, 840, 968, 1056, false}, {600, 601, 605, 628, false}};
   static const struct mode hd = {{1280, 1390, 1430, 1650, false}, {720, 725, 730, 750, false}};

   model = tsr_model_display_create(&(struct tsr_host){
      .page = bench_page, .frame = keep_frame, .max_width = 800, .max_height = 600});
   tb_scramble(FIRST_DATA, SPAN + TSR_PAGE_SIZE);
   scatter_pages();

   bench.bus_khz = bench.pixel_khz = 75000;
   bench_reset();
   tb_check(same_registers(), "the registers start as the model's do");

   test_random_frames();
   test_faults();
   test_underruns();
   test_async_flips();
   if (bench.can_skip)
      test_skipping();
   test_full_size(&svga, TSR_DISPLAY_KHZ_SVGA, 200,
                  "800x600 does not underrun with latencies of up to 200 clocks");
   test_full_size(&hd, TSR_DISPLAY_KHZ_HD, 80,
                  "1280x720 does not underrun with latencies of up to 80 clocks");
   tsr_model_display_destroy(model);
}
