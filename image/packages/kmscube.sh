# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The first program to try.

upstream=(source kmscube 'kmscube_0.0.0~git20210103.orig.tar.gz'
	dc48a2bc4744385260bcebb466eadfe432d76e3352d5ad6b891d7837c92f3a68)

build() {
	with_meson -Dgstreamer=disabled
}
