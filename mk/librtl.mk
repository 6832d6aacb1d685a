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

TESTS += build/tests/device/commands
build/tests/device/commands: $(call objects,tests/device/commands.c) $(HOST_OBJECTS) \
		| build/lib/libtessera-rtl.so build/lib/libtessera-model.so
	$(LINK)
