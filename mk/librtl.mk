# SPDX-License-Identifier: MIT
#
# The gateware under Verilator, as a library for the hosts.

RTL_OBJECTS := $(call objects,$(wildcard tools/rtl/*.c tools/rtl/*.cpp))

ALL += build/lib/libtessera-rtl.so
LINT_CPPFLAGS += -DTSR_CLOCK_MHZ=$(CLOCK_MHZ)

rtl_flags := $(VERILATOR_INCLUDES) -fvisibility=hidden

$(RTL_OBJECTS): CPPFLAGS += -DTSR_CLOCK_MHZ=$(CLOCK_MHZ) $(rtl_flags)
build/obj/tools/rtl/device.o: gateware/clock.mhz

build/verilated/display/libVdisplay.a: FORCE | gen
	$(Q)scripts/verilate-archive display gateware/display/tsr_display.sv

build/obj/tools/rtl/display_shim.o: private CPPFLAGS += -isystem build/verilated/display
build/obj/tools/rtl/display_shim.o: build/verilated/display/libVdisplay.a

# $(call rtl_library,SUFFIX,NAME) links the engine in build/verilated/engineSUFFIX as
# build/lib/libtessera-NAME.so.
define rtl_library
build/obj/tools/rtl/engine$1.o: private CPPFLAGS += -isystem build/verilated/engine$1 $(rtl_flags)
build/obj/tools/rtl/engine$1.o: tools/rtl/engine.cpp build/verilated/engine$1/libVengine.a
	$$(call produce,CXX,$$(CXX) $$(CPPFLAGS) $$(CXXFLAGS) $$(DEPFLAGS) -c $$<)

build/lib/libtessera-$2.so: private LDLIBS += build/verilated/engine$1/libverilated.a -lstdc++
build/lib/libtessera-$2.so: build/obj/tools/rtl/engine$1.o $(filter-out %/engine.o,$(RTL_OBJECTS)) \
		build/verilated/engine$1/libVengine.a build/verilated/display/libVdisplay.a
	$$(LINK_SHARED)
endef

$(eval $(call rtl_library,,rtl-16))
$(eval $(call rtl_library,-8,rtl-8))
$(eval $(call rtl_library,-checked,rtl-checked-16))
$(eval $(call rtl_library,-checked-8,rtl-checked-8))

# The hosts load these links, which lead to the lanes that make was last given.
build/lib/libtessera-rtl.so build/lib/libtessera-rtl-checked.so: %.so: %-$(LANES).so FORCE
	@[[ $@ -ef $< ]] || ln -sf $(<F) $@

build/verilated/%-8/libVengine.a: private lanes_flag := -DTSR_LANES=8

build/verilated/engine/libVengine.a build/verilated/engine-8/libVengine.a: FORCE | gen
	$(Q)scripts/verilate-archive $(notdir $(@D)) $(lanes_flag) tools/rtl/tsr_engine_pins.sv

# The checking flavour, for tests: the core as it is synthesised, every assertion,
# and a DRAM that stalls at random. Its clock counts mean nothing.
checked_libraries := build/lib/libtessera-rtl-checked-16.so build/lib/libtessera-rtl-checked-8.so
checked_objects := $(call objects,$(wildcard tools/rtl/checked/*.c tools/rtl/checked/*.cpp))

build/verilated/engine-checked/libVengine.a build/verilated/engine-checked-8/libVengine.a: FORCE | gen
	$(Q)OPT=-O1 scripts/verilate-archive $(notdir $(@D)) $(lanes_flag) -DSYNTHESIS --assert \
		tools/rtl/checked/undefine.sv tools/rtl/tsr_engine_pins.sv

$(checked_objects): private CPPFLAGS += $(rtl_flags)
$(checked_libraries): $(checked_objects)
$(checked_libraries): private LDLIBS += \
	-Wl,--wrap=tsr_dram_clock,--wrap=tsr_engine_create,--wrap=tsr_engine_clock

.PHONY: sim-rtl-checked
sim-rtl-checked: mesa build/lib/libtessera-sim.so build/lib/libtessera-rtl-checked.so
tests/gl/run-rtl: sim-rtl-checked
