# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
#
# The Linux series. Only the last patch adds the driver to the build, so each one builds.

# shellcheck source=scripts/linux-source.sh
. "$top/scripts/linux-source.sh"

drm=drivers/gpu/drm
driver=$drm/tessera
prefixes=Documentation/devicetree/bindings/vendor-prefixes.yaml

deb=$("$top/scripts/fetch" "${linux_upstream[@]}")
extract_linux "$deb" . "$prefixes" "$drm"/{Kconfig,Makefile}
begin

overlay "$top"/kernel/{Documentation,include} .
overlay "$top"/kernel/*.[ch] "$top/build/gen/tsr_regs.h" "$driver/"

sed -i '/^    description: Tesla, Inc\.$/a\  "^tessera,.*":\n    description: The Tessera open GPU project' "$prefixes"
commit "$prefixes" <<-EOF
	dt-bindings: vendor-prefixes: Add Tessera

	Tessera is a project that makes an open GPU for FPGAs.
EOF

commit Documentation <<-EOF
	dt-bindings: gpu: Add the Tessera GPU

	The GPU and its display engine are one device. Its registers give its
	version and its pixel clocks, so the node need not.
EOF

commit include <<-EOF
	drm/tessera: Add the user-space interface

	There are ioctls to read parameters, to make, query and wait for buffers,
	and to submit a job. PRIME, dumb buffers and sync objects are the
	standard ones. The user is Mesa's tessera driver.
EOF

commit "$driver"/tsr_{regs,device}.h <<-EOF
	drm/tessera: Add the registers and the device structure

	tsr_regs.h is generated in Tessera's own tree, from the same description
	as the gateware, so it is not to be edited here.
EOF

commit "$driver"/tsr_{dma,vm,gem,prime}.* <<-EOF
	drm/tessera: Add buffers and address spaces

	Buffers are pinned shmem pages. Each open file has a page table of its
	own, which keeps clients apart without parsing their commands. DMA need
	not be coherent, and the CPU need not be able to map a page uncached.
EOF

commit "$driver"/tsr_{fence,ring,sched,submit,wipe}.* <<-EOF
	drm/tessera: Add job submission and recovery

	drm_sched feeds a ring that only the kernel can write. A job that faults
	or hangs fails alone: the GPU is reset, and the jobs behind it go back
	into the ring. The shader core's RAMs outlive a job, so the kernel
	overwrites them between the jobs of two files.
EOF

commit "$driver"/tsr_{crtc,cursor,fbdev,kms,output,plane}.* <<-EOF
	drm/tessera: Add atomic mode setting

	There is one CRTC, with a primary plane, a cursor, vblank and CRCs. It
	has an address space of its own, and goes on through a reset of the GPU.
EOF

commit "$driver"/tsr_{debugfs,dump,report,trace}.* <<-EOF
	drm/tessera: Add core dumps, debugfs files and tracepoints

	The dump of a failed job has its commands and buffers, in the format
	that Tessera's tools list and replay.
EOF

cp "$top/packaging/series/Kconfig" "$driver"
# shellcheck disable=SC2016 # These are make's variables.
{
	sed -e '/^# Out of tree/,/^$/d' -e 's/^obj-m/obj-$(CONFIG_DRM_TESSERA)/' "$top/kernel/Kbuild" >"$driver/Makefile"
	echo 'obj-$(CONFIG_DRM_TESSERA) += tessera/' >>"$drm/Makefile"
}
sed -i "\\|^source \"$drm/imagination/Kconfig\"|a\\\\nsource \"$driver/Kconfig\"" "$drm/Kconfig"
commit "$drm" <<-EOF
	drm/tessera: Add the driver for the Tessera GPU

	Tessera is an open, tile-based OpenGL ES 2.0 GPU for FPGAs. This joins
	the earlier parts into one DRM device with a render node, binds it to a
	device-tree node or a PCI function, and adds it to the build.
EOF
