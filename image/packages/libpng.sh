# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# For glmark2's textures.

upstream=(source libpng1.6 libpng1.6_1.6.48.orig.tar.gz b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0)

build() {
	with_cmake . -DPNG_STATIC=OFF -DPNG_TESTS=OFF -DPNG_TOOLS=OFF
}
