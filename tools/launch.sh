# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# For the scripts here that stand for a program of the same name in build/bin.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib.sh"

# launch 'GPU...' ARGUMENT...: builds the program and those GPUs' libraries, and runs it in the tool root.
launch() {
	local program gpu needs
	program=build/bin/$(basename "$(readlink -f "$0")")
	needs=("$program")
	for gpu in $1; do
		needs+=("build/lib/libtessera-$gpu.so")
	done
	shift

	MAKEFLAGS='' "$top/scripts/enter" make -s -C "$top" -j"$(nproc)" "${needs[@]}" >&2 </dev/null || exit 2
	exec "$top/scripts/enter" "$top/$program" "$@"
}

# gpus_for ARGUMENT...: those that a command line with --gpu will load. The RTL takes minutes to build.
gpus_for() {
	local words=" $* "
	if [[ $# == 0 || $words =~ \ (-h|--help|--version)\  ]]; then
		return
	elif [[ $words =~ \ --gpu[\ =]model\  && $words != *' --compare '* ]]; then
		echo model
	elif [[ $words =~ \ --wave[\ =] ]]; then
		echo model rtl-wave
	else
		echo model rtl
	fi
}
