# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The library with none of its vendors' parts, and modetest.

upstream=(source libdrm libdrm_2.4.124.orig.tar.xz ac36293f61ca4aafaf4b16a2a7afff312aa4f5c37c9fbd797de9e3c0863ca379)

build() {
	with_meson -Dauto_features=disabled -Dtests=true -Dinstall-test-programs=true
}
