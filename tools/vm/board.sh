# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# tessera-vm's board, which boots a copy of the board's SD card. The command takes
# the place of /etc/autorun there, and all that it has to say comes back through
# the serial port, as from a real board.

[[ $board =~ ^[a-z0-9_-]+$ && -e $top/boards/$board/board.py ]] ||
	die "there is no board '$board'; the boards are:" \
		"$(cd "$top/boards" && dirname -- */board.py | paste -sd' ')"
[[ -z $append ]] || die "a board takes its command line from its own device tree, so it has no --append"

qemu=$top/build/qemu/qemu-system-riscv32
goal=("vm-board-$gpu")
if [[ -z $card ]]; then
	card=$top/build/$board/sdcard.img
	goal+=(image "BOARD=$board")
	[[ ! -s ${card%/*}/extra.txt ]] || goal+=("EXTRA=$(<"${card%/*}/extra.txt")")
else
	[[ -f $card ]] || die "--card must name an image file, and '$card' is not one"
fi
needed=("$qemu" "$card")

# Nobody writes to the command's input: kmscube quits as soon as that is readable.
write_job() {
	local word words=''
	for word; do
		words+=" '${word//\'/\'\\\'\'}'"
	done
	cat <<-EOF
		#!/bin/sh
		. /etc/profile
		echo -1 >/proc/sys/kernel/panic
		dmesg -n 1
		stty -opost
		mkfifo /tmp/.stdin
		echo $mark output
		env -- $words <>/tmp/.stdin
		echo $mark status \$? \$(cat /proc/sys/kernel/tainted)
		dmesg
		echo $mark end
		sleep 1
		reboot -f
	EOF
}

# Parts the serial port's stream into the command's output, its status and the log.
relay() {
	local line part=boot LC_ALL=C
	while IFS= read -r line; do
		case $part:$line in
		*:*"$mark output") part=output ;;
		output:*"$mark status "*)
			printf %s "${line%"$mark"*}"
			echo "${line##*status }" >"$job/status"
			part=log
			: >"$dmesg"
			;;
		log:"$mark end") return ;;
		output:*) printf '%s\n' "$line" ;;
		boot:*'Kernel panic'*) printf '%s\n' "$line" >>"$dmesg" && return ;;
		*) printf '%s\n' "$line" >>"$dmesg" ;;
		esac
	done
}

boot() {
	local mark=${job##*/} property sector root
	# An instruction takes 32 ns, half of what it does on the board, and idle time is skipped.
	local machine=(-machine tessera-board -nodefaults -display none
		-drive "if=sd,format=raw,cache=unsafe,file=$job/card")
	for property in "${properties[@]}"; do
		machine+=(-global "driver=tessera,property=${property%%=*},value=${property#*=}")
	done
	cp --sparse=always "$card" "$job/card"

	if (($# == 0)); then
		echo "Ctrl-A X stops the board." >&2
		"$qemu" "${machine[@]}" -icount shift=5 -serial mon:stdio || exit "$failure"
		exit
	fi

	write_job "$@" >"$job/autorun"
	chmod +x "$job/autorun"
	sector=$(sfdisk --dump "$job/card" 2>/dev/null | sed -n '/type=83/{s/.*start= *\([0-9]*\),.*/\1/p;q}') || true
	[[ -n $sector ]] || die "$card has no Linux partition: is it an image from 'make image'?"
	root="$job/card?offset=$((sector * 512))"
	debugfs -w -f - "$root" &>/dev/null <<-EOF || true
		cd /etc
		rm autorun
		write $job/autorun autorun
	EOF
	# debugfs succeeds whatever its commands do.
	debugfs -R 'cat /etc/autorun' "$root" 2>/dev/null | cmp -s - "$job/autorun" ||
		die "the root file system of $card is damaged or full"

	mkfifo "$job/serial"
	"$qemu" "${machine[@]}" -icount shift=5,sleep=off -no-reboot -serial stdio </dev/null >"$job/serial" &
	qemu_pid=$!
	relay <"$job/serial"
	[[ -s $job/status ]] || kill $qemu_pid 2>/dev/null || true
	wait $qemu_pid || true
	qemu_pid=''
}
