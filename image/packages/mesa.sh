# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# Mesa with our driver alone, for GBM and surfaceless EGL.

# shellcheck source=scripts/mesa-source.sh
. "$top/scripts/mesa-source.sh"
patches+=("$top"/image/patches/mesa/*.patch)
inputs=("$top"/mesa/{compiler,gallium} "$top"/build/gen/*.h "$top/kernel/include/uapi")

# with_driver NAME OPTION...
with_driver() {
	# RV32 has only the system calls that take a 64-bit time.
	with_meson -Db_ndebug=true -Dc_args=-DSYS_futex=SYS_futex_time64 -Dauto_features=disabled \
		-Dgallium-drivers="$1" -Dvulkan-drivers= -Dplatforms= -Dvideo-codecs= -Dglx=disabled \
		-Degl=enabled -Dgbm=enabled -Dopengl=true -Dgles2=enabled -Dshared-glapi=enabled \
		-Dshader-cache=enabled -Dzlib=enabled "${@:2}"
}

build() {
	lay_over "$src"
	with_driver tessera
}
