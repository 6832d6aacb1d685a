# SPDX-License-Identifier: MIT
#
# Speed behind the boards' own CPU, from its instructions as counted in QEMU. It builds on
# mk/bench.mk, which is read before it.

.PHONY: bench-board bench-softpipe

# tests/soc/linux measures this.
clocks_per_instruction := 5.4

board_scenes := $(filter-out kmscube,$(bench_scenes))
softpipe_scenes := kmscube build-vbo texture-linear shading-gouraud
card_sources := $(wildcard image/packages/*.sh image/patches/*/* image/sdk/cpu.flags boards/linux/*)
softpipe_card := build/bench/softpipe-card/sdcard.img

# $(call count_instructions,FRAMES,OPTIONS,ENVIRONMENT) for each flip of the scene $*.
define count_instructions
$(call say,COUNT)
@mkdir -p $(@D)
$(Q)tools/tessera-vm --no-build --board ecpix5 --gpu model $2 --save-instructions $@.new -- \
	env MESA_SHADER_CACHE_DISABLE=true $3 $(if $(filter kmscube,$*),kmscube --count=$1, \
	glmark2-es2-drm --benchmark '$(call scene_title,$*):duration=100000:nframes=$1') >$(@:.txt=.log)
@mv $@.new $@
endef

build/bench/instructions/%.txt: tools/bench/scenes.tsv build/bench/mesa.sum $(wildcard kernel/*.[ch]) \
		$(card_sources) | build/ecpix5/sdcard.img vm-board-model
	$(call count_instructions,16)

$(softpipe_card): build/ecpix5/sdcard.img cross-softpipe
	$(call say,IMAGE)
	$(Q)rsync --archive --delete --mkpath $(CROSS)/sysroot/opt $(@D)/extra/
	$(Q)scripts/make-image $@ build/ecpix5/boot.bin $(@D)/extra

build/bench/softpipe-instructions/%.txt: tools/bench/scenes.tsv $(card_sources) \
		| $(softpipe_card) vm-board-model
	$(call count_instructions,7,--card $(softpipe_card),LD_LIBRARY_PATH=/opt/softpipe/lib GBM_ALWAYS_SOFTWARE=1)

board_report = python3 tools/bench/report_board.py --gpu-mhz $(bench_mhz) --cpu-mhz $(SOC_MHZ) \
	--clocks-per-instruction $(clocks_per_instruction) --replays $(replays_rtl) \
	--instructions build/bench/instructions

bench-board: $(bench_frames:%=$(replays_rtl)/%.tsv) $(board_scenes:%=build/bench/instructions/%.txt)
bench-board: | python ## Predict glmark2's frame rates behind the boards' CPU; SCENES=REGEX picks some
	$(call need_scenes,$(board_scenes))
	$(Q)$(board_report) --output build/bench/board.tsv $(board_scenes)

bench-softpipe: $(patsubst %,$(replays_rtl)/%.tsv,$(filter $(addsuffix /%,$(softpipe_scenes)),$(bench_frames))) \
	$(foreach counts,instructions softpipe-instructions,$(softpipe_scenes:%=build/bench/$(counts)/%.txt))
bench-softpipe: | python ## Compare kmscube and three scenes with softpipe on the boards' CPU
	$(Q)$(board_report) --softpipe build/bench/softpipe-instructions \
		--output build/bench/softpipe.tsv $(softpipe_scenes)
