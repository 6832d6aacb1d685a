#!/bin/bash
# SPDX-License-Identifier: MIT
#
# Usage: tests/glmark2/own-clock NAME SCENE [NAME SCENE...]
#
# On the RTL, glmark2's own frame time must be within a tenth of the one that
# `make bench` gave. Two frames of each scene come first, to compile its shaders.

# shellcheck source=tests/tap.sh
. tests/tap.sh

mhz=$(awk '$1 == "mhz" { print $2 }' build/bench/summary.tsv)

# agrees MILLISECONDS CYCLES
agrees() {
	awk -v ratio="$1" -v cycles="$2" -v mhz="$mhz" \
		'BEGIN { ratio *= 1000 * mhz / cycles; exit !(ratio >= 0.9 && ratio <= 1.1) }'
}

while (($#)); do
	name=$1 scene=$2
	shift 2
	cycles=$(awk -v name="$name" '$1 == name { print $2 }' build/bench/limits.tsv)
	milliseconds=$(tools/tessera-vm --no-build --gpu rtl -- glmark2-es2-drm \
		--benchmark "$scene:nframes=2" --benchmark "$scene:duration=1000:nframes=30" |
		sed -n 's/.*nframes=30.*FrameTime: \(.*\) ms/\1/p')
	echo "# $name: $milliseconds ms, for $cycles cycles at $mhz MHz"
	check "$name" agrees "$milliseconds" "$cycles"
done
