# SPDX-License-Identifier: MIT
#
# Capture, and the tools that read captures.

.PHONY: tools

capture_commands := $(addprefix build/bin/tessera-,replay decode images pixel limits)
CAPTURE_TOOLS := build/lib/libtessera-capture.so $(capture_commands)
ALL += $(CAPTURE_TOOLS)
tools: $(CAPTURE_TOOLS) ## Build capture, and the tools that read captures

capture_includes := -Itools/capture -Itools/replay -Imesa/compiler
LINT_CPPFLAGS += $(capture_includes)
$(foreach dir,tools/asm tools/capture tools/cc tools/replay tools/bench tests/capture,build/obj/$(dir)/%.o): \
	CPPFLAGS += $(capture_includes)

arguments_objects := $(addsuffix /tools/replay/tsr_arguments.o,build/obj build/obj/sanitized)
LINT_CPPFLAGS += -DTSR_RELEASE=""
$(arguments_objects): private CPPFLAGS += -DTSR_RELEASE='"$(file <VERSION)"'
$(arguments_objects): VERSION

# Preloaded libraries export only what they replace, and always bring libEGL along.
build/obj/tools/capture/%.o build/obj/tools/bench/%.o: CFLAGS += -fvisibility=hidden
build/obj/tools/replay/tsr_png.o: CFLAGS += -fvisibility=hidden
PRELOAD_LIBS := -Wl,--no-as-needed -lEGL

build/lib/libtessera-capture.so: private LDLIBS += $(PRELOAD_LIBS) -lz
build/lib/libtessera-capture.so: $(call objects,$(wildcard tools/capture/*.c))
	$(LINK_SHARED)

replay_objects = $(call objects,$(patsubst %,tools/replay/%.c,$1))
player_objects := $(HOST_OBJECTS) $(call replay_objects,tsr_arguments tsr_capture_reader tsr_jobs tsr_player \
	tsr_progress tsr_target)
disassembler_objects := $(call objects,mesa/compiler/tsr_disasm.c mesa/compiler/tsr_isa.c)

build/bin/tessera-replay: $(call replay_objects,replay_options tsr_compare tsr_png tsr_timeline)
build/bin/tessera-decode: $(call replay_objects,tsr_decode tsr_decode_shader) $(disassembler_objects)
build/bin/tessera-images: $(call replay_objects,tsr_pictures tsr_png tsr_texels)
build/bin/tessera-pixel: $(call replay_objects,tsr_pixel_trace) $(disassembler_objects)

build/bin/tessera-replay build/bin/tessera-images: private LDLIBS += -lpng
$(capture_commands): private LDLIBS += -lz
$(capture_commands): build/bin/tessera-%: build/obj/tools/replay/%.o $(player_objects) \
		| build/lib/libtessera-model.so
	$(LINK)

# tessera-capture runs inside these hosts, where nothing can be built.
vm-rtl vm-model sim-rtl sim-model: build/lib/libtessera-capture.so

capture_tests := $(addprefix tests/capture/,run.py inside.py usage)
captured_programs := $(addprefix build/tests/capture/,frames scene fate)

TESTS += $(capture_tests)
$(capture_tests): | $(CAPTURE_TOOLS) $(captured_programs) asm sim-model sim-rtl
tests/capture/run.py: | build/tests/capture/difference
tests/capture/usage: | build/examples/triangle build/bin/tessera-cc build/bin/tessera-bringup $(LAYOUT_TOOLS)

$(captured_programs): private LDLIBS += -lEGL -lGLESv2 -ldrm
$(captured_programs): build/%: build/obj/%.o
	$(LINK)

build/tests/capture/difference: private LDLIBS += -lz
build/tests/capture/difference: $(player_objects) $(call objects,tests/capture/difference.c)
	$(LINK)
