// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The board's bridge to the DRAM, with the host's memory behind it.
 *
 * Bursts are served whole. The display's go first; then the bridge keeps its
 * direction for a while before it pays to turn the bus around. A read starts only
 * once there is room for its data, and a write once all its data has come.
 */

#include "dram.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "dram_timing.h"
#include "tsr_spec.h"

#define TURN_AFTER 128

/* The bridge's limits on writes. It takes reads one at a time, and their beats never wait long. */
#define MAX_READS  2
#define MAX_WRITES 16
#define MAX_BEATS  512

/*
 * A line of 800x600 at 60 Hz takes 1,056 clocks of 40 MHz, and has 3,200 bytes. The
 * display reads a run of four bursts at a time.
 */
#define SCANOUT_BEATS  32
#define SCANOUT_RUN    (4 * SCANOUT_BEATS * 8)
#define SCANOUT_PERIOD (1056 * TSR_DRAM_MHZ / 40 * SCANOUT_RUN / 3200)

struct item {
   uint64_t due, data;
   uint32_t address;
   uint8_t beats, strb;
   bool last, error;
};

struct queue {
   unsigned head, count;
   struct item items[MAX_BEATS];
};

struct read_port {
   struct queue bursts, beats;
};

struct tsr_dram {
   struct tsr_host host;
   struct tsr_dram_timing timing;
   uint64_t now;

   struct read_port engine, display;
   struct queue writes, write_beats, acks;

   uint64_t scanout_at;
   uint32_t scanout_address;
};

static void
push(struct queue *q, struct item item)
{
   assert(q->count < MAX_BEATS);
   q->items[(q->head + q->count++) % MAX_BEATS] = item;
}

static const struct item *
front(const struct queue *q)
{
   return q->count ? &q->items[q->head] : NULL;
}

static struct item
pop(struct queue *q)
{
   struct item item = q->items[q->head];

   q->head = (q->head + 1) % MAX_BEATS;
   q->count--;
   return item;
}

static uint8_t *
burst_bytes(struct tsr_dram *d, const struct item *burst)
{
   uint8_t *page = d->host.page(d->host.data, burst->address & -TSR_PAGE_SIZE);

   assert(burst->address % TSR_PAGE_SIZE + 8 * burst->beats <= TSR_PAGE_SIZE);
   return page ? page + burst->address % TSR_PAGE_SIZE : NULL;
}

static bool
can_read(const struct read_port *port)
{
   return port->bursts.count && port->beats.count + front(&port->bursts)->beats <= MAX_BEATS;
}

static void
serve_read(struct tsr_dram *d, struct read_port *port)
{
   const struct item burst = pop(&port->bursts);
   const uint8_t *bytes = burst_bytes(d, &burst);
   const uint64_t due = tsr_dram_issue(&d->timing, d->now, burst.address, burst.beats, false);

   for (unsigned i = 0; i < burst.beats; i++) {
      struct item beat = {.due = due + i, .last = i + 1 == burst.beats, .error = !bytes};

      if (bytes)
         memcpy(&beat.data, bytes + (size_t)8 * i, 8);
      push(&port->beats, beat);
   }
}

static bool
can_write(const struct tsr_dram *d)
{
   return d->writes.count && d->write_beats.count >= front(&d->writes)->beats &&
          d->acks.count < MAX_BEATS;
}

static void
serve_write(struct tsr_dram *d)
{
   const struct item burst = pop(&d->writes);
   uint8_t *bytes = burst_bytes(d, &burst);
   const uint64_t due = tsr_dram_issue(&d->timing, d->now, burst.address, burst.beats, true);

   for (unsigned i = 0; i < burst.beats; i++) {
      const struct item beat = pop(&d->write_beats);

      assert(beat.last == (i + 1 == burst.beats));
      for (unsigned byte = 0; bytes && byte < 8; byte++) {
         if (beat.strb >> byte & 1)
            bytes[8 * i + byte] = beat.data >> 8 * byte;
      }
   }
   push(&d->acks, (struct item){.due = due, .error = !bytes});
}

static void
serve_scanout(struct tsr_dram *d)
{
   tsr_dram_issue(&d->timing, d->now, d->scanout_address, SCANOUT_BEATS, false);
   d->scanout_address += 8 * SCANOUT_BEATS;
   if (d->scanout_address % SCANOUT_RUN == 0)
      d->scanout_at += SCANOUT_PERIOD;
}

static void
schedule(struct tsr_dram *d)
{
   const bool turn = d->now >= d->timing.turned_at + TURN_AFTER;

   if (d->now >= d->scanout_at)
      serve_scanout(d);
   else if (can_read(&d->display))
      serve_read(d, &d->display);
   else if (can_write(d) && (d->timing.writing != turn || !can_read(&d->engine)))
      serve_write(d);
   else if (can_read(&d->engine))
      serve_read(d, &d->engine);
}

static void
clock_address(struct queue *bursts, struct tsr_axi_address *a, unsigned room)
{
   if (a->valid && a->ready)
      push(bursts, (struct item){.address = a->addr, .beats = a->len + 1});
   a->ready = bursts->count < room;
}

/* Returns what a response channel shows next, or NULL. */
static const struct item *
clock_response(const struct tsr_dram *d, struct queue *q, bool taken)
{
   if (taken)
      pop(q);
   return q->count && front(q)->due <= d->now ? front(q) : NULL;
}

static void
clock_reads(struct tsr_dram *d, struct read_port *port, struct tsr_axi *axi)
{
   const struct item *beat = clock_response(d, &port->beats, axi->r.valid && axi->r.ready);

   clock_address(&port->bursts, &axi->ar, MAX_READS);
   axi->r.valid = beat != NULL;
   if (beat) {
      axi->r.data = beat->data;
      axi->r.last = beat->last;
      axi->r.error = beat->error;
   }
}

static void
clock_writes(struct tsr_dram *d, struct tsr_axi *axi)
{
   const struct item *ack = clock_response(d, &d->acks, axi->b.valid && axi->b.ready);

   axi->b.valid = ack != NULL;
   axi->b.error = ack && ack->error;

   clock_address(&d->writes, &axi->aw, MAX_WRITES);
   if (axi->w.valid && axi->w.ready)
      push(&d->write_beats,
           (struct item){.data = axi->w.data, .strb = axi->w.strb, .last = axi->w.last});
   axi->w.ready = d->write_beats.count < MAX_BEATS;
}

void
tsr_dram_clock(struct tsr_dram *d, struct tsr_axi *engine, struct tsr_axi *display)
{
   d->now++;
   clock_reads(d, &d->engine, engine);
   clock_writes(d, engine);
   clock_reads(d, &d->display, display);
   if (d->now >= d->timing.issue_at)
      schedule(d);
}

struct tsr_dram *
tsr_dram_create(const struct tsr_host *host, bool scanout)
{
   struct tsr_dram *d = calloc(1, sizeof(*d));

   if (d) {
      d->host = *host;
      d->scanout_at = scanout ? 0 : UINT64_MAX;
      d->scanout_address = 1u << 31;
   }
   return d;
}

void
tsr_dram_destroy(struct tsr_dram *dram)
{
   free(dram);
}
