// SPDX-License-Identifier: GPL-2.0-only OR MIT
//
// The model as a device: its registers, the ring and the interrupt.

#include <stdlib.h>

#include "command.h"
#include "display.h"
#include "mmu.h"

#define DISPLAY_REGISTERS (TSR_REGISTER_BYTES / 2)

struct tsr_device {
   struct tsr_mem mem; /* first, for translate() */
   struct tsr_host host;
   struct tsr_model_display *display;
   bool irq_level;

   uint32_t page_table;
   uint32_t irq_status, irq_enable;
   uint32_t ring_base, ring_head, ring_tail, fence;
   uint32_t stall_limit, job_limit;
   uint32_t fault_command;
};

static enum tsr_fault
translate(struct tsr_mem *mem, uint32_t address, struct tsr_mem_page *page)
{
   struct tsr_device *dev = (struct tsr_device *)mem;

   return tsr_model_walk(&dev->host, dev->page_table, address, page);
}

static void
update_irq(struct tsr_device *dev)
{
   bool level = (dev->irq_status & dev->irq_enable) || tsr_model_display_irq(dev->display);

   if (level != dev->irq_level && dev->host.irq)
      dev->host.irq(dev->host.data, level);
   dev->irq_level = level;
}

static uint64_t
limit(uint32_t units)
{
   return units ? (uint64_t)units * 256 : UINT64_MAX;
}

static void
run_job(struct tsr_device *dev)
{
   const uint8_t *ring = dev->host.page(dev->host.data, dev->ring_base);
   struct tsr_model_core core = {&dev->mem, limit(dev->stall_limit), limit(dev->job_limit)};
   struct tsr_ring_entry entry = {0};

   if (!ring) {
      tsr_mem_fault(&dev->mem, TSR_FAULT_BUS);
   } else if (!tsr_ring_entry_unpack(ring + (size_t)dev->ring_head * TSR_RING_ENTRY_BYTES,
                                     &entry)) {
      tsr_mem_fault(&dev->mem, TSR_FAULT_COMMAND);
   } else {
      dev->page_table = entry.page_table * TSR_PAGE_SIZE;
      tsr_mem_flush(&dev->mem);
      dev->fault_command =
         tsr_model_run_commands(&core, entry.commands & -TSR_CMD_RUN_BYTES, entry.count);
   }

   if (dev->mem.census)
      tsr_census_end_job(dev->mem.census);
   if (dev->mem.fault) {
      dev->irq_status |= TSR_IRQ_FAULT_MASK;
   } else {
      dev->irq_status |= TSR_IRQ_FENCE_MASK;
      dev->fence = entry.fence;
      dev->ring_head = (dev->ring_head + 1) % TSR_RING_ENTRIES;
   }
}

static uint64_t
device_run(struct tsr_device *dev, uint64_t ns)
{
   while (dev->ring_head != dev->ring_tail && !dev->mem.fault)
      run_job(dev);

   uint64_t wait = tsr_model_display_run(dev->display, ns);

   update_irq(dev);
   return wait;
}

static uint32_t
device_read(struct tsr_device *dev, uint32_t offset)
{
   uint32_t word;

   if (offset >= DISPLAY_REGISTERS)
      return tsr_model_display_read(dev->display, offset);
   if (offset - TSR_REG_COUNTERS < sizeof(dev->mem.counters))
      return dev->mem.counters[(offset - TSR_REG_COUNTERS) / 4];

   switch (offset) {
   case TSR_REG_ID:
      tsr_id_pack(&word, &(struct tsr_id){TSR_ARCHITECTURE, TSR_WARP_THREADS, TSR_ID_MAGIC});
      return word;
   case TSR_REG_STATUS:
      return dev->ring_head != dev->ring_tail ? TSR_STATUS_BUSY_MASK : 0;
   case TSR_REG_IRQ_STATUS:
      return dev->irq_status;
   case TSR_REG_IRQ_ENABLE:
      return dev->irq_enable;
   case TSR_REG_RING_BASE:
      return dev->ring_base;
   case TSR_REG_RING_HEAD:
      return dev->ring_head;
   case TSR_REG_RING_TAIL:
      return dev->ring_tail;
   case TSR_REG_FENCE:
      return dev->fence;
   case TSR_REG_STALL_LIMIT:
      return dev->stall_limit;
   case TSR_REG_JOB_LIMIT:
      return dev->job_limit;
   case TSR_REG_FAULT_STATUS:
      tsr_fault_status_pack(&word,
                            &(struct tsr_fault_status){dev->mem.fault, dev->mem.fault_client});
      return word;
   case TSR_REG_FAULT_ADDRESS:
      return dev->mem.fault_address & -TSR_PAGE_SIZE;
   case TSR_REG_FAULT_COMMAND:
      return dev->fault_command;
   default:
      return 0;
   }
}

static void
reset(struct tsr_device *dev)
{
   dev->mem.fault = TSR_FAULT_NONE;
   dev->mem.fault_client = 0;
   dev->mem.fault_address = 0;
   dev->irq_status = 0;
   dev->ring_head = dev->ring_tail = 0;
}

static void
device_write(struct tsr_device *dev, uint32_t offset, uint32_t value)
{
   if (offset >= DISPLAY_REGISTERS)
      tsr_model_display_write(dev->display, offset, value);

   switch (offset) {
   case TSR_REG_CONTROL:
      /* No job is ever part-run here, so there is no TLB to flush. */
      if (value & TSR_CONTROL_RESET_MASK)
         reset(dev);
      break;
   case TSR_REG_IRQ_STATUS:
      dev->irq_status &= ~value;
      break;
   case TSR_REG_IRQ_ENABLE:
      dev->irq_enable = value & (TSR_IRQ_FENCE_MASK | TSR_IRQ_FAULT_MASK);
      break;
   case TSR_REG_RING_BASE:
      dev->ring_base = value & -TSR_PAGE_SIZE;
      break;
   case TSR_REG_RING_TAIL:
      dev->ring_tail = value % TSR_RING_ENTRIES;
      break;
   case TSR_REG_STALL_LIMIT:
      dev->stall_limit = value;
      break;
   case TSR_REG_JOB_LIMIT:
      dev->job_limit = value;
      break;
   default:
      break;
   }
   update_irq(dev);
}

static struct tsr_device *
device_create(const struct tsr_host *host)
{
   struct tsr_device *dev = calloc(1, sizeof(*dev));

   if (!dev)
      return NULL;

   dev->mem.translate = translate;
   dev->host = *host;
   dev->display = tsr_model_display_create(&dev->host);
   return dev;
}

static void
device_destroy(struct tsr_device *dev)
{
   tsr_model_display_destroy(dev->display);
   free(dev->mem.census);
   free(dev);
}

struct tsr_census *
tsr_model_census(struct tsr_device *dev)
{
   if (!dev->mem.census && !(dev->mem.census = calloc(1, sizeof(struct tsr_census))))
      abort();
   return dev->mem.census;
}

void
tsr_model_observe(struct tsr_device *dev, struct tsr_observer *observer)
{
   dev->mem.observer = observer;
}

const struct tsr_device_ops tsr_device_ops = {
   .create = device_create,
   .destroy = device_destroy,
   .read = device_read,
   .write = device_write,
   .run = device_run,
};
