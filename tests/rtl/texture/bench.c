// SPDX-License-Identifier: MIT
/*
 * Runs each instruction on the model as it is queued, hands its beats to the
 * RTL, and compares: every response, what was stored, which pages were read,
 * the count of passes, and faults.
 */

#include "bench.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "texture.h"

#define MAX_BEATS   (1 << 17)
#define PAGES       (1 << 20)
#define NOISE_BYTES (4u << 20)
#define PATIENCE    2000000

/* The gateware's mem_op_e and mem_req_t. */
enum op {
   OP_TEX,
   OP_LOAD,
   OP_STORE1,
   OP_STORE2,
   OP_STAGE,
   OP_STORE4
};

struct request {
   uint32_t op, last, lane, active, explicit_lod, texture, count, offset, a, b, c;
};

struct response {
   const struct request *request;
   unsigned words;
   uint32_t data[4];
};

static struct request requests[MAX_BEATS];
static struct response responses[MAX_BEATS];
static unsigned request_count, requests_sent, response_count, responses_seen;

static struct tsr_mem sampled;
static uint8_t model_pages[PAGES / 8], rtl_pages[PAGES / 8];
static unsigned loads, read_bytes;

static const struct bench_case *current;
static struct bench_round round_now;
static unsigned round_index, errors;

static void
fail(const char *what)
{
   if (errors++ < 5)
      printf("# round %u: %s\n", round_index, what);
}

uint32_t
bench_physical(uint32_t address)
{
   if (address - BENCH_DESCRIPTORS < BENCH_WINDOW)
      return address - BENCH_DESCRIPTORS + NOISE_BYTES;
   if (address - BENCH_WRITABLE < BENCH_WINDOW)
      return address - BENCH_WRITABLE + NOISE_BYTES + BENCH_WINDOW;
   return (address / TSR_PAGE_SIZE * 0x9e3779b1u >> 22) * TSR_PAGE_SIZE + address % TSR_PAGE_SIZE;
}

static void
mark(uint8_t *pages, uint32_t address)
{
   pages[address / TSR_PAGE_SIZE / 8] |= 1 << address / TSR_PAGE_SIZE % 8;
}

static enum tsr_fault
translate(struct tsr_mem *mem, uint32_t address, struct tsr_mem_page *page)
{
   (void)mem;
   assert(address - BENCH_WRITABLE >= BENCH_WINDOW);
   mark(model_pages, address);
   page->bytes = &tb_model_memory[bench_physical(address & -TSR_PAGE_SIZE)];
   return TSR_FAULT_NONE;
}

void
bench_texture(uint32_t descriptor, const struct tsr_texture *texture, uint32_t image)
{
   static const unsigned texel_bytes[] = {1, 2, 2, 4, 4};
   unsigned side = texture->layout == TSR_LAYOUT_BLOCK ? 4 : 1;
   uint8_t bytes[TSR_TEXTURE_STRIDE];

   /* Levels beyond the last may hold anything. */
   for (unsigned i = 0; i < sizeof(bytes); i++)
      bytes[i] = tb_random();
   tsr_texture_pack(bytes, texture);

   for (size_t i = 0; i <= texture->last_level; i++) {
      unsigned row =
         ((texture->max_x >> i) / side + 1) * side * side * texel_bytes[texture->format];
      struct tsr_texture_level level = {.address = image, .stride = (row + 63) & -64};

      tsr_texture_level_pack(bytes + TSR_TEXTURE_BYTES + i * TSR_TEXTURE_LEVEL_BYTES, &level);
      image += ((texture->max_y >> i) / side + 1) * level.stride;
   }
   tb_store(bench_physical(descriptor), bytes, sizeof(bytes));
}

/* Queues a message's beats, with noise in the fields that it does not use. */
static void
send(struct request shape, uint16_t active, const uint32_t *a, const uint32_t *b, const uint32_t *c,
     uint32_t result[4][TSR_WARP_THREADS], unsigned words)
{
   for (unsigned lane = 0; lane < TSR_WARP_THREADS; lane++) {
      if (!(active >> (lane & ~3) & 0xf))
         continue;

      assert(request_count < MAX_BEATS);
      shape.lane = lane;
      shape.active = active >> lane & 1;
      shape.last = lane % 4 == 3 && !(active >> lane >> 1);
      shape.a = a[lane];
      shape.b = b ? b[lane] : tb_random();
      shape.c = c ? c[lane] : tb_random();
      requests[request_count++] = shape;

      if (result) {
         struct response *response = &responses[response_count++];

         response->request = &requests[request_count - 1];
         response->words = shape.active ? words : 0;
         for (unsigned i = 0; i < response->words; i++)
            response->data[i] = result[i][lane];
      }
   }
}

static struct request
noise(enum op op)
{
   return (struct request){
      .op = op,
      .explicit_lod = tb_below(2),
      .texture = tb_random(),
      .count = tb_below(4),
      .offset = tb_below(4096),
   };
}

void
bench_sample(uint32_t descriptor, bool explicit_lod, uint16_t active, const float *s,
             const float *t, const uint32_t *param)
{
   uint32_t a[TSR_WARP_THREADS], b[TSR_WARP_THREADS], result[4][TSR_WARP_THREADS] = {0};
   struct tsr_model_sample sample = {descriptor, explicit_lod, active, a, b, param};
   struct request shape = noise(OP_TEX);

   memcpy(a, s, sizeof(a));
   memcpy(b, t, sizeof(b));
   tsr_model_sample(&sampled, &sample, result);

   shape.texture = descriptor;
   shape.explicit_lod = explicit_lod;
   send(shape, active, a, b, param, result, 4);
}

