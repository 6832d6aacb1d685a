# SPDX-License-Identifier: MIT
#
# The ECPIX-5's SoC under Verilator.

soc_sim := build/soc-sim
soc_archive := build/verilated/soc/libVsoc.a
soc_sim_objects := $(call objects,$(wildcard boards/sim/*.c boards/sim/*.cpp))

soc_sim_flags := -Itools/rtl -DSIM_SOC_MHZ=$(SOC_MHZ) -DSIM_GPU_MHZ=$(CLOCK_MHZ) \
	-DSIM_PIXEL_KHZ=$(PIXEL_KHZ)
LINT_CPPFLAGS += $(soc_sim_flags)

# LiteX names the ROM's contents by a relative path.
$(soc_sim)/board.v: boards/ecpix5/board.py $(soc_sources) | python
	$(call say,LITEX)
	$(Q)python3 boards/soc/generate.py simulation ecpix5 $(@D) $(soc_options)
	$(Q)sed -i 's|"board_rom.init"|"$(CURDIR)/build/ecpix5/board_rom.init"|; /readmem.*"board_/d' $@

$(soc_archive): $(soc_sim)/board.v FORCE | gen cpu
	$(Q)OPT=$(or $(OPT),-O2) scripts/verilate-archive soc -Wall --assert --no-timing --top-module tsr_soc_sim \
		boards/sim/foreign.vlt boards/soc/tsr_dram_pkg.sv -y boards/soc $(wildcard boards/sim/*.sv) \
		$< build/third-party/cpu/VexRiscv.v

$(soc_sim_objects): build/gen/soc.options
$(soc_sim_objects): private CPPFLAGS += $(soc_sim_flags)
build/obj/boards/sim/shim.o: $(soc_archive)
build/obj/boards/sim/shim.o: private CPPFLAGS += -isystem build/verilated/soc \
	-isystem /usr/share/verilator/include -isystem /usr/share/verilator/include/vltstd

build/bin/tessera-soc-sim: private LDLIBS += build/verilated/soc/libverilated.a -lstdc++ -lpng
build/bin/tessera-soc-sim: $(soc_sim_objects) build/obj/tools/rtl/engine.o $(soc_archive) \
		build/verilated/engine/libVengine.a | build/ecpix5/board_rom.init
	$(LINK)

.PHONY: soc-sim

build/tests/soc/payload.elf: tests/soc/payload.c tests/soc/payload.ld build/ecpix5/rom.elf
	$(call produce,LD,$(BARE_CC) -Wall -Werror $(call rom_includes,build/ecpix5) $(BARE_LINK) \
		-T tests/soc/payload.ld $< boards/rom/library.c \
		$(litex_software)/liblitesdcard/sdcard.c)

soc-sim: build/bin/tessera-soc-sim build/bin/tessera-bringup build/bin/tessera-replay $(CAPTURE) \
		build/lib/libtessera-rtl.so build/tests/soc/payload.bin build/ecpix5/board.dtb
soc-sim: ## Boot the ECPIX-5's SoC under Verilator, and bring it up; CAPTURE= replaces kmscube
	$(Q)CAPTURE=$(CAPTURE) TEST_TIMEOUT=7200 tests/run tests/soc/boot tests/soc/frame

TESTS += tests/soc/quick
tests/soc/quick: | $(BOARDS:%=build/%/board.dtb) build/bin/tessera-bringup linux dtschema

.PHONY: dtschema
dtschema: python
	$(Q)scripts/install-dtschema
