# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# For libpng, Mesa's shader cache and our tests.

upstream=(source zlib 'zlib_1.3.dfsg+really1.3.1.orig.tar.gz'
	60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb)

build() {
	# Without that option lld refuses configure's trial, and only a static library is made.
	CC=$triple-cc AR=llvm-ar CFLAGS='-O2 -Wl,--undefined-version' "$src/configure" --prefix=/usr
	make DESTDIR="$sysroot" install
}
