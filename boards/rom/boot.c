// SPDX-License-Identifier: MIT
/* Loads and starts what boards/boot_image.py packed into the card's boot partition. */

#include <stdio.h>
#include <string.h>

#include <liblitesdcard/sdcard.h>

#include "rom.h"

#define SECTOR         512
#define PARTITION_TYPE 0xda
#define MAGIC          0x42525354
#define MAX_PARTS      16

#define READ_MULTIPLE 18
#define READS_DATA    (SDCARD_CTRL_DATA_TRANSFER_READ << 5 | SDCARD_CTRL_RESPONSE_SHORT)

struct part {
   uint32_t sector, size, address, crc;
};

static union {
   struct __attribute__((packed)) {
      uint8_t code[446];
      struct __attribute__((packed)) {
         uint8_t flags, chs_first[3], type, chs_last[3];
         uint32_t first, count;
      } partitions[4];
      uint16_t signature;
   } mbr;
   struct {
      uint32_t magic, entry, dtb, count;
      struct part parts[MAX_PARTS];
   } header;
   uint8_t bytes[SECTOR];
} sector;

static const char unreadable[] = "the card fails a read";

/* LiteX's own sdcard_read() waits for ever if the card fails. The core gives up after 1 s. */
static bool
read_sectors(uint32_t first, uint32_t count, uint8_t *bytes)
{
   sdcard_block2mem_dma_enable_write(0);
   sdcard_block2mem_dma_base_write((uintptr_t)bytes);
   sdcard_block2mem_dma_length_write(SECTOR * count);
   sdcard_block2mem_dma_enable_write(1);
   sdcard_core_block_length_write(SECTOR);
   sdcard_core_block_count_write(count);
   sdcard_core_cmd_argument_write(first);
   sdcard_core_cmd_command_write(READ_MULTIPLE << 8 | READS_DATA);
   sdcard_core_cmd_send_write(1);
   if (sdcard_wait_cmd_done() != SD_OK || sdcard_wait_data_done() != SD_OK)
      return false;

   while (!sdcard_block2mem_dma_done_read())
      ;
   sdcard_stop_transmission();
   flush_cpu_dcache();
   return true;
}

/* Returns 0 if there is none. */
static uint32_t
find_partition(void)
{
   for (unsigned i = 0; i < 4 && sector.mbr.signature == 0xaa55; i++) {
      if (sector.mbr.partitions[i].type == PARTITION_TYPE)
         return sector.mbr.partitions[i].first;
   }
   return 0;
}

/* The generated device tree marks the place. */
static void
store_edid(uint8_t *dtb, uint32_t size, const uint8_t *edid)
{
   static const char mark[] = "no EDID was read";

   for (uint32_t at = 0; at + EDID_BYTES <= size; at += 4) {
      if (!memcmp(dtb + at, mark, sizeof(mark)))
         memcpy(dtb + at, edid, EDID_BYTES);
   }
}

/* Returns what is wrong, or NULL. */
static const char *
load_part(uint32_t partition, const struct part *part)
{
   const uint32_t offset = part->address - MAIN_RAM_BASE;
   uint8_t *bytes = (uint8_t *)(uintptr_t)part->address;

   printf("loading %u bytes at 0x%08x\n", part->size, part->address);
   if (offset % SECTOR || offset >= MAIN_RAM_SIZE || part->size > MAIN_RAM_SIZE - offset)
      return "that is outside the DRAM";

   if (!read_sectors(partition + part->sector, (part->size + SECTOR - 1) / SECTOR, bytes))
      return unreadable;
   return crc32(bytes, part->size) == part->crc ? NULL : "that is damaged: write the card again";
}

static const char *
load(const uint8_t *edid)
{
   if (!sdcard_init())
      return "no SD card answers";
   if (!read_sectors(0, 1, sector.bytes))
      return unreadable;

   const uint32_t partition = find_partition();

   if (!partition)
      return "the card has no boot partition (type da)";

   if (!read_sectors(partition, 1, sector.bytes))
      return unreadable;
   if (sector.header.magic != MAGIC || sector.header.count > MAX_PARTS)
      return "the boot partition holds no boot image, or the card is not SDHC or SDXC";

   for (unsigned i = 0; i < sector.header.count; i++) {
      const struct part *part = &sector.header.parts[i];
      const char *problem = load_part(partition, part);

      if (problem)
         return problem;
      if (edid && part->address == sector.header.dtb)
         store_edid((uint8_t *)(uintptr_t)part->address, part->size, edid);
   }
   return NULL;
}

void
boot_from_card(const uint8_t *edid)
{
   const char *problem = load(edid);

   if (problem) {
      printf("cannot boot: %s\n", problem);
      return;
   }

   printf("starting at 0x%08x\n", sector.header.entry);
   __asm__ volatile("fence.i");
   ((void (*)(uint32_t, uint32_t, uint32_t))(uintptr_t)sector.header.entry)(0, sector.header.dtb,
                                                                            0);
}
