# SPDX-License-Identifier: MIT
#
# The fuzzers of the capture reader, the decoder and the assembler. They, and the
# model that they load, are compiled with ASan and UBSan.

sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitized = $(patsubst build/obj/%,build/obj/sanitized/%,$1)
sanitized_model := build/tests/fuzz/libtessera-model.so
fuzzers := $(addprefix build/tests/fuzz/,reader decoder assembler)

build/obj/sanitized/%.o: %.c | gen
	$(call produce,CC,$(CC) $(CPPFLAGS) $(capture_includes) $(CFLAGS) \
		-O1 -g1 -ffp-contract=off $(sanitize) $(DEPFLAGS) -c $<)

$(fuzzers) $(sanitized_model): private LDLIBS += $(sanitize) -lz
$(sanitized_model): $(call sanitized,$(call objects,$(wildcard tools/model/*.c)))
	$(LINK_SHARED)

fuzzed_player := $(call sanitized,$(HOST_OBJECTS) $(call objects,$(addprefix tools/replay/, \
	tsr_capture_reader.c tsr_player.c)))

build/tests/fuzz/assembler: $(call sanitized,$(ASM_OBJECTS) $(call objects,tools/model/core_decode.c))
build/tests/fuzz/reader: $(fuzzed_player) $(call sanitized,$(call objects,tools/asm/input.c))
build/tests/fuzz/decoder: $(fuzzed_player) $(call sanitized,$(call objects,$(addprefix tools/replay/tsr_, \
	arguments.c decode.c decode_shader.c jobs.c pictures.c pixel_trace.c progress.c target.c texels.c) \
	mesa/compiler/tsr_disasm.c mesa/compiler/tsr_isa.c))
$(fuzzers): build/%: $(call sanitized,$(call objects,%.c tests/fuzz/fuzz.c tests/compiler/report.c))
	$(LINK)

TESTS += build/tests/fuzz/assembler tests/fuzz/captures
tests/fuzz/captures: | $(fuzzers) $(sanitized_model) build/tests/capture/scene sim-model
