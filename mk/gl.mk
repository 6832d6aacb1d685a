# SPDX-License-Identifier: MIT
#
# OpenGL ES cases with analytic expectations, run through Mesa.

build/tests/gl/cases: LDLIBS += -lEGL -lGLESv2 -lgbm -lz
build/tests/gl/cases: $(call objects,$(wildcard tests/gl/*.c))
	$(LINK)

tests/gl/run: build/tests/gl/cases sim-model vm-model
tests/gl/run-rtl: build/tests/gl/cases sim-model sim-rtl
TESTS += tests/gl/run tests/gl/run-rtl
