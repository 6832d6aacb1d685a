/* SPDX-License-Identifier: MIT */

INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS {
	.text : { KEEP(*(.start)) *(.text* .rodata* .srodata*) . = ALIGN(4); } >rom
	.data : { data_start = .; *(.data* .sdata*) . = ALIGN(4); data_end = .; } >sram AT>rom
	.bss : { *(.bss* .sbss*) . = ALIGN(4); bss_end = .; } >sram
	/DISCARD/ : { *(.eh_frame) }
}

data_image = LOADADDR(.data);
stack_top = ORIGIN(sram) + LENGTH(sram);
ASSERT(stack_top - bss_end >= 2048, "the stack is too small")
