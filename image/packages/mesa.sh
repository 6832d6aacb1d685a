# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# Mesa with our driver alone, for GBM and surfaceless EGL.

upstream=(source mesa mesa_25.0.7.orig.tar.xz 592272df3cf01e85e7db300c449df5061092574d099da275d19e97ef0510f8a6)
inputs=("$top"/mesa/{compiler,gallium} "$top"/build/gen/*.h "$top/kernel/include/uapi")
patches=("$top"/mesa/patches/*.patch)

build() {
	overlay --delete "$top/mesa/compiler/" "$src/src/tessera/compiler/"
	overlay --delete "$top/mesa/gallium/" "$src/src/gallium/drivers/tessera/"
	overlay --delete --include='*.h' --exclude='*' "$top/build/gen/" "$src/src/tessera/gen/"
	overlay "$top/kernel/include/uapi/drm/" "$src/include/drm-uapi/"

	# RV32 has only the system calls that take a 64-bit time.
	with_meson -Db_ndebug=true -Dc_args=-DSYS_futex=SYS_futex_time64 -Dauto_features=disabled \
		-Dgallium-drivers=tessera -Dvulkan-drivers= -Dplatforms= -Dvideo-codecs= -Dglx=disabled \
		-Degl=enabled -Dgbm=enabled -Dopengl=true -Dgles2=enabled -Dshared-glapi=enabled \
		-Dshader-cache=enabled -Dzlib=enabled
}
