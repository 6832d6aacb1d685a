// SPDX-License-Identifier: MIT

#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <svdpi.h>
#include <ucontext.h>

#define MAX_BURSTS 16

/* The least that docs/integration.md allows. */
#define RESET_CLOCKS 8

struct bench bench;

static ucontext_t simulator, cases;
static bool started, finished, reset, skip, answered;
static unsigned clocks_wanted;
static uint32_t read_data;

static struct {
   bool valid, write;
   uint32_t offset, data;
} access;

static struct {
   uint64_t due;
   uint32_t address, beats;
} bursts[MAX_BURSTS];
static unsigned oldest, newest;

void *
bench_page(void *data, uint32_t address)
{
   (void)data;
   return address < TB_MEMORY_SIZE ? tb_rtl_memory + address : NULL;
}

void
bench_clocks(unsigned count)
{
   clocks_wanted = count;
   if (count)
      swapcontext(&cases, &simulator);
}

void
bench_reset(void)
{
   reset = true;
   bench_clocks(RESET_CLOCKS);
   reset = false;
}

void
bench_skip_frame(void)
{
   skip = true;
   bench_clocks(1);
   skip = false;
}

static void
access_register(bool write, uint32_t offset, uint32_t value)
{
   access.valid = true;
   access.write = write;
   access.offset = offset;
   access.data = value;
   do {
      bench_clocks(1);
   } while (!answered);
   access.valid = false;
}

uint32_t
bench_read(uint32_t offset)
{
   access_register(false, offset, tb_random());
   return read_data;
}

void
bench_write(uint32_t offset, uint32_t value)
{
   access_register(true, offset, value);
}

static void
run_cases(void)
{
   bench_main();
   finished = true;
}

static void
resume_cases(void)
{
   static char stack[1 << 20];

   if (!started) {
      getcontext(&cases);
      cases.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof(stack)};
      cases.uc_link = &simulator;
      makecontext(&cases, run_cases, 0);
      started = true;
   }
   swapcontext(&simulator, &cases);
}

/* The faster clock has an edge at every step. */
static bool
has_edge(unsigned *phase, unsigned khz)
{
   unsigned fastest = bench.bus_khz > bench.pixel_khz ? bench.bus_khz : bench.pixel_khz;

   *phase += khz;
   if (*phase < fastest)
      return false;
   *phase %= fastest;
   return true;
}

static bool
take_burst(uint32_t address, unsigned len)
{
   if (newest - oldest == MAX_BURSTS || tb_below(100) >= bench.beat_percent)
      return false;

   if (address % 8 || address % 256 + 8 * (len + 1) > 256) {
      printf("not ok a burst of %u beats at 0x%08x\n", len + 1, address);
      exit(EXIT_FAILURE);
   }
   bursts[newest % MAX_BURSTS].due = bench.bus_clocks + 1 + tb_below(bench.max_latency);
   bursts[newest % MAX_BURSTS].address = address;
   bursts[newest++ % MAX_BURSTS].beats = len + 1;
   return true;
}

static bool
give_beat(unsigned long long *data, svBit *last, svBit *error)
{
   __typeof__(bursts[0]) *burst = &bursts[oldest % MAX_BURSTS];

   *data = tb_random() * 0x100000001ull;
   *last = *data & 1;
   *error = *data >> 1 & 1;
   if (oldest == newest || burst->due > bench.bus_clocks || bench.memory_stalled ||
       tb_below(100) >= bench.beat_percent)
      return false;

   *error = burst->address >= TB_MEMORY_SIZE;
   if (!*error)
      *data = tb_read_beat(burst->address);
   burst->address += 8;
   *last = --burst->beats == 0;
   oldest += *last;
   bench.beats++;
   return true;
}

/* Sees the outputs before an edge, and chooses the inputs for it. False ends the simulation. */
svBit
display_bench_edge(svBit can_skip, svBit reg_ready, svBit irq, svBit ar_valid, svBit de,
                   svBit hsync, svBit vsync, unsigned rdata, unsigned ar_addr, unsigned ar_len,
                   unsigned rgb, svBit *bus_edge, svBit *pixel_edge, svBit *rst, svBit *skip_frame,
                   svBit *reg_valid, svBit *reg_write, svBit *ar_ready, svBit *r_valid,
                   svBit *r_last, svBit *r_error, unsigned *reg_offset, unsigned *wdata,
                   unsigned long long *r_data)
{
   static unsigned bus_phase, pixel_phase;

   bench.can_skip = can_skip;
   bench.irq = irq;
   answered = reg_ready;
   read_data = rdata;
   if (!clocks_wanted)
      resume_cases();

   *bus_edge = has_edge(&bus_phase, bench.bus_khz);
   *pixel_edge = has_edge(&pixel_phase, bench.pixel_khz);
   *rst = reset;
   *skip_frame = skip;
   *reg_valid = access.valid;
   *reg_write = access.write;
   *reg_offset = access.offset;
   *wdata = access.data;
   *ar_ready = *r_valid = *r_last = *r_error = false;
   *r_data = 0;

   if (reset)
      oldest = newest;
   if (*bus_edge && !reset) {
      *r_valid = give_beat(r_data, r_last, r_error);
      *ar_ready = ar_valid ? take_burst(ar_addr, ar_len) : tb_below(2);
   }
   bench.bus_clocks += *bus_edge;
   clocks_wanted -= *bus_edge;

   if (*pixel_edge && de && bench.pixel_count < BENCH_MAX_PIXELS)
      bench.pixels[bench.pixel_count++] = rgb;
   if (*pixel_edge && bench.watch)
      bench.watch(de, hsync, vsync);
   return !finished;
}
