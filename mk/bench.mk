# SPDX-License-Identifier: MIT
#
# Speed and pictures: kmscube and glmark2 run on the model, and the frames that
# count are captured and replayed on the gateware. Each step is a file, so an
# interrupted run resumes, and `bench` and `compare` share their replays.

.PHONY: bench bench-check compare validate

GPU ?= rtl
SCENES ?= .
bench_mhz := $(or $(TESSERA_MHZ),$(FIT_MHZ))

# NAME/SECOND for each measured frame; the slowest scenes, which have one, first.
bench_frames := $(shell awk -F'\t' '!/^\#/ && $$1 != "name" && $$1 ~ /$(SCENES)/ { \
	n = split($$2, seconds, ","); for (i = 1; i <= n; i++) print n, $$1 "/" seconds[i] }' \
	tools/bench/scenes.tsv | sort -s -k1,1n | cut -d' ' -f2)
bench_scenes := $(sort $(patsubst %/,%,$(dir $(bench_frames))))
compared_frames := $(filter %/4,$(filter-out kmscube/%,$(bench_frames)))
scene_title = $(shell awk -F'\t' '$$1 == "$1" { print $$4 }' tools/bench/scenes.tsv)
need_scenes = $(if $1,,$(error SCENES='$(SCENES)' picks nothing from tools/bench/scenes.tsv))

replays_rtl := build/bench/rtl$(VARIANT)-$(bench_mhz)mhz
replays_model := build/bench/model
scene_runner := tools/bench/run_scene.py tools/bench/scenes.py tools/bench/scenes.tsv \
	build/lib/libtessera-clock.so

ALL += build/lib/libtessera-clock.so build/lib/libtessera-headless.so

build/lib/libtessera-clock.so build/lib/libtessera-headless.so: \
		private LDLIBS += $(PRELOAD_LIBS) -lGLESv2
build/lib/libtessera-headless.so: private LDLIBS += -lpng
build/lib/libtessera-headless.so: $(call objects,tools/replay/tsr_png.c)
build/lib/libtessera-clock.so build/lib/libtessera-headless.so: build/lib/libtessera-%.so: \
		$(call objects,tools/bench/%.c tools/capture/tsr_preload.c)
	$(LINK_SHARED)

# Its time changes only when the driver does.
build/bench/mesa.sum: mesa
	@mkdir -p $(@D)
	$(Q)cksum build/mesa/lib/libgallium-*.so >$@.new
	$(Q)if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

build/bench/captures/%/done: $(scene_runner) build/bench/mesa.sum build/lib/libtessera-capture.so \
		build/lib/libtessera-model.so | build/lib/libtessera-glmark2.so qemu module python
	$(call say,CAPTURE)
	$(Q)python3 tools/bench/run_scene.py capture $* $(@D)
	@touch $@

define capture_rule
build/bench/captures/$1.tsrcap: build/bench/captures/$(dir $1)done ; @:
endef
$(foreach frame,$(bench_frames),$(eval $(call capture_rule,$(frame))))

# $(call replay,OPTIONS). A fault or a difference goes to the log, for the reports to show.
define replay
$(call say,REPLAY)
@mkdir -p $(@D) && rm -f $@ $(@:.tsv=.png)
$(Q)TESSERA_MHZ=$(bench_mhz) TESSERA_SCANOUT=1 build/bin/tessera-replay $1 --counters \
	--png $(@:.tsv=.png) $< >$@.new 2>$(@:.tsv=.log) || \
	{ status=$$?; cat $(@:.tsv=.log) >&2; ((status == 1)); }
@mv $@.new $@
endef

$(replays_rtl)/%.tsv: build/bench/captures/%.tsrcap build/lib/libtessera-rtl-$(LANES).so \
		build/lib/libtessera-model.so | build/bin/tessera-replay build/lib/libtessera-rtl.so
	$(call replay,--gpu rtl --compare)

$(replays_model)/%.tsv: build/bench/captures/%.tsrcap build/lib/libtessera-model.so \
		| build/bin/tessera-replay
	$(call replay,--gpu model)

build/bench/limits/%.tsv: build/bench/captures/%.tsrcap build/bin/tessera-limits build/lib/libtessera-model.so
	$(call say,LIMITS)
	@mkdir -p $(@D)
	$(Q)build/bin/tessera-limits $< >$@.new && mv $@.new $@

build/bench/softpipe/%.png: $(scene_runner) build/lib/libtessera-headless.so | mesa python
	$(call say,DRAW)
	$(Q)python3 tools/bench/run_scene.py draw --gpu softpipe $* $@

# The limits are those of 16 lanes.
bench: $(bench_frames:%=$(replays_rtl)/%.tsv) $(if $(VARIANT),,$(bench_frames:%=build/bench/limits/%.tsv))
bench: | python ## Measure kmscube and glmark2 on the RTL; SCENES=REGEX picks some
	$(call need_scenes,$(bench_scenes))
	$(Q)python3 tools/bench/report_speed.py --mhz $(bench_mhz) --replays $(replays_rtl) \
		--output $(if $(VARIANT),$(replays_rtl),build/bench) $(bench_scenes)
ifndef VARIANT
	$(Q)python3 tools/bench/report_limits.py --mhz $(bench_mhz) --replays $(replays_rtl) \
		--limits build/bench/limits --output build/bench $(bench_scenes)
endif

own_clock_scenes := build-vbo bump-normals conditionals-none function-low loop-flat
bench-check: bench vm-rtl ## Hold glmark2's own frame times on five light scenes to the benchmark's
	$(Q)python3 tools/bench/check_own_clock.py --mhz $(bench_mhz) --replays $(replays_rtl) $(own_clock_scenes)

ifeq ($(filter $(GPU),rtl model),)
compare validate:
	$(error GPU must be rtl or model, not '$(GPU)')
else
compare: $(compared_frames:%=$(replays_$(GPU))/%.tsv) $(compared_frames:%/4=build/bench/softpipe/%.png)
compare: | python ## Compare a frame of each scene between RTL, model and softpipe; GPU=model skips the RTL
	$(call need_scenes,$(compared_frames))
	$(Q)python3 tools/bench/report_pictures.py --replays $(replays_$(GPU)) \
		--references build/bench/softpipe --output build/bench/compare-$(GPU) $(compared_frames:/4=)

validate: vm-$(GPU) ## Run glmark2 --validate in the virtual PC; GPU=model is faster
	$(Q)tests/glmark2/validate $(GPU)
endif

TESTS += tests/glmark2/run tests/glmark2/cycles
tests/glmark2/cycles: | vm-model build/bin/tessera-replay build/lib/libtessera-clock.so \
	build/lib/libtessera-rtl.so
tests/glmark2/run: | vm-model build/bin/tessera-replay build/lib/libtessera-clock.so \
	build/lib/libtessera-headless.so
