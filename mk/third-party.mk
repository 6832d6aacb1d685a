# SPDX-License-Identifier: MIT
#
# What is built from, or laid over, third-party source. The scripts know what is
# out of date, so these targets always run them.

.PHONY: setup python yosys dtschema cpu linux linux-debug qemu mesa module module-debug

ALL += mesa module qemu
TESTS += tests/setup/errors tests/setup/fresh

setup: python linux qemu mesa ## Fill the cache: tool root, Python, Linux, QEMU and Mesa

python:
	$(Q)scripts/install-python

yosys: python
	$(Q)scripts/install-yosys

dtschema: python
	$(Q)scripts/install-dtschema

cpu: python
	$(Q)scripts/build-cpu

linux:
	$(Q)scripts/build-linux

linux-debug:
	$(Q)scripts/build-linux debug

qemu: gen
	$(Q)scripts/build-qemu

mesa: gen ## Build Mesa with our driver in build/mesa; MESA_TARGET= names ninja targets
	$(Q)scripts/build-mesa $(MESA_TARGET)

module: gen linux ## Build build/kernel/tessera.ko; KBUILD='C=2 W=1' adds arguments
	$(Q)scripts/build-module $(KBUILD)

module-debug: gen linux-debug
	$(Q)scripts/build-module debug $(KBUILD)
