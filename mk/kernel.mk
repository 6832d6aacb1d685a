# SPDX-License-Identifier: MIT
#
# Tests of the kernel's interface: one program, run in the VM and under tessera-sim.

build/tests/kernel: LDLIBS += -ldrm -lz
build/tests/kernel: $(call objects,$(wildcard tests/kernel/*.c))
	$(LINK)

TESTS += tests/kernel/vm tests/kernel/sim
tests/kernel/vm: build/tests/kernel qemu module build/lib/libtessera-model.so
tests/kernel/sim: build/tests/kernel build/lib/libtessera-sim.so build/lib/libtessera-model.so
