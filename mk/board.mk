# SPDX-License-Identifier: MIT
#
# The boards' SoC: its device tree, boot ROM and bitstream, in build/BOARD.

BOARD ?= ecpix5
SOC_MHZ ?= 75
MODE ?= 800x600

BOARDS := $(patsubst boards/%/board.py,%,$(wildcard boards/*/board.py))
ifeq ($(filter $(BOARD),$(BOARDS)),)
$(error there is no board '$(BOARD)': choose one of $(BOARDS))
endif

soc_options := --soc-mhz $(SOC_MHZ) --gpu-mhz $(CLOCK_MHZ) --mode $(MODE)
soc_sources := $(wildcard boards/soc/*.py) build/gen/soc.options

build/gen/soc.options: FORCE
	@mkdir -p $(@D)
	@echo '$(soc_options)' | cmp -s - $@ || echo '$(soc_options)' >$@

build/%/board.dts: boards/%/board.py $(soc_sources) | python
	$(call say,LITEX)
	$(Q)python3 boards/soc/generate.py software $* $(@D) $(soc_options)
