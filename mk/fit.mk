# SPDX-License-Identifier: MIT
#
# Places and routes the GPU alone, in the configuration that is simulated.

FIT_DIR ?= build/fit
FIT_SEED ?= 1
FIT_SOURCES := $(wildcard gateware/*/*.sv) $(SPEC_OUTPUTS)

.PHONY: fit
fit: $(FIT_DIR)/report.json | python ## Place and route the GPU; check its area and clocks
	$(Q)python3 gateware/fit/report.py $<

$(FIT_DIR)/netlist.json: $(FIT_SOURCES) scripts/synth | gen yosys
	$(call say,YOSYS)
	$(Q)SYNTH_DIR=$(@D) scripts/synth tsr_fit

$(FIT_DIR)/clocks.lpf: gateware/clock.mhz
	@mkdir -p $(@D)
	$(Q)printf 'FREQUENCY PORT "%s" %s MHZ;\n' clk_i $(file <$<) bus_clk_i 75 pix_clk_i 74.25 >$@

$(FIT_DIR)/report.json: $(FIT_DIR)/netlist.json $(FIT_DIR)/clocks.lpf
	$(call say,NEXTPNR)
	$(Q)nextpnr-ecp5 --um5g-85k --package CABGA554 --seed $(FIT_SEED) --json $< \
		--lpf $(@D)/clocks.lpf --lpf-allow-unconstrained --timing-allow-fail \
		--report $@ --log $(@D)/nextpnr.log --quiet
