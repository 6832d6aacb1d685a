# SPDX-License-Identifier: MIT
#
# Places and routes the GPU alone, in the configuration that is simulated.

FIT_DIR ?= build/fit
FIT_SOURCES := $(wildcard gateware/*/*.sv) $(SPEC_OUTPUTS)

# The LUTs, block RAMs and multipliers that the 85F has left beside a Linux SoC.
fit_budget := 54000 150 124

.PHONY: fit
fit: $(FIT_DIR)/report.json $(FIT_DIR)/report-plain.json | python ## Place and route the GPU; check its area and clocks
	$(Q)python3 tools/layout/check_report.py --budget $(fit_budget) --mhz $(CLOCK_MHZ) --mhz 75 $^

$(FIT_DIR)/netlist.json: $(FIT_SOURCES) scripts/synth | gen yosys
	$(call say,YOSYS)
	$(Q)SYNTH_DIR=$(@D) scripts/synth tsr_fit

# $(call fit_as,DEVICE-OPTIONS)
fit_as = scripts/place-and-route $(@D) $(LAYOUT_SEED) '*=$(CLOCK_MHZ)' $1 --package CABGA554 \
	--json $(@D)/netlist.json --lpf gateware/fit/pins.lpf --freq $(CLOCK_MHZ) --timing-allow-fail \
	--report $@ --log $(@:.json=.log) --quiet

$(FIT_DIR)/report.json: $(FIT_DIR)/netlist.json gateware/fit/pins.lpf gateware/clock.mhz \
		$(LAYOUT_INPUTS)
	$(call say,NEXTPNR)
	$(Q)$(call fit_as,--um5g-85k)

# The same layout as a plain -8 part, whose block RAM Trellis makes three times as slow.
$(FIT_DIR)/report-plain.json: $(FIT_DIR)/report.json
	$(call say,NEXTPNR)
	$(Q)$(call fit_as,--85k --speed 8)
