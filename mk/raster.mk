# SPDX-License-Identifier: MIT
#
# Properties of the rasteriser's model. The gateware is held to it by tests/rtl/raster.

TESTS += build/tests/model/coverage

build/obj/tests/model/coverage.o: CPPFLAGS += -Itools/model
build/tests/model/coverage: LDLIBS += -lm
build/tests/model/coverage: $(call objects,tests/model/coverage.c tools/model/raster.c)
	$(LINK)
