# SPDX-License-Identifier: MIT
#
# The boards' SoC: its device tree, boot ROM and bitstream, in build/BOARD.

BOARD ?= ecpix5

# A bitstream and its card must agree, so these two last until they are given again.
last_options := $(file <build/gen/soc.options)
SOC_MHZ ?= $(or $(word 2,$(last_options)),75)
soc_mode := $(or $(MODE),$(word 6,$(last_options)),800x600)

BOARDS := $(patsubst boards/%/board.py,%,$(wildcard boards/*/board.py))

# Other projects leave a BOARD of their own in the environment, which matters only to these.
board_goals := $(filter bitstream flash soc-area image test-image,$(MAKECMDGOALS))
ifneq ($(and $(board_goals),$(filter-out $(BOARDS),$(or $(BOARD),none))),)
$(error there is no board '$(BOARD)': choose one of $(BOARDS))
else ifneq ($(and $(VARIANT),$(filter bitstream soc-area soc-sim bench-board,$(MAKECMDGOALS))),)
$(error the boards have 16 lanes: see docs/integration.md for a SoC with 8)
endif

soc_options := --soc-mhz $(SOC_MHZ) --gpu-mhz $(CLOCK_MHZ) --mode $(soc_mode)
soc_sources := $(wildcard boards/soc/*.py) build/gen/soc.options

# Options that make no SoC are not kept.
build/gen/soc.options: FORCE | python
	@mkdir -p $(@D)
	$(Q)echo '$(soc_options)' | cmp -s - $@ || \
		{ python3 boards/soc/generate.py check ecpix5 $(soc_options) && echo '$(soc_options)' >$@; }

build/%/board.dts: boards/%/board.py $(soc_sources) | python
	$(call say,LITEX)
	$(Q)python3 boards/soc/generate.py software $* $(@D) $(soc_options)

TESTS += $(addprefix tests/soc/,options tools trees)
tests/soc/options: | build/gen/soc.options gen
tests/soc/tools: | build/bin/tessera-bringup
tests/soc/trees: | $(BOARDS:%=build/%/board.dtb) linux dtschema

# The boot ROM, with LiteX's drivers for the DRAM and the SD card.

litex_software := build/third-party/python/lib/python3.13/site-packages/litex/soc/software
litex_drivers := $(addprefix $(litex_software)/,liblitedram/sdram.c liblitedram/accessors.c \
	liblitesdcard/sdcard.c)
BARE_TARGET := --target=riscv32 -march=rv32ima_zicbom -ffreestanding -nostdlibinc
BARE_CC := clang-19 $(BARE_TARGET) -std=gnu11 -Oz -flto -ffunction-sections -fdata-sections
BARE_LINK := -nostdlib -fuse-ld=lld-19 -Wl,--gc-sections
rom_includes = -Iboards/rom -Iboards/rom/libc -isystem $1 -isystem $(litex_software) \
	-isystem $(litex_software)/include
export LINT_ROM_FLAGS := $(BARE_TARGET) $(call rom_includes,build/ecpix5)

build/%/rom.elf: build/%/board.dts $(wildcard boards/rom/*.* boards/rom/libc/*)
	$(call produce,LD,$(BARE_CC) -Wall -Werror $(call rom_includes,$(@D)) $(BARE_LINK) -L$(@D) \
		-T boards/rom/rom.ld -DSDRAM_TEST_DISABLE $(filter %.S %.c,$^) $(litex_drivers))

build/%.bin: build/%.elf
	$(Q)llvm-objcopy-19 -O binary $< $@

build/%/board_rom.init: build/%/rom.bin
	$(Q)od -An -v -tx4 -w4 $< >$@

# Bring-up.

bringup_includes := -iquote boards/rom -iquote boards/bringup -Itools/capture -Itools/replay
LINT_CPPFLAGS += $(bringup_includes)
build/obj/boards/bringup/%.o: CPPFLAGS += $(bringup_includes)

ALL += build/bin/tessera-bringup
build/bin/tessera-bringup: private LDLIBS += -lz
build/bin/tessera-bringup: $(HOST_OBJECTS) $(ASM_OBJECTS) $(call objects,$(wildcard boards/bringup/*.c) \
		$(addprefix tools/replay/,tsr_arguments.c tsr_capture_reader.c tsr_player.c tsr_target.c)) \
		| build/lib/libtessera-model.so
	$(LINK)

.PHONY: bringup
CAPTURE ?= build/kmscube.tsrcap

# The first frames need no old pictures uploaded. The last draws over one of them, as later ones do.
build/kmscube.tsrcap: build/bench/mesa.sum | vm-model build/lib/libtessera-capture.so
	$(call say,CAPTURE)
	$(Q)tools/tessera-vm --no-build --gpu model -- tools/tessera-capture -o $@ --frames 0-3 -- kmscube --count=4 >/dev/null

bringup: build/bin/tessera-bringup $(CAPTURE) ## Test the board on serial port PORT, step by step
	$(Q)$< $(if $(PORT),--port '$(PORT)') $(CAPTURE)

# The bitstream.

.PHONY: bitstream flash

build/%/board.v: boards/%/board.py $(soc_sources) | python
	$(call say,LITEX)
	$(Q)python3 boards/soc/generate.py gateware $* $(@D) $(soc_options)

# $(call read_board,FOLDER,SLANG_OPTIONS) is the Yosys commands that read a board.
read_board = read_slang -DSYNTHESIS --ignore-assertions -f build/gen/gateware.f $2 \
	--top tsr_litex_gpu --top tsr_dram_whole_words boards/soc/tsr_dram_pkg.sv -y boards/soc \
	boards/soc/tsr_litex_gpu.sv boards/soc/tsr_dram_whole_words.sv; \
	read_verilog -DSYNTHESIS build/third-party/cpu/VexRiscv.v $1/board.v; \
	setattr -set ram_style "block" m:*_tags
board_sources = build/%/board.v build/%/board_rom.init $(wildcard boards/soc/*.sv boards/cpu/*) scripts/synth

build/%/netlist.json: $(board_sources) $(GATEWARE_SOURCES) | gen yosys cpu
	$(call say,YOSYS)
	$(Q)SYNTH_DIR=$(@D) SYNTH_READ='$(call read_board,$(@D))' scripts/synth board

# $(call lay_out,DEVICE-OPTIONS). The reports outlive a miss, to show where it is.
lay_out = scripts/place-and-route $(@D) $(LAYOUT_SEED) "$$(<$(@D)/clocks)" $1 \
	--package $$(<$(@D)/package) --json $< --lpf $(@D)/board.lpf --timing-allow-fail \
	--report $@ --log $(@:.json=.log) --quiet

build/%/report.json: build/%/netlist.json $(LAYOUT_INPUTS)
	$(call say,NEXTPNR)
	$(Q)rm -f $(@D)/board.bit
	$(Q)$(call lay_out,--um5g-85k --textcfg $(@D)/board.config)

build/%/report-plain.json: build/%/netlist.json build/%/report.json
	$(call say,NEXTPNR)
	$(Q)$(call lay_out,--85k --speed 8)

build/%/board.bit: build/%/report.json build/%/report-plain.json | python
	$(Q)python3 tools/layout/check_report.py --mhz $(SOC_MHZ) --mhz $(CLOCK_MHZ) $^
	$(call say,ECPPACK)
	$(Q)ecppack --compress --freq 38.8 $(@D)/board.config $@

bitstream: build/$(BOARD)/board.bit ## Build BOARD's bitstream; a missed clock fails it

flash: ## Write BOARD's bitstream to its flash; LOADER= replaces openFPGALoader's options
	$(Q)scripts/flash build/$(BOARD) $(LOADER)

.PHONY: soc-area
soc-area: $(subst %,$(BOARD),$(board_sources)) | gen yosys cpu ## Synthesise BOARD without the GPU, for its area
	$(Q)SYNTH_DIR=build/$(BOARD)/alone \
		SYNTH_READ='$(call read_board,build/$(BOARD),--blackboxed-module tsr_gpu)' scripts/synth board
