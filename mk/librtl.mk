# SPDX-License-Identifier: MIT
#
# The gateware under Verilator, as a library for the hosts.

RTL_OBJECTS := $(call objects,$(wildcard tools/rtl/*.c tools/rtl/*.cpp))

ALL += build/lib/libtessera-rtl.so
LINT_CPPFLAGS += -DTSR_CLOCK_MHZ=$(CLOCK_MHZ)

$(RTL_OBJECTS): CPPFLAGS += -DTSR_CLOCK_MHZ=$(CLOCK_MHZ) -isystem /usr/share/verilator/include \
	-isystem /usr/share/verilator/include/vltstd -fvisibility=hidden
build/obj/tools/rtl/device.o: gateware/clock.mhz

build/verilated/engine/libVengine.a: FORCE | gen
	$(Q)scripts/verilate-archive engine tools/rtl/tsr_engine_pins.sv

build/obj/tools/rtl/engine.o: private CPPFLAGS += -isystem build/verilated/engine
build/obj/tools/rtl/engine.o: build/verilated/engine/libVengine.a

build/verilated/display/libVdisplay.a: FORCE | gen
	$(Q)scripts/verilate-archive display gateware/display/tsr_display.sv

build/obj/tools/rtl/display_shim.o: private CPPFLAGS += -isystem build/verilated/display
build/obj/tools/rtl/display_shim.o: build/verilated/display/libVdisplay.a

build/lib/libtessera-rtl.so: private LDLIBS += build/verilated/engine/libverilated.a -lstdc++
build/lib/libtessera-rtl.so: $(RTL_OBJECTS) build/verilated/engine/libVengine.a \
		build/verilated/display/libVdisplay.a
	$(LINK_SHARED)

# The checking flavour, for tests: the core as it is synthesised, every assertion,
# and a DRAM that stalls at random. Its clock counts mean nothing.
checked := build/verilated/engine-checked
checked_objects := build/obj/tools/rtl/checked/engine.o \
	$(call objects,$(wildcard tools/rtl/checked/*.c tools/rtl/checked/*.cpp))

$(checked)/libVengine.a: FORCE | gen
	$(Q)OPT=-O1 scripts/verilate-archive engine-checked -DSYNTHESIS --assert \
		tools/rtl/checked/undefine.sv tools/rtl/tsr_engine_pins.sv

$(checked_objects): private CPPFLAGS += -isystem $(checked) -isystem /usr/share/verilator/include \
	-isystem /usr/share/verilator/include/vltstd -fvisibility=hidden
build/obj/tools/rtl/checked/engine.o: tools/rtl/engine.cpp $(checked)/libVengine.a
	$(call produce,CXX,$(CXX) $(CPPFLAGS) $(CXXFLAGS) $(DEPFLAGS) -c $<)

build/lib/libtessera-rtl-checked.so: private LDLIBS += $(checked)/libverilated.a -lstdc++ \
	-Wl,--wrap=tsr_dram_clock,--wrap=tsr_engine_create,--wrap=tsr_engine_clock
build/lib/libtessera-rtl-checked.so: $(checked_objects) $(filter-out %/engine.o,$(RTL_OBJECTS)) \
		$(checked)/libVengine.a build/verilated/display/libVdisplay.a
	$(LINK_SHARED)

.PHONY: sim-rtl-checked
sim-rtl-checked: mesa build/lib/libtessera-sim.so build/lib/libtessera-rtl-checked.so
tests/gl/run-rtl: sim-rtl-checked

device_tests := build/tests/device/commands build/tests/device/jobs
TESTS += $(device_tests)
build/tests/device/jobs: $(call objects,tests/device/random_job.c) $(ASM_OBJECTS)
$(device_tests): build/%: build/obj/%.o $(HOST_OBJECTS) \
		| build/lib/libtessera-rtl-checked.so build/lib/libtessera-model.so
	$(LINK)
