# SPDX-License-Identifier: MIT
#
# The peak rates of the units.

.PHONY: rates

TESTS += tests/rates/run tests/rates/growth
rate_programs := build/tests/rates/units build/tests/rates/triangles

build/obj/tests/rates/%.o: CFLAGS += -ffp-contract=off
build/obj/tests/rates/tiles.o: CPPFLAGS += -DTSR_CLOCK_MHZ=$(CLOCK_MHZ)
build/obj/tests/rates/tiles.o: gateware/clock.mhz

build/tests/rates/units: $(call objects,$(addprefix tests/rates/,rig.c shaders.c tiles.c) \
		mesa/compiler/tsr_isa.c mesa/compiler/tsr_insert_waits.c) $(HOST_OBJECTS)
	$(LINK)

mesh_programs := build/tests/rates/triangles build/tests/rates/frame
$(mesh_programs): private LDLIBS += -lEGL -lGLESv2
$(mesh_programs): build/%: build/obj/%.o build/obj/tests/rates/mesh.o
	$(LINK)

tests/rates/growth: | build/tests/rates/frame sim-rtl sim-model

tests/rates/run: | $(rate_programs) sim-$(GPU)

rates: tests/rates/run ## Measure each unit's peak rate on the RTL
	$(Q)GPU=$(GPU) tests/rates/run
