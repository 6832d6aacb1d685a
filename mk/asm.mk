# SPDX-License-Identifier: MIT
#
# The assembler, the disassembler and tessera-run. A program that assembles links
# $(ASM_OBJECTS) and includes tsr_asm.h or tsr_disasm.h.

CPPFLAGS += -Itools/asm -Imesa/compiler

ASM_OBJECTS := $(call objects,$(addprefix tools/asm/,assemble.c parse.c scanner.c) \
	$(addprefix mesa/compiler/,tsr_isa.c tsr_disasm.c tsr_insert_waits.c))
asm_commands := build/bin/tessera-as build/bin/tessera-dis build/bin/tessera-run

.PHONY: asm
asm: $(asm_commands) ## Build tessera-as, tessera-dis and tessera-run in build/bin

ALL += $(asm_commands)
TESTS += build/tests/compiler/test_assembler tests/compiler/test_commands

build/bin/tessera-run: private LDLIBS += -lz
build/bin/tessera-run: $(HOST_OBJECTS) $(call objects,tools/capture/tsr_capture_writer.c tools/replay/tsr_progress.c)
$(asm_commands): build/bin/tessera-%: $(ASM_OBJECTS) $(call objects,$(addprefix tools/asm/,%.c input.c source.c) \
		tools/replay/tsr_arguments.c)
	$(LINK)

build/tests/compiler/test_assembler: \
		$(call objects,tests/compiler/test_assembler.c tests/compiler/report.c) $(ASM_OBJECTS)
	$(LINK)

tests/compiler/test_commands: $(asm_commands) build/lib/libtessera-model.so
