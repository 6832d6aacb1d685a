# SPDX-License-Identifier: MIT
#
# What is generated from gateware/spec. A file keeps its time if it is unchanged.

SPEC_GENERATE := python3 gateware/spec/generator/generate.py
SPEC_OUTPUTS := $(addprefix build/gen/,tsr_regs.h tsr_spec.h tsr_spec_print.h tsr_spec_pkg.sv)

gen: build/gen/spec.stamp
$(SPEC_OUTPUTS): build/gen/spec.stamp ;

build/gen/spec.stamp: $(wildcard gateware/spec/*.toml gateware/spec/generator/*.py)
	$(call say,GEN)
	$(Q)$(SPEC_GENERATE) code $(@D)
	@touch $@

.PHONY: reference
reference: ## Regenerate docs/reference from gateware/spec
	$(Q)$(SPEC_GENERATE) reference docs/reference
