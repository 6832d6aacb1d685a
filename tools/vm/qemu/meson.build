# SPDX-License-Identifier: GPL-2.0-only OR MIT

# As a dependency of the source set, libpng would change the flags of all its files.
system_ss.add(files('tessera-gpu.c'), cc.find_library('png16'))
system_ss.add(when: 'CONFIG_PCI', if_true: files('tessera-pci.c'))
specific_ss.add(when: 'TARGET_RISCV32', if_true: files(
  'board/litex-sdcard.c',
  'board/litex-soc.c',
  'board/litex-uart.c',
  'board/tessera-sysbus.c',
))
