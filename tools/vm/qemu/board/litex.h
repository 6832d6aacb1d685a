/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The devices of the boards' SoC that QEMU lacks. Each has one interrupt. */
#pragma once

/* Its property chardev is the other end of the cable. */
#define TYPE_LITEX_UART "litex-uart"

/* Its regions are those of Linux's binding: phy, core, reader, writer and irq. */
#define TYPE_LITEX_SDCARD "litex-sdcard"

#define TYPE_TESSERA_SYSBUS "tessera"

/* The MemoryRegionOps of LiteX registers. They are words, of which OpenSBI uses the low byte. */
#define LITEX_CSR_OPS(read_function, write_function)                                               \
   {                                                                                               \
      .read = (read_function),                                                                     \
      .write = (write_function),                                                                   \
      .endianness = DEVICE_LITTLE_ENDIAN,                                                          \
      .valid = {.min_access_size = 1, .max_access_size = 4},                                       \
   }
