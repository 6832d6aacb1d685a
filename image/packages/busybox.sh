# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# init, the shell and its commands.

upstream=(source busybox busybox_1.37.0.orig.tar.bz2 3311dff32e746499f4df0d5df04d7eb396382d7e108bb9250e7b519b837043a4)
inputs=("$top/image/busybox.config")

build() {
	# Clang would hoist the loads of BusyBox's "constant" pointers above their stores.
	local bmake=(make -C "$src" O="$PWD" CC="$triple-cc" LD="$triple-cc -nostdlib" AR=llvm-ar STRIP=llvm-strip
		EXTRA_CFLAGS=-DBB_GLOBAL_CONST=)

	# This Kconfig has no KCONFIG_ALLCONFIG that works, and takes an option's first value.
	"${bmake[@]}" allnoconfig
	cat "${inputs[0]}" .config >.config.new
	mv .config.new .config
	"${bmake[@]}" oldconfig < <(yes '')
	kconfig_holds "${inputs[0]}"
	"${bmake[@]}" busybox busybox.links
}
