// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The display engine. A frame is read and composed all at once, as it ends, and
 * only if the host or the CRC register will show the result. So the model never
 * tears or runs late, and reports a fault only in a frame that is looked at.
 */

#include "display.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "rgb565.h"
#include "tsr_pixel_clocks.h"

#define MAX_SIZE 2048

/* The double-buffered registers. */
struct planes {
   struct tsr_display_control control;
   struct tsr_display_position position, first, last;
   uint32_t primary, stride, cursor;
};

struct tsr_model_display {
   struct tsr_host host;

   uint32_t page_table;
   struct tsr_display_mode mode;
   struct tsr_display_size h, v;
   struct planes next, shown;

   bool pending, crc_enable;
   uint32_t irq_status, irq_enable, frames, crc;

   bool unseen;      /* the host has not had a frame since the last latch */
   uint64_t elapsed; /* nanoseconds since vertical blanking began */
   uint32_t pixels[MAX_SIZE * MAX_SIZE];
};

static const uint8_t *
translate(const struct tsr_model_display *d, uint32_t address)
{
   const uint8_t *page = d->host.page(d->host.data, d->page_table);

   for (int shift = 22; shift >= 12 && page; shift -= 10) {
      struct tsr_pte pte;

      tsr_pte_unpack(page + (size_t)(address >> shift & 1023) * TSR_PTE_BYTES, &pte);
      page = pte.valid ? d->host.page(d->host.data, pte.page * TSR_PAGE_SIZE) : NULL;
   }
   return page ? page + address % TSR_PAGE_SIZE : NULL;
}

/* Returns how many bytes came before a fault. */
static unsigned
fetch(const struct tsr_model_display *d, uint32_t address, void *dst, unsigned size)
{
   unsigned done = 0;

   while (done < size) {
      const uint8_t *bytes = translate(d, address + done);
      unsigned room = TSR_PAGE_SIZE - (address + done) % TSR_PAGE_SIZE;
      unsigned n = size - done < room ? size - done : room;

      if (!bytes)
         break;
      memcpy((uint8_t *)dst + done, bytes, n);
      done += n;
   }
   return done;
}

static uint32_t
blend(uint32_t under, uint32_t over)
{
   uint32_t result = 0;

   for (int shift = 0; shift < 24; shift += 8) {
      uint32_t sum = (over >> shift & 255) + ((under >> shift & 255) * (256 - (over >> 24)) >> 8);

      result |= (sum < 255 ? sum : 255) << shift;
   }
   return result;
}

/* Returns how many pixels came before a fault. */
static unsigned
fetch_row(const struct tsr_model_display *d, unsigned row, uint32_t *line, unsigned width)
{
   const struct planes *p = &d->shown;
   uint32_t address = p->primary + row * p->stride;
   uint16_t packed[MAX_SIZE];

   if (p->control.rgb565) {
      width = fetch(d, address & ~1u, packed, width * 2) / 2;
      for (unsigned x = 0; x < width; x++)
         line[x] = tsr_expand_565(packed[x]);
   } else {
      width = fetch(d, address & ~3u, line, width * 4) / 4;
      for (unsigned x = 0; x < width; x++)
         line[x] &= 0xffffff;
   }
   return width;
}

/* Likewise, for a line of the screen. */
static unsigned
fetch_primary(const struct tsr_model_display *d, unsigned y, uint32_t *line, unsigned width)
{
   const struct planes *p = &d->shown;

   if (!p->control.primary)
      return width;
   if (!p->control.window)
      return fetch_row(d, y, line, width);
   if (y < p->first.y || y > p->last.y || p->first.x > p->last.x || p->last.x >= width)
      return width;

   const unsigned columns = p->last.x - p->first.x + 1;
   const unsigned good = fetch_row(d, y - p->first.y, line + p->first.x, columns);

   return good == columns ? width : p->first.x + good;
}

/* Fills in a black line. False after a fault. */
static bool
compose_line(const struct tsr_model_display *d, unsigned y, uint32_t *line, unsigned width)
{
   const struct planes *p = &d->shown;
   uint32_t cursor[TSR_DISPLAY_CURSOR_SIZE];
   unsigned row = y + TSR_DISPLAY_CURSOR_SIZE - p->position.y;
   bool has_cursor = p->control.cursor && row < TSR_DISPLAY_CURSOR_SIZE;

   if (has_cursor && !fetch(d, p->cursor + row * sizeof(cursor), cursor, sizeof(cursor)))
      return false;

   unsigned good = fetch_primary(d, y, line, width);

   for (unsigned i = 0; has_cursor && i < TSR_DISPLAY_CURSOR_SIZE; i++) {
      unsigned x = p->position.x - TSR_DISPLAY_CURSOR_SIZE + i;

      if (x < good)
         line[x] = blend(line[x], cursor[i]);
   }
   return good == width;
}

static uint32_t
frame_crc(const struct tsr_frame *frame)
{
   const uint32_t *pixel = frame->pixels;
   uint8_t bytes[MAX_SIZE][3];
   uint32_t crc = 0;

   for (unsigned y = 0; y < frame->height; y++) {
      for (unsigned x = 0; x < frame->width; x++)
         memcpy(bytes[x], pixel++, 3);
      crc = crc32(crc, (const uint8_t *)bytes, frame->width * 3);
   }
   return crc;
}

