# SPDX-License-Identifier: MIT
#
# The tile unit's model against independent references.

TILE_TESTS := build/tests/tile/images build/tests/tile/pixels
TESTS += $(TILE_TESTS)

build/obj/tests/tile/%.o: CPPFLAGS += -Itools/model -Itests/rtl/common

$(TILE_TESTS): LDLIBS += -lm
$(TILE_TESTS): build/tests/tile/%: build/obj/tests/tile/%.o \
		$(call objects,tests/rtl/common/tb.c tools/model/memory.c tools/model/tile_pixel.c)
	$(LINK)

build/tests/tile/images: $(call objects,tools/model/tile.c tools/model/tile_image.c)
