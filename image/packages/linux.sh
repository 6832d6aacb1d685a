# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The boards' kernel, ready for out-of-tree modules.

upstream=(binary linux-source-6.12 'linux-source-6.12_*.deb')
inputs=("$top/boards/linux/config" "$top/tools/vm/linux/Kconfig")
patches=("$top"/boards/linux/*.patch)

extract() {
	dpkg-deb --fsys-tarfile "$tarball" | tar -xO ./usr/src/linux-source-6.12.tar.xz |
		tar -C "$src" --strip-components=1 --no-same-owner -xJ
	echo 'source "drivers/gpu/drm/Kconfig.tessera"' >>"$src/drivers/video/Kconfig"
}

build() {
	local kmake=(make -C "$src" O="$PWD" ARCH=riscv LLVM=1 HOSTCC=gcc)
	overlay "$top/tools/vm/linux/Kconfig" "$src/drivers/gpu/drm/Kconfig.tessera"
	"${kmake[@]}" KCONFIG_ALLCONFIG="$top/boards/linux/config" allnoconfig
	kconfig_holds "$top/boards/linux/config"
	"${kmake[@]}" Image modules
	"${kmake[@]}" INSTALL_HDR_PATH="$sysroot/usr" headers_install
}
