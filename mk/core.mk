# SPDX-License-Identifier: MIT
#
# The shader core's generated table.

gen gateware-list: build/gen/tsr_sfu_table.h

build/gen/tsr_sfu_table.h: gateware/core/sfu_table.py
	$(call say,GEN)
	@mkdir -p $(@D)
	$(Q)python3 $< $(@D)
