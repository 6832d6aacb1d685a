// SPDX-License-Identifier: GPL-2.0-only OR MIT

#include "mmu.h"

enum tsr_fault
tsr_model_walk(const struct tsr_host *host, uint32_t root, uint32_t address,
               struct tsr_mem_page *page)
{
   const unsigned index[] = {address >> 22, address >> 12 & 0x3ff};
   uint8_t *bytes = host->page(host->data, root);
   struct tsr_pte pte;

   for (unsigned level = 0; level < 2; level++) {
      if (!bytes)
         return TSR_FAULT_BUS;

      tsr_pte_unpack(bytes + (size_t)index[level] * TSR_PTE_BYTES, &pte);
      if (!pte.valid)
         return TSR_FAULT_UNMAPPED;
      bytes = host->page(host->data, pte.page * TSR_PAGE_SIZE);
   }

   page->bytes = bytes;
   page->write = pte.write;
   page->execute = pte.execute;
   return bytes ? TSR_FAULT_NONE : TSR_FAULT_BUS;
}
