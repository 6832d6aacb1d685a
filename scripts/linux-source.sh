# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
#
# The Linux that the virtual PC runs, and that the patch series is made against.

linux_version=6.12
linux_upstream=(binary "linux-source-$linux_version" "linux-source-${linux_version}_*.deb")

# extract_linux DEB TREE [FILE...]: all of it, or only those files.
extract_linux() {
	local name=linux-source-$linux_version files=("${@:3}")
	dpkg-deb --fsys-tarfile "$1" | tar -xO "./usr/src/$name.tar.xz" |
		tar -C "$2" --strip-components=1 --no-same-owner -xJ "${files[@]/#/$name/}"
}
