# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The devices that a board shares with other machines.
CONFIG_RISCV_ACLINT=y
CONFIG_SD=y
CONFIG_SIFIVE_PLIC=y
CONFIG_UNIMP=y
