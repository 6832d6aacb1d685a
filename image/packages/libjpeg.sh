# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# For glmark2's textures.

upstream=(source libjpeg-turbo libjpeg-turbo_2.1.5.orig.tar.gz
	254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c)

build() {
	with_cmake . -DENABLE_STATIC=OFF -DWITH_{TURBOJPEG,SIMD,ARITH_ENC,ARITH_DEC}=OFF
}
