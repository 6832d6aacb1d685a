/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The machine tessera-board: a board's SoC, booted from its SD card.
 *
 * It does the boot ROM's job, since there is no DRAM to train: it loads the parts
 * that the card's boot partition lists. One of them is the device tree, which was
 * generated from the SoC, and the machine takes its memory map and interrupts from
 * that. So a new board needs nothing here.
 */

#include "qemu/osdep.h"

#include <libfdt.h>
#include <zlib.h>

#include "exec/address-spaces.h"
#include "hw/boards.h"
#include "hw/intc/riscv_aclint.h"
#include "hw/intc/sifive_plic.h"
#include "hw/loader.h"
#include "hw/qdev-properties-system.h"
#include "hw/sd/sd.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "system/block-backend.h"
#include "system/blockdev.h"
#include "system/reset.h"
#include "system/runstate.h"
#include "system/system.h"

#include "cpu.h"
#include "litex.h"

#define SECTOR_BYTES 512

#define MBR_PARTITIONS      0x1be
#define MBR_PARTITION_BYTES 16
#define MBR_PARTITION_COUNT 4
#define MBR_TYPE            4
#define MBR_FIRST_SECTOR    8

#define BOOT_PARTITION_TYPE 0xda
#define BOOT_MAGIC          0x42525354

/* The first sector of the boot partition, in little-endian words. */
typedef struct BootHeader {
   uint32_t magic, entry, device_tree, count;
   struct {
      uint32_t sector, size, address, crc;
   } parts[16];
} BootHeader;

typedef struct Board {
   BlockBackend *card;
   BootHeader boot;
   const void *fdt;
   RISCVCPU *cpu;
   DeviceState *plic;
   MemoryRegion dram, controller;
   uint32_t scratch;
} Board;

#define fail(...) (error_report(__VA_ARGS__), exit(EXIT_FAILURE))

static void
read_card(Board *board, uint64_t sector, size_t size, void *bytes)
{
   if (blk_pread(board->card, sector * SECTOR_BYTES, size, bytes, 0) < 0)
      fail("the SD card is too short for its boot partition");
}

static uint64_t
find_boot_partition(Board *board)
{
   uint8_t mbr[SECTOR_BYTES];

   read_card(board, 0, sizeof(mbr), mbr);
   for (unsigned i = 0; i < MBR_PARTITION_COUNT; i++) {
      const uint8_t *partition = &mbr[MBR_PARTITIONS + i * MBR_PARTITION_BYTES];

      if (partition[MBR_TYPE] == BOOT_PARTITION_TYPE)
         return ldl_le_p(partition + MBR_FIRST_SECTOR);
   }
   fail("the SD card has no boot partition");
}

static void
load_boot_partition(Board *board)
{
   uint64_t first = find_boot_partition(board);
   BootHeader *boot = &board->boot;

   read_card(board, first, sizeof(*boot), boot);
   if (boot->magic != BOOT_MAGIC || boot->count > ARRAY_SIZE(boot->parts))
      fail("the boot partition has no header");

   for (unsigned i = 0; i < boot->count; i++) {
      uint32_t size = boot->parts[i].size, address = boot->parts[i].address;

      if (size > blk_getlength(board->card))
         fail("part %u of the boot partition is bigger than the card", i);

      g_autofree void *bytes = g_malloc(size);

      read_card(board, first + boot->parts[i].sector, size, bytes);
      if (crc32(0, bytes, size) != boot->parts[i].crc)
         fail("part %u of the boot partition has the wrong CRC", i);
      rom_add_blob_fixed("boot", bytes, size, address);
      if (address == boot->device_tree && fdt_check_full(bytes, size) == 0)
         board->fdt = g_steal_pointer(&bytes);
   }
   if (!board->fdt)
      fail("the boot partition has no device tree");
}

static int
find_device(Board *board, const char *compatible)
{
   int node = fdt_node_offset_by_compatible(board->fdt, -1, compatible);

   if (node < 0)
      fail("the device tree has no %s", compatible);
   return node;
}

/* Addresses and sizes are one cell each. */
static uint32_t
cell(Board *board, int node, const char *property, unsigned index)
{
   int size;
   const fdt32_t *cells = fdt_getprop(board->fdt, node, property, &size);

   if (!cells || index >= size / sizeof(*cells))
      fail("the device tree lacks cell %u of a property '%s'", index, property);
   return fdt32_ld(&cells[index]);
}

static void
reset_cpu(void *data)
{
   Board *board = data;

   cpu_reset(CPU(board->cpu));
   board->cpu->env.pc = board->boot.entry;
   board->cpu->env.gpr[xA1] = board->boot.device_tree;
}

/* The CPU has no extension that the board's lacks, so a stray instruction traps here too. */
static void
add_cpu(Board *board)
{
   static const char *const extensions[] = {
      "m", "a", "s", "u", "zicsr", "zifencei", "zicntr", "zicbom", "mmu", "sv32",
   };
   Object *cpu = object_new(TYPE_RISCV_CPU_RV32I);

   /* QEMU ties Zicbom to this version. */
   object_property_set_str(cpu, "priv_spec", "v1.12.0", &error_fatal);
   for (unsigned i = 0; i < ARRAY_SIZE(extensions); i++)
      object_property_set_bool(cpu, extensions[i], true, &error_fatal);
   object_property_set_bool(cpu, "debug", false, &error_fatal);
   qdev_realize(DEVICE(cpu), NULL, &error_fatal);

   board->cpu = RISCV_CPU(cpu);
   qemu_register_reset(reset_cpu, board);
}

