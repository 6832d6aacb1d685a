// SPDX-License-Identifier: MIT

#include "mirror.h"

#include <err.h>
#include <unistd.h>
#include <zlib.h>

#include "tsr_host_private.h"

/* The GPU sees the DRAM at every multiple of its size, so the model's addresses serve. */
#define PAGES ((DRAM_BYTES - TSR_MONITOR_STRESS_BYTES) / TSR_PAGE_SIZE)

#define JOB_US 4000000

struct tsr_player mirror;

/* What the board holds. */
static struct page {
   bool known, in_use;
   uint32_t crc;
} pages[PAGES];

/* The model's RAM is a sparse file, so a page that nothing has touched is a hole. */
static void
find_pages(bool in_use[PAGES])
{
   const int fd = mirror.gpu->ram_fd;

   memset(in_use, 0, PAGES);
   for (off_t start, end = 0; (start = lseek(fd, end, SEEK_DATA)) >= 0;) {
      end = lseek(fd, start, SEEK_HOLE);
      if (end > (off_t)PAGES * TSR_PAGE_SIZE)
         errx(2, "the jobs need more memory than the board has");
      memset(in_use + start / TSR_PAGE_SIZE, true, (end - start) / TSR_PAGE_SIZE);
   }
}

/* Notes the model's page as the board's, and returns whether that is news. */
static bool
adopt(unsigned page)
{
   const uint32_t crc = crc32(0, mirror.gpu->ram + page * TSR_PAGE_SIZE, TSR_PAGE_SIZE);
   const bool changed = !pages[page].known || pages[page].crc != crc;

   pages[page].known = true;
   pages[page].crc = crc;
   return changed;
}

void
mirror_sync(void)
{
   static bool in_use[PAGES];

   find_pages(in_use);
   for (unsigned page = 0, first = 0; page <= PAGES; page++) {
      if (page < PAGES && (pages[page].in_use = in_use[page]) && adopt(page))
         continue;
      if (page < PAGES && !in_use[page])
         pages[page].known = false;
      link_upload(DRAM_BASE + first * TSR_PAGE_SIZE, mirror.gpu->ram + first * TSR_PAGE_SIZE,
                  (page - first) * TSR_PAGE_SIZE);
      first = page + 1;
   }
}

/* The pages that the model's job touched first held zeros, and must on the board too. */
static void
follow_model(void)
{
   static bool in_use[PAGES];

   find_pages(in_use);
   for (unsigned page = 0, first = 0; page <= PAGES; page++) {
      if (page < PAGES && in_use[page]) {
         adopt(page);
         if (!pages[page].in_use)
            continue;
      }
      if (page > first)
         link_request(TSR_MONITOR_FILL, DRAM_BASE + first * TSR_PAGE_SIZE,
                      (page - first) * TSR_PAGE_SIZE, 0);
      first = page + 1;
   }
}

uint32_t
mirror_address(const void *bytes)
{
   return DRAM_BASE + ((const uint8_t *)bytes - mirror.gpu->ram);
}

uint32_t
mirror_page_table(void)
{
   return mirror.space->root.bus;
}

void
mirror_open(void)
{
   tsr_player_open(&mirror, "model");

   gpu_write(TSR_REG_CONTROL, TSR_CONTROL_RESET_MASK);
   for (unsigned tries = 0; gpu_read(TSR_REG_STATUS) & TSR_STATUS_RESETTING_MASK; tries++) {
      if (tries == 100)
         errx(1, "the GPU's reset does not end: a transfer to the DRAM is stuck");
   }
   gpu_write(TSR_REG_RING_BASE, mirror_address(mirror.gpu->ring.bytes));
   gpu_write(TSR_REG_IRQ_ENABLE, TSR_IRQ_FENCE_MASK | TSR_IRQ_FAULT_MASK);
   gpu_write(TSR_REG_STALL_LIMIT, TSR_HOST_STALL_LIMIT / 256);
}

const char *
mirror_run(uint32_t commands, uint32_t size, enum tsr_monitor_command wait, uint32_t *cycles)
{
   const uint8_t *entry =
      (uint8_t *)mirror.gpu->ring.bytes + mirror.gpu->tail * TSR_RING_ENTRY_BYTES;
   const uint32_t busy = TSR_REG_COUNTERS + 4 * TSR_COUNTER_BUSY;
   const uint32_t ends = TSR_IRQ_FENCE_MASK | TSR_IRQ_FAULT_MASK;
   struct tsr_host_result result;

   mirror_sync();
   if (!tsr_host_run(mirror.space, commands, size, &result)) {
      tsr_host_print_fault(stderr, &result);
      errx(2, "the job faults on the model too");
   }
   follow_model();
   link_upload(mirror_address(entry), entry, TSR_RING_ENTRY_BYTES);

   const uint32_t before = gpu_read(busy);

   gpu_write(TSR_REG_IRQ_STATUS, TSR_IRQ_FENCE_MASK);
   gpu_write(TSR_REG_RING_TAIL, mirror.gpu->tail);

   const uint32_t status = link_request(wait, GPU_BASE + TSR_REG_IRQ_STATUS, JOB_US, ends);

   if (cycles)
      *cycles = gpu_read(busy) - before;
   if (status & TSR_IRQ_FAULT_MASK) {
      const uint32_t word = gpu_read(TSR_REG_FAULT_STATUS);
      struct tsr_fault_status fault;

      tsr_fault_status_unpack(&word, &fault);
      return tsr_fault_text(fault.cause);
   }
   return status & ends ? NULL : "the job never ends";
}

bool
mirror_matches(const void *bytes, uint32_t size)
{
   link_request(TSR_MONITOR_INVALIDATE, 0, 0, 0);
   return link_request(TSR_MONITOR_CRC, mirror_address(bytes), size, 0) == crc32(0, bytes, size);
}
