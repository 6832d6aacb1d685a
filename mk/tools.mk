# SPDX-License-Identifier: MIT
#
# Capture, replay and the decoder.

.PHONY: tools

CAPTURE_TOOLS := build/lib/libtessera-capture.so build/bin/tessera-replay build/bin/tessera-decode \
	build/bin/tessera-limits
ALL += $(CAPTURE_TOOLS)
tools: $(CAPTURE_TOOLS) ## Build capture, replay and the decoder

capture_includes := -Itools/capture -Itools/replay -Imesa/compiler
LINT_CPPFLAGS += $(capture_includes)
$(foreach dir,tools/capture tools/replay tools/bench tests/capture tests/rates,build/obj/$(dir)/%.o): \
	CPPFLAGS += $(capture_includes)

# Preloaded libraries export only what they replace, and always bring libEGL along.
build/obj/tools/capture/%.o build/obj/tools/bench/%.o: CFLAGS += -fvisibility=hidden
PRELOAD_LIBS := -Wl,--no-as-needed -lEGL

build/lib/libtessera-capture.so: private LDLIBS += $(PRELOAD_LIBS) -lz
build/lib/libtessera-capture.so: $(call objects,$(wildcard tools/capture/*.c))
	$(LINK_SHARED)

player_objects := $(HOST_OBJECTS) $(call objects,$(addprefix tools/replay/,tsr_capture_reader.c tsr_player.c))

build/bin/tessera-replay: private LDLIBS += -lpng -lz
build/bin/tessera-replay: $(player_objects) $(call objects,$(addprefix tools/replay/,replay.c \
		tsr_target.c tsr_timeline.c))
	$(LINK)

build/bin/tessera-limits: private LDLIBS += -lz
build/bin/tessera-limits: $(player_objects) build/obj/tools/replay/limits.o | build/lib/libtessera-model.so
	$(LINK)

build/bin/tessera-decode: private LDLIBS += -lz
build/bin/tessera-decode: $(player_objects) $(call objects,tools/replay/decode.c \
		tools/replay/tsr_decode_shader.c mesa/compiler/tsr_disasm.c mesa/compiler/tsr_isa.c)
	$(LINK)

# tessera-capture runs inside these hosts, where nothing can be built.
vm-rtl vm-model sim-rtl sim-model: build/lib/libtessera-capture.so

TESTS += tests/capture/run.py
tests/capture/run.py: | $(CAPTURE_TOOLS) build/tests/capture/frames build/tests/capture/difference \
	sim-model sim-rtl

build/tests/capture/frames: private LDLIBS += -lEGL -lGLESv2
build/tests/capture/frames: $(call objects,tests/capture/frames.c)
	$(LINK)

build/tests/capture/difference: private LDLIBS += -lz
build/tests/capture/difference: $(player_objects) \
		$(call objects,tests/capture/difference.c tools/replay/tsr_target.c)
	$(LINK)
