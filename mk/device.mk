# SPDX-License-Identifier: MIT
#
# The tests that hold the RTL's whole engine to the model.

device_tests := build/tests/device/commands build/tests/device/jobs
TESTS += $(device_tests)
build/tests/device/jobs: $(call objects,tests/device/random_job.c)
$(device_tests): build/%: build/obj/%.o $(HOST_OBJECTS) $(ASM_OBJECTS) $(call objects,tests/compiler/report.c) \
		| build/lib/libtessera-rtl-checked.so build/lib/libtessera-model.so
	$(LINK)