static void
add_dram(Board *board)
{
   int node =
      fdt_node_offset_by_prop_value(board->fdt, -1, "device_type", "memory", sizeof("memory"));

   memory_region_init_ram(&board->dram, NULL, "dram", cell(board, node, "reg", 1), &error_fatal);
   memory_region_add_subregion(get_system_memory(), cell(board, node, "reg", 0), &board->dram);
}

static void
add_interrupts(Board *board)
{
   int plic = find_device(board, "sifive,plic-1.0.0");
   hwaddr clint = cell(board, find_device(board, "sifive,clint0"), "reg", 0);
   uint32_t hz = cell(board, fdt_path_offset(board->fdt, "/cpus"), "timebase-frequency", 0);
   char contexts[] = "MS";

   /* The offsets are those of the PLIC's specification. */
   board->plic = sifive_plic_create(cell(board, plic, "reg", 0), contexts, 1, 0,
                                    cell(board, plic, "riscv,ndev", 0) + 1, 3, 0, 0x1000, 0x2000,
                                    0x80, 0x200000, 0x1000, cell(board, plic, "reg", 1));

   riscv_aclint_swi_create(clint, 0, 1, false);
   riscv_aclint_mtimer_create(clint + RISCV_ACLINT_SWI_SIZE, RISCV_ACLINT_DEFAULT_MTIMER_SIZE, 0, 1,
                              RISCV_ACLINT_DEFAULT_MTIMECMP, RISCV_ACLINT_DEFAULT_MTIME, hz, true);
}

/* LiteX's SoC controller: a reset register, then a scratch register. */
#define CONTROLLER_RESET   0
#define CONTROLLER_SCRATCH 4
#define CONTROLLER_BYTES   12

static uint64_t
controller_read(void *data, hwaddr offset, unsigned size)
{
   return offset == CONTROLLER_SCRATCH ? ((Board *)data)->scratch : 0;
}

static void
controller_write(void *data, hwaddr offset, uint64_t value, unsigned size)
{
   if (offset == CONTROLLER_SCRATCH)
      ((Board *)data)->scratch = value;
   else if (offset == CONTROLLER_RESET && value)
      qemu_system_reset_request(SHUTDOWN_CAUSE_GUEST_RESET);
}

static void
add_controller(Board *board)
{
   static const MemoryRegionOps ops = LITEX_CSR_OPS(controller_read, controller_write);
   int node = find_device(board, "litex,soc-controller");

   board->scratch = 0x12345678;
   memory_region_init_io(&board->controller, NULL, &ops, board, "controller", CONTROLLER_BYTES);
   memory_region_add_subregion(get_system_memory(), cell(board, node, "reg", 0),
                               &board->controller);
}

static void
add_device(Board *board, DeviceState *device, const char *compatible)
{
   SysBusDevice *sysbus = SYS_BUS_DEVICE(device);
   int node = find_device(board, compatible);

   sysbus_realize_and_unref(sysbus, &error_fatal);
   for (int i = 0; i < sysbus->num_mmio; i++)
      sysbus_mmio_map(sysbus, i, cell(board, node, "reg", 2 * i));
   sysbus_connect_irq(sysbus, 0, qdev_get_gpio_in(board->plic, cell(board, node, "interrupts", 0)));
}

static void
board_init(MachineState *machine)
{
   DriveInfo *drive = drive_get(IF_SD, 0, 0);
   static Board board;

   if (!drive)
      fail("the board needs an SD card: -drive if=sd,format=raw,file=IMAGE");
   board.card = blk_by_legacy_dinfo(drive);
   load_boot_partition(&board);

   add_cpu(&board);
   add_dram(&board);
   add_interrupts(&board);
   add_controller(&board);
   add_device(&board, qdev_new(TYPE_TESSERA_SYSBUS), "tessera,gpu");

   DeviceState *uart = qdev_new(TYPE_LITEX_UART);
   qdev_prop_set_chr(uart, "chardev", serial_hd(0));
   add_device(&board, uart, "litex,liteuart");

   DeviceState *slot = qdev_new(TYPE_LITEX_SDCARD), *card = qdev_new(TYPE_SD_CARD);
   add_device(&board, slot, "litex,mmc");
   qdev_prop_set_drive_err(card, "drive", board.card, &error_fatal);
   qdev_realize_and_unref(card, qdev_get_child_bus(slot, "sd-bus"), &error_fatal);
}

static void
board_class_init(MachineClass *machine)
{
   machine->desc = "A board with Tessera's SoC";
   machine->init = board_init;
   machine->default_cpu_type = TYPE_RISCV_CPU_RV32I;
}

DEFINE_MACHINE("tessera-board", board_class_init)
