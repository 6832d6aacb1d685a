# SPDX-License-Identifier: MIT
#
# What is generated from gateware/spec, where a file keeps its time if it is unchanged,
# and the table of the special functions.

spec_generate := python3 gateware/spec/generator/generate.py
spec_outputs := $(addprefix build/gen/,tsr_regs.h tsr_spec.h tsr_spec_print.h tsr_spec_pkg.sv)

gen: build/gen/spec.stamp build/gen/tsr_sfu_table.h
$(spec_outputs): build/gen/spec.stamp ;

build/gen/spec.stamp: $(wildcard gateware/spec/*.toml gateware/spec/generator/*.py)
	$(call say,GEN)
	$(Q)$(spec_generate) code $(@D)
	@touch $@

# It writes tsr_sfu_table_pkg.sv too.
build/gen/tsr_sfu_table.h: gateware/core/sfu_table.py
	$(call say,GEN)
	@mkdir -p $(@D)
	$(Q)python3 $< $(@D)

TESTS += tests/spec/refusals.py

.PHONY: reference
reference: ## Regenerate docs/reference from gateware/spec
	$(Q)$(spec_generate) reference docs/reference
