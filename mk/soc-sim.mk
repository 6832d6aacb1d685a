# SPDX-License-Identifier: MIT
#
# The ECPIX-5's SoC under Verilator.

soc_sim := build/soc-sim
soc_archive := build/verilated/soc/libVsoc.a
soc_sim_objects := $(call objects,$(wildcard boards/sim/*.c boards/sim/*.cpp))

soc_sim_flags := -Itools/rtl -Itools/replay -isystem build/ecpix5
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

$(soc_sim_objects): build/ecpix5/board.dts
$(soc_sim_objects): private CPPFLAGS += $(soc_sim_flags)
build/obj/boards/sim/shim.o: $(soc_archive)
build/obj/boards/sim/shim.o: private CPPFLAGS += -isystem build/verilated/soc $(VERILATOR_INCLUDES)

soc_sims := build/bin/tessera-soc-sim $(soc_sim)/training $(soc_sim)/tuned
$(soc_sims): private LDLIBS += build/verilated/soc/libverilated.a -lstdc++ -lpng

# Linux takes so many clocks that it pays to compile the hot code again, with a profile.
# Each of these objects goes before the archive, and so replaces its part of that.
$(soc_sim)/training: private LDLIBS += -lgcov
$(soc_sim)/training $(soc_sim)/tuned: $(soc_sim)/%: $(soc_sim)/%.o
	$(call produce,LD,$(CC) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS))
build/bin/tessera-soc-sim:
	$(LINK)
$(soc_sims): $(soc_sim_objects) $(call objects,tools/rtl/engine.cpp tools/replay/tsr_arguments.c) \
		$(soc_archive) build/verilated/engine/libVengine.a | build/ecpix5/board_rom.init

$(soc_sim)/hot.cpp: $(soc_archive)
	$(Q)sed -n '/^VM_CLASSES_FAST/,/^$$/s/^\s*\(Vsoc\w*\).*/#include "\1.cpp"/p' $(<D)/Vsoc_classes.mk >$@

compile_hot = $(call produce,CXX,$(CXX) -O2 -fno-stack-protector -dumpbase $(soc_sim)/hot $1 \
	-Ibuild/verilated/soc $(VERILATOR_INCLUDES) -c $<)

$(soc_sim)/training.o: $(soc_sim)/hot.cpp
	$(call compile_hot,-fprofile-generate -fno-profile-values)

$(soc_sim)/hot.gcda: $(soc_sim)/training.o | $(soc_sim)/training $(soc_sim)/payload.card
	$(call say,PROFILE)
	$(Q)rm -f $@
	$(Q)$(soc_sim)/training --unplugged --card $(soc_sim)/payload.card --ms 300 --until finished </dev/null &>$@.log

$(soc_sim)/tuned.o: $(soc_sim)/hot.cpp $(soc_sim)/hot.gcda
	$(call compile_hot,-fbranch-probabilities)

.PHONY: soc-sim

build/tests/soc/payload.elf: tests/soc/payload.c tests/soc/payload.ld build/ecpix5/rom.elf
	$(call produce,LD,$(BARE_CC) -Wall -Werror $(call rom_includes,build/ecpix5) $(BARE_LINK) \
		-T tests/soc/payload.ld $< boards/rom/library.c \
		$(litex_software)/liblitesdcard/sdcard.c)

$(soc_sim)/payload.card: build/tests/soc/payload.bin build/ecpix5/board.dtb
	$(Q)tests/soc/make-card $@ $^

soc-sim: $(soc_sim)/tuned build/ecpix5/sdcard.img vm-board-model
soc-sim: build/bin/tessera-soc-sim build/bin/tessera-bringup build/bin/tessera-replay $(CAPTURE) \
		build/lib/libtessera-rtl.so $(soc_sim)/payload.card
export SOC_SCENES := build-vbo texture-linear
soc-sim: $(SOC_SCENES:%=build/bench/captures/%/done)
soc-sim: ## Run the ECPIX-5's SoC under Verilator: its ROM, the bring-up, and Linux with kmscube
	$(Q)CAPTURE=$(CAPTURE) TEST_TIMEOUT=7200 tests/run tests/soc/linux tests/soc/boot tests/soc/frame
