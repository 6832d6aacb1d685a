# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# tessera-vm's virtual PC, which has the GPU as a PCI card. The guest's root is the
# tool root, so every path is the same as here.

qemu=$top/build/qemu/qemu-system-x86_64
kernel=$top/build/third-party/linux/build/vmlinux
[[ -z $flavour ]] || kernel=$top/build/third-party/linux/build-debug/arch/x86/boot/bzImage
module=$top/build/kernel$flavour/tessera.ko
goal=("vm-$gpu" "module$flavour")
needed=("$qemu" "$kernel" "$module")

# The job inherits our environment, less what refers to the host's desktop.
write_job() {
	local name
	# shellcheck source=scripts/mesa-env.sh
	. "$top/scripts/mesa-env.sh"
	unset DISPLAY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS MAKEFLAGS
	export PATH=$top/tools/vm/bin:$PATH
	export XDG_RUNTIME_DIR=/run MESA_SHADER_CACHE_DIR=${MESA_SHADER_CACHE_DIR:-/run}

	[[ ! /dev/fd/3 -ef /dev/stderr ]] || echo 'exec 2>&1'
	echo "insmod ${module@Q} && cd ${PWD@Q} || exit $failure"
	for name in $(compgen -e); do
		echo "export $name=${!name@Q}"
	done
	echo "exec /usr/bin/env -- ${*@Q}"
}

boot() {
	local cmdline machine root_options=''
	touch "$job/stdout" "$job/stderr"
	(write_job "$@") 3>&1 >"$job/command"
	cp "$top/tools/vm/guest-init" "$job/init"

	cmdline="console=ttyS0 quiet panic=-1 no_timer_check tsc=reliable"
	cmdline+=" root=root rw rootfstype=9p rootflags=trans=virtio,cache=loose,msize=512000"
	cmdline+=" drm_kms_helper.fbdev_emulation=0 rcupdate.rcu_cpu_stall_suppress=1"
	cmdline+=" pty.legacy_count=0 ipv6.disable=1"
	if [[ $gpu == rtl || -n $mips ]]; then
		# An instruction takes 2^shift of QEMU's nanoseconds, and idle time is skipped. For
		# a faster CPU than that allows, the guest and the GPU count several of them as one.
		local -A shifts=([125]=3 [250]=2 [500]=1)
		local dilation=$((${mips:=1000} > 1000 ? mips / 1000 : 1))
		machine=(-icount "shift=${shifts[$mips]:-0},sleep=off" -rtc clock=vm)
		((dilation == 1)) || properties+=("dilation=$dilation")
		# Calibrating the APIC timer would take seconds; the PIT needs no calibration.
		cmdline+=" tsc_early_khz=${dilation}000000 noapictimer"
	else
		machine=(-smp '2,sockets=2')
	fi
	! $installed || add_initrd

	# The checking kernel can sleep. It then resets a virtio device, and would lose its
	# root, unless that is a PCI Express device which keeps its state.
	if [[ -n $flavour ]]; then
		machine+=(-device 'pcie-root-port,id=express,chassis=1')
		root_options=,bus=express,x-pcie-pm-no-soft-reset=on
	fi

	# With a thread for each processor, QEMU 10.0 sometimes aborts in iotlb_to_section.
	"$qemu" -machine pc,hpet=off,i8042=off,smm=off -accel tcg,thread=single -cpu Nehalem,+rdrand \
		-m 1G "${machine[@]}" \
		-nodefaults -display none -no-reboot -L /usr/share/seabios -L /usr/share/qemu \
		-kernel "$kernel" -append "$cmdline $append init=/bin/busybox -- sh $job/init $job" \
		-chardev "file,id=dmesg,path=${dmesg//,/,,}" -serial chardev:dmesg \
		-fsdev local,id=root,path=/,security_model=none,multidevs=remap \
		-device "virtio-9p-pci,fsdev=root,mount_tag=root$root_options" \
		-device virtio-serial-pci,max_ports=3,ioeventfd=off \
		-chardev "file,id=stdout,path=$job/stdout" -device virtserialport,chardev=stdout,nr=1 \
		-chardev "file,id=stderr,path=$job/stderr" -device virtserialport,chardev=stderr,nr=2 \
		-device "tessera$(printf ',%s' "${properties[@]}")" </dev/null &
	qemu_pid=$!

	# Going through files means that a slow reader never stalls the guest.
	tail -c +1 -f -s 0.1 --pid=$qemu_pid "$job/stdout" &
	tail -c +1 -f -s 0.1 --pid=$qemu_pid "$job/stderr" >&2 &
	wait $qemu_pid || true
	qemu_pid=''
	wait
}