static void
scan_out(struct tsr_model_display *d)
{
   struct tsr_frame frame = {d->h.last_visible + 1, d->v.last_visible + 1, d->pixels};
   bool watched = d->unseen && d->host.frame;

   if (!watched && !d->crc_enable)
      return;

   memset(d->pixels, 0, sizeof(uint32_t) * frame.width * frame.height);
   for (unsigned y = 0; y < frame.height; y++) {
      if (!compose_line(d, y, d->pixels + (size_t)y * frame.width, frame.width)) {
         d->irq_status |= TSR_DISPLAY_IRQ_FAULT_MASK | TSR_DISPLAY_IRQ_UNDERRUN_MASK;
         break;
      }
   }

   if (d->crc_enable)
      d->crc = frame_crc(&frame);
   if (watched)
      d->host.frame(d->host.data, &frame);
   d->unseen = false;
}

static void
latched(struct tsr_model_display *d)
{
   d->irq_status |= TSR_DISPLAY_IRQ_LATCH_MASK;
   d->unseen = true;
}

static void
latch_if_pending(struct tsr_model_display *d)
{
   if (d->pending) {
      d->shown = d->next;
      d->pending = false;
      latched(d);
   }
}

static void
commit(struct tsr_model_display *d, uint32_t value)
{
   if (value & TSR_DISPLAY_COMMIT_CANCEL_MASK)
      d->pending = false;
   if (value & TSR_DISPLAY_COMMIT_VBLANK_MASK)
      d->pending = true;

   if (value & TSR_DISPLAY_COMMIT_NOW_MASK) {
      d->shown.primary = (d->next.primary & ~7u) | (d->shown.primary & 7);
      latched(d);
   }
   if (!d->shown.control.enable) {
      d->elapsed = 0;
      latch_if_pending(d);
   }
}

struct tsr_model_display *
tsr_model_display_create(const struct tsr_host *host)
{
   struct tsr_model_display *d = calloc(1, sizeof(*d));

   if (d)
      d->host = *host;
   return d;
}

void
tsr_model_display_destroy(struct tsr_model_display *d)
{
   free(d);
}

uint32_t
tsr_model_display_read(struct tsr_model_display *d, uint32_t offset)
{
   switch (offset) {
   case TSR_REG_DISPLAY_CLOCKS:
      return tsr_offered_clocks(&d->host);
   case TSR_REG_DISPLAY_COMMIT:
      return d->pending ? TSR_DISPLAY_COMMIT_VBLANK_MASK : 0;
   case TSR_REG_DISPLAY_IRQ_STATUS:
      return d->irq_status;
   case TSR_REG_DISPLAY_FRAMES:
      return d->frames;
   case TSR_REG_DISPLAY_CRC:
      return d->crc;
   default:
      return 0;
   }
}

void
tsr_model_display_write(struct tsr_model_display *d, uint32_t offset, uint32_t value)
{
   /* A register ignores its reserved bits, so what unpacking says of them is dropped. */
   switch (offset) {
   case TSR_REG_DISPLAY_COMMIT:
      commit(d, value);
      break;
   case TSR_REG_DISPLAY_IRQ_STATUS:
      d->irq_status &= ~value;
      break;
   case TSR_REG_DISPLAY_IRQ_ENABLE:
      d->irq_enable = value;
      break;
   case TSR_REG_DISPLAY_CRC_ENABLE:
      d->crc_enable = value & 1;
      break;
   case TSR_REG_DISPLAY_PAGE_TABLE:
      d->page_table = value & ~(TSR_PAGE_SIZE - 1u);
      break;
   case TSR_REG_DISPLAY_MODE:
      tsr_display_mode_unpack(&value, &d->mode);
      break;
   case TSR_REG_DISPLAY_H_SIZE:
      tsr_display_size_unpack(&value, &d->h);
      break;
   case TSR_REG_DISPLAY_V_SIZE:
      tsr_display_size_unpack(&value, &d->v);
      break;
   case TSR_REG_DISPLAY_CONTROL:
      tsr_display_control_unpack(&value, &d->next.control);
      break;
   case TSR_REG_DISPLAY_PRIMARY:
      d->next.primary = value;
      break;
   case TSR_REG_DISPLAY_STRIDE:
      d->next.stride = value & 0xfff8;
      break;
   case TSR_REG_DISPLAY_CURSOR:
      d->next.cursor = value & ~0x3fffu;
      break;
   case TSR_REG_DISPLAY_CURSOR_POSITION:
      tsr_display_position_unpack(&value, &d->next.position);
      break;
   case TSR_REG_DISPLAY_WINDOW_FIRST:
      tsr_display_position_unpack(&value, &d->next.first);
      break;
   case TSR_REG_DISPLAY_WINDOW_LAST:
      tsr_display_position_unpack(&value, &d->next.last);
      break;
   default:
      break;
   }
}

uint64_t
tsr_model_display_run(struct tsr_model_display *d, uint64_t ns)
{
   const unsigned khz = tsr_pixel_clocks[d->mode.clock].khz;

   if (!d->shown.control.enable || !khz)
      return TSR_DEVICE_IDLE;

   uint64_t period = 1000000ull * (d->h.last + 1) * (d->v.last + 1) / khz;

   for (d->elapsed += ns; d->elapsed >= period; d->elapsed -= period) {
      scan_out(d);
      d->frames++;
      d->irq_status |= TSR_DISPLAY_IRQ_VBLANK_MASK;
      latch_if_pending(d);
      if (!d->shown.control.enable)
         return TSR_DEVICE_IDLE;
   }
   return period - d->elapsed;
}

bool
tsr_model_display_irq(const struct tsr_model_display *d)
{
   return d->irq_status & d->irq_enable;
}
