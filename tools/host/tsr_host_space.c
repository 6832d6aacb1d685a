// SPDX-License-Identifier: MIT
/* Page tables. Each job starts with empty TLBs, so a change needs no flush. */

#include <stdlib.h>

#include "drm/tessera_drm.h"
#include "tsr_host_private.h"

struct tsr_host_space *
tsr_host_space_create(struct tsr_host_gpu *gpu)
{
   struct tsr_host_space *space = calloc(1, sizeof(*space));

   if (!space || !tsr_host_alloc(gpu, TSR_PAGE_SIZE, &space->root)) {
      free(space);
      return NULL;
   }
   space->gpu = gpu;
   return space;
}

void
tsr_host_space_destroy(struct tsr_host_space *space)
{
   for (unsigned i = 0; i < space->owned_count; i++)
      tsr_host_free(space->gpu, &space->owned[i]);
   tsr_host_free(space->gpu, &space->root);
   free(space->owned);
   free(space);
}

unsigned
tsr_host_bo_access(uint32_t bo_flags)
{
   return (bo_flags & DRM_TESSERA_BO_READ_ONLY ? 0 : TSR_HOST_WRITE) |
          (bo_flags & DRM_TESSERA_BO_EXECUTE ? TSR_HOST_EXECUTE : 0);
}

static bool
alloc_owned(struct tsr_host_space *space, uint32_t size, struct tsr_host_buffer *buffer)
{
   struct tsr_host_buffer *owned =
      reallocarray(space->owned, space->owned_count + 1, sizeof(*owned));

   if (!owned)
      return false;
   space->owned = owned;

   if (!tsr_host_alloc(space->gpu, size, buffer))
      return false;
   owned[space->owned_count++] = *buffer;
   return true;
}

/* NULL if the entry's table is missing and is not, or cannot be, made. */
static uint32_t *
find_pte(struct tsr_host_space *space, uint32_t address, bool create)
{
   uint32_t *link = (uint32_t *)space->root.bytes + (address >> 22);
   struct tsr_host_buffer table;

   if (!*link) {
      if (!create || !alloc_owned(space, TSR_PAGE_SIZE, &table))
         return NULL;
      *link = table.bus | TSR_PTE_VALID_MASK;
   }
   return (uint32_t *)(space->gpu->ram + (*link & TSR_PTE_PAGE_MASK)) + (address >> 12 & 1023);
}

bool
tsr_host_map(struct tsr_host_space *space, uint32_t address, const struct tsr_host_buffer *buffer,
             unsigned flags)
{
   uint32_t bits = TSR_PTE_VALID_MASK | (flags & TSR_HOST_WRITE ? TSR_PTE_WRITE_MASK : 0) |
                   (flags & TSR_HOST_EXECUTE ? TSR_PTE_EXECUTE_MASK : 0);

   assert(address % TSR_PAGE_SIZE == 0);
   for (uint32_t offset = 0; offset < buffer->size; offset += TSR_PAGE_SIZE) {
      uint32_t *pte = find_pte(space, address + offset, true);

      if (!pte) {
         tsr_host_unmap(space, address, offset);
         return false;
      }
      *pte = (buffer->bus + offset) | bits;
   }
   return true;
}

void
tsr_host_unmap(struct tsr_host_space *space, uint32_t address, uint32_t size)
{
   for (uint64_t offset = 0; offset < size; offset += TSR_PAGE_SIZE) {
      uint32_t *pte = find_pte(space, address + offset, false);

      if (pte)
         *pte = 0;
   }
}

void *
tsr_host_map_new(struct tsr_host_space *space, uint32_t address, uint32_t size, unsigned flags)
{
   struct tsr_host_buffer buffer;

   if (!alloc_owned(space, size, &buffer) || !tsr_host_map(space, address, &buffer, flags))
      return NULL;
   return buffer.bytes;
}
