# SPDX-License-Identifier: MIT
#
# OpenGL ES 2.0 and OpenGL 2.1 cases with analytic expectations, run through Mesa.

build/tests/gl/cases: LDLIBS += -lEGL -lGL -lgbm -lz
build/tests/gl/cases: $(call objects,$(wildcard tests/gl/*.c))
	$(LINK)

build/tests/gl/random-scenes: LDLIBS += -lEGL -lGL -lz
build/tests/gl/random-scenes: $(call objects,$(wildcard tests/gl/random/*.c) \
		$(addprefix tests/gl/,display.c draw.c expect.c))
	$(LINK)

tests/gl/run-random: build/tests/gl/random-scenes sim-model sim-rtl
tests/gl/run: build/tests/gl/cases sim-model vm-model
tests/gl/run-rtl: build/tests/gl/cases sim-model sim-rtl
TESTS += tests/gl/run tests/gl/run-rtl tests/gl/run-random
