# SPDX-License-Identifier: MIT
#
# The assembler and the disassembler. A program that uses either links
# $(ASM_OBJECTS) and includes tsr_asm.h or tsr_disasm.h.

CPPFLAGS += -Itools/asm -Imesa/compiler

ASM_OBJECTS := $(call objects,$(addprefix tools/asm/,assemble.c parse.c scanner.c) \
	$(addprefix mesa/compiler/,tsr_isa.c tsr_disasm.c tsr_insert_waits.c))
asm_commands := build/bin/tessera-as build/bin/tessera-dis

.PHONY: asm
asm: $(asm_commands) ## Build tessera-as and tessera-dis in build/bin

ALL += $(asm_commands)
TESTS += build/tests/compiler/test_assembler tests/compiler/test_commands

$(asm_commands): build/bin/tessera-%: $(call objects,tools/asm/%.c tools/asm/input.c) $(ASM_OBJECTS)
	$(LINK)

build/tests/compiler/test_assembler: \
		$(call objects,tests/compiler/test_assembler.c tests/compiler/report.c) $(ASM_OBJECTS)
	$(LINK)

tests/compiler/test_commands: $(asm_commands)
