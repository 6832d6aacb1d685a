# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The Mesa that our driver goes into, for the PC's build and the boards' alike.

version=25.0.7
sha256=592272df3cf01e85e7db300c449df5061092574d099da275d19e97ef0510f8a6
upstream=(source mesa "mesa_$version.orig.tar.xz" "$sha256")
patches=("$top"/mesa/patches/*.patch)

# lay_over TREE
lay_over() {
	overlay --delete "$top/mesa/compiler/" "$1/src/tessera/compiler/"
	overlay --delete "$top/mesa/gallium/" "$1/src/gallium/drivers/tessera/"
	overlay --delete --include='*.h' --exclude='*' "$top/build/gen/" "$1/src/tessera/gen/"
	overlay "$top/kernel/include/uapi/drm/" "$1/include/drm-uapi/"
}
