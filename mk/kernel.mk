# SPDX-License-Identifier: MIT
#
# Tests of the kernel's interface: our own program, run in the VM and under tessera-sim, and IGT.

build/tests/kernel: LDLIBS += -ldrm -lz
build/tests/kernel: $(call objects,$(wildcard tests/kernel/*.c))
	$(LINK)

TESTS += tests/kernel/vm tests/kernel/isolation tests/kernel/sim
tests/kernel/vm: build/tests/kernel qemu module build/lib/libtessera-model.so build/bin/tessera-decode
tests/kernel/isolation: build/tests/kernel qemu module build/lib/libtessera-rtl.so
tests/kernel/sim: build/tests/kernel build/lib/libtessera-sim.so build/lib/libtessera-model.so

GPU ?= rtl

.PHONY: igt fuzz

igt: qemu module build/lib/libtessera-model.so build/lib/libtessera-rtl.so ## Run IGT in the virtual PC; SUBTESTS=REGEX picks from the whole list
	$(Q)scripts/install-igt
	$(Q)tests/igt/run '$(SUBTESTS)'

fuzz: build/tests/kernel qemu module build/lib/libtessera-$(GPU).so ## Fuzz the kernel driver; SEED=, ROUNDS= and GPU=model vary it
	$(Q)tools/tessera-vm --no-build --gpu $(GPU) -- build/tests/kernel fuzz
