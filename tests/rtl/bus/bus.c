// SPDX-License-Identifier: MIT
/* Random page tables, and the model's view of each access through them. */

#include <string.h>

#include "mmu.h"
#include "tb.h"

#define ROOT      0
#define PAGES     256
#define DATA_BASE (2u << 20)

/* Each writer has pages of its own, and the readers share the rest. */
#define OWNERS 4

/* Addresses whose data, and whose table of leaves, lie past the end of memory. */
#define LOST_DATA   0x00fff000u
#define LOST_LEAVES 0x40000000u

/* In the order of tb_bus.sv's `flaw_e`. */
enum flaw {
   FLAW_UNMAPPED,
   FLAW_READ_ONLY,
   FLAW_NO_EXECUTE,
   FLAW_LOST_DATA,
   FLAW_LOST_LEAVES,
   FLAW_LOST_ROOT,
};

static uint32_t root;
static uint32_t pages[PAGES];
static struct tsr_mem mem;

static void *
host_page(void *data, uint32_t address)
{
   (void)data;
   return address < TB_MEMORY_SIZE ? &tb_model_memory[address] : NULL;
}

static enum tsr_fault
translate(struct tsr_mem *m, uint32_t address, struct tsr_mem_page *page)
{
   (void)m;
   return tsr_model_walk(&(struct tsr_host){.page = host_page}, root, address, page);
}

static void
store_pte(uint32_t entry, struct tsr_pte pte)
{
   uint32_t word;

   tsr_pte_pack(&word, &pte);
   tb_store(entry, &word, sizeof(word));
}

/* Returns false if the address is mapped already. */
static bool
map(uint32_t address, struct tsr_pte leaf, unsigned *tables)
{
   const uint32_t root_entry = ROOT + (address >> 22) * TSR_PTE_BYTES;
   struct tsr_pte pte;

   tsr_pte_unpack(&tb_model_memory[root_entry], &pte);
   if (!pte.valid) {
      pte = (struct tsr_pte){.valid = true, .page = ++*tables};
      store_pte(root_entry, pte);
   }

   const uint32_t entry = pte.page * TSR_PAGE_SIZE + (address >> 12 & 0x3ff) * TSR_PTE_BYTES;

   if (tb_model_memory[entry])
      return false;
   store_pte(entry, leaf);
   return true;
}

/* The pages crowd a few TLB sets from many tags, so that entries are evicted. */
void
bus_new_space(void)
{
   static const uint8_t zeros[64 * TSR_PAGE_SIZE];
   unsigned tables = 0;

   root = ROOT;
   tb_store(ROOT, zeros, sizeof(zeros));
   tb_scramble(DATA_BASE, PAGES * TSR_PAGE_SIZE);
   mem = (struct tsr_mem){.translate = translate};

   for (unsigned i = 0, shift = tb_below(PAGES); i < PAGES; i++) {
      const struct tsr_pte leaf = {
         .valid = true,
         .write = i % OWNERS != 0,
         .execute = i % OWNERS == 0,
         .page = DATA_BASE / TSR_PAGE_SIZE + (i * 7 + shift) % PAGES,
      };

      do {
         pages[i] =
            tb_below(4) * 0x55400000u + tb_below(4) * 0x110000 + tb_below(40) * TSR_PAGE_SIZE;
      } while (!map(pages[i], leaf, &tables));
   }

   const struct tsr_pte lost = {true, true, true, TB_MEMORY_SIZE / TSR_PAGE_SIZE};

   map(LOST_DATA, lost, &tables);
   store_pte(ROOT + (LOST_LEAVES >> 22) * TSR_PTE_BYTES, lost);
}

unsigned
bus_root(void)
{
   return root;
}

/* A page that the client may use; `spread` is how many there are to pick from. */
unsigned
bus_good_page(unsigned client, unsigned spread)
{
   unsigned owner = client < TSR_CLIENT_STORE ? 0 : 1 + client - TSR_CLIENT_STORE;

   return pages[tb_below(spread) * OWNERS + owner];
}

/* A page that has this flaw. A lost root stays lost until the next space. */
unsigned
bus_bad_page(unsigned flaw)
{
   switch (flaw) {
   case FLAW_READ_ONLY:
      return pages[0];
   case FLAW_NO_EXECUTE:
      return pages[1];
   case FLAW_LOST_DATA:
      return LOST_DATA;
   case FLAW_LOST_LEAVES:
      return LOST_LEAVES;
   case FLAW_LOST_ROOT:
      root = TB_MEMORY_SIZE;
      return LOST_DATA; /* which no TLB holds yet */
   default:
      return tb_below(2) ? 0x3ff000 : 0x80000000;
   }
}

unsigned
bus_model_fault(void)
{
   return mem.fault;
}

uint64_t
bus_model_read(unsigned client, unsigned address)
{
   uint64_t data;

   tsr_mem_read(&mem, client, address, &data, sizeof(data));
   return data;
}

void
bus_model_write(unsigned client, unsigned address, uint64_t data, unsigned strobes)
{
   uint8_t *bytes = tsr_mem_map(&mem, client, address);

   for (unsigned i = 0; bytes && i < 8; i++) {
      if (strobes >> i & 1)
         bytes[i] = data >> 8 * i;
   }
}

bool
bus_same(void)
{
   return tb_same(ROOT, DATA_BASE + PAGES * TSR_PAGE_SIZE);
}
