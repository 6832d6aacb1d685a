# SPDX-License-Identifier: MIT
#
# Tests of the kernel's interface: our own program, run in the VM and under tessera-sim, and IGT.

build/tests/kernel: LDLIBS += -ldrm -lz
build/tests/kernel: $(call objects,$(wildcard tests/kernel/*.c))
	$(LINK)

TESTS += tests/kernel/vm tests/kernel/rtl tests/kernel/sim
tests/kernel/vm: build/tests/kernel qemu module build/lib/libtessera-model.so build/bin/tessera-decode
tests/kernel/rtl: build/tests/kernel qemu module build/lib/libtessera-rtl.so
tests/kernel/sim: build/tests/kernel build/lib/libtessera-sim.so build/lib/libtessera-model.so

GPU ?= rtl

# Other builds export a KERNEL of their own, so only the goals that read it check it.
ifneq ($(and $(filter igt fuzz,$(MAKECMDGOALS)),$(filter-out debug,$(KERNEL))),)
$(error KERNEL must be debug or empty, not '$(KERNEL)')
endif
KERNEL_MODULE := $(if $(KERNEL),module-debug,module)
KERNEL_FLAGS := $(if $(KERNEL),--debug-kernel)

.PHONY: igt fuzz test-debug-kernel lint-kernel

lint-kernel: gen linux cross-linux ## Run sparse, W=1 and kernel-doc on the module, for x86-64 and rv32
	@tests/run tests/kernel/static

igt: qemu $(KERNEL_MODULE) build/lib/libtessera-model.so build/lib/libtessera-rtl.so ## Run IGT in the virtual PC; SUBTESTS=REGEX and KERNEL=debug vary it
	$(Q)scripts/install-igt
	$(Q)tests/igt/run '$(SUBTESTS)' $(KERNEL_FLAGS)

fuzz: build/tests/kernel qemu $(KERNEL_MODULE) build/lib/libtessera-$(GPU).so ## Fuzz the kernel driver; SEED=, ROUNDS= or MINUTES=, GPU=model and KERNEL=debug vary it
ifdef MINUTES
	$(Q)tests/kernel/soak '$(MINUTES)' --no-build --gpu $(GPU) $(KERNEL_FLAGS)
else
	$(Q)tools/tessera-vm --no-build --gpu $(GPU) $(KERNEL_FLAGS) -- build/tests/kernel fuzz
endif

test-debug-kernel: tests/kernel/vm vm-model vm-rtl module-debug ## Test the driver under KASAN, lockdep and kmemleak, with failing allocations and sleep
	@VM_FLAGS='--debug-kernel --mips 1000' TEST_LOGS=build/test-logs/debug-kernel TEST_TIMEOUT=3600 \
		tests/run $(addprefix tests/kernel/,debug vm rtl)
