# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The machine-mode firmware. It takes the SoC from the device tree, and jumps to
# Linux 4 MiB above itself.

upstream=(source opensbi opensbi_1.6.orig.tar.gz d11702103f177a2914e94eec57ce5ed820296d874f6b6525c4482e55d71a3667)
inputs=("$top/firmware/opensbi.config")

build() {
	overlay "${inputs[0]}" "$src/platform/generic/configs/tessera_defconfig"
	make -C "$src" O="$PWD" LLVM=1 PLATFORM=generic PLATFORM_DEFCONFIG=tessera_defconfig \
		PLATFORM_RISCV_XLEN=32 PLATFORM_RISCV_ISA=rv32ima_zicsr_zifencei PLATFORM_RISCV_ABI=ilp32 \
		FW_DYNAMIC=n FW_PAYLOAD=n
}
