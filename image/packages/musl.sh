# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The C library, and the compiler's support routines, which need its headers and
# which it links.

upstream=(source musl musl_1.2.5.orig.tar.gz a9a118bbe84d8764da0ea0d28b3ab3fae8477fc7e4085d90102b8596fc7c75e4)

builtins() {
	local src=$cache/cross-src/llvm
	mkdir -p builtins
	pushd builtins || exit
	with_cmake compiler-rt/lib/builtins -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
		-DCMAKE_C_COMPILER_TARGET="$triple" -DCOMPILER_RT_DEFAULT_TARGET_ONLY=ON \
		-DCOMPILER_RT_BUILD_CRT=ON -DCOMPILER_RT_EXCLUDE_ATOMIC_BUILTIN=OFF \
		-DCOMPILER_RT_INSTALL_PATH=/usr/lib/clang
	popd || exit
}

build() {
	mkdir -p "$sysroot/usr/lib/clang"
	ln -sfn /usr/lib/llvm-19/lib/clang/19/include "$sysroot/usr/lib/clang/include"
	"$src/configure" --target="$triple" --prefix=/usr --syslibdir=/usr/lib --disable-wrapper \
		CC="$triple-cc" AR=llvm-ar RANLIB=llvm-ranlib \
		LIBCC="$sysroot/usr/lib/clang/lib/linux/libclang_rt.builtins-riscv32.a" --disable-static
	make DESTDIR="$sysroot" install-headers
	builtins
	make DESTDIR="$sysroot" install
}
