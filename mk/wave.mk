# SPDX-License-Identifier: MIT
#
# The flavour of the RTL library that writes waveforms. Only `tessera-replay --wave`
# and `make test-wave` build it.

wave := build/verilated/engine-wave
wave_objects := build/obj/tools/rtl/wave/engine.o $(call objects,tools/rtl/wave/traced_engine.cpp)

$(wave)/libVengine.a: FORCE | gen
	$(Q)OPT=-O1 scripts/verilate-archive engine-wave -DTSR_LANES=$(LANES) --trace-fst --trace-structs --trace-max-array 64 \
		--no-trace-params tools/rtl/wave/signals.vlt tools/rtl/tsr_engine_pins.sv

$(wave_objects): private CPPFLAGS += -DTSR_WAVEFORM -isystem $(wave) -isystem /usr/share/verilator/include \
	-isystem /usr/share/verilator/include/vltstd -fvisibility=hidden
$(wave_objects): $(wave)/libVengine.a
build/obj/tools/rtl/wave/engine.o: tools/rtl/engine.cpp
	$(call produce,CXX,$(CXX) $(CPPFLAGS) $(CXXFLAGS) $(DEPFLAGS) -c $<)

build/lib/libtessera-rtl-wave.so: private LDLIBS += $(wave)/libverilated.a -lstdc++ -lz
build/lib/libtessera-rtl-wave.so: $(wave_objects) $(filter-out %/engine.o,$(RTL_OBJECTS)) \
		$(wave)/libVengine.a build/verilated/display/libVdisplay.a
	$(LINK_SHARED)

# Verilator's library has GTKWave's reader in it.
LINT_CPPFLAGS += -isystem /usr/share/verilator/include
build/obj/tests/capture/read_fst.o: CPPFLAGS += -isystem /usr/share/verilator/include
build/tests/capture/read_fst: private LDLIBS += $(wave)/libverilated.a -lstdc++ -lz
build/tests/capture/read_fst: build/obj/tests/capture/read_fst.o | $(wave)/libVengine.a
	$(LINK)

.PHONY: test-wave
test-wave: build/lib/libtessera-rtl-wave.so build/bin/tessera-replay build/tests/capture/frames \
		build/tests/capture/read_fst sim-model sim-rtl ## Test waveforms, which needs a build of the RTL of its own
	@tests/run tests/capture/waveform.py
