# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# LLVM's run-time libraries: only their source, which two other recipes build.

upstream=(source llvm-toolchain-19 llvm-toolchain-19_19.1.7.orig.tar.xz
	ae498f3bc58ae2d9f64ef5f0c035c4240152bf015a5b7738b15c22e93bdc97ce)
members=(--no-wildcards-match-slash --exclude='*/*/test'
	'*/cmake' '*/llvm/cmake' '*/runtimes' '*/compiler-rt' '*/libunwind' '*/libcxxabi' '*/libcxx')

build() {
	:
}
