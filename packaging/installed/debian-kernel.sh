# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# Makes an installed tessera-vm boot the newest kernel for which DKMS built the module.
# Debian's 9p is a module too, so the root is mounted from a small initrd.

[[ -z $flavour ]] || die "--debug-kernel needs a checkout of Tessera, which builds that kernel"

module=$(compgen -G '/lib/modules/*/updates/dkms/tessera.ko*' | sort -V | tail -n 1) ||
	die "DKMS has built the module for no kernel: install the headers of a Linux 6.12, and see 'dkms status'"
kernel_release=${module#/lib/modules/}
kernel_release=${kernel_release%%/*}
kernel=/boot/vmlinuz-$kernel_release
[[ -r $kernel ]] || die "cannot read $kernel: is linux-image-$kernel_release installed?"
needed=("$qemu") build=false

add_initrd() {
	local root=$job/initrd.d modules
	modules=$(/sbin/modprobe --config /dev/null --set-version "$kernel_release" --show-depends \
		--all virtio_pci 9pnet_virtio 9p | awk '$1 == "insmod" && !seen[$2]++ { print $2 }') ||
		die "Linux $kernel_release has no 9p over virtio"

	mkdir -p "$root"/{bin,proc,host}
	cp /bin/busybox "$root/bin"
	cp "$top/tools/vm/initrd-init" "$root/init"
	tee "$root/modules" <<<"$modules" | xargs cp --parents -t "$root"
	(cd "$root" && find . | cpio --quiet --create --format=newc) >"$job/initrd"
	machine+=(-initrd "$job/initrd")
}
