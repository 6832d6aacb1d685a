# SPDX-License-Identifier: GPL-2.0-only OR MIT

# As a dependency of the source set, libpng would change the flags of all its files.
system_ss.add(when: 'CONFIG_PCI', if_true: [files('tessera-pci.c'), cc.find_library('png16')])
