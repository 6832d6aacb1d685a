# SPDX-License-Identifier: MIT
#
# Places and routes the GPU alone, in the configuration that is simulated.

FIT_DIR ?= build/fit
FIT_SEED ?= 1
FIT_SOURCES := $(wildcard gateware/*/*.sv) $(SPEC_OUTPUTS)

.PHONY: fit
fit: $(FIT_DIR)/report.json | python ## Place and route the GPU; check its area and clocks
	$(Q)python3 gateware/fit/report.py --mhz $(file <gateware/clock.mhz) $<

$(FIT_DIR)/netlist.json: $(FIT_SOURCES) scripts/synth | gen yosys
	$(call say,YOSYS)
	$(Q)SYNTH_DIR=$(@D) scripts/synth tsr_fit

# The static placer needs less wire than the default one, but leaves a
# thousand files of densities in the current folder.
$(FIT_DIR)/report.json: $(FIT_DIR)/netlist.json gateware/fit/pins.lpf
	$(call say,NEXTPNR)
	$(Q)cd $(@D) && nextpnr-ecp5 --um5g-85k --package CABGA554 --placer static --seed $(FIT_SEED) \
		--json netlist.json --lpf $(CURDIR)/gateware/fit/pins.lpf --timing-allow-fail \
		--report report.json --log nextpnr.log --quiet
	@rm -f $(@D)/out_*.csv
