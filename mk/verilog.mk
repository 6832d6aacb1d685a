# SPDX-License-Identifier: MIT
#
# The GPU as one file of plain Verilog, for other people's systems on a chip.

.PHONY: verilog verilog-check

verilog_inputs := $(GATEWARE_SOURCES) scripts/write-verilog

verilog: build/verilog/tsr_gpu-$(LANES).v ## Write the GPU as one Verilog file with AXI ports; LANES=8 is smaller

build/verilog/tsr_gpu-%.v: $(verilog_inputs) | gen yosys
	$(call say,YOSYS)
	$(Q)scripts/write-verilog $@ tsr_gpu $* gateware/top/tsr_gpu.sv

# The same behind the bridge to LiteDRAM. boards/soc/tessera.py asks for it.
build/verilog/tsr_litex_gpu-%.v: $(verilog_inputs) $(wildcard boards/soc/*.sv) | gen yosys
	$(call say,YOSYS)
	$(Q)scripts/write-verilog $@ tsr_litex_gpu $* boards/soc/tsr_dram_pkg.sv -y boards/soc \
		boards/soc/tsr_litex_gpu.sv

# Verilator reads that file as Verilog-2005.
read_verilog := +1364-2005ext+v -Wno-lint -Wno-style -Wno-UNOPTFLAT --output-split-cfuncs 1000 \
	build/verilog/tsr_gpu-$(LANES).v

# Its engine, behind the DRAM that stalls.
verilog_engine := build/verilated/engine-verilog$(VARIANT)/libVengine.a
verilog_library := build/lib/libtessera-verilog-$(LANES).so

$(verilog_engine): build/verilog/tsr_gpu-$(LANES).v FORCE
	$(Q)OPT=-O1 scripts/verilate-archive $(notdir $(@D)) $(read_verilog) \
		--top-module tsr_verilog_pins tests/integration/tsr_verilog_pins.sv

$(eval $(call rtl_library,-verilog$(VARIANT),verilog-$(LANES)))
$(verilog_library): build/obj/tools/rtl/checked/stalls.o
$(verilog_library): private LDLIBS += -Wl,--wrap=tsr_dram_clock

# Its display, on the bench of the SystemVerilog's.
verilog_display := build/tests/rtl/display-verilog$(VARIANT)

$(eval $(call rtl_bench,display,-verilog$(VARIANT)))
$(verilog_display): build/verilog/tsr_gpu-$(LANES).v
$(verilog_display): BENCH_FLAGS := -DWHOLE_GPU $(read_verilog)
$(verilog_display): BENCH_LIBS := -lz

verilog-check: $(verilog_library) build/tests/device/jobs $(verilog_display)
verilog-check: ## Run random jobs and frames on that file, against the model
	$(Q)build/tests/device/jobs verilog-$(LANES)
	$(Q)$(verilog_display)

TESTS += tests/integration/run tests/integration/lanes
tests/integration/lanes: | qemu module build/lib/libtessera-rtl.so build/tests/kernel
tests/integration/run: | build/verilog/tsr_litex_gpu-8.v dtschema
