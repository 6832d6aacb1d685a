// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include "memory.h"

#include <string.h>

void
tsr_mem_fault(struct tsr_mem *mem, enum tsr_fault fault)
{
   if (!mem->fault)
      mem->fault = fault;
}

void
tsr_mem_flush(struct tsr_mem *mem)
{
   memset(mem->tlb, 0, sizeof(mem->tlb));
}

static enum tsr_fault
check(const struct tsr_mem_page *page, enum tsr_client client)
{
   if (client >= TSR_CLIENT_STORE && !page->write)
      return TSR_FAULT_READ_ONLY;
   if (client == TSR_CLIENT_SHADER && !page->execute)
      return TSR_FAULT_NO_EXECUTE;
   return TSR_FAULT_NONE;
}

uint8_t *
tsr_mem_map(struct tsr_mem *mem, enum tsr_client client, uint32_t address)
{
   uint32_t number = address / TSR_PAGE_SIZE;
   struct tsr_mem_page *page = &mem->tlb[number % TSR_MEM_TLB_SIZE];

   if (mem->fault)
      return NULL;

   if (!page->bytes || page->number != number) {
      *page = (struct tsr_mem_page){.number = number};
      mem->fault = mem->translate(mem, address, page);
   }
   if (!mem->fault)
      mem->fault = check(page, client);
   if (!mem->fault)
      return page->bytes + address % TSR_PAGE_SIZE;

   mem->fault_client = client;
   mem->fault_address = address;
   return NULL;
}

static size_t
within_page(uint32_t address, size_t size)
{
   size_t room = TSR_PAGE_SIZE - address % TSR_PAGE_SIZE;

   return size < room ? size : room;
}

void
tsr_mem_read(struct tsr_mem *mem, enum tsr_client client, uint32_t address, void *dst, size_t size)
{
   for (size_t done = 0, n; done < size; done += n) {
      const uint8_t *bytes = tsr_mem_map(mem, client, address + done);

      n = within_page(address + done, size - done);
      if (bytes)
         memcpy((uint8_t *)dst + done, bytes, n);
      else
         memset((uint8_t *)dst + done, 0, n);
   }
}

void
tsr_mem_write(struct tsr_mem *mem, enum tsr_client client, uint32_t address, const void *src,
              size_t size)
{
   for (size_t done = 0, n; done < size; done += n) {
      uint8_t *bytes = tsr_mem_map(mem, client, address + done);

      n = within_page(address + done, size - done);
      if (bytes)
         memcpy(bytes, (const uint8_t *)src + done, n);
   }
}
