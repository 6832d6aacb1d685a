/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * LiteSDCard, as Linux's litex_mmc uses it. A command and its DMA finish inside the
 * write that starts them, and the card is never removed.
 */

#include "qemu/osdep.h"

#include "exec/address-spaces.h"
#include "hw/irq.h"
#include "hw/sd/sd.h"
#include "hw/sysbus.h"
#include "qemu/bswap.h"

#include "litex.h"

/* The registers, as words of each region. */
enum {
   REGION_PHY,
   REGION_CORE,
   REGION_READER,
   REGION_WRITER,
   REGION_IRQ,
   REGION_COUNT
};
enum {
   CORE_ARGUMENT,
   CORE_COMMAND,
   CORE_SEND,
   CORE_RESPONSE, /* four words, the most significant first */
   CORE_COMMAND_EVENT = CORE_RESPONSE + 4,
   CORE_DATA_EVENT,
   CORE_BLOCK_LENGTH,
   CORE_BLOCK_COUNT,
};
enum {
   DMA_BASE_HIGH,
   DMA_BASE,
   DMA_LENGTH,
   DMA_ENABLE,
   DMA_DONE
};
enum {
   IRQ_STATUS,
   IRQ_PENDING,
   IRQ_ENABLE
};
#define REGION_WORDS 64

/* The fields of CORE_COMMAND. */
#define COMMAND_RESPONSE(word) extract32(word, 0, 2)
#define COMMAND_TRANSFER(word) extract32(word, 5, 2)
#define COMMAND_INDEX(word)    extract32(word, 8, 6)
enum {
   TRANSFER_NONE,
   TRANSFER_READ,
   TRANSFER_WRITE
};

#define EVENT_DONE       BIT(0)
#define EVENT_TIMEOUT    BIT(2)
#define IRQ_COMMAND_DONE BIT(3)

OBJECT_DECLARE_SIMPLE_TYPE(LitexSdcard, LITEX_SDCARD)

typedef struct Region {
   LitexSdcard *owner;
   MemoryRegion memory;
   uint32_t words[REGION_WORDS];
} Region;

struct LitexSdcard {
   SysBusDevice parent;
   Region regions[REGION_COUNT];
   qemu_irq irq;
   SDBus bus;
};

/* Returns false if the DMA engine is not set up for that many bytes. */
static bool
transfer(LitexSdcard *s, bool to_card, uint64_t size)
{
   uint32_t *dma = s->regions[to_card ? REGION_WRITER : REGION_READER].words;

   if (!dma[DMA_ENABLE] || dma[DMA_LENGTH] < size)
      return false;

   g_autofree uint8_t *bytes = g_malloc(size);

   if (!to_card)
      sdbus_read_data(&s->bus, bytes, size);
   address_space_rw(&address_space_memory, dma[DMA_BASE], MEMTXATTRS_UNSPECIFIED, bytes, size,
                    !to_card);
   if (to_card)
      sdbus_write_data(&s->bus, bytes, size);
   dma[DMA_DONE] = 1;
   return true;
}

static void
send_command(LitexSdcard *s)
{
   uint32_t *core = s->regions[REGION_CORE].words;
   uint32_t command = core[CORE_COMMAND];
   SDRequest request = {.cmd = COMMAND_INDEX(command), .arg = core[CORE_ARGUMENT]};
   uint8_t response[16];
   int length = sdbus_do_command(&s->bus, &request, response);
   bool ok = length > 0 || !COMMAND_RESPONSE(command);

   /* The response is shifted in from the least significant end. */
   for (int i = 0; i < length; i += 4) {
      memmove(&core[CORE_RESPONSE], &core[CORE_RESPONSE + 1], 3 * sizeof(*core));
      core[CORE_RESPONSE + 3] = ldl_be_p(response + i);
   }
   core[CORE_COMMAND_EVENT] = EVENT_DONE | (ok ? 0 : EVENT_TIMEOUT);

   if (ok && COMMAND_TRANSFER(command) != TRANSFER_NONE) {
      ok = transfer(s, COMMAND_TRANSFER(command) == TRANSFER_WRITE,
                    (uint64_t)core[CORE_BLOCK_LENGTH] * core[CORE_BLOCK_COUNT]);
   }
   core[CORE_DATA_EVENT] = EVENT_DONE | (ok ? 0 : EVENT_TIMEOUT);
}

static uint64_t
region_read(void *data, hwaddr offset, unsigned size)
{
   return ((Region *)data)->words[offset / 4];
}

static void
region_write(void *data, hwaddr offset, uint64_t value, unsigned size)
{
   Region *region = data;
   LitexSdcard *s = region->owner;
   unsigned index = region - s->regions, word = offset / 4;
   uint32_t *irq = s->regions[REGION_IRQ].words;

   region->words[word] = value;
   if (index == REGION_CORE && word == CORE_SEND)
      send_command(s);
   else if ((index == REGION_READER || index == REGION_WRITER) && word == DMA_ENABLE)
      region->words[DMA_DONE] = 0;

   /* This event is a level, which holds whenever no command is under way. */
   irq[IRQ_STATUS] = irq[IRQ_PENDING] = IRQ_COMMAND_DONE;
   qemu_set_irq(s->irq, !!(irq[IRQ_PENDING] & irq[IRQ_ENABLE]));
}

static const MemoryRegionOps region_ops = LITEX_CSR_OPS(region_read, region_write);

static void
sdcard_init(Object *object)
{
   LitexSdcard *s = LITEX_SDCARD(object);

   for (Region *region = s->regions; region < s->regions + REGION_COUNT; region++) {
      region->owner = s;
      memory_region_init_io(&region->memory, object, &region_ops, region, TYPE_LITEX_SDCARD,
                            sizeof(region->words));
      sysbus_init_mmio(&s->parent, &region->memory);
   }
   sysbus_init_irq(&s->parent, &s->irq);
   qbus_init(&s->bus, sizeof(s->bus), TYPE_SD_BUS, DEVICE(s), "sd-bus");
}

static void
sdcard_reset(Object *object, ResetType type)
{
   LitexSdcard *s = LITEX_SDCARD(object);

   for (Region *region = s->regions; region < s->regions + REGION_COUNT; region++)
      memset(region->words, 0, sizeof(region->words));
   qemu_irq_lower(s->irq);
}

static void
sdcard_class_init(ObjectClass *object_class, void *data)
{
   RESETTABLE_CLASS(object_class)->phases.hold = sdcard_reset;
}

static const TypeInfo sdcard_types[] = {
   {
      .name = TYPE_LITEX_SDCARD,
      .parent = TYPE_SYS_BUS_DEVICE,
      .instance_size = sizeof(LitexSdcard),
      .instance_init = sdcard_init,
      .class_init = sdcard_class_init,
   },
};

DEFINE_TYPES(sdcard_types)
