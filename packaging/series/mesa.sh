# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
#
# The Mesa series. Only the last patch adds the driver to the build, so each one builds.

# shellcheck source=scripts/mesa-source.sh
. "$top/scripts/mesa-source.sh"

tarball=$("$top/scripts/fetch" "${upstream[@]}")
sed -n "s|^--- a/|mesa-$version/|p" "${patches[@]}" | sort -u |
	tar --strip-components=1 --no-same-owner -xf "$tarball" --files-from=-
begin

# The changes to shared code have their own messages.
for patch in "${patches[@]:1}"; do
	{ printf 'From: %s <%s>\nDate: %s\n' "$author" "$email" "$date" && cat "$patch"; } | git am --quiet
done

lay_over .
compiler=src/tessera/compiler

commit include/drm-uapi <<-EOF
	drm-uapi: add tessera_drm.h

	This is a copy of the kernel's header for the Tessera GPU.
EOF

commit src/tessera/gen <<-EOF
	tessera: add the hardware's description

	Tessera is an open, tile-based GPU for FPGAs, with a 16-lane SIMT core.
	These headers have its instructions, commands, descriptors and registers.
	They are generated in Tessera's own tree, from the same description as
	the gateware's decoders, so they are not to be edited here.
EOF

commit "$compiler"/tsr_{isa,disasm}.* <<-EOF
	tessera: add the instruction set and a disassembler

	Neither needs NIR, so Tessera's assembler and its decoder of captures
	can share them.
EOF

commit "$compiler"/tsr_{nir*,compiler.h,record.h,sample.h,workload.h} <<-EOF
	tessera: add the compiler's NIR passes

	These lower what the hardware lacks: interpolation, colour packing, cube
	maps, division and indexed arrays. The rest optimise ranges and loops.
	Whatever can change a rounding is done once for each shader, before its
	variants are made, so that all variants give the same bits.
EOF

commit "$compiler"/tsr_geometry* <<-EOF
	tessera: build geometry programs in NIR

	The GPU has no fixed function before its binner. So each vertex shader
	is wrapped in code that fetches the vertices, culls, clips and sets up
	the primitive, with a thread for each primitive.
EOF

commit "$compiler" <<-EOF
	tessera: add the compiler's back end

	NIR is selected into a scalar SSA IR that has both one thread's view of
	control flow and the warp's, so liveness is right under divergence. The
	passes fuse and schedule instructions, move arithmetic on uniforms into
	a preamble, and allocate 32, 64 or 128 registers. Fewer registers give
	more warps in flight.
EOF

commit src/gallium/drivers/tessera <<-EOF
	tessera: add the Gallium driver

	It offers OpenGL ES 2.0 and OpenGL 2.1. Draws are gathered into a pass
	for each framebuffer, and each pass is one job for the kernel. DRAM is
	the scarcest resource, so an image is loaded and stored only when it
	must be, and a tile that still holds its clear colour is not stored.
EOF

git apply "${patches[0]}"
commit . <<-EOF
	gallium: add tessera to the build and the loader

	-Dgallium-drivers=tessera builds it, and the loader picks it for the
	kernel driver of the same name.
EOF