void
bench_load(uint16_t active, const uint32_t *base, unsigned offset, unsigned words)
{
   uint32_t result[4][TSR_WARP_THREADS];
   struct request shape = noise(OP_LOAD);

   for (unsigned lane = 0; lane < TSR_WARP_THREADS; lane++) {
      if (!(active >> lane & 1))
         continue;

      loads++;
      for (unsigned i = 0; i < words; i++) {
         uint32_t address = ((base[lane] + offset) & -4) + 4 * i;

         mark(model_pages, address);
         memcpy(&result[i][lane], &tb_model_memory[bench_physical(address)], 4);
      }
   }

   shape.count = words - 1;
   shape.offset = offset;
   send(shape, active, base, NULL, NULL, result, words);
}

void
bench_store(uint16_t active, const uint32_t *base, unsigned offset, unsigned words)
{
   uint32_t data[4][TSR_WARP_THREADS];
   struct request shape = noise(words == 1 ? OP_STORE1 : words == 2 ? OP_STORE2 : OP_STAGE);

   for (unsigned lane = 0; lane < TSR_WARP_THREADS; lane++) {
      uint32_t address = (base[lane] + offset) & -(4 * words);

      for (unsigned i = 0; i < 4; i++) {
         data[i][lane] = tb_random();
         if (i < words && (active >> lane & 1))
            memcpy(&tb_model_memory[bench_physical(address + 4 * i)], &data[i][lane], 4);
      }
   }

   shape.offset = offset;
   send(shape, active, base, data[0], data[1], NULL, 0);
   shape.op = OP_STORE4;
   if (words == 4)
      send(shape, active, base, data[2], data[3], NULL, 0);
}

static bool
next_round(void)
{
   if (!current) {
      tb_scramble(0, NOISE_BYTES + 2 * BENCH_WINDOW);
      sampled.translate = translate;
      current = bench_random_cases;
   } else if (++round_index == current->rounds) {
      bool were_rates = round_now.units;

      tb_check(!errors, current->name);
      round_index = errors = 0;
      if (!(++current)->name && !were_rates)
         current = bench_rate_cases;
   }
   return current->name;
}

bool
bench_begin(bool *reset, unsigned *flushes, bool *rough, unsigned *gap_percent,
            unsigned *stall_percent, unsigned *patience)
{
   *reset = !current;
   if (!next_round())
      return false;

   request_count = requests_sent = response_count = responses_seen = loads = read_bytes = 0;
   sampled.fault = TSR_FAULT_NONE;
   sampled.counters[TSR_COUNTER_SAMPLES] = 0;
   tsr_mem_flush(&sampled);
   memset(model_pages, 0, sizeof(model_pages));
   memset(rtl_pages, 0, sizeof(rtl_pages));

   round_now = (struct bench_round){.flushes = 1};
   current->build(&round_now, round_index);
   *flushes = round_now.flushes;
   *rough = round_now.rough_memory;
   *gap_percent = round_now.gap_percent;
   *stall_percent = round_now.stall_percent;
   *patience = round_now.reset_after ? round_now.reset_after : PATIENCE;
   return true;
}

bool
bench_request(uint32_t *fields)
{
   if (requests_sent == request_count)
      return false;

   memcpy(fields, &requests[requests_sent++], sizeof(struct request));
   return true;
}

void
bench_response(bool last, unsigned lane, const uint32_t *data)
{
   if (responses_seen == response_count) {
      fail("a response too many");
      return;
   }

   const struct response *expected = &responses[responses_seen++];
   const struct request *request = expected->request;

   if (last != request->last || lane != request->lane)
      fail("a response for the wrong thread");

   for (unsigned i = 0; i < expected->words; i++) {
      if (data[i] != expected->data[i]) {
         char what[160];

         snprintf(what, sizeof(what), "op %u of %08x %08x %08x, word %u: RTL %08x, model %08x",
                  request->op, request->a, request->b, request->c, i, data[i], expected->data[i]);
         fail(what);
      }
   }
}

void
bench_read(uint32_t address, unsigned beats)
{
   mark(rtl_pages, address);
   read_bytes += 8 * beats;
}

static void
check_rate(unsigned clocks)
{
   double rate = (double)clocks / round_now.units;

   printf("# %s: %.3f clocks each (peak %.2f), %u bytes read (limit %u)\n", round_now.label, rate,
          round_now.clocks_per_unit, read_bytes, round_now.max_read_bytes);
   if (0.9 * rate > round_now.clocks_per_unit)
      fail("too slow");
   if (read_bytes > round_now.max_read_bytes)
      fail("read too much");
}

void
bench_end(bool finished, bool faulted, unsigned clocks, unsigned passes)
{
   uint32_t writable = bench_physical(BENCH_WRITABLE);
   bool model_faulted = sampled.fault == TSR_FAULT_TEXTURE;

   if (faulted && !model_faulted)
      fail("only the RTL faulted");

   /* The model has run the whole round, so a reset may come before the RTL reaches its fault. */
   if (!finished && round_now.reset_after) {
      memcpy(&tb_model_memory[writable], &tb_rtl_memory[writable], BENCH_WINDOW);
      return;
   }

   if (model_faulted && !faulted)
      fail("only the model faulted");
   if (faulted)
      return;

   if (!finished || responses_seen != response_count)
      fail("responses are missing");
   if (passes != loads + sampled.counters[TSR_COUNTER_SAMPLES])
      fail("the counts of passes differ");
   if (round_now.flushes && memcmp(model_pages, rtl_pages, sizeof(rtl_pages)) != 0)
      fail("the RTL and the model read different pages");
   if (request_count != response_count && !tb_same(writable, BENCH_WINDOW))
      fail("what was stored differs");
   if (round_now.units)
      check_rate(clocks);
}
