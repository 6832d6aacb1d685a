# SPDX-License-Identifier: MIT
#
# Places and routes the GPU alone, in the configuration that is simulated: 16 lanes
# on the boards' part, or 8 on the slowest 85F.

FIT_DIR ?= build/fit$(VARIANT)

# The LUTs, block RAMs and multipliers that the 85F has left beside a Linux SoC.
fit_budget := 54000 150 124

fit_pins := gateware/fit/pins$(VARIANT).lpf
fit_reports := $(FIT_DIR)/report.json

# The placer and the router reckon in a -8 part's delays, which are three quarters of a -6 part's.
ifdef VARIANT
fit_part := --85k --speed 6 --package CABGA381
fit_aim := *=80 *bus_clk*=100 *pix_clk*=100
else
fit_part := --um5g-85k --package CABGA554
fit_aim := *=$(FIT_MHZ)
fit_reports += $(FIT_DIR)/report-plain.json
endif

.PHONY: fit
fit: $(fit_reports) | python ## Place and route the GPU; check its area and clocks. LANES=8 is for an LFE5U-85F-6
	$(Q)python3 tools/layout/check_report.py --budget $(fit_budget) --mhz $(FIT_MHZ) --mhz 75 $^

$(FIT_DIR)/netlist.json: $(GATEWARE_SOURCES) scripts/synth | gen yosys
	$(call say,YOSYS)
	$(Q)SYNTH_DIR=$(@D) scripts/synth tsr_fit -DTSR_LANES=$(LANES)

# $(call fit_as,DEVICE-OPTIONS)
fit_as = scripts/place-and-route $(@D) $(LAYOUT_SEED) '$(fit_aim)' $1 \
	--json $(@D)/netlist.json --lpf $(fit_pins) --freq $(FIT_MHZ) --timing-allow-fail \
	--report $@ --log $(@:.json=.log) --quiet

$(FIT_DIR)/report.json: $(FIT_DIR)/netlist.json $(fit_pins) gateware/clock$(VARIANT).mhz \
		$(LAYOUT_INPUTS)
	$(call say,NEXTPNR)
	$(Q)$(call fit_as,$(fit_part))

# The same layout as a plain -8 part, whose block RAM Trellis makes three times as slow.
$(FIT_DIR)/report-plain.json: $(FIT_DIR)/report.json
	$(call say,NEXTPNR)
	$(Q)$(call fit_as,--85k --speed 8 --package CABGA554)
