# SPDX-License-Identifier: MIT
#
# The flavour of the RTL library that writes waveforms. Only `tessera-replay --wave`
# and `make test-wave` build it. It builds on mk/librtl.mk and mk/rtl.mk, which are read before it.

wave := build/verilated/engine-wave
traced_engine := $(call objects,tools/rtl/wave/traced_engine.cpp)

$(wave)/libVengine.a: FORCE | gen
	$(Q)OPT=-O1 scripts/verilate-archive engine-wave -DTSR_LANES=$(LANES) --trace-fst --trace-structs --trace-max-array 64 \
		--no-trace-params tools/rtl/wave/signals.vlt tools/rtl/tsr_engine_pins.sv

$(eval $(call rtl_library,-wave,rtl-wave))
build/obj/tools/rtl/engine-wave.o: private CPPFLAGS += -DTSR_WAVEFORM
build/lib/libtessera-rtl-wave.so: private LDLIBS += -lz
build/lib/libtessera-rtl-wave.so: $(traced_engine)

$(traced_engine): private CPPFLAGS += -isystem $(wave) $(rtl_flags)
$(traced_engine): $(wave)/libVengine.a

# Verilator's library has GTKWave's reader in it.
LINT_CPPFLAGS += -isystem $(VERILATOR_SHARE)
build/obj/tests/capture/read_fst.o: CPPFLAGS += -isystem $(VERILATOR_SHARE)
build/tests/capture/read_fst: private LDLIBS += $(wave)/libverilated.a -lstdc++ -lz
build/tests/capture/read_fst: build/obj/tests/capture/read_fst.o | $(wave)/libVengine.a
	$(LINK)

.PHONY: test-wave
test-wave: ## Test waveforms, which needs a build of the RTL of its own
test-wave: build/lib/libtessera-rtl-wave.so build/bin/tessera-replay build/tests/capture/frames \
		build/tests/capture/read_fst sim-model sim-rtl
	@tests/run tests/capture/waveform.py
