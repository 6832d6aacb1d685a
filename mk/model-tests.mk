# SPDX-License-Identifier: MIT
#
# The model's rasteriser, sampler and tile unit, against references that share no code
# with them. tests/rtl holds the gateware to the model.

model_tests := $(addprefix build/tests/,model/coverage texture/reference tile/images tile/pixels)
TESTS += $(model_tests)

$(model_tests:build/%=build/obj/%.o): CPPFLAGS += -Itools/model -Itests/rtl/common
$(model_tests): build/%: build/obj/%.o
	$(LINK)

model_parts = $(call objects,$(addprefix tools/model/,$1))
build/tests/model/coverage: $(call model_parts,raster.c)
build/tests/texture/reference: $(call model_parts,census.c texture.c)
build/tests/tile/images: $(call model_parts,tile.c tile_image.c tile_pixel.c)
build/tests/tile/pixels: $(call model_parts,tile_pixel.c)
$(filter-out %/coverage,$(model_tests)): $(call objects,tests/rtl/common/tb.c) $(call model_parts,memory.c)
