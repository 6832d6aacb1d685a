# SPDX-License-Identifier: MIT
#
# The virtual PC: what it needs, `make run`, and the tests that boot it.

GPU ?= rtl
MODE ?= 800x600
APP ?= kmscube --count=10

.PHONY: run vm-rtl vm-model

vm-rtl vm-model: vm-%: qemu module mesa build/lib/libtessera-%.so build/lib/libtessera-glmark2.so

build/lib/libtessera-glmark2.so: $(call objects,tools/vm/glmark2_window.c)
	$(LINK_SHARED)

ifeq ($(filter $(GPU),rtl model),)
run:
	$(error GPU must be rtl or model, not '$(GPU)')
else
run: vm-$(GPU) ## Boot Linux and run kmscube on the RTL; APP='COMMAND', GPU=model and MODE=WxH vary it
	$(Q)MODE='$(MODE)' tools/vm/run $(GPU) $(APP)
endif

TESTS += tests/vm/kmscube tests/vm/launcher
tests/vm/kmscube tests/vm/launcher: | vm-model vm-rtl
tests/vm/kmscube: | build/tests/vm/snap.so

build/tests/vm/snap.so: $(call objects,tests/vm/snap.c)
	$(LINK_SHARED)
