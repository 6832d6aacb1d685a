// SPDX-License-Identifier: MIT
/* Runs a job through the ring, and resets the GPU after a fault. */

#include <stdlib.h>

#include "tsr_host_private.h"

#define POLL_NS 100

static void
wait_for_irq(struct tsr_host_gpu *gpu)
{
   for (uint64_t ns = gpu->ops->run(gpu->device, 0); !gpu->irq;
        ns = gpu->ops->run(gpu->device, ns)) {
      if (ns == TSR_DEVICE_IDLE) {
         fprintf(stderr, "tessera: the GPU went idle without ending its job\n");
         abort();
      }
      gpu->waited_ns += ns;
      if (gpu->watcher)
         gpu->watcher(gpu->watcher_data);
   }
}

static void
recover(struct tsr_host_gpu *gpu, struct tsr_host_result *result)
{
   uint32_t word = tsr_host_read(gpu, TSR_REG_FAULT_STATUS);
   struct tsr_fault_status status;

   tsr_fault_status_unpack(&word, &status);
   result->fault = status.cause;
   result->client = status.client;
   result->address = tsr_host_read(gpu, TSR_REG_FAULT_ADDRESS);
   result->command = tsr_host_read(gpu, TSR_REG_FAULT_COMMAND);

   tsr_host_write(gpu, TSR_REG_CONTROL, TSR_CONTROL_RESET_MASK);
   while (tsr_host_read(gpu, TSR_REG_STATUS) & TSR_STATUS_RESETTING_MASK)
      gpu->ops->run(gpu->device, POLL_NS);
   gpu->tail = 0;
}

static void
queue_job(struct tsr_host_space *space, uint32_t commands, uint32_t size)
{
   struct tsr_host_gpu *gpu = space->gpu;
   struct tsr_ring_entry entry = {
      .page_table = space->root.bus / TSR_PAGE_SIZE,
      .commands = commands,
      .count = size / TSR_CMD_RUN_BYTES,
      .fence = ++gpu->fence,
   };

   tsr_ring_entry_pack((uint8_t *)gpu->ring.bytes + (size_t)gpu->tail * TSR_RING_ENTRY_BYTES,
                       &entry);
   gpu->tail = (gpu->tail + 1) % TSR_RING_ENTRIES;
   tsr_host_write(gpu, TSR_REG_RING_TAIL, gpu->tail);
}

bool
tsr_host_run(struct tsr_host_space *space, uint32_t commands, uint32_t size,
             struct tsr_host_result *result)
{
   struct tsr_host_gpu *gpu = space->gpu;

   *result = (struct tsr_host_result){0};
   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++)
      result->counters[i] -= tsr_host_read(gpu, TSR_REG_COUNTERS + 4 * i);

   queue_job(space, commands, size);
   wait_for_irq(gpu);

   for (unsigned i = 0; i < TSR_HOST_COUNTERS; i++)
      result->counters[i] += tsr_host_read(gpu, TSR_REG_COUNTERS + 4 * i);

   if (tsr_host_read(gpu, TSR_REG_IRQ_STATUS) & TSR_IRQ_FAULT_MASK)
      recover(gpu, result);
   else
      tsr_host_write(gpu, TSR_REG_IRQ_STATUS, TSR_IRQ_FENCE_MASK);

   /* The line takes a few clocks to fall. */
   while (gpu->irq)
      gpu->ops->run(gpu->device, POLL_NS);
   return result->fault == TSR_FAULT_NONE;
}
