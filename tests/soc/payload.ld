/* SPDX-License-Identifier: MIT */

ENTRY(start)
EXTERN(machine_main)

SECTIONS {
	. = 0x40000000;
	.all : { KEEP(*(.start)) *(.text* .rodata* .srodata* .data* .sdata* .bss* .sbss*) }
	/DISCARD/ : { *(.eh_frame) }
}
